//! The launches of `filter/window_sum.cl` for one axis of a box filter.

use radixel_graph::Error;
use radixel_graph::kernel::{Bound, KernelSpec, PlanBuilder, ValueType, arguments_of, work_type};
use radixel_plan::{Depth, Desc, Target};
use serde::Serialize;

use super::Pass;

const BLOCK: usize = 32;
const GROUP_SIZE: usize = 128;

#[derive(Serialize)]
struct Context {
    run: usize,
    across: usize,
    real: &'static str,
    sums: ValueType,
}

/// Sums `window` rows of `pass.from` into each column of `pass.to`.
pub(super) fn launch(
    builder: &mut PlanBuilder,
    pass: Pass<'_>,
    window: usize,
    target: &Target,
) -> Result<(), Error> {
    let Desc { width: outputs, height: columns, channels, batch, .. } = pass.to.desc;
    let float = pass.filtering.arithmetic.float();
    let block_sums = (window >= 2 * BLOCK).then(|| {
        let rows = outputs.div_ceil(BLOCK) + window / BLOCK;
        builder.scratch(pass.to.desc.with_size(columns, rows).with_depth(float))
    });
    let run = (1 << window.ilog2()).min(BLOCK);
    // Half as many of f64 fill the same tile.
    let items = target.group_size_up_to(GROUP_SIZE * size_of::<f32>() / float.bytes());
    let across = 1 << (items / channels).clamp(1, BLOCK).ilog2();
    let blocks = (items / (across * channels)).max(1);
    let mut launch = |to: Bound, outputs: usize, reads: Option<Bound>, label: String| {
        let is_first = block_sums.is_some() && reads.is_none();
        let spec = KernelSpec {
            name: "window_sum",
            label,
            template: "filter/window_sum.cl",
            context: Context {
                run,
                across,
                real: work_type(float == Depth::F64),
                sums: ValueType::of(float),
            },
            variants: &[("BLOCK_SUMS", is_first), ("READS_BLOCK_SUMS", reads.is_some())],
            images: [pass.from.desc, to.desc],
            local_memory: across * channels * (BLOCK * blocks + 1) * float.bytes(),
            groups: [columns.div_ceil(across), outputs.div_ceil(BLOCK * blocks), batch],
            group_size: [across * channels, blocks, 1],
        };
        let images = arguments_of([pass.from, to].into_iter().chain(reads));
        builder.launch(
            spec.render()?,
            [images, pass.arguments(outputs, [columns, window]).into()].concat(),
        );
        Ok(())
    };
    match block_sums {
        Some(sums) => {
            launch(sums, sums.desc.height * BLOCK, None, "of blocks".into())?;
            launch(pass.to, outputs, Some(sums), "by blocks".into())
        }
        None => launch(pass.to, outputs, None, format!("by runs of {run}")),
    }
}
