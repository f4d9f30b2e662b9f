//! What a command or a stage does to each frame.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use radixel::ColorCode;

use crate::chain::Chain;
use crate::files::RawFormat;
use crate::frame::{Frame, Shape};
use crate::workload::Workload;

/// What a stage makes of a pixel's channels.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Takes {
    /// It only moves them, however they are packed.
    Pixels,
    /// It computes with each.
    Values,
    /// It converts them, and sees to their packing and padding itself.
    Colours,
}

/// A command or a stage that turns each frame into another.
pub(crate) trait Job: Send + Sync {
    /// Adds what it does to a chain, and says there what the result's channels mean.
    fn extend(&self, chain: &mut Chain) -> Result<()>;
    fn takes(&self) -> Takes {
        Takes::Values
    }
    fn only_moves_pixels(&self) -> bool {
        self.takes() == Takes::Pixels
    }
    /// Whether it takes a file's frames together, as a volume.
    fn takes_volume(&self) -> bool {
        false
    }
    /// What depends on the values of a frame as it was read. Only a first stage sees those.
    fn prepare(&self, frame: Frame) -> Result<Frame> {
        Ok(frame)
    }
    /// The conversion that it is, if it is one.
    fn color_code(&self) -> Option<ColorCode> {
        None
    }
    /// Files that the command reads beside its frames, which a batch must not overwrite.
    fn other_inputs(&self) -> &[PathBuf] {
        &[]
    }
    /// What raw frames must be, or else what they are unless `--format` says otherwise.
    fn raw_format(&self) -> Option<RawFormat> {
        None
    }
}

/// A stage's arguments. Most are the job themselves, and others must first be checked or read.
pub(crate) trait IntoJob {
    fn into_job(self) -> Result<Box<dyn Job>>;
}

impl<T: Job + 'static> IntoJob for T {
    fn into_job(self) -> Result<Box<dyn Job>> {
        Ok(Box::new(self))
    }
}

impl Chain {
    /// The whole graph of `job` for such an `input`, and what its result is.
    pub(crate) fn of(job: &impl Job, input: &Shape) -> Result<(Workload, Shape)> {
        let mut chain = Self::new(input);
        chain.add_stage("", job)?;
        chain.finish()
    }

    /// The same graph with no node that needs the host.
    pub(crate) fn for_plan(job: &impl Job, input: &Shape) -> Result<Workload> {
        let mut chain = Self::new(input);
        chain.is_for_plan = true;
        chain.add_stage("", job)?;
        Ok(chain.finish()?.0)
    }

    /// Adds what `job` does, once the latest result is what it takes.
    pub(crate) fn add_stage(&mut self, name: &str, job: &dyn Job) -> Result<()> {
        self.stage = name.into();
        let mut add = || {
            ensure!(
                job.takes() != Takes::Values || !self.shape.channels.is_packed(),
                "packed colours are no image until they are decoded: put them through `color` first"
            );
            if job.takes() != Takes::Colours {
                self.fill_padding()?;
            }
            job.extend(self)
        };
        if name.is_empty() { add() } else { add().context(name.to_owned()) }
    }
}
