//! Writing a JPEG.

use libjpeg_turbo_rs::{Encoder, PixelFormat, Subsampling};
use radixel_plan::Desc;

use crate::error::ensure;
use crate::formats::{Output, still};
use crate::{Frame, Resolution, Result};

/// OpenCV's default.
const QUALITY: u8 = 95;

pub(in crate::formats) fn write(output: &mut Output<'_>, frame: &Frame) -> Result<()> {
    let Desc { width, height, channels, .. } = frame.header.desc;
    ensure!(width.max(height) <= 65_500, Unsupported, "JPEG holds at most 65500 pixels a side");
    let pixels = if channels == 1 { PixelFormat::Grayscale } else { PixelFormat::Rgb };
    let icc = still::icc_for(output, &frame.header, channels == 1);
    let (options, halves_chroma) =
        (output.options, output.options.jpeg_halves_chroma && channels > 1);
    let mut encoder = Encoder::new(frame.values.bytes(), width, height, pixels)
        .quality(options.jpeg_quality.unwrap_or(QUALITY).clamp(1, 100))
        .progressive(options.jpeg_progressive)
        .optimize_huffman(options.jpeg_optimize)
        .subsampling(if halves_chroma { Subsampling::S420 } else { Subsampling::S444 });
    if let Some(icc) = &icc {
        encoder = encoder.icc_profile(icc);
    }
    match frame.header.metadata.resolution.as_ref().map(density) {
        Some(Some((unit, [x, y]))) => encoder = encoder.density(unit, x, y),
        Some(None) => output.cannot_hold("this resolution"),
        None => {}
    }
    Ok(output.stream.write_all(&encoder.encode()?)?)
}

/// JFIF's number for a unit, and whole pixels in it: inches, unless centimetres round less.
fn density(resolution: &Resolution) -> Option<(u8, [u16; 2])> {
    let (Some(per_inch), Some(per_cm)) = (resolution.per("inch"), resolution.per("cm")) else {
        let [y, x] = resolution.pixel_aspect().map(|side| side as u16);
        return Some((0, [x, y]));
    };
    let error = |pixels: &[f64; 2]| pixels.iter().map(|v| (v.round() / v - 1.0).abs()).sum::<f64>();
    let fits =
        |pixels: &[f64; 2]| pixels.iter().all(|v| (1.0..=u16::MAX.into()).contains(&v.round()));
    let choices = [(1, per_inch), (2, per_cm)].into_iter().filter(|(_, pixels)| fits(pixels));
    let (unit, pixels) = choices.min_by(|a, b| (error(&a.1) - 1e-9).total_cmp(&error(&b.1)))?;
    Some((unit, pixels.map(|v| v.round() as u16)))
}
