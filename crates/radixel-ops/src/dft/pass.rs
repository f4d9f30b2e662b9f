//! A transform as a pass along each axis, each of them complex FFTs along lines.
//!
//! Real transforms do half the work of complex ones:
//! - In two dimensions, neighbouring real columns travel as one complex column, and only rows 0 to
//!   `height / 2` are transformed, the others being their mirrors. The slower, column pass thus
//!   sees only the real image and aligned scratch memory, never a packed spectrum.
//! - By rows, a row of even width travels as half as many complex values. One of odd width has no
//!   such form, and is transformed whole: pairing it with another row would let one row's size or
//!   NaN spoil the other. So is a row whose half does not fit one plain kernel.

use radixel_plan::{Depth, Desc, Target};
use serde::{Deserialize, Serialize};

use super::leg::{Leg, Role};
use super::{Kind, Spectrum, Transform};

/// The direction of a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Axis {
    /// Across.
    Rows,
    /// Down.
    Columns,
}

/// What a pass makes its complex values from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs, reason = "the others are named after the layouts of `Dft`")]
pub enum Load {
    Complex,
    Real,
    /// The column transforms of a real image whose columns were paired.
    PairedColumns,
    /// Rows 0 to `height / 2` of an image whose other rows are their conjugates.
    UpperRows,
    Ccs,
    /// The left half of a half or full spectrum.
    HalfSpectrum,
    /// A cosine transform's values.
    Cosine,
    /// Stretches of a convolution's rows, at any depth and with their borders.
    Tile,
    /// Stretches of its columns, between zeros.
    Band,
    /// Every so many rows of a volume's frame, as one line.
    Sheet,
    /// One value of each such sheet of each frame.
    Strands,
}

impl Load {
    pub(super) fn is_complex(self) -> bool {
        matches!(self, Self::Complex | Self::Sheet | Self::Strands)
    }
}

/// What a pass makes of its results.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs, reason = "each is the inverse of a `Load`, or a layout of `Dft`")]
pub enum Store {
    Complex,
    Real,
    Ccs,
    HalfSpectrum,
    FullSpectrum,
    Cosine,
    Tile,
    Band,
}

/// What a tile or a band holds beyond its image.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Edge {
    Constant,
    /// Pixels that are one reflection or one wrap away.
    Near,
    Far,
    /// Zeros, with the image wrapped around the line's start.
    Rolled,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Place {
    Input,
    Output,
    Scratch,
    /// One of two images that the launches of a long line pass it between.
    Work(usize),
}

/// One kernel launch: the same FFT along every line.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pass {
    pub(crate) axis: Axis,
    pub(crate) load: Load,
    pub(crate) store: Store,
    /// Of the arithmetic.
    pub depth: Depth,
    /// Of the kernel's FFT. It is the line's, if the pass [is plain](Self::is_plain).
    pub length: usize,
    /// Lines in a frame.
    pub lines: usize,
    pub(crate) frames: usize,
    /// Of a [folded](super::folded) line, the length along its outer axis. Otherwise it is 1.
    pub(super) outer: usize,
    pub(crate) leg: Leg,
    /// Whether a line is a real row of twice the length.
    pub(super) halved: bool,
    /// Whether each line is a transform of its own.
    pub(super) rows_only: bool,
    /// Whether lines run through the frames. They are numbered as the pixels of a frame of `breadth` columns are.
    pub(super) through_frames: bool,
    pub(super) inverse: bool,
    pub(crate) cosine: bool,
    pub(crate) edge: Edge,
    pub(super) reads_half_a_column: bool,
    /// The signal's extent across the lines.
    pub(super) breadth: usize,
    pub(super) nonzero_rows: usize,
    pub(super) zeroes_input_rows: bool,
    pub(super) zeroes_output_rows: bool,
    pub(crate) scale: f64,
    pub(crate) from: Place,
    pub(crate) to: Place,
}

impl Pass {
    /// A convolution's pass down `columns` complex columns, of which `rows` are stored, in `bands`.
    /// It is a whole convolution if it stores bands, and else the forward transform.
    pub(crate) fn down_bands(
        self,
        length: usize,
        [columns, rows]: [usize; 2],
        bands: usize,
        store: Store,
    ) -> Self {
        let role = if store == Store::Band { Role::Both } else { Role::Direct };
        Self {
            axis: Axis::Columns,
            load: Load::Band,
            store,
            length,
            leg: Leg { role, ..Leg::plain(length) },
            lines: columns * bands,
            halved: false,
            rows_only: false,
            edge: Edge::Constant,
            breadth: columns,
            nonzero_rows: rows,
            scale: 1.0,
            from: Place::Scratch,
            to: Place::Scratch,
            ..self
        }
    }

    pub(super) fn is_real(&self) -> bool {
        let reads_pairs = self.load.is_complex() || self.load == Load::Band;
        !(reads_pairs && matches!(self.store, Store::Complex | Store::Band))
    }

    /// Whether real columns are transformed by the code for real rows.
    pub(super) fn is_transposed(&self) -> bool {
        self.axis == Axis::Columns && self.rows_only && self.is_real()
    }

    /// Whether its load and its store know that lines are columns.
    pub(super) fn runs_down(&self) -> bool {
        self.axis == Axis::Columns && !self.is_transposed()
    }

    pub(super) fn signal_length(&self) -> usize {
        if self.halved { 2 * self.length } else { self.leg.signal }
    }

