//! The usual case, which has a kernel that keeps the gradients in registers.

use radixel_graph::kernel::{KernelSpec, Lowering, int4, real4};
use radixel_graph::{Error, Graph, GraphBuilder, Operation, Tolerance, exactly};
use radixel_plan::{Depth, Desc};
use serde_json::json;

use super::{NAME, Ridges, TANGENTS, sobel_filters};
use crate::mask;

const GROUP_SIZE: usize = 128;
/// The columns and the rows of a work-item.
const RUN: usize = 8;
const ROWS: usize = 20;

/// The ridges of one channel of bytes, under Sobel's 3×3 filters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct RidgesOfGrey(pub(super) Ridges);

// SAFETY: coordinates are clamped to the view's parent, and each pixel is written by one work-item.
unsafe impl Operation for RidgesOfGrey {
    fn name(&self) -> &str {
        NAME
    }

    fn outputs(&self, inputs: &[Desc]) -> Result<Vec<Desc>, Error> {
        Ok(vec![mask::alone(NAME, inputs)?])
    }

    fn expand(&self, _inputs: &[Desc]) -> Result<Option<Graph>, Error> {
        let mut builder = GraphBuilder::new();
        let image = builder.input();
        let gradients = sobel_filters(3).map(|filter| builder.add(filter, [image]));
        let ridges = builder.add(self.0, gradients);
        Ok(Some(builder.finish([ridges])))
    }

    fn has_kernel(&self) -> bool {
        true
    }

    fn launch(&self, inputs: &[Desc], lowering: Lowering<'_>) -> Result<(), Error> {
        let Lowering { builder, target, .. } = lowering;
        let [image @ Desc { width, height, batch, .. }] = exactly(NAME, inputs)?;
        let (Ridges { low, high, is_euclidean }, group) =
            (self.0, target.group_size_up_to(GROUP_SIZE));
        let spec = KernelSpec {
            name: "canny_ridges_of_grey",
            label: if is_euclidean { "euclidean" } else { "" }.into(),
            template: "canny/of_grey.cl",
            context: json!({ "run": RUN, "rows": ROWS, "tangents": TANGENTS }),
            variants: &[("EUCLIDEAN", is_euclidean)],
            images: [image; 2],
            local_memory: 0,
            groups: [(width.div_ceil(RUN) * height.div_ceil(ROWS)).div_ceil(group), 1, batch],
            group_size: [group, 1, 1],
        };
        let thresholds = real4([low.into(), high.into(), 0.0, 0.0], Depth::F32);
        let rest = vec![builder.inputs[0].margins(), int4([width, height, 0, 0]), thresholds];
        builder.launch(spec.render()?, [builder.image_arguments(), rest].concat());
        Ok(())
    }

    #[cfg(feature = "native")]
    fn native(&self, inputs: &[Desc]) -> radixel_graph::native::Compilation {
        use radixel_graph::native::{Place, SequenceBuilder};

        let (mut steps, gradient) = (SequenceBuilder::default(), inputs[0].with_depth(Depth::I16));
        let [across, down] = sobel_filters(3)
            .map(|filter| steps.then(filter.native(inputs)?, &[Place::Input(0)], gradient));
        steps.push(self.0.native(&[gradient; 2])?, &[across?, down?], Place::Output(0));
        steps.finish()
    }

    fn tolerance(&self, _has_floats: bool) -> Tolerance {
        Tolerance::Exact
    }
}
