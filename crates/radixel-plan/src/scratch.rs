//! Placing a plan's scratch images in buffers that a device can allocate.

use std::cmp::Reverse;
use std::ops::Range;

use crate::{Layout, Plan, Slot};

/// The buffers that hold a plan's scratch images.
#[doc(hidden)]
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ScratchBuffers {
    /// The bytes of each.
    pub sizes: Vec<usize>,
    /// For each slot that is a scratch image: its buffer, and its layout there.
    pub places: Vec<Option<(usize, Layout)>>,
}

impl Plan {
    /// One buffer if the plan's arena is within `limit` bytes. Otherwise each buffer is as large as
    /// one image, and holds in turn images that are not needed at the same time.
    #[doc(hidden)]
    pub fn scratch_buffers(&self, limit: usize) -> ScratchBuffers {
        let in_arena = |(index, slot): (usize, &Slot)| {
            let &Slot::Scratch { desc, row_pitch, offset } = slot else { return None };
            let bytes = offset..offset.saturating_add(slot.scratch_bytes());
            Some((index, bytes, Layout::strided(desc, row_pitch)))
        };
        let mut images: Vec<_> = self.slots.iter().enumerate().filter_map(in_arena).collect();
        let mut places = vec![None; self.slots.len()];
        if self.arena_bytes() <= limit {
            for (slot, bytes, layout) in &images {
                places[*slot] = Some((0, layout.with_offset(bytes.start)));
            }
            let sizes = Vec::from_iter((!images.is_empty()).then(|| self.arena_bytes()));
            return ScratchBuffers { sizes, places };
        }
        images.sort_by_key(|(_, bytes, _)| Reverse(bytes.len()));
        let mut buffers: Vec<Vec<Range<usize>>> = Vec::new();
        for (slot, bytes, layout) in images {
            // Images that overlap in the arena are never alive together.
            let overlaps =
                |other: &Range<usize>| other.start < bytes.end && bytes.start < other.end;
            let buffer = buffers.iter().position(|held| held.iter().all(overlaps));
            places[slot] = Some((buffer.unwrap_or(buffers.len()), layout));
            match buffer {
                Some(buffer) => buffers[buffer].push(bytes),
                None => buffers.push(vec![bytes]),
            }
        }
        ScratchBuffers { sizes: buffers.iter().map(|held| held[0].len()).collect(), places }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Depth, Desc};

    #[test]
    fn an_arena_beyond_the_limit_is_split_and_still_shared() {
        let image = |height, offset| Slot::Scratch {
            desc: Desc::new(256, height, 1, Depth::U8),
            row_pitch: 256,
            offset,
        };
        let slots =
            vec![image(2, 0), image(4, 1024), Slot::Table(vec![0]), image(4, 0), image(2, 512)];
        let plan = Plan { slots, ..Plan::default() };
        let placed = |limit| {
            let ScratchBuffers { sizes, places } = plan.scratch_buffers(limit);
            let places = places.iter().flatten().map(|(buffer, layout)| (*buffer, layout.offset));
            (sizes, places.collect::<Vec<_>>())
        };
        assert_eq!(placed(2048), (vec![2048], vec![(0, 0), (0, 1024), (0, 0), (0, 512)]));
        assert_eq!(placed(2047), (vec![1024, 1024, 512], vec![(1, 0), (0, 0), (1, 0), (2, 0)]));
    }
}
