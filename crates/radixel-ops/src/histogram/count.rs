//! Counting the pixels in each bin, for every operation that needs a histogram.

use radixel_graph::kernel::{FusionPoints, KernelSpec, Lowering, arguments_of, int4, needs_f64};
use radixel_graph::{Error, Operation, Tolerance, TrialInput};
use radixel_plan::{Argument, Constant, Depth, Desc};
use serde_json::json;

use super::NAME;
use super::bins::Axes;
use crate::mask;
use crate::pointwise::check_input;

/// The counts that a group keeps in local memory.
const SLOTS: usize = 8192;
/// With a copy of the histogram for each bank, no two work-items of a warp ever meet.
const BANKS: usize = 32;
const GROUP_SIZE: usize = 1024;
/// These keep a large GPU busy, and each further group is more counts to merge.
const ENOUGH_ITEMS: usize = 132 * 1024;
const LEAST_GROUP_PIXELS: usize = 1 << 15;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Binning {
    /// Each value of that channel of u8 or u16 is its own bin.
    Levels(usize),
    Axes(Axes),
    /// A digit of the keys of one channel, or of all. Past the first digit, a last input holds the earlier ones, and only the
    /// keys that start with those count.
    Digit(Digit, Option<usize>),
}

/// Some bits of the keys of a depth.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Digit {
    pub(super) depth: Depth,
    /// From 0, for the highest.
    pub(super) place: usize,
}

/// Its inputs are an image and perhaps a mask. With several tiles, each has a row of the result.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Count {
    pub(super) binning: Binning,
    pub(super) is_masked: bool,
    /// How many there are across and down.
    pub(super) tiles: [usize; 2],
}

/// Unless both of its sides divide, tiles reach beyond the image on both, by reflection, as OpenCV's do.
pub(super) fn tile_size([across, down]: [usize; 2], image: Desc) -> [usize; 2] {
    let padding = usize::from(image.width % across + image.height % down > 0);
    [image.width / across + padding, image.height / down + padding]
}

impl Digit {
    fn most_bits(self) -> usize {
        if self.depth.bytes() <= 2 { 8 } else { 11 }
    }

    pub(super) fn bins(self) -> usize {
        1 << self.most_bits()
    }

    /// The bits below it, and its own.
    pub(super) fn bits(self) -> [usize; 2] {
        let left = 8 * self.depth.bytes() - self.place * self.most_bits();
        [left.saturating_sub(self.most_bits()), left.min(self.most_bits())]
    }

    /// What passes from one digit's search to the next one's.
    pub(super) fn search_in(image: Desc) -> Desc {
        Desc::new(1, 1, 2, Depth::I64).with_batch(image.batch)
    }

    pub(super) fn is_last(self) -> bool {
        self.bits()[0] == 0
    }
}

impl Count {
    pub(super) fn of_frames(binning: Binning, is_masked: bool) -> Self {
        Self { binning, is_masked, tiles: [1, 1] }
    }

    /// The channels that each give a bin.
    pub(super) fn channels(&self, image: Desc) -> std::ops::Range<usize> {
        match self.binning {
            Binning::Levels(channel) | Binning::Digit(_, Some(channel)) => channel..channel + 1,
            Binning::Digit(_, None) => 0..image.channels,
            Binning::Axes(_) => 0..1,
        }
    }
}

// SAFETY: its makers check the channels, and `outputs` the other inputs. Every bin's number is below their count, and groups add by atomics.
unsafe impl Operation for Count {
    fn name(&self) -> &str {
        NAME
    }

    fn outputs(&self, inputs: &[Desc]) -> Result<Vec<Desc>, Error> {
        let has_prefix = matches!(self.binning, Binning::Digit(Digit { place: 1.., .. }, _));
        let (own, search) = inputs.split_at(inputs.len() - usize::from(has_prefix));
        let image = mask::image_of(NAME, own, self.is_masked)?;
        search.iter().try_for_each(|&got| check_input(NAME, got, Digit::search_in(image)))?;
        let [width, height] = tile_size(self.tiles, image);
        let row = |bins| Desc::new(bins, self.tiles[0] * self.tiles[1], 1, Depth::I32);
        let counts = match &self.binning {
            Binning::Levels(_) => row(1 << (8 * image.depth.bytes())),
            Binning::Axes(axes) => axes.histogram_of(NAME, image)?,
            Binning::Digit(digit, _) => row(digit.bins()),
        };
        let values = width.saturating_mul(height * self.channels(image).len());
        if values > i32::MAX as usize {
            let needs = format!("at most {} values to count in a frame", i32::MAX);
            return Err(Error::Input { operation: NAME, got: image, needs });
        }
        let counts = counts.with_batch(image.batch);
        Error::check_shapes(NAME, [counts]).map(|()| vec![counts])
    }

