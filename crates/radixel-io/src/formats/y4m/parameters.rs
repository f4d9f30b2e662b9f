//! A Y4M file's first line.

use std::fmt;

use radixel_plan::{Depth, Desc};

use crate::frame::depth_of_bits;
use crate::{
    Alpha, Channels, Color, Error, FrameRate, Header, PixelFormat, Resolution, Result, Sampling,
    Video,
};

/// Longer names come before those that they start with.
const SAMPLINGS: [(&str, Sampling); 7] = [
    ("420jpeg", Sampling::C420),
    ("420mpeg2", Sampling::C420Mpeg2),
    ("420paldv", Sampling::C420PalDv),
    ("420", Sampling::C420),
    ("411", Sampling::C411),
    ("422", Sampling::C422),
    ("444", Sampling::C444),
];

pub(super) struct Parameters {
    size: (usize, usize),
    /// 1 for grey, and 4 with alpha.
    plane_count: usize,
    bits: u32,
    pub(super) rate: FrameRate,
    /// A pixel's width and height.
    aspect: [u32; 2],
    pub(super) video: Video,
}

/// ffmpeg's, for a file that gives none.
fn default_rate() -> FrameRate {
    FrameRate::new(25, 1).expect("neither is zero")
}

impl Parameters {
    pub(super) fn parse(line: &str) -> Result<Self> {
        let words = || line.split_ascii_whitespace().skip(1);
        let field = |name| words().find_map(|word| word.strip_prefix(name));
        let (Some(Ok(width)), Some(Ok(height))) =
            (field("W").map(str::parse), field("H").map(str::parse))
        else {
            return Err(Error::damaged("its first line gives no width or height"));
        };
        let space = field("C").unwrap_or("420jpeg");
        let unknown = || Error::unsupported(format!("its colour space, {space:?}, is not known"));
        let named = SAMPLINGS
            .iter()
            .find_map(|&(name, sampling)| Some((sampling, space.strip_prefix(name)?)));
        let (sampling, plane_count, bits) = match (named, space.strip_prefix("mono")) {
            (Some((Sampling::C444, "alpha")), _) => (Sampling::C444, 4, ""),
            (Some((sampling, bits)), _) => (sampling, 3, bits.trim_start_matches('p')),
            (_, Some(bits)) => (Sampling::C444, 1, bits),
            _ => return Err(unknown()),
        };
        let bits = if bits.is_empty() { Some(8) } else { bits.parse().ok() };
        let bits = bits.filter(|bits| (8..=16).contains(bits)).ok_or_else(unknown)?;
        // ffmpeg takes grey to be full unless it says otherwise.
        let is_full_range = field("XCOLORRANGE=").map_or(plane_count == 1, |range| range == "FULL");
        let interlacing = field("I")
            .and_then(|order| order.chars().next())
            .filter(|order| "tbm?".contains(*order));
        let aspect = || {
            let (width, height) = field("A")?.split_once(':')?;
            Some([width.parse().ok()?, height.parse().ok()?])
        };
        // No plane is larger than this.
        Desc::new(width, height, 4, Depth::U16).validate()?;
        Ok(Self {
            size: (width, height),
            plane_count,
            bits,
            rate: field("F").and_then(|rate| rate.parse().ok()).unwrap_or_else(default_rate),
            aspect: aspect().unwrap_or([1, 1]),
            video: Video { sampling, is_full_range, interlacing },
        })
    }

    /// For frames of grey, I420 or YCrCb.
    pub(super) fn of(header: &Header) -> Self {
        let Header { desc, channels, metadata, .. } = header;
        let plane_count = if channels.color == Color::I420 { 3 } else { desc.channels };
        let mut video = metadata
            .video
            .unwrap_or(Video { is_full_range: channels.color != Color::I420, ..Video::default() });
        // ffmpeg has only these.
        let choices: &[u32] = if plane_count == 1 { &[9, 10, 12] } else { &[9, 10, 12, 14] };
        let holds = |bits: &&u32| channels.maximum.is_some_and(|maximum| maximum >> **bits == 0);
        let bits =
            if desc.depth == Depth::U8 { 8 } else { *choices.iter().find(holds).unwrap_or(&16) };
        video.sampling = match video.sampling {
            own if channels.color == Color::I420 && own.block() != (2, 2) => Sampling::C420,
            Sampling::C411 if bits > 8 => Sampling::C422,
            own if plane_count == 3 => own,
            _ => Sampling::C444,
        };
        Self {
            size: header.size(),
            plane_count,
            bits,
            rate: metadata.frame_rate.unwrap_or_else(default_rate),
            aspect: metadata.resolution.as_ref().map_or([1, 1], Resolution::pixel_aspect),
            video,
        }
    }

    pub(super) fn maximum(&self) -> Option<u16> {
        depth_of_bits(self.bits).1
    }

    /// Luma, Cb, Cr and alpha, as many as there are.
    pub(super) fn planes(&self) -> Vec<Desc> {
        let ((width, height), (across, down)) = (self.size, self.video.sampling.block());
        let luma = Desc::new(width, height, 1, depth_of_bits(self.bits).0);
        let chroma = luma.with_size(width.div_ceil(across), height.div_ceil(down));
        [luma, chroma, chroma, luma][..self.plane_count].into()
    }

    pub(super) fn frame_bytes(&self) -> usize {
        self.planes().iter().map(|plane| plane.bytes()).sum()
    }

    /// The usual 4:2:0 bytes stay planes, which `cvt_color` takes. No operation takes any other sampling.
    pub(super) fn header(&self) -> Header {
        let (color, channel_count) = match self.plane_count {
            1 => (Color::Gray, 1),
            _ if self.bits == 8 && self.video.sampling.block() == (2, 2) => (Color::I420, 1),
            planes => (Color::YCrCb, planes),
        };
        let alpha = if channel_count == 4 { Alpha::Straight } else { Alpha::None };
        let (depth, maximum) = depth_of_bits(self.bits);
        let channels = Channels { maximum, ..Channels::new(color, alpha) };
        let mut header = PixelFormat { depth, channel_count, channels }.header(self.size);
        let [width, height] = self.aspect.map(f64::from);
        header.metadata.resolution = Resolution::new(1.0, width / height, None);
        header.metadata.frame_rate = Some(self.rate);
        header.metadata.video = Some(self.video);
        header
    }
}

impl fmt::Display for Parameters {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { size: (width, height), aspect: [across, down], video, bits, .. } = self;
        let name =
            SAMPLINGS.iter().find(|(_, own)| *own == video.sampling).map_or("", |(name, _)| name);
        let space = match (self.plane_count, bits) {
            (1, 8) => "mono".into(),
            (1, _) => format!("mono{bits}"),
            (4, _) => "444alpha".into(),
            (_, 8) => name.into(),
            _ => format!("{}p{bits}", &name[..3]),
        };
        let ([frames, seconds], order) = (self.rate.fraction(), video.interlacing.unwrap_or('p'));
        // Mixed interlacing would need each frame's own order.
        let order = if order == 'm' { '?' } else { order };
        let range = if video.is_full_range { "FULL" } else { "LIMITED" };
        write!(
            f,
            "YUV4MPEG2 W{width} H{height} F{frames}:{seconds} I{order} A{across}:{down} C{space} XCOLORRANGE={range}"
        )
    }
}
