//! Arithmetic on single colours.

use super::pixels::Pixel;

pub(super) type Triple = [f32; 3];

const SLOTS: usize = 256;

/// The latest results of a costly function of a pixel. Rendered images repeat their colours.
pub(super) struct Memo([([u32; 4], Triple); SLOTS]);

impl Memo {
    pub(super) fn new() -> Self {
        // These bits are NaN, which no pixel is once it is shown.
        Self([([u32::MAX; 4], [0.0; 3]); SLOTS])
    }

    #[inline(always)]
    pub(super) fn get(&mut self, shown: Pixel, function: impl FnOnce() -> Triple) -> Triple {
        let bits: [u32; 4] = bytemuck::cast(shown);
        let hash = (bits[0] ^ bits[1] >> 8 ^ bits[2] >> 16).wrapping_mul(0x9E37_79B1);
        let slot = &mut self.0[(hash >> (u32::BITS - SLOTS.ilog2())) as usize];
        if slot.0 != bits {
            *slot = (bits, function());
        }
        slot.1
    }
}

#[inline(always)]
pub(super) fn dot(row: Triple, vector: Triple) -> f32 {
    row[0] * vector[0] + row[1] * vector[1] + row[2] * vector[2]
}

#[inline(always)]
pub(super) fn transform(matrix: [Triple; 3], vector: Triple) -> Triple {
    [dot(matrix[0], vector), dot(matrix[1], vector), dot(matrix[2], vector)]
}
