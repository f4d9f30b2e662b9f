//! `radixel dct`.

use anyhow::{Result, ensure};
use radixel::{Dct, Graph};

use crate::engine::Work;
use crate::frame::{Frame, Shape};
use crate::pipeline::Job;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// The inverse transform
    #[arg(long)]
    inverse: bool,
    /// Transform each row by itself
    #[arg(long)]
    rows: bool,
}

impl Job for Arguments {
    fn prepare(&self, frame: Frame) -> Result<Frame> {
        let frame = super::dft::as_signal(frame)?;
        ensure!(!frame.is_complex, "dct takes real values, not complex ones");
        ensure!(
            frame.desc.channels == 1,
            "dct takes 1 channel, not {}; if the first axis is frames, add --stack",
            frame.desc.channels
        );
        Ok(frame)
    }

    fn adaptations(&self, input: &Shape) -> Vec<Graph> {
        super::dft::to_signal(input, input.origin.is_picture)
    }

    fn work(&self, input: &Shape) -> Work {
        let dct = if self.inverse { Dct::inverse() } else { Dct::forward() };
        Work::new(if self.rows { dct.rows() } else { dct }, 2.0 * input.desc.pixel_bytes() as f64)
    }
}
