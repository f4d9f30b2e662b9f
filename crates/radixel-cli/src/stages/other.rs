//! A second image that a stage is given: a file, or one colour.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use radixel::{Convert, Depth, Desc, Graph, MixChannels};
use radixel_io::Values;

use super::values::number;
use crate::channels::Alpha;
use crate::files;
use crate::frame::{FileKind, Frame, Origin, Shape};
use crate::workload::{Operand, Workload};

#[derive(Clone)]
pub(super) struct OtherFile {
    pub(super) path: PathBuf,
    pub(super) frame: Frame,
}

pub(super) enum Other {
    Values(Vec<f64>),
    File(Box<OtherFile>),
}

impl OtherFile {
    pub(super) fn read(path: &Path) -> Result<Self> {
        Self::decode(
            path,
            &files::read_bytes(path).with_context(|| files::name_of(path, "standard input"))?,
        )
    }

    pub(super) fn decode(path: &Path, bytes: &[u8]) -> Result<Self> {
        let read = || {
            let mut frame = files::only_frame(bytes)?.into_decoded()?;
            if frame.origin.is_picture() {
                frame.change(radixel_io::Frame::standardize);
            }
            anyhow::Ok(frame)
        };
        Ok(Self {
            path: path.into(),
            frame: read().with_context(|| files::name_of(path, "standard input"))?,
        })
    }

    pub(super) fn has_alpha(&self) -> bool {
        self.frame.channels.alpha != Alpha::None
    }

    /// With the colours and the depth of `input`, and with an alpha of `opaque` at its most if that is given.
    /// A picture keeps its look, and an array its values.
    pub(super) fn like(&self, input: &Shape, opaque: Option<f64>) -> Result<Frame> {
        let (Frame { desc, channels: own, origin, .. }, depth) = (&self.frame, input.desc.depth);
        let [has, needs] = [(desc, own), (&input.desc, &input.channels)]
            .map(|(desc, own)| desc.channels - usize::from(own.alpha != Alpha::None));
        ensure!(
            has == needs || has == 1,
            "{} has {has} colour(s), but the input has {needs}",
            self.path.display()
        );
        let swaps = origin.is_picture() && input.channels.is_blue_first();
        let mut sources: Vec<_> = (0..needs)
            .map(|c| {
                Some(if has == 1 {
                    0
                } else if swaps {
                    needs - 1 - c
                } else {
                    c
                })
            })
            .collect();
        let white = input.channels.white(depth);
        let scale = if origin.is_picture() { white / own.white(desc.depth) } else { 1.0 };
        let is_inverted = origin.is_picture() && input.channels.white_is_zero;
        let mut scaling = vec![if is_inverted { (-scale, white) } else { (scale, 0.0) }; needs];
        if let Some(opaque) = opaque {
            sources.push(self.has_alpha().then_some(has));
            scaling.push(if self.has_alpha() { (opaque / own.opaque, 0.0) } else { (0.0, opaque) });
        }
        let (scales, offsets): (Vec<_>, Vec<_>) = scaling.into_iter().unzip();
        self.frame.apply(
            Graph::from(MixChannels::of(sources))
                .then(Convert::to(depth).scale(&scales).offset(&offsets)),
        )
    }

    pub(super) fn check_size(&self, input: Desc) -> Result<()> {
        let Desc { width, height, .. } = self.frame.desc;
        ensure!(
            (width, height) == (input.width, input.height),
            "{} is {width}x{height}, but the input is {}x{}",
            self.path.display(),
            input.width,
            input.height
        );
        Ok(())
    }
}

impl Other {
    /// A word that reads as numbers is those.
    pub(super) fn read(word: &Path) -> Result<Self> {
        match word.to_str().and_then(|text| text.split(',').map(number).collect::<Result<_>>().ok())
        {
            Some(values) => Ok(Self::Values(values)),
            None => Ok(Self::File(Box::new(OtherFile::read(word)?))),
        }
    }

    /// As an operand beside `input`. Values, and those of an array of another depth, come at `depth`.
    pub(super) fn beside(&self, input: &Shape, depth: Depth) -> Result<Frame> {
        let opaque = (input.channels.alpha != Alpha::None).then_some(input.channels.opaque);
        match self {
            Self::Values(values) => {
                let pixel = Desc::new(1, 1, input.desc.channels, Depth::F64);
                let values = for_each_channel(values, input, input.channels.opaque)?;
                Frame::new(pixel, Values::F64(values), Origin::of(FileKind::Array))
                    .apply(Convert::to(depth))
            }
            Self::File(file) => {
                let mut like = input.clone();
                if !file.frame.origin.is_picture() && file.frame.desc.depth != input.desc.depth {
                    like.desc.depth = depth;
                }
                file.check_size(input.desc).and_then(|()| file.like(&like, opaque))
            }
        }
    }

    pub(super) fn paths(&self) -> &[PathBuf] {
        if let Self::File(file) = self { std::slice::from_ref(&file.path) } else { &[] }
    }
}

/// From one value for all colours, one for each, or one for each channel. An alpha that has none gets `for_alpha`.
pub(super) fn for_each_channel(values: &[f64], input: &Shape, for_alpha: f64) -> Result<Vec<f64>> {
    let (channels, has_alpha) = (input.desc.channels, input.channels.alpha != Alpha::None);
    let colours = channels - usize::from(has_alpha);
    ensure!(
        [1, colours, channels].contains(&values.len()),
        "it takes 1 value or {colours}, not {}",
        values.len()
    );
    let given = values.iter().copied().cycle().take(values.len().max(colours));
    Ok(given.chain([for_alpha]).take(channels).collect())
}

impl Workload {
    pub(super) fn with(mut self, other: Frame) -> Self {
        self.operands.push(Operand { frame: Arc::new(other), preparation: None });
        self
    }
}
