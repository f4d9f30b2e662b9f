//! What the formats of one picture share.

use image::{ImageDecoder, ImageError};
use radixel_plan::{Depth, Desc};

use super::{Encoder, Output, bmp, jpeg, png, pnm, webp};
use crate::error::ensure;
use crate::frame::check_plausible;
use crate::{Alpha, Color, Error, Format, Frame, Header, Result};

pub(super) fn describe(decoder: &impl ImageDecoder) -> Desc {
    let ((width, height), color) = (decoder.dimensions(), decoder.color_type());
    let depth = match color.bytes_per_pixel() / color.channel_count() {
        1 => Depth::U8,
        2 => Depth::U16,
        _ => Depth::F32,
    };
    Desc::new(width as usize, height as usize, color.channel_count().into(), depth)
}

pub(super) fn decode(decoder: impl ImageDecoder, file_len: u64) -> Result<Frame> {
    let header = Header::of_picture(describe(&decoder));
    check_plausible(header.desc, file_len)?;
    let mut frame = Frame::zeros(header)?;
    decoder.read_image(frame.values.bytes_mut())?;
    Ok(frame)
}

/// Writes the formats that hold one frame of unsigned values.
pub(super) struct StillEncoder;

impl Encoder for StillEncoder {
    fn write(&mut self, output: &mut Output<'_>, mut frame: Frame, index: usize) -> Result<()> {
        let (format, depth) = (output.format, frame.header.desc.depth);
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
            "{format} cannot hold {depth} values; write .npy or .tif, or convert them"
        );
        if !channel_counts.contains(&frame.header.desc.channels) {
            frame.drop_opaque_alpha();
        }
        let channels = frame.header.desc.channels;
        ensure!(
            channel_counts.contains(&channels),
            Unsupported,
            "{format} cannot hold {channels} channel(s); write .npy or .png"
        );
        ensure!(
            index == 0,
            Unsupported,
            "{format} holds one frame, and there are several; write .npy or .tif, or a file for each"
        );
        check_is_picture(&frame, format)?;

        frame.put_red_first();
        frame.fill_padding();
        frame.unpremultiply();
        frame.make_black_zero();
        if channels.is_multiple_of(2)
            && frame.header.channels.alpha == Alpha::None
            && frame.header.channels.color != Color::Unspecified
        {
            output.warn(format!("the last channel is no alpha, but {format} takes it as that"));
        }
        if matches!(format, Format::Pgm | Format::Ppm | Format::Pam | Format::Pnm) {
            return pnm::write(output, frame);
        }
        warn_of_maximum(output, &frame);
        frame.forget_maximum();
        match format {
            Format::Png => png::write(output, frame),
            Format::Jpeg => jpeg::write(output, &frame),
            Format::WebP => webp::write(output, &frame),
            _ => bmp::write(output, &frame),
        }
    }
}

pub(super) fn warn_of_maximum(output: &mut Output<'_>, frame: &Frame) {
    if let Some(maximum) = frame.header.channels.maximum {
        let problem = format!("{} cannot tell viewers that {maximum} is white", output.format);
        output.warn(format!("{problem}: the values are kept, and look darker"));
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

impl From<ImageError> for Error {
    fn from(error: ImageError) -> Self {
        match error {
            ImageError::IoError(error) => error.into(),
            ImageError::Decoding(fault) => Self::damaged(fault),
            other => Self::unsupported(other),
        }
    }
}
