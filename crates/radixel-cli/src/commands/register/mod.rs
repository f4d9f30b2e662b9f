//! `radixel register`.

mod shifts;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use radixel::VolumeFilter;
use radixel_io::Format;

use self::shifts::{Shift, Shifts};
use crate::engine::{self, Engine};
use crate::files::{self, Frames, Output, OutputFile, ReadOptions, Reading, WriteOptions};
use crate::frame::Frame;
use crate::job::Job;
use crate::stages::filter::{Edges, Filtering};
use crate::stages::volumes::Smoothing;
use crate::video::WithVideo;
use crate::{console, volumes};

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// The picture or array that stands still. Alone, it is a stack that is held against its first frame
    #[arg(value_name = "A")]
    still: PathBuf,
    /// The one that has moved. Each of its frames is held against A's only frame, or the same frame of A
    #[arg(value_name = "B")]
    moved: Option<PathBuf>,
    /// What both are multiplied by first, to hide their edges
    #[arg(long, ignore_case = true, default_value = "hann")]
    window: Taper,
    /// Take the frames for volumes, and find dz too
    #[arg(long)]
    volume: bool,
    /// Print {"frame", "dx", "dy", "response"}, a line for each frame
    #[arg(long)]
    json: bool,
    /// Write B, moved back onto A
    #[arg(short, long, value_name = "ALIGNED")]
    output: Option<PathBuf>,
    /// Move this stack's frames by the shifts, and write them to ALIGNED in place of B's
    #[arg(long, value_name = "OTHER", requires = "output")]
    apply: Option<PathBuf>,
    /// What comes in at the edges of ALIGNED
    #[arg(long, ignore_case = true, default_value = "constant", requires = "output")]
    border: Edges,
    #[command(flatten)]
    write: WriteOptions,
    #[command(flatten)]
    read: ReadOptions,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Taper {
    Hann,
    None,
}

pub(crate) fn run(arguments: &Arguments, options: &engine::Options) -> Result<()> {
    let (reading, engine) = (arguments.read.settle(None)?, Engine::new(options, 1)?);
    let output = arguments.output(&reading)?;
    let format = output.as_ref().map(|output| output.format);
    let mut shifts = Shifts::open(arguments, &reading, &engine)?;
    let mut others =
        arguments.apply.as_ref().map(|path| arguments.frames(path, &reading)).transpose()?;
    let [_, moved_name] = arguments.names();
    let unequal = || format!("the stack of --apply must have as many frames as {moved_name}");

    let mut lines = String::new();
    let mut aligned = (reading.first_frame()..)
        .zip(volumes::by_groups(|| shifts.next_batch()))
        .map(|(number, measured)| {
            let (frame, shift) = measured?;
            lines += &arguments.line(number, shift);
            let Some(format) = format else { return Ok(frame) };
            let target = match &mut others {
                Some(others) => same_size(others.next().with_context(unequal)??, &frame)?,
                None => frame,
            };
            arguments.align(&engine, target, shift, format)
        });
    let file = match output {
        Some(output) if arguments.volume => output.write(volumes::scattered(&mut aligned))?,
        Some(output) => output.write(&mut aligned)?,
        None => aligned.try_for_each(|frame| frame.map(drop)).map(|()| None)?,
    };
    drop(aligned);
    shifts.finish()?;
    ensure!(others.is_none_or(|mut others| others.next().is_none()), unequal());
    file.map(OutputFile::commit).transpose()?;
    console::print(&lines)
}

fn same_size(other: Frame, measured: &Frame) -> Result<Frame> {
    let [(width, height), size] =
        [&other, measured].map(|frame| (frame.desc.width, frame.desc.height));
    ensure!(
        (width, height) == size,
        "the stack of --apply is {width}x{height}, but the shifts are in pixels of {}x{}",
        size.0,
        size.1
    );
    Ok(other)
}

impl Arguments {
    /// A and B, which are one file if it is a stack.
    fn inputs(&self) -> [&Path; 2] {
        [&self.still, self.moved.as_ref().unwrap_or(&self.still)]
    }

    fn names(&self) -> [String; 2] {
        self.inputs().map(|path| files::name_of(path, "standard input"))
    }

    /// As pictures or volumes, with errors that name the file.
    fn frames(&self, path: &Path, reading: &Reading) -> Result<Frames> {
        let name = files::name_of(path, "standard input");
        let frames = if self.volume { reading.volumes(path) } else { reading.frames(path) };
        let frames = frames.context(name.clone())?;
        Ok(Box::new(
            frames.map(move |frame| frame.and_then(Frame::into_decoded).context(name.clone())),
        ))
    }

    fn output(&self, reading: &Reading) -> Result<Option<Output>> {
        let Some(path) = &self.output else { return Ok(None) };
        ensure!(
            !files::is_standard_stream(path) && !files::names_folder(path),
            "-o needs the name of a file"
        );
        let inputs = [&self.still].into_iter().chain(&self.moved).chain(&self.apply);
        Output::named(path, files::format_of(path)?, &self.write, reading.first_frame(), inputs)
            .map(Some)
    }

    fn line(&self, frame: usize, [dx, dy, dz, response]: Shift) -> String {
        if self.json {
            let deep = if self.volume { format!(" \"dz\": {dz:?},") } else { String::new() };
            return format!(
                "{{\"frame\": {frame}, \"dx\": {dx:?}, \"dy\": {dy:?},{deep} \"response\": {response:?}}}\n"
            );
        }
        let number = if self.moved.is_none() { format!("frame={frame} ") } else { String::new() };
        let deep = if self.volume { format!(" dz={dz:.3}") } else { String::new() };
        format!("{number}dx={dx:.3} dy={dy:.3}{deep} response={response:.3}\n")
    }

    fn align(
        &self,
        engine: &Engine<'_>,
        frame: Frame,
        shift: Shift,
        format: Format,
    ) -> Result<Frame> {
        let ([dx, dy, dz, _], border) = (shift.map(|own| -f64::from(own)), self.border.into());
        let back: &dyn Job = match self.volume {
            true => &Smoothing {
                filter: VolumeFilter::shift([dx, dy, dz]).border(border),
                taps: 24.0,
                depth: None,
            },
            false => &Filtering::shift(dx, dy, border),
        };
        engine.run_job(&WithVideo::new(back, format), &frame.noting_opacity(), &mut None)
    }
}
