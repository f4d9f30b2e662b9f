//! Operations that only move values: among channels, or among pixels.

use radixel_codegen::geometry::Remapping;

use super::Operation;
use super::gather::by_pixels;
use super::simd::vectorised;
use crate::{Desc, Error};

/// Evaluates an expression with the constant `BYTES` as the size of a value or a pixel.
macro_rules! with_size {
    ($bytes:expr, [$($size:literal),*], $call:expr) => {
        match $bytes {
            $($size => {
                const BYTES: usize = $size;
                $call
            })*
            bytes => unreachable!("no value or pixel has {bytes} bytes"),
        }
    };
    ($bytes:expr, $call:expr) => {
        with_size!($bytes, [1, 2, 3, 4, 6, 8, 12, 16, 24, 32], $call)
    };
}

pub(super) fn channel(input: Desc, index: usize) -> Result<Box<dyn Operation>, Error> {
    by_pixels(input.with_channels(1), move |stretch, values: &mut [u8]| {
        let pixels = stretch.pixels(0, stretch.y, stretch.columns.clone());
        copy_channel(input, (pixels, input.channels, index), (values, 1, 0));
    })
}

pub(super) fn merge(inputs: Vec<Desc>, output: Desc) -> Result<Box<dyn Operation>, Error> {
    by_pixels(output, move |stretch, merged: &mut [u8]| {
        let sources = inputs.iter().enumerate().flat_map(|(index, input)| {
            (0..input.channels).map(move |own| (index, input.channels, own))
        });
        for (channel, (index, channels, own)) in sources.enumerate() {
            let pixels = stretch.pixels(index, stretch.y, stretch.columns.clone());
            copy_channel(output, (pixels, channels, own), (merged, output.channels, channel));
        }
    })
}

pub(super) fn planar(input: Desc, output: Desc) -> Result<Box<dyn Operation>, Error> {
    by_pixels(output, move |mut stretch, values: &mut [u8]| {
        let channel = stretch.frame % input.channels;
        stretch.frame /= input.channels;
        copy_channel(
            input,
            (stretch.pixels(0, stretch.y, stretch.columns.clone()), input.channels, channel),
            (values, 1, 0),
        );
    })
}

/// Each side is its pixels, their channels, and the one to copy.
fn copy_channel(image: Desc, from: (&[u8], usize, usize), to: (&mut [u8], usize, usize)) {
    fn sized<const BYTES: usize>(
        (from, step, first): (&[u8], usize, usize),
        (to, channels, channel): (&mut [u8], usize, usize),
    ) {
        let (from, to) = (from.as_chunks::<BYTES>().0, to.as_chunks_mut::<BYTES>().0);
        to.chunks_exact_mut(channels)
            .zip(from.chunks_exact(step))
            .for_each(|(to, from)| to[channel] = from[first]);
    }
    with_size!(image.depth.bytes(), [1, 2, 4, 8], sized::<BYTES>(from, to));
}

pub(super) fn remap(
    Remapping { output, first: [left, top], is_reversed: [backwards, upwards] }: Remapping,
) -> Result<Box<dyn Operation>, Error> {
    fn reverse<const BYTES: usize>(from: &[u8], to: &mut [u8]) {
        let pairs = to.as_chunks_mut::<BYTES>().0.iter_mut().zip(from.as_chunks().0.iter().rev());
        vectorised(
            #[inline(always)]
            || pairs.for_each(|(to, from)| *to = *from),
        );
    }
    by_pixels(output, move |stretch, pixels: &mut [u8]| {
        let (y, columns) =
            (if upwards { top - stretch.y } else { top + stretch.y }, &stretch.columns);
        if backwards {
            let from = stretch.pixels(0, y, left + 1 - columns.end..left + 1 - columns.start);
            with_size!(output.pixel_bytes(), reverse::<BYTES>(from, pixels));
        } else {
            pixels.copy_from_slice(stretch.pixels(0, y, left + columns.start..left + columns.end));
        }
    })
}

/// Copies those `columns` of a row.
pub(super) fn pick(
    row: &[u8],
    pixels: &mut [u8],
    pixel_bytes: usize,
    columns: impl Iterator<Item = usize>,
) {
    fn sized<const BYTES: usize>(
        row: &[u8],
        pixels: &mut [u8],
        columns: impl Iterator<Item = usize>,
    ) {
        let row = row.as_chunks::<BYTES>().0;
        pixels.as_chunks_mut().0.iter_mut().zip(columns).for_each(|(to, x)| *to = row[x]);
    }
    with_size!(pixel_bytes, sized::<BYTES>(row, pixels, columns));
}
