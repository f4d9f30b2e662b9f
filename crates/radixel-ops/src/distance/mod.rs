//! The distance to the nearest zero.

#[cfg(feature = "native")]
mod native;

use radixel_graph::kernel::{FusionPoints, KernelSpec, Lowering, arguments_of, int4};
use radixel_graph::{Error, Operation, Tolerance, TrialInput};
use radixel_plan::{Depth, Desc};
use serde_json::json;

use crate::mask;

const NAME: &str = "distance_transform";
/// So that every cost fits 32 bits.
const MAX_SIDE: usize = 1 << 15;
const NO_ZERO: u16 = u16::MAX;
/// A chamfer's cost of one pixel.
const UNIT: u32 = 1 << 16;
const GROUP_SIZE: usize = 128;
const COLUMNS_IN_A_GROUP: usize = 32;

/// OpenCV's `distanceTransform`: each pixel's distance to the nearest zero of a mask, as f32. With no zero it is 65535.
///
/// The mask is one channel of bytes, with sides of at most 32768. What lies beyond it is not zero.
///
/// ```
/// # use radixel::{Context, Depth, Desc, Distance};
/// # let cx = Context::auto();
/// let mask = cx.upload(&[0_u8, 9, 9, 9, 9, 9], Desc::new(3, 2, 1, Depth::U8))?;
/// assert_eq!(mask.apply(Distance::Manhattan)?.download::<f32>()?, [0.0, 1.0, 2.0, 1.0, 2.0, 3.0]);
/// # Ok::<(), radixel::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Distance {
    /// Exactly, as with `DIST_MASK_PRECISE`.
    Euclidean,
    /// |x| + |y|, which is `DIST_L1`.
    Manhattan,
    /// The greater of |x| and |y|, which is `DIST_C`.
    Chessboard,
    /// OpenCV's estimate of the Euclidean one by a 3×3 mask.
    Chamfer3,
    /// The same by a 5×5 mask.
    Chamfer5,
}

impl Distance {
    /// The costs of a step along an axis, of one along a diagonal, and of a knight's move.
    fn steps(self) -> Option<[u32; 3]> {
        let of_two = |straight, diagonal| Some([straight, diagonal, straight + diagonal]);
        match self {
            Self::Euclidean => None,
            Self::Manhattan => of_two(UNIT, 2 * UNIT),
            Self::Chessboard => of_two(UNIT, UNIT),
            Self::Chamfer3 => of_two(62587, 89738),
            Self::Chamfer5 => Some([UNIT, 91750, 143976]),
        }
    }
}

// SAFETY: a work-item has its own band of a column, and a group its own row, in which a barrier parts the rounds.
unsafe impl Operation for Distance {
    fn name(&self) -> &str {
        NAME
    }

    fn outputs(&self, inputs: &[Desc]) -> Result<Vec<Desc>, Error> {
        let image = mask::alone(NAME, inputs)?;
        if image.width.max(image.height) > MAX_SIDE {
            return Err(Error::Input {
                operation: NAME,
                got: image,
                needs: format!("sides of at most {MAX_SIDE}"),
            });
        }
        Ok(vec![image.with_depth(Depth::F32)])
    }

    fn fusion_points(&self, _inputs: &[Desc]) -> Result<FusionPoints, Error> {
        Ok(FusionPoints { loads: 1, stores: false })
    }

    fn launch(&self, inputs: &[Desc], lowering: Lowering<'_>) -> Result<(), Error> {
        let Lowering { builder, target, .. } = lowering;
        let (image @ Desc { width, height, .. }, source, result) =
            (inputs[0], builder.inputs[0], builder.outputs[0]);
        let [rises, nearest] = [(); 2].map(|()| builder.scratch(image.with_depth(Depth::U16)));
        let group = target.group_size_up_to(GROUP_SIZE);
        let across = group.min(COLUMNS_IN_A_GROUP);
        let spec = |name, template, images, groups| KernelSpec {
            name,
            label: String::new(),
            template,
            context: json!({}),
            variants: &[],
            images,
            local_memory: 0,
            groups: [groups, 1, image.batch],
            group_size: [group, 1, 1],
        };
        let (bands, groups) = (group / across, width.div_ceil(across));
        let columns = KernelSpec {
            local_memory: group * size_of::<[i32; 2]>(),
            group_size: [across, bands, 1],
            ..spec("column_distances", "distance/columns.cl", [image, rises.desc], groups)
        }
        .render_fusing(builder.fusing_inputs())?;
        let size = int4([width, height, height.div_ceil(bands), 0]);
        builder.launch(columns, [arguments_of([source, rises]), vec![size]].concat());
        let rows = KernelSpec {
            label: if *self == Self::Euclidean { "euclidean" } else { "chamfer" }.into(),
            variants: &[("EUCLIDEAN", *self == Self::Euclidean)],
            ..spec(NAME, "distance/rows.cl", [rises.desc, result.desc], height)
        }
        .render()?;
        let [straight, diagonal, knight] =
            self.steps().unwrap_or_default().map(|cost| cost as usize);
        let numbers =
            vec![int4([width, 1 << width.ilog2(), 0, 0]), int4([straight, diagonal, knight, 0])];
        builder.launch(rows, [arguments_of([rises, nearest, result]), numbers].concat());
        Ok(())
    }

    #[cfg(feature = "native")]
    fn native(&self, inputs: &[Desc]) -> radixel_graph::native::Compilation {
        native::compile(self.steps(), inputs[0])
    }

    fn tolerance(&self, _has_floats: bool) -> Tolerance {
        if *self == Self::Euclidean { Tolerance::Rounding } else { Tolerance::Exact }
    }

    fn trial_input(&self, _index: usize) -> TrialInput {
        TrialInput::Between(0.0, 40.0)
    }
}
