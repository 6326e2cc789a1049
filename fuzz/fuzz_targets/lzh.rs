#![no_main]

libfuzzer_sys::fuzz_target!(
    init: b800_fuzz::write_seeds("lzh", &b800::fuzz::lzh_seeds()),
    |input: &[u8]| {
        b800::fuzz::lzh(input);
    }
);
