//! `radixel transpose`.

use radixel::{Desc, Transpose};

use crate::batch::Files;
use crate::engine::Work;
use crate::pipeline::Job;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    #[command(flatten)]
    pub(crate) files: Files,
}

impl Job for Arguments {
    fn work(&self, input: Desc) -> Work {
        Work {
            graph: Transpose::new().into(),
            nanoseconds_per_pixel: 0.2 * input.pixel_bytes() as f64,
        }
    }
}
