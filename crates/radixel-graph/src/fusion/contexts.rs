//! What the templates of a chain and its steps are given.

use radixel_plan::Desc;
use serde::Serialize;

use crate::per_pixel::Plane;
use crate::render::ValueType;

/// A pixel's type, as templates see it.
#[derive(Clone, Copy, Serialize)]
pub struct Pixel {
    pub(super) channels: usize,
    #[serde(flatten)]
    value: ValueType,
}

impl Pixel {
    /// The pixels of `desc`.
    pub fn of(desc: Desc) -> Self {
        Self { channels: desc.channels, value: ValueType::of(desc.depth) }
    }
}

#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub(super) enum Part {
    Step {
        source: String,
    },
    Read {
        name: String,
        #[serde(flatten)]
        pixel: Pixel,
        plane: PlaneOf,
    },
    Result {
        name: String,
        #[serde(flatten)]
        pixel: Pixel,
    },
    Gather {
        #[serde(flatten)]
        call: Call,
    },
    Samples {
        #[serde(flatten)]
        call: Call,
        size: String,
        samples: Vec<SampleOf>,
    },
    Pixels {
        #[serde(flatten)]
        call: Call,
        operands: Vec<Operand>,
    },
}

#[derive(Serialize)]
pub(super) struct Call {
    pub(super) name: String,
    #[serde(flatten)]
    pub(super) pixel: Pixel,
    pub(super) function: String,
    pub(super) parameters: String,
}

#[derive(Serialize)]
pub(super) struct Operand {
    pub(super) fetch: String,
    pub(super) is_scalar: bool,
    #[serde(flatten)]
    pub(super) pixel: Pixel,
}

#[derive(Serialize)]
pub(super) struct PlaneOf {
    pub(super) image: String,
    pub(super) is_shared: bool,
    #[serde(flatten)]
    pub(super) plane: Plane,
}

#[derive(Serialize)]
pub(super) struct SampleOf {
    pub(super) plane: PlaneOf,
    pub(super) first: usize,
    pub(super) step: usize,
}

#[derive(Serialize)]
pub(super) struct StepContext<'a> {
    pub(super) summary: String,
    pub(super) fp64: bool,
    pub(super) inputs: Vec<Pixel>,
    pub(super) src: Pixel,
    pub(super) dst: Pixel,
    pub(super) fetch: String,
    #[serde(flatten)]
    pub(super) own: &'a serde_json::Value,
}

#[derive(Clone, Serialize)]
pub(super) struct Declaration {
    pub(super) r#type: String,
    pub(super) name: String,
}

#[derive(Serialize)]
pub(super) struct Context<'a> {
    pub(super) parameters: &'a [Declaration],
    pub(super) result: Option<Pixel>,
    pub(super) parts: &'a [Part],
}
