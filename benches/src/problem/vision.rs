//! The warps, resizes and small operations that are timed. `peers/vision.py` has the same cases.

use std::fmt;

use anyhow::Result;
use radixel::geometry::rotation_matrix;
use radixel::*;

use super::pixels::bytes_of;
use super::{Data, Expected, statistics};

const SIZES: [(usize, usize); 2] = [(3840, 2160), (7680, 4320)];
const FILTERS: [&str; 4] = ["nearest", "bilinear", "cubic", "lanczos"];
const SMALL: [&str; 15] = [
    "addWeighted",
    "convertScaleAbs",
    "LUT",
    "applyColorMap",
    "inRange",
    "compare",
    "max",
    "bitwise_and",
    "copyTo",
    "transform",
    "mixChannels",
    "hconcat",
    "vconcat",
    "accumulateWeighted",
    "flip",
];
const ON_FLOATS: [&str; 6] = ["sqrt", "pow", "exp", "log", "cartToPolar", "polarToCart"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct VisionProblem {
    family: &'static str,
    name: &'static str,
    /// Or the kind of a hard mask. It is empty where there is no choice.
    filter: &'static str,
    /// The larger of the input and the result.
    frame: Desc,
}

impl VisionProblem {
    pub(super) fn all() -> Vec<Self> {
        let mut all = Vec::new();
        for (width, height) in SIZES {
            for (family, names, channels, depth) in statistics::CASES {
                let frame = Desc::new(width, height, channels, depth);
                all.extend(names.iter().map(|&name| Self { family, name, filter: "", frame }));
            }
            for (channels, depth) in [(3, Depth::U8), (1, Depth::U8), (1, Depth::F32)] {
                let frame = Desc::new(width, height, channels, depth);
                let mut add = |family, names: &[&'static str], filters: &[&'static str]| {
                    all.extend(names.iter().flat_map(|&name| {
                        filters.iter().map(move |&filter| Self { family, name, filter, frame })
                    }));
                };
                if depth == Depth::F32 {
                    add("warp", &["affine"], &["bilinear"]);
                    add("resize", &["quarter", "fourfold"], &["bilinear", "cubic"]);
                    add("small", &ON_FLOATS, &[""]);
                    continue;
                }
                add("warp", &["affine"], &FILTERS);
                add("warp", &["perspective", "remap"], &["bilinear"]);
                add("resize", &["quarter", "fourfold"], &FILTERS);
                add("resize", &["quarter", "half", "fifths"], &["area"]);
                add("resize", &["fifths"], &["bilinear", "bilinear-exact"]);
                add("resize", &["quarter"], &["pillow-bicubic"]);
                add("resize", &["pyrDown", "pyrUp"], &[""]);
                add("small", &SMALL, &[""]);
            }
        }
        let frame = Desc::new(4096, 4096, 1, Depth::U8);
        for name in ["canny", "maskLabels4", "maskLabels8", "maskDistance"] {
            all.extend(statistics::MASKS.map(|filter| Self {
                family: "hard",
                name,
                filter,
                frame,
            }));
        }
        all
    }

    /// The hard masks are only held against a photograph.
    pub(crate) fn has_peers(self) -> bool {
        self.family != "hard"
    }

    pub(super) fn details(self) -> String {
        format!(" {} {}", self.frame.depth, self.frame.channels)
    }

    fn scaled(self, times: usize, over: usize) -> Desc {
        self.frame.with_size(self.frame.width * times / over, self.frame.height * times / over)
    }

    /// A turn by 10° and a zoom of 1.1.
    fn matrix(self) -> [[f64; 3]; 2] {
        rotation_matrix(
            [self.frame.width, self.frame.height].map(|side| side as f64 / 2.0),
            10.0,
            1.1,
        )
    }

    pub(super) fn graph(self) -> Graph {
        let (filter, channels) = (self.filter.parse().unwrap_or_default(), self.frame.channels);
        let resize = |size: Desc| Resize::to(size.width, size.height).interpolation(filter).into();
        match self.name {
            name if ["rank", "stats", "objects", "hard"].contains(&self.family) => {
                statistics::graph(name, self.frame.depth)
            }
            "affine" => Warp::affine(self.matrix()).interpolation(filter).into(),
            "perspective" => {
                Warp::perspective([self.matrix()[0], self.matrix()[1], [1e-5, 1e-5, 1.0]]).into()
            }
            "remap" => Remap::new().into(),
            "quarter" => resize(self.scaled(1, 4)),
            "half" => resize(self.scaled(1, 2)),
            "fifths" => resize(self.scaled(3, 5)),
            "fourfold" => resize(self.frame),
            "pyrDown" => Pyramid::down().into(),
            "pyrUp" => Pyramid::up().into(),
            "addWeighted" => AddWeighted::new(0.3, 0.7, 2.0).into(),
            "accumulateWeighted" => AddWeighted::running_average(0.1).into(),
            "convertScaleAbs" => Convert::to(Depth::U8).scale(1.5).offset(-90.0).absolute().into(),
            "LUT" => {
                Lut::of(&Vec::from_iter((0..=u8::MAX).rev()), 1).expect("it has 256 entries").into()
            }
            "applyColorMap" => ColorMap::Turbo.into(),
            "inRange" => InRange::between(20.0, 180.0).into(),
            "compare" => Arithmetic::greater().scale(255.0).into(),
            "max" => Arithmetic::max().into(),
            "bitwise_and" => Bitwise::and().into(),
            "copyTo" => Select::new().into(),
            "transform" => {
                Transform::by(&vec![[0.5, 0.25, 0.125, 3.0][3 - channels..].to_vec(); channels])
                    .into()
            }
            "mixChannels" => MixChannels::of((0..channels).rev()).into(),
            "hconcat" => Concat::Horizontal.into(),
            "vconcat" => Concat::Vertical.into(),
            "flip" => Flip::horizontal().into(),
            "sqrt" => Math::sqrt().into(),
            "pow" => Math::pow(2.2).into(),
            "exp" => Math::exp().into(),
            "log" => Math::log().into(),
            "cartToPolar" => CartToPolar::Radians.into(),
            _ => PolarToCart::Radians.into(),
        }
    }

    pub(super) fn inputs(self) -> Vec<Desc> {
        let (frame, plane) = (self.frame, self.frame.with_channels(1));
        match self.name {
            "remap" => vec![frame, plane.with_depth(Depth::F32), plane.with_depth(Depth::F32)],
            "fourfold" => vec![self.scaled(1, 4)],
            "pyrUp" => vec![self.scaled(1, 2)],
            "accumulateWeighted" => vec![frame.with_depth(Depth::F32), frame],
            "copyTo" => vec![frame, frame, plane],
            "match16" => vec![frame, frame.with_size(16, 16)],
            "match64" => vec![frame, frame.with_size(64, 64)],
            "addWeighted" | "compare" | "max" | "bitwise_and" | "hconcat" | "vconcat"
            | "cartToPolar" | "polarToCart" => vec![frame; 2],
            _ => vec![frame],
        }
    }

    pub(super) fn data(self) -> Result<Data> {
        let native = Context::native();
        let input = |(index, desc): (usize, Desc)| -> Result<Image> {
            Ok(match (self.name, index) {
                _ if !self.has_peers() && self.filter != "photograph" => {
                    native.upload(&statistics::hard_mask(self.filter, desc.width), desc)?
                }
                ("remap", 1..) => native.upload(&lens_map(desc, index - 1)?, desc)?,
                (name, _) if name.starts_with("mask") || (name, index) == ("copyTo", 2) => {
                    photograph(desc, 0)?.threshold(Threshold::binary(110.0, 255.0))?
                }
                ("histogramFlat", _) => native.zeros(desc)?,
                _ => photograph(desc, index)?,
            })
        };
        let inputs =
            self.inputs().into_iter().enumerate().map(input).collect::<Result<Vec<_>>>()?;
        let outputs = native.apply(self.graph(), &inputs)?;
        let joined = |images: &[Image]| {
            images.iter().map(bytes_of).collect::<Result<Vec<_>>>().map(|all| all.concat())
        };
        let expected = if self.name.starts_with("match") {
            // Each back end's FFT rounds in its own way.
            Expected::Within(1e-4, outputs[0].convert(Convert::to(Depth::F64))?.download()?)
        } else if self.name == "canny" {
            Expected::Alike(joined(&outputs)?, statistics::unlike_edges)
        } else if self.name.starts_with("maskLabels") {
            Expected::Alike(joined(&outputs[..1])?, statistics::unlike_regions)
        } else {
            Expected::Native(outputs[0].desc().depth, joined(&outputs[..1])?)
        };
        Ok(Data { input: joined(&inputs)?, peers_input: None, expected })
    }
}

/// The sample, tiled from a place that goes by `seed`, with noise of ±3. Floats lie above 0, up to 1.
fn photograph(desc: Desc, seed: usize) -> Result<Image> {
    let sample = radixel_io::Reader::from_bytes(include_bytes!("../../../samples/coffee.png"))?
        .into_only_frame()?;
    let (Desc { width, height, channels, .. }, mut random) =
        (sample.header.desc, fastrand::Rng::with_seed(seed as u64));
    let mut values = Vec::with_capacity(desc.width * desc.height * desc.channels);
    for y in 0..desc.height {
        let row = sample.values.bytes()[(y + 97 * seed) % height * width * channels..]
            [..width * channels]
            .chunks(channels);
        let own = row.cycle().take(desc.width).flat_map(|pixel| &pixel[..desc.channels]);
        values.extend(own.map(|value| value.saturating_add_signed(random.i8(-3..=3))));
    }
    let bytes = Context::native().upload(&values, desc.with_depth(Depth::U8))?;
    Ok(if desc.depth == Depth::U8 {
        bytes
    } else {
        bytes.convert(Convert::to(desc.depth).scale(1.0 / 256.0).offset(1.0 / 256.0))?
    })
}

/// One `axis` of the map that undoes a barrel.
fn lens_map(map: Desc, axis: usize) -> Result<Vec<f32>> {
    let [width, height] = [map.width, map.height].map(|side| side as f64);
    let camera = [[width, 0.0, width / 2.0], [0.0, width, height / 2.0], [0.0, 0.0, 1.0]];
    let source = Undistort::new(camera, &[-0.25, 0.05, 0.0, 0.0]).sources()?;
    Ok((0..map.width * map.height)
        .map(|i| source(i % map.width, i / map.width)[axis] as f32)
        .collect())
}

/// Such as `warp 3840x2160 affine-cubic u8x3`.
impl fmt::Display for VisionProblem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { family, name, filter, frame: Desc { width, height, channels, depth, .. } } =
            self;
        write!(
            f,
            "{family} {width}x{height} {name}{}{filter} {depth}x{channels}",
            if filter.is_empty() { "" } else { "-" }
        )
    }
}
