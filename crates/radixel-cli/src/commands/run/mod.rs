//! `radixel run`: stages joined into one graph.

mod stage;
mod words;

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use radixel::{Desc, GraphBuilder};

use crate::batch::{self, Files};
use crate::engine::{self, Explain, Work};
use crate::files::{Format, RawFormat};
use crate::frame::{Frame, Shape};
use crate::pipeline::Job;

#[derive(clap::Args)]
#[command(after_help = stage::help())]
pub(crate) struct Arguments {
    /// Stages joined by |, such as 'color RGB2GRAY | filter --gaussian 1.5 | convert f32 | dft'
    pipeline: String,
    /// Say what is launched, fused and moved
    #[arg(long, value_name = "FORM", num_args = 0..=1, require_equals = true, default_missing_value = "text", ignore_case = true)]
    explain: Option<Explain>,
    /// Give each stage kernels of its own
    #[arg(long)]
    no_fuse: bool,
    #[command(flatten)]
    files: Files,
}

struct Pipeline<'a> {
    arguments: &'a Arguments,
    stages: Vec<(String, Box<dyn Job>)>,
    other_inputs: Vec<PathBuf>,
}

pub(crate) fn run(arguments: &Arguments, engine: &engine::Options) -> Result<()> {
    let parse = |(number, words): (usize, Vec<String>)| {
        let name = format!("stage {number} `{}`", words[0]);
        stage::parse(&words).context(name.clone()).map(|job| (name, job))
    };
    let stages: Vec<_> =
        (1..).zip(words::stages(&arguments.pipeline)?).map(parse).collect::<Result<_>>()?;
    for ((_, earlier), (name, later)) in stages.iter().zip(&stages[1..]) {
        let is_video = earlier.color_code().is_some_and(|code| code.spaces().1.is_subsampled());
        ensure!(
            !is_video || later.color_code().is_some(),
            "{name}: subsampled video is no image, so encode it last"
        );
    }
    let other_inputs = stages.iter().flat_map(|(_, job)| job.other_inputs().to_vec()).collect();
    batch::run(&Pipeline { arguments, stages, other_inputs }, &arguments.files, engine)
}

impl Pipeline<'_> {
    /// The graph, and what its result is. It ends at a stage that refuses its input, so that
    /// compiling it reports that stage.
    fn joined(&self, input: &Shape) -> (Work, Shape) {
        let (mut builder, mut shape, mut operands) =
            (GraphBuilder::new(), input.clone(), Vec::new());
        let mut images: Vec<_> = shape.descs().iter().map(|_| builder.input()).collect();
        let mut nanoseconds = 0.0;
        for (index, (name, job)) in self.stages.iter().enumerate() {
            // The first stage has prepared the frame itself.
            let adaptations = if index == 0 { Vec::new() } else { job.adaptations(&shape) };
            let mut steps =
                adaptations.into_iter().map(|graph| Some(Work::new(graph, 0.5))).chain([None]);
            let added = steps.try_for_each(|adaptation| {
                let work = adaptation.unwrap_or_else(|| job.work(&shape));
                nanoseconds += work.nanoseconds_per_pixel * pixels(shape.desc);
                let outputs = work.outputs(&shape.descs()).ok();
                let inputs: Vec<_> = images
                    .iter()
                    .copied()
                    .chain(work.operands.iter().map(|_| builder.input()))
                    .collect();
                images = builder.add_counted(
                    work.graph.placed(name),
                    inputs,
                    outputs.as_ref().map_or(1, Vec::len),
                );
                operands.extend(work.operands);
                shape.follow(&outputs?);
                Some(())
            });
            job.reshape(&mut shape);
            shape.last_code = job.color_code().or(shape.last_code);
            if added.is_none() {
                break;
            }
        }
        let graph = builder.finish(images);
        let graph = if self.arguments.no_fuse { graph.unfused() } else { graph };
        let explain = self
            .arguments
            .explain
            .map(|form| (form, self.arguments.files.writes_standard_output()));
        (Work { operands, explain, ..Work::new(graph, nanoseconds / pixels(input.desc)) }, shape)
    }
}

fn pixels(image: Desc) -> f64 {
    image.width as f64 * image.height as f64 * image.batch as f64
}

impl Job for Pipeline<'_> {
    fn prepare(&self, frame: Frame) -> Result<Frame> {
        let (name, first) = &self.stages[0];
        first.prepare(frame).context(name.clone())
    }

    fn work(&self, input: &Shape) -> Work {
        self.joined(input).0
    }

    fn finish(&self, input: &Shape, result: Frame, format: Format) -> Result<Frame> {
        let Shape { origin, is_complex, last_code, .. } = self.joined(input).1;
        let result = Frame { origin, is_complex, ..result };
        let is_alone = self.stages.iter().filter_map(|(_, job)| job.color_code()).count() == 1;
        match last_code {
            Some(code) if result.desc.channels >= 3 => {
                super::color::in_true_colours(code, is_alone, result, format)
            }
            _ => Ok(result),
        }
    }

    fn other_inputs(&self) -> &[PathBuf] {
        &self.other_inputs
    }

    fn raw_format(&self) -> Option<RawFormat> {
        self.stages[0].1.raw_format()
    }
}
