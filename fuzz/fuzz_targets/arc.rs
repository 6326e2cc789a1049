#![no_main]

libfuzzer_sys::fuzz_target!(
    init: b800_fuzz::write_seeds("arc", &b800::fuzz::arc_seeds()),
    |input: &[u8]| {
        b800::fuzz::arc(input);
    }
);
