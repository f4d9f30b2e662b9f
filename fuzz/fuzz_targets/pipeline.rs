//! Any text is refused, or is an input and a pipeline that can be planned.
#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    _ = radixel_cli::fuzzing::pipeline(text);
});
