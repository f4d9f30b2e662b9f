//! Blocks that lie well inside the source, which need no border.

mod sums;

use std::ops::Range;

use bytemuck::cast_slice_mut;
use radixel_graph::native::{nearest, prefetch, vectorised};
use radixel_plan::Depth;

use self::sums::{copy_nearest, interpolate, load_bytes};
use super::taps::Source;
use super::{BLOCK, Guides, Positions, Warper};
use crate::simd::{each, with_shuffles, with_size};
use crate::warp::sampling::{Coordinates, Sampled};

/// Beyond this, `nearest` is wrong, so such taps are never inner ones.
const LAST_ROUNDED: usize = (1 << 22) - 16;

/// Only a processor that shuffles bytes has one.
#[derive(Clone, Copy)]
pub(super) struct Kernel {
    interpolate: unsafe fn(&Warper, &Source<'_>, &InnerBlock, &mut [u8]),
    /// The last column and row that a square of taps may start in.
    last: [usize; 2],
}

/// Where a block's taps lie, if all are inner ones.
#[derive(Clone)]
#[repr(align(64))]
pub(super) struct InnerBlock {
    /// Of each pixel's first tap, in bytes. A short block repeats its last.
    offsets: [u32; BLOCK],
    fractions: [[f32; BLOCK]; 2],
    is_inner: bool,
}

impl Default for InnerBlock {
    fn default() -> Self {
        Self { offsets: [0; BLOCK], fractions: [[0.0; BLOCK]; 2], is_inner: false }
    }
}

impl Kernel {
    /// There is one for the common types.
    pub(super) fn of(&Sampled { source, taps, .. }: &Sampled) -> Option<Self> {
        let suits =
            matches!(source.depth, Depth::U8 | Depth::U16 | Depth::F32) && source.channels != 2;
        with_shuffles!(|_simd| ()).filter(|()| suits)?;
        let row_bytes = taps * source.pixel_bytes();
        let reach =
            row_bytes.next_multiple_of(load_bytes(row_bytes)).div_ceil(source.pixel_bytes());
        let interpolate = match taps {
            1 => with_size!(
                source.pixel_bytes(),
                [1, 2, 3, 4, 6, 8, 12, 16],
                copy_nearest::<SIZE> as _
            ),
            _ => with_size!(source.depth.bytes(), [1, 2, 4], {
                const BYTES: usize = SIZE;
                with_size!(source.channels, [1, 3, 4], {
                    const CHANNELS: usize = SIZE;
                    with_size!(taps, [2, 4, 8], interpolate::<BYTES, CHANNELS, SIZE> as _)
                })
            }),
        };
        Some(Self {
            interpolate,
            last: [source.width.checked_sub(reach)?, source.height.checked_sub(taps)?]
                .map(|last| last.min(LAST_ROUNDED)),
        })
    }

    /// Fills `block` for those `columns` of row `y`, and starts bringing its taps into the cache.
    pub(super) fn locate(
        self,
        guides: &Guides<'_>,
        source: &Source<'_>,
        (columns, y): (Range<usize>, usize),
        spare: &mut Positions,
        block: &mut InnerBlock,
    ) {
        let fits = i32::try_from(source.pitch.saturating_mul(guides.sampled.source.height)).is_ok();
        block.is_inner = fits
            && vectorised(
                #[inline(always)]
                || self.place(guides, source.pitch, (columns, y), spare, block),
            );
        let lowest = source.first.wrapping_add((guides.sampled.taps - 1) * source.pitch);
        for &offset in block.offsets.iter().step_by(4).filter(|_| block.is_inner) {
            prefetch(std::ptr::slice_from_raw_parts(lowest.wrapping_add(offset as usize), 1));
        }
    }

