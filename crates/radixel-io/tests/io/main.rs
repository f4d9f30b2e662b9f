//! The library, as its users call it.

mod damage;
mod recorded;
mod selection;
mod writing;

use std::path::Path;

use radixel_io::{Format, Frame, Reader, Result, Writer};

/// `tests/peers/record_files.py` has other programs write these.
const RECORDED: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/data/files");

fn recorded(name: &str) -> Vec<u8> {
    std::fs::read(Path::new(RECORDED).join(name)).unwrap()
}

fn decode(bytes: &[u8]) -> Result<Vec<Frame>> {
    Reader::from_bytes(bytes)?.collect()
}

/// Also gives the warnings.
fn encode(
    format: Format,
    frames: impl IntoIterator<Item = Frame>,
) -> Result<(Vec<u8>, Vec<String>)> {
    let (mut writer, mut warnings) = (Writer::in_memory(format)?, Vec::new());
    for frame in frames {
        warnings.extend(writer.write(frame)?);
    }
    Ok((writer.finish()?.into_inner(), warnings))
}
