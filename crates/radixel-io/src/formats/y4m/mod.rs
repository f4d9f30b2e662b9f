//! YUV4MPEG2: a line of parameters, and then frames of planes.
//!
//! The `y4m` crate lacks ffmpeg's 4:1:1, its alpha and most of its deeper samples.

mod chroma;
mod parameters;

use std::io::{BufRead, Read};

use radixel_plan::{Depth, Desc};

use self::parameters::Parameters;
use super::{Decoder, Encoder, Output, check_like_first};
use crate::error::ensure;
use crate::input::Input;
use crate::{Color, Error, Frame, Header, Result, Values};

const MAX_LINE_BYTES: u64 = 4096;
const FRAME_LINE: &[u8] = b"FRAME\n";

pub(super) struct Y4mDecoder<'a> {
    input: Input<'a>,
    parameters: Parameters,
    header: Header,
    /// Right unless frames have parameters of their own, which hardly any program writes.
    frame_count: Option<usize>,
}

impl<'a> Y4mDecoder<'a> {
    pub(super) fn new(mut input: Input<'a>) -> Result<Self> {
        let line = read_line(&mut input)?;
        let parameters = Parameters::parse(&String::from_utf8_lossy(&line))?;
        let frame_bytes = (FRAME_LINE.len() + parameters.frame_bytes()) as u64;
        let rest = input.len().map(|len| len - line.len() as u64);
        if rest.is_some_and(|rest| (1..frame_bytes).contains(&rest)) {
            return Err(Error::Truncated);
        }
        let frame_count = rest
            .filter(|rest| rest.is_multiple_of(frame_bytes))
            .map(|rest| (rest / frame_bytes) as usize);
        Ok(Self { input, header: parameters.header(), parameters, frame_count })
    }

    fn starts_frame(&mut self) -> Result<bool> {
        if self.input.is_at_end()? {
            return Ok(false);
        }
        ensure!(
            read_line(&mut self.input)?.starts_with(b"FRAME"),
            Damaged,
            "a frame does not start with FRAME"
        );
        Ok(true)
    }

    fn fill(&mut self, values: &mut Values) -> Result<()> {
        self.input.read_exact(values.bytes_mut())?;
        if cfg!(target_endian = "big") {
            values.swap_bytes();
        }
        Ok(())
    }
}

fn read_line(input: &mut Input<'_>) -> Result<Vec<u8>> {
    let mut line = Vec::new();
    input.take(MAX_LINE_BYTES).read_until(b'\n', &mut line)?;
    match line.last() {
        Some(b'\n') => Ok(line),
        _ if input.is_at_end()? => Err(Error::Truncated),
        _ => Err(Error::damaged("a line of parameters has no end")),
    }
}

impl Decoder for Y4mDecoder<'_> {
    fn read(&mut self) -> Result<Option<Frame>> {
        if !self.starts_frame()? {
            return Ok(None);
        }
        let mut frame = Frame::zeros(self.header.clone())?;
        if self.header.channels.color == Color::YCrCb {
            let mut planes = self
                .parameters
                .planes()
                .into_iter()
                .map(Values::zeros)
                .collect::<Result<Vec<_>>>()?;
            planes.iter_mut().try_for_each(|plane| self.fill(plane))?;
            let planes: Vec<_> = planes.iter().map(Values::bytes).collect();
            chroma::interleave(&planes, self.parameters.video.sampling, &mut frame);
        } else {
            [&mut frame.values]
                .into_iter()
                .chain(&mut frame.chroma)
                .try_for_each(|plane| self.fill(plane))?;
        }
        Ok(Some(frame))
    }

    fn skip(&mut self) -> Result<Option<Header>> {
        let bytes = self.parameters.frame_bytes() as u64;
        match self.starts_frame()? {
            true if self.input.skip(bytes)? < bytes => Err(Error::Truncated),
            has_frame => Ok(has_frame.then(|| self.header.clone())),
        }
    }

    fn frame_count(&self) -> Option<usize> {
        self.frame_count
    }
}

#[derive(Default)]
pub(super) struct Y4mEncoder {
    first: Option<Header>,
}

impl Encoder for Y4mEncoder {
    fn write(&mut self, output: &mut Output<'_>, mut frame: Frame, index: usize) -> Result<()> {
        let first = check_like_first(&mut self.first, &frame.header, index)?;
        let Desc { channels, depth, .. } = frame.header.desc;
        let color = frame.header.channels.color;
        ensure!(
            matches!(depth, Depth::U8 | Depth::U16),
            Unsupported,
            "Y4M cannot hold {depth} values; write .npy or .tif"
        );
        ensure!(
            matches!(
                (color, channels, depth),
                (Color::Gray | Color::Unspecified, 1, _)
                    | (Color::I420, _, Depth::U8)
                    | (Color::YCrCb, 3, _)
                    | (Color::YCrCb, 4, Depth::U8)
            ),
            Unsupported,
            "Y4M holds grey, I420 and YCrCb, and these {channels} channel(s) are none of those"
        );
        let parameters = Parameters::of(first);
        if frame.header.metadata.frame_rate != first.metadata.frame_rate {
            output.warn(format!(
                "Y4M has one rate, so every frame is shown at {} a second",
                parameters.rate
            ));
        }
        if first.metadata.color_profile.is_some() {
            output.cannot_hold("the colour profile");
        }
        if index == 0 {
            writeln!(output.stream, "{parameters}")?;
        }
        frame.make_black_zero();
        frame.header.channels.maximum = parameters.maximum();
        if frame.exceeds_maximum() {
            frame.clamp_to_maximum();
            // Conversion to YCrCb may round just past it.
            if color != Color::YCrCb {
                output.warn(format!("values above {} are cut to that", frame.white()));
            }
        }
        let planes = match color {
            Color::YCrCb => {
                chroma::separate(&frame, parameters.video.sampling, &parameters.planes())?
            }
            _ => [frame.values].into_iter().chain(frame.chroma).collect(),
        };
        output.stream.write_all(FRAME_LINE)?;
        for mut plane in planes {
            if cfg!(target_endian = "big") {
                plane.swap_bytes();
            }
            output.stream.write_all(plane.bytes())?;
        }
        Ok(())
    }
}
