//! Reading GIF.

use std::io::Read;

use gif::{ColorOutput, DecodeOptions, DecodingError, DisposalMethod, MemoryLimit};
use radixel_plan::{Depth, Desc, Rect};

use super::Decoder;
use super::canvas::{Canvas, Disposal, Patch};
use crate::error::ensure;
use crate::frame::check_plausible;
use crate::input::Input;
use crate::values::zeros;
use crate::{ColorProfile, Error, Format, Frame, FrameRate, Header, Result};

pub(super) struct GifDecoder<'a> {
    /// Until its last frame has been read.
    gif: Option<gif::Decoder<Input<'a>>>,
    len: u64,
    /// From the first frame on, since that may be larger than the file says that they are.
    canvas: Option<(Desc, Canvas)>,
}

impl<'a> GifDecoder<'a> {
    pub(super) fn new(input: Input<'a>) -> Result<Self> {
        let (len, mut options) = (input.len().unwrap_or(u64::MAX), DecodeOptions::new());
        options.set_color_output(ColorOutput::RGBA);
        options.set_memory_limit(MemoryLimit::Unlimited);
        options.allow_unknown_blocks(true);
        Ok(Self { gif: Some(options.read_info(input)?), len, canvas: None })
    }

    fn check_end(&mut self) -> Result<()> {
        let mut following = Vec::new();
        if let Some(gif) = self.gif.take() {
            gif.into_inner().take(Format::SIGNATURE_BYTES).read_to_end(&mut following)?;
        }
        // The decoder may have stopped before the last byte of its own file.
        let is_another = following.windows(4).take(2).any(|start| start == b"GIF8");
        ensure!(!is_another, Unsupported, "another GIF follows it; several need a file each");
        Ok(())
    }
}

impl Decoder for GifDecoder<'_> {
    fn read(&mut self) -> Result<Option<Frame>> {
        let Some(gif) = &mut self.gif else { return Ok(None) };
        let colors = gif.global_palette().unwrap_or_default().as_chunks().0;
        let background =
            gif.bg_color().and_then(|index| colors.get(index)).map(|&[r, g, b]| [r, g, b, u8::MAX]);
        let Some(next) = gif.next_frame_info()? else { return self.check_end().map(|()| None) };
        let area =
            Rect::new(next.left.into(), next.top.into(), next.width.into(), next.height.into());
        let frame_rate = FrameRate::new(100, next.delay.into());
        // Pillow and OpenCV show the background's colour, unless the frame has a transparent one.
        let background = background.filter(|_| next.transparent.is_none()).unwrap_or_default();
        let disposal = match next.dispose {
            DisposalMethod::Any | DisposalMethod::Keep => Disposal::Keep,
            DisposalMethod::Background => Disposal::Fill(background),
            DisposalMethod::Previous => Disposal::Restore,
        };
        let width = usize::from(gif.width()).max(area.x + area.width);
        let height = usize::from(gif.height()).max(area.y + area.height);
        let extent = Desc::new(width, height, 4, Depth::U8);
        check_plausible(extent, self.len)?;
        let (desc, canvas) = match &mut self.canvas {
            Some(started) => started,
            None => self.canvas.insert((extent, Canvas::filled(extent, background)?)),
        };
        let mut pixels = zeros(gif.buffer_size())?;
        if !pixels.is_empty() {
            gif.read_into_buffer(&mut pixels)?;
        }
        let values = canvas.draw(&Patch { area, pixels: &pixels, blends: true, disposal })?;
        let mut header = Header::of_picture(*desc);
        header.metadata.frame_rate = frame_rate;
        header.metadata.color_profile = gif.icc_profile().and_then(ColorProfile::embedded);
        Ok(Some(Frame::with_header(header, values)))
    }
}

impl From<DecodingError> for Error {
    fn from(error: DecodingError) -> Self {
        match error {
            DecodingError::Io(error) => error.into(),
            DecodingError::UnexpectedEof => Self::Truncated,
            fault => Self::damaged(fault),
        }
    }
}
