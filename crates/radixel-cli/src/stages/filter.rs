//! `radixel filter`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use radixel::{Border, Convert, Depth, Desc, Filter};
use radixel_graph::Operation as _;
use radixel_io::Format;
use radixel_ops::filter::{self, Taps};

use crate::alpha::{Average, LEAST_WEIGHT};
use crate::chain::Chain;
use crate::channels::{Alpha, per_channel};
use crate::job::{IntoJob, Job};
use crate::workload::Workload;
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
    /// u8, u16, i16, i32, f16, f32 or f64 [default: the input's, widened for Sobel to keep the sign]
    #[arg(long, value_name = "D")]
    depth: Option<Depth>,
    /// Multiply each sum
    #[arg(long, value_name = "X", default_value_t = 1.0, allow_hyphen_values = true)]
    scale: f64,
    /// Add to each sum, after scaling
    #[arg(long, value_name = "X", default_value_t = 0.0, allow_hyphen_values = true)]
    delta: f64,
    /// Let a large --kernel go by FFT throughout, even for an integer output or beside a NaN
    #[arg(long, requires = "kernel")]
    fft: bool,
    /// Sum every pixel directly, even for a float output
    #[arg(long, conflicts_with = "fft")]
    no_fft: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Axis {
    X,
    Y,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub(crate) enum Edges {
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
    /// Of a constant border: one value, or one for each channel.
    border_value: Vec<f64>,
    /// Whether it interpolates, though some of its taps are negative.
    is_shift: bool,
    /// Whether the results are on the scale of the values, so that white is still white.
    keeps_scale: bool,
}

impl IntoJob for Arguments {
    fn into_job(self) -> Result<Box<dyn Job>> {
        Ok(Box::new(self.job()?))
    }
}

impl Arguments {
    pub(crate) fn job(&self) -> Result<Filtering> {
        let mut gain = if self.sobel.is_some() { 0.0 } else { 1.0 };
        let (mut filter, products) = match *self {
            Self { kernel: Some(ref path), .. } => {
                let (taps, width) =
                    read_kernel(path).with_context(|| path.display().to_string())?;
                gain = taps.iter().sum();
                (Filter::filter2d_f64(&taps, width), taps.len() as f64)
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
        filter.outputs(&[Desc::new(1, 1, self.border_value.len().max(1), Depth::F64)])?;
        Ok(Filtering {
            filter,
            products,
            kernel: self.kernel.clone(),
            border_value: self.border_value.clone(),
            is_shift: false,
            keeps_scale: (self.scale, self.delta) == (1.0, 0.0) && (gain - 1.0).abs() < 1e-3,
        })
    }
}

/// The taps, and how many make a row.
pub(super) fn read_kernel(path: &Path) -> Result<(Vec<f64>, usize)> {
    let bytes = files::read_bytes(path)?;
    if Format::detect(&bytes) != Some(Format::Npy) {
        return kernel_text::parse(&bytes);
    }
    let array = files::only_frame(&bytes)?;
    if array.desc.channels != 1 {
        bail!("a kernel is a real array of one or two axes, not {}", array.desc);
    }
    let taps: Vec<f64> =
        bytemuck::cast_slice(array.apply(Convert::to(Depth::F64))?.values.bytes()).into();
    ensure!(taps.iter().all(|tap| tap.is_finite()), "it holds NaN or infinity");
    Ok((taps, array.desc.width))
}

impl Filtering {
    /// Moves a frame right and down.
    pub(crate) fn shift(dx: f64, dy: f64, border: Border) -> Self {
        let filter = Filter::shift(dx, dy).border(border);
        Self {
            filter,
            products: 16.0,
            kernel: None,
            border_value: Vec::new(),
            is_shift: true,
            keeps_scale: true,
        }
    }

    fn work_of(&self, filter: Filter, input: Desc) -> Workload {
        let goes_by_fft = filter::Filtering::of(&filter, &[input])
            .is_ok_and(|filtering| filtering.with_exact_sums().by_fft().is_some());
        let for_each_value = if goes_by_fft { 10.0 } else { 0.4 + 0.03 * self.products };
        Workload::new(filter, for_each_value * input.channels as f64)
    }

    /// Adds it as an average that is weighed by alpha, and says whether it is one.
    fn extend_weighted(&self, chain: &mut Chain) -> Result<bool> {
        let (input, own) = (chain.shape.desc, chain.shape.channels);
        let depth = self.filter.outputs(&[input])?[0].depth;
        // In floats its taps have not been made whole.
        let filtering = filter::Filtering::of(&self.filter, &[input.with_depth(Depth::F64)])?;
        let unscaled = self.filter.clone().scale(1.0).offset(0.0);
        let unit = filter::Filtering::of(&unscaled, &[input.with_depth(Depth::F64)])?.scale;
        let (taps, total) = match &filtering.taps {
            Taps::Full(taps) => (taps.clone(), taps.iter().sum()),
            Taps::Separable { row, column } => {
                ([&row[..], column].concat(), row.iter().sum::<f64>() * column.iter().sum::<f64>())
            }
            _ => (Vec::new(), (filtering.size[0] * filtering.size[1]) as f64),
        };
        if total <= 0.0 || !self.is_shift && taps.iter().any(|&tap| tap < 0.0) {
            return Ok(false);
        }
        let mut border = match self.border_value[..] {
            [] | [_] => per_channel(input, filtering.border_value[0], own.opaque),
            ref each => each.to_vec(),
        };
        if let (Some((alpha, colours)), false) =
            (border.split_last_mut(), own.alpha == Alpha::Premultiplied)
        {
            *alpha += LEAST_WEIGHT;
            colours.iter_mut().for_each(|colour| *colour *= *alpha);
        }
        let average = Average {
            total: total * unit,
            finish: [filtering.scale / unit, filtering.delta],
            depth,
        };
        chain.push_weighted(average, |floats| {
            self.work_of(
                unscaled.depth(floats.depth).border_value(&border).border(filtering.border),
                floats,
            )
        })?;
        Ok(true)
    }
}

impl Job for Filtering {
    fn extend(&self, chain: &mut Chain) -> Result<()> {
        let depth = chain.shape.desc.depth;
        let stand_in = match depth {
            Depth::I8 => Depth::I16,
            Depth::I32 | Depth::I64 => Depth::F64,
            _ => depth,
        };
        if stand_in != depth {
            console::notice(&format!("{depth} values are taken as {stand_in}"));
            chain.step(Convert::to(stand_in))?;
        }
        if !self.keeps_scale || self.filter.outputs(&[chain.shape.desc])?[0].depth != depth {
            chain.shape.channels.maximum = None;
        }
        let may_be_translucent = match chain.shape.channels.alpha {
            Alpha::None => false,
            Alpha::Opaque => self.border_value.len() > 1,
            _ => true,
        };
        if may_be_translucent && self.extend_weighted(chain)? {
            return Ok(());
        }
        chain.push_keeping_alpha(self.work_of(self.filter.clone(), chain.shape.desc))
    }

    fn other_inputs(&self) -> &[PathBuf] {
        self.kernel.as_slice()
    }
}
