//! Linear filters, over strips of the image that stay in the cache.

mod box_sum;
mod finish;
mod guard;
mod short_taps;
mod sliding_box;
mod source;
mod stencil;

use radixel_graph::native::{Error, Routine, by_tiles};
use radixel_plan::Depth;

use self::box_sum::BoxSum;
use self::short_taps::ShortTaps;
use self::sliding_box::SlidingBox;
use self::stencil::Correlation;
use super::{Arithmetic, Filtering, Stencil, Taps};

/// Up to this width plus height, a box is quicker as a row and a column of ones.
const SMALL_BOX: usize = 22;

pub(crate) fn compile(filtering: Filtering) -> Result<Box<dyn Routine>, Error> {
    if let Some(short) = ShortTaps::new(&filtering) {
        return by_tiles(Box::new(short));
    }
    if let Some(sliding) = SlidingBox::new(&filtering) {
        return by_tiles(Box::new(sliding));
    }
    let filtering = filtering.with_exact_sums();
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
    let shares_loads = matches!(filtering.input.depth, Depth::U8 | Depth::U16 | Depth::I16)
        && matches!(filtering.taps, Taps::Full(_))
        && across.min(down) >= 5;
    match filtering.arithmetic {
        Arithmetic::Float if is_small => Correlation::<i16, 128>::boxed(filtering, &stencil, &taps),
        Arithmetic::Whole | Arithmetic::WholeThenFloat => {
            Correlation::<i64>::boxed(filtering, &stencil, &taps)
        }
        Arithmetic::Double => Correlation::<f64>::boxed(filtering, &stencil, &taps),
        _ if shares_loads => Correlation::<f32, 32, 3>::boxed(filtering, &stencil, &taps),
        _ => Correlation::<f32>::boxed(filtering, &stencil, &taps),
    }
}
