//! Y4M as every command sees it: decoded to RGB on the way in, and encoded on the way out.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use radixel::{ColorCode, ColorRange, Convert, CvtColor, Depth, Merge};
use radixel_codegen::cvt_color::Space;
use radixel_io::{Format, Video};

use crate::chain::Chain;
use crate::channels::{Alpha, Channels};
use crate::frame::{FileKind, Frame, Shape};
use crate::pipeline::{Job, Takes};

/// A job between the two, for an output of some format.
pub(crate) struct WithVideo<'a> {
    job: &'a dyn Job,
    writes_y4m: bool,
}

impl<'a> WithVideo<'a> {
    pub(crate) fn new(job: &'a dyn Job, output: Format) -> Self {
        Self { job, writes_y4m: output == Format::Y4m }
    }

    /// From Y4M to Y4M, pixels that only move keep their values, which RGB would round and clip.
    fn keeps_coding(&self) -> bool {
        self.writes_y4m && self.job.only_moves_pixels()
    }

    /// What a first `color` stage decodes, if it is video.
    fn own_decoding(&self) -> Option<Space> {
        self.job.raw_format()?.space.filter(|&space| space == Space::YCrCb || space.is_subsampled())
    }
}

impl Job for WithVideo<'_> {
    fn prepare(&self, frame: Frame) -> Result<Frame> {
        let needs_pixels = self.keeps_coding() || self.own_decoding() == Some(Space::YCrCb);
        self.job.prepare(if needs_pixels { frame.into_ycrcb()? } else { frame })
    }

    fn extend(&self, chain: &mut Chain) -> Result<()> {
        let (is_coded, maximum) = (chain.shape.coding().is_some(), chain.shape.channels.maximum);
        match self.own_decoding() {
            _ if !is_coded => {}
            _ if self.keeps_coding() => return chain.add_stage("", self.job),
            Some(taken) => {
                ensure!(
                    taken == Space::YCrCb || chain.shape.channels.space == Some(Space::I420),
                    "only 8-bit 4:2:0 is I420: decode this Y4M with YCrCb2RGB, or with no `color` stage"
                );
                chain.widen_video()?;
            }
            None => chain.decode_video()?,
        }
        chain.add_stage("", self.job)?;
        if self.writes_y4m { chain.encode_video(maximum.filter(|_| is_coded)) } else { Ok(()) }
    }

    fn takes(&self) -> Takes {
        Takes::Colours
    }

    fn other_inputs(&self) -> &[PathBuf] {
        self.job.other_inputs()
    }
}

pub(crate) fn range_of(video: Video) -> ColorRange {
    if video.is_full_range { ColorRange::Full } else { ColorRange::Limited }
}

impl Shape {
    /// How its Y4M file stored it, if it is still so and that is not plain grey.
    pub(crate) fn coding(&self) -> Option<Video> {
        let video = self
            .metadata
            .video
            .filter(|_| self.origin.kind == FileKind::Video && !self.channels.is_converted)?;
        (self.channels.space != Some(Space::Gray) || !video.is_full_range).then_some(video)
    }
}

impl Frame {
    /// With chroma for each pixel, if it is a Y4M's I420.
    pub(crate) fn into_ycrcb(self) -> Result<Self> {
        if self.shape().coding().is_none() {
            return Ok(self);
        }
        let origin = self.origin;
        Ok(Self {
            origin,
            ..Self::from_file(
                self.into_file(Format::Y4m)?.into_ycrcb()?,
                origin.kind,
                origin.frames,
            )
        })
    }

    /// As a picture, if it is from a Y4M.
    pub(crate) fn into_decoded(self) -> Result<Self> {
        if self.shape().coding().is_none() {
            return Ok(self);
        }
        let mut chain = Chain::new(&self.shape());
        chain.decode_video()?;
        let (work, shape) = chain.finish()?;
        Ok(self.apply(work.graph)?.described_by(shape))
    }
}

/// What takes each channel from up to `maximum` to 16 bits. Chroma keeps its middle.
fn widening(maximum: u16, video: Video) -> ([f64; 3], [f64; 3]) {
    let levels = f64::from(maximum) + 1.0;
    let scale = if video.is_full_range { 65535.0 / f64::from(maximum) } else { 65536.0 / levels };
    let chroma_offset = 32768.0 - scale * levels / 2.0;
    ([scale; 3], [0.0, chroma_offset, chroma_offset])
}

