//! Reading and writing WebP.

use std::io::{Cursor, Read};

use image_webp::{ColorType, DecodingError, EncodingError, WebPEncoder};
use radixel_plan::{Depth, Desc};

use super::Output;
use super::exif::Exif;
use crate::orientation::Orientation;
use crate::{ColorProfile, Error, Frame, FrameRate, Header, Result, Values};

pub(super) struct WebPDecoder {
    webp: image_webp::WebPDecoder<Cursor<Vec<u8>>>,
    /// As the decoder gives frames.
    stored: Header,
    orientation: Orientation,
    frames_read: u32,
}

impl WebPDecoder {
    /// Reads to the end of one file. A flat picture packs into next to nothing, so only the format's own limit
    /// bounds the size.
    pub(super) fn new(mut input: impl Read) -> Result<Self> {
        let mut riff = [[0; 4]; 2];
        input.read_exact(riff.as_flattened_mut())?;
        let (mut bytes, len) = (riff.concat(), u32::from_le_bytes(riff[1]));
        // A lossy picture that lacks its last bytes would still decode.
        if input.take(len.into()).read_to_end(&mut bytes)? < len as usize {
            return Err(Error::Truncated);
        }
        let mut webp = image_webp::WebPDecoder::new(Cursor::new(bytes))?;
        // This bounds the chunks of metadata.
        webp.set_memory_limit(len as usize);
        let (width, height) = webp.dimensions();
        let channels = if webp.has_alpha() { 4 } else { 3 };
        let mut stored =
            Header::of_picture(Desc::new(width as usize, height as usize, channels, Depth::U8));
        let exif = Exif::parse(webp.exif_metadata()?.as_deref());
        stored.metadata.color_profile =
            webp.icc_profile()?.as_deref().and_then(ColorProfile::embedded);
        stored.metadata.resolution = exif.resolution;
        webp.set_memory_limit(usize::MAX);
        Ok(Self { webp, stored, orientation: exif.orientation, frames_read: 0 })
    }

    pub(super) fn read(&mut self) -> Result<Option<Frame>> {
        if self.frames_read == if self.webp.is_animated() { self.webp.num_frames() } else { 1 } {
            return Ok(None);
        }
        self.frames_read += 1;
        let mut frame = Frame::zeros(self.stored.clone())?;
        if self.webp.is_animated() {
            let milliseconds = self.webp.read_frame(frame.values.bytes_mut())?;
            frame.header.metadata.frame_rate = FrameRate::new(1000, milliseconds);
            frame.header.axes.frames = self.webp.num_frames() > 1;
            frame = with_alpha(frame)?;
        } else {
            self.webp.read_image(frame.values.bytes_mut())?;
        }
        self.orientation.apply(frame).map(Some)
    }
}

/// The frames of every animation are RGBA.
fn with_alpha(mut frame: Frame) -> Result<Frame> {
    if frame.header.desc.channels == 3 {
        frame.header.desc = frame.header.desc.with_channels(4);
        frame.header.channels = crate::Channels::of_picture(frame.header.desc);
        let mut rgba = Values::zeros(frame.header.desc)?;
        super::canvas::expand_to_rgba(frame.values.bytes(), 3, 1, rgba.bytes_mut());
        frame.values = rgba;
    }
    Ok(frame)
}

/// Lossless.
pub(super) fn write(output: &mut Output<'_>, frame: &Frame) -> Result<()> {
    let Desc { width, height, channels, .. } = frame.header.desc;
    // Grey is stored as RGB.
    let icc = super::still::icc_for(output, &frame.header, false);
    if frame.header.metadata.resolution.is_some() {
        output.cannot_hold("the resolution");
    }
    let mut encoder = WebPEncoder::new(&mut *output.stream);
    icc.into_iter().for_each(|icc| encoder.set_icc_profile(icc));
    let color = [ColorType::L8, ColorType::La8, ColorType::Rgb8, ColorType::Rgba8][channels - 1];
    encoder.encode(frame.values.bytes(), width as u32, height as u32, color).map_err(|error| {
        match error {
            EncodingError::IoError(error) => error.into(),
            _ => Error::unsupported("WebP holds at most 16384 pixels a side"),
        }
    })
}

impl From<DecodingError> for Error {
    fn from(error: DecodingError) -> Self {
        match error {
            DecodingError::IoError(error) => error.into(),
            fault => Self::damaged(fault),
        }
    }
}
