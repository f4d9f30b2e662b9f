//! `radixel transpose`.

use radixel::Transpose;

use crate::batch::Files;
use crate::engine::Work;
use crate::frame::Frame;
use crate::pipeline::Job;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    #[command(flatten)]
    pub(crate) files: Files,
}

impl Job for Arguments {
    fn work(&self, &Frame { desc: input, .. }: &Frame) -> Work {
        Work::new(Transpose::new(), 0.2 * input.pixel_bytes() as f64)
    }
}