impl Chain {
    /// `cvt_color` takes video of 8 or 16 bits.
    fn widen_video(&mut self) -> Result<()> {
        let (Some(video), Some(maximum)) = (self.shape.coding(), self.shape.channels.maximum)
        else {
            return Ok(());
        };
        let ((scale, offset), channels) = (widening(maximum, video), self.shape.desc.channels);
        self.shape.channels.set_maximum(None, Depth::U16);
        self.step(Convert::to(Depth::U16).scale(&scale[..channels]).offset(&offset[..channels]))
    }

    fn decode_video(&mut self) -> Result<()> {
        let Some(video) = self.shape.coding() else { return Ok(()) };
        self.widen_video()?;
        let (image @ (_, desc), conversion) =
            (self.image(), |code| CvtColor::new(code).range(range_of(video)));
        match self.shape.channels.space {
            Some(Space::Gray) => {
                let (step, white) =
                    if desc.depth == Depth::U8 { (1.0, 255.0) } else { (256.0, 65535.0) };
                let gain = white / (219.0 * step);
                self.step(Convert::to(desc.depth).scale(gain).offset(-16.0 * step * gain))?;
            }
            Some(Space::I420) => self.step(conversion(ColorCode::Yuv2RgbI420))?,
            _ if desc.channels == 3 => self.step(conversion(ColorCode::YCrCb2Rgb))?,
            _ => {
                let parts = self.split(image)?;
                let colours = self.node(Merge::new(), &parts[..3])?;
                let rgb = self.node(conversion(ColorCode::YCrCb2Rgb), &[colours])?;
                let parts = [self.split(rgb)?, vec![parts[3]]].concat();
                let merged = self.node(Merge::new(), &parts)?;
                self.continue_from(&[merged]);
            }
        }
        (self.shape.channels, self.shape.origin.kind) =
            (Channels::of_picture(self.shape.desc), FileKind::Picture);
        Ok(())
    }

    /// As the input was coded, with values up to its `maximum`. Pictures become 4:4:4 of limited range.
    fn encode_video(&mut self, maximum: Option<u16>) -> Result<()> {
        self.fill_padding()?;
        let (desc, own) = (self.shape.desc, self.shape.channels);
        let is_rgb =
            matches!(own.space, None | Some(Space::Rgb | Space::Bgr | Space::Rgba | Space::Bgra))
                && desc.channels >= 3;
        if desc.channels == 1 && own.space != Some(Space::I420) {
            self.shape.metadata.video.get_or_insert_default().is_full_range = true;
        }
        // The writer says what it cannot hold.
        if !is_rgb || !matches!(desc.depth, Depth::U8 | Depth::U16) {
            return Ok(());
        }
        ensure!(
            desc.channels == 3 || own.alpha == Alpha::Opaque,
            "Y4M cannot hold its alpha: drop that with `color RGBA2RGB`"
        );
        let (full, white) = (radixel_io::full_scale(desc.depth), own.white(desc.depth));
        if own.maximum.is_some() || own.white_is_zero {
            let (scale, offset) =
                if own.white_is_zero { (-full / white, full) } else { (full / white, 0.0) };
            self.step(Convert::to(desc.depth).scale(scale).offset(offset))?;
        }
        let video = *self.shape.metadata.video.get_or_insert_default();
        let code = if own.is_blue_first() == own.swaps_picture {
            ColorCode::Rgb2YCrCb
        } else {
            ColorCode::Bgr2YCrCb
        };
        self.step(
            self.video_matrix
                .into_iter()
                .fold(CvtColor::new(code).range(range_of(video)), CvtColor::matrix),
        )?;
        self.shape.channels =
            Channels { space: Some(Space::YCrCb), is_converted: true, ..Channels::default() };
        if let Some(maximum) = maximum.filter(|_| desc.depth == Depth::U16) {
            let (scale, offset) = widening(maximum, video);
            self.step(
                Convert::to(desc.depth)
                    .scale(&scale.map(f64::recip))
                    .offset(&offset.map(|offset| -offset / scale[0])),
            )?;
            self.shape.channels.maximum = Some(maximum);
        }
        Ok(())
    }
}
