//! Convolution by FFT, for [`Convolve`] and for large filters.
//!
//! Every mode is a correlation with a border, in [`Tiling`]s. It takes three passes: each tile of each
//! row and channel becomes a strip of bins; every column of those is transformed, multiplied and
//! transformed back; and the strips become pixels again.
//!
//! A volume is one tile. Its columns are transformed before that middle pass and back after it, and the pass itself
//! runs through the frames, each of which it takes for one row.

mod launches;
#[cfg(feature = "native")]
pub(crate) mod native;
mod operation;
mod taps_spectrum;
mod tiling;

use std::ops::Range;

use radixel_graph::Error;
use radixel_graph::kernel::needs_f64;
use radixel_plan::{Depth, Desc};

use crate::border::Border;
use crate::dft::{Axis, check_length};

pub(crate) use launches::launch;
pub use operation::{Convolve, ConvolveMode};
pub(crate) use tiling::Beyond;
pub(crate) use tiling::{Extents, Tiling};

const NAME: &str = "convolve";

/// A convolution checked against its inputs. Both back ends start from it.
#[derive(Clone, Debug, PartialEq)]
pub struct Convolution {
    pub work: Form,
    pub input: Desc,
    pub kernel: Desc,
    pub output: Desc,
    /// Of the arithmetic.
    pub depth: Depth,
    pub across: Tiling,
    pub down: Tiling,
    /// Through the frames of a volume.
    pub deep: Option<Tiling>,
    /// A convolution does, and a correlation does not.
    pub turns_kernel: bool,
    pub border: Border,
    pub border_value: [f64; 4],
    /// Whether a view's parent is read beyond its edges.
    pub reads_parent: bool,
    pub scale: f64,
    pub delta: f64,
    /// Whether sums are rounded to whole numbers before the scale. Only native code is asked for that.
    pub has_whole_sums: bool,
}

/// What the operation is given, and what it makes.
#[derive(Clone, Debug, PartialEq)]
pub enum Form {
    /// The result, from an image and a kernel.
    Whole,
    /// The spectrum, from a kernel.
    KernelSpectrum,
    /// The result, from an image and that spectrum.
    BySpectrum,
    /// The result, from an image.
    ByTaps(Vec<f64>),
}

impl Convolution {
    /// A correlation with an input kernel, whose border is zero.
    pub(crate) fn new(
        operation: &'static str,
        [input, kernel, output]: [Desc; 3],
        anchor: [usize; 2],
        beyond: Beyond,
    ) -> Result<Self, Error> {
        let tiling = |axis, side: fn(Desc) -> usize, anchor| {
            let [input, kernel, output] = [input, kernel, output].map(side);
            Tiling::best(axis, Extents { input, kernel, output, anchor }, beyond)
        };
        let is_f64 = [input, kernel, output].iter().any(|image| needs_f64(image.depth));
        let this = Self {
            work: Form::Whole,
            input,
            kernel,
            output,
            depth: if is_f64 { Depth::F64 } else { Depth::F32 },
            across: tiling(Axis::Rows, |image| image.width, anchor[0]),
            down: tiling(Axis::Columns, |image| image.height, anchor[1]),
            deep: None,
            turns_kernel: false,
            border: Border::Constant,
            border_value: [0.0; 4],
            reads_parent: beyond == Beyond::Anything,
            scale: 1.0,
            delta: 0.0,
            has_whole_sums: false,
        };
        check_length(operation, this.across.period.max(this.down.period))?;
        Error::check_shapes(
            operation,
            [output, this.spectrum(), this.strip_image(this.rows().len())],
        )?;
        Ok(this)
    }

    /// The same through the frames too, with that `anchor` among them.
    fn of_volume(self, anchor: usize, beyond: Beyond) -> Result<Self, Error> {
        let [input, kernel, output] = [self.input, self.kernel, self.output].map(|own| own.batch);
        let axes = [
            (Axis::Rows, self.across.extents),
            (Axis::Columns, self.down.extents),
            (Axis::Columns, Extents { input, kernel, output, anchor }),
        ];
        let [Some(across), Some(down), Some(deep)] =
            axes.map(|(axis, extents)| Tiling::uncut(axis, extents, beyond))
        else {
            let needs = "a volume of even width that holds the kernel, and whose sides have no prime factor above 13, \
                in circular mode";
            return Err(Error::Input { operation: NAME, got: self.input, needs: needs.into() });
        };
        let this = Self { across, down, deep: Some(deep), ..self };
        check_length(NAME, across.period.max(down.period).max(deep.period))?;
        Error::check_shapes(NAME, [this.spectrum()]).map(|()| this)
    }

    /// What the operation writes.
    pub fn result(&self) -> Desc {
        if self.work == Form::KernelSpectrum { self.spectrum() } else { self.output }
    }

    /// The kernel's half spectrum over one period, with a strip for each of its channels.
    pub fn spectrum(&self) -> Desc {
        match self.deep {
            Some(deep) => as_rows(self.planes(deep.period)),
            None => self.planes(1),
        }
    }

    /// The half spectra of so many frames, each over one period.
    fn planes(&self, frames: usize) -> Desc {
        let width = self.across.pitch() * self.kernel.channels;
        Desc::new(width, self.down.period, 2, self.depth).with_batch(frames)
    }

    /// In a row: one for each channel of each tile.
    pub fn strips(&self) -> usize {
        self.across.count * self.input.channels
    }

    /// The input's rows that are transformed. Any others that a band covers are zero.
    pub fn rows(&self) -> Range<isize> {
        let Extents { input, kernel, output, anchor } = self.down.extents;
        let has_zeros_around = self.border == Border::Constant && !self.reads_parent;
        if has_zeros_around || (self.down.is_whole_image() && !self.reads_parent) {
            return 0..input as isize;
        }
        -(anchor as isize)..(output + kernel - 1 - anchor) as isize
    }

    /// Where among [`Self::rows`] the first band starts.
    pub fn first_band(&self) -> isize {
        -(self.down.lead as isize) - self.rows().start
    }

    /// The end of the input's columns that any result needs.
    pub fn needed_columns(&self) -> usize {
        let Extents { kernel, output, anchor, .. } = self.across.extents;
        output + kernel - 1 - anchor
    }

    /// What makes the last pass's values the results.
    pub fn final_scale(&self) -> f64 {
        let frames = self.deep.map_or(1, |deep| deep.period);
        self.scale / self.across.period as f64 / self.down.period as f64 / frames as f64
    }

    /// The strips of `rows` rows of each frame, one below another.
    fn strip_image(&self, rows: usize) -> Desc {
        let lines = rows.saturating_mul(self.strips());
        Desc::new(self.across.pitch(), lines, 2, self.depth).with_batch(self.input.batch)
    }
}

/// Packed frames, each as one row.
fn as_rows(frames: Desc) -> Desc {
    frames.with_size(frames.width.saturating_mul(frames.height), frames.batch).with_batch(1)
}
