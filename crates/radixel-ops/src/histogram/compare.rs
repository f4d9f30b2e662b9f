//! How alike two histograms are.

use radixel_graph::kernel::{KernelSpec, Lowering, ValueType, int4, work_type};
use radixel_graph::{Error, Operation, TrialInput, exactly};
use radixel_plan::{Depth, Desc};
use serde::Serialize;
use serde_json::json;

const NAME: &str = "compare_hist";
const GROUP_SIZE: usize = 256;

/// OpenCV's `compareHist` of two inputs with one size and one channel, as one value for each frame.
///
/// Either may be one frame. The result is an f32, or an f64 if either input is.
///
/// ```
/// # use radixel::{CompareHist, Context, Depth, Desc};
/// # let cx = Context::auto();
/// let [a, b] = [[4_i32, 0, 1], [2, 2, 1]].map(|counts| cx.upload(&counts, Desc::new(3, 1, 1, Depth::I32)));
/// assert_eq!(cx.apply(CompareHist::Intersection, [&a?, &b?])?[0].download::<f32>()?, [3.0]);
/// # Ok::<(), radixel::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
#[must_use]
pub enum CompareHist {
    /// Pearson's, and 1 if either is flat.
    Correlation,
    /// Σ (a − b)² / a
    ChiSquare,
    /// Σ min(a, b)
    Intersection,
    /// The Hellinger distance, from 0 to 1.
    Bhattacharyya,
    /// Σ 2 (a − b)² / (a + b)
    SymmetricChiSquare,
    /// Σ a ln(a / b), with 1e-10 for a `b` of 0.
    KullbackLeibler,
}

// SAFETY: `outputs` makes sure that both have one size, and a group writes one value.
unsafe impl Operation for CompareHist {
    fn name(&self) -> &str {
        NAME
    }

    fn outputs(&self, inputs: &[Desc]) -> Result<Vec<Desc>, Error> {
        let [first, second] = exactly(NAME, inputs)?;
        Error::check_shapes(NAME, [first, second])?;
        let (batch, plane) = (first.batch.max(second.batch), first.with_channels(1));
        for got in [first, second] {
            if got != plane.with_depth(got.depth).with_batch(got.batch)
                || ![1, batch].contains(&got.batch)
            {
                let needs = format!(
                    "{}x{} counts in one channel, in 1 frame or {batch}",
                    first.width, first.height
                );
                return Err(Error::Input { operation: NAME, got, needs });
            }
        }
        let is_f64 = [first.depth, second.depth].contains(&Depth::F64);
        Ok(vec![Desc::new(1, 1, 1, if is_f64 { Depth::F64 } else { Depth::F32 }).with_batch(batch)])
    }

    fn launch(&self, inputs: &[Desc], lowering: Lowering<'_>) -> Result<(), Error> {
        let Lowering { builder, target, .. } = lowering;
        let (output, group) = (builder.outputs[0].desc, target.group_size_up_to(GROUP_SIZE));
        let real = work_type(output.depth == Depth::F64);
        let spec = KernelSpec {
            name: NAME,
            label: format!("{self:?} {}", inputs[1].depth),
            template: "histogram/compare.cl",
            context: json!({ "method": self, "real": real, "other": ValueType::of(inputs[1].depth) }),
            variants: &[],
            images: [inputs[0], output],
            local_memory: group * 4 * output.depth.bytes(),
            groups: [1, 1, output.batch],
            group_size: [group, 1, 1],
        };
        let size = int4([inputs[0].width, inputs[0].height, inputs[0].batch, inputs[1].batch]);
        builder.launch(spec.render()?, [builder.image_arguments(), vec![size]].concat());
        Ok(())
    }

    #[cfg(feature = "native")]
    fn native(&self, inputs: &[Desc]) -> radixel_graph::native::Compilation {
        native::compile(*self, [inputs[0], inputs[1]], self.outputs(inputs)?[0])
    }

    fn trial_input(&self, index: usize) -> TrialInput {
        // Both have one period, or their correlation would be nothing but rounding.
        let counts = [&[3.0, 90.0, 0.0, 17.0, 1.0], &[8.0, 40.0, 2.0, 0.0, 5.0]];
        TrialInput::Values(counts[index])
    }
}

#[cfg(feature = "native")]
mod native {
    use radixel_graph::native::{Compilation, by_segments, load_values, store_values};
    use radixel_plan::Desc;

    use super::CompareHist;

    pub(super) fn compile(method: CompareHist, inputs: [Desc; 2], output: Desc) -> Compilation {
        let Desc { width, height, .. } = inputs[0];
        by_segments(
            output,
            1,
            [8 * inputs[0].bytes(), 2 * width],
            move |segment, result: &mut [u8], rows: &mut [f64]| {
                let mut sums = |terms: &dyn Fn(f64, f64) -> [f64; 3]| {
                    (0..height).fold([0.0; 3], |sums, y| {
                        let (first, second) = rows.split_at_mut(width);
                        load_values(inputs[0].depth, segment.row(0, y), first);
                        load_values(inputs[1].depth, segment.row(1, y), second);
                        let all = first.iter().zip(&*second).map(|(&a, &b)| terms(a, b));
                        all.fold(sums, |sums, own| std::array::from_fn(|i| sums[i] + own[i]))
                    })
                };
                let is_zero = |value: f64| value.abs() <= f64::EPSILON;
                let ratio = |difference: f64, base: f64| {
                    if is_zero(base) { 0.0 } else { difference * difference / base }
                };
                let term = |a: f64, b: f64| match method {
                    CompareHist::Correlation => 0.0,
                    CompareHist::ChiSquare => ratio(a - b, a),
                    CompareHist::Intersection => a.min(b),
                    CompareHist::Bhattacharyya => (a * b).sqrt(),
                    CompareHist::SymmetricChiSquare => 2.0 * ratio(a - b, a + b),
                    CompareHist::KullbackLeibler if is_zero(a) => 0.0,
                    CompareHist::KullbackLeibler => {
                        a * (a / if is_zero(b) { 1e-10 } else { b }).ln()
                    }
                };
                let [first, second, total] = sums(&|a, b| [a, b, term(a, b)]);
                let value = match method {
                    CompareHist::Correlation => {
                        let [x, y] = [first, second].map(|sum| sum / (width * height) as f64);
                        let [xx, yy, xy] =
                            sums(&|a, b| [(a - x) * (a - x), (b - y) * (b - y), (a - x) * (b - y)]);
                        if xx > 0.0 && yy > 0.0 { xy / (xx.sqrt() * yy.sqrt()) } else { 1.0 }
                    }
                    CompareHist::Bhattacharyya => {
                        let scale =
                            if first * second > 0.0 { (first * second).sqrt() } else { 1.0 };
                        (1.0 - total / scale).max(0.0).sqrt()
                    }
                    _ => total,
                };
                store_values(output.depth, &[value], result);
            },
        )
    }
}
