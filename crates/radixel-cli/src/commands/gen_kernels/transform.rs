//! A lone Fourier transform, given by its signal's size.

use anyhow::Result;

use crate::described::Input;

#[derive(clap::Args)]
#[group(skip)]
#[command(next_help_heading = "Or one transform")]
pub(super) struct Arguments {
    /// The signal's size: WIDTHxHEIGHT, or one length
    #[arg(long, value_parser = crate::described::size_or_length)]
    size: Option<(usize, usize)>,
    #[arg(long, default_value = "dft", conflicts_with_all = ["list", "pipeline"])]
    op: Op,
    #[arg(long, default_value = "f32", value_parser = ["f32", "f64"], conflicts_with_all = ["list", "pipeline"])]
    depth: String,
    /// Transform each row by itself
    #[arg(long, conflicts_with_all = ["list", "pipeline"])]
    rows: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Op {
    /// Complex to complex, forward
    #[value(alias = "fft")]
    Dft,
    /// Complex to complex, inverse
    #[value(alias = "ifft")]
    Idft,
    /// Real to CCS
    DftCcs,
    /// CCS to real
    IdftCcs,
    /// Real to half spectrum
    DftHalf,
    /// Half spectrum to real
    IdftHalf,
    /// Real to whole spectrum
    DftFull,
    /// Whole spectrum to real
    IdftFull,
}

impl Arguments {
    /// As a pipeline and its input.
    pub(super) fn job(&self) -> Result<(String, Input)> {
        let (width, height) = self.size.unwrap_or_default();
        let from_half = format!("--inverse --half-spectrum --width {width}");
        let (flags, input_width, channels) = match self.op {
            Op::Dft => ("", width, 2),
            Op::Idft => ("--inverse", width, 2),
            Op::DftCcs => ("", width, 1),
            Op::IdftCcs => ("--inverse", width, 1),
            Op::DftHalf => ("--half-spectrum", width, 1),
            Op::IdftHalf => (from_half.as_str(), width / 2 + 1, 2),
            Op::DftFull => ("--complex-output", width, 1),
            Op::IdftFull => ("--inverse --real-output", width, 2),
        };
        let input = format!("{input_width}x{height} {}x{channels}", self.depth).parse()?;
        Ok((format!("dft {flags} {}", if self.rows { "--rows" } else { "" }), input))
    }
}
