//! SSIM and PSNR.

use super::Scene;

/// Alpha is a channel only if some pixel is not opaque.
fn channels(scene: &Scene) -> usize {
    let is_translucent = |i: usize| scene.images.iter().any(|image| image.pixels[i][3] != 255.0);
    3 + usize::from((0..scene.ignored.len()).any(|i| !scene.ignored[i] && is_translucent(i)))
}

/// In decibels.
pub fn psnr(scene: &Scene) -> f64 {
    let (test, compared) = (scene.heeded_test(), scene.ignored.iter().filter(|&&i| !i).count());
    let values = scene.images[0].pixels.as_flattened().iter().zip(test.pixels.as_flattened());
    let squares: f64 = values.map(|(a, b)| (a - b).powi(2)).sum();
    10.0 * (255.0 * 255.0 * (compared * channels(scene)) as f64 / squares).log10()
}

/// Wang's formula, window by window.
pub fn ssim(scene: &Scene) -> f64 {
    let (baseline, test) = (&scene.images[0], &scene.heeded_test());
    let (width, height, channels) = (baseline.width, baseline.height, channels(scene));
    let reflect = |mut i: isize, length: usize| {
        while !(0..length as isize).contains(&i) {
            i = if i < 0 { -1 - i } else { 2 * length as isize - 1 - i };
        }
        i as usize
    };
    let bell = |i: isize| (-(i * i) as f64 / 4.5).exp();
    let total: f64 = (-5..=5).map(bell).sum();
    let weights: Vec<_> = (-5..=5).map(|i| (i, bell(i) / total)).collect();
    let at = |x: usize, y: usize, c: usize| {
        let mut sums = [0.0; 5];
        for &(dy, down) in &weights {
            for &(dx, along) in &weights {
                let (x, y) = (reflect(x as isize + dx, width), reflect(y as isize + dy, height));
                let (a, b) = (baseline.at(x, y)[c], test.at(x, y)[c]);
                sums.iter_mut()
                    .zip([a, b, a * a, b * b, a * b])
                    .for_each(|(sum, term)| *sum += down * along * term);
            }
        }
        let ([a, b, aa, bb, ab], c1, c2) = (sums, 2.55 * 2.55, 7.65 * 7.65);
        (2.0 * a * b + c1) * (2.0 * (ab - a * b) + c2)
            / ((a * a + b * b + c1) * (aa - a * a + bb - b * b + c2))
    };
    let inner = |length: usize| if length < 11 { 0..length } else { 5..length - 5 };
    let places = inner(height).flat_map(|y| inner(width).map(move |x| (x, y)));
    let heeded = places.filter(|(x, y)| !scene.ignored[y * width + x]);
    let all: Vec<_> = heeded.flat_map(|(x, y)| (0..channels).map(move |c| at(x, y, c))).collect();
    if all.is_empty() { 1.0 } else { all.iter().sum::<f64>() / all.len() as f64 }
}
