//! One file from start to end, with reading, computing and writing overlapped.

use std::path::{Path, PathBuf};
use std::sync::mpsc::sync_channel;
use std::thread;

use anyhow::{Context, Result};
use radixel::ColorCode;

use crate::chain::Chain;
use crate::console::NO_THREAD;
use crate::engine::Engine;
use crate::files::{self, Output, OutputFile, RawFormat, Reading};
use crate::frame::Frame;
use crate::video::WithVideo;

/// What a stage makes of a pixel's channels.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Takes {
    /// It only moves them, however they are packed.
    Pixels,
    /// It computes with each.
    Values,
    /// It converts them, and sees to their packing and padding itself.
    Colours,
}

/// A command or a stage that turns each frame into another.
pub(crate) trait Job: Sync {
    /// Adds what it does to a chain, and says there what the result's channels mean.
    fn extend(&self, chain: &mut Chain) -> Result<()>;
    fn takes(&self) -> Takes {
        Takes::Values
    }
    fn only_moves_pixels(&self) -> bool {
        self.takes() == Takes::Pixels
    }
    /// What depends on the values of a frame as it was read. Only a first stage sees those.
    fn prepare(&self, frame: Frame) -> Result<Frame> {
        Ok(frame)
    }
    /// The conversion that it is, if it is one.
    fn color_code(&self) -> Option<ColorCode> {
        None
    }
    /// Files that the command reads beside its frames, which a batch must not overwrite.
    fn other_inputs(&self) -> &[PathBuf] {
        &[]
    }
    /// What raw frames must be, or else what they are unless `--format` says otherwise.
    fn raw_format(&self) -> Option<RawFormat> {
        None
    }
}

/// A stage's arguments. Most are the job themselves, and others must first be checked or read.
pub(crate) trait IntoJob {
    fn into_job(self) -> Result<Box<dyn Job>>;
}

impl<T: Job + 'static> IntoJob for T {
    fn into_job(self) -> Result<Box<dyn Job>> {
        Ok(Box::new(self))
    }
}

/// A failure travels down the stages as an item, so the writer never takes it for the end.
pub(crate) fn run(
    job: &dyn Job,
    input: &Path,
    output: Output,
    reading: &Reading,
    engine: &Engine<'_>,
) -> Result<()> {
    let input_name = || files::name_of(input, "standard input");
    let job = &WithVideo::new(job, output.format);
    let (to_engine, read) = sync_channel(1);
    let (to_writer, computed) = sync_channel(1);
    thread::scope(|scope| {
        let reader = thread::Builder::new()
            .spawn_scoped(scope, move || {
                let frames = reading
                    .frames(input)
                    .unwrap_or_else(|error| Box::new([Err(error)].into_iter()));
                _ = frames
                    .map(|frame| job.prepare(frame?.noting_opacity()))
                    .try_for_each(|frame| to_engine.send(frame).ok());
            })
            .context(NO_THREAD)?;
        let computer = thread::Builder::new()
            .spawn_scoped(scope, move || {
                let mut resident = None;
                _ = read
                    .into_iter()
                    .map(|frame: Result<Frame>| engine.run_job(job, &frame?, &mut resident))
                    .try_for_each(|result| to_writer.send(result).ok());
            })
            .context(NO_THREAD)?;
        let frames = computed.into_iter().map(|result| result.with_context(input_name));
        let file = output.write(frames);
        // A stage that panicked has closed its channel too, which must not pass for a whole file.
        let crashed = [reader.join(), computer.join()].iter().any(Result::is_err);
        anyhow::ensure!(!crashed, "{}: processing it crashed", input_name());
        file?.map_or(Ok(()), OutputFile::commit)
    })
}
