//! The median of 3×3, whose few comparisons cost less than fetching a network's.

use std::marker::PhantomData;

use bytemuck::cast_slice_mut;
use radixel_graph::native::{Tiling, vectorised};
use radixel_plan::Desc;

use super::Method;
use crate::keys::native::Key;
use crate::rank::native::Rows;
use crate::simd::each;

const TILE_BYTES: usize = 4096;
const TILE_ROWS: usize = 64;
/// Lines have room for whole blocks of so many values, so that no scalar loop ends them.
const BLOCK: usize = 64;

pub(super) struct Smallest<K>(Tiling, PhantomData<K>);

#[inline(always)]
fn sorted<K: Key>([a, b, c]: [K; 3]) -> [K; 3] {
    let (low, high) = (a.min(b), a.max(b));
    [low.min(c), low.max(high.min(c)), high.max(c)]
}

#[inline(always)]
fn medians<K: Key>(lines: [&[K]; 3], channels: usize) -> [K; BLOCK] {
    let taps = each!(lines, |line| each!([0, 1, 2], |x| &line[x * channels..][..BLOCK]));
    let mut medians = [K::zeroed(); BLOCK];
    for (i, median) in medians.iter_mut().enumerate() {
        let [p, q, r] = each!(taps, |row| sorted(each!(row, |tap| tap[i])));
        // With each row sorted, only these three can be the median.
        let candidates =
            [p[0].max(q[0]).max(r[0]), sorted([p[1], q[1], r[1]])[1], p[2].min(q[2]).min(r[2])];
        *median = sorted(candidates)[1];
    }
    medians
}

impl<K: Key> Smallest<K> {
    pub(super) fn new(image: Desc) -> Self {
        Self(Tiling::even(image, TILE_BYTES / image.pixel_bytes(), TILE_ROWS), PhantomData)
    }

    fn pitch(&self) -> usize {
        (self.0.width * self.0.domain.channels).next_multiple_of(BLOCK) + BLOCK
    }
}

impl<K: Key> Method for Smallest<K> {
    fn tiling(&self) -> Tiling {
        self.0
    }

    fn workspace_bytes(&self) -> usize {
        4 * self.pitch() * size_of::<K>()
    }

    fn make(&self, mut rows: Rows<'_>, workspace: &mut [u8]) {
        let (pitch, channels, len) = (self.pitch(), self.0.domain.channels, rows.len());
        let (results, ring) = cast_slice_mut::<_, K>(workspace).split_at_mut(pitch);
        let results = &mut results.as_chunks_mut::<BLOCK>().0[..len.div_ceil(BLOCK)];
        vectorised(
            #[inline(always)]
            || {
                for index in 0..rows.tile.rows.len() + 2 {
                    rows.read(index, &mut ring[index % 3 * pitch..][..len + 2 * channels]);
                    let Some(y) = index.checked_sub(2) else { continue };
                    for (x, block) in (0..).step_by(BLOCK).zip(&mut *results) {
                        *block =
                            medians(each!([0, 1, 2], |row| &ring[row * pitch + x..]), channels);
                    }
                    rows.write(y, results.as_flattened());
                }
            },
        );
    }
}
