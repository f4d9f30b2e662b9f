//! The formats, by extension and by content.

use std::fmt;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use crate::{Error, Result};

/// A file format. GIF, PFM, HDR and QOI are only read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the names are the formats' own")]
pub enum Format {
    Png,
    Jpeg,
    Tiff,
    Gif,
    Bmp,
    WebP,
    Pgm,
    Ppm,
    Pam,
    /// Whichever of PGM, PPM and PAM suits the channels. Any of them, and PBM, is read as this.
    Pnm,
    Pfm,
    /// Radiance's RGBE.
    Hdr,
    Qoi,
    Y4m,
    /// numpy's arrays.
    Npy,
    /// Packed values, with no header.
    Raw,
}

/// The first extension of each is its usual one.
const WRITTEN: [(&str, Format); 15] = [
    ("npy", Format::Npy),
    ("tif", Format::Tiff),
    ("tiff", Format::Tiff),
    ("png", Format::Png),
    ("jpg", Format::Jpeg),
    ("jpeg", Format::Jpeg),
    ("bmp", Format::Bmp),
    ("webp", Format::WebP),
    ("pgm", Format::Pgm),
    ("ppm", Format::Ppm),
    ("pam", Format::Pam),
    ("pnm", Format::Pnm),
    ("y4m", Format::Y4m),
    ("raw", Format::Raw),
    ("yuv", Format::Raw),
];

impl Format {
    /// How many of a file's first bytes tell its format.
    pub(crate) const SIGNATURE_BYTES: u64 = 32;

    /// The format that is written for an extension, in any letter case.
    pub fn from_extension(extension: &str) -> Result<Self> {
        let found = WRITTEN.iter().find(|(own, _)| own.eq_ignore_ascii_case(extension));
        found.map(|&(_, format)| format).ok_or_else(|| {
            let choices = WRITTEN.map(|(own, _)| own).join(", ");
            Error::unsupported(format!("cannot write .{extension}: choose one of {choices}"))
        })
    }

    /// The same for a path's extension.
    pub fn from_path(path: impl AsRef<Path>) -> Result<Self> {
        let extension = path.as_ref().extension();
        let missing = || Error::unsupported("there is no extension to tell the format");
        Self::from_extension(&extension.ok_or_else(missing)?.to_string_lossy())
    }

    /// The format that a file's first 32 bytes show.
    pub fn detect(start: &[u8]) -> Option<Self> {
        Some(match start {
            [0x89, b'P', b'N', b'G', ..] => Self::Png,
            [0xFF, 0xD8, 0xFF, ..] => Self::Jpeg,
            [b'I', b'I', 42 | 43, 0, ..] | [b'M', b'M', 0, 42 | 43, ..] => Self::Tiff,
            [b'G', b'I', b'F', b'8', b'7' | b'9', b'a', ..] => Self::Gif,
            // The short signatures could start a line of text, so what follows them counts too.
            [b'B', b'M', rest @ ..] if rest.get(13..16) == Some(&[0; 3]) => Self::Bmp,
            [b'P', b'1'..=b'6', rest @ ..] if starts_with_size(rest) => Self::Pnm,
            [b'P', b'7', b'\n' | b'\r', ..] => Self::Pnm,
            [b'P', b'F' | b'f', rest @ ..] if starts_with_size(rest) => Self::Pfm,
            [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'E', b'B', b'P', ..] => Self::WebP,
            _ if start.starts_with(b"#?RADIANCE") || start.starts_with(b"#?RGBE") => Self::Hdr,
            _ if start.starts_with(b"qoif") => Self::Qoi,
            _ if start.starts_with(b"YUV4MPEG2") => Self::Y4m,
            _ if start.starts_with(b"\x93NUMPY") => Self::Npy,
            _ => return None,
        })
    }

    /// The same for a file, which is `None` too if it cannot be read.
    pub fn detect_file(path: impl AsRef<Path>) -> Option<Self> {
        let mut start = Vec::new();
        File::open(path).ok()?.take(Self::SIGNATURE_BYTES).read_to_end(&mut start).ok()?;
        Self::detect(&start)
    }

    /// Whether it holds grey or RGB pictures, and not video or bare values.
    pub fn is_picture(self) -> bool {
        !matches!(self, Self::Y4m | Self::Npy | Self::Raw)
    }

    /// Whether it is written without seeking, so that a pipe can have each frame at once.
    pub fn is_streamed(self) -> bool {
        matches!(self, Self::Y4m | Self::Raw)
    }

    pub(crate) fn is_written(self) -> bool {
        WRITTEN.iter().any(|&(_, own)| own == self)
    }
}

fn starts_with_size(header: &[u8]) -> bool {
    let next = header.iter().find(|byte| !byte.is_ascii_whitespace());
    header.first().is_some_and(|byte| !byte.is_ascii_digit())
        && next.is_some_and(|&byte| byte.is_ascii_digit() || byte == b'#')
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::WebP => f.write_str("WebP"),
            Self::Raw => f.write_str("raw"),
            _ => f.write_str(&format!("{self:?}").to_uppercase()),
        }
    }
}
