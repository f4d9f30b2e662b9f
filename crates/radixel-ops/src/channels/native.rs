//! Moving values among channels.

use radixel_graph::native::{Error, Routine, by_pixels};
use radixel_plan::Desc;

use crate::simd::with_size;

pub(super) fn channel(input: Desc, index: usize) -> Result<Box<dyn Routine>, Error> {
    by_pixels(input.with_channels(1), move |segment, values: &mut [u8]| {
        let pixels = segment.pixels(0, segment.y, segment.columns.clone());
        copy_channel(input, (pixels, input.channels, index), (values, 1, 0));
    })
}

pub(super) fn merge(inputs: Vec<Desc>, output: Desc) -> Result<Box<dyn Routine>, Error> {
    by_pixels(output, move |segment, merged: &mut [u8]| {
        let sources = inputs.iter().enumerate().flat_map(|(index, input)| {
            (0..input.channels).map(move |own| (index, input.channels, own))
        });
        for (channel, (index, channels, own)) in sources.enumerate() {
            let pixels = segment.pixels(index, segment.y, segment.columns.clone());
            copy_channel(output, (pixels, channels, own), (merged, output.channels, channel));
        }
    })
}

pub(super) fn planar(input: Desc, output: Desc) -> Result<Box<dyn Routine>, Error> {
    by_pixels(output, move |mut segment, values: &mut [u8]| {
        let channel = segment.frame % input.channels;
        segment.frame /= input.channels;
        copy_channel(
            input,
            (segment.pixels(0, segment.y, segment.columns.clone()), input.channels, channel),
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
