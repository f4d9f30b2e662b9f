//! Writing a TIFF of any depth, one uncompressed page for each frame.

use std::io::{Seek, Write};

use anyhow::{Result, ensure};
use radixel::{Depth, Desc};
use tiff::encoder::TiffEncoder;
use tiff::tags::{CompressionMethod, ExtraSamples, PhotometricInterpretation, SampleFormat, Tag};

use crate::channels::Alpha;
use crate::frame::Frame;

/// More than a page's tags take.
const PAGE_OVERHEAD: usize = 512;

pub(super) fn write(
    out: &mut (impl Write + Seek),
    first: Frame,
    rest: impl Iterator<Item = Frame>,
) -> Result<()> {
    let mut tiff = TiffEncoder::new(out)?;
    let mut total_bytes = 0;
    for frame in [first].into_iter().chain(rest) {
        let Desc { width, height, channels, depth, .. } = frame.desc;
        total_bytes += frame.desc.bytes() + PAGE_OVERHEAD;
        ensure!(u32::try_from(total_bytes).is_ok(), "TIFF cannot hold more than 4 GiB; write .npy");
        let format = match depth {
            Depth::U8 | Depth::U16 => SampleFormat::Uint,
            _ if depth.is_float() => SampleFormat::IEEEFP,
            _ => SampleFormat::Int,
        };
        let meaning = if channels < 3 {
            PhotometricInterpretation::BlackIsZero
        } else {
            PhotometricInterpretation::RGB
        };

        let mut page = tiff.image_directory()?;
        let offset = page.write_data(frame.values.bytes())?;
        page.write_tag(Tag::ImageWidth, width as u32)?;
        page.write_tag(Tag::ImageLength, height as u32)?;
        page.write_tag(Tag::BitsPerSample, &[8 * depth.bytes() as u16; 4][..channels])?;
        page.write_tag(Tag::Compression, CompressionMethod::None.to_u16())?;
        page.write_tag(Tag::PhotometricInterpretation, meaning.to_u16())?;
        page.write_tag(Tag::StripOffsets, offset as u32)?;
        page.write_tag(Tag::SamplesPerPixel, channels as u16)?;
        page.write_tag(Tag::RowsPerStrip, height as u32)?;
        page.write_tag(Tag::StripByteCounts, frame.desc.bytes() as u32)?;
        page.write_tag(Tag::SampleFormat, &[format.to_u16(); 4][..channels])?;
        if channels.is_multiple_of(2) {
            let extra = match frame.channels.alpha {
                Alpha::Premultiplied => ExtraSamples::AssociatedAlpha,
                Alpha::None if frame.channels.is_complex || frame.origin.is_picture() => {
                    ExtraSamples::Unspecified
                }
                _ => ExtraSamples::UnassociatedAlpha,
            };
            page.write_tag(Tag::ExtraSamples, extra.to_u16())?;
        }
        page.finish()?;
    }
    Ok(())
}
