//! The tables of Bluestein's algorithm.
//!
//! With the chirp c(n) = exp(−πi·n² ÷ N), bin k is c(k) times the convolution of x·c with c's conjugate.

use num_complex::Complex;
use rustfft::FftPlannerScalar;

use super::leg::Leg;
use super::twiddles::root_of_unity;
use super::{host_has_room, unsupported};
use crate::Error;

/// The chirp, and the filter: its conjugate's spectrum, scaled for the way back.
pub(super) fn tables(Leg { signal, whole, .. }: Leg) -> Result<[Vec<Complex<f64>>; 2], Error> {
    let bytes = 4 * whole * size_of::<Complex<f64>>();
    if !host_has_room(bytes) {
        return Err(unsupported(format!(
            "the tables of length {signal} need {bytes} bytes on the host"
        )));
    }

    // The FFT's own tables take about as long to make as the chirp does.
    let (fft, (chirp, mut filter)) = std::thread::scope(|scope| {
        // Without SIMD, so that a plan's bytes do not depend on the processor that made it.
        let plan = || FftPlannerScalar::new().plan_fft_forward(whole);
        let planning =
            (whole > 1 << 16).then(|| std::thread::Builder::new().spawn_scoped(scope, plan));
        let signals = signals(signal, whole);
        (planning.and_then(|thread| thread.ok()?.join().ok()).unwrap_or_else(plan), signals)
    });
    fft.process(&mut filter);
    Ok([chirp, filter])
}

fn signals(signal: usize, whole: usize) -> (Vec<Complex<f64>>, Vec<Complex<f64>>) {
    let angle = |n: usize| (n as u64 * n as u64 % (2 * signal) as u64) as usize;
    let chirp: Vec<_> = (0..signal).map(|n| root_of_unity(angle(n), 2 * signal)).collect();
    let mut filter = vec![Complex::ZERO; whole];
    for (n, value) in chirp.iter().enumerate() {
        filter[n] = value.conj() / whole as f64;
        filter[if n == 0 { 0 } else { whole - n }] = filter[n];
    }
    (chirp, filter)
}
