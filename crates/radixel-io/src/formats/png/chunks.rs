//! Walking a PNG's chunks, for what the decoder does not tell: where it ends, and Exif after the pixels.

use std::io::{self, Read};

use crate::input::Input;
use crate::{Error, Result};

pub(super) const SIGNATURE: &[u8] = b"\x89PNG\r\n\x1a\n";
const CHECKSUM_BYTES: u64 = 4;

/// Reads from after the signature to the end of one PNG, and returns its Exif data. With `copy`, the
/// chunks are added to that.
pub(super) fn walk(
    input: &mut Input<'_>,
    mut copy: Option<&mut Vec<u8>>,
) -> Result<Option<Vec<u8>>> {
    let mut exif = None;
    loop {
        let mut start = [0; 8];
        input.read_exact(&mut start)?;
        let [len, name] = bytemuck::cast::<_, [[u8; 4]; 2]>(start);
        let len = u64::from(u32::from_be_bytes(len)) + CHECKSUM_BYTES;
        let (is_exif, mut own) = (&name == b"eXIf" && exif.is_none(), Vec::new());
        let present = match copy.as_deref_mut().or(is_exif.then_some(&mut own)) {
            Some(bytes) => {
                bytes.extend(start);
                let present = io::copy(&mut input.take(len), bytes)?;
                if is_exif {
                    exif = Some(bytes[bytes.len() - present as usize..].to_vec());
                }
                present
            }
            None => input.skip(len)?,
        };
        match &name {
            _ if present < len => return Err(Error::Truncated),
            b"IEND" => return Ok(exif),
            _ => {}
        }
    }
}
