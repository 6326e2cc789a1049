#![no_main]

libfuzzer_sys::fuzz_target!(
    init: b800_fuzz::write_seeds("exe", &b800::fuzz::exe_seeds()),
    |input: &[u8]| {
        b800::fuzz::exe(input);
    }
);
