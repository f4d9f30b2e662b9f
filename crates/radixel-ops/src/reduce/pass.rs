//! One pass of a reduction, which makes a pixel of each tile.

use radixel_graph::kernel::{FusionPoints, KernelSpec, Lowering, ValueType, int4};
use radixel_graph::{Access, Error, Operation, Tolerance, TrialInput};
use radixel_plan::{Depth, Desc};
use serde::Serialize;
use serde_json::json;

use crate::mask;
use crate::pointwise::check_input;

/// A second pass then suffices for 8K video.
const TILE_PIXELS: usize = 1 << 14;
/// For values of up to 16 bits. An i32 still holds a tile's sum of those, or of squared bytes.
const SMALL_TILE_PIXELS: usize = 1 << 15;
/// Extremes depend on no order, so a large image has about so many tiles, which leaves the next pass less to wait for.
const TILES_OF_EXTREMES: usize = 512;
/// A work-item goes through a tile of up to so many pixels by itself.
const SERIAL_PIXELS: usize = 128;
const GROUP_SIZE: usize = 256;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Term {
    Value,
    Absolute,
    Square,
    NonZero,
    /// Two sums, of one read.
    ValueAndSquare,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Ends {
    Least,
    Most,
    Both,
}

/// What becomes one pixel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Extent {
    Frame,
    Row,
    Column,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Rule {
    /// At that depth: i64, f32 or f64.
    Sum(Term, Depth),
    /// An output for each end, and then one for each one's location.
    Extremes { ends: Ends, locates: bool },
}

/// The first takes an image and perhaps a mask. Each later one takes the outputs of the one before.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Pass {
    pub(super) rule: Rule,
    pub(super) extent: Extent,
    pub(super) is_first: bool,
    pub(super) is_masked: bool,
}

impl Term {
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Value => "sum",
            Self::Absolute => "sum_of_sizes",
            Self::Square => "sum_of_squares",
            Self::NonZero => "count_non_zero",
            Self::ValueAndSquare => "sums",
        }
    }
}

impl Ends {
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Least => "min",
            Self::Most => "max",
            Self::Both => "min_max",
        }
    }

    pub(super) fn each(self) -> &'static [Self] {
        match self {
            Self::Least => &[Self::Least],
            Self::Most => &[Self::Most],
            Self::Both => &[Self::Least, Self::Most],
        }
    }
}

impl Extent {
    pub(super) fn size_in(self, image: Desc) -> [usize; 2] {
        match self {
            Self::Frame => [image.width, image.height],
            Self::Row => [image.width, 1],
            Self::Column => [1, image.height],
        }
    }
}

impl Rule {
    fn name(self) -> &'static str {
        match self {
            Self::Sum(term, _) => term.name(),
            Self::Extremes { ends, .. } => ends.name(),
        }
    }

    /// Given the first.
    pub(super) fn outputs(self, values: Desc) -> Vec<Desc> {
        let (ends, locates) = match self {
            Self::Sum(term, _) => {
                return vec![values; 1 + usize::from(term == Term::ValueAndSquare)];
            }
            Self::Extremes { ends, locates } => (ends, locates),
        };
        let kinds = [Some(values), locates.then(|| values.with_channels(2).with_depth(Depth::I32))];
        kinds.into_iter().flatten().flat_map(|desc| vec![desc; ends.each().len()]).collect()
    }
}

impl Pass {
    /// The columns and the rows of a tile of `image`.
    pub(super) fn tile_of(self, image: Desc) -> [usize; 2] {
        let [width, height] = self.extent.size_in(image);
        let most = match self.extent {
            Extent::Column => SERIAL_PIXELS,
            _ if image.depth.bytes() <= 2 => SMALL_TILE_PIXELS,
            _ => TILE_PIXELS,
        };
        let most = match (self.rule, self.extent) {
            (Rule::Extremes { .. }, Extent::Frame) => {
                (width * height / TILES_OF_EXTREMES).clamp(most, 4 * TILE_PIXELS)
            }
            _ => most,
        };
        [width.min(most), height.min(most / width.min(most))]
    }

    pub(super) fn partials_of(self, image: Desc) -> Desc {
        let [columns, rows] = self.tile_of(image);
        let depth = if let Rule::Sum(_, depth) = self.rule { depth } else { image.depth };
        image
            .with_size(image.width.div_ceil(columns), image.height.div_ceil(rows))
            .with_depth(depth)
    }

    /// The term of each sum.
    pub(super) fn terms(&self) -> &[Term] {
        match (&self.rule, self.is_first) {
            (Rule::Sum(Term::ValueAndSquare, _), true) => &[Term::Value, Term::Square],
            (Rule::Sum(Term::ValueAndSquare, _), false) => &[Term::Value; 2],
            (Rule::Sum(term, _), true) => std::slice::from_ref(term),
            (Rule::Sum(..), false) => &[Term::Value],
            (Rule::Extremes { .. }, _) => &[],
        }
    }

