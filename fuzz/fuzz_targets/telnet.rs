#![no_main]

libfuzzer_sys::fuzz_target!(
    init: b800_fuzz::write_seeds("telnet", &b800::fuzz::telnet_seeds()),
    |input: &[u8]| {
        b800::fuzz::telnet(input);
    }
);
