//! Files as series of frames.

mod collisions;
mod draft;
mod format;
mod interrupt;
mod jpeg;
mod npy_read;
mod npy_write;
mod picture_read;
mod picture_write;
mod png_rows;
mod raw_format;
mod raw_layout;
mod raw_read;
mod raw_write;
mod temporary;
mod tiff_read;
mod tiff_write;
mod unnamed;

use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Cursor, Read, Seek, Write};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use image::ImageFormat;
use radixel::Desc;

pub(crate) use self::collisions::{check_collisions, real};
pub(crate) use self::draft::Draft;
pub(crate) use self::format::{Format, Picture};
pub(crate) use self::interrupt::discard_drafts_on_interrupt;
pub(crate) use self::png_rows::PngRows;
pub(crate) use self::raw_format::RawFormat;
pub(crate) use self::raw_layout::parse_size;
use self::raw_layout::{RawLayout, RawOptions};
pub(crate) use self::temporary::Temporary;
use crate::frame::Frame;

#[derive(clap::Args)]
pub(crate) struct ReadOptions {
    /// Take an array's first axis as frames
    #[arg(long)]
    stack: bool,
    #[command(flatten)]
    raw: RawOptions,
}

/// [`ReadOptions`] that have been checked.
pub(crate) struct Reading {
    stack: bool,
    raw: Option<RawLayout>,
}

impl ReadOptions {
    /// `implied` is the command's own idea of its raw frames.
    pub(crate) fn settle(&self, implied: Option<RawFormat>) -> Result<Reading> {
        let raw = self.raw.settle(implied)?;
        ensure!(
            implied.is_some() || !raw.as_ref().is_some_and(|raw| raw.format.is_subsampled()),
            "subsampled video is no image until it is decoded: put it through `color` first"
        );
        Ok(Reading { stack: self.stack, raw })
    }
}

impl Reading {
    pub(crate) fn is_raw(&self) -> bool {
        self.raw.is_some()
    }
}

/// Whoever reads it stops at the first error.
pub(crate) type Frames = Box<dyn Iterator<Item = Result<Frame>>>;

trait Stream: BufRead + Seek {}
impl<T: BufRead + Seek> Stream for T {}

/// An open input, and its length in bytes.
struct Input {
    stream: Box<dyn Stream>,
    len: u64,
}

