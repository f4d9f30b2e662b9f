//! What a pipeline's stages can be.

use std::path::PathBuf;

use anyhow::{Result, anyhow};
use clap::Parser;

use super::small::Small;
use crate::commands::{color, convolve, dct, dft, filter, spectrum, sums, transpose};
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
