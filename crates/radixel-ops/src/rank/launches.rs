//! The launches of `rank/network.cl` and `rank/taps.cl`.

use radixel_graph::Error;
use radixel_graph::kernel::{
    Bound, FusionPoints, KernelSpec, PlanBuilder, arguments_of, int4, signed_int4,
};
use radixel_plan::{Argument, Constant, Desc, Target};
use serde::Serialize;
use serde_json::json;

use super::{Network, Source};

/// Neighbouring values that a work-item reads and writes.
const QUAD: usize = 4;
const GROUP_WIDTH: usize = 32;
const GROUP_HEIGHTS: [usize; 3] = [4, 2, 1];
/// A network's results down a column.
const ROWS: usize = 8;
/// A longer network makes one column, and runs four times.
const MAX_UNROLLED_NODES: usize = 1200;
/// With more, too few groups share a compute unit.
const MAX_TILE_BYTES: usize = 48 << 10;

/// One launch's images. They may differ in size, since a window's place is given apart.
#[derive(Clone, Copy)]
pub(crate) struct Pass {
    pub(crate) source: Source,
    pub(crate) from: Bound,
    pub(crate) to: Bound,
}

/// A window whose tile fits in local memory.
#[derive(Clone, Copy, Serialize)]
pub(crate) struct Tiled {
    /// The first pixel's tile starts at this value and this row.
    corner: [isize; 2],
    /// Values before the first tap, which put a tile on a whole quad.
    skew: usize,
    /// In quads, and in rows.
    tile: [usize; 2],
    group_height: usize,
}

/// A quad must be whole pixels to store.
pub(crate) fn fusion_points(image: Desc) -> FusionPoints {
    FusionPoints { loads: 1, stores: image.channels != 3 }
}

/// Small keys from two bands of rows share a word.
fn bands_of(image: Desc) -> usize {
    if image.depth.bytes() <= 2 { 2 } else { 1 }
}

impl Tiled {
    /// For a window of `size` pixels, which starts at `start` from its result.
    pub(crate) fn new(
        image: Desc,
        start: [isize; 2],
        size: [usize; 2],
        target: &Target,
    ) -> Option<Self> {
        let first = start[0] * image.channels as isize;
        let skew = first.rem_euclid(QUAD as isize) as usize;
        let quads = GROUP_WIDTH + (skew + (size[0] - 1) * image.channels).div_ceil(QUAD);
        let shapes = GROUP_HEIGHTS.map(|group_height| Self {
            corner: [first - skew as isize, start[1]],
            skew,
            tile: [quads, group_height * ROWS + size[1] - 1],
            group_height,
        });
        shapes.into_iter().find(|tiled| {
            tiled.bytes(image) <= target.local_memory.min(MAX_TILE_BYTES)
                && GROUP_WIDTH * tiled.group_height <= target.max_group_size.max(GROUP_WIDTH)
        })
    }

    fn bytes(self, image: Desc) -> usize {
        self.tile[0] * QUAD * self.tile[1] * image.depth.bytes().max(size_of::<u32>())
    }
}

impl Pass {
    /// `derive` gives the network for a block of so many values and rows.
    pub(crate) fn launch_network(
        self,
        builder: &mut PlanBuilder,
        target: &Target,
        (name, label): (&'static str, String),
        tiled: Tiled,
        derive: impl Fn([usize; 2]) -> Network,
    ) -> Result<(), Error> {
        let network = Some(derive([QUAD, ROWS]))
            .filter(|network| network.nodes.len() <= MAX_UNROLLED_NODES)
            .unwrap_or_else(|| derive([1, ROWS]));
        let columns = network.results.len() / ROWS;
        let spec = KernelSpec {
            name,
            label,
            template: "rank/network.cl",
            context: json!({ "tiled": tiled, "rows": ROWS, "columns": columns, "network": network }),
            variants: &[],
            images: [self.from.desc, self.to.desc],
            local_memory: tiled.bytes(self.from.desc),
            groups: self.groups(tiled.group_height * ROWS),
            group_size: [GROUP_WIDTH, tiled.group_height, 1],
        };
        self.launch(builder, target, spec, tiled.corner, Vec::new())
    }

    /// The least of the pixels at `offsets`, of which none goes left, and of the same pixel of an `earlier` result.
    pub(crate) fn launch_taps(
        self,
        builder: &mut PlanBuilder,
        target: &Target,
        offsets: &[[isize; 2]],
        earlier: Option<Bound>,
    ) -> Result<(), Error> {
        let group_height = target.group_size_up_to(8 * GROUP_WIDTH).div_ceil(GROUP_WIDTH);
        let table = offsets.iter().flatten().flat_map(|&offset| (offset as i32).to_le_bytes());
        let reach = |[right, top, bottom]: [isize; 3], &[x, y]: &[isize; 2]| {
            [right.max(x), top.min(y), bottom.max(y)]
        };
        let [right, top, bottom] = offsets.iter().fold([0; 3], reach);
        let mut own = arguments_of(earlier);
        own.extend([
            builder.table(table.collect()),
            signed_int4([offsets.len() as isize, right, top, bottom]),
        ]);
        let spec = KernelSpec {
            name: "erode_by_taps",
            label: if earlier.is_some() { "further".into() } else { String::new() },
            template: "rank/taps.cl",
            context: json!({ "has_earlier": earlier.is_some() }),
            variants: &[],
            images: [self.from.desc, self.to.desc],
            local_memory: 0,
            groups: self.groups(group_height),
            group_size: [GROUP_WIDTH, group_height, 1],
        };
        self.launch(builder, target, spec, [0, 0], own)
    }

    fn groups(self, band_rows: usize) -> [usize; 3] {
        let image = self.to.desc;
        let across = (image.width * image.channels).div_ceil(GROUP_WIDTH * QUAD);
        [across, image.height.div_ceil(band_rows * bands_of(image)), image.batch]
    }

    fn launch(
        self,
        builder: &mut PlanBuilder,
        target: &Target,
        spec: KernelSpec<'_, serde_json::Value>,
        [left, top]: [isize; 2],
        own: Vec<Argument>,
    ) -> Result<(), Error> {
        let Self { source: Source { keys, border, fill }, from, to } = self;
        let compares_pairs =
            target.inline_ptx && crate::nvidia::compares_pairs(target) && bands_of(to.desc) == 2;
        let spec = KernelSpec { variants: &[("COMPARES_PAIRS", compares_pairs)], ..spec };
        let mut kernel = spec.render_fusing(builder.fusing(from, to))?;
        kernel.requirements.inline_ptx = compares_pairs;
        let shared = vec![
            int4([from.desc.width, from.desc.height, border as usize, keys.is_reversed.into()]),
            signed_int4([to.desc.width as isize, to.desc.height as isize, left, top]),
            Argument::Constant(Constant::Ulong4(fill)),
        ];
        builder.launch(kernel, [arguments_of([from, to]), own, shared].concat());
        Ok(())
    }
}
