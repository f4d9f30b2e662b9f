//! The taps of the named filters, as OpenCV makes them.

use std::f64::consts::PI;

/// Which of symm7x7's coefficients lies at (|dy|, |dx|).
const SYMM7X7_PLACES: [[usize; 4]; 4] = [[0, 1, 3, 6], [1, 2, 4, 7], [3, 4, 5, 8], [6, 7, 8, 9]];

/// OpenCV's Gaussians for no sigma, in 256ths, from the edge to the centre.
const SMALL_GAUSSIANS: [&[f64]; 5] = [
    &[256.0],
    &[64.0, 128.0],
    &[16.0, 64.0, 96.0],
    &[8.0, 28.0, 56.0, 72.0],
    &[4.0, 13.0, 30.0, 51.0, 60.0],
];

pub(super) fn symm7x7(coefficients: [i32; 10]) -> Vec<f64> {
    let at = |i: usize| coefficients[SYMM7X7_PLACES[(i / 7).abs_diff(3)][(i % 7).abs_diff(3)]];
    (0..49).map(at).map(f64::from).collect()
}

/// The size that covers three deviations for bytes, and otherwise four.
pub(super) fn gaussian_size(sigma: f64, is_bytes: bool) -> usize {
    (sigma * if is_bytes { 6.0 } else { 8.0 } + 1.0).round_ties_even() as usize | 1
}

/// `size` is odd. A `sigma` of 0 is taken from it.
pub(crate) fn gaussian(size: usize, sigma: f64) -> Vec<f64> {
    let radius = size / 2;
    if let Some(half) = SMALL_GAUSSIANS.get(radius).filter(|_| sigma == 0.0) {
        return (0..size).map(|i| half[radius - i.abs_diff(radius)] / 256.0).collect();
    }
    let sigma = if sigma == 0.0 { 0.15 * size as f64 + 0.35 } else { sigma };
    let bell = (0..size).map(|i| (-0.5 * (i.abs_diff(radius) as f64 / sigma).powi(2)).exp());
    let total: f64 = bell.clone().sum();
    bell.map(|height| height / total).collect()
}

/// As whole numbers that sum to `one`: rounded from the outside in, carrying the error. The centre takes what is left.
pub(super) fn in_fixed_point(taps: &[f64], one: f64) -> Vec<f64> {
    let round = |error: &mut f64, tap: &f64| {
        let wanted = one * tap + *error;
        *error = wanted - wanted.round_ties_even();
        Some(wanted.round_ties_even())
    };
    let side: Vec<f64> = taps[..taps.len() / 2].iter().scan(0.0, round).collect();
    let centre = one - 2.0 * side.iter().sum::<f64>();
    side.iter().chain([&centre]).chain(side.iter().rev()).copied().collect()
}

/// Differences of `order`, smoothed by binomials to `size`, which is greater.
pub(super) fn derivative(order: usize, size: usize) -> Vec<f64> {
    (1..size).fold(vec![1.0], |taps, step| {
        let sign = if step <= order { -1.0 } else { 1.0 };
        let pairs = [0.0].iter().chain(&taps).zip(taps.iter().chain(&[0.0]));
        pairs.map(|(earlier, own)| earlier + sign * own).collect()
    })
}

/// The Lanczos taps that move an image forward `by` pixels, and their anchor.
pub(crate) fn shift(by: f64) -> (Vec<f64>, isize) {
    const LOBES: isize = 4;
    let (whole, past) = (by.ceil(), by.ceil() - by);
    if past == 0.0 {
        return (vec![1.0], whole as isize);
    }
    let sinc = |x: f64| if x == 0.0 { 1.0 } else { (PI * x).sin() / (PI * x) };
    let distances = (1 - LOBES..=LOBES).map(|i| i as f64 - past);
    let weights = distances.map(|x| sinc(x) * sinc(x / LOBES as f64));
    let total: f64 = weights.clone().sum();
    (weights.map(|weight| weight / total).collect(), whole as isize + LOBES - 1)
}
