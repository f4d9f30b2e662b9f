//! The length and the angle of complex values.

use radixel_plan::{Depth, Desc};
use serde::Serialize;

use crate::Error;
use crate::fusion::{Step, work_type};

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
    fn name(self) -> &'static str {
        if self == Self::Phase { "phase" } else { "magnitude" }
    }

    fn output(self, input: Desc) -> Result<Desc, Error> {
        Error::check_shapes(self.name(), [input])?;
        if !input.depth.is_float() || input.channels != 2 {
            let needs = "2 channels (complex) of f16, f32 or f64 values".into();
            return Err(Error::Input { operation: self.name(), got: input, needs });
        }
        Ok(input.with_channels(1))
    }

    pub(crate) fn step(self, input: Desc) -> Step {
        let step = Step::new(
            self.name(),
            "spectrum/polar.cl",
            Extra { real: work_type(input.depth == Depth::F64) },
        );
        Step { variants: vec![("PHASE", self == Self::Phase)], ..step }
    }
}
