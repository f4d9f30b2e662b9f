//! Reading every page of a TIFF.

use anyhow::{Context, Result, bail, ensure};
use radixel::{Depth, Desc};
use tiff::ColorType;
use tiff::decoder::{Decoder, DecodingResult, Limits};
use tiff::tags::{ExtraSamples, Tag};

use super::{Frames, Input, Stream, check_plausible};
use crate::channels::{Alpha, Channels};
use crate::frame::{Frame, Origin, Values};

type Tiff = Decoder<Box<dyn Stream>>;

pub(super) fn frames(input: Input) -> Result<Frames> {
    let mut limits = Limits::default();
    (limits.decoding_buffer_size, limits.intermediate_buffer_size) = (usize::MAX, usize::MAX);
    let mut tiff = Decoder::new(input.stream)?.with_limits(limits);
    let announced = imagej_frames(&mut tiff);
    let mut pages = 1;
    while tiff.more_images() {
        pages += 1;
        tiff.next_image().with_context(|| format!("page {pages}"))?;
    }
    if let Some(frames) = announced.filter(|&frames| frames > pages) {
        bail!("ImageJ stored {frames} frames in {pages} page(s); save it as BigTIFF or .npy");
    }
    Ok(Box::new((0..pages).map(move |page| {
        tiff.seek_to_image(page)?;
        let frame = read_page(&mut tiff, input.len, Origin::picture(pages));
        if pages > 1 { frame.with_context(|| format!("page {}", page + 1)) } else { frame }
    })))
}

/// ImageJ writes a large stack as one page followed by bare pixels, and says so only in a comment.
fn imagej_frames(tiff: &mut Tiff) -> Option<usize> {
    let description = tiff.get_tag_ascii_string(Tag::ImageDescription).ok()?;
    let mut lines = description.strip_prefix("ImageJ=")?.lines();
    lines.find_map(|line| line.strip_prefix("images=")?.parse().ok())
}

