//! Reading the two images as RGBA at the deeper one's depth.

use std::array::from_fn;
use std::ops::Range;

use radixel_graph::native::RawImage;
use radixel_plan::Depth;

use super::pixels::{Pixel, decode};
use crate::compare::{Comparison, FLOAT_LIMIT, full_scale};

pub(super) const BASELINE: usize = 0;
pub(super) const TEST: usize = 1;

/// The inputs of a comparison. Coordinates are the whole image's, of which only some rows may be held.
#[derive(Clone, Copy)]
pub(super) struct Pair<'a> {
    pub(super) comparison: &'a Comparison,
    pub(super) width: usize,
    pub(super) height: usize,
    /// The value of white.
    pub(super) full: f32,
    inputs: &'a [RawImage<'a>],
}

impl<'a> Pair<'a> {
    /// # Safety
    /// Nothing writes `inputs` while the pair lives.
    pub(super) unsafe fn new(comparison: &'a Comparison, inputs: &'a [RawImage<'a>]) -> Self {
        let (width, height) = (comparison.width, comparison.strip.height);
        Self { comparison, width, height, full: full_scale(comparison.depth), inputs }
    }

    #[inline(always)]
    fn values(&self, input: usize, y: usize, bytes: Range<usize>) -> &'a [u8] {
        // SAFETY: whoever made the pair ruled out writers.
        unsafe { self.inputs[input].values(y - self.comparison.strip.held.start, bytes) }
    }

    #[inline(always)]
    pub(super) fn bytes(&self, side: usize, y: usize, columns: &Range<usize>) -> &'a [u8] {
        let size = self.comparison.sides[side].desc.pixel_bytes();
        self.values(side, y, columns.start * size..columns.end * size)
    }

    /// Nonzero where a pixel is ignored.
    #[inline(always)]
    pub(super) fn ignored(&self, y: usize, columns: &Range<usize>) -> Option<&'a [u8]> {
        self.comparison.ignores.then(|| self.values(2, y, columns.clone()))
    }

    /// Fills `pixels`, from column `x` on.
    #[inline(always)]
    pub(super) fn read(&self, side: usize, x: usize, y: usize, pixels: &mut [Pixel]) {
        let bytes = self.bytes(side, y, &(x..x + pixels.len()));
        decode(self.comparison.sides[side], bytes, self.comparison.depth, pixels);
    }

    /// Fills both, with the baseline in place of the test where a pixel is ignored.
    #[inline(always)]
    pub(super) fn read_heeded(&self, x: usize, y: usize, [baseline, test]: [&mut [Pixel]; 2]) {
        self.read(BASELINE, x, y, baseline);
        self.read(TEST, x, y, test);
        let ignored = self.ignored(y, &(x..x + test.len())).unwrap_or_default();
        for ((test, baseline), &ignored) in test.iter_mut().zip(baseline).zip(ignored) {
            if ignored != 0 {
                *test = *baseline;
            }
        }
    }

    /// As a display shows it, from 0 to 255.
    #[inline(always)]
    pub(super) fn shown(&self, pixel: Pixel) -> Pixel {
        match self.comparison.depth {
            Depth::U8 => pixel,
            Depth::U16 => from_fn(|c| pixel[c] / 257.0),
            _ => from_fn(|c| 255.0 * bounded(pixel[c]).clamp(0.0, 1.0)),
        }
    }
}

/// For sums of squares. NaN is 0.
#[inline(always)]
pub(super) fn bounded(value: f32) -> f32 {
    if value.is_nan() { 0.0 } else { value.clamp(-FLOAT_LIMIT, FLOAT_LIMIT) }
}
