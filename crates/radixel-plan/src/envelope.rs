//! The frame round everything that radixel stores as bytes. It never changes.
//!
//! | bytes | hold |
//! |---|---|
//! | 8 | what the file is |
//! | 4 | the version of its payload |
//! | 8 | the payload's length |
//! | any | the payload |
//! | 4 | the CRC-32 of all before it |
//!
//! Numbers are little-endian.

use crate::FileError;

const HEADER_BYTES: usize = 20;
const CHECKSUM_BYTES: usize = 4;

pub fn seal(magic: &[u8; 8], version: u32, payload: &[u8]) -> Vec<u8> {
    let length = (payload.len() as u64).to_le_bytes();
    let mut bytes = [magic, &version.to_le_bytes()[..], &length, payload].concat();
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    bytes
}

/// The version and the payload, once the checksum has shown both to be as they were written.
pub fn open<'a>(magic: &[u8; 8], bytes: &'a [u8]) -> Result<(u32, &'a [u8]), FileError> {
    if bytes.iter().zip(magic).any(|(own, expected)| own != expected) {
        return Err(FileError::NotAPlanFile);
    }
    let framing = (HEADER_BYTES + CHECKSUM_BYTES) as u64;
    let got = bytes.len() as u64;
    let Some(&[_, _, _, _, _, _, _, _, a, b, c, d, ref length @ ..]) =
        bytes.first_chunk::<HEADER_BYTES>()
    else {
        return Err(FileError::Truncated { got, needed: framing });
    };
    let needed = u64::from_le_bytes(*length).saturating_add(framing);
    if got < needed {
        return Err(FileError::Truncated { got, needed });
    }
    let (sealed, checksum) = bytes.split_at(bytes.len() - CHECKSUM_BYTES);
    if got > needed || crc32fast::hash(sealed).to_le_bytes() != checksum {
        return Err(FileError::Damaged);
    }
    Ok((u32::from_le_bytes([a, b, c, d]), &sealed[HEADER_BYTES..]))
}
