//! What a page's description says about the stack that it starts.

use oxiarc_tiff::Tag;

use super::file::Tags;
use super::page::Page;
use super::{imagej, ome, shaped};
use crate::{Convention, Header, Resolution, Stack};

/// MetaMorph's tag, which has a value for each plane that follows the page.
const METAMORPH_PLANES: u16 = 33629;

#[derive(Default)]
pub(super) struct Series {
    /// How many images it has, if the description tells.
    pub(super) images: Option<usize>,
    /// Whether they may all follow the pixels of this page, with no directories.
    pub(super) may_lack_pages: bool,
    pub(super) stack: Stack,
    /// In place of the tags'.
    pub(super) resolution: Option<Resolution>,
    pub(super) unread: Vec<&'static str>,
}

impl Series {
    pub(super) fn read(tags: &mut Tags<'_, '_>, page: &Page) -> Option<Self> {
        let description = tags.text(Tag::ImageDescription).unwrap_or_default();
        let metamorph = tags.count(METAMORPH_PLANES).map(|planes| Self {
            images: Some(planes as usize),
            may_lack_pages: true,
            ..Self::default()
        });
        metamorph
            .or_else(|| imagej::parse(&description, tags.density()))
            .or_else(|| ome::parse(&description, page.info.samples_per_pixel.into()))
            .or_else(|| shaped::parse(&description, page))
    }
}

/// The description of a stack of so many frames like `first`, if it has one, and the resolution for the tags.
pub(super) fn describe(
    first: &Header,
    frames: usize,
    are_alike: bool,
) -> (Option<String>, Option<Resolution>) {
    let resolution = first.metadata.resolution.clone();
    let Some(stack) = first.metadata.stack.as_deref().filter(|_| are_alike) else {
        return (None, resolution);
    };
    let mut stack = stack.clone();
    if stack.frame_count() != frames {
        stack.forget_axes();
    }
    let description = match stack.convention {
        Convention::Tifffile => shaped::describe(&stack, first),
        Convention::Ome if stack.frame_count() == frames => ome::describe(&stack, first),
        // Only ImageJ's has room for the spacing of frames in no known order.
        _ => None,
    };
    match description {
        None if stack.convention != Convention::Tifffile => {
            imagej::describe(&stack, resolution, frames)
        }
        description => (description, resolution),
    }
}
