//! Any bytes are refused, or are a plan file that can be written and exported.
#![no_main]

use radixel_plan::{PlanFile, envelope};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    _ = PlanFile::from_bytes(bytes);
    // A checksum would stop nearly every input, so what a file's frame holds is sealed anew.
    let payload = bytes.get(20..bytes.len().saturating_sub(4)).unwrap_or_default();
    if let Ok(file) = PlanFile::from_bytes(&envelope::seal(b"RADIXPLN", 1, payload)) {
        let written = file.to_bytes();
        assert!(PlanFile::from_bytes(&written).unwrap().to_bytes() == written);
        radixel_codegen::export::c(&file, "fuzzed").unwrap();
    }
});
