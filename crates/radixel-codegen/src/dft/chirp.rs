//! The tables of Bluestein's algorithm.
//!
//! With the chirp c(n) = exp(−πi·n² ÷ N), bin k is c(k) times the convolution of x·c with c's conjugate.

use num_complex::Complex;
use rustfft::FftPlanner;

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

    let angle = |n: usize| (n as u64 * n as u64 % (2 * signal) as u64) as usize;
    let chirp: Vec<_> = (0..signal).map(|n| root_of_unity(angle(n), 2 * signal)).collect();
    let mut filter = vec![Complex::ZERO; whole];
    for (n, value) in chirp.iter().enumerate() {
        filter[n] = value.conj() / whole as f64;
        filter[(whole - n) % whole] = filter[n];
    }
    FftPlanner::new().plan_fft_forward(whole).process(&mut filter);
    Ok([chirp, filter])
}
