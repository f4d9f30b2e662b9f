//! Cutting an axis into tiles, each of which is one circular convolution (overlap-save).
//!
//! It must not depend on the target, since it decides what a kernel's spectrum is.

use crate::dft::{Axis, prime_factors};

/// Bins in a strip are padded to a multiple of this, so that each strip starts on a cache line.
const BIN_ALIGNMENT: usize = 16;
/// Long tiles start at multiples of this, for aligned stores.
const STEP_ALIGNMENT: usize = 32;

/// What lies beyond the image.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Beyond {
    Zeros,
    Repeats,
    /// A filter's border, or a view's parent.
    Anything,
}

/// Lengths along one axis.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Extents {
    pub input: usize,
    pub kernel: usize,
    pub output: usize,
    /// The tap of a correlation that lies over the output.
    pub anchor: usize,
}

impl Extents {
    /// The shortest period in which no result wraps around onto the image.
    fn least_padded(self) -> usize {
        let Self { input, kernel, output, anchor } = self;
        (input + anchor).max(output + kernel - 1 - anchor).max(kernel).max(output)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tiling {
    pub extents: Extents,
    /// The FFT's length.
    pub period: usize,
    /// The results that a tile gives, from its start.
    pub step: usize,
    pub count: usize,
    /// How far before its first result a tile's input starts. It is the anchor, unless one tile
    /// holds the whole image and its own end stands for what lies before.
    pub lead: usize,
}

impl Tiling {
    pub(super) fn best(axis: Axis, extents: Extents, beyond: Beyond) -> Self {
        Self::cheapest(axis, Self::candidates(axis, extents, beyond))
            .unwrap_or(Self::whole(extents, extents.least_padded()))
    }

    /// One tile that holds the whole image and no border, as a volume needs.
    pub(super) fn uncut(axis: Axis, extents: Extents, beyond: Beyond) -> Option<Self> {
        let is_uncut = |own: &Self| match beyond {
            Beyond::Zeros => {
                (own.count, own.lead) == (1, 0) && own.period >= extents.least_padded()
            }
            _ => own.is_whole_image(),
        };
        Self::cheapest(axis, Self::candidates(axis, extents, beyond).filter(is_uncut))
    }

    fn whole(extents: Extents, period: usize) -> Self {
        Self { extents, period, step: extents.output, count: 1, lead: 0 }
    }

    fn cheapest(axis: Axis, tilings: impl Iterator<Item = Self>) -> Option<Self> {
        tilings.min_by(|a, b| a.cost(axis).total_cmp(&b.cost(axis)))
    }

    fn candidates(axis: Axis, extents: Extents, beyond: Beyond) -> impl Iterator<Item = Self> {
        let Extents { input, kernel, output, anchor } = extents;
        let whole = move |period| Self::whole(extents, period);
        let of_period = move |period: usize| {
            if beyond == Beyond::Zeros && period >= extents.least_padded() {
                return Some(whole(period));
            }
            let step = match period.checked_sub(kernel)? + 1 {
                all if all >= output => output,
                short if short < 8 * STEP_ALIGNMENT => short,
                long => long - long % STEP_ALIGNMENT,
            };
            Some(Self { extents, period, step, count: output.div_ceil(step), lead: anchor })
        };
        // These few lengths are quick on every device, and let many sizes share their programs.
        let periods = (0..32).flat_map(|doublings| [1, 3, 5, 9, 15].map(|odd| odd << doublings));
        let is_quick = prime_factors(input).iter().all(|&prime| prime <= 13);
        let own_period =
            (beyond == Beyond::Repeats && kernel <= input && is_quick).then(|| whole(input));
        let candidates = own_period.into_iter().chain(periods.filter_map(of_period));
        candidates.filter(move |own| axis == Axis::Columns || own.period.is_multiple_of(2))
    }

    /// Whether the FFT's own period is the image's, so that it is neither padded nor cut.
    pub(super) fn is_whole_image(self) -> bool {
        (self.period, self.count, self.lead) == (self.extents.input, 1, 0)
    }

    /// Of a real row's spectrum.
    pub fn bins(self) -> usize {
        self.period / 2 + 1
    }

    /// The same with padding.
    pub fn pitch(self) -> usize {
        self.bins().next_multiple_of(BIN_ALIGNMENT)
    }

    /// The tap at the start of a period, and the way that the others follow, wrapping around.
    pub(super) fn kernel_walk(self, turns_kernel: bool) -> (isize, isize) {
        let centre = (self.extents.anchor - self.lead) as isize;
        if turns_kernel { (self.extents.kernel as isize - 1 - centre, 1) } else { (centre, -1) }
    }

    /// The tap at `place` in a period, if there is one.
    pub fn tap_at(self, place: usize, turns_kernel: bool) -> Option<usize> {
        let (start, direction) = self.kernel_walk(turns_kernel);
        let tap = (start + direction * place as isize).rem_euclid(self.period as isize) as usize;
        (tap < self.extents.kernel).then_some(tap)
    }

    /// The values transformed, weighted for the lines that devices find too long.
    fn cost(self, axis: Axis) -> f64 {
        let (values, comfortable) = match axis {
            Axis::Rows => (2 * self.pitch(), 4096),
            Axis::Columns => (self.period, 2048),
        };
        let strain = match self.period.div_ceil(comfortable) {
            1 => 1.0,
            2 => 1.1,
            _ => 2.0,
        };
        self.count as f64 * values as f64 * (20.0 + (self.period as f64).log2()) * strain
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_axis_is_cut_only_where_that_is_less_work() {
        let shape = |axis, input, kernel, beyond| {
            let extents = Extents { input, kernel, output: input, anchor: kernel / 2 };
            let tiling = Tiling::best(axis, extents, beyond);
            (tiling.count, tiling.period)
        };
        assert_eq!(shape(Axis::Columns, 1080, 1080, Beyond::Repeats), (1, 1080));
        assert_eq!(shape(Axis::Columns, 1080, 101, Beyond::Zeros), (1, 1152));
        assert_eq!(shape(Axis::Columns, 1080, 1, Beyond::Zeros), (1080, 1));
        assert_eq!(shape(Axis::Rows, 449, 449, Beyond::Repeats), (1, 960));
        assert_eq!(shape(Axis::Rows, 10_000_000, 1000, Beyond::Zeros).1, 8192);
    }
}
