//! A pipeline's text as stages, and those as one graph.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use super::words;
use crate::chain::Chain;
use crate::files::RawFormat;
use crate::frame::Frame;
use crate::job::{Job, Takes};

pub(crate) struct Pipeline {
    /// Each with the name that errors give it. There is at least one.
    stages: Vec<(String, Box<dyn Job>)>,
    other_inputs: Vec<PathBuf>,
}

impl Pipeline {
    pub(crate) fn parse(pipeline: &str) -> Result<Self> {
        let parse = |(number, words): (usize, Vec<String>)| {
            let name = format!("stage {number} `{}`", words[0]);
            super::parse(&words).context(name.clone()).map(|job| (name, job))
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
        let other_inputs = stages.iter().flat_map(|(_, job)| job.other_inputs().to_vec()).collect();
        Ok(Self { stages, other_inputs })
    }
}

impl Job for Pipeline {
    fn extend(&self, chain: &mut Chain) -> Result<()> {
        self.stages.iter().try_for_each(|(name, job)| chain.add_stage(name, &**job))
    }

    /// Each stage says for itself.
    fn takes(&self) -> Takes {
        Takes::Colours
    }

    fn only_moves_pixels(&self) -> bool {
        self.stages.iter().all(|(_, job)| job.only_moves_pixels())
    }

    fn takes_volume(&self) -> bool {
        self.stages.iter().any(|(_, job)| job.takes_volume())
    }

    fn prepare(&self, frame: Frame) -> Result<Frame> {
        let (name, first) = &self.stages[0];
        first.prepare(frame).context(name.clone())
    }

    fn other_inputs(&self) -> &[PathBuf] {
        &self.other_inputs
    }

    fn raw_format(&self) -> Option<RawFormat> {
        self.stages[0].1.raw_format()
    }
}
