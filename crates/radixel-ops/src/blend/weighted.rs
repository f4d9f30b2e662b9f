//! A weighted sum of two images.

use radixel_graph::kernel::{Step, needs_f64, work_constant, work_type};
use radixel_graph::{Error, Number, exactly};
use radixel_plan::{Depth, Desc};
use serde_json::json;

use crate::pointwise::{check_operand, pointwise};

const NAME: &str = "add_weighted";

/// `first · alpha + second · beta + gamma`, as OpenCV's `addWeighted`. Integer results round half to even and saturate.
///
/// The second input may have another depth, and may be one pixel or one frame.
///
/// ```
/// # use radixel::{AddWeighted, Context, Depth, Desc};
/// # let cx = Context::auto();
/// let [day, night] = [[200_u8, 100], [0, 20]].map(|values| cx.upload(&values, Desc::new(2, 1, 1, Depth::U8)));
/// assert_eq!(day?.add_weighted(&night?, AddWeighted::new(0.25, 0.75, 1.0))?.download::<u8>()?, [51, 41]);
/// # Ok::<(), radixel::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[must_use]
pub struct AddWeighted {
    /// Unless they are an input.
    weights: Option<[Number; 3]>,
    depth: Option<Depth>,
}

impl AddWeighted {
    /// By these weights.
    pub fn new(alpha: f64, beta: f64, gamma: f64) -> Self {
        Self { weights: Some([alpha, beta, gamma].map(Number::new)), depth: None }
    }

    /// The next average, from the last one and a new frame, as OpenCV's `accumulateWeighted`.
    pub fn running_average(rate: f64) -> Self {
        Self::new(1.0 - rate, rate, 0.0)
    }

    /// By a third input, whose three channels are alpha, beta and gamma. As one pixel, it can change between runs.
    pub fn of_input() -> Self {
        Self { weights: None, depth: None }
    }

    /// The output's depth. The default is the first input's.
    pub fn depth(self, depth: Depth) -> Self {
        Self { depth: Some(depth), ..self }
    }

    fn title(&self) -> &'static str {
        NAME
    }

    fn output(&self, inputs: &[Desc]) -> Result<Desc, Error> {
        let [first, second] = match self.weights {
            Some(_) => exactly(NAME, inputs)?,
            None => {
                let [first, second, weights] = exactly(NAME, inputs)?;
                check_operand(
                    NAME,
                    "weights",
                    weights,
                    first.with_channels(3).with_depth(weights.depth),
                )?;
                [first, second]
            }
        };
        check_operand(NAME, "a second input", second, first.with_depth(second.depth))?;
        let output = first.with_depth(self.depth.unwrap_or(first.depth));
        Error::check_shapes(NAME, [first, output]).map(|()| output)
    }

    fn to_step(self, inputs: &[Desc], output: Desc) -> Step {
        let is_f64 = works_in_f64(inputs, output);
        let constant = |[alpha, beta, gamma]: [Number; 3]| {
            work_constant([alpha.get(), beta.get(), gamma.get(), 0.0], is_f64)
        };
        Step {
            parameters: self
                .weights
                .map(|weights| ("weights", constant(weights)))
                .into_iter()
                .collect(),
            computes_in_f64: is_f64,
            ..Step::new(NAME, "blend/weighted.cl", json!({ "work": work_type(is_f64) }))
        }
    }

    #[cfg(feature = "native")]
    fn compile(&self, inputs: &[Desc], output: Desc) -> radixel_graph::native::Compilation {
        match works_in_f64(inputs, output) {
            true => native::compile::<f64>(self.weights, inputs, output),
            false => native::compile::<f32>(self.weights, inputs, output),
        }
    }
}

fn works_in_f64(inputs: &[Desc], output: Desc) -> bool {
    inputs.iter().chain([&output]).any(|image| needs_f64(image.depth))
}

pointwise!(AddWeighted, Rounding);

#[cfg(feature = "native")]
mod native {
    use radixel_graph::native::{Compilation, WorkType};

    use super::{Desc, NAME, Number, exactly};
    use crate::pointwise::native::{by_values, combine};

    #[inline(always)]
    fn sum<W: WorkType>(a: W, b: W, [alpha, beta, gamma]: [W; 3]) -> W {
        a.scaled(alpha, b.scaled(beta, gamma))
    }

    pub(super) fn compile<W: WorkType>(
        weights: Option<[Number; 3]>,
        inputs: &[Desc],
        output: Desc,
    ) -> Compilation {
        if let Some(weights) =
            weights.map(|weights| weights.map(|weight| W::narrowed(weight.get())))
        {
            return by_values(
                exactly(NAME, inputs)?,
                output,
                #[inline(always)]
                move |operands, results| combine(operands, results, move |a, b| sum(a, b, weights)),
            );
        }
        let is_one_pixel = (inputs[2].width, inputs[2].height) == (1, 1);
        by_values(
            exactly(NAME, inputs)?,
            output,
            #[inline(always)]
            move |[first, second, weights]: [&[W]; 3], results| {
                let weights = weights.as_chunks().0;
                if is_one_pixel {
                    let weights = weights[0];
                    return combine([first, second], results, move |a, b| sum(a, b, weights));
                }
                for (i, result) in results.iter_mut().enumerate() {
                    *result = sum(first[i], second[i], weights[i / output.channels]);
                }
            },
        )
    }
}
