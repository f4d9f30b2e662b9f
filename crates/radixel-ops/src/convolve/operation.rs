//! Convolutions as users describe them.

use radixel_graph::kernel::{FusionPoints, Lowering, needs_f64};
use radixel_graph::{Error, Graph, GraphBuilder, Halo, Operation, exactly};
use radixel_plan::{Depth, Desc};

use super::tiling::Beyond;
use super::{Convolution, Form, NAME};
use crate::border::Border;
use crate::channels::{Merge, Split};
use crate::dft::Launcher;

/// Which part of a convolution is kept. The first three are scipy's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ConvolveMode {
    /// The image's size, from the middle of `Full`.
    #[default]
    Same,
    /// Wherever the image and the kernel overlap at all.
    Full,
    /// Only where one lies wholly inside the other.
    Valid,
    /// As `Same`, with the image repeating beyond its edges.
    Circular,
}

/// Convolution by FFT, as scipy's `fftconvolve`, a channel at a time.
///
/// The inputs are an image and a kernel, at any depths. The kernel is one frame, with one channel
/// or one for each of the image's. A view is an image of its own here, with zeros around it.
///
/// ```
/// # use radixel::{Context, Convolve, ConvolveMode, Depth, Desc};
/// # let cx = Context::auto();
/// let image = cx.upload(&[1_u8, 2, 3], Desc::new(3, 1, 1, Depth::U8))?;
/// let kernel = cx.upload(&[1.0_f32, 10.0], Desc::new(2, 1, 1, Depth::F32))?;
/// let full = image.convolve(&kernel, Convolve::new().mode(ConvolveMode::Full).depth(Depth::U8))?;
/// assert_eq!(full.download::<u8>()?, [1, 12, 23, 30]);
/// # Ok::<(), radixel::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[must_use]
pub struct Convolve {
    mode: ConvolveMode,
    correlates: bool,
    is_volume: bool,
    depth: Option<Depth>,
    part: Part,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
enum Part {
    #[default]
    Whole,
    KernelSpectrum {
        image: Desc,
    },
    BySpectrum {
        kernel: Desc,
    },
}

impl Convolve {
    /// A convolution of the image's own size.
    pub fn new() -> Self {
        Self::default()
    }

    /// The same without turning the kernel round, as scipy's `correlate`.
    pub fn correlate() -> Self {
        Self { correlates: true, ..Self::default() }
    }

    /// The default is [`ConvolveMode::Same`].
    pub fn mode(self, mode: ConvolveMode) -> Self {
        Self { mode, ..self }
    }

    /// Takes the batch for a volume, and convolves through its frames as well. The kernel is then a volume too, of
    /// one channel.
    pub fn volume(self) -> Self {
        Self { is_volume: true, ..self }
    }

    /// The output's depth. The default is f64 if either input is i32, i64 or f64, f16 if the image
    /// is, and otherwise f32. Integers round half to even and saturate.
    pub fn depth(self, depth: Depth) -> Self {
        Self { depth: Some(depth), ..self }
    }

    /// The part of the work that depends on the kernel alone. Its one input is the kernel.
    ///
    /// The result's layout is unspecified: it is only for [`by_spectrum`](Self::by_spectrum), with
    /// the same options and descriptions, in the same release.
    pub fn kernel_spectrum(self, image: Desc) -> Graph {
        Self { part: Part::KernelSpectrum { image }, ..self }.into()
    }

    /// The rest of the work. Its inputs are the image and a [`kernel_spectrum`](Self::kernel_spectrum).
    pub fn by_spectrum(self, kernel: Desc) -> Self {
        Self { part: Part::BySpectrum { kernel }, ..self }
    }

    pub(crate) fn resolve(&self, inputs: &[Desc]) -> Result<Convolution, Error> {
        match self.part {
            Part::Whole => {
                let [image, kernel] = exactly(NAME, inputs)?;
                self.convolution(image, kernel, Form::Whole)
            }
            Part::KernelSpectrum { image } => {
                let [kernel] = exactly(NAME, inputs)?;
                self.convolution(image, kernel, Form::KernelSpectrum)
            }
            Part::BySpectrum { kernel } => {
                let [image, got] = exactly(NAME, inputs)?;
                let convolution = self.convolution(image, kernel, Form::BySpectrum)?;
                if got != convolution.spectrum() {
                    let needs =
                        format!("the kernel's spectrum, which is {}", convolution.spectrum());
                    return Err(Error::Input { operation: NAME, got, needs });
                }
                Ok(convolution)
            }
        }
    }

