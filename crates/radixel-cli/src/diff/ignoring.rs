//! `--ignore` and `--mask`.

use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, bail, ensure};
use radixel::diff::Pair;
use radixel::{Depth, Desc, Layout, Rect, View};

use super::masks::Mask;
use super::source::Shape;
use crate::frame::Frame;

#[derive(Clone, Default, clap::Args)]
#[group(skip)]
pub(crate) struct Options {
    /// Ignore this rectangle. May be given several times
    #[arg(long, value_name = "X,Y,W,H", value_parser = rectangle)]
    pub(super) ignore: Vec<Rect>,
    /// Ignore the pixels that are white in this picture, or painted on its transparent ground. A folder holds masks under their pairs' names
    #[arg(long, value_name = "FILE")]
    pub(super) mask: Option<PathBuf>,
}

/// What one pair ignores.
#[derive(Default)]
pub(crate) struct Ignored {
    rects: Vec<Rect>,
    mask: Option<Arc<Mask>>,
}

impl Options {
    /// The rectangles, and a mask that is in memory.
    pub(crate) fn with_mask(&self, mask: Option<Frame>) -> Ignored {
        Ignored::new(self.ignore.clone(), mask.map(|frame| Mask::of(&frame, "given".into())))
    }
}

impl Ignored {
    pub(super) fn new(rects: Vec<Rect>, mask: Option<Arc<Mask>>) -> Self {
        Self { rects, mask }
    }

    /// For a picture that is made of the first `width` pixels of those `rows` of the `baseline`.
    pub(super) fn in_rows(&self, baseline: Shape, rows: &[usize], width: usize) -> Self {
        if self.is_nothing() {
            return Self::default();
        }
        let mask =
            self.mask.as_deref().filter(|mask| mask.size == (baseline.width, baseline.height));
        let mut is_ignored = vec![0; rows.len() * width];
        for (own, &y) in is_ignored.chunks_mut(width).zip(rows) {
            if let Some(mask) = mask {
                own.copy_from_slice(&mask.is_ignored[y * baseline.width..][..width]);
            }
            for rect in self
                .rects
                .iter()
                .filter(|rect| y.checked_sub(rect.y).is_some_and(|down| down < rect.height))
            {
                own.iter_mut().skip(rect.x).take(rect.width).for_each(|pixel| *pixel = 1);
            }
        }
        Self::new(
            Vec::new(),
            Some(Arc::new(Mask { name: String::new(), size: (width, rows.len()), is_ignored })),
        )
    }

    pub(super) fn is_nothing(&self) -> bool {
        self.rects.is_empty() && self.mask.is_none()
    }

    fn check(&self, Shape { width, height, .. }: Shape) -> Result<()> {
        if let Some(Mask { name, size, .. }) = self.mask.as_deref() {
            ensure!(
                *size == (width, height),
                "the mask {name} is {}x{}, but the pair is {width}x{height}",
                size.0,
                size.1
            );
        }
        Ok(())
    }

    /// Makes `pair` ignore its part of these, given the rows that it holds of a frame.
    pub(super) fn apply<'a>(
        &'a self,
        pair: Pair<'a>,
        shape: Shape,
        rows: &Range<usize>,
    ) -> Result<Pair<'a>> {
        self.check(shape)?;
        let is_near =
            |rect: &&Rect| rect.y < rows.end && rows.start < rect.y.saturating_add(rect.height);
        let pair = self.rects.iter().filter(is_near).fold(pair, |pair, &rect| pair.ignore(rect));
        let Some(mask) = &self.mask else { return Ok(pair) };
        let desc = Desc::new(shape.width, rows.len(), 1, Depth::U8);
        let layout = Layout::packed(desc).with_offset(rows.start * shape.width);
        Ok(pair.ignore_mask(View::from_slice(&mask.is_ignored, desc, layout)?))
    }
}

pub(super) fn rectangle(text: &str) -> Result<Rect> {
    match text
        .split(',')
        .map(|number| number.trim().parse())
        .collect::<Result<Vec<_>, _>>()
        .as_deref()
    {
        Ok(&[x, y, width, height]) if width > 0 && height > 0 => Ok(Rect::new(x, y, width, height)),
        _ => bail!("give the left, top, width and height in pixels, such as 10,20,300,40"),
    }
}
