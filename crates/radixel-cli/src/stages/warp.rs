//! `radixel warp`, `remap`, `warp-polar` and `undistort`.

use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use radixel::geometry::rotation_matrix;
use radixel::{Convert, Depth, Graph, Interpolation, Remap, Undistort, Warp, WarpPolar};
use radixel_graph::Literal;

use super::filter::{Edges, sides};
use super::other::OtherFile;
use super::resize::{interpolations, is_nearest};
use super::values::number;
use crate::alpha::LEAST_WEIGHT;
use crate::chain::Chain;
use crate::channels::Alpha;
use crate::job::{IntoJob, Job};

#[derive(clap::Args)]
#[group(skip)]
struct Sampling {
    #[arg(long, ignore_case = true, default_value = "bilinear", value_parser = interpolations(5))]
    interp: Interpolation,
    #[arg(long, ignore_case = true, default_value = "constant")]
    border: Edges,
    /// A constant border's value, for all colours or for each channel [default: black, and transparent if it can be]
    #[arg(long, value_name = "V,…", value_delimiter = ',', allow_hyphen_values = true, value_parser = number)]
    border_value: Vec<f64>,
}

/// `$warp` with the options of a [`Sampling`], as a function of the border's values.
macro_rules! sampled {
    ($sampling:expr, $warp:expr) => {
        |values: &[f64]| -> Graph {
            $warp
                .clone()
                .interpolation($sampling.interp)
                .border_value(values)
                .border($sampling.border.into())
                .into()
        }
    };
}

impl Sampling {
    fn extend(&self, chain: &mut Chain, graph: impl Fn(&[f64]) -> Graph) -> Result<()> {
        ensure!(
            self.border == Edges::Constant || self.border_value.is_empty(),
            "--border-value is for --border constant"
        );
        let (input, own) = (chain.shape.desc, chain.shape.channels);
        let colours = input.channels - usize::from(own.alpha != Alpha::None);
        let mut values = match self.border_value[..] {
            [] => vec![if own.white_is_zero { own.white(input.depth) } else { 0.0 }; colours],
            [all] => vec![all; colours],
            _ => self.border_value.clone(),
        };
        if own.alpha != Alpha::None && values.len() == colours {
            let is_opaque = own.alpha == Alpha::Opaque || !self.border_value.is_empty();
            values.push(if is_opaque { own.opaque } else { 0.0 });
        }
        let alpha = values[values.len() - 1];
        if own.alpha == Alpha::Opaque && alpha != own.opaque {
            chain.shape.channels.alpha = Alpha::Straight;
        }
        let weight = alpha + LEAST_WEIGHT;
        let weighted: Vec<_> = values
            .iter()
            .take(values.len() - 1)
            .map(|value| value * weight)
            .chain([weight])
            .collect();
        chain.shape.move_rows();
        chain.push_resampling(is_nearest(self.interp), 2.0, |is_weighted| {
            graph(if is_weighted { &weighted } else { &values })
        })
    }
}

#[derive(clap::Args)]
pub(crate) struct WarpArguments {
    /// Row by row: 6 numbers for an affine warp, or 9 for a perspective one
    #[arg(long, value_name = "M,…", value_delimiter = ',', allow_hyphen_values = true, value_parser = number, required_unless_present = "rotate", conflicts_with = "rotate")]
    matrix: Vec<f64>,
    /// Turn clockwise about the centre instead, by any angle
    #[arg(long, value_name = "DEGREES", allow_hyphen_values = true, value_parser = number)]
    rotate: Option<f64>,
    /// The matrix takes the result to the source
    #[arg(long)]
    inverse: bool,
    /// The result's size [default: the input's]
    #[arg(long, value_name = "WxH", value_parser = sides)]
    to: Option<[usize; 2]>,
    #[command(flatten)]
    sampling: Sampling,
}

impl Job for WarpArguments {
    fn extend(&self, chain: &mut Chain) -> Result<()> {
        let from = [chain.shape.desc.width, chain.shape.desc.height];
        let to = self.to.unwrap_or(from);
        let warp = match (self.rotate, self.matrix.as_chunks()) {
            (Some(degrees), _) => {
                let [before, after] =
                    [from, to].map(|size| size.map(|side| (side as f64 - 1.0) / 2.0));
                let mut matrix = rotation_matrix(before, -degrees, 1.0);
                (0..2).for_each(|axis| matrix[axis][2] += after[axis] - before[axis]);
                Warp::affine(matrix)
            }
            (_, (&[upper, lower], [])) => Warp::affine([upper, lower]),
            (_, (&[upper, middle, lower], [])) => Warp::perspective([upper, middle, lower]),
            _ => bail!("--matrix takes 6 or 9 numbers, not {}", self.matrix.len()),
        };
        let warp = if self.inverse { warp.inverse_map() } else { warp }.size(to[0], to[1]);
        chain.shape.metadata.resolution.take_if(|_| self.rotate.is_none());
        self.sampling.extend(chain, sampled!(self.sampling, warp))
    }
}

