//! The codes that make one stored pixel from another.

use std::marker::PhantomData;

use bytemuck::{cast_slice, cast_slice_mut};
use half::f16;
use half::slice::HalfFloatSliceExt;
use radixel_graph::native::{Error, PerPixel, PixelFunction, Routine};
use radixel_plan::Depth;

use super::LONG_SPAN;
use super::channel::{Channel, Number, Pixel};
use super::kernel::{fill, unpack};
use super::linear::{ByMatrix, EachPixel, FromLumaChroma, ToLumaChroma, Unchanged};
use super::staged::{self, Channels};
use crate::cvt_color::{ColorConversion, Formula, Storage};

/// Pixels whose channels are laid side by side at once.
const STAGE: usize = 512;
const STAGE_BYTES: usize = STAGE * size_of::<Pixel<f32>>();

pub(crate) fn compile(
    conversion: &ColorConversion,
    formula: Formula,
) -> Result<Box<dyn Routine>, Error> {
    let (input, output) = (conversion.operands.inputs[0], conversion.operands.outputs[0]);
    match input.depth {
        Depth::U8 => PerPixel::boxed(Colour::<u8>::new(conversion, formula), input, output),
        Depth::U16 => PerPixel::boxed(Colour::<u16>::new(conversion, formula), input, output),
        Depth::F16 => PerPixel::boxed(AsHalves(Colour::new(conversion, formula)), input, output),
        _ => PerPixel::boxed(Colour::<f32>::new(conversion, formula), input, output),
    }
}

struct Colour<T> {
    formula: Formula,
    /// The input's, and the output's.
    channels: (usize, usize),
    reader: Storage,
    writer: Storage,
    depth: PhantomData<T>,
}

impl<T: Channel> Colour<T> {
    fn new(conversion: &ColorConversion, formula: Formula) -> Self {
        let ColorConversion { from, to, operands, .. } = conversion;
        let channels = (operands.inputs[0].channels, operands.outputs[0].channels);
        Self { formula, channels, reader: from.storage(), writer: to.storage(), depth: PhantomData }
    }

    fn in_stages(&self, input: &[T], output: &mut [T], workspace: &mut [[T::Number; STAGE]; 4]) {
        let Self { channels: (from, to), reader, writer, .. } = *self;
        for (input, output) in input.chunks(STAGE * from).zip(output.chunks_mut(STAGE * to)) {
            let mut channels =
                workspace.each_mut().map(|numbers| &mut numbers[..input.len() / from]);
            let unpack = [unpack::<T, 1>, unpack::<T, 2>, unpack::<T, 3>, unpack::<T, 4>][from - 1];
            unpack(input, reader, &mut channels);
            // 555's alpha bit is set only from an alpha that the input really had.
            if to == 2 && from != 4 {
                channels[3].fill(T::ZERO);
            }
            staged::apply::<T>(self.formula, &mut channels);
            let fill = [fill::<T, 1>, fill::<T, 2>, fill::<T, 3>, fill::<T, 4>][to - 1];
            fill(output, writer, Channels(channels.map(|numbers| &*numbers)));
        }
    }
}

impl<T: Channel> PixelFunction for Colour<T> {
    const SPAN: usize = LONG_SPAN;

    fn workspace_bytes(&self) -> usize {
        STAGE_BYTES
    }

    fn apply(&self, input: &[u8], output: &mut [u8], workspace: &mut [u8]) {
        let (input, output) = (cast_slice::<_, T>(input), cast_slice_mut(output));
        let workspace = bytemuck::from_bytes_mut(workspace);
        macro_rules! directly {
            ($(($from:literal, $to:literal))*, $storage:expr, $formula:expr) => {
                match self.channels {
                    $(($from, $to) => {
                        let kernel = EachPixel::<_, _, $from> { input, storage: $storage, formula: $formula };
                        fill::<T, $to>(output, self.writer, kernel)
                    })*
                    _ => self.in_stages(input, output, workspace),
                }
            };
        }
        let (reader, number) = (self.reader, T::Number::from_weight);
        match self.formula {
            Formula::Unchanged => {
                directly!((1, 3)(1, 4)(3, 3)(3, 4)(4, 3)(4, 4), reader, Unchanged)
            }
            Formula::ToGrey { weights } => {
                let grey = ByMatrix { rows: [weights.map(number); 3], shift: 15 };
                directly!((3, 1)(4, 1), reader, grey)
            }
            Formula::ByMatrix { rows } => {
                let matrix = ByMatrix { rows: rows.map(|row| row.map(number)), shift: 12 };
                directly!((3, 3)(4, 3)(3, 4), reader, matrix)
            }
            Formula::ToLumaChroma { mut weights, colours, gains } => {
                // Where blue's chroma comes first, red and blue change places on the way in.
                let blue_first = reader.blue_first != (colours[0] == 2);
                weights.swap(0, colours[0]);
                let formula =
                    ToLumaChroma { weights: weights.map(number), gains: gains.map(number) };
                directly!((3, 3)(4, 3), Storage { blue_first, ..reader }, formula)
            }
            Formula::FromLumaChroma { rows } => {
                directly!(
                    (3, 3)(3, 4),
                    reader,
                    FromLumaChroma { rows: rows.map(|row| row.map(number)) }
                )
            }
            _ => self.in_stages(input, output, workspace),
        }
    }
}

/// f16 storage around an f32 conversion.
struct AsHalves(Colour<f32>);

impl PixelFunction for AsHalves {
    const SPAN: usize = STAGE;

    fn workspace_bytes(&self) -> usize {
        3 * STAGE_BYTES
    }

    fn apply(&self, input: &[u8], output: &mut [u8], workspace: &mut [u8]) {
        let (input, output) = (cast_slice::<_, f16>(input), cast_slice_mut::<_, f16>(output));
        let (inner, rest) = workspace.split_at_mut(STAGE_BYTES);
        let (from, rest) = cast_slice_mut::<_, f32>(rest).split_at_mut(input.len());
        let to = &mut rest[..output.len()];
        input.convert_to_f32_slice(from);
        self.0.apply(cast_slice(from), cast_slice_mut(to), inner);
        output.convert_from_f32_slice(to);
    }
}
