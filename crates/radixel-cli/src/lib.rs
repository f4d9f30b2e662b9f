//! The `radixel` command. `docs/cli.md` is its manual.
//!
//! Nothing here is for other programs: it serves the binary, the Python package, the tests and the fuzzers.
#![doc(hidden)]

mod alpha;
mod batch;
mod chain;
mod channels;
mod commands;
mod console;
mod described;
mod diff;
pub mod embedded;
mod engine;
mod files;
mod frame;
mod frame_channels;
pub mod fuzzing;
mod interrupt;
mod job;
mod kernel_text;
mod one_file;
mod out_of_memory;
mod resident;
mod stages;
mod streaming;
mod video;
mod volumes;
mod workload;

use std::ffi::OsString;

use clap::{CommandFactory, Parser};

const EXIT_DIFFERENT: u8 = 1;
const EXIT_ERROR: u8 = 2;

/// Image and signal operations with OpenCV's results, on any OpenCL device or natively
#[derive(Parser)]
#[command(name = "radixel", version)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    engine: engine::Options,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Print a script that completes radixel's commands in a shell
    Completions { shell: clap_complete::Shell },
    /// Convolve with a kernel of any size by FFT, as scipy's fftconvolve
    Convolve(stages::convolve::Arguments),
    /// Undo a known blur in pictures or volumes, by Richardson and Lucy's method
    Deconvolve(commands::deconvolve::Arguments),
    /// List the back ends, or check one
    Devices(commands::devices::Arguments),
    /// Compare two pictures, or two folders of them
    Diff(Box<commands::diff::Arguments>),
    /// Generate plans as OpenCL C, plan files, Rust or C, to embed in another program
    GenKernels(commands::gen_kernels::Arguments),
    /// Count the values in equal bins, and write the counts or draw them
    Histogram(commands::histogram::Arguments),
    /// Tell what files hold
    Info(commands::info::Arguments),
    /// Find where a template lies in a picture, as OpenCV's matchTemplate
    Match(commands::find_template::Arguments),
    /// Measure the area, the box and the centroid of each object in a mask
    Objects(commands::objects::Arguments),
    /// List the pixels that are not zero, or the strongest of them
    Points(commands::points::Arguments),
    /// The shift of B against A, or of a stack against its first frame; right and down are positive
    Register(commands::register::Arguments),
    /// Several operations as one graph, which is fused
    Run(commands::run::Arguments),
    /// Compare pictures with skpdiff's flags and outputs
    Skpdiff(commands::skpdiff::Arguments),
    /// The spectrum of a WAV or a raw IQ capture over time, in dB
    Spectrogram(commands::spectrogram::Arguments),
    /// Print the extremes, mean, deviation, median and sum of each channel
    Stats(commands::stats::Arguments),
    /// Time the schedules of FFTs on this device, and keep the fastest
    Tune(commands::tune::Arguments),
    #[command(flatten)]
    Stage(Box<stages::OnFiles>),
}

/// Runs the program, and returns its exit status. The first of `words` is its name.
pub fn main(words: impl IntoIterator<Item = OsString>) -> u8 {
    let Arguments { command, engine } = Arguments::parse_from(words);
    out_of_memory::report_as_error();
    interrupt::remove_temporary_files_on_it();
    let result = match command {
        Command::Completions { shell } => print_completions(shell),
        Command::Convolve(arguments) => stages::convolve::run(&arguments, &engine),
        Command::Deconvolve(arguments) => commands::deconvolve::run(&arguments, &engine),
        Command::Devices(arguments) => {
            return exit_code(commands::devices::run(&arguments, &engine));
        }
        Command::Diff(arguments) => return exit_code(commands::diff::run(&arguments, &engine)),
        Command::GenKernels(arguments) => commands::gen_kernels::run(&arguments, &engine),
        Command::Histogram(arguments) => commands::histogram::run(&arguments, &engine),
        Command::Info(arguments) => commands::info::run(&arguments),
        Command::Match(arguments) => commands::find_template::run(&arguments, &engine),
        Command::Objects(arguments) => commands::objects::run(&arguments, &engine),
        Command::Points(arguments) => commands::points::run(&arguments),
        Command::Register(arguments) => commands::register::run(&arguments, &engine),
        Command::Run(arguments) => commands::run::run(&arguments, &engine),
        Command::Skpdiff(arguments) => commands::skpdiff::run(&arguments, &engine),
        Command::Spectrogram(arguments) => commands::spectrogram::run(&arguments, &engine),
        Command::Stage(stage) => stage.run(&engine),
        Command::Stats(arguments) => commands::stats::run(&arguments, &engine),
        Command::Tune(arguments) => commands::tune::run(&arguments, &engine),
    };
    exit_code(result.map(|()| true))
}

fn exit_code(passed: anyhow::Result<bool>) -> u8 {
    match passed {
        Ok(true) => 0,
        Ok(false) => EXIT_DIFFERENT,
        Err(error) => {
            console::error(&error);
            EXIT_ERROR
        }
    }
}

/// What the command line takes, and what a pipeline takes.
pub fn grammars() -> [clap::Command; 2] {
    [Arguments::command(), stages::grammar()]
}

fn print_completions(shell: clap_complete::Shell) -> anyhow::Result<()> {
    // The generator would panic if it wrote to a closed pipe itself.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "radixel", &mut script);
    console::print(&String::from_utf8_lossy(&script))
}
