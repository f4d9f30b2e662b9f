//! Reading raw frames, one at a time, so that a pipe of any length can pass through.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use anyhow::{Result, bail, ensure};

use super::raw_layout::RawLayout;
use super::{Frames, is_standard_stream, npy_write};
use crate::frame::{Frame, Origin};

/// Starts that are too long to be chance.
const SIGNATURES: [(&[u8], &str); 4] = [
    (b"\x89PNG\r\n\x1a\n", "PNG"),
    (b"\xFF\xD8\xFF\xE0\0\x10JFIF", "JPEG"),
    (npy_write::MAGIC, ".npy"),
    (b"YUV4MPEG2", "Y4M (ffmpeg writes raw frames with -f rawvideo)"),
];

pub(super) fn frames(path: &Path, layout: &RawLayout) -> Result<Frames> {
    let (stream, len): (Box<dyn Read>, _) = if is_standard_stream(path) {
        (Box::new(io::stdin()), None)
    } else {
        let file = File::open(path)?;
        let metadata = file.metadata()?;
        (Box::new(file), metadata.is_file().then_some(metadata.len()))
    };
    let mut stream = BufReader::new(stream);
    let start = stream.fill_buf()?;
    ensure!(!start.is_empty(), "it is empty");
    if let Some((_, name)) = SIGNATURES.iter().find(|(signature, _)| start.starts_with(signature)) {
        bail!("--size is for raw frames, but it is {name}");
    }
    let layout = layout.for_input(len)?;
    len.map_or(Ok(()), |len| check_length(len, &layout))?;
    let frames = len.map_or(1, |len| (len / layout.frame_bytes as u64) as usize);
    let origin = layout.format.origin(frames);
    let mut reader = Reader { stream, layout, origin, position: 0 };
    Ok(Box::new(std::iter::from_fn(move || reader.next_frame().transpose())))
}

fn check_length(len: u64, layout: &RawLayout) -> Result<()> {
    let (frames, rest) = (len / layout.frame_bytes as u64, len % layout.frame_bytes as u64);
    ensure!(rest == 0, "{rest} bytes remain after {frames} frame(s): {layout}");
    Ok(())
}

struct Reader {
    stream: BufReader<Box<dyn Read>>,
    layout: RawLayout,
    origin: Origin,
    /// Bytes read so far.
    position: u64,
}

impl Reader {
    fn next_frame(&mut self) -> Result<Option<Frame>> {
        if self.stream.fill_buf()?.is_empty() {
            return Ok(None);
        }
        let (start, planes) = (self.position, self.layout.planes().collect::<Vec<_>>());
        let mut frame = Frame::of_planes(&self.layout.images(), self.origin)?;
        let mut images = frame.planes_mut().map(|(_, values)| values.bytes_mut());
        let mut unfilled: &mut [u8] = &mut [];
        for (desc, layout) in planes {
            if unfilled.is_empty() {
                unfilled = images.next().unwrap_or_default();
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
        self.skip_to(start + self.layout.frame_bytes as u64)?;
        check_length(self.position, &self.layout)?;
        Ok(Some(Frame { channels: self.layout.format.channels(), ..frame }))
    }

    /// Like `skip_to`, it stops short at the end of the stream, and leaves `position` there.
    fn fill(&mut self, mut bytes: &mut [u8]) -> io::Result<()> {
        while !bytes.is_empty() {
            match self.stream.read(bytes) {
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
        self.position +=
            io::copy(&mut (&mut self.stream).take(position - self.position), &mut io::sink())?;
        Ok(())
    }
}
