//! `radixel register`.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use bytemuck::cast_slice;
use radixel::{Convert, Depth, PhaseCorrelate, Window};

use super::filter::{Edges, Filtering};
use crate::chain::Chain;
use crate::console;
use crate::engine::{self, Engine, Operand, Work};
use crate::files::{self, Draft, Format, ReadOptions};
use crate::frame::Frame;

/// Below this, the shift is likely to mean nothing.
const WEAK_RESPONSE: f32 = 0.15;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// The picture or array that stands still
    #[arg(value_name = "A")]
    still: PathBuf,
    /// The one that has moved. Each of its frames is held against A's only frame, or the same frame of A
    #[arg(value_name = "B")]
    moved: PathBuf,
    /// What both are multiplied by first, to hide their edges
    #[arg(long, ignore_case = true, default_value = "hann")]
    window: Taper,
    /// Print {"dx", "dy", "response"}, a line for each frame
    #[arg(long)]
    json: bool,
    /// Write B, moved back onto A
    #[arg(short, long, value_name = "ALIGNED")]
    output: Option<PathBuf>,
    /// What comes in at the edges of ALIGNED
    #[arg(long, ignore_case = true, default_value = "constant", requires = "output")]
    border: Edges,
    #[command(flatten)]
    read: ReadOptions,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Taper {
    Hann,
    None,
}

pub(crate) fn run(arguments: &Arguments, options: &engine::Options) -> Result<()> {
    let Arguments { still, moved, output, .. } = arguments;
    let [still_name, moved_name] =
        [still, moved].map(|path| files::name_of(path, "standard input"));
    ensure!(
        !output
            .as_deref()
            .is_some_and(|path| files::is_standard_stream(path) || files::names_folder(path)),
        "-o needs the name of a file"
    );
    let target = output
        .as_deref()
        .map(|path| anyhow::Ok((Format::of(path)?, Draft::new(path)?)))
        .transpose()?;
    let (reading, engine) = (arguments.read.settle(None)?, Engine::new(options, 1)?);
    let stills = files::read(still, &reading).context(still_name.clone())?;
    let mut stills = stills
        .map(|frame| frame.and_then(|frame| as_grey(&frame)).context(still_name.clone()))
        .peekable();
    let first = stills.next().with_context(|| format!("{still_name} holds no frames"))??;
    let (is_paired, mut still) = (stills.peek().is_some(), first);
    let unequal = || format!("{still_name} must have one frame, or as many as {moved_name}");

    let mut lines = String::new();
    let frames = files::read(moved, &reading).context(moved_name.clone())?;
    let mut aligned = frames.enumerate().map(|(index, frame)| {
        let frame = frame.context(moved_name.clone())?;
        if is_paired && index > 0 {
            still = stills.next().with_context(unequal)??;
        }
        let grey = as_grey(&frame).context(moved_name.clone())?;
        ensure!(
            !still.origin.is_stacked || still.desc.height > 1 || grey.desc.height == 1,
            "with --stack the first axis of {still_name} is frames too: give it the shape (1, H, W)"
        );
        let found = arguments
            .find(&engine, &still, grey)
            .with_context(|| format!("{moved_name} against {still_name}"))?;
        lines += &arguments.line(found);
        if output.is_none() { Ok(frame) } else { arguments.align(&engine, frame, found) }
    });
    let draft = match target {
        Some((format, draft)) => Some(files::write(draft, format, aligned)?),
        None => aligned.try_for_each(|frame| frame.map(drop)).map(|()| None)?,
    };
    ensure!(stills.next().is_none(), unequal());
    draft.map(Draft::publish).transpose()?;
    console::print(&lines)
}

fn as_grey(frame: &Frame) -> Result<Frame> {
    ensure!(
        !frame.channels.is_complex && !frame.channels.is_packed() && frame.chroma.is_empty(),
        "register takes real images of one plane, with a value for each channel"
    );
    let mut chain = Chain::new(&frame.shape());
    chain.make_grey()?;
    chain.step(Convert::to(Depth::F32))?;
    let grey = frame.apply(chain.finish()?.0.graph)?;
    let is_finite = cast_slice::<_, f32>(grey.values.bytes()).iter().all(|value| value.is_finite());
    ensure!(is_finite, "it holds NaN, infinity or a value too large for f32");
    Ok(grey)
}

impl Arguments {
    /// How far right, how far down, and the response.
    fn find(&self, engine: &Engine<'_>, still: &Frame, moved: Frame) -> Result<[f32; 3]> {
        let window = if self.window == Taper::Hann { Window::Hann } else { Window::None };
        let operand = Operand { frame: Arc::new(moved), preparation: None };
        let work = Work {
            operands: vec![operand],
            ..Work::new(PhaseCorrelate::new().window(window), 25.0)
        };
        let found: [f32; 3] =
            bytemuck::pod_read_unaligned(engine.run(work, still, &mut None)?.values.bytes());
        if found[2] < WEAK_RESPONSE {
            console::notice("the response is low: the images may be flat, unrelated or turned");
        }
        // What lies beyond is rounding error, and adding zero takes the sign off a zero.
        Ok(found.map(|value| (f64::from(value) * 1e4).round() as f32 / 1e4 + 0.0))
    }

    fn line(&self, [dx, dy, response]: [f32; 3]) -> String {
        match self.json {
            true => format!("{{\"dx\": {dx:?}, \"dy\": {dy:?}, \"response\": {response:?}}}\n"),
            false => format!("dx={dx:.3} dy={dy:.3} response={response:.3}\n"),
        }
    }

    fn align(&self, engine: &Engine<'_>, frame: Frame, [dx, dy, _]: [f32; 3]) -> Result<Frame> {
        let back = Filtering::shift((-dx).into(), (-dy).into(), self.border.into());
        engine.run_job(&back, &frame.noting_opacity(), &mut None)
    }
}
