//! The squared magnitude of each bin.

use radixel_graph::kernel::Step;
use radixel_graph::{Error, exactly};
use radixel_plan::Desc;

use super::depth_for;
use crate::pointwise::{check_input, pointwise};

const NAME: &str = "power";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Power;

impl Power {
    fn title(&self) -> &'static str {
        NAME
    }

    fn output(&self, inputs: &[Desc]) -> Result<Desc, Error> {
        let [bins] = exactly(NAME, inputs)?;
        check_input(NAME, bins, bins.with_channels(2).with_depth(depth_for(bins)))?;
        Error::check_shapes(NAME, [bins]).map(|()| bins.with_channels(1))
    }

    fn to_step(self, _inputs: &[Desc], _output: Desc) -> Step {
        Step::new(NAME, "stft/power.cl", serde_json::Map::new())
    }

    #[cfg(feature = "native")]
    fn compile(&self, inputs: &[Desc], output: Desc) -> radixel_graph::native::Compilation {
        fn at<T: crate::dft::native::Real>(
            bins: Desc,
            output: Desc,
        ) -> radixel_graph::native::Compilation {
            crate::pointwise::native::by_values(
                [bins],
                output,
                #[inline(always)]
                |[parts]: [&[T]; 1], powers| {
                    for (power, &[re, im]) in powers.iter_mut().zip(parts.as_chunks().0) {
                        *power = re * re + im * im;
                    }
                },
            )
        }
        match output.depth {
            radixel_plan::Depth::F64 => at::<f64>(inputs[0], output),
            _ => at::<f32>(inputs[0], output),
        }
    }
}

pointwise!(Power, Rounding);
