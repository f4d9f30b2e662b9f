//! The constants of Yee's metric: "A perceptual metric for production testing", 2004.

use std::f64::consts::PI;

pub(crate) const GAMMA: f32 = 2.2;
/// From the centre outwards. Each level is the one before it, blurred by this along both axes.
pub(crate) const BLUR: [f32; 3] = [0.4, 0.25, 0.05];
pub(crate) const BLUR_RADIUS: usize = BLUR.len() - 1;
/// Keeps quotients finite in the dark.
pub(crate) const FLOOR: f32 = 1e-5;
/// Masking raises a threshold by a factor of 1 to this.
pub(crate) const MAX_ELEVATION: f32 = 10.0;
const FIELD_OF_VIEW_DEGREES: f64 = 45.0;

/// From Adobe RGB to XYZ, each relative to white.
pub(crate) const TO_XYZ: [[f32; 3]; 3] = {
    const fn relative([r, g, b]: [f32; 3]) -> [f32; 3] {
        [r / (r + g + b), g / (r + g + b), b / (r + g + b)]
    }
    [
        relative([0.57667, 0.18556, 0.18823]),
        relative([0.29734, 0.62736, 0.07529]),
        relative([0.02703, 0.07069, 0.99134]),
    ]
};

/// The first is the image's own lightness.
pub(crate) fn levels(width: usize, height: usize) -> usize {
    width.min(height).max(2).ilog2() as usize
}

pub(crate) fn reach(width: usize, height: usize) -> usize {
    BLUR_RADIUS * (levels(width, height) - 1)
}

/// For each level that has two more after it: its cycles per degree, and how much less sensitive
/// the eye is to those than to the best.
pub(crate) fn bands(width: usize, height: usize) -> Vec<[f32; 2]> {
    const BEST_FREQUENCY: f32 = 3.248;
    // Beyond the eye's resolution the ratio would overflow. Any large one has the same effect.
    const INVISIBLE: f32 = 1e15;
    let degrees = 2.0 * (FIELD_OF_VIEW_DEGREES * PI / 360.0).tan() * 180.0 / PI;
    let daylight = Sensitivity::adapted_to(100.0, f32::powf);
    let band = |level: usize| {
        let frequency = (width as f64 / degrees / 2_f64.powi(level as i32 + 1)) as f32;
        let at = |frequency| daylight.at(frequency, f32::exp);
        [frequency, (at(BEST_FREQUENCY) / at(frequency)).min(INVISIBLE)]
    };
    (0..levels(width, height).saturating_sub(2)).map(band).collect()
}

/// Barten's contrast sensitivity (1989). Its methods are given the elementary functions, so that a caller's loop can vectorise.
pub(crate) struct Sensitivity {
    pub(crate) gain: f32,
    pub(crate) decay: f32,
}

impl Sensitivity {
    #[inline(always)]
    pub(crate) fn adapted_to(luminance: f32, power: fn(f32, f32) -> f32) -> Self {
        Self {
            gain: 440.0 * power(1.0 + 0.7 / luminance, -0.2),
            decay: 0.3 * power(1.0 + 100.0 / luminance, 0.15),
        }
    }

    #[inline(always)]
    pub(crate) fn at(&self, frequency: f32, exp: fn(f32) -> f32) -> f32 {
        let fall = exp(-self.decay * frequency);
        self.gain * frequency * (fall * (fall + 0.06)).sqrt()
    }
}
