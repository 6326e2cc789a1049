#![no_main]

libfuzzer_sys::fuzz_target!(
    init: b800_fuzz::write_seeds("printout", &b800::fuzz::printout_seeds()),
    |input: &[u8]| {
        b800::fuzz::printout(input);
    }
);
