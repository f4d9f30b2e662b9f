//! The constants of pixelmatch's two distances.

use std::sync::LazyLock;

use serde::Serialize;

use super::{BuiltIn, Kind};
use crate::cvt_color::{RGB_TO_LMS, ROOTS_TO_OKLAB, decode_srgb};

/// The steps of [`Tables::cube_root`]. pixelmatch interpolates in such a table, and its counts
/// depend on that.
pub(crate) const ROOT_STEPS: usize = 4096;
/// Below this step the curve bends too much, and the root is worked out.
pub(crate) const FIRST_ROOT_STEP: usize = 8;

/// The values that a translucent pixel's background takes in each channel.
pub(crate) const BACKGROUND: [f32; 2] = [48.0, 207.0];
/// Version 8 takes the background from the top three bits of a pixel's index times this.
pub(crate) const INDEX_HASH: u32 = 0x9E37_79B1;
/// Version 7 takes green and blue from the parity of 4·index ÷ φ and ÷ φ², which is the top bit of
/// the index times these.
pub(crate) const INDEX_PARITIES: [u64; 2] =
    [0x9E37_79B9_7F4A_7C15 << 1, 0x61C8_8646_80B5_83EB << 1];

#[derive(Clone, Copy, Debug, Serialize)]
pub(crate) struct Constants {
    pub to_lms: [[f32; 3]; 3],
    pub to_oklab: [[f32; 3]; 3],
    /// k₁, k₂ and k₃ of the toe that turns Oklab's L into Lr.
    pub toe: [f32; 3],
    /// The first row is luma.
    pub to_yiq: [[f32; 3]; 3],
    pub yiq_weights: [f32; 3],
}

pub(crate) const CONSTANTS: Constants = Constants {
    to_lms: RGB_TO_LMS,
    to_oklab: ROOTS_TO_OKLAB,
    toe: [0.206, 0.03, 1.206 / 1.03],
    to_yiq: [
        [0.298_895_3, 0.586_622_5, 0.114_482_23],
        [0.595_977_96, -0.274_176_1, -0.321_801_9],
        [0.211_470_17, -0.522_617_1, 0.311_146_94],
    ],
    yiq_weights: [0.5053, 0.299, 0.1957],
};

/// Each ends in a spare entry, for interpolating at its last one.
pub(crate) struct Tables {
    /// From a byte of sRGB to linear light.
    pub light: Vec<f32>,
    pub cube_root: Vec<f32>,
}

pub(crate) static TABLES: LazyLock<Tables> = LazyLock::new(|| {
    let sample = |steps: usize, function: fn(f64) -> f64| {
        (0..steps + 2).map(|step| function(step as f64 / steps as f64) as f32).collect()
    };
    Tables { light: sample(255, decode_srgb), cube_root: sample(ROOT_STEPS, f64::cbrt) }
});

#[derive(Clone, Copy, Debug)]
pub(crate) struct Settings {
    pub is_yiq: bool,
    /// The largest distance that passes.
    pub limit: f32,
    pub includes_aa: bool,
}

impl Settings {
    pub(crate) fn of(metric: BuiltIn) -> Self {
        const FARTHEST_IN_YIQ: f64 = 35215.0;
        let (is_yiq, threshold) = (metric.kind == Kind::PixelmatchYiq, metric.threshold.get());
        let limit = if is_yiq { FARTHEST_IN_YIQ * threshold * threshold } else { threshold };
        Self { is_yiq, limit: limit as f32, includes_aa: metric.includes_aa }
    }
}

/// What `compare/pixelmatch.cl` is told.
#[derive(Serialize)]
pub(super) struct Context {
    #[serde(flatten)]
    constants: Constants,
    light_entries: usize,
    root_steps: usize,
    first_root_step: usize,
    background: [f32; 2],
    index_hash: String,
    index_parities: [String; 2],
}

impl Context {
    pub(super) fn new() -> Self {
        Self {
            constants: CONSTANTS,
            light_entries: TABLES.light.len(),
            root_steps: ROOT_STEPS,
            first_root_step: FIRST_ROOT_STEP,
            background: BACKGROUND,
            index_hash: format!("{INDEX_HASH:#X}U"),
            index_parities: INDEX_PARITIES.map(|factor| format!("{factor:#X}UL")),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_parities_in_integers_are_those_in_f64() {
        for index in (0..40_000_000_u64).step_by(7) {
            for (factor, divisor) in INDEX_PARITIES.iter().zip([1.0, 2.0]) {
                let quotient = (4 * index) as f64 / (divisor + 0.618_033_988_749_895);
                assert_eq!(index.wrapping_mul(*factor) >> 63, quotient as u64 % 2, "{index}");
            }
        }
    }
}
