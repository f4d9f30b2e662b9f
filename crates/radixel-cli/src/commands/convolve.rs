//! `radixel convolve`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use bytemuck::cast_slice;
use radixel::{Convert, Convolve, ConvolveMode, Depth, Desc};

use crate::batch::{self, Files};
use crate::engine::{self, Operand, Work};
use crate::frame::{Frame, Origin, Values};
use crate::pipeline::Job;
use crate::{files, kernel_text};

#[derive(clap::Args)]
pub(crate) struct Arguments {
    #[command(flatten)]
    files: Files,
    /// An .npy array, a text table or a picture, with one channel or as many as the input
    #[arg(required = true, value_name = "KERNEL")]
    kernel: PathBuf,
    /// Which part of the result to keep
    #[arg(long, ignore_case = true, default_value = "same")]
    mode: Mode,
    /// Do not turn the kernel round
    #[arg(long)]
    correlate: bool,
    /// Scale each of the kernel's channels to a sum of 1, so that brightness is kept
    #[arg(long, alias = "normalise")]
    normalize: bool,
    /// The output's depth [default: a picture's own, and floats for an array]
    #[arg(long, value_name = "D")]
    depth: Option<Depth>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Mode {
    /// The input's size
    Same,
    /// Wherever the two overlap
    Full,
    /// Only where one lies inside the other
    Valid,
    /// As same, with the input repeating beyond its edges
    Circular,
}

struct Convolution {
    convolve: Convolve,
    depth: Option<Depth>,
    /// As it was read, and in f32.
    kernels: [Arc<Frame>; 2],
}

pub(crate) fn run(arguments: &Arguments, engine: &engine::Options) -> Result<()> {
    let path = &arguments.kernel;
    let kernel =
        read_kernel(path, arguments.normalize).with_context(|| path.display().to_string())?;
    let convolve = if arguments.correlate { Convolve::correlate() } else { Convolve::new() };
    let convolve = convolve.mode(match arguments.mode {
        Mode::Same => ConvolveMode::Same,
        Mode::Full => ConvolveMode::Full,
        Mode::Valid => ConvolveMode::Valid,
        Mode::Circular => ConvolveMode::Circular,
    });
    let narrow = kernel.apply(Convert::to(Depth::F32))?;
    let job =
        Convolution { convolve, depth: arguments.depth, kernels: [kernel, narrow].map(Arc::new) };
    batch::run(&job, &arguments.files, engine)
}

fn read_kernel(path: &Path, normalizes: bool) -> Result<Frame> {
    let bytes = std::fs::read(path)?;
    let kernel = files::read_only_frame(&bytes).unwrap_or_else(|| {
        let (taps, width) = kernel_text::parse(&bytes)?;
        let desc = Desc::new(width, taps.len() / width, 1, Depth::F32);
        Ok(Frame::new(desc, Values::F32(taps), Origin::picture(1)))
    })?;
    ensure!(!kernel.is_complex, "a kernel must be real: convolve with each part by itself");
    let (wide, channels) = (kernel.apply(Convert::to(Depth::F64))?, kernel.desc.channels);
    let taps: &[f64] = cast_slice(wide.values.bytes());
    ensure!(
        taps.iter().all(|&tap| (tap as f32).is_finite()),
        "it holds NaN, infinity or a tap too large for f32"
    );
    if !normalizes {
        return Ok(kernel);
    }
    let scales: Vec<_> =
        (0..channels).map(|c| taps[c..].iter().step_by(channels).sum::<f64>().recip()).collect();
    let largest = taps.iter().fold(0.0, |most, tap| tap.abs().max(most));
    ensure!(
        scales.iter().all(|scale| scale.abs() * largest < 1e6),
        "it sums to zero, so --normalize cannot scale it"
    );
    wide.apply(
        Convert::to(if kernel.desc.depth == Depth::F64 { Depth::F64 } else { Depth::F32 })
            .scales(&scales),
    )
}

impl Job for Convolution {
    fn work(&self, input: &Frame) -> Work {
        let (image, [as_read, narrow]) = (input.desc, &self.kernels);
        let depth = self.depth.unwrap_or(match image.depth {
            own if input.origin.is_picture => own,
            Depth::I32 | Depth::I64 | Depth::F64 => Depth::F64,
            _ if as_read.desc.depth == Depth::F64 => Depth::F64,
            _ => Depth::F32,
        });
        let kernel = if depth == Depth::F64 { as_read } else { narrow };
        let convolve = self.convolve.depth(depth);
        let preparation = Some(convolve.kernel_spectrum(image).into());
        Work {
            operand: Some(Operand { frame: Arc::clone(kernel), preparation }),
            ..Work::new(convolve.by_spectrum(kernel.desc), 10.0 * image.channels as f64)
        }
    }
}
