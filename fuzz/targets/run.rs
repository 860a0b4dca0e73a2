#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| function_emr_fuzz::run::check(input));
