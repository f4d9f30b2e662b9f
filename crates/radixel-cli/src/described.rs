//! A job given in words alone: a pipeline, and what its input will be.

use std::str::FromStr;

use anyhow::{Context as _, Error, Result, ensure};
use radixel::{Context, Desc, Graph, Tuning};
use radixel_io::{Values, with_values};
use radixel_plan::{Plan, Target};

use crate::chain::Chain;
use crate::files::{RawFormat, parse_size};
use crate::frame::{Origin, Shape};
use crate::job::Job;
use crate::resident::prepared;
use crate::stages::Pipeline;

pub(crate) const INPUT_HELP: &str =
    "What the pipeline takes, such as '1920x1080 nv12', '4096 cf32' or '8 frames of 640x480 u8x3'";

/// `[N frames of] WxH FORMAT`, as errors print an image.
#[derive(Clone)]
pub(crate) struct Input {
    size: (usize, usize),
    format: RawFormat,
    frames: usize,
    pub(crate) text: String,
}

impl FromStr for Input {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let text = text.to_lowercase();
        let (frames, size, format) = match text.split_whitespace().collect::<Vec<_>>()[..] {
            [size, format] => ("1", size, format),
            [frames, "frame" | "frames", "of", size, format] => (frames, size, format),
            _ => anyhow::bail!("an input looks like `1920x1080 u8x3`, or `8 frames of 4096 cf32`"),
        };
        Ok(Self {
            size: size_or_length(size)?,
            format: format
                .parse()
                .map_err(|choices| anyhow::anyhow!("`{format}` is no format: {choices}"))?,
            frames: frames.parse().with_context(|| format!("`{frames}` is no number of frames"))?,
            text: text.clone(),
        })
    }
}

pub(crate) fn size_or_length(text: &str) -> Result<(usize, usize)> {
    parse_size(text).or_else(|_| parse_size(&format!("{text}x1")))
}

pub(crate) struct Described {
    pub(crate) graph: Graph,
    /// The input's planes, and then the operands.
    pub(crate) inputs: Vec<Desc>,
    operands: Vec<Values>,
}

impl Described {
    /// The input is taken as raw frames are: its channels stay in the order that they come in.
    pub(crate) fn new(pipeline: &str, Input { size, format, frames, .. }: &Input) -> Result<Self> {
        let stages = Pipeline::parse(pipeline)?;
        if let Some(taken) = stages.raw_format().filter(|_| format.space.is_some()) {
            ensure!(!format.contradicts(taken), "the input is {format}, but stage 1 takes {taken}");
        }
        let mut inputs: Vec<_> =
            format.images(*size).iter().map(|desc| desc.with_batch(*frames)).collect();
        inputs.iter().try_for_each(|desc| desc.validate())?;
        let shape = Shape::new(&inputs, format.channels(), Origin::of(format.kind()));
        let work = Chain::for_plan(&stages, &shape)?;
        let mut operands = Vec::new();
        for operand in &work.operands {
            let image = prepared(operand, &Context::native())?;
            let mut values = Values::zeros(image.desc())?;
            with_values!(&mut values, values => image.view().download_into(values))?;
            inputs.push(image.desc());
            operands.push(values);
        }
        Ok(Self { graph: work.graph, inputs, operands })
    }

    /// The operands, such as a convolution's kernel, become its tables.
    pub(crate) fn plan(&self, target: &Target, tuning: &Tuning) -> Result<Plan> {
        let mut plan = self.graph.plan_tuned(&self.inputs, target, tuning)?;
        let first = self.inputs.len() - self.operands.len();
        self.operands.iter().for_each(|values| plan.fix_input(first, values.bytes().into()));
        Ok(plan)
    }
}
