//! The launches of an integral.

use radixel_graph::Error;
use radixel_graph::kernel::{Bound, KernelSpec, PlanBuilder, arguments_of, int4};
use radixel_plan::{Desc, Target};
use serde::Serialize;

use super::{ENOUGH_GROUPS, INTEGRAL, column_sum, columns, group_size};
use crate::transpose;

const GROUP_SIZE: usize = 256;
const BAND_ROWS: usize = 16;
/// Leaves room for two groups on a compute unit.
const MOST_LOCAL_MEMORY: usize = 96 << 10;

#[derive(Clone, Copy, Serialize)]
struct Context {
    rows: usize,
}

/// Bands of a short wide image would be too few, and too long.
pub(super) fn is_turned(Desc { width, height, batch, .. }: Desc) -> bool {
    height.div_ceil(BAND_ROWS) * batch < ENOUGH_GROUPS / 4 && width > 8192.max(8 * height)
}

pub(super) fn launch(
    builder: &mut PlanBuilder,
    from: Bound,
    to: Bound,
    is_squared: bool,
    target: &Target,
) -> Result<(), Error> {
    let Desc { width, height, channels, batch, .. } = from.desc;
    if is_turned(from.desc) {
        let mut turned =
            |Bound { desc, .. }| builder.scratch(desc.with_size(desc.height, desc.width));
        let (tall, sums) = (turned(from), turned(to));
        transpose::launch(builder, from, tall, target)?;
        launch(builder, tall, sums, is_squared, target)?;
        return transpose::launch(builder, sums, to, target);
    }

    let (group_size, sum_bytes) = (group_size(GROUP_SIZE, target), to.desc.depth.bytes());
    // A work-item takes a block, which is 4 pixels wide.
    let (blocks, band_rows) =
        (width.div_ceil(4), if channels == 1 { BAND_ROWS } else { BAND_ROWS / 2 });
    let bytes_for =
        |items: usize, rows: usize| (rows * (5 * items + 1) + items) * channels * sum_bytes;
    let local_memory = target.local_memory.min(MOST_LOCAL_MEMORY);
    let mut items =
        blocks.next_power_of_two().clamp(band_rows / 2, (group_size / 2).max(band_rows));
    while items > band_rows && bytes_for(items, band_rows) > local_memory {
        items /= 2;
    }
    let rows = band_rows.min(items);
    let bands_in_group = (group_size / 2 / items).min(local_memory / bytes_for(items, rows)).max(1);

    let (bands, quads) = (height.div_ceil(rows), columns(from.desc).div_ceil(4));
    let above = builder.scratch(to.desc.with_size(4 * quads, bands).with_channels(1));
    let (context, variants) = (Context { rows }, &[("SQUARED", is_squared)]);
    let (of, size) = (
        if is_squared { "of squares " } else { "" },
        vec![int4([columns(from.desc), height, 0, 0])],
    );
    let across = quads.next_power_of_two().min(group_size / 4).max(1);
    let totals = KernelSpec {
        name: "band_totals",
        label: format!("{of}by {across}x{rows}"),
        template: "sums/totals.cl",
        context,
        variants,
        images: [from, above].map(|image| image.desc.with_channels(1)),
        local_memory: 0,
        groups: [quads.div_ceil(across), bands.div_ceil(group_size / across), batch],
        group_size: [across, group_size / across, 1],
    };
    builder.launch(
        totals.render_fusing(builder.fusing(from, above))?,
        [arguments_of([from, above]), size.clone()].concat(),
    );
    column_sum::launch(builder, above, above, target)?;
    let integral = KernelSpec {
        name: INTEGRAL,
        label: format!("{of}by {items}x{rows}"),
        template: "sums/integral.cl",
        context,
        variants,
        images: [from.desc, to.desc],
        local_memory: bands_in_group * bytes_for(items, rows),
        groups: [1, bands.div_ceil(bands_in_group), batch],
        group_size: [items, bands_in_group, 1],
    };
    builder.launch(
        integral.render_fusing(builder.fusing(from, to))?,
        [arguments_of([from, to, above]), size].concat(),
    );
    Ok(())
}
