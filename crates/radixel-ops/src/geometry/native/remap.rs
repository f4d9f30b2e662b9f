//! Crops and flips, which only move pixels.

use radixel_graph::native::{Error, Routine, by_pixels, vectorised};

use crate::geometry::Remapping;
use crate::simd::with_size;

pub(crate) fn compile(
    Remapping { output, first: [left, top], is_reversed: [backwards, upwards] }: Remapping,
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
            with_size!(output.pixel_bytes(), reverse::<SIZE>(from, pixels));
        } else {
            pixels.copy_from_slice(segment.pixels(0, y, left + columns.start..left + columns.end));
        }
    })
}

/// Copies those `columns` of a row.
pub(super) fn pick(
    row: &[u8],
    pixels: &mut [u8],
    pixel_bytes: usize,
    columns: impl Iterator<Item = usize>,
) {
    fn sized<const BYTES: usize>(
        row: &[u8],
        pixels: &mut [u8],
        columns: impl Iterator<Item = usize>,
    ) {
        let row = row.as_chunks::<BYTES>().0;
        pixels.as_chunks_mut().0.iter_mut().zip(columns).for_each(|(to, x)| *to = row[x]);
    }
    with_size!(pixel_bytes, sized::<SIZE>(row, pixels, columns));
}
