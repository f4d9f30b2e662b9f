//! The options that say how to read an input, and its frames.

use std::io::{self, Read};
use std::ops::Range;
use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use radixel_io::{ArrayShape, Error, Format, RawLayout, Reader};

use super::{RawFormat, is_standard_stream, name_of};
use crate::frame::{FileKind, Frame};
use crate::{console, volumes};

#[derive(clap::Args)]
pub(crate) struct ReadOptions {
    /// Take only frames A to before B, counted from 0. Either may be left out, and N is one frame
    #[arg(long, value_name = "A:B", value_parser = parse_frames)]
    frames: Option<Range<usize>>,
    /// Take an array's first axis as frames, and give an output array that axis even for one frame
    #[arg(long)]
    stack: bool,
    /// Take an array as (C, H, W) or (N, C, H, W), and raw frames as a plane for each channel
    #[arg(long)]
    planar: bool,
    #[command(flatten)]
    raw: RawOptions,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Raw frames")]
struct RawOptions {
    /// Read raw frames of this visible size
    #[arg(long, value_name = "WxH", value_parser = parse_size)]
    size: Option<(usize, usize)>,
    /// What they hold, such as nv12, p010, rgb24, gray16, cf32 or f32x3
    #[arg(long, requires = "size")]
    format: Option<RawFormat>,
    /// From one row to the next. Planar chroma has half of it
    #[arg(long, value_name = "BYTES", requires = "size")]
    stride: Option<usize>,
    /// From the start of a 4:2:0 frame to its chroma
    #[arg(long, value_name = "BYTES", requires = "size")]
    plane_offset: Option<usize>,
    /// From one frame to the next, if padding follows the last row
    #[arg(long, value_name = "BYTES", requires = "size")]
    frame_bytes: Option<usize>,
}

/// [`ReadOptions`] that have been checked.
#[derive(Clone)]
pub(crate) struct Reading {
    pub(crate) options: radixel_io::ReadOptions,
    raw_format: Option<RawFormat>,
    forces_frame_axis: bool,
}

/// It ends at the first error.
pub(crate) type Frames = Box<dyn Iterator<Item = Result<Frame>>>;

pub(crate) fn parse_size(text: &str) -> Result<(usize, usize)> {
    let side = |text: &str| text.trim().parse().ok().filter(|&side| side > 0);
    let sides =
        text.split_once(['x', 'X', '×']).and_then(|(width, height)| side(width).zip(side(height)));
    sides.context("a size looks like 1920x1080")
}

fn parse_frames(text: &str) -> Result<Range<usize>> {
    let bound = |text: &str, open| {
        if text.trim().is_empty() { Some(open) } else { text.trim().parse().ok() }
    };
    let range = match text.split_once(':') {
        Some((start, end)) => bound(start, 0).zip(bound(end, usize::MAX)),
        None => text.trim().parse().ok().map(|only: usize| (only, only.saturating_add(1))),
    };
    let (start, end) = range.context("frames look like 10:20, 10:, :20 or 10, counted from 0")?;
    ensure!(start < end, "that is no frames: B is the first that is left out");
    Ok(start..end)
}

impl ReadOptions {
    /// For a command that computes with the values. `implied` is its own idea of its raw frames.
    pub(crate) fn settle(&self, implied: Option<RawFormat>) -> Result<Reading> {
        let reading = self.settle_any(implied)?;
        ensure!(
            implied.is_some() || !reading.raw_format.is_some_and(RawFormat::is_subsampled),
            "subsampled video is no image until it is decoded: put it through `color` first"
        );
        Ok(reading)
    }

    pub(crate) fn settle_any(&self, implied: Option<RawFormat>) -> Result<Reading> {
        let mut options = radixel_io::ReadOptions::default();
        options.frames.clone_from(&self.frames);
        options.array_shape = match self {
            Self { planar: true, .. } => ArrayShape::Planar,
            Self { stack: true, .. } => ArrayShape::Stack,
            _ => ArrayShape::Frame,
        };
        let RawOptions { size, format, stride, plane_offset, frame_bytes } = self.raw;
        let raw_format = size.and(format.or(implied));
        if let Some(size) = size {
            let format = raw_format.context("raw frames need --format, such as gray or rgb24")?;
            implied.map_or(Ok(()), |implied| format.check_against(implied))?;
            let layout = options.raw.insert(RawLayout::new(size, format.pixels));
            (layout.stride, layout.plane_offset, layout.frame_bytes) =
                (stride, plane_offset, frame_bytes);
            layout.validate().map_err(with_flags)?;
        }
        Ok(Reading { options, raw_format, forces_frame_axis: self.stack })
    }
}

impl Reading {
    pub(crate) fn is_raw(&self) -> bool {
        self.raw_format.is_some()
    }

