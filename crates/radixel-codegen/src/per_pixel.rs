//! The plan of any operation that makes each output pixel from one input pixel.
//!
//! Sizes are arguments, so images of every size share one program.

use radixel_plan::{Argument, Constant, Depth, Desc, Plan, Program, Requirements, Slot, Target};
use serde::Serialize;

use crate::Error;
use crate::plan_builder::{Kernel, PlanBuilder, image_arguments};
use crate::render::render;

const VECTOR_BYTES: usize = 16;
const GROUP_SIZE: usize = 256;
const GROUP_WIDTH: usize = 64;

/// What an operation adds to the skeleton `per_pixel/kernel.cl`.
pub(crate) struct PixelFunction<Extra> {
    /// The operation's, and its kernel's.
    pub(crate) name: &'static str,
    /// A template that extends the skeleton.
    pub(crate) template: &'static str,
    pub(crate) extra: Extra,
    pub(crate) variants: Vec<(&'static str, bool)>,
    pub(crate) parameters: Vec<Constant>,
    pub(crate) computes_in_f64: bool,
}

#[derive(Serialize)]
struct Context<Extra> {
    kernel: &'static str,
    summary: String,
    fp64: bool,
    run: usize,
    group_size: [usize; 3],
    src: Side,
    dst: Side,
    #[serde(flatten)]
    extra: Extra,
}

#[derive(Serialize)]
struct Side {
    channels: usize,
    /// The C type in memory. An f16 is its bits.
    storage: &'static str,
    /// In one value.
    bytes: usize,
    is_float: bool,
    is_half: bool,
    /// In a run.
    vectors: usize,
    /// The finest step by which whole pixels can move an address within a vector.
    grain: usize,
    /// The pixels that make one such step.
    pixels_per_grain: usize,
}

impl<Extra: Serialize> PixelFunction<Extra> {
    /// `input` and `output` are valid, and of one size.
    pub(crate) fn plan(self, input: Desc, output: Desc, target: &Target) -> Result<Plan, Error> {
        let fp64 = self.computes_in_f64 || [input.depth, output.depth].contains(&Depth::F64);
        if fp64 && !target.fp64 {
            return Err(Error::no_f64(self.name));
        }
        let run = VECTOR_BYTES / grain(input).min(grain(output));
        let group_width = GROUP_WIDTH.min(target.max_group_size);
        let group_size = [group_width, GROUP_SIZE.min(target.max_group_size) / group_width, 1];
        let [from, to] = [input, output].map(|desc| format!("{}x{}", desc.depth, desc.channels));
        let holding = self.variants.iter().filter(|(_, holds)| *holds);
        let suffix: String =
            holding.map(|(variant, _)| format!("_{}", variant.to_lowercase())).collect();

        let depth = format!("DEPTH_{}", input.depth.opencv_number());
        let mut variants = vec![(depth.as_str(), true)];
        variants.extend(self.variants.iter().copied());
        let context = Context {
            kernel: self.name,
            summary: format!("{} of each pixel, from {from} to {to}.", self.name),
            fp64,
            run,
            group_size,
            src: Side::new(input, run),
            dst: Side::new(output, run),
            extra: self.extra,
        };
        // There is a work-item for each run, and for each pixel that no run covers.
        let items = (input.width / run).max(input.width.min(2 * run));
        let kernel = Kernel {
            program: Program {
                name: format!("{}_{from}_{to}{suffix}", self.name),
                source: render(self.template, &context, &variants)?,
                options: "-cl-std=CL1.2".into(),
            },
            name: self.name,
            requirements: Requirements {
                group_size: group_size[0] * group_size[1],
                fp64,
                ..Requirements::default()
            },
            groups: [
                items.div_ceil(group_size[0]),
                input.height.div_ceil(group_size[1]),
                input.batch,
            ],
            group_size,
        };
        let mut builder = PlanBuilder::default();
        let images = [Slot::Input(input), Slot::Output(output)]
            .map(|slot| image_arguments(builder.slot(slot)));
        let size = Constant::Int4([input.width as i32, input.height as i32, 0, 0]);
        let constants = [size].into_iter().chain(self.parameters).map(Argument::Constant);
        builder.launch(kernel, images.into_iter().flatten().chain(constants).collect());
        Ok(builder.finish(input == output))
    }
}

/// The greatest common divisor of a pixel's size and a vector's.
fn grain(desc: Desc) -> usize {
    (1 << desc.pixel_bytes().trailing_zeros()).min(VECTOR_BYTES)
}

impl Side {
    fn new(desc: Desc, run: usize) -> Self {
        let steps_by_a_grain =
            |pixels: &usize| pixels * desc.pixel_bytes() % VECTOR_BYTES == grain(desc);
        Self {
            channels: desc.channels,
            storage: match (desc.depth, desc.depth.bytes()) {
                (Depth::U8, _) => "uchar",
                (Depth::U16 | Depth::F16, _) => "ushort",
                (Depth::F32, _) => "float",
                (Depth::F64, _) => "double",
                (_, 1) => "char",
                (_, 2) => "short",
                (_, 4) => "int",
                _ => "long",
            },
            bytes: desc.depth.bytes(),
            is_float: desc.depth.is_float(),
            is_half: desc.depth == Depth::F16,
            vectors: run * desc.pixel_bytes() / VECTOR_BYTES,
            grain: grain(desc),
            pixels_per_grain: (1..VECTOR_BYTES).find(steps_by_a_grain).unwrap_or(0),
        }
    }
}
