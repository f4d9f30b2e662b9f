//! As many transforms at once as a vector has lanes.
//!
//! Real and imaginary parts have vectors of their own, so a butterfly needs no shuffle and the block no transpose.
//! Rows are put in digit-reversed order as they are read, and the stages then work in place.

use std::f32::consts::FRAC_1_SQRT_2;
use std::ops::{Add, Sub};

use fearless_simd::{Simd, SimdBase, SimdFloat};
use num_complex::Complex;

use crate::dft::root_of_unity;

/// The larger come first, where they need no twiddles.
const RADICES: [usize; 5] = [8, 5, 4, 3, 2];
/// Stages are taken in turn on as much as stays in the first-level cache.
const CACHED_BYTES: usize = 24 << 10;

pub(super) struct LaneFft {
    stages: Vec<Stage>,
    /// Where in the work each row goes.
    pub(super) places: Vec<u32>,
}

struct Stage {
    radix: usize,
    /// The length of the transforms that it joins.
    span: usize,
    /// For each of `span` butterflies, those of all its values but the first.
    twiddles: Vec<Complex<f32>>,
}

impl LaneFft {
    /// Unless `length` has a prime factor above 5.
    pub(super) fn new(length: usize) -> Option<Self> {
        let (mut stages, mut order) = (Vec::new(), vec![0]);
        while order.len() < length {
            let (span, rest) = (order.len(), length / order.len());
            // Four and four take as many stages as eight and two, with less arithmetic.
            let suits = |&radix: &usize| rest % radix == 0 && !(radix == 8 && rest % 32 == 16);
            let radix = RADICES.into_iter().find(suits)?;
            let twiddle =
                |i: usize| root_of_unity(i / (radix - 1) * (i % (radix - 1) + 1), span * radix);
            let twiddles = (0..span * (radix - 1))
                .map(twiddle)
                .map(|w| Complex::new(w.re as f32, w.im as f32));
            stages.push(Stage { radix, span, twiddles: twiddles.collect() });
            order = (0..span * radix)
                .map(|i| order[i % span] * radix as u32 + (i / span) as u32)
                .collect();
        }
        let mut places = vec![0; length];
        (0..).zip(order).for_each(|(place, row)| places[row as usize] = place);
        Some(Self { stages, places })
    }

    /// A forward transform of `work`, which holds a vector of real parts and one of imaginary parts for each place.
    /// With the two exchanged, it is an inverse.
    pub(super) fn process<S: Simd>(&self, simd: S, work: &mut [f32]) {
        let values = |stage: &Stage| stage.span * stage.radix * 2 * S::f32s::LEN;
        let cached = self.stages.partition_point(|stage| 4 * values(stage) <= CACHED_BYTES);
        let (inner, outer) = self.stages.split_at(cached);
        for block in work.chunks_exact_mut(inner.last().map_or(work.len(), values)) {
            inner.iter().for_each(|stage| stage.run(simd, block));
        }
        outer.iter().for_each(|stage| stage.run(simd, work));
    }
}

impl Stage {
    fn run<S: Simd>(&self, simd: S, work: &mut [f32]) {
        simd.vectorize(
            #[inline(always)]
            || match self.radix {
                2 => self.run_radix::<S, 2>(simd, work),
                3 => self.run_radix::<S, 3>(simd, work),
                4 => self.run_radix::<S, 4>(simd, work),
                5 => self.run_radix::<S, 5>(simd, work),
                _ => self.run_radix::<S, 8>(simd, work),
            },
        );
    }

    #[inline(always)]
    fn run_radix<S: Simd, const RADIX: usize>(&self, simd: S, work: &mut [f32]) {
        let (lanes, zero) = (S::f32s::LEN, S::f32s::splat(simd, 0.0));
        let part = self.span * 2 * lanes;
        for block in work.chunks_exact_mut(RADIX * part) {
            for (j, twiddles) in self.twiddles.chunks_exact(RADIX - 1).enumerate() {
                let mut values = [Lanes::<S>(zero, zero); RADIX];
                for k in 0..RADIX {
                    let (re, im) = block[k * part + j * 2 * lanes..][..2 * lanes].split_at(lanes);
                    values[k] = Lanes(S::f32s::from_slice(simd, re), S::f32s::from_slice(simd, im));
                }
                if j > 0 {
                    for k in 1..RADIX {
                        values[k] = values[k].times(twiddles[k - 1]);
                    }
                }
                butterfly(&mut values);
                for (k, value) in values.iter().enumerate() {
                    let (re, im) =
                        block[k * part + j * 2 * lanes..][..2 * lanes].split_at_mut(lanes);
                    value.0.store_slice(re);
                    value.1.store_slice(im);
                }
            }
        }
    }
}

