//! Bilinear demosaicing of bytes, in 16-bit arithmetic on pairs of pixels.

use bytemuck::cast_slice;
use radixel_graph::native::vectorised;

use crate::simd::each;

/// Pairs that pass through the planes at once.
const PAIRS: usize = 1024;

/// Fills the whole pairs of pixels in `output`, and returns how many pixels that is. Each of the three `rows` is given
/// from the column before, at and after the first. The row's own colour comes first, unless `is_reversed`.
pub(super) fn fill<const TO: usize>(
    rows: [[&[u8]; 3]; 3],
    first_green: usize,
    is_reversed: bool,
    output: &mut [u8],
) -> usize {
    let pixels = output.len() / TO / 2 * 2;
    let mut planes = [[0_u16; PAIRS]; 3];
    let parts = output[..TO * pixels].chunks_mut(2 * TO * PAIRS);
    for (first, output) in (0..).step_by(2 * PAIRS).zip(parts) {
        let len = output.len() / TO;
        let rows =
            rows.map(|row| [row[0], row[2]].map(|bytes| bytes[first..][..len].as_chunks().0));
        let [own, green, other] = &mut planes;
        match first_green {
            0 => interpolate::<0>(rows, own, green, other),
            _ => interpolate::<1>(rows, own, green, other),
        }
        let planes = if is_reversed { [other, green, own] } else { [own, green, other] };
        let planes = planes.map(|plane| &cast_slice::<_, u8>(plane)[..len]);
        vectorised(
            #[inline(always)]
            || {
                let colours = planes[0].iter().zip(planes[1]).zip(planes[2]);
                for (pixel, ((&x, &y), &z)) in
                    output.as_chunks_mut::<TO>().0.iter_mut().zip(colours)
                {
                    // Stored as one array, they do not become shuffles.
                    pixel[TO - 1] = u8::MAX;
                    (pixel[0], pixel[1], pixel[2]) = (x, y, z);
                }
            },
        );
    }
    pixels
}

/// Each row comes as the pairs that start a pixel before an output's pair, and a pixel after its first.
fn interpolate<const GREEN: usize>(
    rows: [[&[[u8; 2]]; 2]; 3],
    own: &mut [u16; PAIRS],
    green: &mut [u16; PAIRS],
    other: &mut [u16; PAIRS],
) {
    vectorised(
        #[inline(always)]
        move || {
            let len = rows[0][0].len().min(PAIRS);
            let rows = each!(rows, |[left, right]| [&left[..len], &right[..len]]);
            for i in 0..len {
                let [above, level, below] = each!(rows, |[left, right]| {
                    let (left, right) = (u16::from_le_bytes(left[i]), u16::from_le_bytes(right[i]));
                    [left & 0xFF, left >> 8, right & 0xFF, right >> 8]
                });
                // Columns count from the one before the pair.
                let (upright, g, o) = (|x: usize| above[x] + below[x], 1 + GREEN, 2 - GREEN);
                let pair = |at_green: u16, at_other: u16| {
                    (at_green << (8 * GREEN) | at_other << (8 - 8 * GREEN)).to_le()
                };
                own[i] = pair((level[g - 1] + level[g + 1] + 1) >> 1, level[o]);
                green[i] = pair(level[g], (level[o - 1] + level[o + 1] + upright(o) + 2) >> 2);
                other[i] = pair((upright(g) + 1) >> 1, (upright(o - 1) + upright(o + 1) + 2) >> 2);
            }
        },
    );
}
