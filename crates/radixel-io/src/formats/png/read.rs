//! Reading PNGs that follow one another, each still or animated.

use std::io::{BufRead, Cursor, Seek};

use png::{BitDepth, BlendOp, DecodingError, DisposeOp, Info, Limits, Transformations, Unit};
use radixel_plan::{Depth, Desc, Rect};

use super::chunks::{self, SIGNATURE};
use crate::formats::Decoder;
use crate::formats::canvas::{Canvas, Disposal, Patch, expand_to_rgba};
use crate::formats::exif::Exif;
use crate::frame::check_plausible;
use crate::input::Input;
use crate::orientation::Orientation;
use crate::profile::Source;
use crate::values::{swap_if_little_endian, zeros};
use crate::{Channels, ColorProfile, Error, Frame, FrameRate, Header, Resolution, Result};

pub(in crate::formats) struct PngDecoder<'a> {
    input: Input<'a>,
    has_started: bool,
    animation: Option<Box<Animation>>,
}

struct Animation {
    png: png::Reader<Cursor<Vec<u8>>>,
    /// In RGBA, as stored.
    header: Header,
    orientation: Orientation,
    canvas: Canvas,
    frames_left: u32,
}

impl<'a> PngDecoder<'a> {
    pub(in crate::formats) fn new(input: Input<'a>) -> Self {
        Self { input, has_started: false, animation: None }
    }
}

impl Decoder for PngDecoder<'_> {
    fn read(&mut self) -> Result<Option<Frame>> {
        if let Some(animation) = self.animation.as_mut().filter(|own| own.frames_left > 0) {
            return animation.next_frame().map(Some);
        }
        let mut bytes = self.input.read_up_to(SIGNATURE.len() as u64)?;
        match std::mem::replace(&mut self.has_started, true) {
            _ if bytes == SIGNATURE => {}
            _ if !bytes.is_empty() && SIGNATURE.starts_with(&bytes) => {
                return Err(Error::Truncated);
            }
            false => {
                return Err(Error::damaged(
                    "its signature has been changed, as by a transfer as text",
                ));
            }
            // Anything else is a trailer, which no viewer shows.
            true => return Ok(None),
        }
        let exif = Exif::parse(chunks::walk(&mut self.input, Some(&mut bytes))?.as_deref());
        let len = bytes.len() as u64;
        let (mut png, mut header) = start(Cursor::new(bytes), len)?;
        let Some(control) = png.info().animation_control else {
            let mut frame = Frame::zeros(header)?;
            png.next_frame(frame.values.bytes_mut())?;
            swap_if_little_endian(frame.values.bytes_mut(), depth_of(&png));
            return exif.orientation.apply(frame).map(Some);
        };
        // The picture for viewers that cannot animate is no frame.
        if png.info().frame_control.is_none() {
            png.next_frame(&mut zeros(header.desc.bytes())?)?;
        }
        header.desc = header.desc.with_channels(4);
        header.channels = Channels::of_picture(header.desc);
        let (canvas, frames_left) = (Canvas::new(header.desc)?, control.num_frames.max(1));
        let animation =
            Animation { png, header, orientation: exif.orientation, canvas, frames_left };
        self.animation.insert(Box::new(animation)).next_frame().map(Some)
    }
}

impl Animation {
    fn next_frame(&mut self) -> Result<Frame> {
        self.frames_left -= 1;
        let (desc, channels) = (self.header.desc, self.png.output_color_type().0.samples());
        let mut stored = zeros(desc.with_channels(channels).bytes())?;
        self.png.next_frame(&mut stored)?;
        let control =
            self.png.info().frame_control.ok_or_else(|| Error::damaged("a frame has no fcTL"))?;
        let [x, y, width, height] =
            [control.x_offset, control.y_offset, control.width, control.height].map(|v| v as usize);
        let mut pixels = zeros(desc.with_size(width, height).bytes())?;
        expand_to_rgba(&stored, channels, desc.depth.bytes(), &mut pixels);
        swap_if_little_endian(&mut pixels, desc.depth);
        let values = self.canvas.draw(&Patch {
            area: Rect::new(x, y, width, height),
            pixels: &pixels,
            blends: control.blend_op == BlendOp::Over,
            disposal: match control.dispose_op {
                DisposeOp::None => Disposal::Keep,
                DisposeOp::Background => Disposal::Clear,
                DisposeOp::Previous => Disposal::Restore,
            },
        })?;
        let mut header = self.header.clone();
        let ticks_a_second = if control.delay_den == 0 { 100 } else { control.delay_den };
        header.metadata.frame_rate =
            FrameRate::new(ticks_a_second.into(), control.delay_num.into());
        self.orientation.apply(Frame::with_header(header, values))
    }
}

