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
mod overlap;
mod parts;
mod volume;

use radixel_graph::{Error, Graph, GraphBuilder, Operation};
use radixel_plan::{Depth, Desc};

use self::parts::Part;
use crate::dft::{Dft, check_length};
use crate::reduce::Reduce;

const NAME: &str = "phase_correlate";
/// Points of the fine grid in one pixel.
const UPSAMPLING: usize = 8;
/// Along each side of it. The whole shift is the middle one.
const POINTS: usize = 2 * UPSAMPLING - 1;
/// A bin has half its weight where the cross-power is this many times its geometric mean. That mean is
/// the noise's in a soft, dim or compressed picture. With k for that level over the bin's, the gentle weight is
/// 1 / (1 + k) and the steep one 1 / (1 + k²). Under the first, a sensor's fixed pattern can outvote the scene.
const DAMPING: f32 = 30.0;
/// The gentle weighting's result stands, unless its response is this much below the steep one's.
const RESPONSE_MARGIN: f32 = 0.03;
/// The mean is taken over a grid of this many bins each way.
const SAMPLES: usize = 64;
/// A pixel is a defect if, in both images, it lies beyond its middle six neighbours by this many
/// times their range. A star that moves is no defect, however sharp.
const DEFECT_MARGIN: f32 = 2.0;
/// Against a shared first image, so many frames are looked at, and a defect stands out in three quarters of them.
const WITNESSES: usize = 8;
/// What a defect keeps of its excess, so that a lone dot on a flat ground is still seen.
const DEFECT_REMAINDER: f32 = 1.0 / (1 << 20) as f32;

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
/// which then serves for all of the second's and is transformed once. The output has a pixel of three f32 for each frame:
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
    is_volume: bool,
}

impl PhaseCorrelate {
    /// With a Hann window.
    pub fn new() -> Self {
        Self::default()
    }

    /// The default is [`Window::Hann`].
    pub fn window(self, window: Window) -> Self {
        Self { window, ..self }
    }

    /// Takes each batch for a volume. The output is one pixel of four f32: how far the second lies to the right, how
    /// far down, how many frames later, and the response.
    pub fn volume(self) -> Self {
        Self { is_volume: true, ..self }
    }

    fn taper(self) -> Part {
        Part::Taper { window: self.window, is_volume: self.is_volume }
    }
}

// SAFETY: it has no code of its own.
unsafe impl Operation for PhaseCorrelate {
    fn name(&self) -> &str {
        NAME
    }

    fn outputs(&self, inputs: &[Desc]) -> Result<Vec<Desc>, Error> {
        let tapered = self.taper().outputs(inputs)?[0];
        check_length(NAME, tapered.width.max(tapered.height))?;
        let pixel = Desc::new(1, 1, 3, Depth::F32);
        Ok(vec![if self.is_volume {
            pixel.with_channels(4)
        } else {
            pixel.with_batch(inputs[1].batch)
        }])
    }

    fn expand(&self, inputs: &[Desc]) -> Result<Option<Graph>, Error> {
        if self.is_volume {
            return Ok(Some(volume::graph(*self, inputs[0])));
        }
        let (mut builder, width) = (GraphBuilder::new(), inputs[0].width);
        let pair = [builder.input(), builder.input()];
        let stack = builder.add(self.taper(), pair);
        let spectra = builder.add(Dft::forward().half_spectrum(), [stack]);
        let levels = builder.add(Part::Level, [spectra]);
        let weighing = Part::CrossPower { window: self.window, firsts: inputs[0].batch };
        let cross_power = builder.add(weighing, [spectra, spectra, levels, levels]);
        let surface = builder.add(Dft::inverse().half_spectrum().width(width), [cross_power]);
        let [_, peak] = builder.add_many(Reduce::max().with_location(), [surface]);
        let shift = builder.add(Part::Refine { is_odd: width % 2 == 1 }, [cross_power, peak]);
        Ok(Some(builder.finish([shift])))
    }
}
