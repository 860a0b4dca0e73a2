#![no_main]

libfuzzer_sys::fuzz_target!(|input: &str| function_emr_fuzz::schedule::check(input));
