//! The launches of `sums/column_sum.cl`.

use radixel_graph::Error;
use radixel_graph::kernel::{Bound, KernelSpec, PlanBuilder, arguments_of, int4};
use radixel_plan::{Desc, Target};
use serde::Serialize;

use super::{COLUMN_SUM, ENOUGH_GROUPS, columns, group_size};

const GROUP_SIZE: usize = 512;
/// Narrower groups read too little of each row.
const LEAST_LANES: usize = 16;
/// For each work-item, in a slab.
const ROWS: usize = 8;
/// The work-items that a pass in bands aims for.
const BANDED_ITEMS: usize = 1 << 18;

#[derive(Serialize)]
struct Context {
    rows: usize,
}

/// `from` may be `to`.
pub(super) fn launch(
    builder: &mut PlanBuilder,
    from: Bound,
    to: Bound,
    target: &Target,
) -> Result<(), Error> {
    let (Desc { height, batch, .. }, group_size) = (from.desc, group_size(GROUP_SIZE, target));
    let items = height.div_ceil(ROWS).next_power_of_two().min(group_size.div_ceil(LEAST_LANES));
    let lanes = columns(from.desc).next_power_of_two().min(group_size / items);
    let (across, slab) = (columns(from.desc).div_ceil(lanes), items * ROWS);
    let walk_down = |builder: &mut PlanBuilder,
                     to: Bound,
                     band_rows: usize,
                     above: Option<Bound>,
                     is_totals| {
        let stage = if is_totals {
            "totals"
        } else if above.is_some() {
            "bands"
        } else {
            "whole"
        };
        let spec = KernelSpec {
            name: COLUMN_SUM,
            label: format!("{stage} by {lanes}x{items}"),
            template: "sums/column_sum.cl",
            context: Context { rows: ROWS },
            variants: &[("TOTALS", is_totals), ("BANDS", above.is_some())],
            images: [from, to].map(|image| image.desc.with_channels(1)),
            local_memory: 2 * items * lanes * to.desc.depth.bytes(),
            groups: [across, height.div_ceil(band_rows), batch],
            group_size: [lanes, items, 1],
        };
        let size = int4([columns(from.desc), height, band_rows, 0]);
        let images = arguments_of([from, to].into_iter().chain(above));
        builder
            .launch(spec.render_fusing(builder.fusing(from, to))?, [images, vec![size]].concat());
        Ok(())
    };
    if across * batch >= ENOUGH_GROUPS || height <= 8 * slab {
        return walk_down(builder, to, height, None, false);
    }
    let bands = BANDED_ITEMS.div_ceil(across * batch * lanes * items);
    let band_rows = height.div_ceil(bands).next_multiple_of(slab);
    let above = builder.scratch(to.desc.with_size(to.desc.width, height.div_ceil(band_rows)));
    walk_down(builder, above, band_rows, None, true)?;
    launch(builder, above, above, target)?;
    walk_down(builder, to, band_rows, Some(above), false)
}
