//! The little of Exif that bears on the pixels. It is a TIFF without a picture.

use std::io::Cursor;

use super::tiff::TiffFile;
use crate::Resolution;
use crate::orientation::Orientation;

#[derive(Default)]
pub(super) struct Exif {
    pub(super) orientation: Orientation,
    pub(super) resolution: Option<Resolution>,
}

impl Exif {
    /// Damaged data says nothing, as in viewers.
    pub(super) fn parse(bytes: Option<&[u8]>) -> Self {
        let parse = |bytes: &[u8]| {
            let bytes = bytes.strip_prefix(b"Exif\0\0").unwrap_or(bytes);
            let mut file = TiffFile::new(Box::new(Cursor::new(bytes))).ok()?;
            let mut tags = file.tags_at(file.first_directory()).ok()?;
            Some(Self { orientation: tags.orientation(), resolution: tags.resolution() })
        };
        bytes.and_then(parse).unwrap_or_default()
    }
}
