//! When a filter is quicker as a convolution by FFT.

use radixel_plan::{Depth, Desc};

use super::{FftUse, Filtering, NAME, Taps};
use crate::convolve::{Beyond, Convolution, Form};

/// Transforming a value there and back costs about as much as this many taps.
const TAPS_PER_TRANSFORM: f64 = 160.0;

impl Filtering {
    /// The convolution that stands in for this filter, if one may and is less work.
    pub fn by_fft(&self) -> Option<Convolution> {
        let Self {
            input,
            output,
            size: [across, down],
            anchor,
            border,
            border_value,
            scale,
            delta,
            ..
        } = *self;
        let taps = (across * down) as f64;
        let work = match &self.taps {
            _ if matches!(self.fft, FftUse::Never | FftUse::IfExact)
                || taps < TAPS_PER_TRANSFORM =>
            {
                return None;
            }
            Taps::Full(taps) => Form::ByTaps(taps.clone()),
            Taps::Input => Form::Whole,
            Taps::Separable { .. } | Taps::Ones => return None,
        };
        let images = [input, Desc::new(across, down, 1, Depth::F32), output];
        let convolution =
            Convolution::new(NAME, images, anchor.map(|tap| tap as usize), Beyond::Anything)
                .ok()?;
        let [padded_width, padded_height] = [convolution.across, convolution.down]
            .map(|tiles| tiles.count as f64 * tiles.period as f64);
        let direct = taps * output.width as f64 * output.height as f64;
        let is_quicker = TAPS_PER_TRANSFORM * padded_width * padded_height < direct;
        is_quicker.then_some(Convolution {
            work,
            depth: self.arithmetic.float(),
            border,
            border_value,
            scale,
            delta,
            has_whole_sums: self.fft == FftUse::Exact,
            ..convolution
        })
    }
}
