//! One module for each format, behind a decoder and an encoder.

mod bmp;
mod canvas;
mod exif;
mod gif;
mod jpeg;
mod npy;
pub(crate) mod png;
mod pnm;
pub(crate) mod raw;
mod series;
mod still;
mod tiff;
mod webp;
mod y4m;

use std::io::{Seek, Write};

use crate::input::Input;
use crate::{ArrayShape, Error, Format, Frame, Header, ReadOptions, Result};

/// Gives a file's frames in order. It is not called again after an error or the end.
pub(crate) trait Decoder: Send {
    fn read(&mut self) -> Result<Option<Frame>>;

    /// Passes over a frame, without decoding it if the format allows.
    fn skip(&mut self) -> Result<Option<Header>> {
        Ok(self.read()?.map(|frame| frame.header))
    }

    /// If it is known without reading the frames.
    fn frame_count(&self) -> Option<usize> {
        None
    }
}

pub(crate) fn open<'a>(
    input: Input<'a>,
    options: &ReadOptions,
) -> Result<(Format, Box<dyn Decoder + 'a>)> {
    if let Some(layout) = &options.raw {
        let is_planar = options.array_shape == ArrayShape::Planar;
        return Ok((Format::Raw, Box::new(raw::RawDecoder::new(input, layout, is_planar)?)));
    }
    let (start, input) = input.peek_signature()?;
    let format = Format::detect(&start).ok_or(Error::UnknownFormat)?;
    let decoder: Box<dyn Decoder + 'a> = match format {
        Format::Png => Box::new(png::PngDecoder::new(input)),
        Format::Jpeg => Box::new(jpeg::JpegDecoder::new(input, options.jpeg_luma)?),
        Format::Tiff => Box::new(tiff::TiffDecoder::new(input)?),
        Format::Gif => Box::new(gif::GifDecoder::new(input)?),
        Format::Pnm | Format::Pfm => Box::new(pnm::PnmDecoder::new(input, format)),
        Format::Y4m => Box::new(y4m::Y4mDecoder::new(input)?),
        Format::Npy => Box::new(npy::NpyDecoder::new(input, options.array_shape)?),
        _ => Box::new(series::SeriesDecoder::new(input, format)),
    };
    Ok((format, decoder))
}

/// How small a file is made. Each option is for its own format.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct WriteOptions {
    /// From 1 to 100. The default is 95, as in OpenCV.
    pub jpeg_quality: Option<u8>,
    /// 4:2:0, as OpenCV writes it, in place of 4:4:4.
    pub jpeg_halves_chroma: bool,
    /// A coarse picture first, and then its detail.
    pub jpeg_progressive: bool,
    /// Huffman tables that are made for the picture.
    pub jpeg_optimize: bool,
    /// zlib's level, from 0 to 9. The default is quicker than any of them.
    pub png_compression: Option<u8>,
}

pub(crate) trait Stream: Write + Seek {}
impl<T: Write + Seek> Stream for T {}

/// Where an encoder puts its bytes, and says what it could not keep.
pub(crate) struct Output<'a> {
    pub(crate) stream: &'a mut dyn Stream,
    pub(crate) format: Format,
    pub(crate) options: WriteOptions,
    pub(crate) warnings: Vec<String>,
}

impl<'a> Output<'a> {
    pub(crate) fn new(stream: &'a mut dyn Stream, format: Format) -> Self {
        Self { stream, format, options: WriteOptions::default(), warnings: Vec::new() }
    }

    pub(crate) fn warn(&mut self, warning: String) {
        if !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    fn cannot_hold(&mut self, what: &str) {
        self.warn(format!("{} cannot hold {what}, which is left out", self.format));
    }
}

pub(crate) trait Encoder: Send {
    /// `index` frames have been written before.
    fn write(&mut self, output: &mut Output<'_>, frame: Frame, index: usize) -> Result<()>;

    /// At least one of `frames` has been written.
    fn finish(&mut self, _output: &mut Output<'_>, _frames: usize) -> Result<()> {
        Ok(())
    }
}

pub(crate) fn encoder(format: Format) -> Box<dyn Encoder> {
    match format {
        Format::Tiff => Box::<tiff::TiffEncoder>::default(),
        Format::Npy => Box::<npy::NpyEncoder>::default(),
        Format::Y4m => Box::<y4m::Y4mEncoder>::default(),
        Format::Raw => Box::<raw::RawEncoder>::default(),
        _ => Box::new(still::StillEncoder),
    }
}

/// Keeps the first frame's header, and refuses a later frame of another size or depth.
fn check_like_first<'a>(
    first: &'a mut Option<Header>,
    header: &Header,
    index: usize,
) -> Result<&'a Header> {
    let first = first.get_or_insert_with(|| header.clone());
    crate::error::ensure!(
        (first.desc, &first.chroma) == (header.desc, &header.chroma),
        Unsupported,
        "frame {index} is {} and the first is {}; a .tif holds unlike frames",
        header.desc,
        first.desc
    );
    Ok(first)
}
