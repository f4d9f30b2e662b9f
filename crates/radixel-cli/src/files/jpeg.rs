//! What the JPEG decoder passes over in silence.

use std::io::{Read, Seek};

use anyhow::{Context, Result};

use crate::console;

const START_OF_IMAGE: [u8; 3] = [0xFF, 0xD8, 0xFF];
const END_OF_IMAGE: u8 = 0xD9;

/// Fails if the picture has no end, where the decoder would make the missing rows grey.
pub(super) fn check_whole(stream: &mut (impl Read + Seek)) -> Result<()> {
    let mut bytes = Vec::new();
    stream.read_to_end(&mut bytes)?;
    stream.rewind()?;
    let rest = after_first_picture(&bytes).context("it is cut short")?;
    if rest.windows(START_OF_IMAGE.len()).any(|window| window == START_OF_IMAGE) {
        console::notice("further pictures appended to a JPEG, such as previews, are left out");
    }
    Ok(())
}

fn after_first_picture(mut bytes: &[u8]) -> Option<&[u8]> {
    loop {
        bytes = &bytes[bytes.iter().position(|&byte| byte == 0xFF)? + 1..];
        match *bytes {
            [END_OF_IMAGE, ref rest @ ..] => return Some(rest),
            // An escaped byte, padding, or a marker that has no segment.
            [0 | 1 | 0xD0..=0xD8 | 0xFF, ..] => {}
            // A segment is skipped whole, since it may hold a thumbnail with an end of its own.
            [_, high, low, ..] => {
                bytes = bytes.get(1 + usize::from(u16::from_be_bytes([high, low]))..)?
            }
            _ => return None,
        }
    }
}
