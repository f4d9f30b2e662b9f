//! Sums of bytes by whole weights along a row, at any scale and for any channels.
//!
//! Half a vector makes up to four values whose taps lie within 16 bytes. A shuffle that was worked out beforehand
//! puts two taps of each side by side, and one instruction multiplies and adds them.

use std::collections::HashMap;
use std::ops::Range;

use bytemuck::cast;
use fearless_simd::prelude::*;
use fearless_simd::{f32x8, i16x16, i32x8, u8x32, u16x16, u32x8};

use crate::resample::taps::Taps;
use crate::simd::{halves, prefetch_ahead, with_shuffles};

/// Weights too large for an i16 are split at this bit.
const LOW_BITS: u32 = 11;

pub(super) struct Plan {
    vectors: Vec<Vector>,
    /// Each is a shuffle, and then the weights of each pair of taps: their low and their high part, if they are split.
    /// At a simple ratio most vectors share one, which keeps these in the first-level cache.
    patterns: Vec<Halves>,
    pairs: usize,
    is_split: bool,
    channels: usize,
    /// The bytes that it reads, and the sums that it writes.
    extents: [usize; 2],
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[repr(align(32))]
struct Halves([[i16; 8]; 2]);

#[derive(Clone, Copy, Default)]
struct Vector {
    /// Where its pattern starts.
    pattern: u32,
    /// For each half.
    sources: [u32; 2],
    targets: [u32; 2],
}

impl Plan {
    /// For bytes that start at the first tap of the first of `columns`. There is none without shuffles.
    pub(super) fn new(taps: &Taps, columns: Range<usize>, channels: usize) -> Option<Self> {
        with_shuffles!(|_simd| ())?;
        let own = &taps.weights[columns.start * taps.count..columns.end * taps.count];
        let is_split = own.iter().any(|weight| weight.abs() > f64::from(i16::MAX));
        let (pairs, parts) = (taps.count.div_ceil(2), 1 + usize::from(is_split));
        let mut plan = Self {
            vectors: Vec::new(),
            patterns: Vec::new(),
            pairs,
            is_split,
            channels,
            extents: [0; 2],
        };
        let column = |value: usize| columns.start + value / channels;
        let source = |value: usize| {
            (taps.starts[column(value)] - taps.starts[columns.start]) as usize * channels
                + value % channels
        };
        let (mut next, len) = (0, columns.len() * channels);
        let mut known = HashMap::new();
        while next < len {
            let (mut vector, mut pattern) =
                (Vector::default(), vec![Halves([[0; 8]; 2]); 1 + pairs * parts]);
            for half in [0, 1] {
                let lowest = |end: usize| (next..end).map(source).min().unwrap_or(0);
                let fits = |&end: &usize| {
                    (next..end).all(|value| source(value) + channels - lowest(end) < 16)
                };
                let end = (next..=len.min(next + 4)).rev().find(fits).unwrap_or(next);
                (vector.sources[half], vector.targets[half]) =
                    (u32::try_from(lowest(end)).ok()?, next as u32);
                for (lane, value) in (next..end).enumerate() {
                    let offset = source(value) - lowest(end);
                    pattern[0].0[half][2 * lane] = offset as i16;
                    pattern[0].0[half][2 * lane + 1] = (offset + channels) as i16;
                    for (tap, &weight) in taps.weights_of(column(value)).iter().enumerate() {
                        let weight = weight as i32;
                        let split = if is_split {
                            [weight & ((1 << LOW_BITS) - 1), weight >> LOW_BITS]
                        } else {
                            [weight, 0]
                        };
                        for (part, &weight) in split[..parts].iter().enumerate() {
                            pattern[1 + tap / 2 * parts + part].0[half][2 * lane + tap % 2] =
                                weight as i16;
                        }
                    }
                }
                plan.extents =
                    [plan.extents[0].max(lowest(end) + 2 * (pairs - 1) * channels + 16), next + 4];
                next = end;
            }
            let start = known.entry(pattern).or_insert_with_key(|pattern| {
                plan.patterns.extend(pattern);
                plan.patterns.len() - pattern.len()
            });
            vector.pattern = u32::try_from(*start).ok()?;
            plan.vectors.push(vector);
        }
        Some(plan)
    }

