//! The length and the angle of complex values.

use radixel_plan::{Depth, Desc, Plan, Target};
use serde::Serialize;

use crate::Error;
use crate::per_pixel::{Operands, PixelFunction};

/// The length of each complex value: one channel from two, of f16, f32 or f64.
///
/// ```
/// # use radixel_codegen::Magnitude;
/// # use radixel_plan::{Depth, Desc};
/// assert_eq!(Magnitude::new().output(Desc::new(321, 480, 2, Depth::F32))?.channels, 1);
/// # Ok::<(), radixel_codegen::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[must_use]
pub struct Magnitude;

/// The angle of each complex value, in radians from 0 to 2π as OpenCV's `phase` gives it.
///
/// ```
/// # use radixel_codegen::Phase;
/// # use radixel_plan::{Depth, Desc};
/// assert_eq!(Phase::new().output(Desc::new(321, 480, 2, Depth::F32))?.channels, 1);
/// # Ok::<(), radixel_codegen::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[must_use]
pub struct Phase;

impl Magnitude {
    /// It has no options.
    pub fn new() -> Self {
        Self
    }

    /// Checks the input, and describes the output.
    pub fn output(&self, input: Desc) -> Result<Desc, Error> {
        Polar::Magnitude.output(input)
    }
}

impl Phase {
    /// It has no options.
    pub fn new() -> Self {
        Self
    }

    /// Checks the input, and describes the output.
    pub fn output(&self, input: Desc) -> Result<Desc, Error> {
        Polar::Phase.output(input)
    }
}

/// Which of the two it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Polar {
    Magnitude,
    Phase,
}

#[derive(Serialize)]
struct Extra {
    real: &'static str,
}

impl Polar {
    pub(crate) fn name(self) -> &'static str {
        if self == Self::Phase { "phase" } else { "magnitude" }
    }

    pub(crate) fn output(self, input: Desc) -> Result<Desc, Error> {
        Error::check_shapes(self.name(), [input])?;
        if !input.depth.is_float() || input.channels != 2 {
            let needs = "2 channels (complex) of f16, f32 or f64 values".into();
            return Err(Error::Input { operation: self.name(), got: input, needs });
        }
        Ok(input.with_channels(1))
    }

    pub(crate) fn plan(self, input: Desc, target: &Target) -> Result<Plan, Error> {
        let function = PixelFunction {
            name: self.name(),
            labels: Vec::new(),
            template: "spectrum/polar.cl",
            extra: Extra { real: if input.depth == Depth::F64 { "double" } else { "float" } },
            variants: vec![("PHASE", self == Self::Phase)],
            parameters: Vec::new(),
            table: None,
            computes_in_f64: false,
        };
        function.plan(&Operands::packed(input, self.output(input)?), target)
    }
}
