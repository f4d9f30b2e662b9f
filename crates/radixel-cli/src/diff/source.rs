//! Decoding a file on a thread of its own, in pieces.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::sync::mpsc::{Receiver, Sender, channel, sync_channel};
use std::thread::Scope;
use std::{fmt, io};

use anyhow::{Context, Result, anyhow, ensure};
use radixel::{Convert, Depth, Desc};
use radixel_codegen::compare::Strip;
use serde::Serialize;

use super::text;
use crate::files::{self, PngRows};
use crate::frame::{Frame, Origin};
use crate::parallel;

/// How far a decoder may run ahead, so that it keeps a core busy while a changed passage is measured.
const BYTES_AHEAD: usize = 8 << 20;
/// Of a strip that stays in the cache.
pub(super) const STRIP_BYTES: usize = 512 << 10;

/// A file's size, which is its first frame's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub(crate) struct Shape {
    pub(crate) width: usize,
    pub(crate) height: usize,
    #[serde(skip_serializing_if = "is_one")]
    pub(crate) frames: usize,
}

impl Shape {
    pub(super) fn pixels(self) -> u64 {
        self.width as u64 * self.height as u64 * self.frames as u64
    }
}

fn is_one(frames: &usize) -> bool {
    *frames == 1
}

/// A whole frame, or some rows of an only one.
pub(super) struct Piece {
    pub(super) frame: usize,
    pub(super) strip: Strip,
    pub(super) pixels: Frame,
}

pub(super) struct Source<'a> {
    path: &'a Path,
    pieces: Receiver<Result<Piece>>,
    spent: Sender<Frame>,
    /// Of the pieces so far.
    shape: Option<Shape>,
}

/// A PNG, and the strips to read it in.
pub(super) type InStrips = (PngRows, Vec<Strip>);

impl<'a> Source<'a> {
    /// Without `strips`, the file comes in whole frames.
    pub(super) fn start(
        scope: &'a Scope<'a, '_>,
        path: &'a Path,
        strips: Option<InStrips>,
    ) -> Result<Self> {
        let ahead = |(png, strips): &InStrips| {
            BYTES_AHEAD.div_ceil(png.desc.row_bytes() * strips[0].held.len())
        };
        let (send, pieces) = sync_channel(strips.as_ref().map_or(0, ahead));
        let (spent, spare) = channel();
        parallel::spawn(scope, move || {
            let deliver = |piece| send.send(Ok(piece)).is_ok();
            let read = || match strips {
                Some((png, strips)) => read_strips(png, strips, &spare, deliver),
                None => read_frames(path, spare, deliver),
            };
            // One file must not end a run of thousands.
            let read = catch_unwind(AssertUnwindSafe(read))
                .unwrap_or_else(|_| Err(anyhow!("its decoder failed")));
            // Whoever has stopped listening has no use for an error either.
            if let Err(error) = read {
                _ = send.send(Err(in_plain_words(error)));
            }
        })?;
        Ok(Self { path, pieces, spent, shape: None })
    }

    pub(super) fn next(&mut self) -> Result<Option<Piece>> {
        let piece = self.pieces.recv().ok().transpose().with_context(|| text::of(self.path))?;
        if let Some(piece) = &piece {
            self.shape.get_or_insert(piece.shape()).frames = piece.frame + 1;
        }
        Ok(piece)
    }

    /// Lets the decoder use a piece's memory again.
    pub(super) fn recycle(&self, piece: Piece) {
        _ = self.spent.send(piece.pixels);
    }

    /// Decodes what is left, since damage there is an error too.
    pub(super) fn finish(mut self) -> Result<Shape> {
        while let Some(piece) = self.next()? {
            self.recycle(piece);
        }
        self.shape.context("it holds no picture").with_context(|| text::of(self.path))
    }
}

/// Decodes all of a file, and keeps only its shape.
pub(crate) fn inspect(path: &Path) -> Result<Shape> {
    let strips = PngRows::open(path).map(|png| {
        let strips = Strip::all(png.desc.height, STRIP_BYTES.div_ceil(png.desc.row_bytes()), 0);
        (png, strips.collect())
    });
    std::thread::scope(|scope| Source::start(scope, path, strips)?.finish())
}

/// One frame of a file, whole.
pub(crate) fn frame_of(path: &Path, index: usize) -> Result<Frame> {
    let read =
        || comparable(files::read_picture(path)?.nth(index).context("it holds no picture")??);
    read().with_context(|| text::of(path))
}

fn read_strips(
    mut png: PngRows,
    strips: Vec<Strip>,
    spare: &Receiver<Frame>,
    deliver: impl Fn(Piece) -> bool,
) -> Result<()> {
    // The rows that the next strip holds too.
    let mut shared = Vec::new();
    let mut strips = strips.into_iter().peekable();
    while let Some(strip) = strips.next() {
        let desc = png.desc.with_size(png.desc.width, strip.held.len());
        let recycled = spare.try_iter().find(|frame| frame.desc == desc);
        let mut pixels = recycled.map_or_else(|| Frame::zeros(desc, Origin::picture(1)), Ok)?;
        let bytes = pixels.values.bytes_mut();
        bytes[..shared.len()].copy_from_slice(&shared);
        png.read(&mut bytes[shared.len()..])?;
        if let Some(next) = strips.peek() {
            bytes[(next.held.start - strip.held.start) * desc.row_bytes()..]
                .clone_into(&mut shared);
        }
        if !deliver(Piece { frame: 0, strip, pixels }) {
            return Ok(());
        }
    }
    png.finish()
}

fn read_frames(path: &Path, spare: Receiver<Frame>, deliver: impl Fn(Piece) -> bool) -> Result<()> {
    // The decoders allocate for themselves, so spent frames must not pile up here.
    drop(spare);
    for (frame, pixels) in files::read_picture(path)?.enumerate() {
        let pixels = comparable(pixels?)?;
        if !deliver(Piece { frame, strip: Strip::whole(pixels.desc.height), pixels }) {
            break;
        }
    }
    Ok(())
}

fn in_plain_words(error: anyhow::Error) -> anyhow::Error {
    // Some decoders keep only the text of the error that they met.
    let is_early_end = |cause: &(dyn std::error::Error + 'static)| {
        cause
            .downcast_ref::<io::Error>()
            .is_some_and(|error| error.kind() == io::ErrorKind::UnexpectedEof)
            || ["failed to fill whole buffer", "unexpected end of file"]
                .iter()
                .any(|text| cause.to_string().contains(text))
    };
    match error.chain().any(is_early_end) {
        true => anyhow!("it is truncated: the file ends before the picture does"),
        false => error,
    }
}

fn comparable(frame: Frame) -> Result<Frame> {
    let frame =
        if frame.desc.depth == Depth::F16 { frame.apply(Convert::to(Depth::F32))? } else { frame };
    let Desc { depth, .. } = frame.desc;
    ensure!(
        matches!(depth, Depth::U8 | Depth::U16 | Depth::F32),
        "it holds {depth} values, and only u8, u16, f16 and f32 can be compared"
    );
    Ok(frame)
}

impl Piece {
    /// Of its frame, as the last of so many.
    pub(super) fn shape(&self) -> Shape {
        Shape { width: self.pixels.desc.width, height: self.strip.height, frames: self.frame + 1 }
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.frames != 1 {
            write!(f, "{} frames of ", self.frames)?;
        }
        write!(f, "{}x{}", self.width, self.height)
    }
}