/// Real parts, and imaginary parts.
#[derive(Clone, Copy)]
struct Lanes<S: Simd>(S::f32s, S::f32s);

impl<S: Simd> Add for Lanes<S> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0, self.1 + other.1)
    }
}

impl<S: Simd> Sub for Lanes<S> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self(self.0 - other.0, self.1 - other.1)
    }
}

impl<S: Simd> Lanes<S> {
    #[inline(always)]
    fn times(self, by: Complex<f32>) -> Self {
        Self(self.0.mul_sub(by.re, self.1 * by.im), self.0.mul_add(by.im, self.1 * by.re))
    }

    #[inline(always)]
    fn times_minus_i(self) -> Self {
        Self(self.1, -self.0)
    }

    /// `self + factor · term`.
    #[inline(always)]
    fn plus(self, factor: f32, term: Self) -> Self {
        Self(term.0.mul_add(factor, self.0), term.1.mul_add(factor, self.1))
    }

    /// The same, and with the other sign.
    #[inline(always)]
    fn plus_minus(self, factor: f32, term: Self) -> [Self; 2] {
        [self.plus(factor, term), self.plus(-factor, term)]
    }
}

/// A forward DFT of 2, 3, 4, 5 or 8 values.
#[inline(always)]
fn butterfly<S: Simd>(x: &mut [Lanes<S>]) {
    const SIN_THIRD: f32 = 0.866_025_4;
    // Of one fifth of a turn, and of two.
    const COS: [f32; 2] = [0.309_017, -0.809_017];
    const SIN: [f32; 2] = [0.951_056_54, 0.587_785_24];
    match x {
        [a, b] => [*a, *b] = [*a + *b, *a - *b],
        [a, b, c] => {
            let (sum, difference) = (*b + *c, (*b - *c).times_minus_i());
            [*b, *c] = a.plus(-0.5, sum).plus_minus(SIN_THIRD, difference);
            *a = *a + sum;
        }
        [a, b, c, d] => [*a, *b, *c, *d] = four([*a, *b, *c, *d]),
        [a, b, c, d, e] => {
            let (outer, inner) = (*b + *e, *c + *d);
            let (far, near) = ((*b - *e).times_minus_i(), (*c - *d).times_minus_i());
            let ratio = SIN[1] / SIN[0];
            [*b, *e] =
                a.plus(COS[0], outer).plus(COS[1], inner).plus_minus(SIN[0], far.plus(ratio, near));
            [*d, *c] = a
                .plus(COS[1], outer)
                .plus(COS[0], inner)
                .plus_minus(SIN[0], near.plus(-ratio, far));
            *a = *a + outer + inner;
        }
        _ => {
            let (even, odd) = (four([x[0], x[2], x[4], x[6]]), four([x[1], x[3], x[5], x[7]]));
            [x[0], x[4]] = [even[0] + odd[0], even[0] - odd[0]];
            [x[1], x[5]] = even[1].plus_minus(FRAC_1_SQRT_2, odd[1].times_minus_i() + odd[1]);
            [x[2], x[6]] = [even[2] + odd[2].times_minus_i(), even[2] - odd[2].times_minus_i()];
            [x[3], x[7]] = even[3].plus_minus(FRAC_1_SQRT_2, odd[3].times_minus_i() - odd[3]);
        }
    }
}

#[inline(always)]
fn four<S: Simd>([a, b, c, d]: [Lanes<S>; 4]) -> [Lanes<S>; 4] {
    let (even, odd, turned) = (a + c, b + d, (b - d).times_minus_i());
    [even + odd, (a - c) + turned, even - odd, (a - c) - turned]
}
