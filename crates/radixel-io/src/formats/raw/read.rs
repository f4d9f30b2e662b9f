//! Reading raw frames, one at a time, so that a pipe of any length can pass through.

use std::io::{self, BufRead, Read};

use super::RawLayout;
use super::layout::Placement;
use crate::error::ensure;
use crate::formats::Decoder;
use crate::input::Input;
use crate::{Color, Error, Format, Frame, Header, Result};

/// Starts that are too long to be chance.
const SIGNATURES: [(&[u8], Format); 4] = [
    (b"\x89PNG\r\n\x1a\n", Format::Png),
    (b"\xFF\xD8\xFF\xE0\0\x10JFIF", Format::Jpeg),
    (b"\x93NUMPY", Format::Npy),
    (b"YUV4MPEG2", Format::Y4m),
];

pub(in crate::formats) struct RawDecoder<'a> {
    input: Input<'a>,
    layout: RawLayout,
    placement: Placement,
    header: Header,
    is_planar: bool,
    /// Bytes read so far.
    position: u64,
}

impl<'a> RawDecoder<'a> {
    pub(in crate::formats) fn new(
        mut input: Input<'a>,
        layout: &RawLayout,
        is_planar: bool,
    ) -> Result<Self> {
        let start = input.fill_buf()?;
        if let Some((_, format)) =
            SIGNATURES.iter().find(|(signature, _)| start.starts_with(signature))
        {
            return Err(Error::Option {
                problem: format!("it is {format}, and not raw frames"),
                option: "size",
            });
        }
        let (mut stored, format) = (layout.clone(), layout.format);
        if is_planar {
            let color = format.channels.color;
            let has_planes =
                !color.is_subsampled() && !matches!(color, Color::Bgr565 | Color::Bgr555);
            ensure!(has_planes, Unsupported, "{format} has no plane for each channel");
            stored.size.1 = stored.size.1.saturating_mul(format.channel_count);
            stored.format.channel_count = 1;
        }
        let mut placement = stored.place(input.len())?;
        let mut header = format.header(layout.size);
        header.warnings.extend(placement.warning.take());
        let decoder =
            Self { input, layout: layout.clone(), placement, header, is_planar, position: 0 };
        decoder.check_length(decoder.input.len().unwrap_or(0)).map(|()| decoder)
    }

    fn check_length(&self, len: u64) -> Result<()> {
        let (bytes, RawLayout { size: (width, height), format, .. }) =
            (self.placement.frame_bytes as u64, &self.layout);
        let (frames, rest) = (len / bytes, len % bytes);
        ensure!(
            rest == 0,
            Unsupported,
            "{rest} bytes remain after {frames} frame(s): a {width}x{height} {format} frame is {bytes} bytes"
        );
        Ok(())
    }

    /// Like `skip_to`, it stops short at the end of the input, and leaves `position` there.
    fn fill(&mut self, mut bytes: &mut [u8]) -> io::Result<()> {
        while !bytes.is_empty() {
            match self.input.read(bytes) {
                Ok(0) => break,
                Ok(count) => {
                    (bytes, self.position) = (&mut bytes[count..], self.position + count as u64)
                }
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }

    fn skip_to(&mut self, position: u64) -> io::Result<()> {
        self.position += self.input.skip(position - self.position)?;
        Ok(())
    }

    fn end_frame(&mut self, start: u64) -> Result<()> {
        self.skip_to(start + self.placement.frame_bytes as u64)?;
        self.check_length(self.position)
    }
}

impl Decoder for RawDecoder<'_> {
    fn read(&mut self) -> Result<Option<Frame>> {
        if self.input.is_at_end()? {
            return Ok(None);
        }
        let (start, mut frame) = (self.position, Frame::zeros(self.header.clone())?);
        let mut images = [&mut frame.values].into_iter().chain(&mut frame.chroma);
        let mut unfilled: &mut [u8] = &mut [];
        for (desc, layout) in self.placement.planes.clone() {
            if unfilled.is_empty() {
                unfilled = images.next().map(|values| values.bytes_mut()).unwrap_or_default();
            }
            let plane;
            (plane, unfilled) = unfilled.split_at_mut(desc.bytes());
            let piece = if layout.is_contiguous(desc) { desc.bytes() } else { desc.row_bytes() };
            for (y, row) in plane.chunks_exact_mut(piece).enumerate() {
                self.skip_to(start + (layout.offset + y * layout.row_pitch) as u64)?;
                self.fill(row)?;
            }
        }
        drop(images);
        self.end_frame(start)?;
        if self.is_planar {
            frame.values = frame.values.interleaved(frame.header.desc)?;
        }
        Ok(Some(frame))
    }

    fn skip(&mut self) -> Result<Option<Header>> {
        if self.input.is_at_end()? {
            return Ok(None);
        }
        self.end_frame(self.position).map(|()| Some(self.header.clone()))
    }

    fn frame_count(&self) -> Option<usize> {
        self.input.len().map(|len| (len / self.placement.frame_bytes as u64) as usize)
    }
}
