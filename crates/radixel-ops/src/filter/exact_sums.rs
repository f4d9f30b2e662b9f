//! Large kernels on integers, natively: in fixed point, so that an FFT gives just the direct sums.
//!
//! With whole taps every sum is whole, and an FFT in f64 misses it by far less than a half. A result then depends
//! only on its window, and a tile is equal to that part of the whole image.

use radixel_plan::Depth;

use super::{Arithmetic, FftUse, Filtering, Taps};

/// With fewer taps that are not zero, direct sums in f32 are about as quick.
const LEAST_TAPS: usize = 1024;
/// No sum exceeds 2 to this power, which leaves 11 bits of an f64 for the FFT's errors.
const SUM_BITS: i32 = 42;

impl Filtering {
    /// The filter as the native back end takes it. Only one from integers to integers with a large kernel is changed.
    #[must_use]
    pub fn with_exact_sums(self) -> Self {
        let Taps::Full(taps) = &self.taps else { return self };
        if self.fft != FftUse::IfExact
            || taps.iter().filter(|&&tap| tap != 0.0).count() < LEAST_TAPS
        {
            return self;
        }
        let value_bits = match self.input.depth {
            Depth::U8 => 8,
            Depth::U16 | Depth::I16 => 16,
            _ => return self,
        };
        let unit =
            2_f64.powi(self.taps.gain().max(1e-30).log2().ceil() as i32 + value_bits - SUM_BITS);
        // Each tap takes on the rounding error of those before it, so that errors do not add up over a flat area.
        let mut error = 0.0;
        let whole = taps.iter().map(|&tap| {
            let whole = if tap == 0.0 { 0.0 } else { (tap / unit + error).round() };
            error += tap / unit - whole;
            whole
        });
        Self {
            taps: Taps::Full(whole.collect()),
            scale: self.scale * unit,
            arithmetic: Arithmetic::Double,
            fft: FftUse::Exact,
            ..self
        }
    }
}
