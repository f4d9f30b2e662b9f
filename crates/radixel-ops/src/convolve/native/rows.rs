//! Between a convolution's rows and their strips of bins, a tile at a time.

use bytemuck::cast_slice_mut;
use num_complex::Complex;
use radixel_graph::native::{Error, Routine, RowSegment, by_segments, vectorised};
use radixel_plan::Desc;
use realfft::{RealFftPlanner, RealToComplex};

use crate::border::native as bordered;
use crate::convolve::Convolution;
use crate::dft::native::{Real, SIZED_BY_PLAN};

pub(super) fn forward<T: Real>(
    convolution: &Convolution,
    strips: Desc,
) -> Result<Box<dyn Routine>, Error> {
    let Convolution { across, input, border, border_value, reads_parent, .. } = *convolution;
    let (rows, needed) = (convolution.rows(), convolution.needed_columns() + across.lead);
    transforming(convolution, strips, input.channels, move |segment, pixels: &mut [T]| {
        if segment.y >= rows.len() || segment.frame >= input.batch {
            return false;
        }
        let image = segment.frame(0);
        let (image, [left, top]) = if reads_parent { image.parent() } else { (image, [0; 2]) };
        let first = segment.columns.start / segment.columns.len() * across.step;
        let corner = [
            (left + first) as isize - across.lead as isize,
            (top + segment.y) as isize + rows.start,
        ];
        let (used, rest) = pixels.split_at_mut(across.period.min(needed - first) * input.channels);
        vectorised(
            #[inline(always)]
            // SAFETY: nothing writes a segment's inputs.
            || unsafe { bordered::read(image, corner, (border, border_value), used) },
        );
        rest.fill(T::zero());
        true
    })
}

/// Makes every row of a period.
pub(super) fn of_kernel<T: Real>(convolution: &Convolution) -> Result<Box<dyn Routine>, Error> {
    let Convolution { across, down, deep, kernel, turns_kernel, .. } = *convolution;
    transforming(
        convolution,
        convolution.planes(deep.map_or(1, |deep| deep.period)),
        kernel.channels,
        move |segment, pixels: &mut [T]| {
            let frame = deep.map_or(Some(0), |deep| deep.tap_at(segment.frame, turns_kernel));
            let Some((frame, y)) = frame.zip(down.tap_at(segment.y, turns_kernel)) else {
                return false;
            };
            let (taps, rest) = pixels.split_at_mut(kernel.width * kernel.channels);
            T::load(kernel.depth, segment.row_of_frame(0, frame, y), taps);
            rest.fill(T::zero());
            let first = across.tap_at(0, turns_kernel).unwrap_or(0);
            if turns_kernel {
                pixels.rotate_left(first * kernel.channels);
            } else {
                pixels.reverse();
                pixels.chunks_mut(kernel.channels).for_each(<[T]>::reverse);
                pixels.rotate_right((first + 1) * kernel.channels);
            }
            true
        },
    )
}

/// `read` fills a period with pixels, or says that the row is zero.
fn transforming<T: Real>(
    convolution: &Convolution,
    strips: Desc,
    channels: usize,
    read: impl Fn(&RowSegment<'_>, &mut [T]) -> bool + Send + Sync + 'static,
) -> Result<Box<dyn Routine>, Error> {
    let (period, pitch) = (convolution.across.period, convolution.across.pitch());
    let fft = RealFftPlanner::<T>::new().plan_fft_forward(period);
    let workspace_len = (channels + 1) * period + 2 * fft.get_scratch_len();
    by_segments(
        strips,
        pitch * channels,
        [strips.bytes(), workspace_len],
        move |segment, strips: &mut [Complex<T>], workspace: &mut [T]| {
            let (pixels, workspace) = workspace.split_at_mut(channels * period);
            let (line, scratch) = workspace.split_at_mut(period);
            if !read(&segment, pixels) {
                return strips.fill(Complex::from(T::zero()));
            }
            if channels == 1 {
                return transform(&*fft, pixels, strips, scratch);
            }
            for (channel, strip) in strips.chunks_mut(pitch).enumerate() {
                line.iter_mut()
                    .zip(pixels.chunks_exact(channels))
                    .for_each(|(to, pixel)| *to = pixel[channel]);
                transform(&*fft, line, strip, scratch);
            }
        },
    )
}

fn transform<T: Real>(
    fft: &dyn RealToComplex<T>,
    line: &mut [T],
    strip: &mut [Complex<T>],
    scratch: &mut [T],
) {
    let (bins, padding) = strip.split_at_mut(fft.complex_len());
    fft.process_with_scratch(line, bins, cast_slice_mut(scratch)).expect(SIZED_BY_PLAN);
    padding.fill(Complex::from(T::zero()));
}

pub(super) fn inverse<T: Real>(convolution: &Convolution) -> Result<Box<dyn Routine>, Error> {
    let Convolution { across, output, delta, .. } = *convolution;
    let [scale, delta] = [convolution.final_scale(), delta].map(T::narrowed);
    let to_sum = 1.0 / across.period as f64 / convolution.down.period as f64;
    let whole = convolution.has_whole_sums.then_some([to_sum, convolution.scale]);
    let (channels, period) = (output.channels, across.period);
    let fft = RealFftPlanner::<T>::new().plan_fft_inverse(period);
    let workspace_len = (channels + 1) * period + 2 * (across.bins() + fft.get_scratch_len());
    let bytes = output.with_depth(convolution.depth).bytes();
    by_segments(
        output,
        across.step,
        [bytes, workspace_len],
        move |segment, results: &mut [u8], workspace: &mut [T]| {
            let (pixels, workspace) = workspace.split_at_mut(channels * period);
            let (line, workspace) = workspace.split_at_mut(period);
            let (bins, scratch) =
                cast_slice_mut::<_, Complex<T>>(workspace).split_at_mut(across.bins());
            let pixels = &mut pixels[..segment.columns.len() * channels];
            let strips = segment.row::<Complex<T>>(0, segment.y).chunks(across.pitch());
            let first = segment.columns.start / across.step * channels;
            for (channel, strip) in strips.skip(first).take(channels).enumerate() {
                bins.copy_from_slice(&strip[..across.bins()]);
                (bins[0].im, bins[period / 2].im) = (T::zero(), T::zero());
                fft.process_with_scratch(bins, line, scratch).expect(SIZED_BY_PLAN);
                if channels > 1 {
                    pixels
                        .chunks_exact_mut(channels)
                        .zip(&*line)
                        .for_each(|(pixel, &value)| pixel[channel] = value);
                }
            }
            let values = if channels == 1 { &mut line[..pixels.len()] } else { pixels };
            vectorised(
                #[inline(always)]
                || {
                    match whole {
                        Some([to_sum, scale]) => values.iter_mut().for_each(|value| {
                            *value = T::narrowed(((*value).into() * to_sum).round_ties_even())
                                .scaled(T::narrowed(scale), delta);
                        }),
                        None => values.iter_mut().for_each(|value| *value = *value * scale + delta),
                    }
                    T::store(output.depth, values, results);
                },
            );
        },
    )
}
