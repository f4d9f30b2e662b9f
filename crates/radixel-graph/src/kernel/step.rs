//! An operation on pixels, as a part of any kernel.

use radixel_plan::{Constant, Depth};
use serde::Serialize;

use super::plan_builder::real_constants;
use super::{Plane, Sample};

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
    /// Whether neighbouring work-items should make neighbouring pixels, since it reads far apart for distant ones.
    pub spreads: bool,
    /// Whether it only moves pixels, and those of a row stay side by side.
    pub keeps_neighbours: bool,
    /// Whether its operation's [`launch`](crate::Operation::launch) is faster where nothing fuses with it.
    pub has_kernel: bool,
    /// Where its inputs' values lie.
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

/// Where a step finds the values of its inputs.
pub enum Reads {
    /// In their pixels, as its operation's [`Access`](crate::Access) to each says.
    Pixels,
    /// In planes of video samples, which only memory holds.
    Samples(Vec<Plane>, Vec<Sample>),
    /// In whole runs of several rows, which only memory holds.
    Rows(Vec<Plane>),
}

impl Step {
    /// One on whole pixels, with no parameters.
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
            spreads: false,
            keeps_neighbours: false,
            has_kernel: false,
            reads: Reads::Pixels,
            writes: None,
        }
    }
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
    Parameter::Constant(real_constants(values, is_f64))
}

/// One value of that type.
pub fn work_scalar(value: f64, is_f64: bool) -> Constant {
    if is_f64 { Constant::F64(value) } else { Constant::F32(value as f32) }
}
