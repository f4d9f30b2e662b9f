//! Which pages are frames, and reading them in order.

use std::sync::Arc;

use oxiarc_tiff::Tag;

use super::file::Tags;
use super::page::Page;
use super::series::Series;
use super::{TiffFile, pyramid, volume};
use crate::error::ensure;
use crate::formats::Decoder;
use crate::input::Input;
use crate::{Convention, Error, Frame, Header, Resolution, Result, Stack};

pub(in crate::formats) struct TiffDecoder<'a> {
    file: TiffFile<'a>,
    /// Those still to be opened.
    pages: std::vec::IntoIter<Listing>,
    /// The open page, how many frames it has, and how many have been taken.
    open: Option<(Page, usize, usize)>,
    frame_count: usize,
    stack: Option<Arc<Stack>>,
    resolution: Option<Resolution>,
    unread: Vec<&'static str>,
    warnings: Vec<String>,
}

/// What is kept of a page until it is read.
struct Listing {
    offset: u64,
    /// Whether it is marked as a thumbnail, a level of a pyramid or a mask.
    is_auxiliary: bool,
    /// How many images start at its pixels.
    images: usize,
    bands: usize,
}

impl<'a> TiffDecoder<'a> {
    pub(in crate::formats) fn new(input: Input<'a>) -> Result<Self> {
        let mut file = TiffFile::new(input.into_seekable()?.0)?;
        let mut pages = file.each_directory(Listing::new)?;
        let Some(first) = pages.first().map(|page| page.offset) else {
            return Err(Error::Truncated);
        };
        // The last bytes belong to the last page, or to the first page's description.
        let last = pages[pages.len() - 1].offset;
        let end = file.tags_at(first)?.end().max(file.tags_at(last)?.end());
        ensure!(
            !file.has_header_at(end),
            Unsupported,
            "another TIFF follows it; several need a file each, or the pages of one"
        );
        if pages.iter().all(|page| page.is_auxiliary) {
            // A camera's file starts with a thumbnail, and has the picture below that.
            for offset in file.tags_at(first)?.numbers(Tag::SubIfds) {
                pages.push(Listing::new(&mut file.tags_at(offset)?));
            }
        }
        let listed = pages.len();
        if pages.iter().any(|page| !page.is_auxiliary) {
            pages.retain(|page| !page.is_auxiliary);
        }

        let mut tags = file.tags_at(pages[0].offset)?;
        let page = Page::new(&mut tags)?;
        let series = Series::read(&mut tags, &page);
        let is_slide =
            tags.text(Tag::ImageDescription).is_some_and(|text| text.starts_with("Aperio"));
        if is_slide
            || page.volume.is_none()
                && pyramid::is_pyramid(&mut file, pages.iter().map(|page| page.offset))
        {
            pages.truncate(1);
        }
        let left_out = listed - pages.len();
        let mut warnings = Vec::from_iter((left_out > 0).then(|| {
            format!(
                "{left_out} thumbnail, pyramid or mask page(s) are not frames, and are left out"
            )
        }));

        let Series { images, may_lack_pages, mut stack, resolution, mut unread } =
            series.unwrap_or_default();
        // ImageJ gives a directory to every image, or only to the first.
        if let ([only], Some(images @ 2..), true) = (&mut pages[..], images, may_lack_pages) {
            only.images = images;
        }
        for listing in pages.iter_mut().filter(|listing| listing.images > 1) {
            if !listing.has_all_images(&mut file)? {
                warnings.push(format!(
                    "its description announces {} frames, but it holds one",
                    listing.images
                ));
                listing.images = 1;
            }
        }

        let images: usize = pages.iter().map(|page| page.images).sum();
        let frame_count = pages.iter().map(|page| page.images * page.bands).sum();
        if stack.frame_count() != images {
            if stack.axes.len() > 1 {
                unread.push("the axes that fit only some of its frames");
            }
            stack.forget_axes();
        }
        let says_nothing = |stack: &Stack| match stack.convention {
            Convention::Tifffile => matches!(stack.axes[..], [] | [('Q', _)]),
            _ => *stack == Stack::default() && resolution.is_none(),
        };
        if page.bands > 1 && frame_count == images * page.bands {
            if stack.frame_count() != images || says_nothing(&stack) {
                stack = Stack {
                    convention: Convention::Tifffile,
                    axes: Vec::from_iter((images > 1).then_some(('Q', images))),
                    ..stack
                };
            }
            stack.split_channels(page.bands);
        }
        let stack = (!says_nothing(&stack)).then(|| Arc::new(stack));
        Ok(Self {
            file,
            pages: pages.into_iter(),
            open: None,
            frame_count,
            stack,
            resolution,
            unread,
            warnings,
        })
    }

