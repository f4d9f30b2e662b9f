//! The stages that are no command by themselves.

use std::sync::Arc;

use anyhow::{Result, anyhow, ensure};
use radixel::{
    Convert, Crop, Depth, FftShift, Flip, Graph, Interpolation, Magnitude, Phase, Planar, Rect,
    Resize, Threshold,
};

use radixel_io::full_scale;

use crate::alpha::Average;
use crate::chain::Chain;
use crate::channels::{Alpha, Channels};
use crate::commands::filter::{list, sides};
use crate::engine::Work;
use crate::pipeline::{Job, Takes};

#[derive(clap::Subcommand)]
pub(super) enum Small {
    /// value * alpha + beta at another depth, rounded and saturated
    Convert {
        /// u8, i8, u16, i16, i32, i64, f16, f32 or f64
        depth: Depth,
        /// One for all colours, or one for each channel. A fraction such as 1/255 will do
        #[arg(long, value_name = "A,…", value_delimiter = ',', default_value = "1", allow_hyphen_values = true, value_parser = number)]
        alpha: Vec<f64>,
        #[arg(long, value_name = "B,…", value_delimiter = ',', default_value = "0", allow_hyphen_values = true, value_parser = number)]
        beta: Vec<f64>,
    },
    /// A rectangle
    Crop {
        #[arg(value_name = "X,Y,W,H", value_parser = list::<usize, 4>)]
        rect: [usize; 4],
    },
    /// Move the zero frequency to the centre
    Fftshift {
        /// Move it back
        #[arg(long)]
        inverse: bool,
    },
    /// A mirror image
    Flip {
        #[arg(ignore_case = true, default_value = "horizontal")]
        direction: Direction,
    },
    /// The length of each complex value
    Magnitude,
    /// The angle of each complex value
    Phase,
    /// Channels as planes, of the shape (C, H, W)
    Planar,
    /// Another size, as OpenCV's resize
    Resize {
        #[arg(value_name = "WxH", value_parser = sides)]
        size: [usize; 2],
        #[arg(long, ignore_case = true, default_value = "bilinear")]
        interp: Interp,
    },
    /// OpenCV's threshold: a value passes if it is above the level
    Threshold {
        #[arg(allow_hyphen_values = true, value_parser = number)]
        level: f64,
        /// What binary gives [default: 1 for floats, and otherwise the depth's largest]
        #[arg(long, value_name = "V", allow_hyphen_values = true, value_parser = number)]
        max: Option<f64>,
        #[arg(long = "type", ignore_case = true, default_value = "binary")]
        kind: Passing,
    },
}

#[derive(Clone, Copy, clap::ValueEnum)]
pub(super) enum Direction {
    Horizontal,
    Vertical,
    Both,
}

#[derive(Clone, Copy, clap::ValueEnum)]
pub(super) enum Interp {
    Nearest,
    #[value(alias = "linear")]
    Bilinear,
    Area,
}

#[derive(Clone, Copy, clap::ValueEnum)]
pub(super) enum Passing {
    Binary,
    BinaryInv,
    Trunc,
    #[value(alias = "to-zero")]
    Tozero,
    #[value(alias = "to-zero-inv")]
    TozeroInv,
}

fn number(text: &str) -> Result<f64> {
    let (above, below) = text.split_once('/').unwrap_or((text, "1"));
    let quotient = above
        .trim()
        .parse::<f64>()
        .ok()
        .zip(below.trim().parse::<f64>().ok())
        .map(|(above, below)| above / below);
    quotient.filter(|value| value.is_finite()).ok_or_else(|| anyhow!("it is not a finite number"))
}

