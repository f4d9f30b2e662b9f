//! A histogram as a picture.

use anyhow::Result;
use radixel::{Depth, Desc};
use radixel_io::Values;

use super::Counts;
use crate::commands::stats::values_of;
use crate::frame::{FileKind, Frame, Origin};

const WIDTH: usize = 768;
const HEIGHT: usize = 320;
const PAPER: [f64; 3] = [255.0; 3];
/// At each quarter of the range.
const RULE: [f64; 3] = [225.0; 3];
/// Of the area under a curve.
const OPACITY: f64 = 0.45;

fn ink_of(name: &str, row: usize) -> [f64; 3] {
    let inks = [[220.0, 40.0, 40.0], [30.0, 160.0, 60.0], [40.0, 80.0, 220.0], [40.0; 3]];
    inks[["red", "green", "blue", "gray"]
        .iter()
        .position(|&own| own == name)
        .unwrap_or(row % inks.len())]
}

/// Each row of counts as a filled curve, or a joint histogram as a pixel for each bin.
pub(super) fn draw(Counts { frame, rows }: &Counts, is_logarithmic: bool) -> Result<Frame> {
    let mut counts = values_of(frame).remove(0);
    counts.iter_mut().filter(|_| is_logarithmic).for_each(|count| *count = count.ln_1p());
    let (highest, bins) =
        (counts.iter().copied().fold(f64::MIN_POSITIVE, f64::max), frame.desc.width);
    let origin = Origin { kind: FileKind::Picture, ..frame.origin };
    let Some((names, _)) = rows else {
        let levels = counts.iter().map(|count| (255.0 * count / highest).round() as u8);
        return Ok(Frame::new(
            frame.desc.with_depth(Depth::U8),
            Values::U8(levels.collect()),
            origin,
        ));
    };
    let mut pixels: Vec<_> = (0..WIDTH * HEIGHT)
        .map(|i| if i.is_multiple_of(WIDTH / 4) { RULE } else { PAPER })
        .collect();
    for (row, (name, own)) in names.iter().zip(counts.chunks(bins)).enumerate() {
        for x in 0..WIDTH {
            // Where bins share a column it shows the highest, so that no peak is lost.
            let count = own[x * bins / WIDTH..((x + 1) * bins).div_ceil(WIDTH)]
                .iter()
                .copied()
                .fold(0.0, f64::max);
            for y in HEIGHT - (count / highest * HEIGHT as f64).ceil() as usize..HEIGHT {
                let pixel = pixels[y * WIDTH + x].iter_mut().zip(ink_of(name, row));
                pixel.for_each(|(value, ink)| *value += OPACITY * (ink - *value));
            }
        }
    }
    let bytes = pixels.as_flattened().iter().map(|value| value.round() as u8);
    Ok(Frame::new(Desc::new(WIDTH, HEIGHT, 3, Depth::U8), Values::U8(bytes.collect()), origin))
}
