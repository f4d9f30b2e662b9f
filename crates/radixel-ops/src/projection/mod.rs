//! A volume's frames as one.

#[cfg(feature = "native")]
mod native;

use radixel_graph::kernel::{KernelSpec, Lowering, int4, needs_f64, work_type};
use radixel_graph::{Error, Halo, Operation, Tolerance, exactly};
use radixel_plan::{Depth, Desc};
use serde_json::json;

use crate::spectrum::grid;

const NAME: &str = "projection";

/// One frame that holds a statistic of each value over all frames, such as a maximum intensity projection.
///
/// An extreme has the input's depth, and passes over NaN. A sum or a mean is f32, or f64 for i32, i64 and f64.
///
/// ```
/// # use radixel::{Context, Depth, Desc, Project};
/// # let cx = Context::auto();
/// let volume = cx.upload(&[1_u8, 9, 4, 2], Desc::new(2, 1, 1, Depth::U8).with_batch(2))?;
/// assert_eq!(volume.apply(Project::max())?.download::<u8>()?, [4, 9]);
/// assert_eq!(volume.apply(Project::mean())?.download::<f32>()?, [2.5, 5.5]);
/// # Ok::<(), radixel::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[must_use]
pub struct Project {
    statistic: Statistic,
    depth: Option<Depth>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Statistic {
    Max,
    Min,
    Sum,
    Mean,
}

impl Project {
    /// The greatest.
    pub fn max() -> Self {
        Self { statistic: Statistic::Max, depth: None }
    }

    /// The least.
    pub fn min() -> Self {
        Self { statistic: Statistic::Min, depth: None }
    }

    /// The sum, whose error does not grow with the number of frames.
    pub fn sum() -> Self {
        Self { statistic: Statistic::Sum, depth: None }
    }

    /// The mean.
    pub fn mean() -> Self {
        Self { statistic: Statistic::Mean, depth: None }
    }

    /// Of a sum or a mean. Integers round half to even and saturate.
    pub fn depth(self, depth: Depth) -> Self {
        Self { depth: Some(depth), ..self }
    }

    fn is_extreme(self) -> bool {
        matches!(self.statistic, Statistic::Max | Statistic::Min)
    }
}

// SAFETY: a work-item reads its own value of each frame, and writes that of the result.
unsafe impl Operation for Project {
    fn name(&self) -> &str {
        NAME
    }

    fn outputs(&self, inputs: &[Desc]) -> Result<Vec<Desc>, Error> {
        let [input] = exactly(NAME, inputs)?;
        let depth = match (self.is_extreme(), self.depth) {
            (true, None) => input.depth,
            (true, Some(_)) => {
                let conflict = "an extreme has the depth of its input";
                return Err(Error::Options { operation: NAME, conflict });
            }
            (false, None) if needs_f64(input.depth) => Depth::F64,
            (false, depth) => depth.unwrap_or(Depth::F32),
        };
        let output = input.with_batch(1).with_depth(depth);
        Error::check_shapes(NAME, [input, output]).map(|()| vec![output])
    }

    fn launch(&self, inputs: &[Desc], lowering: Lowering<'_>) -> Result<(), Error> {
        let Lowering { builder, target, .. } = lowering;
        let (input, output) = (inputs[0], builder.outputs[0].desc);
        let is_f64 = !self.is_extreme() && (needs_f64(input.depth) || needs_f64(output.depth));
        let values = input.width * input.channels;
        let [groups, group_size] = grid(values, output, target);
        let statistic = format!("{:?}", self.statistic).to_lowercase();
        let spec = KernelSpec {
            name: NAME,
            label: statistic.clone(),
            template: "projection/kernel.cl",
            context: json!({ "real": work_type(is_f64), "statistic": statistic }),
            variants: &[("EXTREME", self.is_extreme())],
            images: [input, output].map(|image| image.with_channels(1)),
            local_memory: 0,
            groups,
            group_size,
        };
        let size = vec![int4([values, input.height, input.batch, 0])];
        builder.launch(spec.render_with_f64(is_f64)?, [builder.image_arguments(), size].concat());
        Ok(())
    }

    fn halo(&self, _inputs: &[Desc], _index: usize) -> Result<Option<Halo>, Error> {
        Ok(Some(Halo { frames: usize::MAX, ..Halo::of([0, 0]) }))
    }

    #[cfg(feature = "native")]
    fn native(&self, inputs: &[Desc]) -> radixel_graph::native::Compilation {
        native::compile(self.statistic, inputs[0], self.outputs(inputs)?[0])
    }

    fn tolerance(&self, _has_floats: bool) -> Tolerance {
        if self.is_extreme() { Tolerance::Exact } else { Tolerance::Rounding }
    }
}
