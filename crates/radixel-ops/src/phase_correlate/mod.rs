//! Finding the shift between two images.
//!
//! That is done under two weightings. The steep one, which the spectrum is stored with, hardly counts
//! the weak bins, since those are noise in a soft or dim picture. The gentle one is more precise where they are not.
//!
//! Hot and dead pixels are mended first: they stand still, and would outweigh a dim scene.
//!
//! The inverse of their nearly whitened cross-power spectrum peaks at the whole shift. Around that peak the
//! same inverse is then summed directly on a finer grid, and a parabola finds the top between its points.

mod launches;
#[cfg(feature = "native")]
mod native;

use std::f64::consts::PI;

use radixel_graph::kernel::Lowering;
use radixel_graph::{Error, Operation, TrialInput, exactly};
use radixel_plan::{Depth, Desc};

use crate::dft::Launcher;
use crate::dft::{Dft, Transform, check_length};

const NAME: &str = "phase_correlate";
/// Points of the fine grid in one pixel.
pub(crate) const UPSAMPLING: usize = 8;
/// Along each side of it. The whole shift is the middle one.
pub(crate) const POINTS: usize = 2 * UPSAMPLING - 1;
/// A bin has half its weight where the cross-power is this many times its geometric mean. That mean is
/// the noise's in a soft, dim or compressed picture. With k for that level over the bin's, the gentle weight is
/// 1 / (1 + k) and the steep one 1 / (1 + k²). Under the first, a sensor's fixed pattern can outvote the scene.
pub(crate) const DAMPING: f32 = 30.0;
/// The gentle weighting's result stands, unless its response is this much below the steep one's.
pub(crate) const RESPONSE_MARGIN: f32 = 0.03;
/// The mean is taken over a grid of this many bins each way.
pub(crate) const SAMPLES: usize = 64;
/// A pixel is a defect if, in both images, it lies beyond its middle six neighbours by this many
/// times their range. A star that moves is no defect, however sharp.
pub(crate) const DEFECT_MARGIN: f32 = 2.0;
/// What a defect keeps of its excess, so that a lone dot on a flat ground is still seen.
pub(crate) const DEFECT_REMAINDER: f32 = 1.0 / (1 << 20) as f32;

/// What both images are multiplied by before they are compared.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Window {
    /// A raised cosine along each axis, which hides the edges.
    #[default]
    Hann,
    /// Nothing. It suits images that repeat, or that fade out by themselves.
    None,
}

/// The shift of a second image against a first, as OpenCV's `phaseCorrelate` but without its bias.
///
/// The inputs are one channel of the same size, at any depths. The first may have a single frame,
/// which then serves for all of the second's. The output has a pixel of three f32 for each frame:
/// how far the second image lies to the right, how far down, and the response. That is 1 for a
/// pure shift, and near 0 for unrelated or flat images.
///
/// ```
/// # use radixel::{Border, Context, Depth, Desc, Filter, PhaseCorrelate};
/// # let cx = Context::auto();
/// let noise: Vec<_> = (0..64 * 64_u32).map(|i| (i.pow(2) % 65521) as u8).collect();
/// let still = cx.upload(&noise, Desc::new(64, 64, 1, Depth::U8))?;
/// let moved = still.filter(Filter::shift(3.0, -2.0).border(Border::Wrap))?;
/// let found = still.phase_correlate(&moved, PhaseCorrelate::new())?[0];
/// assert_eq!((found.dx.round(), found.dy.round()), (3.0, -2.0));
/// # Ok::<(), radixel::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[must_use]
pub struct PhaseCorrelate {
    window: Window,
}

/// A [`PhaseCorrelate`] checked against its inputs. Both back ends start from it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Registering {
    pub inputs: [Desc; 2],
    pub output: Desc,
    pub window: Window,
    /// Of the first image of each pair, and then the second of each.
    pub forward: Transform,
    pub inverse: Transform,
}

impl PhaseCorrelate {
    /// With a Hann window.
    pub fn new() -> Self {
        Self::default()
    }

    /// The default is [`Window::Hann`].
    pub fn window(self, window: Window) -> Self {
        Self { window }
    }

    pub(crate) fn resolve(&self, inputs: &[Desc]) -> Result<Registering, Error> {
        let inputs @ [first, second] = exactly(NAME, inputs)?;
        Error::check_shapes(NAME, inputs)?;
        let needs = |got, needs| Err(Error::Input { operation: NAME, got, needs });
        if let Some(&got) = inputs.iter().find(|image| image.channels != 1) {
            return needs(got, "1 channel".into());
        }
        if (first.width, first.height) != (second.width, second.height)
            || ![1, second.batch].contains(&first.batch)
        {
            return needs(second, format!("the size of the first image, which is {first}"));
        }
        check_length(NAME, first.width.max(first.height))?;
        let both = first.with_depth(Depth::F32).with_batch(2 * second.batch);
        let forward = Dft::forward().half_spectrum().resolve(both)?;
        let cross_power = forward.output.with_batch(second.batch);
        let inverse = Dft::inverse().half_spectrum().width(first.width).resolve(cross_power)?;
        let output = Desc::new(1, 1, 3, Depth::F32).with_batch(second.batch);
        Ok(Registering { inputs, output, window: self.window, forward, inverse })
    }
}

impl Registering {
    /// The window along a row, and then down a column. Sampling it between its zeros keeps a
    /// constant within the lowest bins.
    pub(crate) fn weights(&self) -> Vec<f32> {
        let along = |side: usize| {
            (0..side).map(move |i| match self.window {
                Window::Hann => (PI * (i as f64 + 0.5) / side as f64).sin().powi(2) as f32,
                Window::None => 1.0,
            })
        };
        along(self.forward.width).chain(along(self.forward.height)).collect()
    }

    /// Frequencies below this along both axes depend on an image's mean, and are left out.
    pub(crate) fn lowest_frequency(&self) -> usize {
        if self.window == Window::Hann { 2 } else { 1 }
    }
}

// SAFETY: `resolve` takes only images of one size, and coordinates around the peak wrap at its edges.
unsafe impl Operation for PhaseCorrelate {
    fn name(&self) -> &str {
        NAME
    }

    fn outputs(&self, inputs: &[Desc]) -> Result<Vec<Desc>, Error> {
        Ok(vec![self.resolve(inputs)?.output])
    }

    fn launch(&self, inputs: &[Desc], lowering: Lowering<'_>) -> Result<(), Error> {
        self.resolve(inputs)?.launch(&mut Launcher::new(lowering))
    }

    #[cfg(feature = "native")]
    fn native(&self, inputs: &[Desc]) -> radixel_graph::native::Compilation {
        native::compile(&self.resolve(inputs)?)
    }

    /// Unrelated images would have no peak for both back ends to agree on.
    fn trial_input(&self, _index: usize) -> TrialInput {
        TrialInput::Shifted
    }
}
