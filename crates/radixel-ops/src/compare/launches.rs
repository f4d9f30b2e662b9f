//! The launches of a comparison.
//!
//! `compare_pixels` finds the pixels that differ and asks the metric about each. Every group writes
//! a tally, and `compare_total` merges those in a fixed order.

use std::ops::Range;

use radixel_graph::Error;
use radixel_graph::kernel::{Bound, KernelSpec, PlanBuilder, arguments_of, int4};
use radixel_plan::{Argument, Constant, Depth, Desc, Target};

use super::context::{
    BLUR_ROWS, BlurContext, PairContext, SSIM_ROWS, SSIM_RUN, run, ssim_columns, variants,
};
use super::{Comparison, Kind, Strip, Tally, perceptual, pixelmatch, ssim, widened};

/// Where a device allows them.
const GROUP: [usize; 2] = [64, 4];
const SSIM_LANES: usize = 128;
/// SSIM's windows need this many.
const LEAST_ITEMS: usize = 32;
/// The groups that stride over an image. More would only make more tallies to merge.
const SCANNING_GROUPS: usize = 2048;
/// For `exact`, whose groups all take as long: as many as an H100 runs at once.
const EVEN_GROUPS: usize = 660;
/// Yee's levels are made for as many rows at a time as fit in about this.
const LEVELS_BYTES: usize = 256 << 20;

pub(crate) fn launch(
    comparison: &Comparison,
    builder: &mut PlanBuilder,
    target: &Target,
) -> Result<(), Error> {
    let (pair, outputs) = (arguments_of(builder.inputs.clone()), builder.outputs.clone());
    // Its height is set once the launches are known.
    let partial = builder.scratch(Tally::DESC);
    let items = target.group_size_up_to(GROUP[0] * GROUP[1]).max(LEAST_ITEMS);
    let (group, ssim_lanes) =
        ([items.min(GROUP[0]), items.div_ceil(GROUP[0]), 1], items.min(SSIM_LANES));
    let mut planner = Planner {
        comparison,
        builder,
        group,
        ssim_lanes,
        pair,
        mask: outputs.get(1).copied(),
        partial,
        tallies: 0,
    };
    let judged = &comparison.strip.judged;
    match comparison.metric.kind {
        Kind::Exact | Kind::Psnr => planner.scan(judged, Vec::new())?,
        Kind::Pixelmatch | Kind::PixelmatchYiq => planner.pixelmatch()?,
        Kind::Perceptual => planner.perceptual()?,
        Kind::Ssim => planner.scan(judged, Vec::new()).and_then(|()| planner.ssim())?,
    }
    planner.total(outputs[0])
}

struct Planner<'a> {
    comparison: &'a Comparison,
    builder: &'a mut PlanBuilder,
    group: [usize; 3],
    ssim_lanes: usize,
    /// The inputs, as `compare/parameters.cl` declares them.
    pair: Vec<Argument>,
    mask: Option<Bound>,
    /// A tally for each group, in rows.
    partial: Bound,
    tallies: usize,
}

