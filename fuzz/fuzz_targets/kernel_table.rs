//! Any bytes are refused, or are a table of taps.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    _ = radixel_cli::fuzzing::kernel_table(bytes);
});
