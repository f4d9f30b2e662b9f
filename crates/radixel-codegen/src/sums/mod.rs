//! Column sums and integrals.
//!
//! Both cut a tall image into bands of rows: one launch totals each band's columns, a column sum of
//! those gives what lies above each band, and a last launch finishes from there.

mod column_sum;
mod integral;
mod operation;

pub use operation::{ColumnSum, Integral, Summation};
use radixel_plan::{Desc, Plan, Target};

use crate::Error;
use crate::plan_builder::PlanBuilder;

pub(crate) const COLUMN_SUM: &str = "column_sum";
pub(crate) const INTEGRAL: &str = "integral";

/// About as many groups as a large GPU has compute units.
const ENOUGH_GROUPS: usize = 100;

pub(crate) fn plan(sum: Summation, target: &Target) -> Result<Plan, Error> {
    let mut builder = PlanBuilder::default();
    let (from, to) = (builder.input(sum.input), builder.output(sum.output));
    match sum.is_integral {
        true => integral::launch(&mut builder, from, to, sum.is_squared, target)?,
        false => column_sum::launch(&mut builder, from, to, target)?,
    }
    builder.finish_for(sum.name(), target, sum.input == sum.output)
}

/// Down the columns, channels are just more columns.
fn columns(desc: Desc) -> usize {
    desc.width * desc.channels
}

/// `wanted`, or the largest power of two that `target` allows.
fn group_size(wanted: usize, target: &Target) -> usize {
    wanted.min(1 << target.max_group_size.ilog2())
}
