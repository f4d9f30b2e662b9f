//! BMP, WebP, QOI and HDR files, alone or one after another as ffmpeg pipes them.

use std::io::Read;

use image::codecs::hdr::HdrDecoder;
use image::codecs::qoi::QoiDecoder;

use super::webp::WebPDecoder;
use super::{Decoder, bmp, still};
use crate::input::Input;
use crate::{Format, Frame, Result};

/// Enough to tell these formats, and less than their shortest file.
const SIGNATURE_BYTES: u64 = 18;

pub(super) struct SeriesDecoder<'a> {
    input: Input<'a>,
    format: Format,
    /// What has been read of the next file.
    start: Vec<u8>,
    /// The present file, which may have more frames.
    webp: Option<WebPDecoder>,
}

impl<'a> SeriesDecoder<'a> {
    pub(super) fn new(input: Input<'a>, format: Format) -> Self {
        Self { input, format, start: Vec::new(), webp: None }
    }
}

impl Decoder for SeriesDecoder<'_> {
    fn read(&mut self) -> Result<Option<Frame>> {
        if let Some(frame) = self.webp.as_mut().map(WebPDecoder::read).transpose()?.flatten() {
            return Ok(Some(frame));
        }
        let wanted = SIGNATURE_BYTES.saturating_sub(self.start.len() as u64);
        self.start.extend(self.input.read_up_to(wanted)?);
        // Anything else is a trailer.
        if Format::detect(&self.start) != Some(self.format) {
            return Ok(None);
        }
        if self.format == Format::Bmp {
            return bmp::read(&mut self.input, &mut self.start).map(Some);
        }
        let (start, len) = (std::mem::take(&mut self.start), self.input.len().unwrap_or(u64::MAX));
        let file = start.chain(&mut self.input);
        match self.format {
            Format::WebP => self.webp.insert(WebPDecoder::new(file)?).read(),
            Format::Qoi => still::decode(QoiDecoder::new(file)?, len).map(Some),
            _ => still::decode(HdrDecoder::new(file)?, len).map(Some),
        }
    }
}
