//! Reading a PNG a few rows at a time.

use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use anyhow::{Result, anyhow};
use png::{BitDepth, Decoder, DecodingError, Reader, Transformations};
use radixel::{Depth, Desc};

const READ_BYTES: usize = 64 << 10;

pub(crate) struct PngRows {
    reader: Reader<BufReader<File>>,
    pub(crate) desc: Desc,
}

impl PngRows {
    /// `None` unless the file is a PNG whose rows come in the order that they are shown. Reading it
    /// whole then says what is wrong, if anything is.
    pub(crate) fn open(path: &Path) -> Option<Self> {
        let file = File::open(path).ok()?;
        let len = file.metadata().ok()?.len();
        let mut decoder = Decoder::new(BufReader::with_capacity(READ_BYTES, file));
        decoder.set_transformations(Transformations::EXPAND);
        decoder.set_ignore_text_chunk(true);
        decoder.set_ignore_iccp_chunk(true);
        let reader = decoder.read_info().ok()?;
        let (info, (colour, bits)) = (reader.info(), reader.output_color_type());
        let depth = if bits == BitDepth::Sixteen { Depth::U16 } else { Depth::U8 };
        let desc = Desc::new(info.width as usize, info.height as usize, colour.samples(), depth);
        let is_in_order = !info.interlaced && !info.is_animated() && info.exif_metadata.is_none();
        (is_in_order && super::check_plausible(desc, len).is_ok()).then_some(Self { reader, desc })
    }

    /// Fills `rows` with the next ones.
    pub(crate) fn read(&mut self, rows: &mut [u8]) -> Result<()> {
        for row in rows.chunks_exact_mut(self.desc.row_bytes()) {
            self.reader.read_row(row).map_err(explain)?;
        }
        if self.desc.depth == Depth::U16 {
            for value in rows.as_chunks_mut().0 {
                *value = u16::from_be_bytes(*value).to_ne_bytes();
            }
        }
        Ok(())
    }

    /// Checks what follows the last row.
    pub(crate) fn finish(mut self) -> Result<()> {
        self.reader.finish().map_err(explain)
    }
}

fn explain(error: DecodingError) -> anyhow::Error {
    match error {
        DecodingError::IoError(error) => error.into(),
        DecodingError::Format(fault) => anyhow!("it is a damaged PNG: {fault}"),
        error => error.into(),
    }
}