    /// Whether every tap is an inner one. The usual rules for coordinates are worked out here, with no trip to memory.
    #[inline(always)]
    fn place(
        self,
        guides: &Guides<'_>,
        pitch: usize,
        (columns, y): (Range<usize>, usize),
        spare: &mut Positions,
        block: &mut InnerBlock,
    ) -> bool {
        let Sampled { source, taps, coordinates, is_quantised, .. } = *guides.sampled;
        let strides = [source.pixel_bytes() as i32, pitch as i32];
        let (lines, left, last) = (guides.lines(y), columns.start as i32, columns.len() as i32 - 1);
        let projected = move |i: usize| {
            let x = (left + (i as i32).min(last)) as f32;
            each!(lines, |[slope, start]| slope.mul_add(x, start))
        };
        // NaN and huge values round to numbers that are negative, or beyond any last tap.
        let split =
            move |at: f32| (nearest(if taps == 1 { at } else { at.floor() }), at - at.floor());
        let is_fused = !is_quantised && taps != 4;
        match coordinates {
            Coordinates::Affine if is_fused => self.fill(
                block,
                taps,
                strides,
                #[inline(always)]
                |i| {
                    let [x, y, _] = projected(i);
                    [split(x), split(y)]
                },
            ),
            Coordinates::Perspective if is_fused => self.fill(
                block,
                taps,
                strides,
                #[inline(always)]
                |i| {
                    let [x, y, depth] = projected(i);
                    [split(x / depth), split(y / depth)]
                },
            ),
            _ => {
                guides.locate(columns.clone(), y, spare);
                let Positions { wholes, fractions } = spare;
                for (wholes, fractions) in wholes.iter_mut().zip(&mut *fractions) {
                    let (whole, fraction) = (wholes[last as usize], fractions[last as usize]);
                    wholes[columns.len()..].fill(whole);
                    fractions[columns.len()..].fill(fraction);
                }
                self.fill(
                    block,
                    taps,
                    strides,
                    #[inline(always)]
                    |i| [(wholes[0][i], fractions[0][i]), (wholes[1][i], fractions[1][i])],
                )
            }
        }
    }

    /// From each pixel's whole coordinates and fractions, with the bytes of a step along each axis.
    #[inline(always)]
    fn fill(
        self,
        block: &mut InnerBlock,
        taps: usize,
        [pixel, pitch]: [i32; 2],
        position: impl Fn(usize) -> [(i32, f32); 2],
    ) -> bool {
        let (before, last, mut strays) =
            ((taps as i32 - 1) / 2, self.last.map(|last| last as i32), 0);
        for i in 0..BLOCK {
            let [(x, across), (y, down)] = position(i);
            let (x, y) = (x.wrapping_sub(before), y.wrapping_sub(before));
            // A sign bit is set for a tap before the first or after the last.
            strays |= x | y | last[0].wrapping_sub(x) | last[1].wrapping_sub(y);
            block.offsets[i] = x.wrapping_mul(pixel).wrapping_add(y.wrapping_mul(pitch)) as u32;
            (block.fractions[0][i], block.fractions[1][i]) = (across, down);
        }
        strays >= 0
    }

    /// Fills `results` if `block`, which was located in `source`, is an inner one. It says whether it did.
    pub(super) fn make(
        self,
        warper: &Warper,
        source: &Source<'_>,
        block: &InnerBlock,
        results: &mut [u8],
    ) -> bool {
        // SAFETY: it is given only inner offsets.
        let interpolate =
            |results: &mut [u8]| unsafe { (self.interpolate)(warper, source, block, results) };
        let padded = results.len().next_multiple_of(8 * warper.sampled.output.pixel_bytes());
        if block.is_inner && padded == results.len() {
            interpolate(results);
        } else if block.is_inner {
            let mut room = [[0.0_f32; 4]; BLOCK];
            let whole = &mut cast_slice_mut(&mut room)[..padded];
            interpolate(whole);
            results.copy_from_slice(&whole[..results.len()]);
        }
        block.is_inner
    }
}
