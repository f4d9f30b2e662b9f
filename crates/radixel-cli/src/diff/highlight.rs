//! The diff image: the baseline, faded, with each kind of change in a colour.
//!
//! It is drawn with a palette, which leaves a third as much to compress.

use std::path::Path;
use std::sync::LazyLock;

use anyhow::Result;
use bytemuck::{Pod, cast_slice};
use radixel::{Depth, Desc};
use radixel_io::{Format, RowColors};

use super::comparer::Marks;
use super::row_writer::RowWriter;

/// Shades of the baseline in each tint.
const SHADES: u8 = 64;
const TOLERATED: u8 = SHADES;
const IGNORED: u8 = 2 * SHADES;
const COUNTED: u8 = 3 * SHADES;

static PALETTE: LazyLock<Vec<[u8; 3]>> = LazyLock::new(|| {
    let (grey, yellow, blue, red) = ([255, 255, 255], [255, 236, 96], [200, 222, 255], [255, 0, 0]);
    let shades =
        |tint: [u8; 3]| (0..SHADES).rev().map(move |darker| tint.map(|value| value - darker));
    [grey, yellow, blue].into_iter().flat_map(shades).chain([red]).collect()
});

pub(crate) fn writer(path: &Path, format: Format) -> Result<RowWriter> {
    RowWriter::new(path, format, RowColors::Indexed(&PALETTE))
}

pub(crate) fn paint(marks: &Marks<'_>, writers: &mut [RowWriter]) {
    let ((desc, baseline), mut rows) = (marks.sides[0], vec![0; marks.changed.len()]);
    brightness(desc, baseline, u8::MAX, &mut rows);
    for ((index, &changed), &counted) in rows.iter_mut().zip(marks.changed).zip(marks.counted) {
        let shade = (*index / (u8::MAX / SHADES + 1)) | if changed != 0 { TOLERATED } else { 0 };
        *index = if counted != 0 { COUNTED } else { shade };
    }
    for (index, &ignored) in rows.iter_mut().zip(marks.ignored.unwrap_or_default()) {
        *index |= if ignored != 0 { IGNORED } else { 0 };
    }
    let copies = std::iter::repeat_n(rows, writers.len());
    writers
        .iter_mut()
        .zip(copies)
        .for_each(|(writer, rows)| writer.write((marks.width, marks.height), rows));
}

/// The rough brightness of each pixel in `bytes`, as it shows over a grey `background`.
pub(super) fn brightness(desc: Desc, bytes: &[u8], background: u8, levels: &mut [u8]) {
    each_pixel(desc, bytes, levels, |[red, green, blue, alpha]| {
        let [red, green, blue, alpha, background] =
            [red, green, blue, alpha, background].map(u16::from);
        let grey = (red + 2 * green + blue) / 4;
        ((grey * alpha + background * (255 - alpha) + 255) >> 8) as u8
    });
}

/// Fills `results` from the pixels in `bytes`, seen as RGBA in bytes.
pub(crate) fn each_pixel<R>(
    desc: Desc,
    bytes: &[u8],
    results: &mut [R],
    function: impl Fn([u8; 4]) -> R,
) {
    match desc.depth {
        Depth::U8 => at_depth(desc, bytes, results, |value: u8| value, function),
        Depth::U16 => at_depth(desc, bytes, results, |value: u16| (value >> 8) as u8, function),
        _ => at_depth(desc, bytes, results, |value: f32| (255.0 * value + 0.5) as u8, function),
    }
}

fn at_depth<T: Pod, R>(
    desc: Desc,
    bytes: &[u8],
    results: &mut [R],
    narrow: impl Fn(T) -> u8,
    function: impl Fn([u8; 4]) -> R,
) {
    fn fill<T: Copy, R, const N: usize>(
        results: &mut [R],
        values: &[T],
        function: impl Fn([T; N]) -> R,
    ) {
        results
            .iter_mut()
            .zip(values.as_chunks().0)
            .for_each(|(result, &pixel)| *result = function(pixel));
    }
    let values: &[T] = cast_slice(bytes);
    match desc.channels {
        1 => fill(results, values, |[v]| function([narrow(v), narrow(v), narrow(v), u8::MAX])),
        2 => fill(results, values, |[v, a]| function([narrow(v), narrow(v), narrow(v), narrow(a)])),
        3 => {
            fill(results, values, |[r, g, b]| function([narrow(r), narrow(g), narrow(b), u8::MAX]))
        }
        _ => fill(results, values, |[r, g, b, a]| {
            function([narrow(r), narrow(g), narrow(b), narrow(a)])
        }),
    }
}
