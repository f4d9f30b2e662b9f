//! The registry of stages. A line in it gives `run` and `gen-kernels` the stage, and the program its command.

use anyhow::{Result, anyhow};
use clap::{ArgMatches, Args, FromArgMatches, Parser, Subcommand};

use crate::batch::{self, Files};
use crate::commands::{
    bins, color, convolve, dct, dft, filter, geometry, pad, planes, spectrum, sums, transpose,
    values,
};
use crate::engine;
use crate::pipeline::{IntoJob, Job};

macro_rules! stages {
    ($($(#[$help:meta])* $name:ident($arguments:ty),)*) => {
        #[derive(Parser)]
        #[command(name = "", no_binary_name = true, disable_help_subcommand = true, subcommand_value_name = "STAGE", subcommand_help_heading = "Stages", about = None, long_about = None)]
        enum Stage {
            $($(#[$help])* $name($arguments),)*
        }

        impl IntoJob for Stage {
            fn into_job(self) -> Result<Box<dyn Job>> {
                match self {
                    $(Self::$name(arguments) => arguments.into_job(),)*
                }
            }
        }
    };
}

stages! {
    /// Convert colours, as OpenCV's cvtColor
    Color(color::Arguments),
    /// Running sums down each column
    ColumnSum(sums::ColumnSumArguments),
    /// value * alpha + beta at another depth, rounded and saturated
    Convert(values::ConvertArguments),
    /// Convolve with a kernel by FFT
    Convolve(convolve::StageArguments),
    /// A rectangle
    Crop(geometry::CropArguments),
    /// The discrete cosine transform, as OpenCV's dct
    Dct(dct::Arguments),
    /// The discrete Fourier transform, as OpenCV's dft
    Dft(dft::Arguments),
    /// Move the zero frequency to the centre
    Fftshift(bins::ShiftArguments),
    /// A linear filter, as OpenCV's filter2D and its kin
    Filter(filter::Arguments),
    /// A mirror image
    Flip(geometry::FlipArguments),
    /// The integral image, as OpenCV's integral
    Integral(sums::IntegralArguments),
    /// Planes as channels, of the shape (H, W, C)
    Interleave(planes::InterleaveArguments),
    /// The length of each complex value
    Magnitude(bins::MagnitudeArguments),
    /// Add a border, as OpenCV's copyMakeBorder
    Pad(pad::Arguments),
    /// The angle of each complex value
    Phase(bins::PhaseArguments),
    /// Channels as planes, of the shape (C, H, W)
    Planar(planes::PlanarArguments),
    /// Another size, as OpenCV's resize
    Resize(geometry::ResizeArguments),
    /// Quarter turns, as OpenCV's rotate
    Rotate(geometry::RotateArguments),
    /// The centred log-magnitude spectrum of a picture, as a picture
    Spectrum(spectrum::Arguments),
    /// OpenCV's threshold: a value passes if it is above the level
    Threshold(values::ThresholdArguments),
    /// Exchange rows with columns
    Transpose(transpose::Arguments),
}

/// A stage as a command.
pub(crate) struct OnFiles {
    stage: Stage,
    files: Files,
}

impl OnFiles {
    pub(crate) fn run(self, engine: &engine::Options) -> Result<()> {
        batch::run(&*self.stage.into_job()?, &self.files, engine)
    }
}

impl Subcommand for OnFiles {
    /// A command that is there already keeps its name.
    fn augment_subcommands(program: clap::Command) -> clap::Command {
        let with_files = |stage: &clap::Command| {
            // Files follow, so nothing before them can be left out.
            let own = stage.clone().mut_args(|argument| match argument.is_positional() {
                true => argument.default_value(None).required(true),
                false => argument,
            });
            Files::augment_args(own)
        };
        let is_new = |stage: &&clap::Command| program.find_subcommand(stage.get_name()).is_none();
        let commands: Vec<_> = grammar().get_subcommands().filter(is_new).map(with_files).collect();
        // With one rank for all, the help lists them by name.
        program.subcommands(commands).mut_subcommands(|command| command.display_order(0))
    }

    fn augment_subcommands_for_update(program: clap::Command) -> clap::Command {
        Self::augment_subcommands(program)
    }

    fn has_subcommand(name: &str) -> bool {
        Stage::has_subcommand(name)
    }
}

impl FromArgMatches for OnFiles {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let stage = Stage::from_arg_matches(matches)?;
        let (_, own) = matches.subcommand().expect("it has just been read as a stage");
        Ok(Self { stage, files: Files::from_arg_matches(own)? })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|parsed| *self = parsed)
    }
}

pub(crate) fn grammar() -> clap::Command {
    <Stage as clap::CommandFactory>::command()
}

/// The list of stages, for `--help`.
pub(crate) fn help() -> String {
    let stages = grammar().help_template("Stages:\n{subcommands}").render_help();
    format!("{stages}\nEach is also a command, which tells of its options: radixel resize --help")
}

pub(crate) fn parse(words: &[String]) -> Result<Box<dyn Job>> {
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
    stage.into_job()
}
