//! Composing the frames of a GIF or an animated PNG.

use std::ops::Range;

use radixel_plan::{Desc, Rect};

use crate::{Result, Values};

/// What becomes of a patch's area before the next is drawn.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Disposal {
    Keep,
    Clear,
    /// With this colour, on a canvas of bytes.
    Fill([u8; 4]),
    Restore,
}

/// The part of an animation that one frame changes. What lies beyond the canvas is not drawn.
pub(super) struct Patch<'a> {
    pub(super) area: Rect,
    /// RGBA at the canvas's depth.
    pub(super) pixels: &'a [u8],
    /// Whether it goes over what is there, and not in its place.
    pub(super) blends: bool,
    pub(super) disposal: Disposal,
}

/// RGBA in u8 or u16.
pub(super) struct Canvas {
    desc: Desc,
    values: Values,
}

impl Canvas {
    /// Transparent.
    pub(super) fn new(desc: Desc) -> Result<Self> {
        Ok(Self { desc, values: Values::zeros(desc)? })
    }

    /// Of bytes.
    pub(super) fn filled(desc: Desc, color: [u8; 4]) -> Result<Self> {
        let mut canvas = Self::new(desc)?;
        canvas.values.bytes_mut().as_chunks_mut().0.fill(color);
        Ok(canvas)
    }

    /// The frame as it is shown.
    pub(super) fn draw(&mut self, patch: &Patch<'_>) -> Result<Values> {
        let mut shown = Values::zeros(self.desc)?;
        shown.bytes_mut().copy_from_slice(self.values.bytes());
        let patch_row = patch.area.width * self.desc.pixel_bytes();
        for (row, above) in self.rows_of(patch.area).zip(patch.pixels.chunks(patch_row.max(1))) {
            let (below, above) = (&mut shown.bytes_mut()[row.clone()], &above[..row.len()]);
            match self.desc.depth.bytes() {
                _ if !patch.blends => below.copy_from_slice(above),
                1 => blend(below, above, |[v]| v.into(), |v| [v as u8]),
                _ => blend(
                    below,
                    above,
                    |v| u16::from_ne_bytes(v).into(),
                    |v| (v as u16).to_ne_bytes(),
                ),
            }
            match patch.disposal {
                Disposal::Keep => self.values.bytes_mut()[row].copy_from_slice(below),
                Disposal::Clear => self.values.bytes_mut()[row].fill(0),
                Disposal::Fill(color) => self.values.bytes_mut()[row].as_chunks_mut().0.fill(color),
                Disposal::Restore => {}
            }
        }
        Ok(shown)
    }

    /// The bytes of each row that `area` covers.
    fn rows_of(&self, area: Rect) -> impl Iterator<Item = Range<usize>> + use<> {
        let (Desc { width, height, .. }, pixel) = (self.desc, self.desc.pixel_bytes());
        let (left, right) = (area.x.min(width), (area.x + area.width).min(width));
        (area.y..height.min(area.y + area.height))
            .map(move |y| (y * width + left) * pixel..(y * width + right) * pixel)
    }
}

/// Porter and Duff's "over", for straight alpha in values of `N` bytes.
fn blend<const N: usize>(
    below: &mut [u8],
    above: &[u8],
    load: impl Fn([u8; N]) -> u64,
    store: impl Fn(u64) -> [u8; N],
) {
    let opaque = load([u8::MAX; N]);
    let (below, above) = (below.as_chunks_mut::<N>().0, above.as_chunks::<N>().0);
    for (below, above) in below.as_chunks_mut::<4>().0.iter_mut().zip(above.as_chunks::<4>().0) {
        match load(above[3]) {
            0 => {}
            alpha if alpha == opaque => *below = *above,
            alpha => {
                let (upper, lower) = (alpha * opaque, load(below[3]) * (opaque - alpha));
                let total = upper + lower;
                for c in 0..3 {
                    let sum = load(above[c]) * upper + load(below[c]) * lower;
                    below[c] = store((sum + total / 2) / total);
                }
                below[3] = store((total + opaque / 2) / opaque);
            }
        }
    }
}

/// Fills `rgba` from grey or RGB pixels, with or without alpha.
pub(super) fn expand_to_rgba(pixels: &[u8], channels: usize, value_bytes: usize, rgba: &mut [u8]) {
    let sources = [[0, 0, 0, 1], [0, 0, 0, 1], [0, 1, 2, 3], [0, 1, 2, 3]][channels - 1];
    let places = rgba.chunks_exact_mut(4 * value_bytes);
    for (pixel, place) in pixels.chunks_exact(channels * value_bytes).zip(places) {
        for (value, source) in place.chunks_exact_mut(value_bytes).zip(sources) {
            match pixel.get(source * value_bytes..(source + 1) * value_bytes) {
                Some(own) => value.copy_from_slice(own),
                None => value.fill(u8::MAX),
            }
        }
    }
}
