//! Blocks that lie well inside the source, which need no border.

mod sums;

use std::ops::Range;

use bytemuck::cast_slice_mut;
use fearless_simd::prelude::*;
use fearless_simd::{f32x8, i32x8};
use radixel_graph::native::prefetch;
use radixel_plan::Depth;

use self::sums::{interpolate, load_bytes};
use super::taps::Source;
use super::{BLOCK, Guides, Positions, Warper};
use crate::simd::{each, rounded, with_shuffles, with_size};
use crate::warp::sampling::{Coordinates, Sampled};

/// Beyond this, `rounded` is wrong, so such taps are never inner ones.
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
#[repr(align(32))]
pub(super) struct InnerBlock {
    /// Of each pixel's first tap, in bytes. Those past the end of a short block are zero.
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
        let interpolate = with_size!(source.depth.bytes(), [1, 2, 4], {
            const BYTES: usize = SIZE;
            with_size!(source.channels, [1, 3, 4], {
                const CHANNELS: usize = SIZE;
                with_size!(taps, [1, 2, 4, 8], interpolate::<BYTES, CHANNELS, SIZE> as _)
            })
        });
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
            && with_shuffles!(|simd| self.place(
                simd,
                guides,
                source.pitch,
                (columns, y),
                spare,
                block
            )) == Some(true);
        let lowest = source.first.wrapping_add((guides.sampled.taps - 1) * source.pitch);
        for &offset in block.offsets.iter().step_by(4).filter(|_| block.is_inner) {
            prefetch(std::ptr::slice_from_raw_parts(lowest.wrapping_add(offset as usize), 1));
        }
    }

    /// Whether every tap is an inner one. The usual rules for coordinates are worked out here, with no trip to memory.
    #[inline(always)]
    fn place<S: Simd>(
        self,
        simd: S,
        guides: &Guides<'_>,
        pitch: usize,
        (columns, y): (Range<usize>, usize),
        spare: &mut Positions,
        block: &mut InnerBlock,
    ) -> bool {
        let Sampled { source, taps, coordinates, is_quantised, .. } = *guides.sampled;
        let lines = guides.lines(y);
        let is_fused = !is_quantised && taps != 4;
        let (is_affine, is_perspective) = (
            is_fused && coordinates == Coordinates::Affine,
            is_fused && coordinates == Coordinates::Perspective,
        );
        if !is_affine && !is_perspective {
            guides.locate(columns.clone(), y, spare);
        }
        let mut x = i32x8::load_array(simd, [0, 1, 2, 3, 4, 5, 6, 7]) + columns.start as i32;
        let mut strays = i32x8::splat(simd, 0);
        for group in 0..BLOCK / 8 {
            let projected = each!(lines, |[slope, start]| x
                .to_float::<f32x8<S>>()
                .mul_add_precise(slope, start));
            let counts = x.simd_lt(columns.end as i32).to_vector();
            let mut firsts = [x; 2];
            for (axis, first) in firsts.iter_mut().enumerate() {
                let (whole, fraction) = if is_affine || is_perspective {
                    let at =
                        if is_affine { projected[axis] } else { projected[axis] / projected[2] };
                    // NaN and huge values round to numbers that are negative, or beyond any last tap.
                    (rounded(if taps == 1 { at } else { at.floor() }), at - at.floor())
                } else {
                    let whole = i32x8::load_array(simd, spare.wholes[axis].as_chunks().0[group]);
                    (whole, f32x8::load_array(simd, spare.fractions[axis].as_chunks().0[group]))
                };
                *first = (whole - (taps as i32 - 1) / 2) & counts;
                block.fractions[axis].as_chunks_mut().0[group] =
                    *(fraction.bitcast::<i32x8<S>>() & counts).bitcast::<f32x8<S>>();
                // A sign bit is set for a tap before the first or after the last.
                strays |= *first | (i32x8::splat(simd, self.last[axis] as i32) - *first);
            }
            let offsets = firsts[0] * source.pixel_bytes() as i32 + firsts[1] * pitch as i32;
            block.offsets.as_chunks_mut().0[group] = *offsets.cast_unsigned();
            x += 8;
        }
        strays.simd_lt(0).all_false()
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
