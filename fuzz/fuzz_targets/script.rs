#![no_main]

libfuzzer_sys::fuzz_target!(
    init: b800_fuzz::write_seeds("script", &b800::fuzz::script_seeds()),
    |input: &[u8]| {
        b800::fuzz::script(input);
    }
);
