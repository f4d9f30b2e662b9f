//! The diff image: the baseline, faded, with each kind of change in a colour.
//!
//! It is drawn with a palette, which leaves a third as much to compress.

use std::fs::File;
use std::io::Read;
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
/// In each of the two tints that follow it.
const UNPAIRED_SHADES: u8 = 31;
pub(super) const BLANK: u8 = SHADES - 1;

static PALETTE: LazyLock<Vec<[u8; 3]>> = LazyLock::new(|| {
    let (grey, yellow, blue, red) = ([255, 255, 255], [255, 236, 96], [200, 222, 255], [255, 0, 0]);
    let shades =
        |tint: [u8; 3]| (0..SHADES).rev().map(move |darker| tint.map(|value| value - darker));
    let (violet, green) = ([240, 170, 255], [150, 240, 160]);
    let deep_shades = |tint: [u8; 3]| {
        (0..UNPAIRED_SHADES).rev().map(move |darker| tint.map(|value| value - 4 * darker))
    };
    let unpaired = [violet, green].into_iter().flat_map(deep_shades);
    [grey, yellow, blue].into_iter().flat_map(shades).chain([red]).chain(unpaired).collect()
});

/// A pixel that only one picture has.
#[derive(Clone, Copy)]
pub(super) enum Unpaired {
    Removed,
    Inserted,
}

impl Unpaired {
    pub(super) fn index(self, brightness: u8) -> u8 {
        let shade = (u16::from(brightness) * u16::from(UNPAIRED_SHADES) / 256) as u8;
        COUNTED + 1 + self as u8 * UNPAIRED_SHADES + shade
    }
}

/// Whether a metric counted the pixel, or only one picture has it.
pub(super) fn counts(index: u8) -> bool {
    index >= COUNTED
}

/// Whether the file is a diff image, by its palette.
pub(super) fn is_diff_image(path: &Path) -> bool {
    let (mut start, colours) = (Vec::new(), PALETTE[..=usize::from(COUNTED)].as_flattened());
    path.is_file()
        && File::open(path).and_then(|file| file.take(2048).read_to_end(&mut start)).is_ok()
        && start.windows(colours.len()).any(|window| window == colours)
}

pub(crate) fn writer(path: &Path, format: Format) -> Result<RowWriter> {
    RowWriter::new(path, format, RowColors::Indexed(&PALETTE))
}

pub(super) fn paint(marks: &Marks<'_>, writers: &mut [RowWriter]) {
    if !writers.is_empty() {
        let copies = std::iter::repeat_n(indices(marks), writers.len());
        writers
            .iter_mut()
            .zip(copies)
            .for_each(|(writer, rows)| writer.write((marks.width, marks.height), rows));
    }
}

/// Each pixel's place in the palette.
pub(super) fn indices(marks: &Marks<'_>) -> Vec<u8> {
    let ((desc, baseline), mut rows) = (marks.sides[0], vec![0; marks.changed.len()]);
    brightness(desc, baseline, u8::MAX, &mut rows);
    for ((index, &changed), &counted) in rows.iter_mut().zip(marks.changed).zip(marks.counted) {
        let shade = (*index / (u8::MAX / SHADES + 1)) | if changed != 0 { TOLERATED } else { 0 };
        *index = if counted != 0 { COUNTED } else { shade };
    }
    for (index, &ignored) in rows.iter_mut().zip(marks.ignored.unwrap_or_default()) {
        *index |= if ignored != 0 { IGNORED } else { 0 };
    }
    rows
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
