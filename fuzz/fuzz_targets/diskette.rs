#![no_main]

libfuzzer_sys::fuzz_target!(
    init: b800_fuzz::write_seeds("diskette", &b800::fuzz::diskette_seeds()),
    |input: &[u8]| {
        b800::fuzz::diskette(input);
    }
);
