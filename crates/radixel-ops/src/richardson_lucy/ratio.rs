//! The image over the blurred estimate.

use radixel_graph::kernel::{Step, work_constant};
use radixel_graph::{Error, Number, exactly};
use radixel_plan::{Depth, Desc};

use super::{NAME, depth_for};
use crate::pointwise::{check_input, pointwise};

/// scikit-image adds it to the divisor.
const EPSILON: f64 = 1e-12;

/// The divisor is the first input.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Ratio {
    pub(super) floor: Option<Number>,
}

impl Ratio {
    fn title(&self) -> &'static str {
        NAME
    }

    fn limits(self) -> [f64; 2] {
        [EPSILON, self.floor.map_or(f64::NEG_INFINITY, Number::get)]
    }

    fn output(&self, inputs: &[Desc]) -> Result<Desc, Error> {
        let [blurred, image] = exactly(NAME, inputs)?;
        Error::check_shapes(NAME, [blurred, image])?;
        check_input(NAME, blurred, image.with_depth(depth_for(image))).map(|()| blurred)
    }

    fn to_step(self, _inputs: &[Desc], output: Desc) -> Step {
        let [epsilon, floor] = self.limits();
        let limits = work_constant([epsilon, floor, 0.0, 0.0], output.depth == Depth::F64);
        Step {
            parameters: vec![("limits", limits)],
            ..Step::new("ratio", "richardson_lucy/ratio.cl", serde_json::Map::new())
        }
    }

    #[cfg(feature = "native")]
    fn compile(&self, inputs: &[Desc], output: Desc) -> radixel_graph::native::Compilation {
        let inputs = exactly(NAME, inputs)?;
        match output.depth {
            Depth::F64 => self.at::<f64>(inputs, output),
            _ => self.at::<f32>(inputs, output),
        }
    }

    #[cfg(feature = "native")]
    fn at<T: crate::dft::native::Real + PartialOrd>(
        self,
        inputs: [Desc; 2],
        output: Desc,
    ) -> radixel_graph::native::Compilation {
        use crate::pointwise::native::{by_values, combine};

        let [epsilon, floor] = self.limits().map(T::narrowed);
        by_values(
            inputs,
            output,
            #[inline(always)]
            move |spans, results| {
                combine(spans, results, move |blurred: T, value| {
                    if blurred + epsilon < floor { T::zero() } else { value / (blurred + epsilon) }
                })
            },
        )
    }
}

pointwise!(Ratio, Rounding);
