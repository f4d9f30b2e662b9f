//! An operation on pixels, as a part of any kernel.

use radixel_plan::{Constant, Desc};
use serde::Serialize;

use crate::cvt_color::Sample;
use crate::per_pixel::Plane;

pub(crate) struct Step {
    /// Its kernel's too, when it has one to itself.
    pub(crate) name: &'static str,
    /// Words that tell this program from the operation's others.
    pub(crate) labels: Vec<String>,
    /// It extends `fusion/step.cl`.
    pub(crate) template: &'static str,
    pub(crate) context: serde_json::Value,
    pub(crate) variants: Vec<(&'static str, bool)>,
    pub(crate) parameters: Vec<(&'static str, Parameter)>,
    pub(crate) computes_in_f64: bool,
    pub(crate) reads: Reads,
    /// Where its results lie, unless they are its one output's pixels. Nothing can follow it then.
    pub(crate) writes: Option<Vec<Plane>>,
}

#[derive(Clone)]
pub(crate) enum Parameter {
    Constant(Constant),
    /// The C type of its entries, and their bytes.
    Table(&'static str, Vec<u8>),
}

pub(crate) enum Reads {
    /// The same pixel of each input.
    Pixels,
    /// Video samples, from memory.
    Samples(Vec<Plane>, Vec<Sample>),
    /// Whole runs of several rows, from memory.
    Rows(Vec<Plane>),
    /// Any pixels of its one input: `each` for a result, by `calls` calls in its source.
    Anywhere { calls: usize, each: f64 },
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
    pub(crate) fn new(name: &'static str, template: &'static str, context: impl Serialize) -> Self {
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

/// The C type of a step's arithmetic.
pub(crate) fn work_type(is_f64: bool) -> &'static str {
    if is_f64 { "double" } else { "float" }
}

/// Four values of that type.
pub(crate) fn work_constant(values: [f64; 4], is_f64: bool) -> Parameter {
    Parameter::Constant(crate::plan_builder::real_constants(values, is_f64))
}

/// One value of that type.
pub(crate) fn work_scalar(value: f64, is_f64: bool) -> Constant {
    if is_f64 { Constant::F64(value) } else { Constant::F32(value as f32) }
}
