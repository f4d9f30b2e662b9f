//! Correlation. Each input row's terms are made once, and kept in a ring while the kernel covers it.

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

/// A tap, and where in a slot or a line its values start.
type Weight<W> = (W, usize);

/// `BLOCK` sums stay in registers through all their products.
pub(super) struct Correlation<W, const BLOCK: usize = 64> {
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
    rows: Vec<Vec<Weight<W>>>,
}

impl<W: Sum, const BLOCK: usize> Correlation<W, BLOCK> {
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

        let weight = |product: &Product, start| (W::narrowed(taps[product.tap]), start);
        let (mut along, mut pairs) = (None, Vec::new());
        let mut start_of = |term: &Term| match *term {
            Term::Single { x } => x * channels,
            Term::Sum { x, mirror } | Term::Difference { x, mirror } => {
                let sign = if matches!(term, Term::Sum { .. }) { 1.0 } else { -1.0 };
                pairs.push((x * channels, (W::narrowed(sign), mirror * channels)));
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
        let of_row = |row: &Vec<Product>| {
            row.iter().map(|product| weight(product, starts[product.of])).collect()
        };
        let rows = stencil.rows.iter().map(of_row).collect();

        let slot_len = if along.is_some() { stride } else { line_len + pairs.len() * stride };
        Self { filtering, tiling, stride, line_len, along, pairs, slot_len, rows }
    }

    #[inline(always)]
    fn fill_slot(&self, rows: &Rows<'_>, index: usize, slot: &mut [W], line: &mut [W]) {
        if let Some(along) = &self.along {
            rows.read(index, line);
            for (x, block) in (0..).step_by(BLOCK).zip(slot.as_chunks_mut().0) {
                let mut sums = [W::zeroed(); BLOCK];
                add_products(&mut sums, &line[x..], along.iter().copied());
                *block = sums;
            }
            return;
        }
        let (line, terms) = slot.split_at_mut(self.line_len);
        rows.read(index, line);
        for (term, &(first, (sign, second))) in terms.chunks_exact_mut(self.stride).zip(&self.pairs)
        {
            for (to, (&a, &b)) in term.iter_mut().zip(line[first..].iter().zip(&line[second..])) {
                *to = b.scaled(sign, a);
            }
        }
    }

    /// `weights` gives those of a row of the kernel.
    #[inline(always)]
    fn filter<I: Iterator<Item = Weight<W>>>(
        &self,
        mut rows: Rows<'_>,
        workspace: &mut [W],
        weights: impl Fn(usize) -> I,
    ) {
        let (down, finish) = (self.filtering.size[1], W::finisher(&self.filtering));
        let (line, ring) = workspace.split_at_mut(self.line_len);
        for index in 0..rows.tile.rows.len() + down - 1 {
            self.fill_slot(
                &rows,
                index,
                &mut ring[index % down * self.slot_len..][..self.slot_len],
                line,
            );
            let Some(top) = (index + 1).checked_sub(down) else { continue };
            let first_slot = top % down;
            for (x, block) in (0..rows.len()).step_by(BLOCK).zip(line.as_chunks_mut::<BLOCK>().0) {
                let mut sums = [W::zeroed(); BLOCK];
                for y in 0..down {
                    let slot =
                        if first_slot + y < down { first_slot + y } else { first_slot + y - down };
                    add_products(&mut sums, &ring[slot * self.slot_len + x..], weights(y));
                }
                for i in 0..BLOCK {
                    block[i] = finish(sums[i]);
                }
            }
            match self.filtering.arithmetic {
                Arithmetic::WholeThenFloat => rows.write::<f64>(top, bytemuck::cast_slice(line)),
                _ => rows.write(top, line),
            }
        }
    }
}

#[inline(always)]
fn add_products<W: WorkType, const BLOCK: usize>(
    sums: &mut [W; BLOCK],
    values: &[W],
    weights: impl Iterator<Item = Weight<W>>,
) {
    for (tap, start) in weights {
        let values = &values[start..start + BLOCK];
        for i in 0..BLOCK {
            sums[i] = values[i].scaled(tap, sums[i]);
        }
    }
}

impl<W: Sum, const BLOCK: usize> TileFunction for Correlation<W, BLOCK> {
    fn tiling(&self) -> Tiling {
        self.tiling
    }

    fn cost(&self) -> usize {
        self.filtering.input.bytes().saturating_mul(self.filtering.size.iter().sum())
    }

    fn workspace_bytes(&self) -> usize {
        let ring = self.slot_len.saturating_mul(self.filtering.size[1]);
        ring.saturating_add(self.line_len).saturating_mul(size_of::<W>())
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
        if self.filtering.taps != Taps::Input {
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
                .map(|(x, &tap)| (W::narrowed(tap.into()), x * channels))
        };
        vectorised(
            #[inline(always)]
            || self.filter(rows, workspace, weights),
        );
        Ok(())
    }
}

impl<W: Sum, const BLOCK: usize> Correlation<W, BLOCK> {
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
