//! Correlation. Each input row's terms are made once, and kept in a ring while the kernel covers it.

use std::collections::BTreeMap;

use bytemuck::cast_slice_mut;
use radixel_graph::native::{
    Error, RawImage, Routine, Tile, TileFunction, Tiling, WorkType, by_tiles, vectorised,
};

use super::finish::Sum;
use super::source::Rows;
use crate::filter::{Arithmetic, Filtering, Product, Stencil, Taps, Term};

/// A strip's ring should fit the first-level cache, if that leaves it this many values wide.
const RING_BYTES: usize = 24 << 10;
const NARROWEST: usize = 1024;

/// A tap for each of `ROWS` results, and where in a slot or a line their values start.
type Weight<W, const ROWS: usize = 1> = ([W; ROWS], usize);

/// `BLOCK` sums in each of `ROWS` rows stay in registers through all their products.
///
/// Several rows share each load. A row that has no tap for a value weighs it by zero, so all values must then be finite.
pub(super) struct Correlation<W, const BLOCK: usize = 64, const ROWS: usize = 1> {
    filtering: Filtering,
    tiling: Tiling,
    /// Values in a row of a tile, in whole blocks, and in the line under it.
    stride: usize,
    line_len: usize,
    /// A separable kernel's row, whose sums are all that a slot of the ring holds.
    along: Option<Vec<Weight<W>>>,
    /// Otherwise it holds a line, and then these pairs from it: the second one weighed, plus the first.
    pairs: Vec<(usize, Weight<W>)>,
    slot_len: usize,
    /// For each slot under `ROWS` results.
    rows: Vec<Vec<Weight<W, ROWS>>>,
}

impl<W: Sum, const BLOCK: usize, const ROWS: usize> Correlation<W, BLOCK, ROWS> {
    pub(super) fn boxed(
        filtering: Filtering,
        stencil: &Stencil,
        taps: &[f64],
    ) -> Result<Box<dyn Routine>, Error> {
        let (input, [across, down]) = (filtering.input, filtering.size);
        let is_pair = |term: &&Term| matches!(term, Term::Sum { .. } | Term::Difference { .. });
        let arrays = down * (1 + stencil.terms.iter().filter(is_pair).count());
        let widest = (RING_BYTES / (arrays * size_of::<W>())).max(NARROWEST) / input.channels;
        let tiling = Tiling::even(input, widest.max(across), 128.max(8 * down));
        by_tiles(Box::new(Self::new(filtering, stencil, taps, tiling)))
    }

    pub(super) fn new(
        filtering: Filtering,
        stencil: &Stencil,
        taps: &[f64],
        tiling: Tiling,
    ) -> Self {
        let (input, [across, _]) = (filtering.input, filtering.size);
        let channels = input.channels;
        let stride = (tiling.width * channels).next_multiple_of(BLOCK);
        let line_len = stride + ((across - 1) * channels).next_multiple_of(16);

        let weight = |product: &Product, start| ([W::narrowed(taps[product.tap])], start);
        let (mut along, mut pairs) = (None, Vec::new());
        let mut start_of = |term: &Term| match *term {
            Term::Single { x } => x * channels,
            Term::Sum { x, mirror } | Term::Difference { x, mirror } => {
                let sign = if matches!(term, Term::Sum { .. }) { 1.0 } else { -1.0 };
                pairs.push((x * channels, ([W::narrowed(sign)], mirror * channels)));
                line_len + (pairs.len() - 1) * stride
            }
            Term::Weighed { ref products } => {
                along = Some(
                    products.iter().map(|product| weight(product, product.of * channels)).collect(),
                );
                0
            }
        };
        let starts: Vec<_> = stencil.terms.iter().map(&mut start_of).collect();
        let of_slot = |slot: usize| {
            let mut by_term = BTreeMap::new();
            for result in 0..ROWS.min(slot + 1) {
                for product in stencil.rows.get(slot - result).into_iter().flatten() {
                    by_term.entry(product.of).or_insert([W::zeroed(); ROWS])[result] =
                        W::narrowed(taps[product.tap]);
                }
            }
            by_term.into_iter().map(|(term, weights)| (weights, starts[term])).collect()
        };
        let rows = (0..stencil.rows.len() + ROWS - 1).map(of_slot).collect();

        let slot_len = if along.is_some() { stride } else { line_len + pairs.len() * stride };
        Self { filtering, tiling, stride, line_len, along, pairs, slot_len, rows }
    }

    #[inline(always)]
    fn fill_slot(&self, rows: &Rows<'_>, index: usize, slot: &mut [W], line: &mut [W]) {
        if let Some(along) = &self.along {
            rows.read(index, line);
            for (x, block) in (0..).step_by(BLOCK).zip(slot.as_chunks_mut().0) {
                let mut sums = [[W::zeroed(); BLOCK]];
                add_products(&mut sums, &line[x..], along.iter().copied());
                *block = sums[0];
            }
            return;
        }
        let (line, terms) = slot.split_at_mut(self.line_len);
        rows.read(index, line);
        for (term, &(first, ([sign], second))) in
            terms.chunks_exact_mut(self.stride).zip(&self.pairs)
        {
            for (to, (&a, &b)) in term.iter_mut().zip(line[first..].iter().zip(&line[second..])) {
                *to = b.scaled(sign, a);
            }
        }
    }

