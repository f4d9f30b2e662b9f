//! A tile's sums. `reduce/sum.cl` has the same rules.

use std::ops::Sub;

use bytemuck::{Pod, cast_slice_mut};
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, i16x32, i32x16, u8x64, u16x32};
use radixel_graph::native::{WorkType, vectorised};
use radixel_plan::Depth;

use super::job::{Job, fold_span, merge_lanes};
use crate::reduce::pass::{Extent, Term};
use crate::simd::prefetch_ahead;

/// As a term of a sum.
pub(super) trait Widen<S>: Pod + PartialEq {
    fn widened(self) -> S;
}

macro_rules! widen {
    ($($type:ty),*) => {$(widen!($type => i32, i64, f64);)*};
    ($type:ty => $($sum:ty),*) => {$(
        impl Widen<$sum> for $type {
            #[inline(always)]
            fn widened(self) -> $sum {
                self as $sum
            }
        }
    )*};
}
widen!(u8, i8, u16, i16, i32, i64, f32, f64);

#[inline(always)]
fn store<T: Pod, S: WorkType + Widen<i64>>(job: &mut Job<'_, T>, output: usize, sums: &[S]) {
    match job.result(output) {
        (Depth::I64, bytes) => cast_slice_mut::<_, i64>(bytes)
            .iter_mut()
            .zip(sums)
            .for_each(|(to, sum)| *to = sum.widened()),
        (Depth::F32, bytes) => S::store(Depth::F32, sums, bytes),
        (_, bytes) => S::store(Depth::F64, sums, bytes),
    }
}

pub(super) fn sums<T: Widen<S>, S, const LANES: usize>(job: &mut Job<'_, T>, workspace: &mut [u8])
where
    S: WorkType + PartialOrd + Sub<Output = S> + Widen<i64> + From<u8>,
{
    let (sums, zero) = (&mut cast_slice_mut::<_, S>(workspace)[..job.result_len()], S::zeroed());
    let pass = job.pass;
    let size = |value: S| if value < zero { zero - value } else { value };
    vectorised(
        #[inline(always)]
        || {
            for (output, &term) in pass.terms().iter().enumerate() {
                let from = (if pass.is_first { 0 } else { output }, T::zeroed());
                sums.fill(zero);
                match term {
                    Term::Square => job.fold::<S, LANES>(
                        from,
                        sums,
                        |value| value.widened() * value.widened(),
                        S::add,
                    ),
                    Term::NonZero => job.fold::<S, LANES>(
                        from,
                        sums,
                        |value| u8::from(value != T::zeroed()).into(),
                        S::add,
                    ),
                    Term::Absolute => {
                        job.fold::<S, LANES>(from, sums, |value| size(value.widened()), S::add)
                    }
                    _ => job.fold::<S, LANES>(from, sums, T::widened, S::add),
                }
                store(job, output, sums);
            }
        },
    );
}

/// Several channels are first summed in 16 bits, so that twice as many fit a vector.
pub(super) fn sums_of_bytes(job: &mut Job<'_, u8>, workspace: &mut [u8]) {
    const LANES: usize = 96;
    if job.result_len() == 1 && job.pass.terms() != [Term::NonZero] {
        return sums_of_plane(job);
    }
    let (&[term @ (Term::Value | Term::Absolute | Term::NonZero)], false) =
        (job.pass.terms(), job.pass.extent == Extent::Column)
    else {
        return sums::<u8, i32, LANES>(job, workspace);
    };
    let sums = &mut [0; 4][..job.result_len()];
    vectorised(
        #[inline(always)]
        || {
            let mut lanes = [0; LANES];
            for y in job.source.rows.clone() {
                for values in job.row(0, y, 0).chunks(256 * LANES) {
                    let mut narrow = [0_u16; LANES];
                    match term {
                        Term::NonZero => fold_span(values, &mut narrow, |sum, value| {
                            sum + u16::from(value.min(1))
                        }),
                        _ => fold_span(values, &mut narrow, |sum, value| sum + u16::from(value)),
                    }
                    fold_span(&narrow, &mut lanes, |sum, part| sum + i32::from(part));
                }
            }
            merge_lanes(lanes, sums, |a, b| a + b);
            store(job, 0, sums);
        },
    );
}

/// The sum of one channel, of its squares or both, in one read and with no lanes to merge.
fn sums_of_plane(job: &mut Job<'_, u8>) {
    let pass = job.pass;
    let [sum, squares] = dispatch!(Level::new(), simd => match pass.terms().contains(&Term::Square) {
        true => dot_products::<_, true>(simd, job),
        false => dot_products::<_, false>(simd, job),
    });
    for (output, &term) in pass.terms().iter().enumerate() {
        store(job, output, &[if term == Term::Square { squares } else { sum }]);
    }
}

/// Of the values with ones, and with themselves.
#[inline(always)]
fn dot_products<S: Simd, const SQUARES: bool>(simd: S, job: &mut Job<'_, u8>) -> [i32; 2] {
    let ([mut sums, mut squares], ones) = ([i32x16::splat(simd, 0); 2], i16x32::splat(simd, 1));
    let mut totals = [0; 2];
    for y in job.source.rows.clone() {
        let (vectors, rest) = job.row(0, y, 0).as_chunks::<64>();
        for vector in vectors {
            prefetch_ahead::<u8>(vector);
            let bytes = u8x64::load_array(simd, *vector);
            sums += bytes.pairwise_widening_add().cast_signed().pairwise_dot_product(ones);
            if SQUARES {
                let pairs = bytes.bitcast::<u16x32<S>>();
                let (even, odd) = ((pairs & 0xFF).cast_signed(), (pairs >> 8).cast_signed());
                squares += even.pairwise_dot_product(even) + odd.pairwise_dot_product(odd);
            }
        }
        for value in rest.iter().copied().map(i32::from) {
            totals = [totals[0] + value, totals[1] + i32::from(SQUARES) * value * value];
        }
    }
    [totals[0] + sums.iter().sum::<i32>(), totals[1] + squares.iter().sum::<i32>()]
}
