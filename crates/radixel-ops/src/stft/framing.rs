//! A signal as overlapping, windowed rows.

use radixel_graph::kernel::{Parameter, Step, work_type};
use radixel_graph::{Access, Error, Number, Operation, exactly};
use radixel_plan::{Constant, Depth, Desc};

use serde_json::json;

use super::{NAME, depth_for};
use crate::border::Border;
use crate::real_table::real_table;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Framing {
    /// As long as a row.
    pub(super) window: Vec<Number>,
    pub(super) hop: usize,
    /// The samples that are added on each side of the signal.
    pub(super) margin: usize,
    /// What they hold. A reflection reaches only as far as the signal is long.
    pub(super) border: Border,
}

impl Framing {
    /// Whether it can make the border of so many samples by itself.
    pub(super) fn makes_border(&self, samples: usize) -> bool {
        match self.border {
            Border::Constant | Border::Replicate => true,
            Border::Reflect | Border::Reflect101 => self.margin < samples,
            Border::Wrap => false,
        }
    }

    /// Of a step in either direction, which reads so many samples or rows.
    pub(super) fn parameters(&self, count: usize, depth: Depth) -> Vec<(&'static str, Parameter)> {
        let shape = [self.hop, self.margin, count, self.window.len()].map(|own| own as i32);
        let is_f64 = depth == Depth::F64;
        vec![
            ("shape", Parameter::Constant(Constant::Int4(shape))),
            ("window", Parameter::Table(work_type(is_f64), real_table(&self.window, is_f64))),
        ]
    }

    /// A weight for each of a row's values.
    #[cfg(feature = "native")]
    pub(super) fn weights<T: crate::dft::native::Real>(&self, channels: usize) -> Vec<T> {
        let each = |weight: &Number| std::iter::repeat_n(T::narrowed(weight.get()), channels);
        self.window.iter().flat_map(each).collect()
    }

    #[cfg(feature = "native")]
    fn compile<T: crate::dft::native::Real>(
        &self,
        input: Desc,
        output: Desc,
    ) -> radixel_graph::native::Compilation {
        use radixel_graph::native::{by_pixels, vectorised};

        let (&Self { hop, margin, border, .. }, weights) =
            (self, self.weights::<T>(input.channels));
        by_pixels(output, move |segment, values: &mut [T]| {
            let corner = [(segment.y * hop + segment.columns.start) as isize - margin as isize, 0];
            vectorised(
                #[inline(always)]
                || {
                    // SAFETY: nothing writes a segment's inputs.
                    unsafe {
                        crate::border::native::read(
                            segment.frame(0),
                            corner,
                            (border, [0.0; 4]),
                            values,
                        )
                    };
                    let weights = &weights[segment.columns.start * input.channels..];
                    values
                        .iter_mut()
                        .zip(weights)
                        .for_each(|(value, &weight)| *value = *value * weight);
                },
            );
        })
    }
}

// SAFETY: both forms read only the samples that exist, and a weight for each column.
unsafe impl Operation for Framing {
    fn name(&self) -> &str {
        NAME
    }

    fn outputs(&self, inputs: &[Desc]) -> Result<Vec<Desc>, Error> {
        let ([input], length) = (exactly(NAME, inputs)?, self.window.len());
        let needs = |needs| Err(Error::Input { operation: NAME, got: input, needs });
        if input.channels > 2 || input.height != 1 || !self.makes_border(input.width) {
            return needs("signals of 1 channel (real) or 2 (complex)".into());
        }
        let Some(slack) = (input.width + 2 * self.margin).checked_sub(length) else {
            return needs(format!("at least {length} samples, unless the windows are centred"));
        };
        let output = input.with_size(length, slack / self.hop + 1).with_depth(depth_for(input));
        Error::check_shapes(NAME, [input, output]).map(|()| vec![output])
    }

    fn step(&self, inputs: &[Desc]) -> Result<Option<Step>, Error> {
        Ok(Some(Step {
            parameters: self.parameters(inputs[0].width, depth_for(inputs[0])),
            labels: vec![format!("{:?}", self.border)],
            ..Step::new("framing", "stft/framing.cl", json!({ "border": self.border }))
        }))
    }

    fn access(&self, _inputs: &[Desc], _index: usize) -> Result<Access, Error> {
        Ok(Access::anywhere(1.0))
    }

    #[cfg(feature = "native")]
    fn native(&self, inputs: &[Desc]) -> radixel_graph::native::Compilation {
        match self.outputs(inputs)?[0] {
            output if output.depth == Depth::F64 => self.compile::<f64>(inputs[0], output),
            output => self.compile::<f32>(inputs[0], output),
        }
    }
}
