//! Blocking copies between the host and the device.

use radixel_sys::{Error, Memory, Region};

use crate::Context;
use crate::staging::{self, Staging};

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
        // SAFETY: the caller vouches for the kernels.
        let read = |region: Region, to: &mut [u8]| unsafe { queue.read(memory, region, to) };
        let bytes = host.len();
        let mut pair = |region: Region| Some((region, host.split_off_mut(..region.bytes())?));
        let Some(staging) = self.staging_for(bytes) else {
            return regions.map_while(pair).try_for_each(|(region, to)| read(region, to));
        };
        let pieces = regions.flat_map(staging::split).map_while(&mut pair);
        staging.run(self, bytes, pieces, |(region, to), pinned| {
            read(region, pinned)?;
            to.copy_from_slice(&pinned[..to.len()]);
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
        // SAFETY: the caller vouches for the kernels and the other transfers.
        let write = |region: Region, from: &[u8]| unsafe { queue.write(memory, region, from) };
        let bytes = host.len();
        let mut pair = |region: Region| Some((region, host.split_off(..region.bytes())?));
        let Some(staging) = self.staging_for(bytes) else {
            return regions.map_while(pair).try_for_each(|(region, from)| write(region, from));
        };
        let pieces = regions.flat_map(staging::split).map_while(&mut pair);
        staging.run(self, bytes, pieces, |(region, from), pinned| {
            pinned[..from.len()].copy_from_slice(from);
            write(region, pinned)
        })
    }

    fn staging_for(&self, bytes: usize) -> Option<&Staging> {
        self.0.staging.as_ref().filter(|_| bytes > staging::CHUNK_BYTES)
    }
}
