//! Crops and flips, which only move pixels.

use fearless_simd::prelude::*;
use fearless_simd::u8x16;
use radixel_graph::native::{Error, Routine, by_pixels, vectorised};

use super::Walk;
use crate::simd::{with_shuffles, with_size};

pub(crate) fn compile(
    Walk { output, first: [left, top], is_reversed: [backwards, upwards] }: Walk,
) -> Result<Box<dyn Routine>, Error> {
    fn reverse<const BYTES: usize>(from: &[u8], to: &mut [u8]) {
        let pairs = to.as_chunks_mut::<BYTES>().0.iter_mut().zip(from.as_chunks().0.iter().rev());
        vectorised(
            #[inline(always)]
            || pairs.for_each(|(to, from)| *to = *from),
        );
    }
    by_pixels(output, move |segment, pixels: &mut [u8]| {
        let (y, columns) =
            (if upwards { top - segment.y } else { top + segment.y }, &segment.columns);
        if backwards {
            let from = segment.pixels(0, y, left + 1 - columns.end..left + 1 - columns.start);
            let (from, pixels) = if output.pixel_bytes() == 3 {
                reverse_triples(from, pixels)
            } else {
                (from, pixels)
            };
            with_size!(output.pixel_bytes(), reverse::<SIZE>(from, pixels));
        } else {
            pixels.copy_from_slice(segment.pixels(0, y, left + columns.start..left + columns.end));
        }
    })
}

/// Five pixels of three bytes at a time, which a compiler does not find. Returns what is left to do.
fn reverse_triples<'a, 'b>(from: &'a [u8], to: &'b mut [u8]) -> (&'a [u8], &'b mut [u8]) {
    let done = with_shuffles!(|simd| {
        let order = u8x16::from_fn(simd, |i| (13 + i % 3).saturating_sub(i / 3 * 3) as u8);
        let done = (from.len() - 1) / 15 * 15;
        for start in (0..done).step_by(15) {
            let five = u8x16::from_slice(simd, &from[from.len() - start - 16..][..16]);
            five.swizzle_dyn_within_blocks(order).store_slice(&mut to[start..][..16]);
        }
        done
    });
    let done = done.unwrap_or(0);
    (&from[..from.len() - done], &mut to[done..])
}
