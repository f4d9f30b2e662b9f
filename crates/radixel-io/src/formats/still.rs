//! What the formats of one picture share, and those that the `image` crate reads.

use std::io::{Read, Seek};

use image::codecs::bmp::{BmpDecoder, BmpEncoder};
use image::codecs::hdr::HdrDecoder;
use image::codecs::qoi::QoiDecoder;
use image::{ExtendedColorType, ImageDecoder, ImageError};
use radixel_plan::{Depth, Desc};

use super::{Encoder, Output, jpeg, png, pnm, webp};
use crate::error::ensure;
use crate::frame::check_plausible;
use crate::input::Input;
use crate::{ColorProfile, Error, Format, Frame, Header, Resolution, Result};

/// Where a BMP has its pixels for each metre, across and down.
const BMP_RESOLUTION: [usize; 2] = [38, 42];

/// A BMP, an HDR or a QOI.
pub(super) fn read(input: Input<'_>, format: Format) -> Result<Frame> {
    let (mut stream, len) = input.into_seekable()?;
    match format {
        Format::Hdr => decode(HdrDecoder::new(stream)?, len),
        Format::Qoi => decode(QoiDecoder::new(stream)?, len),
        _ => {
            let mut start = Vec::new();
            (&mut stream).take(46).read_to_end(&mut start)?;
            stream.rewind()?;
            let mut frame = decode(BmpDecoder::new(stream)?, len)?;
            frame.header.metadata.resolution = bmp_resolution(&start);
            Ok(frame)
        }
    }
}

fn bmp_resolution(start: &[u8]) -> Option<Resolution> {
    let field = |at: usize| Some(f64::from(i32::from_le_bytes(*start.get(at..)?.first_chunk()?)));
    // The header of OS/2 is shorter, and has none.
    field(14).filter(|&header_bytes| header_bytes >= 40.0)?;
    Resolution::new(field(BMP_RESOLUTION[0])?, field(BMP_RESOLUTION[1])?, Some("m"))
}

pub(super) fn describe(decoder: &impl ImageDecoder) -> Desc {
    let ((width, height), color) = (decoder.dimensions(), decoder.color_type());
    let depth = match color.bytes_per_pixel() / color.channel_count() {
        1 => Depth::U8,
        2 => Depth::U16,
        _ => Depth::F32,
    };
    Desc::new(width as usize, height as usize, color.channel_count().into(), depth)
}

pub(super) fn decode(mut decoder: impl ImageDecoder, file_len: u64) -> Result<Frame> {
    let mut header = Header::of_picture(describe(&decoder));
    check_plausible(header.desc, file_len)?;
    header.metadata.color_profile =
        decoder.icc_profile()?.as_deref().and_then(ColorProfile::embedded);
    let mut frame = Frame::zeros(header)?;
    decoder.read_image(frame.values.bytes_mut())?;
    Ok(frame)
}

/// Writes the formats that hold one frame of unsigned values.
pub(super) struct StillEncoder;

impl Encoder for StillEncoder {
    fn write(&mut self, output: &mut Output<'_>, mut frame: Frame, index: usize) -> Result<()> {
        let (format, Desc { channels, depth, .. }) = (output.format, frame.header.desc);
        let (holds_u16, channel_counts): (bool, &[usize]) = match format {
            Format::Jpeg => (false, &[1, 3]),
            Format::Bmp => (false, &[1, 3, 4]),
            Format::WebP => (false, &[1, 2, 3, 4]),
            Format::Pgm => (true, &[1]),
            Format::Ppm => (true, &[1, 3]),
            _ => (true, &[1, 2, 3, 4]),
        };
        ensure!(
            depth == Depth::U8 || depth == Depth::U16 && holds_u16,
            Unsupported,
            "{format} cannot hold {depth} values; write .npy or .tif"
        );
        ensure!(
            channel_counts.contains(&channels),
            Unsupported,
            "{format} cannot hold {channels} channel(s); write .npy or .png"
        );
        ensure!(
            index == 0,
            Unsupported,
            "{format} holds one frame, and there are several; write .npy or .tif"
        );
        check_is_picture(&frame, format)?;

        frame.put_red_first();
        frame.fill_padding();
        frame.unpremultiply();
        frame.make_black_zero();
        if channels.is_multiple_of(2)
            && frame.header.channels.alpha == crate::Alpha::None
            && frame.header.channels.color != crate::Color::Unspecified
        {
            output.warn(format!("the last channel is no alpha, but {format} takes it as that"));
        }
        if matches!(format, Format::Pgm | Format::Ppm | Format::Pam | Format::Pnm) {
            return pnm::write(output, frame);
        }
        if let Some(maximum) = frame.header.channels.maximum {
            output.warn(format!(
                "{format} cannot say that {maximum} is white: the values are kept, and look darker"
            ));
            frame.forget_maximum();
        }
        match format {
            Format::Png => png::write(output, frame),
            Format::Jpeg => jpeg::write(output, &frame),
            Format::WebP => webp::write(output, &frame),
            _ => write_bmp(output, &frame),
        }
    }
}

pub(super) fn check_is_picture(frame: &Frame, format: Format) -> Result<()> {
    let color = frame.header.channels.color;
    ensure!(
        frame.is_picture(),
        Unsupported,
        "{format} cannot hold {color:?} pixels: convert them to RGB"
    );
    Ok(())
}

/// The frame's profile for a file of grey or of RGB.
pub(super) fn icc_for(output: &mut Output<'_>, header: &Header, is_gray: bool) -> Option<Vec<u8>> {
    let icc = header.metadata.color_profile.as_ref()?.to_icc(is_gray);
    if icc.is_none() {
        output.cannot_hold("the colour profile");
    }
    icc.map(Into::into)
}

fn write_bmp(output: &mut Output<'_>, frame: &Frame) -> Result<()> {
    let (Desc { width, height, channels, .. }, metadata) =
        (frame.header.desc, &frame.header.metadata);
    let color = match channels {
        1 => ExtendedColorType::L8,
        3 => ExtendedColorType::Rgb8,
        _ => ExtendedColorType::Rgba8,
    };
    let mut bytes = Vec::new();
    BmpEncoder::new(&mut bytes).encode(frame.values.bytes(), width as u32, height as u32, color)?;
    match metadata.resolution.as_ref().map(|resolution| resolution.per("m")) {
        Some(Some(per_metre)) => {
            BMP_RESOLUTION.into_iter().zip(per_metre).for_each(|(at, pixels)| {
                bytes[at..][..4].copy_from_slice(&(pixels.round() as i32).to_le_bytes());
            })
        }
        Some(None) => output.cannot_hold("the resolution"),
        None => {}
    }
    if metadata.color_profile.is_some() {
        output.cannot_hold("the colour profile");
    }
    Ok(output.stream.write_all(&bytes)?)
}

impl From<ImageError> for Error {
    fn from(error: ImageError) -> Self {
        match error {
            ImageError::IoError(error) => error.into(),
            ImageError::Decoding(fault) => Self::damaged(fault),
            other => Self::unsupported(other),
        }
    }
}
