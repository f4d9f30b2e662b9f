//! Where frames and other results go.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::{fs, iter};

use anyhow::{Context, Result, anyhow, ensure};
use radixel_io::fs::AtomicFile;
use radixel_io::{Format, FrameRate, Writer};

use super::{Numbered, is_standard_stream, name_of, real};
use crate::console;
use crate::frame::Frame;

#[derive(Default, clap::Args)]
pub(crate) struct WriteOptions {
    /// Frames a second of a Y4M output, such as 30000/1001 [default: the input's, or else 25]
    #[arg(long, value_name = "FPS")]
    rate: Option<FrameRate>,
}

/// The format that an output's extension names.
pub(crate) fn format_of(path: &Path) -> Result<Format> {
    let advice = if path.extension().is_none() { ": give one" } else { "" };
    Format::from_path(path)
        .map_err(|error| anyhow!("{}: {error}{advice}", name_of(path, "standard output")))
}

/// A file that appears whole or not at all, and the name that its errors have.
pub(crate) struct OutputFile {
    pub(crate) file: AtomicFile,
    pub(crate) name: String,
}

impl OutputFile {
    pub(crate) fn new(path: &Path) -> Result<Self> {
        let name = name_of(path, "standard output");
        let file = if is_standard_stream(path) {
            AtomicFile::for_stream(io::stdout())
        } else {
            AtomicFile::create(path)
        };
        Ok(Self { file: file.context(name.clone())?, name })
    }

    /// Also makes the folders that lead to it.
    pub(crate) fn with_folders(path: &Path) -> Result<Self> {
        if let Some(folder) = path.parent() {
            fs::create_dir_all(folder).with_context(|| folder.display().to_string())?;
        }
        Self::new(path)
    }

    /// Commits `bytes` as the whole file.
    pub(crate) fn commit_bytes(mut self, bytes: impl AsRef<[u8]>) -> Result<()> {
        self.file.write_all(bytes.as_ref()).with_context(|| self.name.clone())?;
        self.commit()
    }

    pub(crate) fn commit(self) -> Result<()> {
        self.file.commit().context(self.name)
    }

    /// A failure of the frames' own is passed on as it is.
    pub(crate) fn write_frames(
        mut self,
        format: Format,
        frames: impl IntoIterator<Item = Result<radixel_io::Frame>>,
    ) -> Result<Self> {
        if format.is_streamed() {
            self.file.pass_through();
        }
        let name = || self.name.clone();
        let mut writer = Writer::new(&mut self.file, format).with_context(name)?;
        for frame in frames {
            let warnings = writer.write(frame?).with_context(name)?;
            warnings.iter().for_each(|warning| console::notice_about(&self.name, warning));
        }
        writer.finish().with_context(name)?;
        Ok(self)
    }
}

/// One file for all frames, or a file for each.
pub(crate) struct Output {
    pub(crate) format: Format,
    rate: Option<FrameRate>,
    target: Target,
}

enum Target {
    File(OutputFile),
    Numbered {
        names: Numbered,
        /// Of the input's frame that comes first.
        first: usize,
        /// These are still being read.
        inputs: Vec<PathBuf>,
    },
}

impl Output {
    pub(crate) fn file(path: &Path, format: Format, options: &WriteOptions) -> Result<Self> {
        Self::new(Target::File(OutputFile::new(path)?), format, options)
    }

    /// For the user's own `-o`, which may have a place for each frame's number.
    pub(crate) fn named<'a>(
        path: &Path,
        format: Format,
        options: &WriteOptions,
        first: usize,
        inputs: impl IntoIterator<Item = &'a PathBuf>,
    ) -> Result<Self> {
        match Numbered::parse(path)? {
            Ok(names) => {
                let inputs = inputs.into_iter().map(|input| real(input)).collect();
                Self::new(Target::Numbered { names, first, inputs }, format, options)
            }
            Err(path) => Self::file(&path, format, options),
        }
    }

    fn new(target: Target, format: Format, &WriteOptions { rate }: &WriteOptions) -> Result<Self> {
        ensure!(rate.is_none() || format == Format::Y4m, "--rate is for a Y4M output");
        Ok(Self { format, rate, target })
    }

    /// Returns an only file, for the caller to commit. Numbered ones are committed as they come.
    pub(crate) fn write(
        self,
        frames: impl Iterator<Item = Result<Frame>>,
    ) -> Result<Option<OutputFile>> {
        let Self { format, rate, target } = self;
        let frames = frames.map(|frame| {
            let mut frame = frame?.into_file(format)?;
            frame.header.metadata.frame_rate = rate.or(frame.header.metadata.frame_rate);
            Ok(frame)
        });
        let (names, first, inputs) = match target {
            Target::File(file) => return file.write_frames(format, frames).map(Some),
            Target::Numbered { names, first, inputs } => (names, first, inputs),
        };
        let mut next = None;
        for frame in frames {
            let mut frame: radixel_io::Frame = frame?;
            frame.header.axes.frames = false;
            let pieces = if format.is_picture() { frame.into_singles()? } else { vec![frame] };
            let number = next.get_or_insert(first * pieces.len());
            for piece in pieces {
                let path = names.path(*number);
                ensure!(
                    !inputs.contains(&real(&path)),
                    "{} is an input, and would be overwritten",
                    path.display()
                );
                OutputFile::new(&path)?.write_frames(format, iter::once(Ok(piece)))?.commit()?;
                *number += 1;
            }
        }
        Ok(None)
    }
}