    /// What a tile's values are summed or compared as.
    pub(super) fn work(self, image: Desc) -> Depth {
        let bytes = image.depth.bytes() * if self.terms().contains(&Term::Square) { 2 } else { 1 };
        match self.rule {
            Rule::Sum(_, Depth::I64) if bytes <= 2 || self.terms() == [Term::NonZero] => Depth::I32,
            Rule::Sum(_, depth) => depth,
            Rule::Extremes { .. } if image.depth == Depth::F16 => Depth::F32,
            Rule::Extremes { .. } => image.depth,
        }
    }

    fn label(self, is_serial: bool) -> String {
        let locates = matches!(self.rule, Rule::Extremes { locates: true, .. });
        let words = [
            ("located", locates),
            ("masked", self.is_masked),
            ("serial", is_serial),
            ("again", !self.is_first),
        ];
        words
            .iter()
            .filter(|(_, holds)| *holds)
            .fold(self.rule.name().into(), |label, (word, _)| format!("{label} {word}"))
    }
}

// SAFETY: `outputs` makes sure that all inputs have one size. A tile is cut off at their edges, and has one pixel of each
// output to itself.
unsafe impl Operation for Pass {
    fn name(&self) -> &str {
        self.rule.name()
    }

    fn outputs(&self, inputs: &[Desc]) -> Result<Vec<Desc>, Error> {
        if self.is_first {
            mask::image_of(self.rule.name(), inputs, self.is_masked)?;
        } else {
            let mut pairs = inputs.iter().zip(self.rule.outputs(inputs[0]));
            pairs.try_for_each(|(&got, needed)| check_input(self.rule.name(), got, needed))?;
        }
        Ok(self.rule.outputs(self.partials_of(inputs[0])))
    }

    fn fusion_points(&self, _inputs: &[Desc]) -> Result<FusionPoints, Error> {
        Ok(FusionPoints { loads: self.is_first.into(), stores: false })
    }

    fn launch(&self, inputs: &[Desc], lowering: Lowering<'_>) -> Result<(), Error> {
        let Lowering { builder, target, .. } = lowering;
        let (input, output) = (inputs[0], builder.outputs[0].desc);
        let ([columns, rows], work) = (self.tile_of(input), self.work(input));
        let is_serial = columns * rows <= SERIAL_PIXELS;
        let (parts, locates): (Vec<_>, _) = match self.rule {
            Rule::Sum(..) => (["sum", "squares"][..self.terms().len()].into(), false),
            Rule::Extremes { ends, locates } => {
                (ends.each().iter().map(|end| end.name()).collect(), locates)
            }
        };
        let partial_bytes = parts.len() * if locates { 16 } else { input.channels * work.bytes() };
        // A later pass has few groups, which must wait little for their loads.
        let wanted = if self.is_first || is_serial { GROUP_SIZE } else { 4 * GROUP_SIZE };
        let group =
            target.group_size_up_to(wanted.min(target.local_memory.min(32 << 10) / partial_bytes));
        let spec = KernelSpec {
            name: "reduce",
            label: self.label(is_serial),
            template: "reduce/kernel.cl",
            context: json!({
                "terms": self.terms(),
                "parts": parts,
                "work": ValueType::of(work),
                "run": mask::run_of(builder.inputs[0]),
                "at_once": match (input.depth.bytes(), input.channels) {
                    (4, 1) if locates && !builder.inputs[0].is_fused => 8,
                    (4, 1) => 4,
                    _ => 1,
                },
            }),
            variants: &[
                ("LOCATES", locates),
                ("MASKED", self.is_masked),
                ("SERIAL", is_serial),
                ("MERGES", !self.is_first),
            ],
            images: [input, output],
            local_memory: if is_serial { 0 } else { group * partial_bytes },
            groups: match is_serial {
                true => [(output.width * output.height).div_ceil(group), 1, output.batch],
                false => [output.width, output.height, output.batch],
            },
            group_size: [group, 1, 1],
        };
        let mut arguments = builder.image_arguments();
        arguments.push(int4([input.width, input.height, columns, rows]));
        arguments.push(int4([output.width, output.height, inputs[inputs.len() - 1].batch - 1, 0]));
        let kernel = spec.render_fusing(builder.fusing_inputs())?;
        builder.launch(kernel, arguments);
        Ok(())
    }

    fn access(&self, inputs: &[Desc], _index: usize) -> Result<Access, Error> {
        let (height, [columns, rows]) = (inputs[0].height, self.tile_of(inputs[0]));
        // A later pass has so few rows that the first, fused into it, would run on one core.
        Ok(match self.is_first {
            true => Access::downwards((columns * rows) as f64, move |y| {
                y * rows..height.min((y + 1) * rows)
            }),
            false => Access::Whole,
        })
    }

    #[cfg(feature = "native")]
    fn native(&self, inputs: &[Desc]) -> radixel_graph::native::Compilation {
        super::native::compile(*self, inputs[0])
    }

    fn tolerance(&self, has_floats: bool) -> Tolerance {
        let rounds = has_floats && matches!(self.rule, Rule::Sum(..));
        if rounds { Tolerance::Rounding } else { Tolerance::Exact }
    }

    fn trial_input(&self, index: usize) -> TrialInput {
        match index {
            0 => TrialInput::Noise,
            _ if self.is_masked => TrialInput::SparseMask,
            _ => TrialInput::Between(0.0, 100.0),
        }
    }
}
