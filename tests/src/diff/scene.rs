//! Pairs with flat areas, slopes, edges and noise, and changes of every size.

use radixel::diff::{Pair, Picture};
use radixel::{Context, Depth, Desc};

use crate::values;

/// Pixels from 0 to 255.
#[derive(Clone)]
pub struct Rgba {
    /// Pixels in a row.
    pub width: usize,
    /// Rows.
    pub height: usize,
    /// In rows.
    pub pixels: Vec<[f64; 4]>,
}

impl Rgba {
    /// The pixel at column `x` of row `y`.
    pub fn at(&self, x: usize, y: usize) -> [f64; 4] {
        self.pixels[y * self.width + x]
    }

    /// The values of an image of so many channels and this depth, which must hold the pixels.
    pub fn stored(&self, channels: usize, depth: Depth) -> (Vec<f64>, Desc) {
        let kept: &[usize] = [&[0][..], &[0, 3], &[0, 1, 2], &[0, 1, 2, 3]][channels - 1];
        let widen = |value: f64| match depth {
            Depth::U8 => value,
            Depth::U16 => (value * 257.0).round(),
            _ => value / 255.0,
        };
        let values = self.pixels.iter().flat_map(|pixel| kept.iter().map(|&c| widen(pixel[c])));
        (values.collect(), Desc::new(self.width, self.height, channels, depth))
    }

    /// The same in the memory of `cx`.
    pub fn picture(&self, cx: &Context, channels: usize, depth: Depth) -> Picture<'static> {
        let (values, desc) = self.stored(channels, depth);
        values::upload(cx, &values, desc).into()
    }
}

/// A baseline and a test.
#[derive(Clone)]
pub struct Scene {
    /// The baseline, then the test.
    pub images: [Rgba; 2],
    /// For each pixel.
    pub ignored: Vec<bool>,
}

impl Scene {
    /// In bytes. Fewer than 3 `channels` make it grey, and an odd number opaque.
    pub fn new(width: usize, height: usize, channels: usize) -> Self {
        let pixel = |x: usize, y: usize, is_test: bool| {
            let random = |key: usize| {
                fastrand::Rng::with_seed((key * 7919 + width) as u64).u32(..).to_le_bytes()
            };
            let (block, noise) =
                (random(y / 13 * 1000 + x / 17), random(1 << 24 | (y * width + x)));
            let change =
                if is_test { random(1 << 30 | (y / 11 * 1000 + x / 19))[0] % 6 } else { 0 };
            // A slanted edge, which moves a little in some of the test.
            let cover = ((x % 17) as f64 - 0.4 * (y % 13) as f64 - 4.0
                + if change == 1 { 0.6 } else { 0.0 })
            .clamp(0.0, 1.0);
            let mut pixel: [f64; 4] = std::array::from_fn(|c| {
                let plain = match block[3] % 4 {
                    0 => f64::from(noise[c]),
                    1 => f64::from(block[c] / 16 + noise[c] % 3),
                    _ => cover * f64::from(block[c]) + (1.0 - cover) * 250.0,
                };
                let added = match change {
                    2 => f64::from(noise[3 - c] % 5) - 2.0,
                    3 => f64::from(noise[3 - c] % 64) - 32.0,
                    4 => f64::from(noise[0] % 24),
                    _ => 0.0,
                };
                (plain + added).round().clamp(0.0, 255.0)
            });
            if channels < 3 {
                (pixel[1], pixel[2]) = (pixel[0], pixel[0]);
            }
            if channels % 2 == 1 || block[2] % 3 > 0 {
                pixel[3] = 255.0;
            }
            pixel
        };
        let image = |is_test| {
            let pixels = (0..width * height).map(|i| pixel(i % width, i / width, is_test));
            Rgba { width, height, pixels: pixels.collect() }
        };
        let mut images = [image(false), image(true)];
        // Even the smallest scene has a change.
        let last = &mut images[1].pixels[width * height - 1];
        *last = [0, 1, 2, 3].map(|c| if c < 3 { (last[c] + 128.0) % 256.0 } else { last[c] });
        Self { images, ignored: vec![false; width * height] }
    }

    /// Ignores a patchwork of pixels.
    #[must_use]
    pub fn ignoring_some(self) -> Self {
        let width = self.images[0].width;
        let ignored = (0..self.ignored.len()).map(|i| (i % width / 7 + i / width / 5) % 4 == 1);
        Self { ignored: ignored.collect(), ..self }
    }

    /// The test, with the baseline's pixels where they are ignored.
    pub fn heeded_test(&self) -> Rgba {
        let [baseline, test] = &self.images;
        let pick = |i: usize| if self.ignored[i] { baseline.pixels[i] } else { test.pixels[i] };
        Rgba { pixels: (0..self.ignored.len()).map(pick).collect(), ..*test }
    }

    /// Which pixels differ and are not ignored.
    pub fn changed(&self) -> Vec<bool> {
        self.images[0].pixels.iter().zip(self.heeded_test().pixels).map(|(a, b)| *a != b).collect()
    }

    /// With each side at its own channels and depth.
    pub fn pair(&self, cx: &Context, storage: [(usize, Depth); 2]) -> Pair<'static> {
        let [baseline, test] =
            [0, 1].map(|i| self.images[i].picture(cx, storage[i].0, storage[i].1));
        let desc = baseline.desc().with_channels(1).with_depth(Depth::U8);
        let (pair, mask) =
            (Pair::new(baseline, test).with_masks(), self.ignored.iter().map(|&i| u8::from(i)));
        match self.ignored.contains(&true) {
            true => pair.ignore_mask(cx.upload(&mask.collect::<Vec<_>>(), desc).unwrap()),
            false => pair,
        }
    }
}
