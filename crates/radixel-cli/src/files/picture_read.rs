//! Reading the picture formats other than TIFF.

use std::io::{BufRead, Read};

use anyhow::{Result, bail, ensure};
use image::codecs::png::PngDecoder;
use image::codecs::pnm::PnmDecoder;
use image::codecs::webp::WebPDecoder;
use image::metadata::Orientation;
use image::{AnimationDecoder, DynamicImage, ImageDecoder, ImageFormat, ImageReader};
use radixel::{Depth, Desc};

use super::format::PAM_TUPLE_TYPES;
use super::{Frames, Input, check_plausible, jpeg};
use crate::frame::{Frame, Origin};

/// With `stretches`, a PNM's maximum becomes the top of its depth.
pub(super) fn frames(input: Input, format: ImageFormat, stretches: bool) -> Result<Frames> {
    let Input { mut stream, len } = input;
    // WebP packs a flat picture into next to nothing, but its format bounds the size.
    let len = if format == ImageFormat::WebP { u64::MAX } else { len };
    let still = match format {
        ImageFormat::Png => match PngDecoder::new(stream)? {
            decoder if decoder.is_apng()? => {
                return animation(describe(&decoder, len)?, decoder.apng()?);
            }
            decoder => decode(decoder, len),
        },
        ImageFormat::WebP => match WebPDecoder::new(stream)? {
            decoder if decoder.has_animation() => {
                return animation(describe(&decoder, len)?, decoder);
            }
            decoder => decode(decoder, len),
        },
        // A PNM file may hold several pictures, one after another.
        ImageFormat::Pnm => {
            let mut next = move || {
                while stream.fill_buf()?.first().is_some_and(u8::is_ascii_whitespace) {
                    stream.consume(1);
                }
                let is_over = stream.fill_buf()?.is_empty();
                (!is_over)
                    .then(|| decode_pnm(PnmDecoder::new(&mut stream)?, len, stretches))
                    .transpose()
            };
            return Ok(Box::new(std::iter::from_fn(move || next().transpose())));
        }
        _ => {
            if format == ImageFormat::Jpeg {
                jpeg::check_whole(&mut stream)?;
            }
            let mut reader = ImageReader::with_format(stream, format);
            reader.no_limits();
            decode(reader.into_decoder()?, len)
        }
    };
    Ok(Box::new([still].into_iter()))
}

fn describe(decoder: &impl ImageDecoder, file_len: u64) -> Result<Desc> {
    let ((width, height), colour) = (decoder.dimensions(), decoder.color_type());
    let depth = match colour.bytes_per_pixel() / colour.channel_count() {
        1 => Depth::U8,
        2 => Depth::U16,
        _ => bail!("its pixels are {colour:?}, which is not supported"),
    };
    let desc = Desc::new(width as usize, height as usize, colour.channel_count().into(), depth);
    check_plausible(desc, file_len)?;
    Ok(desc)
}

/// The picture as a viewer shows it: turned upright if its Exif data says so.
fn decode(mut decoder: impl ImageDecoder, file_len: u64) -> Result<Frame> {
    let desc = describe(&decoder, file_len)?;
    let orientation = decoder.orientation().unwrap_or(Orientation::NoTransforms);
    if orientation == Orientation::NoTransforms {
        let mut frame = Frame::zeros(desc, Origin::picture(1))?;
        decoder.read_image(frame.values.bytes_mut())?;
        return Ok(frame);
    }
    let mut picture = DynamicImage::from_decoder(decoder)?;
    picture.apply_orientation(orientation);
    copy_of(desc.with_size(picture.width() as usize, picture.height() as usize), picture.as_bytes())
}

/// `image` stretches samples over their depth's range. It is shown a header that claims that whole
/// range, so that a 10-bit camera's values stay its own, as in OpenCV. A bitmap stays 0 and 255.
fn decode_pnm(decoder: PnmDecoder<impl BufRead>, file_len: u64, stretches: bool) -> Result<Frame> {
    let Desc { width, height, channels, depth, .. } = describe(&decoder, file_len)?;
    if stretches || decoder.header().maximal_sample() == 1 {
        return decode(decoder, file_len);
    }
    let max = if depth == Depth::U8 { 255 } else { 65535 };
    let (samples, header) = decoder.into_inner();
    let header = match header.subtype().magic_constant()[1] {
        b'7' => format!(
            "P7\nWIDTH {width}\nHEIGHT {height}\nDEPTH {channels}\nMAXVAL {max}\nTUPLTYPE {}\nENDHDR\n",
            PAM_TUPLE_TYPES[channels - 1]
        ),
        kind => format!("P{} {width} {height} {max}\n", char::from(kind)),
    };
    decode(PnmDecoder::new(header.as_bytes().chain(samples))?, file_len)
}

/// Each frame as it is shown, in RGBA.
fn animation(canvas: Desc, decoder: impl AnimationDecoder<'static>) -> Result<Frames> {
    ensure!(
        canvas.depth == Depth::U8,
        "a 16-bit animation cannot be read; save its frames as a TIFF"
    );
    let desc = canvas.with_channels(4);
    Ok(Box::new(decoder.into_frames().map(move |frame| copy_of(desc, frame?.buffer()))))
}

fn copy_of(desc: Desc, bytes: &[u8]) -> Result<Frame> {
    let mut frame = Frame::zeros(desc, Origin::picture(1))?;
    frame.values.bytes_mut().copy_from_slice(bytes);
    Ok(frame)
}
