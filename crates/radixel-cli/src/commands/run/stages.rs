//! A pipeline's text as stages, and those as one graph.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use radixel::{Desc, GraphBuilder};

use super::{stage, words};
use crate::engine::Work;
use crate::frame::Shape;
use crate::pipeline::Job;

/// Each with the name that errors give it. There is at least one.
pub(crate) struct Stages(pub(super) Vec<(String, Box<dyn Job>)>);

impl Stages {
    pub(crate) fn parse(pipeline: &str) -> Result<Self> {
        let parse = |(number, words): (usize, Vec<String>)| {
            let name = format!("stage {number} `{}`", words[0]);
            stage::parse(&words).context(name.clone()).map(|job| (name, job))
        };
        let stages: Vec<_> =
            (1..).zip(words::stages(pipeline)?).map(parse).collect::<Result<_>>()?;
        for ((_, earlier), (name, later)) in stages.iter().zip(&stages[1..]) {
            let is_video = earlier.color_code().is_some_and(|code| code.spaces().1.is_subsampled());
            ensure!(
                !is_video || later.color_code().is_some(),
                "{name}: subsampled video is no image, so encode it last"
            );
        }
        Ok(Self(stages))
    }

    pub(crate) fn first(&self) -> &dyn Job {
        &*self.0[0].1
    }

    pub(crate) fn other_inputs(&self) -> Vec<PathBuf> {
        self.0.iter().flat_map(|(_, job)| job.other_inputs().to_vec()).collect()
    }

    /// The graph, and what its result is. It ends at a stage that refuses its input, so that
    /// compiling it reports that stage. The input `is_prepared` if the first stage has seen to it.
    pub(crate) fn joined(&self, input: &Shape, is_prepared: bool) -> (Work, Shape) {
        let (mut builder, mut shape, mut operands) =
            (GraphBuilder::new(), input.clone(), Vec::new());
        let mut images: Vec<_> = shape.descs().iter().map(|_| builder.input()).collect();
        let mut nanoseconds = 0.0;
        for (index, (name, job)) in self.0.iter().enumerate() {
            let adaptations =
                if index == 0 && is_prepared { Vec::new() } else { job.adaptations(&shape) };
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
        (
            Work {
                operands,
                ..Work::new(builder.finish(images), nanoseconds / pixels(input.desc))
            },
            shape,
        )
    }
}

fn pixels(image: Desc) -> f64 {
    image.width as f64 * image.height as f64 * image.batch as f64
}
