//! `radixel register`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use bytemuck::cast_slice;
use radixel::{Convert, Depth, PhaseCorrelate, VolumeFilter, Window};
use radixel_io::Format;

use crate::chain::Chain;
use crate::engine::{self, Engine};
use crate::files::{self, Frames, Output, OutputFile, ReadOptions, Reading, WriteOptions};
use crate::frame::Frame;
use crate::job::Job;
use crate::stages::filter::{Edges, Filtering};
use crate::stages::volumes::Smoothing;
use crate::video::WithVideo;
use crate::workload::{Operand, Workload};
use crate::{console, volumes};

/// Below this, the shift is likely to mean nothing.
const WEAK_RESPONSE: f32 = 0.15;
/// Frames are measured in batches, which share one transform of the reference.
const BATCH_FRAMES: usize = 32;
const BATCH_PIXELS: usize = 1 << 24;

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

/// How far right, down and through the frames, and the response.
type Shift = [f32; 4];

/// What each frame is held against, as grey.
enum Reference {
    /// The stack's own first frame, once that has come.
    First(Option<Frame>),
    Only(Frame),
    /// A frame for each.
    Paired(Frames),
}

pub(crate) fn run(arguments: &Arguments, options: &engine::Options) -> Result<()> {
    let Arguments { still, apply, .. } = arguments;
    let moved = arguments.moved.as_ref().unwrap_or(still);
    let [still_name, moved_name] =
        [still, moved].map(|path| files::name_of(path, "standard input"));
    let (reading, engine) = (arguments.read.settle(None)?, Engine::new(options, 1)?);
    let output = arguments.output(&reading)?;
    let format = output.as_ref().map(|output| output.format);
    let mut reference = match arguments.moved {
        Some(_) => Reference::open(arguments, &reading)?,
        None => Reference::First(None),
    };
    let mut others = apply.as_ref().map(|path| arguments.frames(path, &reading)).transpose()?;
    let unpaired = || format!("{still_name} must have one frame, or as many as {moved_name}");
    let unequal = || format!("the stack of --apply must have as many frames as {moved_name}");

    let (mut frames, mut shift, mut count) =
        (arguments.frames(moved, &reading)?, Shift::default(), 0_usize);
    let mut measure = || {
        let Some(first) = frames.next().transpose()? else { return Ok(None) };
        let is_alone = arguments.volume || matches!(reference, Reference::Paired(_));
        let more = if is_alone {
            0
        } else {
            (BATCH_PIXELS / (first.desc.width * first.desc.height)).min(BATCH_FRAMES - 1)
        };
        let batch: Vec<_> =
            [Ok(first)].into_iter().chain(frames.by_ref().take(more)).collect::<Result<_>>()?;
        let together = if arguments.moved.is_some() {
            1
        } else {
            frames_per_time(&batch[0], arguments.volume)
        };
        let is_measured = |index: usize| (count + index).is_multiple_of(together);
        let greys = (0..batch.len())
            .filter(|&index| is_measured(index))
            .map(|index| as_grey(&batch[index], arguments.volume));
        let greys = greys.collect::<Result<Vec<_>>>().context(moved_name.clone())?;
        let mut shifts = Vec::new().into_iter();
        if let Some(grey) = greys.first() {
            let paired;
            let still = match &mut reference {
                Reference::First(first) => first.get_or_insert_with(|| grey.clone()),
                Reference::Only(only) => only,
                Reference::Paired(stills) => {
                    paired = stills.next().with_context(unpaired)??;
                    &paired
                }
            };
            ensure!(
                !still.origin.axes.frames || still.desc.height > 1 || grey.desc.height == 1,
                "with --stack the first axis of {still_name} is frames too: give it the shape (1, H, W)"
            );
            let found = arguments.find(&engine, still, greys);
            shifts =
                found.with_context(|| format!("{moved_name} against {still_name}"))?.into_iter();
        }
        let with_shift = |(index, frame)| {
            shift = if is_measured(index) { shifts.next().unwrap_or(shift) } else { shift };
            Ok((frame, shift))
        };
        let measured = Vec::from_iter(batch.into_iter().enumerate().map(with_shift));
        count += measured.len();
        Ok(Some(measured.into_iter()))
    };
    let mut lines = String::new();
    let mut aligned = (reading.first_frame()..).zip(volumes::by_groups(&mut measure)).map(
        |(number, measured)| {
            let (frame, shift) = measured?;
            lines += &arguments.line(number, shift);
            let Some(format) = format else { return Ok(frame) };
            let target = match &mut others {
                Some(others) => same_size(others.next().with_context(unequal)??, &frame)?,
                None => frame,
            };
            arguments.align(&engine, target, shift, format)
        },
    );
    let file = match output {
        Some(output) if arguments.volume => output.write(volumes::scattered(&mut aligned))?,
        Some(output) => output.write(&mut aligned)?,
        None => aligned.try_for_each(|frame| frame.map(drop)).map(|()| None)?,
    };
    drop(aligned);
    ensure!(
        arguments.moved.is_some() || count > 1,
        "{still_name} has one {}: give a stack, or two {}",
        if arguments.volume { "volume" } else { "frame" },
        if arguments.volume { "volumes" } else { "pictures" }
    );
    if let Reference::Paired(stills) = &mut reference {
        ensure!(stills.next().is_none(), unpaired());
    }
    ensure!(others.is_none_or(|mut others| others.next().is_none()), unequal());
    file.map(OutputFile::commit).transpose()?;
    console::print(&lines)
}

