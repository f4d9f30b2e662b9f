//! A complex volume in two passes over memory, in place of three.
//!
//! The columns' FFT is split as Cooley and Tukey's is. Its first part joins the pass along the rows, whose lines become
//! *sheets* of evenly spaced rows. Its second joins the pass through the frames, whose lines become *strands*.
//!
//! Either line is *folded*: it has an outer axis and an inner one. It runs through the same Stockham stages as any
//! other, those of the outer axis first, but with no twiddles between the two. That leaves its results transposed.

use radixel_plan::Target;

use super::pass::Place;
use super::search::MAX_RADIX;
use super::{Kind, Leg, Load, Pass, Transform};

/// A narrower sheet would store too little of a row at a time.
const LEAST_WIDTH: usize = 64;
/// The neighbouring strands that a group should have room for.
const LANES: usize = 8;
/// A group that holds more is so slow that a third pass costs less.
const MAX_GROUP_BYTES: usize = 128 << 10;

/// What takes the place of the transforms `within` the frames and `through` them, if the volume is small enough.
pub(super) fn passes(
    within: &Transform,
    through: &Transform,
    target: &Target,
) -> Option<[Pass; 2]> {
    let Transform { width, height, kind, rows_only, nonzero_rows, scale, .. } = *within;
    if !matches!(kind, Kind::Forward | Kind::Inverse)
        || within.is_resliced
        || rows_only
        || nonzero_rows < height
        || width < LEAST_WIDTH
    {
        return None;
    }
    let (rows, frames) = (within.whole_passes(target)[0], through.whole_passes(target)[0]);
    let group_bytes = |outer: &usize| {
        (width * outer).max(LANES * frames.length * (height / outer)) * rows.value_bytes()
    };
    let most = MAX_GROUP_BYTES.min(target.local_memory / 8 * 7);
    let outer = (2..=MAX_RADIX.min(height / 2))
        .filter(|outer| height.is_multiple_of(*outer) && group_bytes(outer) <= most)
        .min_by_key(group_bytes)?;
    let (sheets, of_length) =
        (height / outer, |length, pass| Pass { length, leg: Leg::plain(length), ..pass });
    let first = Pass {
        load: Load::Sheet,
        outer,
        lines: sheets,
        breadth: sheets,
        to: Place::Scratch,
        ..rows
    };
    let second = Pass {
        load: Load::Strands,
        outer: frames.length,
        lines: width * outer,
        from: Place::Scratch,
        scale,
        ..frames
    };
    let both = [of_length(width * outer, first), of_length(frames.length * sheets, second)];
    both.iter().all(|pass| pass.fits_one_kernel(target)).then_some(both)
}

impl Pass {
    /// Whether no stage of these `radices` spans both axes. A sheet's last two must be inner ones, for its exchange.
    pub(super) fn takes_radices(&self, radices: &[usize]) -> bool {
        let least_inner = if self.load == Load::Sheet { 2 } else { 0 };
        let mut splits = 0..(radices.len() + 1).saturating_sub(least_inner);
        splits.any(|split| radices[..split].iter().product::<usize>() == self.outer)
    }

    /// Of a sheet whose last stage has that `radix`, the neighbouring bins that neighbouring work-items make.
    pub(super) fn run_of_bins(&self, radix: usize) -> usize {
        self.length / self.outer / radix
    }
}
