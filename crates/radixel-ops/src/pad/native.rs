//! A copy of each row, and then its margins pixel by pixel.

use radixel_graph::native::{Compilation, by_pixels};

use super::Padding;

pub(super) fn compile(Padding { output, axes: [across, down], fill }: Padding) -> Compilation {
    by_pixels(output, move |segment, results: &mut [u8]| {
        let (columns, size) = (segment.columns.clone(), fill.len());
        let Some(y) = down.source(segment.y) else {
            return results.chunks_exact_mut(size).for_each(|pixel| pixel.copy_from_slice(&fill));
        };
        let [start, end] = [across.before, across.before + across.length]
            .map(|x| x.clamp(columns.start, columns.end));
        let place = |x: usize| (x - columns.start) * size;
        if start < end {
            let row = segment.pixels(0, y, start - across.before..end - across.before);
            results[place(start)..place(end)].copy_from_slice(row);
        }
        for x in (columns.start..start).chain(end..columns.end) {
            let pixel = across.source(x).map_or(&fill[..], |x| segment.pixels(0, y, x..x + 1));
            results[place(x)..][..size].copy_from_slice(pixel);
        }
    })
}
