//! Subsampled YUV.

use std::marker::PhantomData;

use bytemuck::cast_slice_mut;
use radixel_codegen::cvt_color::{ColorConversion, Decoder, Encoder, Sample};

use super::LONG_SPAN;
use super::channel::{Channel, Number, Pixel, each};
use super::loops::{Series, gather, map};
use crate::Error;
use crate::native::simd::vectorised;
use crate::native::spans::Spans;
use crate::native::{Operation, RawImage};

pub(super) struct Video<T, Arithmetic> {
    conversion: ColorConversion,
    samples: [Sample; 3],
    arithmetic: Arithmetic,
    spans: Spans,
    depth: PhantomData<T>,
}

pub(super) type Decode<T> = Video<T, Option<Decoder>>;
pub(super) type Encode<T> = Video<T, Encoder>;

impl<T: 'static, Arithmetic: 'static> Video<T, Arithmetic>
where
    Self: Operation,
{
    pub(super) fn boxed(
        conversion: ColorConversion,
        samples: [Sample; 3],
        arithmetic: Arithmetic,
    ) -> Result<Box<dyn Operation>, Error> {
        let spans = Spans::new(&conversion.operands, LONG_SPAN, 3 * LONG_SPAN * size_of::<T>())?;
        Ok(Box::new(Self { conversion, samples, arithmetic, spans, depth: PhantomData }))
    }
}

impl<T: Channel<Number = i32>> Operation for Decode<T> {
    unsafe fn run(&self, inputs: &[RawImage<'_>], outputs: &[RawImage<'_>]) -> Result<(), Error> {
        let (operands, writer) = (&self.conversion.operands, self.conversion.to.storage());
        let [y, u, v] = self.samples;
        self.spans.run(|span, _| {
            let values = |sample: Sample| {
                // SAFETY: nothing writes the inputs.
                let plane = unsafe { span.read::<T>(inputs, operands.input_planes[sample.plane]) };
                &plane[sample.first..]
            };
            // SAFETY: this job alone has this span of the output.
            let output = unsafe { span.write::<T>(outputs, operands.output_planes[0]) };
            let luma = Series { values: values(y), step: y.step };
            match self.arithmetic {
                None if y.step == 1 => output.copy_from_slice(luma.values),
                None => gather::<T, 1, 1>(writer, luma, [luma; 2], output, |p| p),
                Some(decoder) => {
                    let chroma =
                        [u, v].map(|sample| Series { values: values(sample), step: sample.step });
                    let to_rgb = move |p| decode::<T>(p, &decoder);
                    match operands.outputs[0].channels {
                        3 => gather::<T, 2, 3>(writer, luma, chroma, output, to_rgb),
                        _ => gather::<T, 2, 4>(writer, luma, chroma, output, to_rgb),
                    }
                }
            }
        })
    }
}

#[inline(always)]
fn decode<T: Channel<Number = i32>>([y, u, v, alpha]: Pixel<i32>, decoder: &Decoder) -> Pixel<i32> {
    let Decoder { floor, black, middle, gain, rows, shift, .. } = *decoder;
    let [y, u, v] = each([y, u, v], |sample| sample >> padding::<T>(decoder.padding));
    let luma = gain * y.max(floor);
    let [red, green, blue] = each(rows, |[per_u, per_v]| {
        let constant = (1 << shift >> 1) - gain * black - (per_u + per_v) * middle;
        (luma + constant + per_u * u + per_v * v) >> shift
    });
    [red, green, blue, alpha]
}

/// Lets the compiler see that bytes have none.
#[inline(always)]
fn padding<T>(bits: u32) -> u32 {
    if size_of::<T>() == 1 { 0 } else { bits }
}

