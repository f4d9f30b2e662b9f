//! Lines that one plain kernel cannot transform.
//!
//! - A long line takes several launches. Each is one stage of a Stockham FFT over global memory,
//!   whose butterfly is a whole kernel's FFT.
//! - A length with a large prime factor becomes a convolution with a chirp (Bluestein), by two FFTs
//!   of a longer, smooth length.
//! - A convolution's second FFT takes the first one's launches in reverse, so the two in the middle
//!   are one kernel. For a short line that is the only one.

use radixel_plan::{Desc, Target};
use serde::{Deserialize, Serialize};

use super::pass::Place;
use super::search::{MAX_RADIX, has_candidate};
use super::{Axis, Load, Pass, Store, prime_factors};

/// A longer row would leave a work-item more values than it has registers.
const MAX_ROW_BYTES: usize = 128 << 10;
const MAX_COLUMN_LENGTH: usize = 4096;
/// With fewer neighbouring columns in a group it reads too little of each row, and two launches are quicker.
const MIN_COLUMNS: usize = 4;
const MAX_LEG_LENGTH: usize = 2048;
/// The neighbouring butterflies that a leg's group should have room for.
const LEG_LANES: usize = 8;
/// The columns of a work image start on a cache line.
pub(super) const WORK_ALIGNMENT: usize = 16;

/// One launch's part in the transform of a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Leg {
    /// Complex values in the line.
    pub signal: usize,
    /// The length of the FFT that this is a part of.
    pub(super) whole: usize,
    /// The length of the transforms that earlier launches have finished.
    pub(super) span: usize,
    pub(super) role: Role,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Role {
    Direct,
    /// Of a convolution's two FFTs.
    First,
    Second,
    /// The end of the first, the product, and the start of the second.
    Both,
}

impl Leg {
    pub(super) fn plain(length: usize) -> Self {
        Self { signal: length, whole: length, span: 1, role: Role::Direct }
    }
}

impl Pass {
    /// Whether this launch is a line's whole transform, and nothing more.
    pub fn is_plain(&self) -> bool {
        self.leg == Leg::plain(self.length)
    }

    /// The FFTs of this kernel's length in each line.
    pub(super) fn parts(&self) -> usize {
        self.leg.whole / self.length
    }

    /// Along which axis neighbouring FFTs lie. The parts of a row lie side by side, as columns do.
    pub(super) fn lanes(&self) -> Axis {
        if self.parts() > 1 { Axis::Columns } else { self.axis }
    }

    pub(super) fn reads_signal(&self) -> bool {
        self.leg.span == 1 && self.leg.role != Role::Second
    }

    fn ends_an_fft(&self) -> bool {
        self.leg.span * self.length == self.leg.whole
    }

    pub(super) fn writes_signal(&self) -> bool {
        self.ends_an_fft() && (self.leg.role != Role::Both || self.parts() == 1)
    }

    pub(super) fn is_fused(&self) -> bool {
        self.leg.role == Role::Both
    }

    pub(super) fn uses_chirp(&self) -> bool {
        self.leg.whole != self.leg.signal
    }

    /// Room for what passes between launches. Kernels give it a row pitch of their own.
    pub(super) fn work_image(&self) -> Desc {
        const ROW: usize = 1024;
        let lines = match self.axis {
            Axis::Rows => self.lines,
            Axis::Columns => self.lines.next_multiple_of(WORK_ALIGNMENT),
        };
        Desc::new(ROW, (lines * self.leg.whole).div_ceil(ROW), 2, self.depth)
            .with_batch(self.frames)
    }

    pub(super) fn fits_one_kernel(&self, target: &Target) -> bool {
        let longest = match self.axis {
            Axis::Rows => MAX_ROW_BYTES / self.value_bytes(),
            // Split, a convolution's two FFTs would take three launches.
            Axis::Columns if self.leg.role == Role::Both => MAX_COLUMN_LENGTH,
            Axis::Columns => {
                // A ninth is left for padding, and the exchange may be split.
                let room = target.local_memory / 9 * 8 / self.depth.bytes();
                MAX_COLUMN_LENGTH.min(room / MIN_COLUMNS)
            }
        };
        self.length <= longest && is_smooth(self.length) && has_candidate(self, target)
    }

