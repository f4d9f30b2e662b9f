//! Linear filters, over strips of the image that stay in the cache.

mod box_sum;
mod finish;
mod guard;
mod source;
mod stencil;

use std::ops::Range;

use radixel_graph::native::{Error, Routine};
use radixel_plan::{Depth, Desc};

use self::box_sum::BoxSum;
use self::stencil::Correlation;
use super::{Arithmetic, Filtering, Stencil, Taps};

/// Up to this width plus height, a box is quicker as a row and a column of ones.
const SMALL_BOX: usize = 22;

pub(crate) fn compile(filtering: Filtering) -> Result<Box<dyn Routine>, Error> {
    let is_f64 = filtering.arithmetic == Arithmetic::Double;
    let (convolution, guard) = (filtering.by_fft(), filtering.guard());
    let by_fft = convolution.as_ref().map(crate::convolve::native::compile).transpose()?;
    let guarded = match (by_fft, guard) {
        (Some(by_fft), None) => return Ok(by_fft),
        (by_fft, guard) => by_fft.zip(guard),
    };
    let [across, down] = filtering.size;
    let separable =
        |row: &[f64], column: &[f64]| (Stencil::separable(row, column), [row, column].concat());
    let (stencil, taps) = match &filtering.taps {
        Taps::Full(taps) => (Stencil::of(taps, across), taps.clone()),
        Taps::Separable { row, column } => separable(row, column),
        Taps::Ones if across + down <= SMALL_BOX => separable(&vec![1.0; across], &vec![1.0; down]),
        Taps::Ones if is_f64 => return BoxSum::<f64>::boxed(filtering),
        Taps::Ones => return BoxSum::<f32>::boxed(filtering),
        Taps::Input => (Stencil::dense([across, 0]), Vec::new()),
    };
    if let Some(guarded) = guarded {
        let compile = if is_f64 { guard::compile::<f64> } else { guard::compile::<f32> };
        return compile(guarded, filtering, &stencil, &taps);
    }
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
        Arithmetic::Double => Correlation::<f64>::boxed(filtering, &stencil, &taps),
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