    /// The page that has the next frame, and which of its frames that is.
    fn advance(&mut self) -> Result<Option<(&mut TiffFile<'a>, &mut Page, usize)>> {
        if self.open.as_ref().is_none_or(|(_, frames, taken)| taken == frames) {
            let Some(listing) = self.pages.next() else { return Ok(None) };
            let mut page = Page::new(&mut self.file.tags_at(listing.offset)?)?;
            let Header { metadata, warnings, .. } = &mut page.header;
            metadata.stack.clone_from(&self.stack);
            metadata.resolution = self.resolution.clone().or(metadata.resolution.take());
            metadata.unread.extend(&self.unread);
            warnings.extend(self.warnings.clone());
            let frames = listing.images * page.bands;
            self.open = Some((page, frames, 0));
        }
        Ok(self.open.as_mut().map(|(page, _, taken)| {
            *taken += 1;
            (&mut self.file, page, *taken - 1)
        }))
    }
}

impl Listing {
    fn new(tags: &mut Tags<'_, '_>) -> Self {
        const REDUCED_OR_MASK: u64 = 0b101;
        let is_auxiliary =
            tags.number(Tag::NewSubfileType).is_some_and(|kind| kind & REDUCED_OR_MASK != 0)
                || tags.number(Tag::SubfileType) == Some(2);
        let mut listing = Self { offset: tags.offset(), is_auxiliary, images: 1, bands: 1 };
        // Any page may start one of tifffile's series. Most need no closer look.
        let may_be_truncated =
            tags.text(Tag::ImageDescription).is_some_and(|text| text.contains("\"truncated\""));
        let is_volume = tags.count(volume::IMAGE_DEPTH).is_some();
        if (may_be_truncated
            || is_volume
            || tags.number(Tag::SamplesPerPixel).is_some_and(|count| count > 2))
            && let Ok(page) = Page::new(tags)
        {
            let series = may_be_truncated.then(|| Series::read(tags, &page)).flatten();
            listing.images = series
                .filter(|series| series.may_lack_pages)
                .and_then(|series| series.images)
                .or(page.volume.map(|volume| volume.slices))
                .unwrap_or(1)
                .max(1);
            listing.bands = page.bands;
        }
        listing
    }

    /// False for one picture that another program saved again with the description of its stack.
    fn has_all_images(&self, file: &mut TiffFile<'_>) -> Result<bool> {
        let page = Page::new(&mut file.tags_at(self.offset)?)?;
        if let Some(volume) = page.volume {
            ensure!(
                volume.slices == self.images,
                Unsupported,
                "a stack of volumes in one page cannot be read"
            );
            return Ok(true);
        }
        let (Some(bytes), Some(&start)) =
            (page.contiguous_bytes(), page.info.chunks.offsets().first())
        else {
            return Ok(false);
        };
        // libtiff puts the directory after the pixels. Those who write such stacks put it first.
        let is_resaved = self.offset > start;
        let room = if is_resaved { self.offset } else { file.reader.len() }.saturating_sub(start);
        match room / bytes >= self.images as u64 {
            false if !is_resaved => Err(Error::Truncated),
            has_all => Ok(has_all),
        }
    }
}

impl Decoder for TiffDecoder<'_> {
    fn read(&mut self) -> Result<Option<Frame>> {
        let Some((file, page, index)) = self.advance()? else { return Ok(None) };
        let frame = page.read(file, index / page.bands, index % page.bands)?;
        page.orientation.apply(frame).map(Some)
    }

    fn skip(&mut self) -> Result<Option<Header>> {
        Ok(self
            .advance()?
            .map(|(_, page, _)| page.orientation.apply_to_header(page.header.clone())))
    }

    fn frame_count(&self) -> Option<usize> {
        Some(self.frame_count)
    }
}
