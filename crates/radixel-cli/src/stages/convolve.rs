//! `radixel convolve`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use bytemuck::cast_slice;
use radixel::{Convert, Convolve, ConvolveMode, Depth, Desc};
use radixel_graph::kernel::needs_f64;
use radixel_io::{Format, Values};

use crate::alpha::Average;
use crate::batch::{self, Files};
use crate::chain::Chain;
use crate::channels::Alpha;
use crate::engine;
use crate::frame::{FileKind, Frame, Origin};
use crate::job::{IntoJob, Job};
use crate::workload::{Operand, Workload};
use crate::{files, kernel_text, volumes};

#[derive(clap::Args)]
pub(crate) struct Arguments {
    #[command(flatten)]
    files: Files,
    /// An .npy array, a text table or a picture, with one channel or as many as the input
    #[arg(required = true, value_name = "KERNEL")]
    kernel: PathBuf,
    #[command(flatten)]
    options: Options,
}

#[derive(Clone, Copy, clap::Args)]
#[group(skip)]
pub(super) struct Options {
    /// Which part of the result to keep
    #[arg(long, ignore_case = true, default_value = "same")]
    mode: Mode,
    /// Do not turn the kernel round
    #[arg(long)]
    correlate: bool,
    /// Take the frames of the input and of the kernel for volumes
    #[arg(long)]
    volume: bool,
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

pub(super) struct Convolution {
    path: PathBuf,
    depth: Option<Depth>,
    convolve: Convolve,
    /// In f32 and in f64.
    kernels: [Arc<Frame>; 2],
    kernel_was_f64: bool,
    is_volume: bool,
}

pub(crate) fn run(arguments: &Arguments, engine: &engine::Options) -> Result<()> {
    batch::run(&job(arguments.kernel.clone(), arguments.options)?, &arguments.files, engine)
}

pub(super) fn job(path: PathBuf, options: Options) -> Result<Convolution> {
    let name = || files::name_of(&path, "standard input");
    let (mut kernel, kernel_was_f64) = read_kernel(&path, options.volume).with_context(name)?;
    if options.normalize {
        kernel = normalized(&kernel).with_context(name)?;
    }
    let convolve = if options.correlate { Convolve::correlate() } else { Convolve::new() };
    let convolve = if options.volume { convolve.volume() } else { convolve };
    let convolve = convolve.mode(match options.mode {
        Mode::Same => ConvolveMode::Same,
        Mode::Full => ConvolveMode::Full,
        Mode::Valid => ConvolveMode::Valid,
        Mode::Circular => ConvolveMode::Circular,
    });
    let kernels = [kernel.apply(Convert::to(Depth::F32))?, kernel].map(Arc::new);
    Ok(Convolution {
        path,
        depth: options.depth,
        convolve,
        kernels,
        kernel_was_f64,
        is_volume: options.volume,
    })
}

/// The kernel in f64, and whether its file says that it is so.
pub(crate) fn read_kernel(path: &Path, is_volume: bool) -> Result<(Frame, bool)> {
    let only = <[_; 1]>::try_from(read_kernels(path, is_volume)?).ok();
    only.map(|[kernel]| kernel).context("it holds several channels or times: give one volume")
}

/// The same for each of a file's volumes.
pub(crate) fn read_kernels(path: &Path, is_volume: bool) -> Result<Vec<(Frame, bool)>> {
    let bytes = files::read_bytes(path)?;
    if Format::detect(&bytes).is_none() {
        let (taps, width) = kernel_text::parse(&bytes)?;
        let desc = Desc::new(width, taps.len() / width, 1, Depth::F64);
        return Ok(vec![(
            Frame::new(desc, Values::F64(taps), Origin::of(FileKind::Picture)),
            false,
        )]);
    }
    let kernels =
        if is_volume { volumes::all_in(&bytes)? } else { vec![files::only_frame(&bytes)?] };
    kernels.into_iter().map(widened).collect()
}

fn widened(kernel: Frame) -> Result<(Frame, bool)> {
    let mut kernel = kernel.into_decoded()?;
    if kernel.channels.white_is_zero {
        kernel.change(radixel_io::Frame::standardize);
    }
    ensure!(
        !kernel.channels.is_complex,
        "a kernel must be real: convolve with each part by itself"
    );
    let wide = kernel.apply(Convert::to(Depth::F64))?;
    ensure!(
        taps_of(&wide).iter().all(|&tap| (tap as f32).is_finite()),
        "it holds NaN, infinity or a tap too large for f32"
    );
    let taps = if wide.origin.is_picture() { as_it_looks(wide)? } else { wide };
    Ok((Frame { metadata: kernel.metadata, ..taps }, kernel.desc.depth == Depth::F64))
}

pub(crate) fn taps_of(kernel: &Frame) -> &[f64] {
    cast_slice(kernel.values.bytes())
}

/// A picture without its alpha, and in one channel if it is grey.
fn as_it_looks(kernel: Frame) -> Result<Frame> {
    let (taps, channels) = (taps_of(&kernel), kernel.desc.channels);
    let (pixels, colours) = (taps.chunks(channels), if channels < 3 { 1 } else { 3 });
    ensure!(
        pixels.clone().all(|pixel| pixel[colours..] == taps[colours..channels]),
        "its alpha varies: save it on black"
    );
    let is_grey =
        pixels.clone().all(|pixel| pixel[..colours].iter().all(|&value| value == pixel[0]));
    let kept = if is_grey { 1 } else { colours };
    let values = Values::F64(pixels.flat_map(|pixel| &pixel[..kept]).copied().collect());
    Ok(Frame::new(kernel.desc.with_channels(kept), values, kernel.origin))
}

fn normalized(kernel: &Frame) -> Result<Frame> {
    let (taps, channels) = (taps_of(kernel), kernel.desc.channels);
    let scales: Vec<_> =
        (0..channels).map(|c| taps[c..].iter().step_by(channels).sum::<f64>().recip()).collect();
    let largest = taps.iter().fold(0.0, |most, tap| tap.abs().max(most));
    ensure!(
        scales.iter().all(|scale| scale.abs() * largest < 1e6),
        "it sums to zero, so --normalize cannot scale it"
    );
    kernel.apply(Convert::to(Depth::F64).scale(&scales))
}

impl Convolution {
    fn work_on(&self, image: Desc, depth: Depth, is_blue_first: bool) -> Workload {
        let mut kernel =
            Arc::clone(&self.kernels[usize::from(needs_f64(depth) || needs_f64(image.depth))]);
        if is_blue_first && kernel.origin.is_picture() && kernel.desc.channels == 3 {
            Arc::make_mut(&mut kernel).exchange_red_and_blue();
        }
        let convolve = self.convolve.depth(depth);
        let work = Workload::new(convolve.by_spectrum(kernel.desc), 10.0 * image.channels as f64);
        Workload {
            operands: vec![Operand {
                frame: kernel,
                preparation: Some(convolve.kernel_spectrum(image)),
            }],
            ..work
        }
    }
}

/// As a command it has its kernel after its input, so that has arguments of its own.
#[derive(clap::Args)]
pub(crate) struct StageArguments {
    kernel: PathBuf,
    #[command(flatten)]
    options: Options,
}

impl IntoJob for StageArguments {
    fn into_job(self) -> Result<Box<dyn Job>> {
        Ok(Box::new(job(self.kernel, self.options)?))
    }
}

impl Job for Convolution {
    fn extend(&self, chain: &mut Chain) -> Result<()> {
        let (image, own, kernel) = (chain.shape.desc, chain.shape.channels, &self.kernels[1]);
        let (channels, needed) = (image.channels, kernel.desc.channels);
        ensure!(
            needed == 1 || needed == channels,
            "it has {channels} channel(s), but the kernel {} has {needed}; a kernel takes 1 channel or as many",
            self.path.display()
        );
        let depth = self.depth.unwrap_or(match image.depth {
            own if chain.shape.origin.is_picture() => own,
            own if needs_f64(own) || self.kernel_was_f64 => Depth::F64,
            _ => Depth::F32,
        });
        let work = |image, depth| self.work_on(image, depth, own.is_blue_first());
        let total = || {
            Some(taps_of(kernel))
                .filter(|taps| taps.iter().all(|&tap| tap >= 0.0))
                .map(|taps| taps.iter().sum())
        };
        // Any other sum changes the scale of the values.
        if depth != image.depth
            || (taps_of(kernel).iter().sum::<f64>() / needed as f64 - 1.0).abs() > 1e-3
        {
            chain.shape.channels.maximum = None;
        }
        match own.alpha {
            // A kernel that has a channel for alpha says what becomes of it.
            Alpha::Opaque | Alpha::Straight if needed > 1 => {
                chain.shape.channels.alpha = Alpha::Straight;
                chain.push(work(image, depth))
            }
            Alpha::Straight | Alpha::Premultiplied if needed == 1 => {
                match total().filter(|&total| total > 0.0) {
                    Some(total) => chain
                        .push_weighted(Average { total, ..Average::plain(depth) }, |floats| {
                            work(floats, floats.depth)
                        }),
                    None => chain.push_keeping_alpha(work(image, depth)),
                }
            }
            _ => chain.push_keeping_alpha(work(image, depth)),
        }
    }

    fn takes_volume(&self) -> bool {
        self.is_volume
    }

    fn other_inputs(&self) -> &[PathBuf] {
        std::slice::from_ref(&self.path)
    }
}
