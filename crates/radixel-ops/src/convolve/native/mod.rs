//! Convolution by FFT, in the same three passes as on a device.

mod bands;
mod rows;

use bytemuck::cast_slice_mut;
use num_complex::Complex;
use radixel_graph::Operation;
use radixel_graph::native::{Aligned, Error, Place, Routine, SequenceBuilder, copy};
use radixel_plan::{Depth, Desc};

use self::bands::Bands;
use super::{Convolution, Form, as_rows};
use crate::dft::Dft;
use crate::dft::native::{Real, check_room_for_tables};

pub(crate) fn compile(convolution: &Convolution) -> Result<Box<dyn Routine>, Error> {
    check_room_for_tables(
        convolution.across.period.max(convolution.down.period).max(convolution.spectrum().height),
        convolution.depth,
    )?;
    match convolution.depth {
        Depth::F64 => passes::<f64>(convolution),
        _ => passes::<f32>(convolution),
    }
}

fn passes<T: Real>(convolution: &Convolution) -> Result<Box<dyn Routine>, Error> {
    let mut steps = SequenceBuilder::default();
    let mut transform_kernel = |kernel, spectrum: Option<Place>| {
        let (rows, bands) =
            (rows::of_kernel::<T>(convolution)?, Bands::<T>::of_kernel(convolution)?);
        let Some(deep) = convolution.deep else {
            let spectrum = spectrum.map_or_else(|| steps.scratch(convolution.spectrum()), Ok)?;
            steps.push(rows, &[Place::Input(kernel)], spectrum);
            steps.push(bands, &[spectrum], spectrum);
            return Ok::<_, Error>(spectrum);
        };
        let desc = convolution.planes(deep.period);
        let planes = steps.then(rows, &[Place::Input(kernel)], desc)?;
        let frames = planes.as_image(as_rows(desc));
        steps.push(Dft::forward().columns().native(&[desc])?, &[planes], planes);
        steps.push(bands, &[frames], frames);
        // Only scratch memory can be taken both for frames and for rows.
        if let Some(spectrum) = spectrum {
            steps.push(copy(as_rows(desc))?, &[frames], spectrum);
        }
        Ok(frames)
    };
    let (spectrum, constant) = match &convolution.work {
        Form::KernelSpectrum => {
            return transform_kernel(0, Some(Place::Output(0))).and_then(|_| steps.finish());
        }
        Form::Whole => (Some(transform_kernel(1, None)?), None),
        Form::BySpectrum => (Some(Place::Input(1)), None),
        Form::ByTaps(taps) => (None, Some(aligned::<T>(&convolution.spectrum_of(taps)?)?)),
    };

    if convolution.deep.is_some() {
        let desc = convolution.planes(convolution.input.batch.max(convolution.output.batch));
        let planes =
            steps.then(rows::forward::<T>(convolution, desc)?, &[Place::Input(0)], desc)?;
        let frames = planes.as_image(as_rows(desc));
        let inputs: Vec<_> = [frames].into_iter().chain(spectrum).collect();
        steps.push(Dft::forward().columns().native(&[desc])?, &[planes], planes);
        steps.push(Bands::<T>::of_image(convolution, constant)?, &inputs, frames);
        steps.push(Dft::inverse().columns().native(&[desc])?, &[planes], planes);
        steps.push(rows::inverse::<T>(convolution)?, &[planes], Place::Output(0));
        return steps.finish();
    }

    let (rows_in, rows_out) = (convolution.rows().len(), convolution.output.height);
    let strips = |rows| {
        Desc::new(convolution.strips() * convolution.across.pitch(), rows, 2, convolution.depth)
            .with_batch(convolution.input.batch)
    };
    // Bands overlap, so only a lone one can be overwritten.
    let is_lone = convolution.down.count == 1;
    let first = strips(if is_lone { rows_in.max(rows_out) } else { rows_in });
    let before = steps.then(rows::forward::<T>(convolution, first)?, &[Place::Input(0)], first)?;
    let after = if is_lone { before } else { steps.scratch(strips(rows_out))? };
    let inputs: Vec<_> = [before].into_iter().chain(spectrum).collect();
    steps.push(Bands::<T>::of_image(convolution, constant)?, &inputs, after);
    steps.push(rows::inverse::<T>(convolution)?, &[after], Place::Output(0));
    steps.finish()
}

fn aligned<T: Real>(bytes: &[u8]) -> Result<Aligned<Complex<T>>, Error> {
    let mut values = Aligned::<Complex<T>>::zeros(bytes.len() / size_of::<Complex<T>>())?;
    cast_slice_mut(&mut values).copy_from_slice(bytes);
    Ok(values)
}