    /// The launches that carry out this whole pass on `target`.
    pub(super) fn legs(self, target: &Target) -> Vec<Self> {
        if self.fits_one_kernel(target) {
            return vec![self];
        }
        let signal = self.length;
        let whole = if is_smooth(signal) { signal } else { convolution_length(signal) };
        let fused =
            Self { length: whole, leg: Leg { signal, whole, span: 1, role: Role::Both }, ..self };
        if whole != signal && fused.fits_one_kernel(target) {
            return vec![fused];
        }
        let longest = target.local_memory / (LEG_LANES * self.value_bytes());
        let lengths = even_factors(whole, longest.clamp(MAX_RADIX, MAX_LEG_LENGTH));
        let chain = |lengths: Vec<usize>, role| {
            lengths.into_iter().scan(1, move |finished, length| {
                let span = std::mem::replace(finished, *finished * length);
                Some(Self { length, leg: Leg { signal, whole, span, role }, ..self })
            })
        };
        let legs: Vec<_> = if whole == signal && !self.is_fused() {
            chain(lengths, Role::Direct).collect()
        } else {
            let mut first: Vec<_> = chain(lengths.clone(), Role::First).collect();
            first[lengths.len() - 1].leg.role = Role::Both;
            first.extend(chain(lengths.into_iter().rev().collect(), Role::Second).skip(1));
            first
        };
        legs.into_iter().enumerate().map(|(index, leg)| leg.chained(index)).collect()
    }

    /// Leaves the pass's own load to its first launch, and its store to its last.
    fn chained(mut self, index: usize) -> Self {
        if !self.reads_signal() {
            self = Self {
                load: Load::Complex,
                from: Place::Work((index + 1) % 2),
                zeroes_input_rows: false,
                ..self
            };
        }
        if !self.writes_signal() {
            self = Self {
                store: Store::Complex,
                to: Place::Work(index % 2),
                zeroes_output_rows: false,
                scale: 1.0,
                ..self
            };
        }
        self
    }
}

fn is_smooth(length: usize) -> bool {
    prime_factors(length).iter().all(|&prime| prime <= MAX_RADIX)
}

/// The least that holds the convolution, among the lengths that are mostly a power of two.
fn convolution_length(signal: usize) -> usize {
    let with_factor = |odd: usize| odd * (2 * signal - 1).div_ceil(odd).next_power_of_two();
    [3, 5, 9, 15].map(with_factor).into_iter().fold(with_factor(1), usize::min)
}

/// The fewest factors of `length`, at least two, that are alike and at most `longest`.
fn even_factors(length: usize, longest: usize) -> Vec<usize> {
    let (primes, mut factors) = (prime_factors(length), vec![1; 2]);
    loop {
        for prime in primes.iter().rev() {
            factors.sort_unstable();
            factors[0] *= prime;
        }
        if factors.iter().all(|&factor| factor <= longest) {
            return factors;
        }
        factors = vec![1; factors.len() + 1];
    }
}

#[cfg(test)]
mod tests {
    use radixel_plan::Depth;

    use super::*;
    use crate::dft::Dft;

    #[test]
    fn a_length_gets_as_few_launches_as_its_target_allows() {
        let lengths = |length, target: &Target| -> Vec<_> {
            let transform = Dft::forward().resolve(Desc::new(length, 1, 2, Depth::F32)).unwrap();
            transform.passes(target).iter().map(|pass| pass.length).collect()
        };
        let (portable, h100) = (Target::portable(), Target::nvidia_sm90());
        assert_eq!([lengths(31 * 17, &portable), lengths(1009, &portable)], [[527], [2048]]);
        assert_eq!([lengths(16384, &h100), lengths(4099, &h100)], [[16384], [9216]]);
        assert_eq!([lengths(16384, &portable), lengths(1 << 20, &h100)], [[128; 2], [1024; 2]]);
        assert_eq!(lengths(4099, &portable), [96; 3]);
        assert_eq!(lengths(1 << 27, &portable), [512; 3]);
    }
}