impl Planner<'_> {
    fn pixelmatch(&mut self) -> Result<(), Error> {
        let settings = pixelmatch::Settings::of(self.comparison.metric);
        let tables =
            self.table(&[&pixelmatch::TABLES.light[..], &pixelmatch::TABLES.cube_root].concat());
        let settings = Constant::Float4([settings.limit, settings.includes_aa.into(), 0.0, 0.0]);
        self.scan(&self.comparison.strip.judged, vec![tables, Argument::Constant(settings)])
    }

    fn perceptual(&mut self) -> Result<(), Error> {
        let &Comparison { width, ref strip, .. } = self.comparison;
        let (count, reach) =
            (perceptual::levels(width, strip.height), perceptual::reach(width, strip.height));
        let row = Desc::new(width, 1, 2, Depth::F32).with_batch(count);
        let rows = (LEVELS_BYTES / row.bytes()).max(4 * reach + 1);
        let levels =
            self.builder.scratch(row.with_size(width, strip.held.len().min(rows + 2 * reach)));
        // A table cannot be empty.
        let bands = [perceptual::bands(width, strip.height), vec![[0.0; 2]]].concat();
        let bands = self.table(bands.as_flattened());
        for part in strip.split(rows, reach) {
            (0..count).try_for_each(|level| self.level(levels, &part, level))?;
            let place = int4([part.held.start, count, 0, 0]);
            self.scan(&part.judged, [arguments_of([levels]), vec![place, bands]].concat())?;
        }
        Ok(())
    }

    /// Makes the rows of a level that the later ones need.
    fn level(&mut self, levels: Bound, part: &Strip, level: usize) -> Result<(), Error> {
        let reach = perceptual::BLUR_RADIUS * (levels.desc.batch - 1 - level);
        let rows = widened(&part.judged, reach, part.height);
        let (across, place) = (
            levels.desc.width.div_ceil(self.group[0]),
            [rows.start, rows.end, part.held.start, level],
        );
        let own = [arguments_of([levels]), vec![int4(place)]].concat();
        if level == 0 {
            let groups = [across, rows.len().div_ceil(self.group[1]), 1];
            return self.on_pair(
                "compare_lightness",
                "compare/lightness.cl",
                groups,
                (self.group, 0),
                own,
            );
        }
        let spec = KernelSpec {
            name: "compare_blur",
            label: String::new(),
            template: "compare/blur.cl",
            context: BlurContext { rows: BLUR_ROWS, weights: perceptual::BLUR },
            variants: &[],
            images: [levels.desc; 2],
            local_memory: 0,
            groups: [across, rows.len().div_ceil(self.group[1] * BLUR_ROWS), 1],
            group_size: self.group,
        };
        self.builder.launch(spec.render()?, [own, vec![self.size()]].concat());
        Ok(())
    }

    fn ssim(&mut self) -> Result<(), Error> {
        let &Comparison { width, ref strip, .. } = self.comparison;
        let (columns, rows) =
            (ssim::centres(&(0..width), width), ssim::centres(&strip.judged, strip.height));
        if rows.is_empty() {
            return Ok(());
        }
        let channels = ssim::channels(self.comparison.sides).count();
        let groups = [
            columns.len().div_ceil(ssim_columns(self.ssim_lanes)) * channels,
            rows.len().div_ceil(SSIM_ROWS),
            1,
        ];
        let centres = int4([columns.start, rows.start, columns.end, rows.end]);
        let own = [self.tallies_for(groups), vec![centres]].concat();
        let group = ([self.ssim_lanes, 1, 1], self.ssim_lanes * SSIM_RUN * size_of::<[f32; 4]>());
        self.on_pair("compare_ssim", "compare/ssim.cl", groups, group, own)
    }

    /// `judging` are the metric's own arguments.
    fn scan(&mut self, rows: &Range<usize>, judging: Vec<Argument>) -> Result<(), Error> {
        let most =
            if self.comparison.metric.kind == Kind::Exact { EVEN_GROUPS } else { SCANNING_GROUPS };
        let across = self.comparison.width.div_ceil(self.group[0] * run(self.comparison));
        let groups = [across, rows.len().div_ceil(self.group[1]).min((most / across).max(1)), 1];
        let rows = int4([rows.start, rows.end, self.comparison.strip.judged.start, 0]);
        let own = [self.tallies_for(groups), arguments_of(self.mask), judging, vec![rows]].concat();
        self.on_pair("compare_pixels", "compare/pixels.cl", groups, (self.group, 0), own)
    }

    fn total(mut self, output: Bound) -> Result<(), Error> {
        let group_size = [self.group.iter().product(), 1, 1];
        let spec = KernelSpec {
            name: "compare_total",
            label: String::new(),
            template: "compare/total.cl",
            context: (),
            variants: &[],
            images: [Tally::DESC; 2],
            local_memory: group_size[0] * Tally::DESC.bytes(),
            groups: [1; 3],
            group_size,
        };
        self.partial.desc.height = self.tallies;
        self.builder.resize_scratch(self.partial);
        let images = arguments_of([self.partial, output]);
        self.builder.launch(spec.render()?, [images, vec![int4([self.tallies, 0, 0, 0])]].concat());
        Ok(())
    }

    /// Sets a tally aside for each of `groups`, and says where they start.
    fn tallies_for(&mut self, groups: [usize; 3]) -> Vec<Argument> {
        let first = self.tallies;
        self.tallies += groups.iter().product::<usize>();
        [arguments_of([self.partial]), vec![int4([first, 0, 0, 0])]].concat()
    }

    fn table(&mut self, values: &[f32]) -> Argument {
        self.builder.table(bytemuck::cast_slice(values).to_vec())
    }

    fn size(&self) -> Argument {
        let Comparison { width, strip, .. } = self.comparison;
        int4([*width, strip.height, strip.held.start, strip.held.end])
    }

    /// Launches a kernel that reads the pair, and then takes its `own` arguments.
    fn on_pair(
        &mut self,
        name: &'static str,
        template: &'static str,
        groups: [usize; 3],
        (group_size, own_local_bytes): ([usize; 3], usize),
        own: Vec<Argument>,
    ) -> Result<(), Error> {
        let comparison = self.comparison;
        let variants = variants(comparison);
        let options = [("ignoring", comparison.ignores), ("masking", comparison.writes_mask)];
        let options = options.into_iter().filter_map(|(word, holds)| holds.then_some(word));
        let spec = KernelSpec {
            name,
            label: [comparison.metric.name()]
                .into_iter()
                .chain(options)
                .collect::<Vec<_>>()
                .join(" "),
            template,
            context: PairContext::new(comparison, self.ssim_lanes),
            variants: &variants,
            images: comparison.sides.map(|side| side.desc),
            local_memory: own_local_bytes
                + group_size.iter().product::<usize>() * Tally::DESC.bytes(),
            groups,
            group_size,
        };
        let kernel = spec.render_fusing(self.builder.fusing_inputs())?;
        self.builder.launch(kernel, [self.pair.clone(), vec![self.size()], own].concat());
        Ok(())
    }
}
