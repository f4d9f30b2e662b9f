//! From the sums along some rows to a row of results.

use std::array::from_fn;

use radixel_graph::native::{WorkType, vectorised};
use radixel_plan::Depth;

use super::ROWS_AT_ONCE;

/// Adds the first `N` of `rows` by their `weights`, in that order.
pub(super) fn weigh<W: WorkType, const N: usize>(
    sums: &mut [W],
    rows: [&[W]; ROWS_AT_ONCE],
    weights: [W; ROWS_AT_ONCE],
    is_first: bool,
) {
    vectorised(
        #[inline(always)]
        move || {
            let (rows, weights): ([_; N], [_; N]) =
                (from_fn(|row| &rows[row][..sums.len()]), from_fn(|row| weights[row]));
            // Closures here would be inlined, and so vectorised, only in some builds.
            macro_rules! weigh_onto {
                (|$i:ident| $start:expr) => {
                    for $i in 0..sums.len() {
                        let mut sum = $start;
                        for row in 0..N {
                            sum = rows[row][$i].weighed(weights[row], sum);
                        }
                        sums[$i] = sum;
                    }
                };
            }
            if is_first { weigh_onto!(|i| W::narrowed(-0.0)) } else { weigh_onto!(|i| sums[i]) }
        },
    );
}

/// Takes the `sums` through a last `function`, and rounds them into `results`. Those are empty if they are the sums.
pub(super) fn finish<W: WorkType>(
    function: Option<impl Fn(W) -> W>,
    sums: &mut [W],
    depth: Depth,
    results: &mut [u8],
) {
    vectorised(
        #[inline(always)]
        move || {
            if let Some(function) = function {
                sums.iter_mut().for_each(|sum| *sum = function(*sum));
            }
            if !results.is_empty() {
                W::store(depth, sums, results);
            }
        },
    );
}

/// OpenCV's own rounding for bytes. Every value fits 16 bits, so twice as many go in a vector.
pub(super) fn blend_bytes([upper, lower]: [&[i32]; 2], weights: &[f64], results: &mut [u8]) {
    vectorised(
        #[inline(always)]
        move || {
            let part = |row: i32, weight: i16| {
                ((i32::from((row >> 4) as i16) * i32::from(weight)) >> 16) as i16
            };
            let [up, low] = [weights[0] as i16, weights[1] as i16];
            for (result, (&upper, &lower)) in results.iter_mut().zip(upper.iter().zip(lower)) {
                *result =
                    (part(upper, up).wrapping_add(part(lower, low)).wrapping_add(2) >> 2) as u8;
            }
        },
    );
}
