//! Column sums and integrals.
//!
//! Both cut a tall image into segments of rows: one launch totals each segment's columns, a column
//! sum of those gives what lies above each segment, and a last launch finishes from there.

mod operation;

pub use operation::{ColumnSum, Integral, Summation};
use radixel_plan::{Desc, Plan, Target};
use serde::Serialize;

use crate::plan_builder::{Bound, Draft, PlanBuilder, arguments_of, int4};
use crate::{Error, transpose, tune};

pub(crate) const COLUMN_SUM: &str = "column_sum";
pub(crate) const INTEGRAL: &str = "integral";

/// About as many groups as a large GPU has compute units.
const ENOUGH_GROUPS: usize = 100;
/// What a pass in segments aims for.
const SEGMENTED_ITEMS: usize = 1 << 18;
const GROUP_SIZE: usize = 512;

#[derive(Serialize)]
struct Context {
    rows: usize,
}

struct Planner<'a> {
    builder: PlanBuilder,
    target: &'a Target,
}

pub(crate) fn plan(sum: Summation, target: &Target) -> Result<Plan, Error> {
    let mut planner = Planner { builder: PlanBuilder::default(), target };
    let (from, to) = (planner.builder.input(sum.input), planner.builder.output(sum.output));
    match sum.is_integral {
        true => planner.integral(from, to, sum.is_squared)?,
        false => planner.column_sum(from, to)?,
    }
    planner.builder.finish_for(sum.name(), target, sum.input == sum.output)
}

/// The work-items of `column_sum.cl`.
#[derive(Clone, Copy)]
struct Walk {
    lanes: usize,
    items: usize,
    rows: usize,
}

enum Stage {
    Whole,
    Totals { is_squared: bool },
    Segments { above: Bound },
}

fn columns(desc: Desc) -> usize {
    desc.width * desc.channels
}

impl Planner<'_> {
    fn group_size(&self) -> usize {
        tune("GS", GROUP_SIZE).min(1 << self.target.max_group_size.ilog2())
    }

    /// `from` may be `to`.
    fn column_sum(&mut self, from: Bound, to: Bound) -> Result<(), Error> {
        let Desc { height, batch, .. } = from.desc;
        let rows = tune("CR", 8);
        let items = height
            .div_ceil(rows)
            .next_power_of_two()
            .min(tune("CI", 32))
            .min(self.group_size().div_ceil(16));
        let lanes = columns(from.desc).next_power_of_two().min(self.group_size() / items);
        let (walk, slab) = (Walk { lanes, items, rows }, items * rows);
        let groups = columns(from.desc).div_ceil(lanes) * batch;
        if groups >= ENOUGH_GROUPS || height <= 8 * slab {
            return self.walk_down(from, to, walk, height, Stage::Whole);
        }
        let segments = SEGMENTED_ITEMS.div_ceil(groups * lanes * items);
        let segment_rows = height.div_ceil(segments).next_multiple_of(slab);
        let above = self.sums_above(from, to.desc, walk, segment_rows, false)?;
        self.walk_down(from, to, walk, segment_rows, Stage::Segments { above })
    }

    /// Row `i` of the result sums the columns to the end of segment `i`.
    fn sums_above(
        &mut self,
        from: Bound,
        sums: Desc,
        walk: Walk,
        segment_rows: usize,
        is_squared: bool,
    ) -> Result<Bound, Error> {
        let above = self
            .builder
            .scratch(sums.with_size(from.desc.width, from.desc.height.div_ceil(segment_rows)));
        self.walk_down(from, above, walk, segment_rows, Stage::Totals { is_squared })?;
        self.column_sum(above, above)?;
        Ok(above)
    }

    fn walk_down(
        &mut self,
        from: Bound,
        to: Bound,
        walk: Walk,
        segment_rows: usize,
        stage: Stage,
    ) -> Result<(), Error> {
        let (Walk { lanes, items, rows }, Desc { height, batch, .. }) = (walk, from.desc);
        let (label, above) = match stage {
            Stage::Whole => ("whole", None),
            Stage::Totals { is_squared: false } => ("totals", None),
            Stage::Totals { is_squared: true } => ("totals of squares", None),
            Stage::Segments { above } => ("segments", Some(above)),
        };
        let draft = Draft {
            name: COLUMN_SUM,
            label: format!("{label} by {lanes}x{items}"),
            template: "sums/column_sum.cl",
            context: Context { rows },
            variants: &[
                ("TOTALS", matches!(stage, Stage::Totals { .. })),
                ("SQUARED", matches!(stage, Stage::Totals { is_squared: true })),
                ("SEGMENTS", above.is_some()),
            ],
            // Channels are just more columns.
            images: [from, to].map(|image| image.desc.with_channels(1)),
            local_memory: 2 * items * lanes * to.desc.depth.bytes(),
            groups: [columns(from.desc).div_ceil(lanes), height.div_ceil(segment_rows), batch],
            group_size: [lanes, items, 1],
        };
        let size = int4([columns(from.desc), height, segment_rows, 0]);
        let images = arguments_of([from, to].into_iter().chain(above));
        self.builder.launch(draft.render()?, [images, vec![size]].concat());
        Ok(())
    }

    fn integral(&mut self, from: Bound, to: Bound, is_squared: bool) -> Result<(), Error> {
        let Desc { width, height, channels, batch, .. } = from.desc;
        let band_rows = tune("IR", 16);
        // Bands of a short wide image would be too few, and too long.
        if height.div_ceil(band_rows) * batch < ENOUGH_GROUPS / 4 && width > 8192.max(8 * height) {
            let mut turned = |image: Bound| {
                self.builder.scratch(image.desc.with_size(image.desc.height, image.desc.width))
            };
            let (tall, sums) = (turned(from), turned(to));
            transpose::launch(&mut self.builder, from, tall, self.target)?;
            self.integral(tall, sums, is_squared)?;
            return transpose::launch(&mut self.builder, sums, to, self.target);
        }

        let bytes_for =
            |lanes: usize, rows: usize| (rows * (lanes + 1) + lanes) * to.desc.depth.bytes();
        let mut pixels = width.next_power_of_two().clamp(
            4,
            (tune("IP", 512).min(self.target.max_group_size) / channels.next_power_of_two()).max(4),
        );
        while pixels > 4 && bytes_for(pixels * channels, band_rows) > self.target.local_memory {
            pixels /= 2;
        }
        let (lanes, rows) = (pixels * channels, band_rows.min(pixels));
        let bands = (128 / lanes).max(1);

        let totals = Walk {
            lanes: columns(from.desc).next_power_of_two().min(self.group_size()).min(256),
            items: 1,
            rows,
        };
        let above = self.sums_above(from, to.desc, totals, rows, is_squared)?;
        let draft = Draft {
            name: INTEGRAL,
            label: format!("{}by {pixels}x{rows}", if is_squared { "of squares " } else { "" }),
            template: "sums/integral.cl",
            context: Context { rows },
            variants: &[("SQUARED", is_squared)],
            images: [from.desc, to.desc],
            local_memory: bands * bytes_for(lanes, rows),
            groups: [1, height.div_ceil(rows * bands), batch],
            group_size: [lanes, bands, 1],
        };
        let size = int4([columns(from.desc), height, 0, 0]);
        self.builder
            .launch(draft.render()?, [arguments_of([from, to, above]), vec![size]].concat());
        Ok(())
    }
}
