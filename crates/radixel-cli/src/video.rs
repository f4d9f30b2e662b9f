//! Y4M as every command sees it: decoded to RGB on the way in, and encoded on the way out.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use radixel::{ColorCode, ColorRange, Convert, CvtColor, Depth, Merge};
use radixel_io::{Format, Video, full_scale};
use radixel_ops::cvt_color::Space;

use crate::chain::Chain;
use crate::channels::{Alpha, Channels};
use crate::console;
use crate::frame::{FileKind, Frame, Shape};
use crate::job::{Job, Takes};

const HD_WIDTH: usize = 1280;

/// A job between the two, for an output of some format.
pub(crate) struct WithVideo<'a> {
    job: &'a dyn Job,
    format: Format,
}

impl<'a> WithVideo<'a> {
    pub(crate) fn new(job: &'a dyn Job, format: Format) -> Self {
        Self { job, format }
    }

    /// From Y4M to Y4M, pixels that only move keep their values, which RGB would round and clip.
    fn keeps_coding(&self) -> bool {
        self.format == Format::Y4m && self.job.only_moves_pixels()
    }

    /// What a first `color` stage takes, if that is not grey or RGB.
    fn own_decoding(&self) -> Option<Space> {
        let is_linear = |space| matches!(space, Space::LRgb | Space::LBgr);
        let is_picture = |space| {
            is_linear(space) || Channels { space: Some(space), ..Channels::default() }.is_light()
        };
        self.job.raw_format()?.space.filter(|&space| !is_picture(space))
    }
}

impl Job for WithVideo<'_> {
    fn prepare(&self, frame: Frame) -> Result<Frame> {
        let needs_pixels = self.keeps_coding() || self.own_decoding() == Some(Space::YCrCb);
        self.job.prepare(if needs_pixels { frame.into_ycrcb()? } else { frame })
    }

    fn extend(&self, chain: &mut Chain) -> Result<()> {
        let input = chain.shape.clone();
        match self.own_decoding() {
            _ if input.coding().is_none() => {}
            _ if self.keeps_coding() => return chain.add_stage("", self.job),
            Some(taken) => {
                let is_i420 = input.channels.space == Some(Space::I420);
                ensure!(
                    taken == Space::YCrCb || taken.is_subsampled() && is_i420,
                    "that code does not decode this Y4M: give {}YCrCb2RGB, or no `color` stage",
                    if is_i420 { "YUV2RGB_I420 or " } else { "" }
                );
                chain.widen_video()?;
            }
            None => {
                if self.format == Format::Raw {
                    console::notice("a Y4M's frames are decoded, and written as RGB or grey");
                }
                let is_colour = input.channels.space != Some(Space::Gray);
                if is_colour && input.desc.width >= HD_WIDTH && self.format != Format::Y4m {
                    console::notice(
                        "a Y4M names no matrix, so BT.601 is taken; most HD video needs a `color` stage with --matrix bt709",
                    );
                }
                chain.decode_video()?;
            }
        }
        chain.add_stage("", self.job)?;
        if self.format == Format::Y4m { chain.encode_video(&input) } else { Ok(()) }
    }

    fn takes(&self) -> Takes {
        Takes::Colours
    }

    fn takes_volume(&self) -> bool {
        self.job.takes_volume()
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

/// The scale and offset that take limited grey to its depth's whole range.
fn gray_expansion(depth: Depth) -> (f64, f64) {
    let step = if depth == Depth::U8 { 1.0 } else { 256.0 };
    let scale = full_scale(depth) / (219.0 * step);
    (scale, -16.0 * step * scale)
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
                let (scale, offset) = gray_expansion(desc.depth);
                self.step(Convert::to(desc.depth).scale(scale).offset(offset))?;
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

    /// As the `input` was coded, if it was.
    fn encode_video(&mut self, input: &Shape) -> Result<()> {
        self.fill_padding()?;
        let (desc, own) = (self.shape.desc, self.shape.channels);
        let is_rgb = desc.channels >= 3 && (own.space.is_none() || own.is_light());
        if !own.is_light() && own.is_converted {
            self.shape.channels.maximum = None;
        }
        match (desc.depth, desc.channels) {
            (Depth::U8 | Depth::U16, 1)
                if input.coding().is_some() && input.channels.space == Some(Space::Gray) =>
            {
                let (scale, offset) = gray_expansion(desc.depth);
                self.step(Convert::to(desc.depth).scale(scale.recip()).offset(-offset / scale))?;
            }
            (_, 1) if own.space != Some(Space::I420) => {
                self.shape.metadata.video.get_or_insert_default().is_full_range = true;
            }
            (Depth::U8 | Depth::U16, _) if is_rgb => self.encode_rgb()?,
            // The writer says what it cannot hold.
            _ => {}
        }
        self.narrow_video(input)
    }

    /// Back to the `input`'s own bits.
    fn narrow_video(&mut self, input: &Shape) -> Result<()> {
        let (channels, video) =
            (self.shape.desc.channels, input.coding().and(self.shape.metadata.video));
        let (Some(maximum), Some(video), Depth::U16, 1 | 3) =
            (input.channels.maximum, video, self.shape.desc.depth, channels)
        else {
            return Ok(());
        };
        let (scale, offset) = widening(maximum, video);
        let (scale, offset) = (scale.map(f64::recip), offset.map(|offset| -offset / scale[0]));
        self.shape.channels.maximum = Some(maximum);
        self.step(Convert::to(Depth::U16).scale(&scale[..channels]).offset(&offset[..channels]))
    }

    /// Pictures become 4:4:4 of limited range.
    fn encode_rgb(&mut self) -> Result<()> {
        let (desc, own) = (self.shape.desc, self.shape.channels);
        ensure!(
            desc.channels == 3 || own.alpha == Alpha::Opaque,
            "Y4M cannot hold its alpha: drop that with `color RGBA2RGB`"
        );
        let (full, white) = (full_scale(desc.depth), own.white(desc.depth));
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
        Ok(())
    }
}