pub(crate) fn is_standard_stream(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// Whether an output is to be a folder.
pub(crate) fn names_folder(path: &Path) -> bool {
    path.to_string_lossy().ends_with(std::path::is_separator) || path.is_dir()
}

/// The path as messages show it.
pub(crate) fn name_of(path: &Path, standard_stream: &str) -> String {
    if is_standard_stream(path) { standard_stream.into() } else { path.display().to_string() }
}

/// The frames of a file, whose format is told by its content.
pub(crate) fn read(path: &Path, reading: &Reading) -> Result<Frames> {
    if let Some(layout) = &reading.raw {
        return raw_read::frames(path, layout);
    }
    // Raw values can start as any picture does.
    ensure!(Format::of(path).ok() != Some(Format::Raw), "raw frames need --size WxH");
    decode(Input::open(path)?, Some(reading))
}

/// The same for a command that takes no raw frames, and needs white to be the top of the depth.
pub(crate) fn read_picture(path: &Path) -> Result<Frames> {
    decode(Input::open(path)?, None)
}

/// The format that a file's first bytes show, if it is a picture.
pub(crate) fn picture_format(path: &Path) -> Option<ImageFormat> {
    format_of(BufReader::with_capacity(64, File::open(path).ok()?).fill_buf().ok()?)
}

fn format_of(start: &[u8]) -> Option<ImageFormat> {
    let is_big_tiff = start.starts_with(b"II+\0") || start.starts_with(b"MM\0+");
    if is_big_tiff { Some(ImageFormat::Tiff) } else { image::guess_format(start).ok() }
}

fn decode(mut input: Input, reading: Option<&Reading>) -> Result<Frames> {
    let advice = if reading.is_some() { "; raw frames need --size WxH" } else { "" };
    let start = input.stream.fill_buf()?;
    ensure!(!start.is_empty(), "it is empty");
    if start.starts_with(npy_write::MAGIC) {
        return npy_read::frames(input, reading.is_some_and(|reading| reading.stack));
    }
    match format_of(start) {
        Some(ImageFormat::Tiff) => tiff_read::frames(input),
        Some(format) if format.reading_enabled() => {
            picture_read::frames(input, format, reading.is_none())
        }
        _ => bail!("it is not PNG, JPEG, TIFF, BMP, WebP, PNM or .npy{advice}"),
    }
}

/// All of a small file.
pub(crate) fn read_bytes(path: &Path) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    Input::open(path)?.stream.read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// The one array in `bytes`, if they are an `.npy` file.
pub(crate) fn read_array(bytes: &[u8]) -> Option<Result<Frame>> {
    let read =
        || npy_read::frames(Input::in_memory(bytes)?, false)?.next().context("it is empty")?;
    bytes.starts_with(npy_write::MAGIC).then(read)
}

/// The one frame in `bytes`, if they are an `.npy` file or a picture.
pub(crate) fn read_only_frame(bytes: &[u8]) -> Option<Result<Frame>> {
    let read = || {
        let mut frames =
            decode(Input::in_memory(bytes)?, Some(&Reading { stack: false, raw: None }))?;
        let first = frames.next().context("it is empty")??;
        ensure!(frames.next().is_none(), "it has several frames, where one is needed");
        Ok(first)
    };
    (bytes.starts_with(npy_write::MAGIC) || format_of(bytes).is_some()).then(read)
}

/// Writes every frame to `draft`. A failure of the frames' own is passed on as it is.
pub(crate) fn write(
    mut draft: Draft,
    format: Format,
    frames: impl Iterator<Item = Result<Frame>>,
) -> Result<Draft> {
    let name = draft.name.clone();
    let name = || name.clone();
    let mut upstream_failure = None;
    let check = |frame: Result<Frame>| {
        let frame = frame?;
        ensure!(
            frame.chroma.is_empty() || format == Format::Raw,
            "{}: only .yuv and .raw hold a 4:2:0 frame of odd width or height",
            name()
        );
        if format.is_picture() { frame.into_picture() } else { Ok(frame) }
    };
    let mut frames = frames
        .map(check)
        .flat_map(|frame| match frame {
            Ok(frame) if !matches!(format, Format::Npy | Format::Raw) => frame.into_singles(),
            frame => vec![frame],
        })
        .map_while(|frame| frame.map_err(|error| upstream_failure = Some(error)).ok())
        .fuse();
    let written = frames.next().context("there are no frames to write").and_then(|first| {
        if format == Format::Raw {
            return raw_write::write(draft.stream(), first, frames);
        }
        let mut out = BufWriter::new(draft.file());
        match format {
            Format::Npy => npy_write::write(&mut out, first, frames),
            Format::Picture(kind) => picture_write::write(&mut out, kind, &first, frames),
            _ => tiff_write::write(&mut out, first, frames),
        }?;
        Ok(out.flush()?)
    });
    upstream_failure.map_or_else(|| written.with_context(name), Err)?;
    Ok(draft)
}

impl Input {
    fn open(path: &Path) -> Result<Self> {
        if is_standard_stream(path) {
            return Self::in_memory(io::stdin());
        }
        let file = File::open(path)?;
        match file.metadata()? {
            metadata if metadata.is_file() => {
                Ok(Self { stream: Box::new(BufReader::new(file)), len: metadata.len() })
            }
            _ => Self::in_memory(file),
        }
    }

    /// Decoders seek, which a pipe cannot.
    fn in_memory(mut pipe: impl Read) -> Result<Self> {
        let mut bytes = Vec::new();
        let len = pipe.read_to_end(&mut bytes)? as u64;
        Ok(Self { stream: Box::new(Cursor::new(bytes)), len })
    }
}

/// Refuses a huge picture that its file is too small to hold, before memory is spent on it.
fn check_plausible(desc: Desc, file_len: u64) -> Result<()> {
    const HARMLESS_BYTES: u64 = 64 << 20;
    // Deflate packs 1,032 bytes into one, and a one-bit palette grows 32 times more.
    const MAX_EXPANSION: u64 = 40_000;
    desc.validate()?;
    let limit = file_len.saturating_mul(MAX_EXPANSION).max(HARMLESS_BYTES);
    ensure!(
        desc.bytes() as u64 <= limit,
        "it claims to be {desc}, which its {file_len} bytes cannot hold"
    );
    Ok(())
}
