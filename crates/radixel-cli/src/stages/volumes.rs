//! `radixel gaussian3d` and `radixel project`.

use anyhow::{Result, anyhow};
use radixel::{Depth, Desc, Project, VolumeFilter};

use super::filter::Edges;
use crate::alpha::Average;
use crate::chain::Chain;
use crate::channels::{Alpha, Channels};
use crate::job::Job;
use crate::workload::Workload;

#[derive(clap::Args)]
pub(crate) struct GaussianArguments {
    /// The sigmas across, down and through the frames, or one for all three. 0 leaves an axis alone
    #[arg(value_name = "X,Y,Z", value_parser = sigmas)]
    sigmas: [f64; 3],
    /// What lies beyond the edges
    #[arg(long, ignore_case = true, default_value = "reflect")]
    border: Edges,
    /// The output's depth [default: the input's]
    #[arg(long, value_name = "D")]
    depth: Option<Depth>,
}

fn sigmas(text: &str) -> Result<[f64; 3]> {
    let numbers: Result<Vec<f64>, _> = text.split(',').map(|word| word.trim().parse()).collect();
    match numbers.as_deref() {
        Ok(&[all]) => Ok([all; 3]),
        Ok(&[across, down, deep]) => Ok([across, down, deep]),
        _ => Err(anyhow!("it takes one number or three, such as 2,2,0.5")),
    }
}

impl Job for GaussianArguments {
    fn extend(&self, chain: &mut Chain) -> Result<()> {
        let filter = VolumeFilter::gaussian(self.sigmas).border(self.border.into());
        let taps = 8.0 * self.sigmas.iter().sum::<f64>();
        Smoothing { filter, taps, depth: self.depth }.extend(chain)
    }

    fn takes_volume(&self) -> bool {
        true
    }
}

/// A filter on a volume whose taps sum to 1.
pub(crate) struct Smoothing {
    pub(crate) filter: VolumeFilter,
    /// Roughly, along all axes together.
    pub(crate) taps: f64,
    pub(crate) depth: Option<Depth>,
}

impl Job for Smoothing {
    fn extend(&self, chain: &mut Chain) -> Result<()> {
        let (image, depth) = (chain.shape.desc, self.depth.unwrap_or(chain.shape.desc.depth));
        let work = |depth| {
            Workload::new(self.filter.clone().depth(depth), 0.1 * self.taps * image.channels as f64)
        };
        if depth != image.depth {
            chain.shape.channels.maximum = None;
        }
        match chain.shape.channels.alpha {
            Alpha::Straight | Alpha::Premultiplied => {
                chain.push_weighted(Average::plain(depth), |floats: Desc| work(floats.depth))
            }
            _ => chain.push_keeping_alpha(work(depth)),
        }
    }
}

#[derive(clap::Args)]
pub(crate) struct ProjectArguments {
    #[arg(ignore_case = true)]
    statistic: Statistic,
    /// Of a mean or a sum [default: a picture's own for a mean, and otherwise floats]
    #[arg(long, value_name = "D")]
    depth: Option<Depth>,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Statistic {
    Max,
    Min,
    Mean,
    Sum,
}

impl Job for ProjectArguments {
    fn extend(&self, chain: &mut Chain) -> Result<()> {
        let input = chain.shape.desc;
        let projection = match self.statistic {
            Statistic::Max => Project::max(),
            Statistic::Min => Project::min(),
            Statistic::Mean if chain.shape.origin.is_picture() => {
                Project::mean().depth(input.depth)
            }
            Statistic::Mean => Project::mean(),
            Statistic::Sum => Project::sum(),
        };
        let work = chain.light_work(self.depth.into_iter().fold(projection, Project::depth));
        if work.outputs(&[input])?[0].depth != input.depth || self.statistic == Statistic::Sum {
            if let Some(colours) = chain.colours_alone() {
                chain.step(colours)?;
                chain.shape.channels = Channels::default();
            }
            chain.shape.forget_levels();
        }
        chain.push(work)?;
        let axes = &mut chain.shape.origin.axes;
        (axes.frames, axes.planes) = (axes.frames && axes.planes, false);
        Ok(())
    }

    fn takes_volume(&self) -> bool {
        true
    }
}
