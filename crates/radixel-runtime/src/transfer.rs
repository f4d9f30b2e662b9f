//! Blocking copies between the host and the device.

use radixel_sys::Region;

use crate::context::staging::{self, Staging};
use crate::driver::Memory;
use crate::{Context, Error};

impl Context {
    /// Copies `regions` of `memory`, one after another, into `host`, which is their total size.
    ///
    /// # Safety
    /// No kernel writes the regions until this returns.
    pub(crate) unsafe fn read(
        &self,
        memory: &Memory,
        regions: impl Iterator<Item = Region> + Send,
        mut host: &mut [u8],
    ) -> Result<(), Error> {
        let queue = &self.0.transfers;
        let (bytes, regions) = (host.len(), regions.flat_map(with_last_row_apart));
        let mut pair = |region: Region| Some((region, host.split_off_mut(..region.bytes())?));
        let Some(staging) = self.staging_for(bytes) else {
            // SAFETY: the caller vouches for the kernels.
            let read = |(region, to)| unsafe { queue.read(memory, region, to) };
            return regions.map_while(pair).try_for_each(read);
        };
        let pieces = regions
            .flat_map(move |region| staging::split(region, staging::piece_bytes(bytes)))
            .map_while(&mut pair);
        staging.run(self, bytes, pieces, |(region, to), chunk| {
            // SAFETY: the caller vouches for the kernels. A piece fits the chunk, which is waited for.
            chunk.wait_for(&unsafe { queue.start_read(memory, region, chunk.as_ptr()) }?)?;
            to.copy_from_slice(&chunk.bytes()[..to.len()]);
            Ok(())
        })
    }

    /// Copies `host` over `regions` of `memory`, whose total size it is.
    ///
    /// # Safety
    /// No kernel or other transfer uses the regions until this returns.
    pub(crate) unsafe fn write(
        &self,
        memory: &Memory,
        regions: impl Iterator<Item = Region> + Send,
        mut host: &[u8],
    ) -> Result<(), Error> {
        let queue = &self.0.transfers;
        let (bytes, regions) = (host.len(), regions.flat_map(with_last_row_apart));
        let mut pair = |region: Region| Some((region, host.split_off(..region.bytes())?));
        let Some(staging) = self.staging_for(bytes) else {
            // SAFETY: the caller vouches for the kernels and the other transfers.
            let write = |(region, from)| unsafe { queue.write(memory, region, from) };
            return regions.map_while(pair).try_for_each(write);
        };
        let pieces = regions
            .flat_map(move |region| staging::split(region, staging::piece_bytes(bytes)))
            .map_while(&mut pair);
        staging.run(self, bytes, pieces, |(region, from), chunk| {
            chunk.bytes()[..from.len()].copy_from_slice(from);
            // SAFETY: the caller vouches for the region. The chunk holds its bytes, and is waited for.
            chunk.wait_for(&unsafe { queue.start_write(memory, region, chunk.as_ptr()) }?)
        })
    }

    fn staging_for(&self, bytes: usize) -> Option<&Staging> {
        self.0.staging.as_deref().filter(|_| bytes > staging::LEAST_PIECE_BYTES)
    }
}

/// The buffer may end before the last row's padding, which a rectangle needs.
fn with_last_row_apart(region: Region) -> impl Iterator<Item = Region> + Send {
    let parts = if region.is_contiguous() {
        [Some(region), None]
    } else {
        let rows = region.rows - 1;
        let last = Region::contiguous(region.offset + rows * region.row_pitch, region.row_bytes);
        [Some(Region { rows, ..region }), Some(last)]
    };
    parts.into_iter().flatten()
}
