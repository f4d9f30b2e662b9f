//! Reading a PNG a few rows at a time.

use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use super::chunks::{self, SIGNATURE};
use crate::formats::exif::Exif;
use crate::input::Input;
use crate::orientation::Orientation;
use crate::values::swap_if_little_endian;
use crate::{Header, Result};

const READ_BYTES: usize = 64 << 10;

/// A PNG that is read from the top down, in little memory and faster than whole.
pub struct PngRows {
    png: png::Reader<BufReader<File>>,
    header: Header,
}

impl PngRows {
    /// `None` unless the file is one still PNG whose rows come in the order that they are shown. A
    /// [`Reader`](crate::Reader) takes the others, and says what is wrong with them.
    pub fn open(path: impl AsRef<Path>) -> Option<Self> {
        let mut input = Input::open(path.as_ref()).ok()?;
        let len = input.len()?;
        let starts_png = |input: &mut Input<'_>| {
            let start = input.read_up_to(SIGNATURE.len() as u64).ok()?;
            Some(!start.is_empty() && SIGNATURE.starts_with(&start))
        };
        starts_png(&mut input)?.then_some(())?;
        let exif = Exif::parse(chunks::walk(&mut input, None).ok()?.as_deref());
        (exif.orientation == Orientation::default() && !starts_png(&mut input)?).then_some(())?;

        let file = BufReader::with_capacity(READ_BYTES, File::open(path).ok()?);
        let (png, header) = super::read::start(file, len).ok()?;
        (!png.info().interlaced && png.info().animation_control.is_none())
            .then_some(Self { png, header })
    }

    /// Of the whole picture.
    pub fn header(&self) -> &Header {
        &self.header
    }

    /// Fills `rows` with the next ones, in this machine's byte order.
    pub fn read(&mut self, rows: &mut [u8]) -> Result<()> {
        for row in rows.chunks_exact_mut(self.header.desc.row_bytes()) {
            self.png.read_row(row)?.ok_or(crate::Error::Truncated)?;
        }
        swap_if_little_endian(rows, self.header.desc.depth);
        Ok(())
    }

    /// Checks what follows the last row.
    pub fn finish(mut self) -> Result<()> {
        Ok(self.png.finish()?)
    }
}
