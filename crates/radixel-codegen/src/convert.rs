//! Changing an image's depth.

use radixel_plan::{Depth, Desc};
use serde::Serialize;

use crate::Error;
use crate::fusion::{Step, work_constant, work_type};
use crate::number::Number;

const NAME: &str = "convert";

/// `value · scale + offset` at another depth, as OpenCV's `convertTo`.
///
/// Integer results round half to even and saturate, and NaN becomes 0. Float results follow IEEE,
/// so they overflow to infinity.
///
/// ```
/// # use radixel_codegen::Convert;
/// # use radixel_plan::{Depth, Desc};
/// let normalise = Convert::to(Depth::F32).scale(1.0 / 255.0).offsets(&[-0.485, -0.456, -0.406]);
/// assert_eq!(normalise.output(Desc::new(224, 224, 3, Depth::U8))?.depth, Depth::F32);
/// # Ok::<(), radixel_codegen::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[must_use]
pub struct Convert {
    depth: Depth,
    /// One for all channels, or one for each.
    scales: Vec<Number>,
    offsets: Vec<Number>,
}

/// A [`Convert`] checked against its input. Both back ends start from it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Conversion {
    pub input: Desc,
    pub output: Desc,
    /// Each channel's scale and offset, unless they change nothing.
    pub scaling: Option<([f64; 4], [f64; 4])>,
    /// Whether scaling is done in f64, and not f32.
    pub scales_in_f64: bool,
}

impl Convert {
    /// Converts to `depth`, with no scaling.
    pub fn to(depth: Depth) -> Self {
        Self { depth, scales: vec![1.0.into()], offsets: vec![0.0.into()] }
    }

    /// Multiplies every channel by `scale`.
    pub fn scale(self, scale: f64) -> Self {
        self.scales(&[scale])
    }

    /// Multiplies each channel by its own scale.
    pub fn scales(self, scales: &[f64]) -> Self {
        Self { scales: Number::all(scales), ..self }
    }

    /// Adds `offset` to every channel, after scaling.
    pub fn offset(self, offset: f64) -> Self {
        self.offsets(&[offset])
    }

    /// Adds its own offset to each channel, after scaling.
    pub fn offsets(self, offsets: &[f64]) -> Self {
        Self { offsets: Number::all(offsets), ..self }
    }

    /// Checks the input, and describes the output.
    pub fn output(&self, input: Desc) -> Result<Desc, Error> {
        Ok(self.resolve(input)?.output)
    }

    #[doc(hidden)]
    pub fn resolve(&self, input: Desc) -> Result<Conversion, Error> {
        let output = input.with_depth(self.depth);
        let valid = input.validate().and(output.validate());
        valid.map_err(|problem| Error::Shape { operation: NAME, problem })?;
        let per_channel = |what, given| Number::per_channel(given, what, NAME, input);
        let scaling =
            (per_channel("scales", &self.scales)?, per_channel("offsets", &self.offsets)?);
        let is_wide = |depth: Depth| depth.bytes() == 8;
        Ok(Conversion {
            input,
            output,
            scaling: Some(scaling).filter(|&scaling| scaling != ([1.0; 4], [0.0; 4])),
            scales_in_f64: is_wide(input.depth)
                || is_wide(output.depth)
                || (input.depth, output.depth) == (Depth::I32, Depth::I32),
        })
    }
}

#[derive(Serialize)]
struct Extra {
    /// The C type that scaling is done in.
    work: &'static str,
}

impl Conversion {
    pub(crate) fn step(self) -> Step {
        let Self { scaling, scales_in_f64, .. } = self;
        let values = scaling
            .into_iter()
            .flat_map(<[_; 2]>::from)
            .map(|values| work_constant(values, scales_in_f64));
        Step {
            labels: scaling.map(|_| "scaled".into()).into_iter().collect(),
            variants: vec![("SCALED", scaling.is_some())],
            parameters: ["scale", "offset"].into_iter().zip(values).collect(),
            computes_in_f64: scaling.is_some() && scales_in_f64,
            ..Step::new(NAME, "convert/step.cl", Extra { work: work_type(scales_in_f64) })
        }
    }
}
