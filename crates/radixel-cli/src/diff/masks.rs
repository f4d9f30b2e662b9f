//! Pictures that say which pixels to ignore.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;

use super::highlight::{brightness, each_pixel};
use super::source::frame_of;
use super::{pairing, text};
use crate::console::{notice, printable};
use crate::frame::Frame;

pub(super) struct Mask {
    pub(super) name: String,
    pub(super) size: (usize, usize),
    /// Nonzero for each pixel that is.
    pub(super) is_ignored: Vec<u8>,
}

pub(super) enum Masks {
    /// For every pair.
    One(Arc<Mask>),
    /// A folder's files, by their pairs' names.
    Own(BTreeMap<PathBuf, PathBuf>),
}

impl Masks {
    /// A folder's masks pair with `names` as tests do with baselines.
    pub(super) fn find(path: &Path, names: &[&Path]) -> Result<Self> {
        if !path.is_dir() {
            return Mask::read(path).map(Self::One);
        }
        let names = names.iter().map(|&name| (name.into(), name.into())).collect();
        let (mut own, mut strays) = (BTreeMap::new(), Vec::new());
        for pair in pairing::pair_up(names, pairing::pictures_in(path, usize::MAX, &[])?) {
            match (pair.baseline, pair.test) {
                (Some(name), Some(mask)) => _ = own.insert(name, mask),
                (_, mask) => strays.extend(mask),
            }
        }
        if let Some(first) = strays.first() {
            notice(&printable(&format!(
                "{} mask(s) match no pair, such as {}",
                strays.len(),
                text::of(first)
            )));
        } else if own.is_empty() {
            notice(&printable(&format!("there are no masks in {}", text::of(path))));
        }
        Ok(Self::Own(own))
    }

    pub(super) fn of(&self, name: &Path) -> Option<Result<Arc<Mask>>> {
        match self {
            Self::One(mask) => Some(Ok(Arc::clone(mask))),
            Self::Own(files) => files.get(name).map(|path| Mask::read(path)),
        }
    }

    pub(super) fn files(&self) -> impl Iterator<Item = &Path> {
        let own = if let Self::Own(files) = self { Some(files.values()) } else { None };
        own.into_iter().flatten().map(PathBuf::as_path)
    }
}

impl Mask {
    fn read(path: &Path) -> Result<Arc<Self>> {
        Ok(Self::of(&frame_of(path, 0)?, text::of(path)))
    }

    pub(super) fn of(frame: &Frame, name: String) -> Arc<Self> {
        let (desc, bytes) = (frame.desc, frame.values.bytes());
        let mut levels = vec![0; desc.width * desc.height];
        each_pixel(desc, bytes, &mut levels, |[.., alpha]| alpha);
        if levels.iter().any(|&alpha| alpha < 128) {
            // Black stays out of it, since some tools make a mask black with holes where it applies.
            each_pixel(desc, bytes, &mut levels, |[red, green, blue, alpha]| {
                if red.max(green).max(blue) >= 128 { alpha } else { 0 }
            });
        } else {
            brightness(desc, bytes, 0, &mut levels);
        }
        levels.iter_mut().for_each(|level| *level = u8::from(*level >= 128));
        if !levels.contains(&1) {
            notice(&printable(&format!(
                "the mask {name} ignores nothing: paint it white, or in a colour on a transparent ground"
            )));
        }
        Arc::new(Self { name, size: (desc.width, desc.height), is_ignored: levels })
    }
}
