//! Overlapping rows as the signal that explains them best (Griffin and Lim).

use radixel_graph::kernel::Step;
use radixel_graph::{Access, Error, Operation, exactly};
use radixel_plan::{Depth, Desc};
use serde_json::json;

use super::framing::Framing;
use crate::pointwise::check_input;

const NAME: &str = "istft";

/// Each sample is its windowed values' sum, over that of their weights' squares.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct OverlapAdd {
    pub(super) framing: Framing,
    pub(super) samples: usize,
}

/// A sum of squares that is no greater divides nothing.
fn tiny(depth: Depth) -> f64 {
    if depth == Depth::F64 { f64::MIN_POSITIVE } else { f32::MIN_POSITIVE.into() }
}

#[cfg(feature = "native")]
impl OverlapAdd {
    fn compile<T: crate::dft::native::Real + PartialOrd>(
        &self,
        input: Desc,
        output: Desc,
    ) -> radixel_graph::native::Compilation {
        const SPAN: usize = 4096;
        let (&Framing { hop, margin, .. }, channels) = (&self.framing, input.channels);
        let (weights, tiny) = (self.framing.weights::<T>(channels), T::narrowed(tiny(input.depth)));
        let costs = [input.bytes(), SPAN * channels];
        radixel_graph::native::by_segments(
            output,
            SPAN,
            costs,
            move |segment, sums: &mut [T], squares: &mut [T]| {
                let (start, end) = (segment.columns.start + margin, segment.columns.end + margin);
                sums.fill(T::zero());
                squares.fill(T::zero());
                let first = (start + hop).saturating_sub(input.width) / hop;
                for y in first..input.height.min(end.div_ceil(hop)) {
                    let from = start.max(y * hop);
                    let (skipped, into) = ((from - y * hop) * channels, (from - start) * channels);
                    let own = segment.row::<T>(0, y).iter().zip(&weights).skip(skipped);
                    for ((sum, square), (&value, &weight)) in
                        sums[into..].iter_mut().zip(&mut squares[into..]).zip(own)
                    {
                        (*sum, *square) =
                            (value.weighed(weight, *sum), weight.weighed(weight, *square));
                    }
                }
                for (sum, &square) in sums.iter_mut().zip(&*squares) {
                    *sum = if square > tiny { *sum / square } else { *sum };
                }
            },
        )
    }
}

// SAFETY: both forms read only the rows that exist, within the window's length.
unsafe impl Operation for OverlapAdd {
    fn name(&self) -> &str {
        NAME
    }

    fn outputs(&self, inputs: &[Desc]) -> Result<Vec<Desc>, Error> {
        let [input] = exactly(NAME, inputs)?;
        let rows = input.with_size(self.framing.window.len(), input.height);
        check_input(NAME, input, rows.with_depth(super::depth_for(input)))?;
        let output = input.with_size(self.samples, 1);
        Error::check_shapes(NAME, [input, output]).map(|()| vec![output])
    }

    fn step(&self, inputs: &[Desc]) -> Result<Option<Step>, Error> {
        let Desc { height, depth, .. } = inputs[0];
        Ok(Some(Step {
            parameters: self.framing.parameters(height, depth),
            spreads: true,
            ..Step::new("overlap_add", "stft/overlap_add.cl", json!({ "tiny": tiny(depth) }))
        }))
    }

    fn access(&self, _inputs: &[Desc], _index: usize) -> Result<Access, Error> {
        Ok(Access::anywhere(self.framing.window.len().div_ceil(self.framing.hop) as f64))
    }

    #[cfg(feature = "native")]
    fn native(&self, inputs: &[Desc]) -> radixel_graph::native::Compilation {
        match self.outputs(inputs)?[0] {
            output if output.depth == Depth::F64 => self.compile::<f64>(inputs[0], output),
            output => self.compile::<f32>(inputs[0], output),
        }
    }
}
