//! Comparing two images, tile by tile. Work is spent only where they differ.

mod anti_aliasing;
mod batch;
mod colour;
mod levels;
mod pair;
mod perceptual;
mod pixelmatch;
mod pixels;
mod scan;
mod ssim;
mod tile;

use std::sync::{Mutex, PoisonError};

use radixel_graph::native::{Error, RawImage, Routine, Workers};
use smallvec::SmallVec;

use self::batch::scan_in_batches;
use self::levels::Yee;
use self::pair::Pair;
use self::pixelmatch::Pixelmatch;
use self::scan::scan;
use self::tile::Tile;
use super::{Comparison, Kind, Tally};

pub use self::pixels::to_rgba;

/// Of the metrics that keep a tile's neighbourhood in the cache.
const TILE: (usize, usize) = (256, 128);
/// Of the others.
const BAND: (usize, usize) = (16384, 8);

struct Compare {
    comparison: Comparison,
    tiles: Vec<Tile>,
    yee: Yee,
    workers: Workers<f32>,
}

pub(crate) fn compile(comparison: Comparison) -> Result<Box<dyn Routine>, Error> {
    let (width, strip) = (comparison.width, &comparison.strip);
    let yee = Yee::new(width, strip.height);
    let pixels = width * strip.judged.len();
    // The cheap metrics mostly compare bytes, which is too little to wake a thread for.
    let (shape, effort, workspace) = match comparison.metric.kind() {
        Kind::Ssim => (TILE, pixels * 4, ssim::WORKSPACE),
        Kind::Perceptual => (TILE, pixels * 4, yee.workspace()),
        _ => (BAND, pixels / 4, 0),
    };
    let tiles = Tile { columns: 0..width, rows: strip.judged.clone() }.split(shape);
    let workers = Workers::new(tiles.len(), effort, workspace)?;
    Ok(Box::new(Compare { comparison, tiles, yee, workers }))
}

impl Compare {
    fn tally(
        &self,
        pair: Pair<'_>,
        tile: &Tile,
        mask: &mut [&mut [u8]],
        workspace: &mut [f32],
    ) -> Tally {
        match self.comparison.metric.kind() {
            Kind::Exact | Kind::Psnr => scan(pair, tile, mask, |_, _, _| true),
            Kind::Ssim => {
                scan(pair, tile, mask, |_, _, _| true).merge(ssim::tally(pair, tile, workspace))
            }
            Kind::Pixelmatch | Kind::PixelmatchYiq => {
                scan_in_batches(pair, tile, mask, Pixelmatch::new(pair))
            }
            Kind::Perceptual => match tile.changed_part(pair) {
                Some(part) => {
                    scan_in_batches(pair, tile, mask, self.yee.levels(pair, &part, workspace))
                }
                None => scan(pair, tile, mask, |_, _, _| true),
            },
        }
    }
}

impl Routine for Compare {
    fn workspace_bytes(&self) -> usize {
        self.workers.bytes()
    }

    unsafe fn run(&self, inputs: &[RawImage<'_>], outputs: &[RawImage<'_>]) -> Result<(), Error> {
        // SAFETY: this operation does not run in place, so nothing writes the inputs.
        let pair = unsafe { Pair::new(&self.comparison, inputs) };
        // The order of merging moves a sum only far below the f32 that it is stored as.
        let total = Mutex::new(Tally::default());
        self.workers.run(|job, workspace| {
            let tile = &self.tiles[job];
            let mut mask = SmallVec::<[&mut [u8]; TILE.1]>::new();
            if let Some(image) = outputs.get(1) {
                let top = self.comparison.strip.judged.start;
                // SAFETY: the output is writable, and no two tiles overlap.
                mask.extend(
                    tile.rows
                        .clone()
                        .map(|y| unsafe { image.values_mut(y - top, tile.columns.clone()) }),
                );
                mask.iter_mut().for_each(|row| row.fill(0));
            }
            let tally = self.tally(pair, tile, &mut mask, workspace);
            let mut total = total.lock().unwrap_or_else(PoisonError::into_inner);
            *total = total.merge(tally);
        })?;
        let words = total.into_inner().unwrap_or_else(PoisonError::into_inner).to_words();
        // SAFETY: the output is writable, and the workers have finished.
        unsafe { outputs[0].values_mut(0, 0..words.len()) }.copy_from_slice(&words);
        Ok(())
    }
}
