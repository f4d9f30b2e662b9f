//! The plan of any operation in which a run of output pixels comes from the same run of input.
//!
//! Sizes are arguments, so images of every size share one program.

mod plane;

pub use plane::{Plane, Rows};
use radixel_plan::{Argument, Constant, Depth, Desc, Plan, Target};
use serde::Serialize;

use crate::Error;
use crate::plan_builder::{Draft, PlanBuilder, arguments_of, int4};
use crate::render::ValueType;

const WORD_BYTES: usize = 4;
const VECTOR_BYTES: usize = 16;
/// A longer run takes too many registers.
const LONG_RUN_BYTES: usize = 64;
const GROUP_SIZE: usize = 256;
const GROUP_WIDTH: usize = 32;

/// An operation's images, and the planes in them. Each side has one depth and one batch.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Operands {
    /// A frame's width and height in pixels.
    pub size: (usize, usize),
    pub inputs: Vec<Desc>,
    pub input_planes: Vec<Plane>,
    pub outputs: Vec<Desc>,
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

    /// The pixels that a work-item takes: whole words in every plane, and whole vectors if it can.
    fn run(&self) -> usize {
        let bytes = |run: usize| {
            let sides =
                [(&self.input_planes, self.inputs[0]), (&self.output_planes, self.outputs[0])];
            sides.into_iter().flat_map(move |(planes, image)| {
                planes.iter().map(move |plane| plane.values_in(run) * image.depth.bytes())
            })
        };
        let is_whole = |run, unit| bytes(run).all(|bytes| bytes % unit == 0);
        let suits = |&run: &usize| {
            let is_long = bytes(2 * run).any(|bytes| bytes > LONG_RUN_BYTES);
            is_whole(run, VECTOR_BYTES) || is_whole(run, WORD_BYTES) && is_long
        };
        [1, 2, 4, 8].into_iter().find(suits).unwrap_or(16)
    }
}

/// What an operation adds to the skeleton `per_pixel/kernel.cl`.
pub(crate) struct PixelFunction<Extra> {
    /// The operation's, and its kernel's.
    pub(crate) name: &'static str,
    /// Words that tell this program from the operation's others.
    pub(crate) labels: Vec<String>,
    /// A template that extends the skeleton.
    pub(crate) template: &'static str,
    pub(crate) extra: Extra,
    pub(crate) variants: Vec<(&'static str, bool)>,
    pub(crate) parameters: Vec<Constant>,
    /// Follows the parameters.
    pub(crate) table: Option<Vec<u8>>,
    pub(crate) computes_in_f64: bool,
}

#[derive(Serialize)]
struct Context<'a, Extra> {
    run: usize,
    input_images: Vec<String>,
    output_images: Vec<String>,
    inputs: &'a [PlaneContext],
    outputs: &'a [PlaneContext],
    most_words: usize,
    #[serde(flatten)]
    extra: Extra,
}

#[derive(Serialize)]
struct PlaneContext {
    name: String,
    image: String,
    #[serde(flatten)]
    plane: Plane,
    is_half_height: bool,
    #[serde(flatten)]
    value: ValueType,
    /// In a run.
    values: usize,
    words: usize,
    /// The widest type that divides a run.
    vector: &'static str,
    vector_words: usize,
}

impl<Extra: Serialize> PixelFunction<Extra> {
    /// The operands are valid.
    pub(crate) fn plan(self, operands: &Operands, target: &Target) -> Result<Plan, Error> {
        let (input, output) = (operands.inputs[0], operands.outputs[0]);
        let run = operands.run();
        let inputs = PlaneContext::of_side("src", &operands.input_planes, input.depth, run);
        let outputs = PlaneContext::of_side("dst", &operands.output_planes, output.depth, run);

        let group_width = GROUP_WIDTH.min(target.max_group_size);
        let tile_row = |plane: &PlaneContext| group_width * plane.words * WORD_BYTES + VECTOR_BYTES;
        let tile_row: usize = outputs.iter().map(tile_row).sum();
        let group_height = (GROUP_SIZE.min(target.max_group_size) / group_width)
            .min(target.local_memory / tile_row)
            .max(1);

        let (width, height) = operands.size;
        let images = |side, count| (0..count).map(|index| numbered(side, index)).collect();
        let draft = Draft {
            name: self.name,
            label: self.labels.join(" "),
            template: self.template,
            context: Context {
                run,
                input_images: images("src", operands.inputs.len()),
                output_images: images("dst", operands.outputs.len()),
                inputs: &inputs,
                outputs: &outputs,
                most_words: inputs.iter().map(|plane| plane.words).max().unwrap_or(0),
                extra: self.extra,
            },
            variants: &self.variants,
            images: [input, output],
            local_memory: tile_row * group_height,
            groups: [width.div_ceil(run * group_width), height.div_ceil(group_height), input.batch],
            group_size: [group_width, group_height, 1],
        };
        let kernel = draft.render_with_f64(self.computes_in_f64)?;
        if kernel.requirements.fp64 && !target.fp64 {
            return Err(Error::no_f64(self.name));
        }

        let mut builder = PlanBuilder::default();
        let mut arguments = arguments_of(operands.inputs.iter().map(|&desc| builder.input(desc)));
        arguments.extend(arguments_of(operands.outputs.iter().map(|&desc| builder.output(desc))));
        arguments.push(int4([width, height, 0, 0]));
        arguments.extend(self.parameters.into_iter().map(Argument::Constant));
        arguments.extend(self.table.map(|bytes| builder.table(bytes)));
        builder.launch(kernel, arguments);
        Ok(builder.finish(*operands == Operands::packed(input, input)))
    }
}

/// `src`, `src1`, `src2`.
fn numbered(side: &str, index: usize) -> String {
    if index == 0 { side.into() } else { format!("{side}{index}") }
}

impl PlaneContext {
    fn of_side(side: &str, planes: &[Plane], depth: Depth, run: usize) -> Vec<Self> {
        let of_plane = |(index, &plane): (usize, &Plane)| {
            let words = plane.values_in(run) * depth.bytes() / WORD_BYTES;
            let (vector, vector_words) = match words % 4 {
                0 => ("uint4", 4),
                2 => ("uint2", 2),
                _ => ("uint", 1),
            };
            Self {
                name: numbered(side, index),
                image: numbered(side, plane.image),
                plane,
                is_half_height: plane.is_half_height(),
                value: ValueType::of(depth),
                values: plane.values_in(run),
                words,
                vector,
                vector_words,
            }
        };
        planes.iter().enumerate().map(of_plane).collect()
    }
}
