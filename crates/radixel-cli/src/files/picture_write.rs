//! Writing the picture formats other than TIFF.

use std::io::Write;

use anyhow::{Result, bail, ensure};
use image::codecs::bmp::BmpEncoder;
use image::codecs::jpeg::JpegEncoder;
use image::codecs::png::PngEncoder;
use image::codecs::webp::WebPEncoder;
use image::{ExtendedColorType as Colour, ImageEncoder};
use radixel::{Depth, Desc};

use super::format::{PAM_TUPLE_TYPES, Picture};
use crate::frame::{Frame, Values};

/// OpenCV's default.
const JPEG_QUALITY: u8 = 95;

pub(super) fn write(
    out: &mut impl Write,
    format: Picture,
    frame: &Frame,
    mut rest: impl Iterator<Item = Frame>,
) -> Result<()> {
    let Desc { width, height, channels, depth, .. } = frame.desc;
    let name = format!("{format:?}").to_uppercase();
    let (holds_u16, channel_counts): (bool, &[usize]) = match format {
        Picture::Png | Picture::Pam | Picture::Pnm => (true, &[1, 2, 3, 4]),
        Picture::Jpeg => (false, &[1, 3]),
        Picture::Bmp => (false, &[1, 3, 4]),
        Picture::WebP => (false, &[1, 2, 3, 4]),
        Picture::Pgm => (true, &[1]),
        Picture::Ppm => (true, &[1, 3]),
    };
    let colour = match depth {
        Depth::U8 => [Colour::L8, Colour::La8, Colour::Rgb8, Colour::Rgba8][channels - 1],
        Depth::U16 if holds_u16 => {
            [Colour::L16, Colour::La16, Colour::Rgb16, Colour::Rgba16][channels - 1]
        }
        _ => bail!("{name} cannot hold {depth} values; write .npy or .tif"),
    };
    ensure!(
        channel_counts.contains(&channels),
        "{name} cannot hold {channels} channel(s); write .npy or .png"
    );
    ensure!(
        rest.next().is_none(),
        "{name} holds one frame, and the input has several; write .npy or .tif"
    );

    let (bytes, width, height) = (frame.values.bytes(), width as u32, height as u32);
    match format {
        Picture::Png => PngEncoder::new(out).write_image(bytes, width, height, colour)?,
        Picture::Jpeg => JpegEncoder::new_with_quality(out, JPEG_QUALITY)
            .write_image(bytes, width, height, colour)?,
        Picture::Bmp => BmpEncoder::new(out).write_image(bytes, width, height, colour)?,
        Picture::WebP => {
            WebPEncoder::new_lossless(out).write_image(bytes, width, height, colour)?
        }
        Picture::Pgm | Picture::Ppm | Picture::Pam | Picture::Pnm => write_pnm(out, frame, format)?,
    }
    Ok(())
}

/// `image` cannot write 16-bit PGM or PPM.
fn write_pnm(out: &mut impl Write, frame: &Frame, format: Picture) -> std::io::Result<()> {
    let Desc { width, height, channels, depth, .. } = frame.desc;
    let max = if depth == Depth::U8 { 255 } else { 65535 };
    let copies = if format == Picture::Ppm { 3 / channels } else { 1 };
    match channels * copies {
        1 if format != Picture::Pam => writeln!(out, "P5\n{width} {height}\n{max}")?,
        3 if format != Picture::Pam => writeln!(out, "P6\n{width} {height}\n{max}")?,
        _ => {
            let tuple = PAM_TUPLE_TYPES[channels - 1];
            writeln!(out, "P7\nWIDTH {width}\nHEIGHT {height}\nDEPTH {channels}")?;
            writeln!(out, "MAXVAL {max}\nTUPLTYPE {tuple}\nENDHDR")?;
        }
    }
    let mut write = |value: &[u8]| (0..copies).try_for_each(|_| out.write_all(value));
    match &frame.values {
        Values::U16(values) => values.iter().try_for_each(|value| write(&value.to_be_bytes())),
        values if copies == 1 => write(values.bytes()),
        values => values.bytes().chunks(1).try_for_each(write),
    }
}