    pub(super) fn untangles_output(&self) -> bool {
        self.halved && !self.inverse
    }

    /// Bytes in one complex value.
    pub(super) fn value_bytes(&self) -> usize {
        2 * self.depth.bytes()
    }
}

impl Transform {
    /// The launches on `target`, in the order that they run.
    pub fn passes(&self, target: &Target) -> Vec<Pass> {
        self.whole_passes(target).into_iter().flat_map(|pass| pass.legs(target)).collect()
    }

    /// One along each axis, however many launches that will take.
    pub(crate) fn whole_passes(&self, target: &Target) -> Vec<Pass> {
        let Self { width, height, scale, nonzero_rows, .. } = *self;
        let (load, store) = self.ends();
        let has_zero_rows = nonzero_rows < height;
        let rows = Pass {
            axis: if self.transposed { Axis::Columns } else { Axis::Rows },
            load,
            store,
            depth: self.arithmetic(),
            length: width,
            leg: Leg::plain(width),
            lines: height,
            frames: self.input.batch,
            outer: 1,
            halved: false,
            rows_only: self.rows_only,
            through_frames: self.is_resliced,
            inverse: matches!(self.kind, Kind::Inverse | Kind::ToReal(_)),
            reads_half_a_column: self.reads_half_a_column(),
            cosine: false,
            edge: Edge::Constant,
            breadth: height,
            nonzero_rows,
            zeroes_input_rows: false,
            zeroes_output_rows: false,
            scale,
            from: Place::Input,
            to: Place::Output,
        };
        // Neighbouring work-items then go on into the next row, whatever the width.
        let rows = match self.is_resliced {
            true => Pass { lines: height * rows.frames, frames: 1, ..rows },
            false => rows,
        };
        if self.rows_only {
            let (rows, length) = (Pass { zeroes_input_rows: has_zero_rows, ..rows }, width / 2);
            let scale = if rows.inverse { scale } else { scale / 2.0 };
            let halved = Pass { halved: true, length, leg: Leg::plain(length), scale, ..rows };
            let halves =
                load != Load::Complex && width.is_multiple_of(2) && halved.fits_one_kernel(target);
            return vec![if halves { halved } else { rows }];
        }
        let columns = Pass {
            axis: Axis::Columns,
            length: height,
            leg: Leg::plain(height),
            lines: width,
            breadth: width,
            ..rows
        };
        let paired_columns = Pass { lines: width.div_ceil(2), ..columns };
        let upper_rows = Pass { lines: height / 2 + 1, ..rows };
        let into_scratch =
            |pass| Pass { store: Store::Complex, to: Place::Scratch, scale: 1.0, ..pass };
        let from_scratch = |load, pass| Pass { load, from: Place::Scratch, ..pass };
        match self.kind {
            Kind::Forward | Kind::Inverse => {
                let between = if self.scratch().is_some() { Place::Scratch } else { Place::Output };
                vec![
                    Pass { lines: nonzero_rows, scale: 1.0, to: between, ..rows },
                    Pass { from: between, zeroes_input_rows: has_zero_rows, ..columns },
                ]
            }
            Kind::FromReal(_) => vec![
                into_scratch(Pass { zeroes_input_rows: has_zero_rows, ..paired_columns }),
                from_scratch(Load::PairedColumns, Pass { scale: scale / 2.0, ..upper_rows }),
            ],
            Kind::ToReal(_) => vec![
                into_scratch(upper_rows),
                from_scratch(
                    Load::UpperRows,
                    Pass { zeroes_output_rows: has_zero_rows, ..paired_columns },
                ),
            ],
        }
    }

    /// The image between the passes, unless the output itself serves.
    pub(super) fn scratch(&self) -> Option<Desc> {
        let (width, height) = match self.kind {
            _ if self.rows_only => return None,
            Kind::Forward | Kind::Inverse if self.reuses_output => return None,
            Kind::Forward | Kind::Inverse => (self.width, self.height),
            Kind::FromReal(_) => (self.width.div_ceil(2), self.height),
            Kind::ToReal(_) => (self.width.next_multiple_of(2), self.height / 2 + 1),
        };
        Some(self.input.with_size(width, height).with_channels(2).with_depth(self.arithmetic()))
    }

    /// The first pass's load and the last pass's store.
    fn ends(&self) -> (Load, Store) {
        match self.kind {
            Kind::Forward | Kind::Inverse => (Load::Complex, Store::Complex),
            Kind::FromReal(Spectrum::Ccs) => (Load::Real, Store::Ccs),
            Kind::FromReal(Spectrum::Half) => (Load::Real, Store::HalfSpectrum),
            Kind::FromReal(Spectrum::Full) => (Load::Real, Store::FullSpectrum),
            Kind::ToReal(Spectrum::Ccs) => (Load::Ccs, Store::Real),
            Kind::ToReal(_) => (Load::HalfSpectrum, Store::Real),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::dft::Dft;

    #[test]
    fn real_transforms_do_half_the_work() {
        let points = |dft: Dft, channels| -> usize {
            let transform = dft.resolve(Desc::new(640, 480, channels, Depth::F32)).unwrap();
            transform.passes(&Target::portable()).iter().map(|pass| pass.length * pass.lines).sum()
        };
        for dft in [Dft::forward(), Dft::inverse()] {
            assert_eq!(points(dft, 1), points(dft, 2) / 2 + 640);
            assert_eq!(points(dft.rows(), 1), points(dft.rows(), 2) / 2);
        }
    }
}