/// Reads up to the pixels.
pub(super) fn start<R: BufRead + Seek>(stream: R, len: u64) -> Result<(png::Reader<R>, Header)> {
    let mut decoder = png::Decoder::new(stream);
    let (width, height) = decoder.read_header_info()?.size();
    let size = Desc::new(width as usize, height as usize, 1, Depth::U8);
    check_plausible(size, len)?;
    // A row of the widest pixels comes on top of what the chunks may take.
    decoder.set_limits(Limits { bytes: Limits::default().bytes + 8 * size.width });
    decoder.set_transformations(Transformations::EXPAND);
    decoder.set_ignore_text_chunk(true);
    let png = decoder.read_info()?;
    let desc = size.with_channels(png.output_color_type().0.samples()).with_depth(depth_of(&png));
    check_plausible(desc, len)?;
    let mut header = Header::of_picture(desc);
    header.metadata.color_profile = color_profile(png.info());
    header.metadata.resolution = png.info().pixel_dims.and_then(|dims| {
        Resolution::new(
            dims.xppu.into(),
            dims.yppu.into(),
            (dims.unit == Unit::Meter).then_some("m"),
        )
    });
    Ok((png, header))
}

fn depth_of(png: &png::Reader<impl BufRead + Seek>) -> Depth {
    if png.output_color_type().1 == BitDepth::Sixteen { Depth::U16 } else { Depth::U8 }
}

/// By the precedence that the format gives its chunks.
fn color_profile(info: &Info<'_>) -> Option<ColorProfile> {
    const SRGB_POINTS: [[f32; 2]; 4] = [[0.3127, 0.329], [0.64, 0.33], [0.3, 0.6], [0.15, 0.06]];
    let icc = info.icc_profile.as_deref();
    if let Some(points) = info.coding_independent_code_points {
        let (primaries, transfer) = (points.color_primaries, points.transfer_function);
        // 2 is "unspecified", which ffmpeg writes for most video.
        if primaries != 2 && transfer != 2 {
            return Some(ColorProfile(Source::CodePoints {
                primaries,
                transfer,
                icc: icc.map(Into::into),
            }));
        }
    }
    if icc.is_some() || info.srgb.is_some() {
        return icc.and_then(ColorProfile::embedded);
    }
    let gamma = info.gama_chunk.map(|gamma| gamma.into_value()).filter(|&gamma| gamma > 0.0);
    let points = info.chrm_chunk.map(|chunk| {
        [chunk.white, chunk.red, chunk.green, chunk.blue]
            .map(|(x, y)| [x.into_value(), y.into_value()])
    });
    // Many programs say sRGB by a gamma of 2.2.
    let is_near = |a: &f32, b: &f32| (a - b).abs() < 0.001;
    let is_srgb = gamma.is_none_or(|gamma| is_near(&gamma, &(1.0 / 2.2)))
        && points.is_none_or(|points| {
            points.as_flattened().iter().zip(SRGB_POINTS.as_flattened()).all(|(a, b)| is_near(a, b))
        });
    (!is_srgb).then_some(ColorProfile(Source::Gamma { gamma, points }))
}

impl From<DecodingError> for Error {
    fn from(error: DecodingError) -> Self {
        match error {
            DecodingError::IoError(error) => error.into(),
            fault => Self::damaged(fault),
        }
    }
}
