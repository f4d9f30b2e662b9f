//! Transposing by tiles, which are copied in and out a row at a time.

use std::ops::Range;

use bytemuck::{Pod, cast};
use fearless_simd::prelude::*;
use fearless_simd::{u8x16, u16x8, u32x4, u64x2};
use radixel_graph::native::{Error, RawImage, Routine, Workers, vectorised};
use radixel_plan::Desc;

use crate::simd::baseline;

/// Pixels are moved as arrays of bytes, which need no alignment.
pub(crate) fn compile(input: Desc) -> Result<Box<dyn Routine>, Error> {
    match input.pixel_bytes() {
        1 => Transposer::<u8, 16, 128>::boxed(input),
        2 => Transposer::<[u8; 2], 8, 64>::boxed(input),
        3 => Transposer::<[u8; 3], 4, 64>::boxed(input),
        4 => Transposer::<[u8; 4], 4, 64>::boxed(input),
        6 => Transposer::<[u8; 6], 4, 32>::boxed(input),
        8 => Transposer::<[u8; 8], 2, 32>::boxed(input),
        12 => Transposer::<[u8; 12], 2, 32>::boxed(input),
        16 => Transposer::<[u8; 16], 2, 32>::boxed(input),
        24 => Transposer::<[u8; 24], 2, 16>::boxed(input),
        _ => Transposer::<[u8; 32], 2, 16>::boxed(input),
    }
}

/// A tile is `SIDE` pixels each way, and is turned in blocks of `BLOCK`.
struct Transposer<P, const BLOCK: usize, const SIDE: usize> {
    input: Desc,
    workers: Workers<P>,
}

type Tile<P, const SIDE: usize> = [[P; SIDE]; SIDE];

impl<P: Pod + Send + Sync, const BLOCK: usize, const SIDE: usize> Transposer<P, BLOCK, SIDE> {
    fn boxed(input: Desc) -> Result<Box<dyn Routine>, Error> {
        let tiles = input.width.div_ceil(SIDE) * input.height.div_ceil(SIDE) * input.batch;
        let workers = Workers::new(tiles, input.bytes(), 3 * SIDE * SIDE)?;
        Ok(Box::new(Self { input, workers }))
    }

    /// # Safety
    /// Nothing writes those pixels meanwhile.
    #[inline(always)]
    unsafe fn load(
        from: RawImage<'_>,
        [columns, rows]: [&Range<usize>; 2],
        copy: &mut Tile<P, SIDE>,
        turned: &mut Tile<P, SIDE>,
    ) {
        for (y, to) in rows.clone().zip(&mut *copy) {
            // SAFETY: the caller rules out writers.
            copy_row(&mut to[..columns.len()], unsafe { from.values(y, columns.clone()) }, SIDE);
        }
        for x in 0..columns.len().div_ceil(BLOCK) {
            for y in 0..rows.len().div_ceil(BLOCK) {
                let block =
                    turn(std::array::from_fn(|i| copy[y * BLOCK + i].as_chunks::<BLOCK>().0[x]));
                for i in 0..BLOCK {
                    turned[x * BLOCK + i].as_chunks_mut::<BLOCK>().0[y] = block[i];
                }
            }
        }
    }

    /// # Safety
    /// `to` is writable, and nothing else uses those pixels meanwhile.
    #[inline(always)]
    unsafe fn store(to: RawImage<'_>, [columns, rows]: [&Range<usize>; 2], tile: &Tile<P, SIDE>) {
        for (y, row) in rows.clone().zip(tile) {
            // SAFETY: the caller rules out other users.
            copy_row(unsafe { to.values_mut(y, columns.clone()) }, &row[..columns.len()], SIDE);
        }
    }
}

/// A copy of a length that the compiler knows needs no call.
#[inline(always)]
fn copy_row<P: Copy>(to: &mut [P], from: &[P], usual: usize) {
    if from.len() == usual {
        to[..usual].copy_from_slice(&from[..usual])
    } else {
        to.copy_from_slice(from)
    }
}

/// Interleaving the upper rows with the lower, once for each bit of `N`, transposes.
#[inline(always)]
fn turn<P: Pod, const N: usize>(mut rows: [[P; N]; N]) -> [[P; N]; N] {
    for _ in 0..N.ilog2() {
        let before = rows;
        for i in 0..N / 2 {
            [rows[2 * i], rows[2 * i + 1]] = interleave(before[i], before[i + N / 2]);
        }
    }
    rows
}

#[inline(always)]
fn interleave<P: Pod, const N: usize>(a: [P; N], b: [P; N]) -> [[P; N]; 2] {
    if let Some(simd) = baseline().filter(|_| size_of::<[P; N]>() == 16) {
        macro_rules! in_lanes {
            ($vector:ident) => {{
                let (low, high) = $vector::load_array(simd, cast(a))
                    .interleave($vector::load_array(simd, cast(b)));
                [cast(*low), cast(*high)]
            }};
        }
        return match N {
            16 => in_lanes!(u8x16),
            8 => in_lanes!(u16x8),
            4 => in_lanes!(u32x4),
            _ => in_lanes!(u64x2),
        };
    }
    let half = |first: usize| std::array::from_fn(|i| [a, b][i % 2][first + i / 2]);
    [half(0), half(N / 2)]
}

impl<P: Pod + Send + Sync, const BLOCK: usize, const SIDE: usize> Routine
    for Transposer<P, BLOCK, SIDE>
{
    fn runs_in_place(&self) -> bool {
        true
    }

    unsafe fn run(&self, inputs: &[RawImage<'_>], outputs: &[RawImage<'_>]) -> Result<(), Error> {
        let (Desc { width, height, .. }, in_place) = (self.input, inputs[0].is_same_as(outputs[0]));
        let (across, down) = (width.div_ceil(SIDE), height.div_ceil(SIDE));
        self.workers.run(|job, workspace| {
            let (frame, left, top) =
                (job / (across * down), job / down % across * SIDE, job % down * SIDE);
            let (from, to) = (inputs[0].frame(frame), outputs[0].frame(frame));
            let (columns, rows) = (&(left..width.min(left + SIDE)), &(top..height.min(top + SIDE)));
            let [copy, tile, mirror] = workspace.as_chunks_mut().0.as_chunks_mut().0 else {
                unreachable!("there are three tiles")
            };
            if in_place && left < top {
                return;
            }
            vectorised(
                #[inline(always)]
                // SAFETY: only this job writes the tile's place. In place it alone has the tile and its
                // mirror image, and reads both first.
                || unsafe {
                    Self::load(from, [columns, rows], copy, tile);
                    if in_place {
                        Self::load(from, [rows, columns], copy, mirror);
                        Self::store(to, [columns, rows], mirror);
                    }
                    Self::store(to, [rows, columns], tile);
                },
            );
        })
    }
}
