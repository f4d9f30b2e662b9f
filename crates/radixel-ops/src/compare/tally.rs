//! What a comparison adds up. `compare/tally.cl` has the same record.

use radixel_plan::{Depth, Desc, Rect};

use super::{BuiltIn, Kind};

/// The findings in some pixels. Those of tiles, strips and frames merge.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Tally {
    /// The pixels that the metric counts. SSIM and PSNR count any change.
    pub different: u64,
    /// The pixels that were not ignored.
    pub compared: u64,
    /// The pixels at which SSIM was taken.
    pub windows: u64,
    /// Whether SSIM or PSNR met a pixel that is not opaque.
    pub is_translucent: bool,
    /// The least rectangle around the pixels counted.
    pub bounds: Option<Rect>,
    /// In red, green, blue and alpha, among the pixels counted.
    pub largest: [f32; 4],
    /// Over pixels and channels: 1 − SSIM, or the squared difference with white as 1.
    pub loss: f64,
}

impl Tally {
    /// The image that carries one from a kernel.
    pub const DESC: Desc = Desc::new(4, 1, 4, Depth::I32);

    /// The tally of both parts together.
    #[must_use]
    pub fn merge(self, other: Self) -> Self {
        Self {
            different: self.different + other.different,
            compared: self.compared + other.compared,
            windows: self.windows + other.windows,
            is_translucent: self.is_translucent || other.is_translucent,
            bounds: [self.bounds, other.bounds].into_iter().flatten().reduce(Rect::union),
            largest: std::array::from_fn(|c| self.largest[c].max(other.largest[c])),
            loss: self.loss + other.loss,
        }
    }

    /// As `metric` states it: a share of equal pixels, a mean SSIM, or decibels.
    pub fn score(&self, metric: BuiltIn) -> f64 {
        // An opaque alpha must not dilute the mean, or a score would depend on how a file was saved.
        let channels = if self.is_translucent { 4.0 } else { 3.0 };
        let mean = |sum: f64, count: u64| sum / count.max(1) as f64;
        match metric.kind {
            // With every window ignored, a change in the border must not pass for no change.
            Kind::Ssim if self.windows > 0 => 1.0 - mean(self.loss, self.windows) / channels,
            Kind::Psnr => -10.0 * (mean(self.loss, self.compared) / channels).log10() + 0.0,
            _ => 1.0 - mean(self.different as f64, self.compared),
        }
    }

    /// Reads the values of a [`DESC`](Self::DESC).
    pub fn from_words(words: [i32; 16]) -> Self {
        let [counts, extent, largest, [loss, ..]]: [[u32; 4]; 4] = bytemuck::cast(words);
        let [different, compared, windows, translucent] = counts.map(u64::from);
        let [x, y, right, bottom] =
            [!extent[0], !extent[1], extent[2], extent[3]].map(|e| e as usize);
        Self {
            different,
            compared,
            windows,
            is_translucent: translucent != 0,
            bounds: (different > 0)
                .then(|| Rect::new(x, y, right.saturating_sub(x), bottom.saturating_sub(y))),
            largest: largest.map(f32::from_bits),
            loss: f32::from_bits(loss).into(),
        }
    }

    pub(crate) fn to_words(self) -> [i32; 16] {
        let counts = [self.different, self.compared, self.windows, self.is_translucent.into()];
        let extent = self.bounds.map_or([0; 4], |Rect { x, y, width, height }| {
            [!x, !y, x + width, y + height].map(|edge| edge as u32)
        });
        let floats = [self.largest, [self.loss as f32, 0.0, 0.0, 0.0]].map(bytemuck::cast);
        bytemuck::cast([counts.map(|count| count as u32), extent, floats[0], floats[1]])
    }
}
