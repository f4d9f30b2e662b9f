//! Linear filters, over strips of the image that stay in the cache.

mod box_sum;
mod finish;
mod source;
mod stencil;

use std::ops::Range;

use radixel_codegen::filter::{Arithmetic, Filtering, Stencil, Taps};

use self::box_sum::BoxSum;
use self::stencil::Correlation;
use super::Operation;
use crate::{Depth, Desc, Error};

/// Up to this width plus height, a box is quicker as a row and a column of ones.
const SMALL_BOX: usize = 22;

pub(super) fn compile(filtering: Filtering) -> Result<Box<dyn Operation>, Error> {
    if let Some(convolution) = filtering.by_fft() {
        return super::convolve::compile(&convolution);
    }
    let [across, down] = filtering.size;
    let separable =
        |row: &[f64], column: &[f64]| (Stencil::separable(row, column), [row, column].concat());
    let (stencil, taps) = match &filtering.taps {
        Taps::Full(taps) => (Stencil::of(taps, across), taps.clone()),
        Taps::Separable { row, column } => separable(row, column),
        Taps::Ones if across + down <= SMALL_BOX => separable(&vec![1.0; across], &vec![1.0; down]),
        Taps::Ones => return BoxSum::boxed(filtering),
        Taps::Input => (Stencil::dense([across, 0]), Vec::new()),
    };
    let gain =
        if filtering.taps == Taps::Ones { (across * down) as f64 } else { filtering.taps.gain() };
    let is_small = matches!(
        (filtering.input.depth, filtering.output.depth),
        (Depth::U8, Depth::U8 | Depth::I16)
    ) && filtering.taps != Taps::Input
        && taps.iter().all(|tap| tap.fract() == 0.0)
        && 255.0 * gain <= i16::MAX.into();
    match filtering.arithmetic {
        Arithmetic::Float if is_small => Correlation::<i16>::boxed(filtering, &stencil, &taps),
        Arithmetic::Whole | Arithmetic::WholeThenFloat => {
            Correlation::<i64>::boxed(filtering, &stencil, &taps)
        }
        _ => Correlation::<f32>::boxed(filtering, &stencil, &taps),
    }
}

/// An image cut into rectangles, each a job.
#[derive(Clone, Copy)]
struct Pieces {
    image: Desc,
    width: usize,
    height: usize,
}

struct Piece {
    frame: usize,
    columns: Range<usize>,
    rows: Range<usize>,
}

impl Pieces {
    /// Strips of equal width, at most `widest`.
    fn new(image: Desc, widest: usize, height: usize) -> Self {
        let width = image.width.div_ceil(image.width.div_ceil(widest));
        Self { image, width, height: height.min(image.height) }
    }

    fn counts(self) -> [usize; 2] {
        [self.image.width.div_ceil(self.width), self.image.height.div_ceil(self.height)]
    }

    fn len(self) -> usize {
        self.counts().iter().product::<usize>() * self.image.batch
    }

    fn get(self, job: usize) -> Piece {
        let [across, down] = self.counts();
        let (left, top) = (job % across * self.width, job / across % down * self.height);
        Piece {
            frame: job / (across * down),
            columns: left..self.image.width.min(left + self.width),
            rows: top..self.image.height.min(top + self.height),
        }
    }
}