#[derive(clap::Args)]
pub(crate) struct RemapArguments {
    /// An array of the shape (H, W, 2), with the source's x and y for each pixel
    map: PathBuf,
    /// It holds offsets from each pixel's own place, as an optical flow does
    #[arg(long)]
    relative: bool,
    #[command(flatten)]
    sampling: Sampling,
}

struct Remapping {
    arguments: RemapArguments,
    map: Literal,
}

impl IntoJob for RemapArguments {
    fn into_job(self) -> Result<Box<dyn Job>> {
        let map = OtherFile::read(&self.map)?.frame;
        ensure!(
            map.desc.channels == 2,
            "{}: a map has the shape (H, W, 2), and this is {}",
            self.map.display(),
            map.desc
        );
        let map = map.apply(Convert::to(Depth::F32))?;
        Ok(Box::new(Remapping { arguments: self, map: Literal::new(map.values.bytes(), map.desc) }))
    }
}

impl Job for Remapping {
    fn extend(&self, chain: &mut Chain) -> Result<()> {
        let RemapArguments { relative, sampling, .. } = &self.arguments;
        let remap = if *relative { Remap::new().relative() } else { Remap::new() };
        chain.shape.metadata.resolution.take_if(|_| !relative);
        sampling.extend(chain, |values| {
            Literal::bind([self.map.clone()], sampled!(sampling, remap)(values), 1)
        })
    }

    fn other_inputs(&self) -> &[PathBuf] {
        std::slice::from_ref(&self.arguments.map)
    }
}

#[derive(clap::Args)]
pub(crate) struct PolarArguments {
    /// [default: the middle]
    #[arg(long, value_name = "X,Y", allow_hyphen_values = true, value_parser = numbers::<2>)]
    center: Option<[f64; 2]>,
    /// [default: half the shorter side]
    #[arg(long, value_name = "R", value_parser = number)]
    radius: Option<f64>,
    /// The radius grows exponentially
    #[arg(long)]
    log: bool,
    /// The input is the polar image
    #[arg(long)]
    inverse: bool,
    /// The result's size [default: the input's]
    #[arg(long, value_name = "WxH", value_parser = sides)]
    to: Option<[usize; 2]>,
    #[command(flatten)]
    sampling: Sampling,
}

fn numbers<const N: usize>(text: &str) -> Result<[f64; N]> {
    let numbers = text.split(',').map(number).collect::<Result<Vec<_>>>()?;
    numbers[..].try_into().with_context(|| format!("it takes {N} numbers, not {}", numbers.len()))
}

impl Job for PolarArguments {
    fn extend(&self, chain: &mut Chain) -> Result<()> {
        let from = [chain.shape.desc.width, chain.shape.desc.height];
        let to = self.to.unwrap_or(from);
        let halves = if self.inverse { to } else { from }.map(|side| side as f64 / 2.0);
        let center = self.center.unwrap_or(halves.map(|half| half - 0.5));
        let warp = WarpPolar::around(center, self.radius.unwrap_or(halves[0].min(halves[1])))
            .size(to[0], to[1]);
        let warp = if self.log { warp.logarithmic() } else { warp };
        let warp = if self.inverse { warp.inverse_map() } else { warp };
        chain.shape.metadata.resolution = None;
        self.sampling.extend(chain, sampled!(self.sampling, warp))
    }
}

#[derive(clap::Args)]
pub(crate) struct UndistortArguments {
    /// The focal lengths and the principal point, in pixels
    #[arg(long, value_name = "FX,FY,CX,CY", allow_hyphen_values = true, value_parser = numbers::<4>)]
    camera: [f64; 4],
    /// OpenCV's k1,k2,p1,p2, and any further ones
    #[arg(long, value_name = "K,…", required = true, value_delimiter = ',', allow_hyphen_values = true, value_parser = number)]
    distortion: Vec<f64>,
    #[command(flatten)]
    sampling: Sampling,
}

impl Job for UndistortArguments {
    fn extend(&self, chain: &mut Chain) -> Result<()> {
        let [across, down, left, top] = self.camera;
        ensure!(across != 0.0 && down != 0.0, "a focal length cannot be 0");
        let lens = Undistort::new(
            [[across, 0.0, left], [0.0, down, top], [0.0, 0.0, 1.0]],
            &self.distortion,
        );
        self.sampling.extend(chain, sampled!(self.sampling, lens))
    }
}