    fn fusion_points(&self, _inputs: &[Desc]) -> Result<FusionPoints, Error> {
        Ok(FusionPoints { loads: 1, stores: false })
    }

    fn launch(&self, inputs: &[Desc], lowering: Lowering<'_>) -> Result<(), Error> {
        let Lowering { builder, target, .. } = lowering;
        let (image, counts, [across, down]) = (inputs[0], builder.outputs[0].desc, self.tiles);
        let (bins, group) =
            (counts.width * counts.height / (across * down), target.group_size_up_to(GROUP_SIZE));
        let [width, height] = tile_size(self.tiles, image);
        let is_local = bins <= SLOTS && SLOTS * size_of::<i32>() <= target.local_memory;
        let copies = if is_local { 1 << (SLOTS / bins).min(BANKS).ilog2() } else { 1 };
        let shares = (ENOUGH_ITEMS / group / (across * down * image.batch))
            .min(width * height / LEAST_GROUP_PIXELS)
            .max(1);
        if shares > 1 || !is_local {
            let spec = KernelSpec {
                name: "clear_counts",
                label: String::new(),
                template: "histogram/clear.cl",
                context: json!({}),
                variants: &[],
                images: [counts; 2],
                local_memory: 0,
                groups: [(counts.width * counts.height).div_ceil(group), 1, counts.batch],
                group_size: [group, 1, 1],
            };
            let size = int4([counts.width, counts.height, 0, 0]);
            builder
                .launch(spec.render()?, [arguments_of([builder.outputs[0]]), vec![size]].concat());
        }

        let mut arguments = builder.image_arguments();
        let (kind, axes, has_prefix) = match &self.binning {
            Binning::Levels(_) => ("levels", None, false),
            Binning::Axes(axes) => {
                let own = axes.on_device(image.depth);
                arguments.extend([
                    builder.table(own.table),
                    Argument::Constant(Constant::Int4(own.counts)),
                ]);
                ("axes", Some(own.context), false)
            }
            Binning::Digit(digit, _) => {
                arguments.push(int4([digit.bits()[0], digit.bits()[1], 0, 0]));
                ("digit", None, digit.place > 0)
            }
        };
        let last_mask = if self.is_masked { inputs[1].batch - 1 } else { 0 };
        arguments.push(int4([image.width, image.height, width, height]));
        arguments.push(int4([bins, counts.width, across, last_mask]));
        let mut fusing = builder.fusing_inputs();
        fusing.steps.fp64 |= axes.is_some() && needs_f64(image.depth);
        let spec = KernelSpec {
            name: NAME,
            label: format!("{kind} {copies}"),
            template: "histogram/count.cl",
            context: json!({
                "kind": kind,
                "axes": axes,
                "scope": "",
                "channels": Vec::from_iter(self.channels(image)),
                "run": mask::run_of(builder.inputs[0]),
                "slots": SLOTS,
                "copies": copies,
            }),
            variants: &[
                ("MASKED", self.is_masked),
                ("HAS_PREFIX", has_prefix),
                ("COUNTS_LOCALLY", is_local),
                ("JOINS_REPEATS", copies < BANKS),
            ],
            images: [image, counts],
            local_memory: if is_local { SLOTS * size_of::<i32>() } else { 0 },
            groups: [shares, across * down, image.batch],
            group_size: [group, 1, 1],
        };
        builder.launch(spec.render_fusing(fusing)?, arguments);
        Ok(())
    }

    #[cfg(feature = "native")]
    fn native(&self, inputs: &[Desc]) -> radixel_graph::native::Compilation {
        super::native::count(self.clone(), inputs[0], self.outputs(inputs)?[0])
    }

    fn tolerance(&self, _has_floats: bool) -> Tolerance {
        Tolerance::Exact
    }

    fn trial_input(&self, index: usize) -> TrialInput {
        match index {
            0 => TrialInput::Noise,
            1 if self.is_masked => TrialInput::SparseMask,
            _ => TrialInput::Zeros,
        }
    }
}
