//! `radixel deconvolve`.

mod psf;

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context as _, Result, ensure};
use indicatif::ProgressBar;
use radixel::{Context, Convert, Depth, GraphBuilder, Image, RichardsonLucy};
use radixel_graph::kernel::needs_f64;
use radixel_io::{Format, Values, with_values};

use crate::chain::Chain;
use crate::engine::{self, Engine};
use crate::files::{self, Output, OutputFile, ReadOptions, WriteOptions};
use crate::frame::Frame;
use crate::job::Job;
use crate::video::WithVideo;
use crate::workload::{Operand, Workload};
use crate::{console, volumes};

/// What a core spends on a value in one iteration.
const NANOSECONDS: f64 = 20.0;
const NEGATIVES: &str = "negative values are no amounts of light, and are taken as 0";

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// A picture, a stack or an .npy array
    #[arg(value_name = "IN")]
    input: PathBuf,
    #[command(flatten)]
    psf: psf::Options,
    /// More of them sharpen more, and raise the noise
    #[arg(long, value_name = "N", default_value_t = 50, value_parser = clap::value_parser!(u32).range(1..))]
    iterations: u32,
    /// The camera's offset in IN, which is subtracted first
    #[arg(long, value_name = "LEVEL", default_value_t = 0.0, allow_negative_numbers = true, value_parser = level)]
    offset: f64,
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// The output's depth [default: floats for TIFF and arrays, and otherwise the input's]
    #[arg(long, value_name = "D")]
    depth: Option<Depth>,
    #[command(flatten)]
    write: WriteOptions,
    #[command(flatten)]
    read: ReadOptions,
}

pub(crate) fn run(arguments: &Arguments, options: &engine::Options) -> Result<()> {
    let Arguments { input, output, .. } = arguments;
    let name = || files::name_of(input, "standard input");
    let psfs = arguments.psf.read()?;
    let (reading, engine) = (arguments.read.settle(None)?, Engine::new(options, 1)?);
    let (format, inputs) = (files::format_of(output)?, [input, &arguments.psf.psf]);
    let output = Output::named(output, format, &arguments.write, reading.first_frame(), inputs)?;

    let is_volume = psfs.is_volume();
    let frames = if is_volume { reading.volumes(input) } else { reading.frames(input) };
    let progress = console::progress_bar(0, "iterations");
    let results = frames.with_context(name)?.enumerate().map(|(index, frame)| {
        frame
            .and_then(|own| {
                let psf = psfs.for_volume(index, &own)?;
                arguments.deconvolve(&engine, own, psf, format, progress)
            })
            .with_context(name)
    });
    let file =
        if is_volume { output.write(volumes::scattered(results)) } else { output.write(results) };
    progress.finish_and_clear();
    file?.map_or(Ok(()), OutputFile::commit)
}

fn level(text: &str) -> Result<f64> {
    text.parse().ok().filter(|level: &f64| level.is_finite()).context("a level is a finite number")
}

impl Arguments {
    /// Above the offset. A negative value would make the iterations diverge, and a NaN would spread over all.
    fn light_in(&self, frame: &Frame, depth: Depth) -> Result<Frame> {
        let mut light = frame.apply(Convert::to(depth).offset(-self.offset))?;
        let (mut is_finite, mut has_negatives, mut has_light) = (true, false, false);
        macro_rules! clip {
            ($values:expr) => {
                for value in $values {
                    (is_finite, has_negatives) =
                        (is_finite & value.is_finite(), has_negatives | (*value < 0.0));
                    has_light |= *value > 0.0;
                    *value = value.max(0.0);
                }
            };
        }
        match &mut light.values {
            Values::F32(values) => clip!(values),
            Values::F64(values) => clip!(values),
            _ => unreachable!("the depth is one of the two"),
        }
        ensure!(is_finite, "it holds NaN or infinity");
        if !has_light && self.offset > 0.0 {
            console::notice("--offset leaves no light in a frame or a volume");
        }
        if has_negatives && self.offset == 0.0 {
            console::notice(NEGATIVES);
        }
        Ok(light)
    }

    fn deconvolve(
        &self,
        engine: &Engine<'_>,
        frame: Frame,
        psf: &Frame,
        format: Format,
        progress: &ProgressBar,
    ) -> Result<Frame> {
        let given = frame.into_measurable()?;
        ensure!(!given.channels.is_complex, "deconvolve takes real values, not complex ones");
        ensure!(
            !given.channels.white_is_zero,
            "its zero is white, so its values are no amounts of light"
        );
        ensure!(
            psf.desc.batch == 1 || given.desc.batch > 1,
            "it is one frame, but the PSF is a volume of {}",
            psf.desc.batch
        );
        let (own, real) =
            (given.desc.depth, if needs_f64(given.desc.depth) { Depth::F64 } else { Depth::F32 });
        let keeps_floats = matches!(format, Format::Npy | Format::Raw | Format::Tiff);
        let depth = self.depth.unwrap_or(if keeps_floats { real } else { own });
        let (light, psf) = (self.light_in(&given, real)?, psf.apply(Convert::to(real))?);

        let cost = NANOSECONDS * given.desc.channels as f64 * f64::from(self.iterations);
        let context = engine.context(cost, given.desc, given.origin.frames)?;
        progress.set_length(
            (given.origin.frames as u64 * u64::from(self.iterations)).max(progress.position()),
        );
        let sharp = engine
            .with_fallback(&context, |context| self.iterate(context, [&light, &psf], progress))?;
        drop(light);
        let mut estimate = Frame::zeros(sharp.desc(), given.origin)?;
        with_values!(&mut estimate.values, values => sharp.view().download_into(values))?;
        let finish = Finish { estimate: Arc::new(estimate), depth };
        engine.run_job(&WithVideo::new(&finish, format), &given.noting_opacity(), &mut None)
    }

    fn iterate(
        &self,
        context: &Context,
        frames: [&Frame; 2],
        progress: &ProgressBar,
    ) -> Result<Image, radixel::Error> {
        let [image, psf] =
            frames.map(|own| with_values!(&own.values, values => context.upload(values, own.desc)));
        let (image, psf, once) = (image?, psf?, RichardsonLucy::new(1).volume());
        let mut state = context.apply(once.prepare(image.desc()), [&image, &psf])?;
        let descs: Vec<_> = [&image].into_iter().chain(&state).map(Image::desc).collect();
        let refine = context.compile(once.refine(image.desc(), psf.desc())?, descs)?;
        let mut next = context.zeros(state[0].desc())?;
        for _ in 0..self.iterations {
            refine.run([&image].into_iter().chain(&state).map(Image::view), [next.view_mut()])?;
            std::mem::swap(&mut state[0], &mut next);
            context.finish()?;
            progress.inc(1);
        }
        Ok(state.swap_remove(0))
    }
}

/// Puts the estimate in the place of a frame's colours. Alpha is no light, and stays.
struct Finish {
    estimate: Arc<Frame>,
    depth: Depth,
}

impl Job for Finish {
    fn extend(&self, chain: &mut Chain) -> Result<()> {
        let mut builder = GraphBuilder::new();
        let [_, estimate] = [(); 2].map(|()| builder.input());
        let result = builder.add(Convert::to(self.depth), [estimate]);
        let operands = vec![Operand { frame: Arc::clone(&self.estimate), preparation: None }];
        if self.depth != chain.shape.desc.depth {
            chain.shape.channels.maximum = None;
        }
        chain
            .push_keeping_alpha(Workload { operands, ..chain.light_work(builder.finish([result])) })
    }
}
