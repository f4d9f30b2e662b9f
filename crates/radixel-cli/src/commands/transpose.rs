//! `radixel transpose`.

use radixel::Transpose;

use crate::engine::Work;
use crate::frame::Shape;
use crate::pipeline::Job;

#[derive(clap::Args)]
pub(crate) struct Arguments {}

impl Job for Arguments {
    fn work(&self, &Shape { desc: input, .. }: &Shape) -> Work {
        Work::new(Transpose::new(), 0.2 * input.pixel_bytes() as f64)
    }
}
