//! `radixel column-sum` and `radixel integral`.

use anyhow::Result;
use radixel::{ColumnSum, Convert, Depth, Desc, Graph, Integral};

use crate::engine::Work;
use crate::frame::{Frame, Shape, Values};
use crate::pipeline::Job;

#[derive(clap::Args)]
pub(crate) struct ColumnSumArguments {
    /// i32, i64, f32 or f64 [default: an integer depth that cannot overflow, or the input's float]
    #[arg(long, value_name = "D")]
    depth: Option<Depth>,
}

#[derive(clap::Args)]
pub(crate) struct IntegralArguments {
    /// i32, i64, f32 or f64 [default: for u8 an integer depth that cannot overflow, and otherwise f64]
    #[arg(long, value_name = "D")]
    depth: Option<Depth>,
    /// Sum the squares of the values
    #[arg(long)]
    squared: bool,
}

fn work(sum: impl Into<Graph>, input: Desc) -> Work {
    Work::new(sum, 0.7 * input.channels as f64)
}

/// numpy's integers are i64, whose sums could always overflow. Most arrays need far less.
fn narrowed(frame: Frame) -> Result<Frame> {
    match &frame.values {
        Values::I64(values) if values.iter().all(|&value| i32::try_from(value).is_ok()) => {
            frame.apply(Convert::to(Depth::I32))
        }
        _ => Ok(frame),
    }
}

impl Job for ColumnSumArguments {
    fn prepare(&self, frame: Frame) -> Result<Frame> {
        narrowed(frame)
    }

    fn work(&self, &Shape { desc: input, .. }: &Shape) -> Work {
        work(self.depth.into_iter().fold(ColumnSum::new(), ColumnSum::depth), input)
    }
}

impl Job for IntegralArguments {
    fn prepare(&self, frame: Frame) -> Result<Frame> {
        narrowed(frame)
    }

    fn work(&self, &Shape { desc: input, .. }: &Shape) -> Work {
        let integral = if self.squared { Integral::new().squared() } else { Integral::new() };
        work(self.depth.into_iter().fold(integral, Integral::depth), input)
    }
}
