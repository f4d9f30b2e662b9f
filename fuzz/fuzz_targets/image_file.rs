//! Any bytes are refused, or are frames that a TIFF or a Y4M takes or refuses.
#![no_main]

use radixel_io::{Format, Reader, Writer};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(reader) = Reader::from_bytes(bytes) else { return };
    let format = if reader.format() == Format::Y4m { Format::Y4m } else { Format::Tiff };
    let mut writer = Writer::in_memory(format).unwrap();
    reader.take(8).flatten().for_each(|frame| _ = writer.write(frame));
    _ = writer.finish();
});