impl<T: Channel<Number = i32>> Operation for Encode<T> {
    unsafe fn run(&self, inputs: &[RawImage<'_>], outputs: &[RawImage<'_>]) -> Result<(), Error> {
        let operands = &self.conversion.operands;
        self.spans.run(|span, workspace| {
            // SAFETY: nothing writes the input.
            let input = unsafe { span.read::<T>(inputs, operands.input_planes[0]) };
            let planes = std::array::from_fn(|index| match operands.output_planes.get(index) {
                // SAFETY: the planes do not overlap, and this job alone has this span of each.
                Some(&plane) => unsafe { span.write::<T>(outputs, plane) },
                None => &mut [],
            });
            match operands.inputs[0].channels {
                3 => self.encode::<3>(input, planes, cast_slice_mut(workspace)),
                _ => self.encode::<4>(input, planes, cast_slice_mut(workspace)),
            }
        })
    }
}

impl<T: Channel<Number = i32>> Encode<T> {
    fn encode<const FROM: usize>(&self, input: &[T], planes: [&mut [T]; 3], workspace: &mut [T]) {
        let Encoder { black, middle, rows, shift, sums_pairs, .. } = self.arithmetic;
        let (from, to) = (self.conversion.from.storage(), self.conversion.to.storage());
        let padding = padding::<T>(self.arithmetic.padding);
        let sample = move |[r, g, b]: [i32; 3], zero: i32, p: [i32; 3]| {
            let level = (r * p[0] + g * p[1] + b * p[2]).descale(shift) + zero;
            level.min(T::FULL >> padding) << padding
        };
        let to_luma = move |[r, g, b, _]: Pixel<i32>| [sample(rows[0], black, [r, g, b]); 4];
        // Weights in the input's own order spare the loops below a choice.
        let [for_u, for_v] =
            [rows[1], rows[2]].map(|[r, g, b]| if from.blue_first { [b, g, r] } else { [r, g, b] });
        let chroma = move |p| {
            [T::saturated(sample(for_u, middle, p)), T::saturated(sample(for_v, middle, p))]
        };
        let colours = |p: &[T; FROM]| each([p[0], p[1], p[2]], T::number);

        let ([luma, second, third], [y, u, _]) = (planes, self.samples);
        let (pairs, odd) = input.as_chunks::<FROM>().0.as_chunks::<2>();
        if sums_pairs {
            let lumas = &mut workspace[..2 * pairs.len()];
            map::<T, FROM, 1>((from, to), input, lumas, to_luma);
            let quads = luma.as_chunks_mut().0.iter_mut().zip(lumas.as_chunks().0).zip(pairs);
            return vectorised(
                #[inline(always)]
                move || {
                    for ((quad, &[y0, y1]), [left, right]) in quads {
                        let (left, right) = (colours(left), colours(right));
                        let [cb, cr] = chroma(each([0, 1, 2], |i| left[i] + right[i]));
                        let [c0, c1] = if u.first < 2 { [cb, cr] } else { [cr, cb] };
                        *quad = if y.first == 0 { [y0, c0, y1, c1] } else { [c0, y0, c1, y1] };
                    }
                },
            );
        }
        map::<T, FROM, 1>((from, to), input, luma, to_luma);
        if second.is_empty() {
            return;
        }
        let both = &mut workspace.as_chunks_mut().0[..pairs.len() + odd.len()];
        vectorised(
            #[inline(always)]
            move || {
                let in_order = |p| {
                    if u.first + u.plane == 1 { chroma(p) } else { [chroma(p)[1], chroma(p)[0]] }
                };
                both.iter_mut()
                    .zip(pairs)
                    .for_each(|(to, [left, _])| *to = in_order(colours(left)));
                both[pairs.len()..]
                    .iter_mut()
                    .zip(odd)
                    .for_each(|(to, last)| *to = in_order(colours(last)));
                if third.is_empty() {
                    return second.copy_from_slice(both.as_flattened());
                }
                for ((a, b), pair) in second.iter_mut().zip(third).zip(both) {
                    [*a, *b] = *pair;
                }
            },
        );
    }
}
