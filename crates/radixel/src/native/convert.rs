//! Changing an image's depth, by way of a span of floats.

use bytemuck::cast_slice_mut;
use radixel_codegen::convert::Conversion;

use super::Operation;
use super::per_pixel::{PerPixel, PixelFunction};
use super::simd::vectorised;
use super::work::Work;
use crate::{Depth, Desc, Error};

pub(super) fn compile(conversion: Conversion) -> Result<Box<dyn Operation>, Error> {
    let Conversion { input, output, scaling, scales_in_f64 } = conversion;
    let f32_holds_the_input = input.depth.bytes() < 4 || input.depth == Depth::F32;
    let needs_f64 = if scaling.is_some() { scales_in_f64 } else { !f32_holds_the_input };
    match scaling {
        None if input == output => copy(input),
        _ if needs_f64 => PerPixel::boxed(Through::<f64>::new(conversion), input, output),
        _ => PerPixel::boxed(Through::<f32>::new(conversion), input, output),
    }
}

pub(super) fn copy(image: Desc) -> Result<Box<dyn Operation>, Error> {
    PerPixel::boxed(Unchanged, image, image)
}

struct Unchanged;

impl PixelFunction for Unchanged {
    fn apply(&self, input: &[u8], output: &mut [u8], _: &mut [u8]) {
        output.copy_from_slice(input);
    }
}

struct Through<W> {
    conversion: Conversion,
    /// A scale and an offset for each value of a span, or none at all.
    scales: Vec<W>,
    offsets: Vec<W>,
}

impl<W: Work> Through<W> {
    fn new(conversion: Conversion) -> Self {
        let channels = conversion.input.channels;
        let spread = |values: [f64; 4]| {
            (0..Self::SPAN * channels).map(|i| W::narrowed(values[i % channels])).collect()
        };
        let (scales, offsets) = conversion
            .scaling
            .map(|(scale, offset)| (spread(scale), spread(offset)))
            .unwrap_or_default();
        Self { conversion, scales, offsets }
    }
}

impl<W: Work> PixelFunction for Through<W> {
    fn workspace_bytes(&self) -> usize {
        Self::SPAN * self.conversion.input.channels * size_of::<W>()
    }

    fn apply(&self, input: &[u8], output: &mut [u8], workspace: &mut [u8]) {
        let (from, to) = (self.conversion.input.depth, self.conversion.output.depth);
        let values: &mut [W] = &mut cast_slice_mut(workspace)[..input.len() / from.bytes()];
        vectorised(
            #[inline(always)]
            || {
                W::load(from, input, values);
                for (value, (&scale, &offset)) in
                    values.iter_mut().zip(self.scales.iter().zip(&self.offsets))
                {
                    *value = value.scaled(scale, offset);
                }
                W::store(to, values, output);
            },
        );
    }
}
