//! A page that is a volume, by SGI's tags for depth.

use oxiarc_tiff::{ChunkGeometry, ImageInfo, Tag};

use super::file::Tags;
use crate::error::ensure;
use crate::{Error, Result};

pub(super) const IMAGE_DEPTH: u16 = 32997;
const TILE_DEPTH: u16 = 32998;

/// Its strips or tiles are listed plane by plane, and in each plane slab by slab.
#[derive(Clone, Copy)]
pub(super) struct Volume {
    pub(super) slices: usize,
    /// The slices that share a tile.
    pub(super) slab_slices: usize,
}

impl Volume {
    pub(super) fn of(tags: &mut Tags<'_, '_>, info: &ImageInfo) -> Result<Option<Self>> {
        let mut number = |tag| {
            tags.number(Tag::from_u16(tag))
                .map_or(1, |number| number.clamp(1, u32::MAX.into()) as usize)
        };
        let is_tiled = matches!(info.chunks, ChunkGeometry::Tiles { .. });
        let volume = Self {
            slices: number(IMAGE_DEPTH),
            slab_slices: if is_tiled { number(TILE_DEPTH) } else { 1 },
        };
        if volume.slices == 1 && volume.slab_slices == 1 {
            return Ok(None);
        }
        let (listed, needed) = (
            info.chunks.offsets().len() as u64,
            info.chunk_count().saturating_mul(volume.slabs() as u64),
        );
        ensure!(listed >= needed, Damaged, "it lists {listed} of its {needed} strips or tiles");
        Ok(Some(volume))
    }

    fn slabs(self) -> usize {
        self.slices.div_ceil(self.slab_slices)
    }

    /// One slab as a flat page, in which each tile has its slices one below another.
    pub(super) fn slab(self, volume: &ImageInfo, index: usize) -> Result<ImageInfo> {
        let per_plane = volume.chunks_per_plane() as usize;
        let pick = |all: &[u64]| {
            let planes = all.chunks(per_plane * self.slabs()).take(volume.plane_count().into());
            planes.flat_map(|plane| &plane[index * per_plane..][..per_plane]).copied().collect()
        };
        let (offsets, byte_counts) =
            (pick(volume.chunks.offsets()), pick(volume.chunks.byte_counts()));
        let mut slab = volume.clone();
        slab.chunks = match volume.chunks {
            ChunkGeometry::Strips { rows_per_strip, .. } => {
                ChunkGeometry::Strips { rows_per_strip, offsets, byte_counts }
            }
            ChunkGeometry::Tiles { tile_width, tile_length, .. } => {
                let too_deep = || Error::damaged("its tiles are too deep");
                let tile_length =
                    tile_length.checked_mul(self.slab_slices as u32).ok_or_else(too_deep)?;
                slab.height = tile_length.checked_mul(volume.chunks_down()).ok_or_else(too_deep)?;
                ChunkGeometry::Tiles { tile_width, tile_length, offsets, byte_counts }
            }
        };
        Ok(slab)
    }

    /// Which row of its slab a slice's row is.
    pub(super) fn row_in_slab(self, volume: &ImageInfo, slice: usize, row: usize) -> usize {
        let rows = volume.chunk_dimensions().1 as usize;
        (row / rows * self.slab_slices + slice % self.slab_slices) * rows + row % rows
    }
}
