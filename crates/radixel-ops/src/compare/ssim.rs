//! The constants of SSIM, as scikit-image has them for a Gaussian window.
//!
//! Both back ends blur the sum s and the difference d of the two images, and their squares. That is
//! four blurs where the textbook has five, and
//! SSIM = (1 − 2μd² ÷ (μs² + μd² + 2C₁)) · (1 − 2σd² ÷ (σs² + σd² + 2C₂)) is exactly 1 where d is 0.

use std::ops::Range;

use serde::Serialize;

use super::Side;

pub(crate) const RADIUS: usize = 5;
pub(crate) const TAPS: usize = 2 * RADIUS + 1;
const SIGMA: f64 = 1.5;

pub(crate) fn window() -> [f32; TAPS] {
    let bell: [f64; TAPS] =
        std::array::from_fn(|i| (-0.5 * (i.abs_diff(RADIUS) as f64 / SIGMA).powi(2)).exp());
    bell.map(|weight| (weight / bell.iter().sum::<f64>()) as f32)
}

/// 2C₁ and 2C₂, where white is `full`.
pub(crate) fn stabilisers(full: f32) -> [f32; 2] {
    [0.01, 0.03].map(|k| 2.0 * (k * full) * (k * full))
}

/// The part of `range` at which SSIM is taken: where the window fits in an axis of `length`. On an
/// axis shorter than the window that is everywhere, with reflected edges.
pub(crate) fn centres(range: &Range<usize>, length: usize) -> Range<usize> {
    let margin = if length < TAPS { 0 } else { RADIUS };
    range.start.max(margin)..range.end.min(length - margin)
}

/// A channel of RGBA, and how many channels it stands for.
#[derive(Clone, Copy, Debug, Serialize)]
pub(crate) struct Channel {
    pub index: usize,
    pub weight: f32,
}

/// The channels that need work: grey is taken once, and an alpha that neither side has is left out.
pub(crate) fn channels(sides: [Side; 2]) -> impl Iterator<Item = Channel> {
    let (colours, weight) =
        if sides.into_iter().any(Side::has_colour) { (3, 1.0) } else { (1, 3.0) };
    let alpha = sides.into_iter().any(Side::has_alpha).then_some(Channel { index: 3, weight: 1.0 });
    (0..colours).map(move |index| Channel { index, weight }).chain(alpha)
}