    /// `sums` are i32, or the bits of f32.
    pub(super) fn sum(&self, bytes: &[u8], sums: &mut [u32], as_floats: bool) {
        assert!(bytes.len() >= self.extents[0] && sums.len() >= self.extents[1]);
        // SAFETY: the slices were just checked.
        with_shuffles!(|simd| unsafe {
            match (self.pairs, self.is_split) {
                (1, false) => self.run::<_, 1, false>(simd, bytes, sums, as_floats),
                (2, false) => self.run::<_, 2, false>(simd, bytes, sums, as_floats),
                (3, false) => self.run::<_, 3, false>(simd, bytes, sums, as_floats),
                (_, false) => self.run::<_, 0, false>(simd, bytes, sums, as_floats),
                (_, true) => self.run::<_, 0, true>(simd, bytes, sums, as_floats),
            }
        });
    }

    /// `PAIRS` is 0 for any number.
    ///
    /// # Safety
    /// The slices have the plan's `extents`.
    #[inline(always)]
    unsafe fn run<S: Simd, const PAIRS: usize, const IS_SPLIT: bool>(
        &self,
        simd: S,
        bytes: &[u8],
        sums: &mut [u32],
        as_floats: bool,
    ) {
        let (pairs, parts) =
            (if PAIRS == 0 { self.pairs } else { PAIRS }, 1 + usize::from(IS_SPLIT));
        let (step, sums) = (2 * self.channels, sums.as_mut_ptr());
        let patterns = &self.patterns[..];
        for vector in &self.vectors {
            let start = vector.pattern as usize;
            let (shuffle, weights) = patterns[start..start + 1 + pairs * parts].split_at(1);
            let shuffle = u8x32::load_array(simd, cast(shuffle[0].0));
            prefetch_ahead(bytes.get(vector.sources[0] as usize..).unwrap_or(bytes));
            let [mut low, mut high] = [i32x8::splat(simd, 0); 2];
            for (pair, weights) in weights.chunks_exact(parts).enumerate() {
                // SAFETY: the first extent covers the 16 bytes of every pair.
                let from = |half: usize| unsafe {
                    let start = vector.sources[half] as usize + pair * step;
                    bytes.get_unchecked(start..start + 16)
                };
                let taps = halves(simd, from(0), from(1)).swizzle_dyn_within_blocks(shuffle);
                let taps = taps.bitcast::<i16x16<S>>() & 0xFF;
                low += taps.pairwise_dot_product(i16x16::load_array(simd, cast(weights[0].0)));
                if IS_SPLIT {
                    high += taps.pairwise_dot_product(i16x16::load_array(simd, cast(weights[1].0)));
                }
            }
            let whole = low + (high << LOW_BITS);
            let bits: u32x8<S> =
                if as_floats { whole.to_float::<f32x8<S>>().bitcast() } else { whole.bitcast() };
            // The second overwrites what the first has too many of.
            for (half, target) in <[_; 2]>::from(bits.split()).into_iter().zip(vector.targets) {
                // SAFETY: the second extent covers four values from every target.
                unsafe { sums.add(target as usize).cast::<[u32; 4]>().write(*half) };
            }
        }
    }
}

/// Makes the first of `results`, each the mean of two by two bytes, and returns how many.
pub(super) fn halve(rows: [&[u8]; 2], channels: usize, results: &mut [u8]) -> usize {
    with_shuffles!(|simd| halve_with(simd, rows, channels, results)).unwrap_or(0)
}

#[inline(always)]
fn halve_with<S: Simd>(
    simd: S,
    [upper, lower]: [&[u8]; 2],
    channels: usize,
    results: &mut [u8],
) -> usize {
    // Half a vector makes as many whole pixels as 16 bytes hold pairs of.
    let step = 8 / channels * channels;
    let place =
        |i: usize| (i / 2 / channels * 2 * channels + i / 2 % channels + i % 2 * channels) % 16;
    let pairs = u8x32::from_fn(simd, |i| place(i % 16) as u8);
    let (mut done, end) = (0, results.len().min(upper.len() / 2).min(lower.len() / 2));
    while done + step + 8 <= end {
        let mut total = u16x16::splat(simd, 2);
        for row in [&upper[2 * done..], &lower[2 * done..]] {
            total += halves(simd, row, &row[2 * step..])
                .swizzle_dyn_within_blocks(pairs)
                .pairwise_widening_add();
        }
        let (first, second) = (total >> 2).split();
        let [first, second]: [[u8; 8]; 2] = cast(*first.relaxed_narrow(second));
        results[done..][..8].copy_from_slice(&first);
        results[done + step..][..8].copy_from_slice(&second);
        done += 2 * step;
    }
    done
}
