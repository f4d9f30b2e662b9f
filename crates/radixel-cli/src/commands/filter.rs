//! `radixel filter`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use radixel::{Border, Convert, Depth, Desc, Filter, Graph};

use crate::engine::Work;
use crate::frame::{Frame, Shape};
use crate::pipeline::Job;
use crate::{console, files, kernel_text};

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("filter").required(true))]
pub(crate) struct Arguments {
    /// Correlate with the taps in an .npy array or a text table
    #[arg(long, value_name = "FILE", group = "filter")]
    kernel: Option<PathBuf>,
    /// The symmetric 7x7 filter of ten whole coefficients, over 2^shift
    #[arg(long, value_name = "C0,…,C9", group = "filter", requires = "shift", allow_hyphen_values = true, value_parser = list::<i32, 10>)]
    symm7x7: Option<[i32; 10]>,
    /// The shift of --symm7x7
    #[arg(long, value_name = "N", conflicts_with_all = ["kernel", "gaussian", "mean", "sobel"])]
    shift: Option<u32>,
    /// A Gaussian blur. A sigma of 0 follows from --ksize
    #[arg(long, value_name = "SIGMA", group = "filter", allow_negative_numbers = true)]
    gaussian: Option<f64>,
    /// The mean of a square, or of WxH
    #[arg(long = "box", value_name = "N", group = "filter", value_parser = sides)]
    mean: Option<[usize; 2]>,
    /// The first derivative along an axis
    #[arg(long, value_name = "AXIS", group = "filter", ignore_case = true)]
    sobel: Option<Axis>,
    /// The odd size of a Gaussian [default: by its sigma] or of Sobel [default: 3]
    #[arg(long, value_name = "N", conflicts_with_all = ["kernel", "symm7x7", "mean"])]
    ksize: Option<usize>,
    /// What lies beyond the edges [default: reflect101, or replicate for --symm7x7]
    #[arg(long, ignore_case = true)]
    border: Option<Edges>,
    /// Make the border constant, of this value or of one for each channel
    #[arg(long, value_name = "V,…", value_delimiter = ',', allow_hyphen_values = true)]
    border_value: Vec<f64>,
    /// The tap that lies over the output pixel [default: the middle one]
    #[arg(long, value_name = "X,Y", value_parser = list::<usize, 2>)]
    anchor: Option<[usize; 2]>,
    /// u8, u16, i16, i32, f16 or f32 [default: the input's, widened for Sobel to keep the sign]
    #[arg(long, value_name = "D")]
    depth: Option<Depth>,
    /// Multiply each sum
    #[arg(long, value_name = "X", default_value_t = 1.0, allow_hyphen_values = true)]
    scale: f64,
    /// Add to each sum, after scaling
    #[arg(long, value_name = "X", default_value_t = 0.0, allow_hyphen_values = true)]
    delta: f64,
    /// Let a large --kernel go by FFT even for an integer output
    #[arg(long, requires = "kernel")]
    fft: bool,
    /// Keep it from that even for a float output, so that a NaN reaches only its neighbours
    #[arg(long, conflicts_with = "fft")]
    no_fft: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Axis {
    X,
    Y,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub(super) enum Edges {
    Constant,
    Replicate,
    Reflect,
    #[value(alias = "reflect-101", alias = "reflect_101")]
    Reflect101,
    Wrap,
}

impl From<Edges> for Border {
    fn from(edges: Edges) -> Self {
        match edges {
            Edges::Constant => Self::Constant,
            Edges::Replicate => Self::Replicate,
            Edges::Reflect => Self::Reflect,
            Edges::Reflect101 => Self::Reflect101,
            Edges::Wrap => Self::Wrap,
        }
    }
}

pub(super) fn list<T: std::str::FromStr, const N: usize>(text: &str) -> Result<[T; N]> {
    let number = |word: &str| {
        word.trim().parse().map_err(|_| anyhow!("`{word}` is not a whole number in range"))
    };
    let numbers = text.split(',').map(number).collect::<Result<Vec<T>>>()?;
    numbers
        .try_into()
        .map_err(|numbers: Vec<T>| anyhow!("it takes {N} numbers, not {}", numbers.len()))
}

pub(super) fn sides(text: &str) -> Result<[usize; 2]> {
    let (width, height) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
    let side = |text: &str| {
        text.trim()
            .parse()
            .map_err(|_| anyhow!("it takes a size such as 640x360, or one number for a square"))
    };
    Ok([side(width)?, side(height)?])
}

pub(crate) struct Filtering {
    filter: Filter,
    /// Roughly, for each value.
    products: f64,
    kernel: Option<PathBuf>,
}

impl Arguments {
    pub(crate) fn job(&self) -> Result<Filtering> {
        let (mut filter, products) = match *self {
            Self { kernel: Some(ref path), .. } => {
                let (taps, width) =
                    read_kernel(path).with_context(|| path.display().to_string())?;
                (Filter::filter2d(&taps, width), taps.len() as f64)
            }
            Self { symm7x7: Some(coefficients), shift: Some(shift), .. } => {
                (Filter::symm7x7(coefficients, shift), 32.0)
            }
            Self { gaussian: Some(sigma), ksize, .. } => {
                let size = ksize.unwrap_or(0);
                (
                    Filter::gaussian_blur(size, size, sigma, 0.0),
                    ksize.map_or(12.0 * sigma, |size| 2.0 * size as f64),
                )
            }
            Self { mean: Some([width, height]), .. } => (Filter::box_filter(width, height), 20.0),
            Self { sobel: Some(Axis::X), ksize, .. } => {
                (Filter::sobel(1, 0, ksize.unwrap_or(3)), 6.0)
            }
            Self { ksize, .. } => (Filter::sobel(0, 1, ksize.unwrap_or(3)), 6.0),
        };
        if let Some(edges) = self.border {
            filter = filter.border(edges.into());
        }
        if !self.border_value.is_empty() {
            ensure!(
                self.border.is_none_or(|edges| edges == Edges::Constant),
                "--border-value is for --border constant"
            );
            filter = filter.border_value(&self.border_value);
        }
        let filter = self.anchor.into_iter().fold(filter, |filter, [x, y]| filter.anchor(x, y));
        let filter = if self.fft || self.no_fft { filter.allow_fft(self.fft) } else { filter };
        let filter = self.depth.into_iter().fold(filter, Filter::depth);
        let filter = filter.scale(self.scale).offset(self.delta);
        // What is wrong for every file is said once.
        filter.output(Desc::new(1, 1, self.border_value.len().max(1), Depth::F32))?;
        Ok(Filtering { filter, products, kernel: self.kernel.clone() })
    }
}

/// The taps, and how many make a row.
fn read_kernel(path: &Path) -> Result<(Vec<f32>, usize)> {
    let bytes = files::read_bytes(path)?;
    let Some(array) = files::read_array(&bytes) else {
        return kernel_text::parse(&bytes)
            .map(|(taps, width)| (taps.iter().map(|&tap| tap as f32).collect(), width));
    };
    let array = array?;
    if array.desc.channels != 1 {
        bail!("a kernel is a real array of one or two axes, not {}", array.desc);
    }
    let taps: Vec<f32> =
        bytemuck::cast_slice(array.apply(Convert::to(Depth::F32))?.values.bytes()).into();
    ensure!(
        taps.iter().all(|tap| tap.is_finite()),
        "it holds NaN, infinity or a tap too large for f32"
    );
    Ok((taps, array.desc.width))
}

/// The depth to take in place of one that filters lack.
fn stand_in(depth: Depth) -> Option<Depth> {
    let taken = match depth {
        Depth::I8 => Depth::I16,
        Depth::I32 | Depth::I64 | Depth::F64 => Depth::F32,
        _ => return None,
    };
    console::notice(&format!("{depth} values are taken as {taken}"));
    Some(taken)
}

pub(super) fn at_a_filtered_depth(frame: Frame) -> Result<Frame> {
    match stand_in(frame.desc.depth) {
        Some(depth) => frame.apply(Convert::to(depth)),
        None => Ok(frame),
    }
}

impl Job for Filtering {
    fn prepare(&self, frame: Frame) -> Result<Frame> {
        at_a_filtered_depth(frame)
    }

    fn adaptations(&self, input: &Shape) -> Vec<Graph> {
        stand_in(input.desc.depth).map(|depth| Convert::to(depth).into()).into_iter().collect()
    }

    fn other_inputs(&self) -> &[PathBuf] {
        self.kernel.as_slice()
    }

    fn work(&self, &Shape { desc: input, .. }: &Shape) -> Work {
        let goes_by_fft =
            self.filter.resolve(&[input]).is_ok_and(|filtering| filtering.by_fft().is_some());
        let for_each_value = if goes_by_fft { 10.0 } else { 0.4 + 0.03 * self.products };
        let nanoseconds_per_pixel = for_each_value * input.channels as f64;
        Work::new(self.filter.clone(), nanoseconds_per_pixel)
    }
}
