//! Changed pixels, grouped into the places that a person would look at.

use anyhow::Result;
use radixel::{Connectivity, Context, Depth, Desc, Label, Rect};
use serde::Serialize;

/// Changes in cells of this size that touch are one region.
const CELL: usize = 16;
/// With more, the cells are made larger.
const MAX_REGIONS: usize = 100;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub(crate) struct Region {
    x: usize,
    y: usize,
    width: usize,
    height: usize,
    pixels: u64,
}

/// A picture's marked pixels, as its rows come.
#[derive(Default)]
pub(super) struct Regions {
    rows: usize,
    /// Of each cell with any: the least rectangle around them, and their number.
    cells: Vec<(Rect, u64)>,
    /// For each cell of the latest rows, its place among those.
    open: Vec<Option<usize>>,
}

impl Regions {
    /// Takes the next rows of a mask.
    pub(super) fn add(&mut self, mask: &[u8], width: usize) {
        for row in mask.chunks(width) {
            if self.rows.is_multiple_of(CELL) {
                self.open.clear();
            }
            self.rows += 1;
            if row.iter().fold(0, |any, byte| any | byte) == 0 {
                continue;
            }
            self.open.resize(width.div_ceil(CELL), None);
            for (column, (cell, place)) in row.chunks(CELL).zip(&mut self.open).enumerate() {
                let is_set = |&byte: &u8| byte != 0;
                let Some((first, last)) =
                    cell.iter().position(is_set).zip(cell.iter().rposition(is_set))
                else {
                    continue;
                };
                let own = Rect::new(column * CELL + first, self.rows - 1, last + 1 - first, 1);
                let place = *place.get_or_insert_with(|| {
                    self.cells.push((own, 0));
                    self.cells.len() - 1
                });
                let (bounds, pixels) = &mut self.cells[place];
                *bounds = bounds.union(own);
                *pixels += cell.iter().filter(|byte| is_set(byte)).count() as u64;
            }
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.cells.is_empty()
    }

    /// From the top down.
    pub(super) fn finish(&self) -> Result<Vec<Region>> {
        let Some(all) = self.cells.iter().map(|&(bounds, _)| bounds).reduce(Rect::union) else {
            return Ok(Vec::new());
        };
        let mut side = CELL;
        let groups = loop {
            let grid = Desc::new(
                (all.x + all.width).div_ceil(side),
                (all.y + all.height).div_ceil(side),
                1,
                Depth::U8,
            );
            let place = |bounds: Rect| bounds.y / side * grid.width + bounds.x / side;
            let mut is_marked = vec![0_u8; grid.bytes()];
            self.cells.iter().for_each(|&(bounds, _)| is_marked[place(bounds)] = 1);
            let (cx, labelling) = (Context::native(), Label::new(Connectivity::Eight));
            let found = cx.apply(labelling, [&cx.upload(&is_marked, grid)?])?;
            let count = found[1].download::<i32>()?[0] as usize;
            if count > MAX_REGIONS {
                side *= 2;
                continue;
            }
            let (labels, mut groups) =
                (found[0].download::<i32>()?, vec![None::<(Rect, u64)>; count]);
            for &(bounds, pixels) in &self.cells {
                let group = groups[labels[place(bounds)] as usize - 1].get_or_insert((bounds, 0));
                *group = (group.0.union(bounds), group.1 + pixels);
            }
            break groups;
        };
        let region =
            |(Rect { x, y, width, height }, pixels)| Region { x, y, width, height, pixels };
        let mut regions: Vec<_> = groups.into_iter().flatten().map(region).collect();
        regions.sort_by_key(|region| (region.y, region.x));
        Ok(regions)
    }
}
