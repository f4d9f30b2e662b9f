//! Warps on the processor, a block of pixels at a time: their positions, their taps, and then the sums.
//!
//! Only the copying of taps goes pixel by pixel. All arithmetic is on whole blocks, and so vectorises.

mod inner;
mod positions;
mod sums;
mod taps;

use bytemuck::cast_slice_mut;
use radixel_graph::kernel::needs_f64;
use radixel_graph::native::{Compilation, Error, RawImage, Tile, TileFunction, Tiling, by_tiles};

use self::positions::{Guides, Positions};
use self::sums::Sums;
use self::taps::{Fill, Source};
use super::sampling::{STEPS, Sampled, lanczos_table};

const BLOCK: usize = 64;
/// Tiles are nearly square, so that what one reads stays in the cache at any angle.
const TILE: [usize; 2] = [8 * BLOCK, 32];

pub(super) fn compile(sampled: Sampled) -> Compilation {
    by_tiles(Box::new(Warper {
        inner: inner::Kernel::of(&sampled),
        sampled,
        lanczos: lanczos_table(),
    }))
}

struct Warper {
    sampled: Sampled,
    lanczos: [[f32; 8]; STEPS],
    inner: Option<inner::Kernel>,
}

impl Warper {
    fn tap_bytes(&self) -> usize {
        self.sampled.taps.pow(2) * BLOCK * self.sampled.source.pixel_bytes()
    }
}

impl TileFunction for Warper {
    fn tiling(&self) -> Tiling {
        Tiling { domain: self.sampled.output, width: TILE[0], height: TILE[1] }
    }

    fn cost(&self) -> usize {
        self.sampled.output.bytes().saturating_mul(4 * self.sampled.taps.pow(2))
    }

    fn workspace_bytes(&self) -> usize {
        self.tap_bytes() + size_of::<f64>() * Sums::<f64>::LEN
    }

    unsafe fn make(
        &self,
        tile: Tile,
        inputs: &[RawImage<'_>],
        outputs: &[RawImage<'_>],
        workspace: &mut [u8],
    ) -> Result<(), Error> {
        let sampled @ Sampled { output, taps: reach, .. } = &self.sampled;
        let frame = |input: usize| inputs[input].frame(tile.frame % inputs[input].desc().batch);
        let (taps, workspace) = workspace.split_at_mut(self.tap_bytes());
        let maps = [1, sampled.maps.len().max(1)].map(frame);
        // SAFETY: a warp does not run in place, so nothing writes its inputs.
        let (source, guides) =
            unsafe { (Source::new(sampled, frame(0)), Guides::new(sampled, maps)) };
        let mut positions = Positions::default();
        let blocks_of = |y| {
            tile.columns
                .clone()
                .step_by(BLOCK)
                .map(move |left| (left..tile.columns.end.min(left + BLOCK), y))
        };
        // Inner blocks are located a row early, so that their taps have time to reach the cache.
        let mut located: [inner::InnerBlock; TILE[0] / BLOCK] = Default::default();
        for (kernel, (place, block)) in
            self.inner.into_iter().cycle().zip(blocks_of(tile.rows.start).zip(&mut located))
        {
            kernel.locate(&guides, &source, place, &mut positions, block);
        }
        for y in tile.rows.clone() {
            for (columns, _) in blocks_of(y) {
                let bytes =
                    columns.start * output.pixel_bytes()..columns.end * output.pixel_bytes();
                let fill = match sampled.is_transparent {
                    // SAFETY: as for the other inputs.
                    true => Fill::Each(unsafe { frame(inputs.len() - 1).values(y, bytes.clone()) }),
                    false => Fill::One(&sampled.fill),
                };
                // SAFETY: this call alone has this tile.
                let results = unsafe { outputs[0].frame(tile.frame).values_mut(y, bytes) };
                if let Some(kernel) = self.inner {
                    let block = &mut located[(columns.start - tile.columns.start) / BLOCK];
                    let is_made = kernel.make(self, &source, block, results);
                    if y + 1 < tile.rows.end {
                        kernel.locate(
                            &guides,
                            &source,
                            (columns.clone(), y + 1),
                            &mut positions,
                            block,
                        );
                    }
                    if is_made {
                        continue;
                    }
                }
                guides.locate(columns.clone(), y, &mut positions);
                let outside = source.gather(&positions, columns.len(), fill, taps);
                if outside.count_ones() as usize == columns.len() {
                    fill.cover_all(results);
                    continue;
                }
                if *reach == 1 {
                    results.copy_from_slice(&taps[..results.len()]);
                } else if needs_f64(output.depth) {
                    Sums::<f64>::new(self, cast_slice_mut(workspace))
                        .interpolate(&positions, taps, results);
                } else {
                    Sums::<f32>::new(self, cast_slice_mut(workspace))
                        .interpolate(&positions, taps, results);
                }
                fill.cover(outside, output.pixel_bytes(), results);
            }
        }
        Ok(())
    }
}
