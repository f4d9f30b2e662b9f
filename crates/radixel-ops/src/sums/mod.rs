//! Column sums and integrals.
//!
//! Both cut a tall image into bands of rows: one launch totals each band's columns, a column sum of
//! those gives what lies above each band, and a last launch finishes from there.

mod column_sum;
mod integral;
#[cfg(feature = "native")]
mod native;
mod operation;
#[cfg(feature = "native")]
pub(crate) mod scan;

use operation::Summation;
pub use operation::{ColumnSum, Integral};
use radixel_graph::Error;
use radixel_graph::kernel::{FusionPoints, PlanBuilder};
use radixel_plan::{Depth, Desc, Target};

const COLUMN_SUM: &str = "column_sum";
const INTEGRAL: &str = "integral";

/// About as many groups as a large GPU has compute units.
const ENOUGH_GROUPS: usize = 100;

pub(crate) fn fusion_points(Summation { input, is_integral, .. }: Summation) -> FusionPoints {
    let loads = !is_integral || (input.depth != Depth::F16 && !integral::is_turned(input));
    FusionPoints { loads: loads.into(), stores: !is_integral && input.channels == 1 }
}

pub(crate) fn launch(
    sum: Summation,
    builder: &mut PlanBuilder,
    target: &Target,
) -> Result<(), Error> {
    let (from, to) = (builder.inputs[0], builder.outputs[0]);
    match sum.is_integral {
        true => integral::launch(builder, from, to, sum.is_squared, target),
        false => column_sum::launch(builder, from, to, target),
    }
}

/// Down the columns, channels are just more columns.
fn columns(desc: Desc) -> usize {
    desc.width * desc.channels
}

/// `wanted`, or the largest power of two that `target` allows.
fn group_size(wanted: usize, target: &Target) -> usize {
    wanted.min(1 << target.max_group_size.ilog2())
}
