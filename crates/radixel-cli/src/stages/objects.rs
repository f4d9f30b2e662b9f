//! Edges, and the objects of a mask.

use anyhow::Result;
use radixel::{Canny, Connectivity, Distance, FillHoles, Graph, GraphBuilder, Label, RemoveSmall};

use super::values::number;
use crate::chain::Chain;
use crate::job::Job;
use crate::workload::Workload;

#[derive(clap::Args)]
pub(crate) struct CannyArguments {
    /// An edge goes on while its gradient is above this
    #[arg(value_parser = number)]
    low: f64,
    /// An edge starts where its gradient is above this
    #[arg(value_parser = number)]
    high: f64,
    /// Of the Sobel filters: 3, 5 or 7
    #[arg(long, value_name = "N", default_value_t = 3)]
    aperture: usize,
    /// Take a gradient's length, and not |x| + |y|
    #[arg(long)]
    euclidean: bool,
}

impl Job for CannyArguments {
    fn extend(&self, chain: &mut Chain) -> Result<()> {
        chain.make_grey()?;
        let canny = Canny::new(self.low, self.high).aperture(self.aperture);
        chain.push(Workload::new(if self.euclidean { canny.euclidean() } else { canny }, 3.0))
    }
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Neighbours {
    #[value(name = "4")]
    Four,
    #[value(name = "8")]
    Eight,
}

#[derive(clap::Args)]
#[group(skip)]
pub(crate) struct Touching {
    /// The neighbours that a pixel of an object touches
    #[arg(long, default_value = "8")]
    connectivity: Neighbours,
}

impl Touching {
    pub(crate) fn get(&self) -> Connectivity {
        [Connectivity::Four, Connectivity::Eight][self.connectivity as usize]
    }
}

fn push_on_mask(chain: &mut Chain, graph: impl Into<Graph>, nanoseconds: f64) -> Result<()> {
    chain.make_mask()?;
    chain.push(Workload::new(graph, nanoseconds))
}

#[derive(clap::Args)]
pub(crate) struct LabelArguments {
    #[command(flatten)]
    touching: Touching,
    /// Number them by their first pixels, and not by their first blocks of 2x2
    #[arg(long)]
    raster_order: bool,
}

impl Job for LabelArguments {
    fn extend(&self, chain: &mut Chain) -> Result<()> {
        let label = Label::new(self.touching.get());
        let mut builder = GraphBuilder::new();
        let mask = builder.input();
        let [labels, _last] = builder
            .add_many(if self.raster_order { label.in_raster_order() } else { label }, [mask]);
        push_on_mask(chain, builder.finish([labels]), 2.0)
    }
}

#[derive(clap::Args)]
pub(crate) struct RemoveSmallArguments {
    /// The fewest pixels of an object that stays
    #[arg(value_name = "AREA")]
    least_area: usize,
    #[command(flatten)]
    touching: Touching,
}

impl Job for RemoveSmallArguments {
    fn extend(&self, chain: &mut Chain) -> Result<()> {
        push_on_mask(chain, RemoveSmall::below(self.least_area, self.touching.get()), 2.0)
    }
}

#[derive(clap::Args)]
pub(crate) struct FillHolesArguments {
    #[command(flatten)]
    touching: Touching,
}

impl Job for FillHolesArguments {
    fn extend(&self, chain: &mut Chain) -> Result<()> {
        push_on_mask(chain, FillHoles::of(self.touching.get()), 2.0)
    }
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Metric {
    Euclidean,
    Manhattan,
    Chessboard,
    Chamfer3,
    Chamfer5,
}

#[derive(clap::Args)]
pub(crate) struct DistanceArguments {
    /// The chamfers are OpenCV's estimates of the Euclidean distance
    #[arg(long, ignore_case = true, default_value = "euclidean")]
    metric: Metric,
}

impl Job for DistanceArguments {
    fn extend(&self, chain: &mut Chain) -> Result<()> {
        use Distance::*;
        push_on_mask(
            chain,
            [Euclidean, Manhattan, Chessboard, Chamfer3, Chamfer5][self.metric as usize],
            6.0,
        )
    }
}
