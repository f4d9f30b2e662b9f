//! Operations in which a run of output pixels comes from the same run of input.

mod launch;
mod plane;

pub(crate) use launch::launch;
pub use plane::{Plane, Rows, Sample};
use radixel_plan::Desc;

/// An operation's images, and the planes in them. Each side has one depth and one batch.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Operands {
    /// A frame's width and height in pixels.
    pub size: (usize, usize),
    /// The images that are read.
    pub inputs: Vec<Desc>,
    /// The planes in those.
    pub input_planes: Vec<Plane>,
    /// The images that are written.
    pub outputs: Vec<Desc>,
    /// The planes in those.
    pub output_planes: Vec<Plane>,
}

impl Operands {
    /// One image to another of its size.
    pub fn packed(input: Desc, output: Desc) -> Self {
        Self {
            size: (input.width, input.height),
            inputs: vec![input],
            input_planes: vec![Plane::whole(input.channels)],
            outputs: vec![output],
            output_planes: vec![Plane::whole(output.channels)],
        }
    }
}
