//! One file from start to end, with reading, computing and writing overlapped.

use std::path::{Path, PathBuf};
use std::sync::mpsc::sync_channel;
use std::thread;

use anyhow::{Context, Result};
use radixel::ColorCode;

use crate::chain::Chain;
use crate::engine::Engine;
use crate::files::{self, Draft, Format, RawFormat, Reading};
use crate::frame::Frame;
use crate::parallel;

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

pub(crate) struct Task<'a> {
    pub(crate) input: &'a Path,
    pub(crate) output: &'a Path,
    pub(crate) format: Format,
}

/// A failure travels down the stages as an item, so the writer never takes it for the end.
pub(crate) fn run(
    job: &impl Job,
    task: &Task<'_>,
    reading: &Reading,
    engine: &Engine<'_>,
) -> Result<()> {
    let input_name = || files::name_of(task.input, "standard input");
    // A bad output is reported before anything waits on a pipe.
    let draft = Draft::new(task.output)?;
    let (to_engine, read) = sync_channel(1);
    let (to_writer, computed) = sync_channel(1);
    thread::scope(|scope| {
        let reader = parallel::spawn(scope, move || {
            let frames = files::read(task.input, reading)
                .unwrap_or_else(|error| Box::new([Err(error)].into_iter()));
            _ = frames
                .map(|frame| job.prepare(frame?.noting_opacity()))
                .try_for_each(|frame| to_engine.send(frame).ok());
        })?;
        let computer = parallel::spawn(scope, move || {
            let mut resident = None;
            _ = read
                .into_iter()
                .map(|frame: Result<Frame>| engine.run_job(job, &frame?, &mut resident))
                .try_for_each(|result| to_writer.send(result).ok());
        })?;
        let frames = computed.into_iter().map(|result| result.with_context(input_name));
        let draft = files::write(draft, task.format, frames);
        // A stage that panicked has closed its channel too, which must not pass for a whole file.
        let crashed = [reader.join(), computer.join()].iter().any(Result::is_err);
        anyhow::ensure!(!crashed, "{}: processing it crashed", input_name());
        draft?.publish()
    })
}