    /// `weights` gives those of a slot.
    #[inline(always)]
    fn filter<I: Iterator<Item = Weight<W, ROWS>>>(
        &self,
        mut rows: Rows<'_>,
        workspace: &mut [W],
        weights: impl Fn(usize) -> I,
    ) {
        let (down, finish) = (self.filtering.size[1], W::finisher(&self.filtering));
        let (lines, ring) = workspace.split_at_mut(ROWS * self.line_len);
        let (slots, height, mut filled) = (down + ROWS - 1, rows.tile.rows.len(), 0);
        for top in (0..height).step_by(ROWS) {
            let (count, first_slot) = (ROWS.min(height - top), top % slots);
            while filled < top + count + down - 1 {
                let slot = &mut ring[filled % slots * self.slot_len..][..self.slot_len];
                self.fill_slot(&rows, filled, slot, lines);
                filled += 1;
            }
            for x in (0..rows.len()).step_by(BLOCK) {
                let mut sums = [[W::zeroed(); BLOCK]; ROWS];
                for y in 0..count + down - 1 {
                    let slot = if first_slot + y < slots {
                        first_slot + y
                    } else {
                        first_slot + y - slots
                    };
                    add_products(&mut sums, &ring[slot * self.slot_len + x..], weights(y));
                }
                for (row, sums) in sums.into_iter().enumerate() {
                    let block = &mut lines[row * self.line_len + x..][..BLOCK];
                    for i in 0..BLOCK {
                        block[i] = finish(sums[i]);
                    }
                }
            }
            for (y, line) in (top..top + count).zip(lines.chunks_exact(self.line_len)) {
                match self.filtering.arithmetic {
                    Arithmetic::WholeThenFloat => rows.write::<f64>(y, bytemuck::cast_slice(line)),
                    _ => rows.write(y, line),
                }
            }
        }
    }
}

#[inline(always)]
fn add_products<W: WorkType, const BLOCK: usize, const ROWS: usize>(
    sums: &mut [[W; BLOCK]; ROWS],
    values: &[W],
    weights: impl Iterator<Item = Weight<W, ROWS>>,
) {
    for (taps, start) in weights {
        let values = &values[start..start + BLOCK];
        for row in 0..ROWS {
            for i in 0..BLOCK {
                sums[row][i] = values[i].scaled(taps[row], sums[row][i]);
            }
        }
    }
}

impl<W: Sum, const BLOCK: usize, const ROWS: usize> TileFunction for Correlation<W, BLOCK, ROWS> {
    fn tiling(&self) -> Tiling {
        self.tiling
    }

    fn cost(&self) -> usize {
        self.filtering.input.bytes().saturating_mul(self.filtering.size.iter().sum())
    }

    fn workspace_bytes(&self) -> usize {
        let ring = self.slot_len.saturating_mul(self.filtering.size[1] + ROWS - 1);
        ring.saturating_add(ROWS * self.line_len).saturating_mul(size_of::<W>())
    }

    unsafe fn make(
        &self,
        tile: Tile,
        inputs: &[RawImage<'_>],
        outputs: &[RawImage<'_>],
        workspace: &mut [u8],
    ) -> Result<(), Error> {
        let (across, channels) = (self.filtering.size[0], self.filtering.input.channels);
        let workspace = cast_slice_mut(workspace);
        // SAFETY: nothing writes the inputs, and this call alone has this tile.
        let rows = unsafe { Rows::new(&self.filtering, tile, inputs[0], outputs[0]) };
        if ROWS > 1 || self.filtering.taps != Taps::Input {
            vectorised(
                #[inline(always)]
                || self.filter(rows, workspace, |y| self.rows[y].iter().copied()),
            );
            return Ok(());
        }
        let weights = |y| {
            // SAFETY: nothing writes the inputs.
            let taps = unsafe { inputs[1].values::<f32>(y, 0..across) }.iter().enumerate();
            taps.filter(|(_, tap)| **tap != 0.0)
                .map(|(x, &tap)| ([W::narrowed(tap.into()); ROWS], x * channels))
        };
        vectorised(
            #[inline(always)]
            || self.filter(rows, workspace, weights),
        );
        Ok(())
    }
}

impl<W: Sum, const BLOCK: usize, const ROWS: usize> Correlation<W, BLOCK, ROWS> {
    /// Fills `tile` with the result of a sum of zero.
    ///
    /// # Safety
    /// As for [`TileFunction::make`].
    pub(super) unsafe fn make_zeros(
        &self,
        tile: Tile,
        [input, output]: [RawImage<'_>; 2],
        workspace: &mut [u8],
    ) {
        // SAFETY: nothing writes the input, and this call alone has this tile.
        let mut rows = unsafe { Rows::new(&self.filtering, tile, input, output) };
        let line: &mut [W] = &mut cast_slice_mut(workspace)[..self.line_len];
        line.fill(W::finisher(&self.filtering)(W::zeroed()));
        (0..rows.tile.rows.len()).for_each(|index| rows.write(index, line));
    }
}
