#![no_main]

libfuzzer_sys::fuzz_target!(
    init: b800_fuzz::write_seeds("drop_file", &b800::fuzz::drop_file_seeds()),
    |input: &[u8]| {
        b800::fuzz::drop_file(input);
    }
);
