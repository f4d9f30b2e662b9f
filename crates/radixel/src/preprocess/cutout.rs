//! A picture, or a box in one.

use crate::memory::Region;
use crate::{Depth, Desc, Error, Image, OperationError, Rect, View};

/// What one item of a batch is made from: a picture, or a box in one. A [`View`] and an `&Image` convert into it.
#[derive(Clone, Copy, Debug)]
pub struct Cutout<'a> {
    pub(super) pixels: View<'a>,
    /// NV12's, beside its luma.
    pub(super) chroma: Option<View<'a>>,
    area: Rect,
}

impl<'a> From<View<'a>> for Cutout<'a> {
    fn from(pixels: View<'a>) -> Self {
        Self {
            pixels,
            chroma: None,
            area: Rect::new(0, 0, pixels.desc().width, pixels.desc().height),
        }
    }
}

impl<'a> From<&'a Image> for Cutout<'a> {
    fn from(image: &'a Image) -> Self {
        image.view().into()
    }
}

pub(super) fn refusal(got: Desc, needs: impl Into<String>) -> Error {
    OperationError::Input { operation: "preprocess", got, needs: needs.into() }.into()
}

impl<'a> Cutout<'a> {
    /// An NV12 frame as one image of 3/2 its height.
    pub fn nv12(frame: impl Into<View<'a>>) -> Result<Self, Error> {
        let frame = frame.into();
        let desc @ Desc { width, height, .. } = frame.desc();
        if (desc.channels, desc.depth, width % 2, height % 3) != (1, Depth::U8, 0, 0) {
            return Err(refusal(
                desc,
                "one channel of u8 for NV12, with an even width and 3/2 of an even height",
            ));
        }
        let luma = frame.crop(Rect::new(0, 0, width, height / 3 * 2))?;
        let below = frame.crop(Rect::new(0, height / 3 * 2, width, height / 3))?.isolated();
        let pairs = desc.with_size(width / 2, height / 3).with_channels(2);
        Self::nv12_planes(luma, View { region: Region { desc: pairs, ..below.region }, ..below })
    }

    /// An NV12 frame as its luma, and its chroma of two channels at half the size.
    pub fn nv12_planes(
        luma: impl Into<View<'a>>,
        chroma: impl Into<View<'a>>,
    ) -> Result<Self, Error> {
        let (luma, chroma) = (luma.into(), chroma.into());
        let desc @ Desc { width, height, .. } = luma.desc();
        if (desc.channels, desc.depth) != (1, Depth::U8) {
            return Err(refusal(desc, "one channel of u8 for NV12's luma"));
        }
        let pairs = desc.with_size(width.div_ceil(2), height.div_ceil(2)).with_channels(2);
        if chroma.desc() != pairs {
            return Err(refusal(chroma.desc(), format!("{pairs} for NV12's chroma")));
        }
        Ok(Self { chroma: Some(chroma), ..luma.into() })
    }

    /// The picture's pixels from `left` and `top` up to `right` and `bottom`. Each is rounded, and cut to the picture.
    ///
    /// If no pixel is left, the result is all fill.
    pub fn between(self, corners: [f64; 4]) -> Result<Self, Error> {
        if corners.iter().any(|at| at.is_nan()) {
            let problem = format!("the box {corners:?} has a corner that is no number");
            return Err(OperationError::Parameter { operation: "preprocess", problem }.into());
        }
        let Desc { width, height, .. } = self.pixels.desc();
        let [left, top, right, bottom] = std::array::from_fn(|i| {
            (corners[i].round_ties_even() as usize).min([width, height][i % 2])
        });
        Ok(Self {
            area: Rect::new(left, top, right.saturating_sub(left), bottom.saturating_sub(top)),
            ..self
        })
    }

    /// The pixels that are taken.
    pub fn bounds(&self) -> Rect {
        self.area
    }

    /// One pixel of the picture, once it is decoded.
    pub(super) fn kind(&self) -> Desc {
        let desc = self.pixels.desc().with_size(1, 1);
        if self.chroma.is_some() { desc.with_channels(3) } else { desc }
    }

    pub(super) fn views(&self) -> impl Iterator<Item = View<'a>> + use<'a> {
        [self.pixels].into_iter().chain(self.chroma)
    }
}
