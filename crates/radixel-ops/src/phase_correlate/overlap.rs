//! A Hann window over what two volumes have in common.

use radixel_graph::kernel::{KernelSpec, Lowering, int4};
use radixel_graph::{Error, Operation, exactly};
use radixel_plan::{Depth, Desc};
use serde_json::json;

use super::NAME;
use super::volume::SHIFT;
use crate::pointwise::check_input;
use crate::spectrum::grid;

/// From one of the volumes, and the shift between them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Overlap {
    /// Whether it is the second.
    pub(super) is_moved: bool,
}

// SAFETY: each value is read and written at one place, and the shift is never used as an index.
unsafe impl Operation for Overlap {
    fn name(&self) -> &str {
        NAME
    }

    fn outputs(&self, inputs: &[Desc]) -> Result<Vec<Desc>, Error> {
        let [volume, shift] = exactly(NAME, inputs)?;
        check_input(NAME, volume, volume.with_channels(1).with_depth(Depth::F32))?;
        check_input(NAME, shift, SHIFT).map(|()| vec![volume])
    }

    fn launch(&self, inputs: &[Desc], lowering: Lowering<'_>) -> Result<(), Error> {
        let (Lowering { builder, target, .. }, volume) = (lowering, inputs[0]);
        let [groups, group_size] = grid(volume.width, volume, target);
        let spec = KernelSpec {
            name: "phase_correlate_overlap",
            label: String::new(),
            template: "phase_correlate/overlap.cl",
            context: json!({}),
            variants: &[],
            images: [volume; 2],
            local_memory: 0,
            groups,
            group_size,
        };
        let size = vec![int4([volume.width, volume.height, volume.batch, self.is_moved.into()])];
        builder.launch(spec.render()?, [builder.image_arguments(), size].concat());
        Ok(())
    }

    #[cfg(feature = "native")]
    fn native(&self, inputs: &[Desc]) -> radixel_graph::native::Compilation {
        let (volume, sign) = (inputs[0], if self.is_moved { 1.0 } else { -1.0 });
        let sides = [volume.width, volume.height, volume.batch];
        radixel_graph::native::by_pixels(volume, move |segment, results: &mut [f32]| {
            let weight = |axis: usize, at: usize| {
                let shift = sign * segment.row::<f32>(1, 0)[axis];
                let share = (at as f32 + 0.5 - shift.max(0.0))
                    / (sides[axis] as f32 - shift.abs()).max(1.0);
                (std::f32::consts::PI * share.clamp(0.0, 1.0)).sin().powi(2)
            };
            let (values, outer) =
                (segment.row::<f32>(0, segment.y), weight(1, segment.y) * weight(2, segment.frame));
            for (result, x) in results.iter_mut().zip(segment.columns.clone()) {
                *result = values[x] * weight(0, x) * outer;
            }
        })
    }
}
