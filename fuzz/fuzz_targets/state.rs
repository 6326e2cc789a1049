#![no_main]

libfuzzer_sys::fuzz_target!(
    init: b800_fuzz::write_seeds("state", &b800::fuzz::state_seeds()),
    |input: &[u8]| {
        b800::fuzz::state(input);
    }
);