fn read_page(tiff: &mut Tiff, file_len: u64, origin: Origin) -> Result<Frame> {
    // 5 and 6 are TIFF's own complex integers and floats.
    let formats = tiff.find_tag_unsigned_vec::<u16>(Tag::SampleFormat)?.unwrap_or_default();
    ensure!(
        !formats.iter().any(|format| [5, 6].contains(format)),
        "complex samples cannot be read from TIFF; save it as .npy"
    );
    let ((width, height), colour) = (tiff.dimensions()?, tiff.colortype()?);
    let (channels, bits) = match colour {
        ColorType::Gray(bits @ (1 | 2 | 4 | 8 | 16 | 32 | 64)) => (1, bits),
        ColorType::GrayA(bits @ (8 | 16 | 32 | 64)) => (2, bits),
        ColorType::RGB(bits @ (8 | 16 | 32 | 64)) | ColorType::YCbCr(bits @ 8) => (3, bits),
        ColorType::RGBA(bits @ (8 | 16 | 32 | 64)) | ColorType::CMYK(bits @ 8) => (4, bits),
        ColorType::Multiband { bit_depth: bits @ (8 | 16 | 32 | 64), num_samples } => {
            (num_samples.into(), bits)
        }
        _ => bail!("its pixels are {colour:?}, which is not supported: save it as grey or RGB"),
    };
    ensure!(
        channels <= 4,
        "it has {channels} channels, and the most is 4; save them as pages, or as an .npy for --stack"
    );
    let desc = Desc::new(width as usize, height as usize, channels, Depth::U8);
    check_plausible(desc, file_len)?;

    let mut decoded = DecodingResult::U8(Vec::new());
    let planes = tiff.read_image_to_buffer(&mut decoded)?.planes;
    let (depth, values) = match decoded {
        DecodingResult::U8(packed) if bits < 8 => {
            (Depth::U8, Values::U8(unpack(&packed, desc.width, bits)))
        }
        DecodingResult::U8(values) => (Depth::U8, Values::U8(values)),
        DecodingResult::I8(values) => (Depth::I8, Values::I8(values)),
        DecodingResult::U16(values) => (Depth::U16, Values::U16(values)),
        DecodingResult::I16(values) => (Depth::I16, Values::I16(values)),
        DecodingResult::I32(values) => (Depth::I32, Values::I32(values)),
        DecodingResult::I64(values) => (Depth::I64, Values::I64(values)),
        DecodingResult::U32(values) => {
            (Depth::I64, Values::I64(values.into_iter().map(i64::from).collect()))
        }
        DecodingResult::U64(values) => {
            let exact = values.into_iter().map(i64::try_from).collect::<Result<_, _>>();
            (Depth::I64, Values::I64(exact.context("it holds values of 2^63 or more")?))
        }
        DecodingResult::F16(values) => (Depth::F16, Values::F16(values)),
        DecodingResult::F32(values) => (Depth::F32, Values::F32(values)),
        DecodingResult::F64(values) => (Depth::F64, Values::F64(values)),
    };
    let desc = desc.with_depth(depth);
    ensure!(
        values.bytes().len() == desc.bytes(),
        "its samples are laid out in a way that is not supported"
    );
    let mut frame = Frame::new(desc, values, origin);
    let extra = tiff.find_tag_unsigned_vec::<u16>(Tag::ExtraSamples)?.unwrap_or_default();
    match extra.last().copied().and_then(ExtraSamples::from_u16) {
        // Two float channels are how a spectrum is written; grey with alpha is all but unknown in floats.
        _ if channels == 2 && depth.bytes() > 2 && depth.is_float() => {
            frame.channels = Channels::of_array(true)
        }
        _ if frame.channels.alpha == Alpha::None => {}
        Some(ExtraSamples::Unspecified) => frame.channels.alpha = Alpha::None,
        Some(ExtraSamples::AssociatedAlpha) => frame.channels.alpha = Alpha::Premultiplied,
        _ => {}
    }
    if planes > 1 {
        frame.values = interleave(&frame)?;
    }
    Ok(match colour {
        ColorType::CMYK(_) => {
            to_rgb(frame, |ink| [0, 1, 2].map(|i| (255.0 - ink(i)) * (255.0 - ink(3)) / 255.0))
        }
        ColorType::YCbCr(_) => to_rgb(frame, |value| {
            let (y, cb, cr) = (value(0), value(1) - 128.0, value(2) - 128.0);
            [y + 1.402 * cr, y - 0.344_136 * cb - 0.714_136 * cr, y + 1.772 * cb]
        }),
        _ => frame,
    })
}

/// Spreads rows of 1, 2 or 4 bits a pixel over 0 to 255.
fn unpack(packed: &[u8], width: usize, bits: u8) -> Vec<u8> {
    let (bits, max) = (usize::from(bits), (1 << bits) - 1);
    let pixel = move |row: &[u8], x: usize| {
        (row[x * bits / 8] >> (8 - bits - x * bits % 8) & max) * (255 / max)
    };
    packed
        .chunks_exact((width * bits).div_ceil(8))
        .flat_map(|row| (0..width).map(move |x| pixel(row, x)))
        .collect()
}

fn interleave(planar: &Frame) -> Result<Values> {
    let (desc, size) = (planar.desc, planar.desc.depth.bytes());
    let mut interleaved = Values::zeros(desc)?;
    for (channel, plane) in
        planar.values.bytes().chunks_exact(desc.bytes() / desc.channels).enumerate()
    {
        let places =
            interleaved.bytes_mut().chunks_exact_mut(size).skip(channel).step_by(desc.channels);
        places
            .zip(plane.chunks_exact(size))
            .for_each(|(place, value)| place.copy_from_slice(value));
    }
    Ok(interleaved)
}

/// `convert` is given a pixel's channels by number.
fn to_rgb(frame: Frame, convert: impl Fn(&dyn Fn(usize) -> f32) -> [f32; 3]) -> Frame {
    let pixels = frame.values.bytes().chunks_exact(frame.desc.channels);
    let rgb = pixels.flat_map(|pixel| {
        convert(&|channel| pixel[channel].into()).map(|value| value.round() as u8)
    });
    Frame::new(
        frame.desc.with_channels(3).with_depth(Depth::U8),
        Values::U8(rgb.collect()),
        frame.origin,
    )
}
