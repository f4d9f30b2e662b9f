//! Yee's metric, on whole images.

use super::{Rgba, Scene};

fn lab(pixel: [f64; 4], background: f64) -> [f64; 3] {
    let pixel = pixel.map(|value| (value * pixel[3] + background * (255.0 - pixel[3])) / 255.0);
    let adobe =
        [[0.57667, 0.18556, 0.18823], [0.29734, 0.62736, 0.07529], [0.02703, 0.07069, 0.99134]];
    let [x, y, z] = adobe.map(|row: [f64; 3]| {
        let light: f64 = (0..3).map(|c| row[c] * (pixel[c] / 255.0).powf(2.2)).sum();
        let relative = light / row.iter().sum::<f64>();
        if relative >= 0.008856 { relative.cbrt() } else { 7.787 * relative + 16.0 / 116.0 }
    });
    [116.0 * y - 16.0, 500.0 * (x - y), 200.0 * (y - z)]
}

fn pyramid(image: &Rgba, count: usize) -> Vec<Vec<f64>> {
    const WEIGHTS: [f64; 5] = [0.05, 0.25, 0.4, 0.25, 0.05];
    let Rgba { width, height, .. } = *image;
    let mirror = |i: usize, length: usize| length - 1 - (length - 1).abs_diff(i.abs_diff(2));
    let blur = |level: &Vec<f64>| {
        let term = |i: usize, tap: usize| {
            let (x, y) = (mirror(i % width + tap % 5, width), mirror(i / width + tap / 5, height));
            WEIGHTS[tap % 5] * WEIGHTS[tap / 5] * level[y * width + x]
        };
        (0..level.len()).map(|i| (0..25).map(|tap| term(i, tap)).sum()).collect()
    };
    let mut levels = vec![image.pixels.iter().map(|&pixel| lab(pixel, 255.0)[0]).collect()];
    while levels.len() < count {
        levels.push(blur(&levels[levels.len() - 1]));
    }
    levels
}

fn sensitivity(frequency: f64, luminance: f64) -> f64 {
    let (a, b) =
        (440.0 * (1.0 + 0.7 / luminance).powf(-0.2), 0.3 * (1.0 + 100.0 / luminance).powf(0.15));
    a * frequency * (-b * frequency).exp() * (1.0 + 0.06 * (b * frequency).exp()).sqrt()
}

fn threshold(luminance: f64) -> f64 {
    let log = luminance.log10();
    let branches = [
        (-3.94, -2.86),
        (-1.44, (0.405 * log + 1.6).powf(2.18) - 2.86),
        (-0.0184, log - 0.395),
        (1.9, (0.249 * log + 0.65).powf(2.7) - 0.72),
        (f64::INFINITY, log - 1.255),
    ];
    10_f64.powf(branches.iter().find(|(below, _)| log < *below).unwrap().1)
}

/// For each pixel, its change over the least that is visible. Above 1 it fails.
pub fn visibility(scene: &Scene) -> Vec<f64> {
    let (baseline, test) = (&scene.images[0], &scene.heeded_test());
    let count = (baseline.width.min(baseline.height) as f64).log2().floor().max(1.0) as usize;
    let (a, b) = (pyramid(baseline, count), pyramid(test, count));
    let pixels_per_degree =
        baseline.width as f64 / (2.0 * 22.5_f64.to_radians().tan()).to_degrees();
    let at = |i: usize| {
        let adaptation = (0.5 * (a[count - 1][i] + b[count - 1][i])).max(1e-5);
        let (mut weighted, mut total) = (0.0, 0.0_f64);
        for n in 0..count.saturating_sub(2) {
            let detail = (a[n][i] - a[n + 1][i]).abs().max((b[n][i] - b[n + 1][i]).abs());
            let contrast = detail / a[n + 2][i].abs().max(b[n + 2][i].abs()).max(1e-5);
            let frequency = pixels_per_degree * 0.5_f64.powi(n as i32 + 1);
            let seen = contrast * sensitivity(frequency, adaptation);
            let masking = (1.0 + (0.0153 * (392.498 * seen).powf(0.7)).powi(4)).powf(0.25);
            weighted +=
                contrast * masking * sensitivity(3.248, 100.0) / sensitivity(frequency, 100.0);
            total += contrast;
        }
        let factor = (weighted / total.max(1e-5)).clamp(1.0, 10.0);
        let over = |background| {
            let (p, q) = (lab(baseline.pixels[i], background), lab(test.pixels[i], background));
            let colour = ((p[1] - q[1]).powi(2) + (p[2] - q[2]).powi(2))
                * (adaptation / 10.0).min(1.0).powi(2);
            ((p[0] - q[0]).abs() / threshold(adaptation)).max(colour) / factor
        };
        over(255.0).max(over(0.0))
    };
    (0..scene.ignored.len()).map(at).collect()
}
