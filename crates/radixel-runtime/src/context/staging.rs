//! Pinned memory for large transfers.
//!
//! A GPU copies pinned memory several times faster than pageable memory, and faster than one core
//! can fill it. So a few threads each pass pieces of the transfer through a pinned chunk of their own.
//! They start each copy and then wait for it: blocking calls halve the rate on NVIDIA's driver.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{LazyLock, Mutex, PoisonError};
use std::thread;

use radixel_sys::Region;

use crate::context::pinned::Pinned;
use crate::{Context, Error, lock};

const CHUNK_BYTES: usize = 2 << 20;
/// A smaller piece is not worth waking a thread for, and a smaller transfer is left to the driver.
pub(crate) const LEAST_PIECE_BYTES: usize = 512 << 10;
const PAGE_BYTES: usize = 4096;
const MAX_LANES: usize = 8;
/// Asking reads several files.
static LANES: LazyLock<usize> =
    LazyLock::new(|| thread::available_parallelism().map_or(1, usize::from).clamp(2, MAX_LANES));

/// At most [`MAX_LANES`] chunks, which transfers at the same time share: pinning memory is slow, and
/// stalls the device.
#[derive(Default)]
pub(crate) struct Staging {
    chunks: [Mutex<Option<Pinned>>; MAX_LANES],
    next: AtomicUsize,
    helpers: Helpers,
}

impl Staging {
    /// Calls `copy` with each piece of a transfer of `bytes`, and a chunk to pass it through. A chunk
    /// is not used again after an error.
    pub(crate) fn run<Piece>(
        &self,
        context: &Context,
        bytes: usize,
        pieces: impl Iterator<Item = Piece> + Send,
        copy: impl Fn(Piece, &mut Pinned) -> Result<(), Error> + Sync,
    ) -> Result<(), Error> {
        let pieces = Mutex::new(pieces);
        let next_piece = || lock(&pieces).next();
        let lane = || {
            let free = self.chunks.iter().find_map(|chunk| chunk.try_lock().ok());
            let in_turn = || &self.chunks[self.next.fetch_add(1, Ordering::Relaxed) % MAX_LANES];
            let mut kept = free.unwrap_or_else(|| lock(in_turn()));
            let mut chunk = kept.take().map_or_else(|| Pinned::new(context, CHUNK_BYTES), Ok)?;
            std::iter::from_fn(next_piece).try_for_each(|piece| copy(piece, &mut chunk))?;
            *kept = Some(chunk);
            Ok(())
        };
        let lanes = bytes.div_ceil(piece_bytes(bytes)).min(*LANES);
        let failure = Mutex::new(Ok(()));
        self.helpers.run(lanes, || lane().unwrap_or_else(|error| *lock(&failure) = Err(error)));
        failure.into_inner().unwrap_or_else(PoisonError::into_inner)
    }
}

#[derive(Default)]
struct Helpers {
    /// Starting a thread takes longer than a small transfer.
    #[cfg(feature = "thread-pool")]
    pool: std::panic::AssertUnwindSafe<std::sync::OnceLock<Option<rayon::ThreadPool>>>,
}

impl Helpers {
    /// Calls `work` on up to `lanes` threads at once, and at least once.
    fn run(&self, lanes: usize, work: impl Fn() + Sync) {
        #[cfg(feature = "thread-pool")]
        if lanes > 1 && self.run_in_pool(lanes, &work).is_some() {
            return;
        }
        thread::scope(|scope| {
            (1..lanes).for_each(|_| _ = thread::Builder::new().spawn_scoped(scope, &work));
            work();
        });
    }

    #[cfg(feature = "thread-pool")]
    fn run_in_pool(&self, lanes: usize, work: &(impl Fn() + Sync)) -> Option<()> {
        let start = || rayon::ThreadPoolBuilder::new().num_threads(*LANES - 1).build().ok();
        let pool = self.pool.get_or_init(start).as_ref()?;
        let side_by_side = || {
            pool.in_place_scope(|scope| {
                (1..lanes).for_each(|_| scope.spawn(|_| work()));
                work();
            })
        };
        // A thread of rayon's takes up other jobs while it waits, and those may want a lock that its caller holds.
        match rayon::current_thread_index() {
            Some(_) => thread::scope(|scope| {
                thread::Builder::new().spawn_scoped(scope, side_by_side).ok().map(drop)
            }),
            None => {
                side_by_side();
                Some(())
            }
        }
    }
}

/// How to cut a transfer of `bytes` so that every lane has a piece.
pub(crate) fn piece_bytes(bytes: usize) -> usize {
    bytes.div_ceil(*LANES).next_multiple_of(PAGE_BYTES).clamp(LEAST_PIECE_BYTES, CHUNK_BYTES)
}

/// Cuts a region into pieces of at `most` so many bytes, in the order of their bytes on the host.
pub(crate) fn split(region: Region, most: usize) -> impl Iterator<Item = Region> + Send {
    let Region { offset, row_bytes, row_pitch, rows } = region;
    let rows_in_piece = (most / row_bytes).max(1);
    (0..rows).step_by(rows_in_piece).flat_map(move |row| {
        (0..row_bytes).step_by(most).map(move |start| Region {
            offset: offset + row * row_pitch + start,
            row_bytes: most.min(row_bytes - start),
            row_pitch,
            rows: rows_in_piece.min(rows - row),
        })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pieces_fit_a_chunk_and_cover_the_region() {
        for (row_bytes, rows) in [(5, 1), (1000, 5000), (CHUNK_BYTES, 2), (2 * CHUNK_BYTES + 1, 3)]
        {
            let region = Region { offset: 7, row_bytes, row_pitch: row_bytes + 24, rows };
            let mut covered = 0;
            for piece in split(region, CHUNK_BYTES) {
                let (row, column) = (covered / row_bytes, covered % row_bytes);
                assert_eq!(piece.offset, 7 + row * region.row_pitch + column);
                assert!(piece.bytes() <= CHUNK_BYTES);
                covered += piece.bytes();
            }
            assert_eq!(covered, region.bytes());
        }
    }
}
