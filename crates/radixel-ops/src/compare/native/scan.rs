//! Finding the pixels that differ, and tallying those that a metric counts.

use std::ops::Range;

use radixel_graph::native::vectorised;
use radixel_plan::{Depth, Rect};

use super::pair::{BASELINE, Pair, TEST, bounded};
use super::pixels::Pixel;
use super::tile::Tile;
use crate::compare::{Kind, Tally};

/// Pixels are decoded this many at a time, and only if their bytes differ.
const RUN: usize = u32::BITS as usize;

/// Whether the changed pixel at a column and a row counts.
pub(super) trait Judge: FnMut(usize, usize, [Pixel; 2]) -> bool {}
impl<F: FnMut(usize, usize, [Pixel; 2]) -> bool> Judge for F {}

/// `mask` has a row for each of the tile's, or none. Counted pixels are set in it.
pub(super) fn scan(
    pair: Pair<'_>,
    tile: &Tile,
    mask: &mut [&mut [u8]],
    counts: impl Judge,
) -> Tally {
    let mut scanner = Scanner { pair, counts, tally: Tally::default(), runs: [[[0.0; 4]; RUN]; 2] };
    vectorised(
        #[inline(always)]
        || {
            for (i, y) in tile.rows.clone().enumerate() {
                scanner.row(y, &tile.columns, mask.get_mut(i).map(|row| &mut **row));
            }
        },
    );
    scanner.tally
}

struct Scanner<'a, J> {
    pair: Pair<'a>,
    counts: J,
    tally: Tally,
    runs: [[Pixel; RUN]; 2],
}

impl<J: Judge> Scanner<'_, J> {
    #[inline(always)]
    fn row(&mut self, y: usize, columns: &Range<usize>, mut mask: Option<&mut [u8]>) {
        let ignored = self.pair.ignored(y, columns).unwrap_or_default();
        let ignored: u32 = ignored.iter().map(|&byte| u32::from(byte != 0)).sum();
        self.tally.compared += columns.len() as u64 - u64::from(ignored);
        if self.is_uneventful(y, columns) {
            return;
        }
        for x in columns.clone().step_by(RUN) {
            let run = x..columns.end.min(x + RUN);
            let counted = if self.is_uneventful(y, &run) { 0 } else { self.run(y, &run) };
            if counted == 0 {
                continue;
            }
            let (first, end) = (counted.trailing_zeros() as usize, counted.ilog2() as usize + 1);
            let found = Rect::new(x + first, y, end - first, 1);
            self.tally.bounds = Some(self.tally.bounds.map_or(found, |bounds| bounds.union(found)));
            self.tally.different += u64::from(counted.count_ones());
            if let Some(mask) = &mut mask {
                for (i, byte) in mask[x - columns.start..][..run.len()].iter_mut().enumerate() {
                    *byte = if counted >> i & 1 == 1 { u8::MAX } else { 0 };
                }
            }
        }
    }

    /// Whether the bytes alone show that there is nothing to tally.
    #[inline(always)]
    fn is_uneventful(&self, y: usize, columns: &Range<usize>) -> bool {
        let Self { pair, tally, .. } = self;
        let (bytes, desc) = (pair.bytes(BASELINE, y, columns), pair.comparison.sides[0].desc);
        let is_opaque_rgba = || {
            let pixels = bytes.as_chunks().0.iter().map(|&pixel| u32::from_le_bytes(pixel));
            (desc.depth, desc.channels) == (Depth::U8, 4)
                && pixels.fold(!0, |all, pixel| all & pixel) >> 24 == 255
        };
        pair.comparison.sides_are_alike()
            && bytes == pair.bytes(TEST, y, columns)
            && (!pair.comparison.seeks_translucency() || tally.is_translucent || is_opaque_rgba())
    }

    /// Returns a bit for each pixel that counts.
    #[inline(always)]
    fn run(&mut self, y: usize, columns: &Range<usize>) -> u32 {
        let Self { pair, counts, tally, runs: [baseline, test] } = self;
        let (baseline, test) = (&mut baseline[..columns.len()], &mut test[..columns.len()]);
        pair.read(BASELINE, columns.start, y, baseline);
        pair.read(TEST, columns.start, y, test);
        let ignored = pair.ignored(y, columns).unwrap_or(&[0; RUN]);
        let sums_squares = pair.comparison.metric.kind() == Kind::Psnr;
        let (mut counted, mut largest, mut squares, mut is_translucent) =
            (0, tally.largest, [0.0; 4], false);
        for (i, ((&a, &b), &ignored)) in baseline.iter().zip(&*test).zip(ignored).enumerate() {
            if ignored != 0 {
                continue;
            }
            is_translucent |= a[3] != pair.full || b[3] != pair.full;
            let distances: Pixel = std::array::from_fn(|c| distance(a[c], b[c]));
            if distances == [0.0; 4] || !counts(columns.start + i, y, [a, b]) {
                continue;
            }
            counted |= 1 << i;
            largest = std::array::from_fn(|c| {
                if distances[c] > largest[c] { distances[c] } else { largest[c] }
            });
            if sums_squares {
                squares =
                    std::array::from_fn(|c| squares[c] + (bounded(a[c]) - bounded(b[c])).powi(2));
            }
        }
        tally.largest = largest;
        tally.loss += f64::from(squares.iter().sum::<f32>()) / f64::from(pair.full).powi(2);
        tally.is_translucent |= is_translucent && pair.comparison.seeks_translucency();
        counted
    }
}

/// NaN equals NaN, and is infinitely far from any number.
#[inline(always)]
pub(super) fn distance(a: f32, b: f32) -> f32 {
    let distance = if (a - b).is_nan() { f32::INFINITY } else { (a - b).abs() };
    if (a == b) | (a.is_nan() & b.is_nan()) { 0.0 } else { distance }
}
