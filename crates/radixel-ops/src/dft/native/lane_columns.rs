//! A block of columns of f32, through a [`LaneFft`].

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};
use radixel_graph::native::RawImage;

use super::lane_fft::LaneFft;

/// Of the widest vector.
const MAX_LANES: usize = 16;
/// A block is this wide, unless that would make it larger than [`MAX_BLOCK_BYTES`].
const BLOCK_COLUMNS: usize = 64;
const MAX_BLOCK_BYTES: usize = 2 << 20;
/// Each row of a block is on another page, where the processor's own prefetching gives up.
const PREFETCH_ROWS: usize = 8;

pub(super) struct LaneColumns {
    fft: LaneFft,
    is_inverse: bool,
    scale: f32,
    pub(super) block_width: usize,
}

impl LaneColumns {
    /// Unless too few lanes would have a column, or the height does not suit.
    pub(super) fn new([width, height]: [usize; 2], is_inverse: bool, scale: f32) -> Option<Self> {
        let fitting = MAX_BLOCK_BYTES / (8 * height) / MAX_LANES * MAX_LANES;
        let block_width = fitting.min(BLOCK_COLUMNS).min(width.next_multiple_of(MAX_LANES));
        (fitting > 0 && 2 * width >= MAX_LANES).then_some(())?;
        Some(Self { fft: LaneFft::new(height)?, is_inverse, scale, block_width })
    }

    /// In f32. A spare place keeps the vectors of one row in different cache sets.
    pub(super) fn workspace_len(&self) -> usize {
        2 * self.block_width * (self.fft.places.len() + 1)
    }

    /// Transforms the columns that lie at `values[0]` in each row of `from`, to `values[1]` of `to`.
    ///
    /// # Safety
    /// `to` is writable, nothing else uses its columns meanwhile, and nothing else writes those of `from`.
    pub(super) unsafe fn run(
        &self,
        images: [RawImage<'_>; 2],
        values: [Range<usize>; 2],
        work: &mut [f32],
    ) {
        // SAFETY: the conditions are the same.
        dispatch!(Level::new(), simd => unsafe { self.run_with(simd, images, values, work) });
    }

    /// # Safety
    /// As for [`run`](Self::run).
    #[inline(always)]
    unsafe fn run_with<S: Simd>(
        &self,
        simd: S,
        [from, to]: [RawImage<'_>; 2],
        [read, written]: [Range<usize>; 2],
        work: &mut [f32],
    ) {
        let (lanes, height) = (S::f32s::LEN, self.fft.places.len());
        let pitch = 2 * lanes * (height + 1);
        let work = &mut work[..read.len().div_ceil(2 * lanes) * pitch];
        // An inverse is a forward transform with the parts exchanged.
        let (re, im) = if self.is_inverse { (lanes, 0) } else { (0, lanes) };
        let mut partial = [0.0; 2 * MAX_LANES];
        for (y, &place) in self.fft.places.iter().enumerate() {
            from.prefetch(y + PREFETCH_ROWS, 4 * read.start..4 * read.end);
            // SAFETY: the caller rules out writers.
            let row: &[f32] = unsafe { from.values(y, read.clone()) };
            for (mut pairs, first) in
                row.chunks(2 * lanes).zip((2 * lanes * place as usize..).step_by(pitch))
            {
                if pairs.len() < 2 * lanes {
                    partial[..pairs.len()].copy_from_slice(pairs);
                    pairs = &partial;
                }
                let parts = S::f32s::from_slice(simd, &pairs[..lanes])
                    .deinterleave(S::f32s::from_slice(simd, &pairs[lanes..2 * lanes]));
                parts.0.store_slice(&mut work[first + re..][..lanes]);
                parts.1.store_slice(&mut work[first + im..][..lanes]);
            }
        }
        for vectors in work.chunks_exact_mut(pitch) {
            self.fft.process(simd, &mut vectors[..2 * lanes * height]);
        }
        for y in 0..height {
            to.prefetch(y + PREFETCH_ROWS, 4 * written.start..4 * written.end);
            // SAFETY: the caller lends us these columns, which have all been read.
            let row: &mut [f32] = unsafe { to.values_mut(y, written.clone()) };
            for (pairs, first) in row.chunks_mut(2 * lanes).zip((2 * lanes * y..).step_by(pitch)) {
                let real = S::f32s::from_slice(simd, &work[first + re..][..lanes]) * self.scale;
                let (low, high) = real.interleave(
                    S::f32s::from_slice(simd, &work[first + im..][..lanes]) * self.scale,
                );
                let is_whole = pairs.len() == 2 * lanes;
                let both = if is_whole { &mut *pairs } else { &mut partial };
                low.store_slice(&mut both[..lanes]);
                high.store_slice(&mut both[lanes..2 * lanes]);
                if !is_whole {
                    pairs.copy_from_slice(&partial[..pairs.len()]);
                }
            }
        }
    }
}