impl Reference {
    /// `--frames` chooses among A's frames only if they are paired with B's.
    fn open(arguments: &Arguments, reading: &Reading) -> Result<Self> {
        let (path, is_volume) = (&arguments.still, arguments.volume);
        let (mut whole, name) = (reading.clone(), files::name_of(path, "standard input"));
        let chosen = whole.options.frames.take_if(|_| !is_volume).unwrap_or(0..usize::MAX);
        let grey = move |frame: Result<Frame>| as_grey(&frame?, is_volume).context(name.clone());
        let mut all = arguments.frames(path, &whole)?.map(grey).peekable();
        let first = all.next().context("it holds no frames")??;
        Ok(match all.peek() {
            None => Self::Only(first),
            Some(_) => Self::Paired(Box::new(
                [Ok(first)].into_iter().chain(all).take(chosen.end).skip(chosen.start),
            )),
        })
    }
}

/// The channels and slices of one time have moved together, and must stay in register with each other.
fn frames_per_time(frame: &Frame, is_volume: bool) -> usize {
    if is_volume {
        return frame.volume_order().map_or(1, |[_, turns]| turns);
    }
    let Some([('T', _) | ('Z', _), inner @ ..]) =
        frame.metadata.stack.as_ref().map(|stack| &stack.axes[..])
    else {
        return 1;
    };
    let frames = inner.iter().map(|(_, len)| len).product();
    if frames > 1 {
        console::notice(&format!(
            "each {frames} frames belong together, and take the shift of their first"
        ));
    }
    frames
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

fn as_grey(frame: &Frame, is_volume: bool) -> Result<Frame> {
    ensure!(
        !frame.channels.is_complex
            && !frame.channels.is_packed()
            && frame.chroma.is_empty()
            && (frame.desc.batch == 1 || is_volume),
        "register takes real images of one plane, with a value for each channel"
    );
    let mut chain = Chain::new(&frame.shape());
    chain.make_grey()?;
    // A negative would have no peak against its positive.
    chain.step(Convert::to(Depth::F32).scale(if frame.channels.white_is_zero {
        -1.0
    } else {
        1.0
    }))?;
    let grey = frame.apply(chain.finish()?.0.graph)?;
    let is_finite = cast_slice::<_, f32>(grey.values.bytes()).iter().all(|value| value.is_finite());
    ensure!(is_finite, "it holds NaN, infinity or a value too large for f32");
    Ok(grey)
}

impl Arguments {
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

    fn find(&self, engine: &Engine<'_>, still: &Frame, moved: Vec<Frame>) -> Result<Vec<Shift>> {
        let window = if self.window == Taper::Hann { Window::Hann } else { Window::None };
        let (plain, cost) = (PhaseCorrelate::new().window(window), 25.0 * moved.len() as f64);
        let work = Workload {
            operands: vec![Operand { frame: Arc::new(Frame::stacked(moved)?), preparation: None }],
            ..Workload::new(if self.volume { plain.volume() } else { plain }, cost)
        };
        let found = engine.run(work, still, &mut None)?;
        let shift = |pixel: &[f32]| {
            let (dz, response) = (if self.volume { pixel[2] } else { 0.0 }, pixel[pixel.len() - 1]);
            if response < WEAK_RESPONSE {
                console::notice("the response is low: the images may be flat, unrelated or turned");
            }
            // What lies beyond is rounding error, and adding zero takes the sign off a zero.
            [pixel[0], pixel[1], dz, response]
                .map(|value| (f64::from(value) * 1e4).round() as f32 / 1e4 + 0.0)
        };
        Ok(cast_slice(found.values.bytes()).chunks(found.desc.channels).map(shift).collect())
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
