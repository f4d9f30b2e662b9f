//! One file from start to end, with reading, computing and writing overlapped.

use std::path::Path;
use std::sync::mpsc::sync_channel;
use std::thread;

use anyhow::{Context, Result};

use crate::console::NO_THREAD;
use crate::engine::Engine;
use crate::files::{self, Output, OutputFile, Reading};
use crate::job::Job;
use crate::streaming::Results;
use crate::video::WithVideo;
use crate::volumes;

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
                let frames =
                    if job.takes_volume() { reading.volumes(input) } else { reading.frames(input) };
                let frames = frames.unwrap_or_else(|error| Box::new([Err(error)].into_iter()));
                _ = frames
                    .map(|frame| job.prepare(frame?.noting_opacity()))
                    .try_for_each(|frame| to_engine.send(frame).ok());
            })
            .context(NO_THREAD)?;
        let computer = thread::Builder::new()
            .spawn_scoped(scope, move || {
                _ = Results::new(job, engine, read)
                    .try_for_each(|result| to_writer.send(result).ok());
            })
            .context(NO_THREAD)?;
        let frames = computed.into_iter().map(|result| result.with_context(input_name));
        let file = match job.takes_volume() {
            true => output.write(volumes::scattered(frames)),
            false => output.write(frames),
        };
        // A stage that panicked has closed its channel too, which must not pass for a whole file.
        let crashed = [reader.join(), computer.join()].iter().any(Result::is_err);
        anyhow::ensure!(!crashed, "{}: processing it crashed", input_name());
        file?.map_or(Ok(()), OutputFile::commit)
    })
}