impl Job for Small {
    fn extend(&self, chain: &mut Chain) -> Result<()> {
        let (input, own) = (chain.shape.desc, chain.shape.channels);
        let work = |graph: Graph| Work::new(graph, 0.4 * input.channels as f64);
        if matches!(
            self,
            Self::Crop { .. }
                | Self::Fftshift { .. }
                | Self::Flip { direction: Direction::Vertical | Direction::Both }
        ) {
            chain.shape.move_rows();
        }
        match *self {
            Self::Convert { depth, ref alpha, ref beta } => {
                let convert = conversion(chain, depth, [alpha.clone(), beta.clone()]);
                if depth != input.depth
                    || alpha.iter().any(|&scale| scale != 1.0)
                    || beta.iter().any(|&offset| offset != 0.0)
                {
                    chain.shape.channels.maximum = None;
                }
                chain.push(work(convert.into()))
            }
            Self::Crop { rect: [x, y, width, height] } => {
                chain.push(work(Crop::to(Rect::new(x, y, width, height)).into()))
            }
            Self::Fftshift { inverse } => chain
                .push(work(if inverse { FftShift::inverse() } else { FftShift::forward() }.into())),
            Self::Flip { direction } => chain.push(work(
                match direction {
                    Direction::Horizontal => Flip::horizontal(),
                    Direction::Vertical => Flip::vertical(),
                    Direction::Both => Flip::both(),
                }
                .into(),
            )),
            Self::Magnitude | Self::Phase => {
                ensure!(
                    own.alpha == Alpha::None,
                    "it takes complex values, not a picture with alpha"
                );
                chain.shape.channels = Channels::default();
                chain.push(work(if let Self::Phase = self {
                    Phase::new().into()
                } else {
                    Magnitude::new().into()
                }))
            }
            Self::Planar => {
                let Channels { maximum, white_is_zero, .. } =
                    if own.is_light() { own } else { Channels::default() };
                chain.shape.channels = Channels { maximum, white_is_zero, ..Channels::default() };
                chain.shape.origin.axes.planes = true;
                if let Some(stack) = &mut chain.shape.metadata.stack {
                    Arc::make_mut(stack).split_channels(input.channels);
                }
                chain.push(work(Planar::new().into()))
            }
            Self::Resize { size: [width, height], interp } => {
                let method = match interp {
                    Interp::Nearest => Interpolation::Nearest,
                    Interp::Bilinear => Interpolation::Bilinear,
                    Interp::Area => Interpolation::Area,
                };
                chain.shape.resample(
                    [width as f64 / input.width as f64, height as f64 / input.height as f64],
                    false,
                );
                let resize = work(Resize::to(width, height).interpolation(method).into());
                match own.alpha == Alpha::Straight && method != Interpolation::Nearest {
                    true => chain.push_weighted(Average::plain(input.depth), |_| resize),
                    false => chain.push(resize),
                }
            }
            Self::Threshold { level, max, kind } => {
                // Integers saturate at their largest.
                let max = max.unwrap_or(if input.depth.is_float() { 1.0 } else { f32::MAX.into() });
                if matches!(kind, Passing::Binary | Passing::BinaryInv)
                    && max > own.white(input.depth)
                {
                    chain.shape.channels.maximum = None;
                }
                chain.push_keeping_alpha(work(
                    match kind {
                        Passing::Binary => Threshold::binary(level, max),
                        Passing::BinaryInv => Threshold::binary_inv(level, max),
                        Passing::Trunc => Threshold::trunc(level),
                        Passing::Tozero => Threshold::to_zero(level),
                        Passing::TozeroInv => Threshold::to_zero_inv(level),
                    }
                    .into(),
                ))
            }
        }
    }

    fn takes(&self) -> Takes {
        match self {
            Self::Crop { .. }
            | Self::Fftshift { .. }
            | Self::Flip { .. }
            | Self::Resize { interp: Interp::Nearest, .. } => Takes::Pixels,
            _ => Takes::Values,
        }
    }
}

/// A picture's alpha keeps its opacity, unless the scales or the offsets have a value for it.
fn conversion(chain: &mut Chain, depth: Depth, mut values: [Vec<f64>; 2]) -> Convert {
    let (own, channels) = (chain.shape.channels, chain.shape.desc.channels);
    if own.alpha != Alpha::None {
        let is_plain =
            values[0].iter().all(|&scale| scale == 1.0) || depth == chain.shape.desc.depth;
        let opaque = if is_plain { chain.opaque_at(depth) } else { full_scale(depth) };
        for (values, for_alpha) in values.iter_mut().zip([opaque / own.opaque, 0.0]) {
            if [1, channels - 1].contains(&values.len()) {
                values.resize(channels - 1, values[0]);
                values.push(for_alpha);
            } else if own.alpha == Alpha::Opaque {
                chain.shape.channels.alpha = Alpha::Straight;
            }
        }
        chain.shape.channels.opaque = opaque;
    }
    Convert::to(depth).scale(&values[0]).offset(&values[1])
}
