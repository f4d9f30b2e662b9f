//! Making two files' frames comparable, however each stores what it shows.

use std::path::Path;

use anyhow::{Result, ensure};
use radixel::{Convert, Depth, Desc, Merge, Split};
use radixel_io::{ColorProfile, Format, ProfileDifference, Reader};

use super::highlight::each_pixel;
use crate::channels::Alpha;
use crate::frame::{FileKind, Frame};

/// Whether both are Y4M files in which the same values mean the same colours.
pub(super) fn are_coded_alike(paths: [&Path; 2]) -> bool {
    let [first, second] = paths.map(|path| {
        (Format::detect_file(path)? == Format::Y4m).then_some(())?;
        let header = Reader::open(path).ok()?.next_header()?.ok()?;
        Some((header.channels, header.desc.depth, header.metadata.video?.is_full_range))
    });
    first.is_some() && first == second
}

/// With white at the top of a depth that can be compared. Video becomes RGB, unless it `keeps_coding`.
pub(super) fn comparable(frame: Frame, keeps_coding: bool) -> Result<Frame> {
    let mut frame = if keeps_coding { frame.into_ycrcb()? } else { frame.into_decoded()? };
    if frame.desc.depth == Depth::F16 {
        frame = frame.apply(Convert::to(Depth::F32))?.described_by(frame.shape());
    }
    let depth = frame.desc.depth;
    ensure!(
        matches!(depth, Depth::U8 | Depth::U16 | Depth::F32),
        "it holds {depth} values, and only u8, u16, f16 and f32 can be compared"
    );
    if frame.channels.maximum.is_some() && !keeps_coding {
        frame.change(radixel_io::Frame::stretch_to_full_scale);
    }
    Ok(frame)
}

/// With straight alpha, and black at zero.
pub(super) fn standardize(frame: &mut Frame) {
    if is_unusual(frame) != (false, false) {
        frame.change(radixel_io::Frame::standardize);
    }
}

fn is_unusual(frame: &Frame) -> (bool, bool) {
    (frame.channels.alpha == Alpha::Premultiplied, frame.channels.white_is_zero)
}

/// Standardizing rounds, which could hide a change. So two that are stored alike stay so for `exact`.
pub(super) fn reconcile(frames: [&mut Frame; 2], is_exact_only: bool) {
    if !is_exact_only || is_unusual(frames[0]) != is_unusual(frames[1]) {
        frames.into_iter().for_each(standardize);
    }
}

/// The colours and the last band, if both frames have one that is no alpha. As alpha it would hide changes.
pub(super) fn split_bands(frames: [&Frame; 2]) -> Result<Option<[[Frame; 2]; 2]>> {
    let has_band = |frame: &&Frame| {
        frame.origin.is_picture()
            && frame.desc.channels.is_multiple_of(2)
            && frame.channels.alpha == Alpha::None
    };
    if !frames.iter().all(has_band) {
        return Ok(None);
    }
    let [first, second] = frames.map(|frame| {
        let mut planes = frame.apply(Split::new())?;
        let band = planes.chroma.pop().expect("it has two channels or four");
        anyhow::Ok((
            if planes.chroma.is_empty() { planes } else { planes.apply(Merge::new())? },
            band,
        ))
    });
    let ((first, first_band), (second, second_band)) = (first?, second?);
    Ok(Some([[first, second], [first_band, second_band]]))
}

/// Finds whether a pair's colour profiles show its values differently, as its pieces come.
#[derive(Default)]
pub(super) struct ProfileCheck {
    profiles: [Option<ColorProfile>; 2],
    difference: Option<ProfileDifference>,
    /// The names of the first two that did.
    pub(super) found: Option<[String; 2]>,
}

impl ProfileCheck {
    pub(super) fn add(&mut self, frames: [&Frame; 2]) {
        // An array is bare values, which no one looks at.
        if self.found.is_some() || frames.iter().any(|frame| frame.origin.kind == FileKind::Array) {
            return;
        }
        let profiles = frames.map(|frame| frame.metadata.color_profile.clone());
        if profiles != self.profiles {
            self.difference =
                ProfileDifference::between(profiles[0].as_ref(), profiles[1].as_ref());
            self.profiles = profiles;
        }
        if self.difference.as_ref().is_some_and(|difference| is_visible(difference, frames[0])) {
            let name = |profile: Option<ColorProfile>| {
                profile.map_or("sRGB (untagged)".into(), |own| own.to_string())
            };
            self.found = Some(self.profiles.clone().map(name));
        }
    }
}

fn is_visible(difference: &ProfileDifference, frame: &Frame) -> bool {
    let desc @ Desc { width, .. } = frame.desc;
    frame.values.bytes().chunks(desc.row_bytes()).any(|row| {
        let mut pixels = vec![[0; 4]; width];
        each_pixel(desc, row, &mut pixels, |pixel| pixel);
        pixels.dedup();
        let shown = pixels.iter().filter(|[.., alpha]| *alpha > 0);
        let colors: Vec<_> =
            shown.map(|&[r, g, b, _]| [r, g, b].map(|level| f32::from(level) / 255.0)).collect();
        !colors.is_empty() && difference.is_visible_in(&colors)
    })
}
