//! One file from start to end, with reading, computing and writing overlapped.

use std::path::{Path, PathBuf};
use std::sync::mpsc::sync_channel;
use std::thread;

use anyhow::{Context, Result};
use radixel::{ColorCode, Graph};

use crate::engine::{Engine, Work};
use crate::files::{self, Draft, Format, RawFormat, Reading};
use crate::frame::{Frame, Shape};

/// A command that turns each frame into another.
pub(crate) trait Job: Sync {
    /// Makes a frame as read into what the operation takes.
    fn prepare(&self, frame: Frame) -> Result<Frame> {
        Ok(frame)
    }
    /// The same as steps of a graph, for a stage that follows another.
    fn adaptations(&self, _input: &Shape) -> Vec<Graph> {
        Vec::new()
    }
    fn work(&self, input: &Shape) -> Work;
    /// The conversion that it is, if it is one.
    fn color_code(&self) -> Option<ColorCode> {
        None
    }
    /// Tells later stages what its result means.
    fn reshape(&self, _result: &mut Shape) {}
    /// Makes the operation's result into what is written.
    fn finish(&self, _input: &Shape, result: Frame, _format: Format) -> Result<Frame> {
        Ok(result)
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
        let reader = scope.spawn(move || {
            let frames = files::read(task.input, reading)
                .unwrap_or_else(|error| Box::new([Err(error)].into_iter()));
            _ = frames
                .map(|frame| job.prepare(frame?))
                .try_for_each(|frame| to_engine.send(frame).ok());
        });
        let computer = scope.spawn(move || {
            let mut resident = None;
            let mut compute = |frame: Frame| {
                let shape = frame.shape();
                engine.run(job.work(&shape), &frame, &mut resident).map(|result| (shape, result))
            };
            _ = read
                .into_iter()
                .map(|frame: Result<Frame>| compute(frame?))
                .try_for_each(|result| to_writer.send(result).ok());
        });
        let finish = |result: Result<(Shape, Frame)>| {
            result.and_then(|(input, frame)| job.finish(&input, frame, task.format))
        };
        let frames = computed.into_iter().map(|result| finish(result).with_context(input_name));
        let draft = files::write(draft, task.format, frames);
        // A stage that panicked has closed its channel too, which must not pass for a whole file.
        let crashed = [reader.join(), computer.join()].iter().any(Result::is_err);
        anyhow::ensure!(!crashed, "{}: processing it crashed", input_name());
        draft?.publish()
    })
}
