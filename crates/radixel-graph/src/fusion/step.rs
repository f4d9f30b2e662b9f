//! An operation on pixels, as a part of any kernel.

use radixel_plan::{Constant, Depth, Desc};
use serde::Serialize;

use crate::per_pixel::{Plane, Sample};

/// An operation on pixels, as a function that any kernel can call.
pub struct Step {
    /// Its kernel's too, when it has one to itself.
    pub name: &'static str,
    /// Words that tell this program from the operation's others.
    pub labels: Vec<String>,
    /// It extends `fusion/step.cl`.
    pub template: &'static str,
    /// What the template is given, besides the types of its pixels.
    pub context: serde_json::Value,
    /// Upper-case names for the template to test. The source lists those that hold.
    pub variants: Vec<(&'static str, bool)>,
    /// Its function's last arguments, by name. Their values cost no build.
    pub parameters: Vec<(&'static str, Parameter)>,
    /// Whether it needs f64 even where no image is of it.
    pub computes_in_f64: bool,
    /// How it reads its inputs.
    pub reads: Reads,
    /// Where its results lie, unless they are its one output's pixels. Nothing can follow it then.
    pub writes: Option<Vec<Plane>>,
}

/// A value that reaches a step as a kernel's argument.
#[derive(Clone)]
pub enum Parameter {
    /// A scalar or a vector.
    Constant(Constant),
    /// The C type of its entries, and their bytes.
    Table(&'static str, Vec<u8>),
}

/// How a step reads its inputs. Fusion follows from this.
pub enum Reads {
    /// The same pixel of each input.
    Pixels,
    /// Video samples, from memory.
    Samples(Vec<Plane>, Vec<Sample>),
    /// Whole runs of several rows, from memory.
    Rows(Vec<Plane>),
    /// Any pixels of its one input, by their coordinates.
    Anywhere {
        /// How many calls in its source fetch one.
        calls: usize,
        /// How many it fetches for each result.
        each: f64,
    },
}

/// How a node takes one of its inputs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Edge {
    /// At its own place.
    Same,
    /// By coordinates of its choosing.
    Gathered,
    /// Only from memory: as planes, or as one pixel or one frame that serves for all.
    Stored,
}

impl Step {
    /// One on single pixels, with no parameters.
    pub fn new(name: &'static str, template: &'static str, context: impl Serialize) -> Self {
        Self {
            name,
            labels: Vec::new(),
            template,
            // A context that failed would show as names that nothing sets.
            context: serde_json::to_value(context).unwrap_or_default(),
            variants: Vec::new(),
            parameters: Vec::new(),
            computes_in_f64: false,
            reads: Reads::Pixels,
            writes: None,
        }
    }

    /// The pixels that it works on: their number across, down and in frames.
    pub(crate) fn domain(&self, first_input: Desc, output: Desc) -> [usize; 3] {
        extent(if self.writes.is_some() { first_input } else { output })
    }

    pub(crate) fn edge(&self, input: Desc, domain: [usize; 3]) -> Edge {
        match self.reads {
            Reads::Pixels if extent(input) == domain => Edge::Same,
            Reads::Anywhere { .. } => Edge::Gathered,
            _ => Edge::Stored,
        }
    }
}

fn extent(image: Desc) -> [usize; 3] {
    [image.width, image.height, image.batch]
}

/// Whether f32 cannot hold the values of `depth`.
pub fn needs_f64(depth: Depth) -> bool {
    matches!(depth, Depth::I32 | Depth::I64 | Depth::F64)
}

/// The C type of a step's arithmetic.
pub fn work_type(is_f64: bool) -> &'static str {
    if is_f64 { "double" } else { "float" }
}

/// Four values of that type.
pub fn work_constant(values: [f64; 4], is_f64: bool) -> Parameter {
    Parameter::Constant(crate::plan_builder::real_constants(values, is_f64))
}

/// One value of that type.
pub fn work_scalar(value: f64, is_f64: bool) -> Constant {
    if is_f64 { Constant::F64(value) } else { Constant::F32(value as f32) }
}