    fn convolution(&self, input: Desc, kernel: Desc, work: Form) -> Result<Convolution, Error> {
        Error::check_shapes(NAME, [input, kernel])?;
        let needs = |needs: String| Err(Error::Input { operation: NAME, got: kernel, needs });
        if self.is_volume && kernel.channels != 1 {
            return needs("a kernel of 1 channel, for a volume".into());
        }
        if (kernel.batch != 1 && !self.is_volume) || ![1, input.channels].contains(&kernel.channels)
        {
            return needs(format!("a kernel of one frame, with 1 channel or as many as {input}"));
        }
        let sides = [
            (input.width, kernel.width),
            (input.height, kernel.height),
            (input.batch, kernel.batch),
        ];
        // scipy does not compare an axis along which either is a single value.
        let exceeds = |is_larger: fn(&usize, &usize) -> bool| {
            sides.iter().any(|(image, kernel)| is_larger(image, kernel) && *image.min(kernel) > 1)
        };
        if self.mode == ConvolveMode::Valid && exceeds(usize::gt) && exceeds(usize::lt) {
            return needs(format!("a kernel that fits inside {input} or around it, in valid mode"));
        }
        let [(width, left), (height, top), (frames, front)] =
            sides.map(|(image, kernel)| match self.mode {
                ConvolveMode::Same | ConvolveMode::Circular => (image, kernel / 2),
                ConvolveMode::Full => (image + kernel - 1, kernel - 1),
                ConvolveMode::Valid => (image.abs_diff(kernel) + 1, kernel.saturating_sub(image)),
            });
        let depth = self.depth.unwrap_or(match (input.depth, kernel.depth) {
            (image, kernel) if needs_f64(image) || needs_f64(kernel) => Depth::F64,
            (Depth::F16, _) => Depth::F16,
            _ => Depth::F32,
        });
        let output = input.with_size(width, height).with_batch(frames).with_depth(depth);
        let (beyond, border) = match self.mode {
            ConvolveMode::Circular => (Beyond::Repeats, Border::Wrap),
            _ => (Beyond::Zeros, Border::Constant),
        };
        let mut correlation = Convolution::new(NAME, [input, kernel, output], [left, top], beyond)?;
        if kernel.batch > 1 {
            correlation = correlation.of_volume(front, beyond)?;
        }
        Ok(Convolution { work, turns_kernel: !self.correlates, border, ..correlation })
    }
}

// SAFETY: tiles read beyond the image only through a border, and keep only the pixels of the result.
unsafe impl Operation for Convolve {
    fn name(&self) -> &str {
        NAME
    }

    fn outputs(&self, inputs: &[Desc]) -> Result<Vec<Desc>, Error> {
        Ok(vec![self.resolve(inputs)?.result()])
    }

    /// A volume goes a channel at a time.
    fn expand(&self, inputs: &[Desc]) -> Result<Option<Graph>, Error> {
        let Convolution { input, kernel, deep, work, .. } = self.resolve(inputs)?;
        if deep.is_none() || input.channels == 1 || work == Form::KernelSpectrum {
            return Ok(None);
        }
        let mut builder = GraphBuilder::new();
        let [image, mut spectrum] = [(); 2].map(|()| builder.input());
        if work == Form::Whole {
            spectrum = builder.add(self.kernel_spectrum(input), [spectrum]);
        }
        let channels = builder.add_counted(Split::new(), [image], input.channels).into_iter();
        let results: Vec<_> =
            channels.map(|own| builder.add(self.by_spectrum(kernel), [own, spectrum])).collect();
        let result = builder.add(Merge::new(), results);
        Ok(Some(builder.finish([result])))
    }

    fn fusion_points(&self, inputs: &[Desc]) -> Result<FusionPoints, Error> {
        let Convolution { output, depth, work, .. } = self.resolve(inputs)?;
        let stores = work != Form::KernelSpectrum && (output.channels, output.depth) == (1, depth);
        Ok(FusionPoints { loads: 0, stores })
    }

    fn launch(&self, inputs: &[Desc], lowering: Lowering<'_>) -> Result<(), Error> {
        super::launch(&self.resolve(inputs)?, &mut Launcher::new(lowering))
    }

    fn halo(&self, inputs: &[Desc], index: usize) -> Result<Option<Halo>, Error> {
        let is_local = (self.mode, self.part, index) == (ConvolveMode::Same, Part::Whole, 0);
        let around = |kernel: Desc| Halo {
            frames: kernel.batch / 2,
            ..Halo::of([kernel.width / 2, kernel.height / 2])
        };
        Ok(is_local.then(|| around(inputs[1])))
    }

    #[cfg(feature = "native")]
    fn native(&self, inputs: &[Desc]) -> radixel_graph::native::Compilation {
        super::native::compile(&self.resolve(inputs)?)
    }
}
