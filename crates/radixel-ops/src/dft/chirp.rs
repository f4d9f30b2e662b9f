//! The tables of Bluestein's algorithm.
//!
//! With the chirp c(n) = exp(−πi·n² ÷ N), bin k is c(k) times the convolution of x·c with c's conjugate.

use std::panic::resume_unwind;
use std::thread;

use num_complex::Complex;
use radixel_graph::Error;
use rustfft::FftPlannerScalar;

use super::leg::Leg;
use super::twiddles::root_of_unity;
use super::{host_has_room, unsupported};

/// Longer tables are made on several threads.
const SHARED_FROM: usize = 1 << 16;
/// It divides every such length of a convolution.
const PARTS: usize = 16;

/// The chirp, and the filter: its conjugate's spectrum, scaled for the way back.
pub(super) fn tables(Leg { signal, whole, .. }: Leg) -> Result<[Vec<Complex<f64>>; 2], Error> {
    let bytes = 4 * whole * size_of::<Complex<f64>>();
    if !host_has_room(bytes) {
        return Err(unsupported(format!(
            "the tables of length {signal} need {bytes} bytes on the host"
        )));
    }

    let chirp = chirp(signal);
    let tap =
        |n: usize| chirp.get(n.min(whole - n)).map_or(Complex::ZERO, |c| c.conj() / whole as f64);
    // Without SIMD, so that a plan's bytes do not depend on the processor that made it.
    let plan = |length| FftPlannerScalar::new().plan_fft_forward(length);
    if whole <= SHARED_FROM {
        let mut filter: Vec<_> = (0..whole).map(tap).collect();
        plan(whole).process(&mut filter);
        return Ok([chirp, filter]);
    }

    // The bins that leave one remainder by `PARTS` are an FFT of their own. The taps are even, so
    // the upper remainders mirror the lower.
    let (length, fft) = (whole / PARTS, plan(whole / PARTS));
    let parts = side_by_side(0..=PARTS / 2, |remainder| {
        let turns: [_; PARTS] = std::array::from_fn(|part| root_of_unity(part * remainder, PARTS));
        let folded = |n: usize| {
            (0..PARTS).map(|part| tap(n + part * length) * turns[part]).sum::<Complex<f64>>()
        };
        let mut bins: Vec<_> =
            (0..length).map(|n| folded(n) * root_of_unity(n * remainder, whole)).collect();
        fft.process(&mut bins);
        bins
    });
    let bin = |k: usize| {
        let k = if k % PARTS > PARTS / 2 { whole - k } else { k };
        parts[k % PARTS][k / PARTS]
    };
    let filter = (0..whole).map(bin).collect();
    Ok([chirp, filter])
}

fn chirp(signal: usize) -> Vec<Complex<f64>> {
    let value =
        |n: usize| root_of_unity((n as u64 * n as u64 % (2 * signal) as u64) as usize, 2 * signal);
    let share = signal.div_ceil(PARTS).max(SHARED_FROM);
    let stretch = |start: usize| (start..signal.min(start + share)).map(value).collect::<Vec<_>>();
    side_by_side((0..signal).step_by(share), stretch).concat()
}

/// Each item's result. One whose thread cannot start is worked out here, as the first always is.
fn side_by_side<R: Send>(
    mut items: impl Iterator<Item = usize>,
    work: impl Fn(usize) -> R + Sync,
) -> Vec<R> {
    thread::scope(|scope| {
        let (first, work) = (items.next(), &work);
        let spawn =
            |item| thread::Builder::new().spawn_scoped(scope, move || work(item)).map_err(|_| item);
        let others: Vec<_> = items.map(spawn).collect();
        let others = others.into_iter().map(|other| {
            other.map_or_else(work, |thread| {
                thread.join().unwrap_or_else(|panic| resume_unwind(panic))
            })
        });
        first.map(work).into_iter().chain(others).collect()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_filter_made_in_parts_is_the_whole_ones_spectrum() {
        let (signal, whole) = (70_001, 9 << 14);
        let [chirp, filter] = tables(Leg { whole, ..Leg::plain(signal) }).unwrap();
        let mut expected = vec![Complex::ZERO; whole];
        for (n, value) in chirp.iter().enumerate() {
            assert_eq!(*value, root_of_unity(n * n, 2 * signal));
            (expected[n], expected[(whole - n) % whole]) = (value.conj(), value.conj());
        }
        FftPlannerScalar::new().plan_fft_forward(whole).process(&mut expected);
        assert!(
            filter.iter().zip(expected).all(|(own, bin)| (own * whole as f64 - bin).norm() < 1e-11)
        );
    }
}
