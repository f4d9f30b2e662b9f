//! How far each frame has moved from its reference.

use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use bytemuck::cast_slice;
use radixel::{Convert, Depth, PhaseCorrelate, Window};

use super::{Arguments, Taper};
use crate::chain::Chain;
use crate::console;
use crate::engine::Engine;
use crate::files::{self, Frames, Reading};
use crate::frame::Frame;
use crate::workload::{Operand, Workload};

/// Below this, the shift is likely to mean nothing.
const WEAK_RESPONSE: f32 = 0.15;
/// Frames are measured in batches, which share one transform of the reference.
const BATCH_FRAMES: usize = 32;
const BATCH_PIXELS: usize = 1 << 24;

/// How far right, down and through the frames, and the response.
pub(super) type Shift = [f32; 4];

/// What each frame is held against, as grey.
enum Reference {
    /// The stack's own first frame, once that has come.
    First(Option<Frame>),
    Only(Frame),
    /// A frame for each.
    Paired(Frames),
}

pub(super) struct Shifts<'a> {
    arguments: &'a Arguments,
    engine: &'a Engine<'a>,
    reference: Reference,
    frames: Frames,
    /// The shift of the last frame that was measured.
    latest: Shift,
    count: usize,
}

impl<'a> Shifts<'a> {
    pub(super) fn open(
        arguments: &'a Arguments,
        reading: &Reading,
        engine: &'a Engine<'a>,
    ) -> Result<Self> {
        let reference = match arguments.moved {
            Some(_) => Reference::open(arguments, reading)?,
            None => Reference::First(None),
        };
        let frames = arguments.frames(arguments.inputs()[1], reading)?;
        Ok(Self { arguments, engine, reference, frames, latest: Shift::default(), count: 0 })
    }

    pub(super) fn next_batch(
        &mut self,
    ) -> Result<Option<impl Iterator<Item = Result<(Frame, Shift)>> + use<>>> {
        let Some(first) = self.frames.next().transpose()? else { return Ok(None) };
        let (is_stack, is_volume) = (self.arguments.moved.is_none(), self.arguments.volume);
        let together = if is_stack { frames_per_time(&first, is_volume) } else { 1 };
        let is_alone = is_volume || matches!(self.reference, Reference::Paired(_));
        let room = if is_alone { 0 } else { BATCH_PIXELS / (first.desc.width * first.desc.height) };
        let more = self.frames.by_ref().take(room.min(BATCH_FRAMES - 1));
        let batch: Vec<_> = [Ok(first)].into_iter().chain(more).collect::<Result<_>>()?;

        let leads = (self.count..).map(|number| number.is_multiple_of(together));
        let measured = batch.iter().zip(leads.clone()).filter(|(_, leads)| *leads);
        let greys = measured.map(|(frame, _)| as_grey(frame, is_volume)).collect::<Result<_>>();
        let [_, moved_name] = self.arguments.names();
        let mut found = self.measure(greys.context(moved_name)?)?.into_iter();
        self.count += batch.len();
        let with_shift = |(frame, leads): (Frame, bool)| {
            self.latest = leads.then(|| found.next()).flatten().unwrap_or(self.latest);
            Ok((frame, self.latest))
        };
        Ok(Some(Vec::from_iter(batch.into_iter().zip(leads).map(with_shift)).into_iter()))
    }

    /// Fails if the frames were too few.
    pub(super) fn finish(mut self) -> Result<()> {
        let [still_name, _] = self.arguments.names();
        let (one, two) =
            if self.arguments.volume { ("volume", "volumes") } else { ("frame", "pictures") };
        ensure!(
            self.arguments.moved.is_some() || self.count > 1,
            "{still_name} has one {one}: give a stack, or two {two}"
        );
        if let Reference::Paired(stills) = &mut self.reference {
            ensure!(stills.next().is_none(), unpaired(self.arguments));
        }
        Ok(())
    }

    fn measure(&mut self, greys: Vec<Frame>) -> Result<Vec<Shift>> {
        let Some(grey) = greys.first() else { return Ok(Vec::new()) };
        let [still_name, moved_name] = self.arguments.names();
        let paired;
        let still = match &mut self.reference {
            Reference::First(first) => first.get_or_insert_with(|| grey.clone()),
            Reference::Only(only) => only,
            Reference::Paired(stills) => {
                paired = stills.next().with_context(|| unpaired(self.arguments))??;
                &paired
            }
        };
        ensure!(
            !still.origin.axes.frames || still.desc.height > 1 || grey.desc.height == 1,
            "with --stack the first axis of {still_name} is frames too: give it the shape (1, H, W)"
        );
        correlate(self.arguments, self.engine, still, greys)
            .with_context(|| format!("{moved_name} against {still_name}"))
    }
}

fn unpaired(arguments: &Arguments) -> String {
    let [still_name, moved_name] = arguments.names();
    format!("{still_name} must have one frame, or as many as {moved_name}")
}

fn correlate(
    arguments: &Arguments,
    engine: &Engine<'_>,
    still: &Frame,
    moved: Vec<Frame>,
) -> Result<Vec<Shift>> {
    let Arguments { window, volume, .. } = *arguments;
    let window = if window == Taper::Hann { Window::Hann } else { Window::None };
    let (plain, cost) = (PhaseCorrelate::new().window(window), 25.0 * moved.len() as f64);
    let work = Workload {
        operands: vec![Operand { frame: Arc::new(Frame::stacked(moved)?), preparation: None }],
        ..Workload::new(if volume { plain.volume() } else { plain }, cost)
    };
    let found = engine.run(work, still, &mut None)?;
    let shift = |pixel: &[f32]| {
        let (dz, response) = (if volume { pixel[2] } else { 0.0 }, pixel[pixel.len() - 1]);
        if response < WEAK_RESPONSE {
            console::notice("the response is low: the images may be flat, unrelated or turned");
        }
        // What lies beyond is rounding error, and adding zero takes the sign off a zero.
        [pixel[0], pixel[1], dz, response]
            .map(|value| (f64::from(value) * 1e4).round() as f32 / 1e4 + 0.0)
    };
    Ok(cast_slice(found.values.bytes()).chunks(found.desc.channels).map(shift).collect())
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
