//! The mel scale.

use radixel_graph::{Error, Number};

use crate::banded::Banded;
use crate::dft::Axis;

const NAME: &str = "mel";
const MAX_BANDS: usize = 1 << 16;
/// Slaney's scale is linear up to this frequency, which is so many mels.
const KNEE: [f64; 2] = [1000.0, 15.0];
/// Above that, so many mels multiply the frequency by so much.
const GROWTH: [f64; 2] = [27.0, 6.4];

/// Triangular bands of unit area, evenly spaced in pitch, as librosa's `filters.mel`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[must_use]
pub struct Mel {
    sample_rate: Number,
    bands: usize,
    range: [Number; 2],
    is_htk: bool,
}

impl Mel {
    /// So many bands, from 0 to half the sample rate.
    pub fn new(sample_rate: f64, bands: usize) -> Self {
        let range = [0.0.into(), (sample_rate / 2.0).into()];
        Self { sample_rate: sample_rate.into(), bands, range, is_htk: false }
    }

    /// Where the first band starts and the last one ends, in Hz.
    pub fn range(self, low: f64, high: f64) -> Self {
        Self { range: [low.into(), high.into()], ..self }
    }

    /// HTK's scale, in place of Slaney's.
    pub fn htk(self) -> Self {
        Self { is_htk: true, ..self }
    }

    /// The frequency at which a band peaks, in Hz.
    pub fn center(self, band: usize) -> f64 {
        self.corner(band + 1)
    }

    /// A band starts at the corner of its own number, and ends two further on.
    fn corner(self, index: usize) -> f64 {
        let [low, high] = self.range.map(|hertz| match hertz.get() {
            hertz if self.is_htk => (hertz / 700.0).ln_1p(),
            hertz if hertz < KNEE[0] => hertz / KNEE[0] * KNEE[1],
            hertz => KNEE[1] + GROWTH[0] * (hertz / KNEE[0]).log(GROWTH[1]),
        });
        match low + (high - low) * index as f64 / (self.bands + 1) as f64 {
            pitch if self.is_htk => 700.0 * pitch.exp_m1(),
            mels if mels < KNEE[1] => mels / KNEE[1] * KNEE[0],
            mels => KNEE[0] * GROWTH[1].powf((mels - KNEE[1]) / GROWTH[0]),
        }
    }

    /// Over the half spectrum of so many samples.
    pub(super) fn bands(self, length: usize) -> Result<Banded, Error> {
        let (spacing, [low, high]) =
            (self.sample_rate.get() / length as f64, self.range.map(Number::get));
        let is_ordered = 0.0 <= low && low < high && high.is_finite();
        if !(is_ordered
            && spacing > 0.0
            && spacing.is_finite()
            && (1..=MAX_BANDS).contains(&self.bands))
        {
            let problem = format!(
                "it needs a positive sample rate, a rising range from 0 Hz or more, and 1 to {MAX_BANDS} bands"
            );
            return Err(Error::Parameter { operation: NAME, problem });
        }
        let band = |index: usize| {
            let [start, peak, end] = [0, 1, 2].map(|step| self.corner(index + step));
            let [first, last] =
                [start, end].map(|hertz| ((hertz / spacing) as usize).min(length / 2));
            let weight = move |bin: usize| {
                let hertz = bin as f64 * spacing;
                let height = ((hertz - start) / (peak - start)).min((end - hertz) / (end - peak));
                height.max(0.0) * 2.0 / (end - start)
            };
            (first, (first..=last).map(weight))
        };
        Ok(Banded::new(NAME, Axis::Rows, (0..self.bands).map(band)))
    }
}
