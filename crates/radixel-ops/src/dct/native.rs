//! The discrete cosine transform: the real FFT of the even values and then the odd ones backwards,
//! with each bin turned and parted in two (Makhoul).

use std::f64::consts::{FRAC_1_SQRT_2, SQRT_2};

use bytemuck::cast_slice_mut;
use num_complex::Complex;
use radixel_graph::native::{Error, Place, Routine, SequenceBuilder, by_segments, copy};
use radixel_plan::{Depth, Desc};
use realfft::RealFftPlanner;

use super::turns;
use crate::convert::native::widened;
use crate::dft::native::{Real, SIZED_BY_PLAN, check_room_for_tables};
use crate::dft::{Kind, Transform};
use crate::transpose::native as transpose;

pub(crate) fn compile(passes: &[Transform]) -> Result<Box<dyn Routine>, Error> {
    widened(&[passes[0].input], passes[0].input, |depth| {
        let image = passes[0].input.with_depth(depth);
        let turned = image.with_size(image.height, image.width);
        let along = |pass: &Transform, image| match depth {
            Depth::F64 => rows::<f64>(pass, image),
            _ => rows::<f32>(pass, image),
        };
        let mut steps = SequenceBuilder::default();
        let mut latest = Place::Input(0);
        for pass in passes {
            if !pass.transposed {
                latest = steps.then(along(pass, image)?, &[latest], image)?;
                continue;
            }
            let rows = steps.then(transpose::compile(image)?, &[latest], turned)?;
            let spent = if passes.len() == 1 { steps.scratch(image)? } else { latest };
            steps.push(along(pass, turned)?, &[rows], spent.as_image(turned));
            steps.push(transpose::compile(turned)?, &[spent.as_image(turned)], Place::Output(0));
            return steps.finish();
        }
        // By way of scratch memory, so that it runs in place.
        steps.push(copy(image)?, &[latest], Place::Output(0));
        steps.finish()
    })
}

fn rows<T: Real>(pass: &Transform, image: Desc) -> Result<Box<dyn Routine>, Error> {
    let (length, bin_count) = (image.width, image.width / 2 + 1);
    check_room_for_tables(length, image.depth)?;
    let is_inverse = matches!(pass.kind, Kind::ToReal(_));
    let edge = T::narrowed(pass.scale * if is_inverse { SQRT_2 } else { FRAC_1_SQRT_2 });
    let narrow = |turn: Complex<f64>| {
        Complex::new(T::narrowed(turn.re * pass.scale), T::narrowed(turn.im * pass.scale))
    };
    let turns: Vec<_> = turns(length).into_iter().map(narrow).collect();
    let mut planner = RealFftPlanner::<T>::new();
    let (inner, edges) =
        (1..length.div_ceil(2), [0, if length.is_multiple_of(2) { length / 2 } else { 0 }]);
    let sizes = |scratch| [image.bytes(), 2 * bin_count + scratch];

    if is_inverse {
        let fft = planner.plan_fft_inverse(length);
        return by_segments(
            image,
            length,
            sizes(fft.get_scratch_len()),
            move |segment, values: &mut [T], workspace| {
                let (terms, (line, bins, scratch)) =
                    (segment.row::<T>(0, segment.y), parts(workspace, length));
                inner.clone().for_each(|k| {
                    bins[k] = (turns[k] * Complex::new(terms[k], terms[length - k])).conj()
                });
                edges.iter().for_each(|&k| bins[k] = Complex::from(terms[k] * edge));
                fft.process_with_scratch(bins, line, scratch).expect(SIZED_BY_PLAN);
                let (pairs, last) = values.as_chunks_mut::<2>();
                pairs
                    .iter_mut()
                    .zip(line.iter().zip(line.iter().rev()))
                    .for_each(|(pair, (&even, &odd))| *pair = [even, odd]);
                last.fill(line[length / 2]);
            },
        );
    }
    let fft = planner.plan_fft_forward(length);
    by_segments(
        image,
        length,
        sizes(fft.get_scratch_len()),
        move |segment, terms: &mut [T], workspace| {
            let (values, (line, bins, scratch)) =
                (segment.row::<T>(0, segment.y), parts(workspace, length));
            line[length / 2] = values[length - 1];
            let (evens, odds) = line.split_at_mut(length.div_ceil(2));
            for (pair, (even, odd)) in
                values.as_chunks::<2>().0.iter().zip(evens.iter_mut().zip(odds.iter_mut().rev()))
            {
                [*even, *odd] = *pair;
            }
            fft.process_with_scratch(line, bins, scratch).expect(SIZED_BY_PLAN);
            for k in inner.clone() {
                let turned = turns[k] * bins[k];
                (terms[k], terms[length - k]) = (turned.re, -turned.im);
            }
            edges.iter().for_each(|&k| terms[k] = bins[k].re * edge);
        },
    )
}

/// A line, its bins, and the FFT's scratch memory.
fn parts<T: Real>(
    workspace: &mut [Complex<T>],
    length: usize,
) -> (&mut [T], &mut [Complex<T>], &mut [Complex<T>]) {
    let (line, rest) = workspace.split_at_mut(length / 2 + 1);
    let (bins, scratch) = rest.split_at_mut(length / 2 + 1);
    (&mut cast_slice_mut(line)[..length], bins, scratch)
}