    /// The number of the first frame that is taken.
    pub(crate) fn first_frame(&self) -> usize {
        self.options.frames.as_ref().map_or(0, |frames| frames.start)
    }

    pub(crate) fn open(&self, path: &Path) -> Result<Reader<'static>> {
        // Raw values can start as any picture does.
        ensure!(
            self.is_raw() || Format::from_path(path).ok() != Some(Format::Raw),
            "raw frames need --size WxH"
        );
        let options = &self.options;
        let reader = if is_standard_stream(path) {
            options.from_stream(io::stdin())
        } else {
            options.open(path)
        };
        let reader = reader.map_err(with_flags)?;
        let format = reader.format();
        ensure!(
            options.array_shape != ArrayShape::Planar
                || matches!(format, Format::Npy | Format::Raw),
            "--planar is for arrays and raw frames, and it is {format}"
        );
        Ok(reader)
    }

    /// An array's first axis is then its frames.
    pub(crate) fn volumes(&self, path: &Path) -> Result<Frames> {
        let mut reading = self.clone();
        ensure!(self.options.array_shape != ArrayShape::Planar, "--planar is not for volumes");
        reading.options.array_shape = ArrayShape::Stack;
        if self.options.frames.is_some() && path.is_file() {
            let mut whole = reading.clone();
            whole.options.frames = None;
            ensure!(
                reading.axes_in(path)? > 0 || whole.axes_in(path)? < 2,
                "--frames cuts across its axes, which would mix its channels or times in one volume"
            );
        }
        reading.frames(path).map(|frames| volumes::gathered(frames, self.options.frames.is_some()))
    }

    fn axes_in(&self, path: &Path) -> Result<usize> {
        let header = self.open(path)?.next_header().transpose().map_err(with_flags)?;
        Ok(header.and_then(|own| own.metadata.stack).map_or(0, |stack| stack.axes.len()))
    }

    pub(crate) fn frames(&self, path: &Path) -> Result<Frames> {
        let Self { raw_format, forces_frame_axis, .. } = *self;
        let complete = move |mut frame: Frame| {
            frame.origin.axes.frames |= forces_frame_axis;
            if let Some(format) = raw_format {
                (frame.channels, frame.origin.kind) = (format.channels(), format.kind());
            }
            frame
        };
        Ok(Box::new(frames_of(self.open(path)?, path).map(move |frame| frame.map(complete))))
    }
}

/// Says what the reader warns of.
pub(crate) fn frames_of(
    reader: Reader<'static>,
    path: &Path,
) -> impl Iterator<Item = Result<Frame>> + use<> {
    let (kind, count) = (FileKind::of(reader.format()), reader.frame_count().unwrap_or(1));
    let name = name_of(path, "standard input");
    reader.map(move |frame| {
        let frame = frame.map_err(with_flags)?;
        frame.header.warnings.iter().for_each(|warning| console::notice_about(&name, warning));
        Ok(Frame::from_file(frame, kind, count))
    })
}

/// The one frame of a small file.
pub(crate) fn only_frame(bytes: &[u8]) -> Result<Frame> {
    let reader = Reader::from_bytes(bytes)?;
    let kind = FileKind::of(reader.format());
    Ok(Frame::from_file(reader.into_only_frame()?, kind, 1))
}

/// All of a small file.
pub(crate) fn read_bytes(path: &Path) -> io::Result<Vec<u8>> {
    if !is_standard_stream(path) {
        return std::fs::read(path);
    }
    let mut bytes = Vec::new();
    io::stdin().read_to_end(&mut bytes).map(|_| bytes)
}

/// Names the flag where the library names its field.
fn with_flags(error: Error) -> anyhow::Error {
    match error {
        Error::UnknownFormat => anyhow!("{error}; raw frames need --size WxH"),
        Error::Option { problem, option: "array_shape" } => {
            anyhow!(
                "{problem}; if the first axis is frames, add --stack, and if it is channels, --planar"
            )
        }
        Error::Option { problem, option } => anyhow!("--{}: {problem}", option.replace('_', "-")),
        error => error.into(),
    }
}
