//! Moving a block of an image's columns into contiguous lines, and back.

use std::ops::Range;

use bytemuck::Pod;
use fearless_simd::prelude::*;
use fearless_simd::u64x2;
use num_complex::Complex;
use radixel_graph::native::{RawImage, prefetch};

use super::Real;
use crate::simd::baseline;

/// The side of the squares that are transposed in registers.
const TILE: usize = 4;
/// Each row of a block is on another page, where the processor's own prefetching gives up.
const PREFETCH_ROWS: usize = 16;

/// A block is this wide, unless that would make it larger than [`MAX_BLOCK_BYTES`].
const BLOCK_ROW_BYTES: usize = 256;
const MAX_BLOCK_BYTES: usize = 1 << 20;

/// How many of `width` columns make a block, and how far apart to keep them as lines.
pub(crate) fn shape<T>(width: usize, height: usize) -> (usize, usize) {
    // An odd number of cache lines keeps the columns in different cache sets.
    let line = 64 / size_of::<Complex<T>>();
    let pitch = (height.div_ceil(line) | 1) * line;
    let columns = BLOCK_ROW_BYTES.min(MAX_BLOCK_BYTES / pitch) / size_of::<Complex<T>>();
    (columns.clamp(1, width), pitch)
}

/// Copies the complex columns that lie at `values` in each row to `lines`, `pitch` apart.
///
/// # Safety
/// Nothing writes these columns meanwhile.
pub(crate) unsafe fn gather<T: Real>(
    image: RawImage<'_>,
    values: Range<usize>,
    lines: &mut [Complex<T>],
    pitch: usize,
) {
    // SAFETY: the caller rules out writers of the image, which is only read.
    unsafe { Block::new(image, values, lines, pitch).copy::<true>() }
}

/// The reverse of [`gather`].
///
/// # Safety
/// `image` is writable, and nothing else uses these columns meanwhile.
pub(crate) unsafe fn scatter<T: Real>(
    image: RawImage<'_>,
    values: Range<usize>,
    lines: &mut [Complex<T>],
    pitch: usize,
) {
    // SAFETY: the caller lends us these columns.
    unsafe { Block::new(image, values, lines, pitch).copy::<false>() }
}

/// `width` by `height` values that are in bounds both in an image and, transposed, in lines. It is
/// checked once, since checks on every tile would cost more than the copy.
struct Block<V> {
    image: Strided<V>,
    lines: Strided<V>,
    width: usize,
    height: usize,
}

#[derive(Clone, Copy)]
struct Strided<V> {
    first: *mut V,
    pitch_bytes: usize,
}

impl<V: Copy> Strided<V> {
    #[inline(always)]
    fn at(self, run: usize, index: usize) -> Self {
        Self {
            first: self.first.wrapping_byte_add(run * self.pitch_bytes).wrapping_add(index),
            ..self
        }
    }
}

impl<T: Real> Block<Complex<T>> {
    fn new(
        image: RawImage<'_>,
        values: Range<usize>,
        lines: &mut [Complex<T>],
        pitch: usize,
    ) -> Self {
        let (width, height) = (values.len() / 2, image.desc().height);
        assert!(height <= pitch && (width - 1) * pitch + height <= lines.len());
        let (first, pitch_bytes) = image.columns::<T>(values);
        Self {
            image: Strided { first: first.cast(), pitch_bytes },
            lines: Strided {
                first: lines.as_mut_ptr(),
                pitch_bytes: pitch * size_of::<Complex<T>>(),
            },
            width,
            height,
        }
    }
}

impl<V: Pod> Block<V> {
    /// # Safety
    /// The side that is copied from may be read, and the other written.
    unsafe fn copy<const GATHER: bool>(&self) {
        // SAFETY: the caller's promise is all that these need.
        unsafe {
            let tiled = baseline()
                .filter(|_| size_of::<V>() == 8)
                .map(|simd| self.copy_tiles::<_, GATHER>(simd));
            let (tiled_width, tiled_height) = tiled.unwrap_or((0, 0));
            self.copy_values::<GATHER>(tiled_width..self.width, 0..tiled_height);
            self.copy_values::<GATHER>(0..self.width, tiled_height..self.height);
        }
    }

    #[inline(always)]
    fn ends<const GATHER: bool>(&self, x: usize, y: usize) -> (Strided<V>, Strided<V>) {
        let (in_image, in_lines) = (self.image.at(y, x), self.lines.at(x, y));
        if GATHER { (in_image, in_lines) } else { (in_lines, in_image) }
    }

    /// # Safety
    /// As for `copy`, and the ranges lie in the block.
    unsafe fn copy_values<const GATHER: bool>(&self, columns: Range<usize>, rows: Range<usize>) {
        for top in rows.clone().step_by(TILE) {
            for x in columns.clone() {
                for y in top..rows.end.min(top + TILE) {
                    let (from, to) = self.ends::<GATHER>(x, y);
                    // SAFETY: both places are in the block, and aligned for a complex value's parts.
                    unsafe { to.first.write(from.first.read()) };
                }
            }
        }
    }

    /// Copies as many whole tiles as fit, and returns the width and height that they cover.
    ///
    /// # Safety
    /// As for `copy`, and `V` is 8 bytes.
    #[inline(always)]
    unsafe fn copy_tiles<S: Simd, const GATHER: bool>(&self, simd: S) -> (usize, usize) {
        let (width, height) = (self.width / TILE * TILE, self.height / TILE * TILE);
        for y in (0..height).step_by(TILE) {
            for row in (y + PREFETCH_ROWS..y + PREFETCH_ROWS + TILE).filter(|_| GATHER) {
                prefetch(std::ptr::slice_from_raw_parts(
                    self.image.at(row, 0).first.cast(),
                    8 * width + 8,
                ));
            }
            for x in (0..width).step_by(TILE) {
                let (from, to) = self.ends::<GATHER>(x, y);
                for (run, i) in [(0, 0), (2, 0), (0, 2), (2, 2)] {
                    // SAFETY: the tile is in the block.
                    unsafe {
                        let pair = |run| {
                            u64x2::load_array(
                                simd,
                                from.at(run, i).first.cast::<[u64; 2]>().read_unaligned(),
                            )
                        };
                        let (first, second) = pair(run).interleave(pair(run + 1));
                        to.at(i, run).first.cast::<[u64; 2]>().write_unaligned(*first);
                        to.at(i + 1, run).first.cast::<[u64; 2]>().write_unaligned(*second);
                    }
                }
            }
        }
        (width, height)
    }
}
