//! The spectrum of taps that are known when planning.

use num_complex::Complex;
use radixel_graph::Error;
use rustfft::FftPlanner;

use super::{Convolution, NAME};
use crate::dft::{bytes_of, host_has_room};

impl Convolution {
    /// The packed bytes of [`Self::spectrum`], made in f64.
    pub fn spectrum_of(&self, taps: &[f64]) -> Result<Vec<u8>, Error> {
        let Self { across, down, turns_kernel, .. } = *self;
        let (pitch, bytes) = (across.pitch(), self.spectrum().bytes().saturating_mul(4));
        if !host_has_room(bytes) {
            let problem = format!("the kernel's spectrum needs {bytes} bytes on the host");
            return Err(Error::Parameter { operation: NAME, problem });
        }
        let mut planner = FftPlanner::new();
        let mut spectrum = vec![Complex::ZERO; pitch * down.period];

        let along_row = planner.plan_fft_forward(across.period);
        for (place, bins) in spectrum.chunks_mut(pitch).enumerate() {
            let Some(y) = down.tap_at(place, turns_kernel) else { continue };
            let tap = |x| Complex::from(taps[y * self.kernel.width + x]);
            let mut row: Vec<_> = (0..across.period)
                .map(|place| across.tap_at(place, turns_kernel).map_or(Complex::ZERO, tap))
                .collect();
            along_row.process(&mut row);
            bins[..across.bins()].copy_from_slice(&row[..across.bins()]);
        }

        let down_column = planner.plan_fft_forward(down.period);
        for bin in 0..across.bins() {
            let mut column: Vec<_> = spectrum[bin..].iter().step_by(pitch).copied().collect();
            down_column.process(&mut column);
            spectrum[bin..].iter_mut().step_by(pitch).zip(column).for_each(|(to, from)| *to = from);
        }
        Ok(bytes_of(&spectrum, self.depth))
    }
}
