//! What is submitted for comparison.

use radixel_graph::native::zeroed;
use radixel_ops::compare::{Side, Strip, to_rgba};

use super::Picture;
use crate::{Depth, Desc, Error, Layout, Rect};

/// A baseline and a test, which may differ in depth, channels and format.
#[derive(Clone, Debug)]
pub struct Pair<'a> {
    pub(super) pictures: [Picture<'a>; 2],
    ignored_rects: Vec<Rect>,
    ignored_mask: Option<Picture<'a>>,
    pub(super) wants_masks: bool,
    pub(super) strip: Option<Strip>,
}

impl<'a> Pair<'a> {
    /// Compares every pixel, and keeps no mask.
    pub fn new(baseline: impl Into<Picture<'a>>, test: impl Into<Picture<'a>>) -> Self {
        let pictures = [baseline.into(), test.into()];
        Self {
            pictures,
            ignored_rects: Vec::new(),
            ignored_mask: None,
            wants_masks: false,
            strip: None,
        }
    }

    /// Also ignores the pixels in `rect`, which may reach beyond the images.
    #[must_use]
    pub fn ignore(mut self, rect: Rect) -> Self {
        self.ignored_rects.push(rect);
        self
    }

    /// Ignores the pixels that are not 0 in `mask`, which is one channel of u8 at the images' size.
    #[must_use]
    pub fn ignore_mask(self, mask: impl Into<Picture<'a>>) -> Self {
        Self { ignored_mask: Some(mask.into()), ..self }
    }

    /// Asks each metric for a [mask](super::Measurement::mask) of the pixels that it counted.
    #[must_use]
    pub fn with_masks(self) -> Self {
        Self { wants_masks: true, ..self }
    }

    /// A diff image in packed RGB bytes: the baseline faded, and in red each pixel where `mask` is
    /// not 0. That is a [`Measurement::mask`](super::Measurement::mask) of this pair.
    pub fn highlight(&self, mask: &[u8]) -> Result<Vec<u8>, Error> {
        let baseline = &self.pictures[0];
        let (width, height) = baseline.size();
        Desc::new(width, height, 1, Depth::U8).check_slice(mask)?;
        let side = Side::new(baseline.desc(), baseline.format)?;
        let pixels = to_rgba(side, &baseline.view()?.packed_bytes()?)?;
        let paint = |([red, green, blue, alpha], &counted): ([f32; 4], &u8)| {
            let darkness = (alpha * (1.0 - (red + 2.0 * green + blue) / 4.0)).clamp(0.0, 1.0);
            if counted == 0 { [(255.5 - 64.0 * darkness) as u8; 3] } else { [255, 0, 0] }
        };
        Ok(pixels.into_iter().zip(mask).flat_map(paint).collect())
    }

    /// Says that the pictures and the mask are only these rows of their images. Unstable.
    #[doc(hidden)]
    #[must_use]
    pub fn strip(self, strip: Strip) -> Self {
        Self { strip: Some(strip), ..self }
    }

    /// The memory that the pair keeps alive, roughly.
    pub(super) fn bytes(&self) -> usize {
        let pictures = self.pictures.iter().chain(&self.ignored_mask);
        pictures.map(|picture| picture.desc().bytes()).fold(0, usize::saturating_add)
    }

    /// The mask and the rectangles together, if there are any.
    pub(super) fn ignored(&self) -> Result<Option<Picture<'a>>, Error> {
        let (width, height) = self.pictures[0].size();
        let desc = Desc::new(width, height, 1, Depth::U8);
        if let Some(got) = self.ignored_mask.as_ref().map(Picture::desc).filter(|&got| got != desc)
        {
            return Err(Error::MaskMismatch { got, needed: desc });
        }
        if self.ignored_rects.is_empty() {
            return Ok(self.ignored_mask.clone());
        }
        let mut values: Vec<u8> = match &self.ignored_mask {
            Some(mask) => mask.view()?.download()?,
            None => zeroed(desc.bytes())?,
        };
        let first_row = self.strip.as_ref().map_or(0, |strip| strip.held.start);
        for rect in &self.ignored_rects {
            let [left, right] = [rect.x, rect.x.saturating_add(rect.width)].map(|x| x.min(width));
            let [top, bottom] =
                [rect.y, rect.y.saturating_add(rect.height)].map(|y| y.saturating_sub(first_row));
            values
                .chunks_exact_mut(width)
                .take(bottom)
                .skip(top)
                .for_each(|row| row[left..right].fill(u8::MAX));
        }
        Picture::from_host(values, desc, Layout::packed(desc)).map(Some)
    }
}
