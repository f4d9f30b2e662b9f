//! `radixel run`: stages joined into one graph.

mod stage;
mod stages;
mod words;

use std::path::PathBuf;

use anyhow::{Context, Result};

pub(crate) use self::stage::grammar;
pub(crate) use self::stages::Stages;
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
    stages: Stages,
    other_inputs: Vec<PathBuf>,
}

pub(crate) fn run(arguments: &Arguments, engine: &engine::Options) -> Result<()> {
    let stages = Stages::parse(&arguments.pipeline)?;
    let other_inputs = stages.other_inputs();
    batch::run(&Pipeline { arguments, stages, other_inputs }, &arguments.files, engine)
}

impl Job for Pipeline<'_> {
    fn prepare(&self, frame: Frame) -> Result<Frame> {
        let (name, first) = &self.stages.0[0];
        first.prepare(frame).context(name.clone())
    }

    fn work(&self, input: &Shape) -> Work {
        let Arguments { explain, no_fuse, ref files, .. } = *self.arguments;
        let work = self.stages.joined(input, true).0;
        let graph = if no_fuse { work.graph.unfused() } else { work.graph };
        Work { graph, explain: explain.map(|form| (form, files.writes_standard_output())), ..work }
    }

    fn finish(&self, input: &Shape, result: Frame, format: Format) -> Result<Frame> {
        let Shape { origin, is_complex, last_code, .. } = self.stages.joined(input, true).1;
        let result = Frame { origin, is_complex, ..result };
        let is_alone = self.stages.0.iter().filter_map(|(_, job)| job.color_code()).count() == 1;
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
        self.stages.first().raw_format()
    }
}
