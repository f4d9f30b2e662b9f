//! What a pipeline's stages can be.

use std::path::PathBuf;

use anyhow::{Result, anyhow};
use clap::Parser;
use radixel::{
    Convert, Crop, Depth, FftShift, Flip, Graph, Interpolation, Magnitude, Phase, Planar, Rect,
    Resize, Threshold,
};

use crate::commands::filter::{list, sides};
use crate::commands::{color, convolve, dct, dft, filter, spectrum, sums, transpose};
use crate::engine::Work;
use crate::frame::Shape;
use crate::pipeline::Job;

#[derive(Parser)]
#[command(name = "", no_binary_name = true, disable_help_subcommand = true, subcommand_value_name = "STAGE", subcommand_help_heading = "Stages", about = None, long_about = None)]
enum Stage {
    /// Convert colours
    Color(color::Arguments),
    /// Running sums down each column
    ColumnSum(sums::ColumnSumArguments),
    /// Convolve with a kernel by FFT
    Convolve {
        kernel: PathBuf,
        #[command(flatten)]
        options: convolve::Options,
    },
    /// The discrete cosine transform
    Dct(dct::Arguments),
    /// The discrete Fourier transform
    Dft(dft::Arguments),
    /// A linear filter
    Filter(filter::Arguments),
    /// The integral image
    Integral(sums::IntegralArguments),
    /// The centred log-magnitude spectrum, as a picture
    Spectrum(spectrum::Arguments),
    /// Exchange rows with columns
    Transpose(transpose::Arguments),
    #[command(flatten)]
    Small(Small),
}

/// Those that are no command by themselves.
#[derive(clap::Subcommand)]
enum Small {
    /// value * alpha + beta at another depth, rounded and saturated
    Convert {
        /// u8, i8, u16, i16, i32, i64, f16, f32 or f64
        depth: Depth,
        /// One for all channels, or one for each. A fraction such as 1/255 will do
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
enum Direction {
    Horizontal,
    Vertical,
    Both,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Interp {
    Nearest,
    #[value(alias = "linear")]
    Bilinear,
    Area,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Passing {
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

pub(crate) fn grammar() -> clap::Command {
    <Stage as clap::CommandFactory>::command()
}

/// The list of stages, for `--help`.
pub(super) fn help() -> String {
    let stages = grammar().help_template("Stages:\n{subcommands}").render_help();
    format!(
        "{stages}\nA stage tells of its options with --help: radixel run 'resize --help' x -o y"
    )
}

pub(super) fn parse(words: &[String]) -> Result<Box<dyn Job>> {
    let stage = Stage::try_parse_from(words).map_err(|error| match error.kind() {
        clap::error::ErrorKind::DisplayHelp => error.exit(),
        clap::error::ErrorKind::InvalidSubcommand => {
            anyhow!("there is no such stage; `radixel run --help` lists them")
        }
        _ => anyhow!(
            "{}",
            error
                .to_string()
                .trim_start_matches("error: ")
                .split("\n\nFor more")
                .next()
                .unwrap_or_default()
        ),
    })?;
    Ok(match stage {
        Stage::Color(job) => Box::new(job),
        Stage::ColumnSum(job) => Box::new(job),
        Stage::Convolve { kernel, options } => Box::new(convolve::job(kernel, options)?),
        Stage::Dct(job) => Box::new(job),
        Stage::Dft(job) => Box::new(job),
        Stage::Filter(arguments) => Box::new(arguments.job()?),
        Stage::Integral(job) => Box::new(job),
        Stage::Spectrum(job) => Box::new(job),
        Stage::Transpose(job) => Box::new(job),
        Stage::Small(job) => Box::new(job),
    })
}

impl Job for Small {
    fn work(&self, Shape { desc: input, .. }: &Shape) -> Work {
        let graph: Graph = match *self {
            Self::Convert { depth, ref alpha, ref beta } => {
                Convert::to(depth).scale(alpha).offset(beta).into()
            }
            Self::Crop { rect: [x, y, width, height] } => {
                Crop::to(Rect::new(x, y, width, height)).into()
            }
            Self::Fftshift { inverse } => {
                if inverse { FftShift::inverse() } else { FftShift::forward() }.into()
            }
            Self::Flip { direction } => match direction {
                Direction::Horizontal => Flip::horizontal(),
                Direction::Vertical => Flip::vertical(),
                Direction::Both => Flip::both(),
            }
            .into(),
            Self::Magnitude => Magnitude::new().into(),
            Self::Phase => Phase::new().into(),
            Self::Planar => Planar::new().into(),
            Self::Resize { size: [width, height], interp } => {
                let method = match interp {
                    Interp::Nearest => Interpolation::Nearest,
                    Interp::Bilinear => Interpolation::Bilinear,
                    Interp::Area => Interpolation::Area,
                };
                Resize::to(width, height).interpolation(method).into()
            }
            Self::Threshold { level, max, kind } => {
                // Integers saturate at their largest.
                let max = max.unwrap_or(if input.depth.is_float() { 1.0 } else { f32::MAX.into() });
                match kind {
                    Passing::Binary => Threshold::binary(level, max),
                    Passing::BinaryInv => Threshold::binary_inv(level, max),
                    Passing::Trunc => Threshold::trunc(level),
                    Passing::Tozero => Threshold::to_zero(level),
                    Passing::TozeroInv => Threshold::to_zero_inv(level),
                }
                .into()
            }
        };
        Work::new(graph, 0.4 * input.channels as f64)
    }

    fn reshape(&self, result: &mut Shape) {
        result.origin.has_planes |= matches!(self, Self::Planar);
    }
}
