//! One metric on one pair of images.

use radixel_graph::kernel::{FusionPoints, Lowering};
use radixel_graph::{Error, Graph, Operation, Tolerance, TrialInput};
use radixel_plan::{Depth, Desc};

use super::{BuiltIn, Kind, NAME, PixelFormat, Side, Strip, Tally, deeper};

/// Takes the baseline, the test and perhaps a u8 image whose nonzero pixels are ignored.
/// Gives a [`Tally`], and perhaps a u8 image of the judged rows that is 255 where a pixel counted.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Compare {
    /// What counts as a difference.
    pub metric: BuiltIn,
    /// Of the baseline, and of the test.
    pub formats: [PixelFormat; 2],
    /// Whether it has the second output.
    pub writes_mask: bool,
    /// Where the inputs lie in their images, unless they are whole.
    pub strip: Option<Strip>,
}

/// A [`Compare`] that suits its inputs.
#[derive(Clone, Debug)]
pub(crate) struct Comparison {
    pub metric: BuiltIn,
    pub sides: [Side; 2],
    /// The deeper side's, to which the other is widened.
    pub depth: Depth,
    pub width: usize,
    pub strip: Strip,
    pub ignores: bool,
    pub writes_mask: bool,
}

impl Compare {
    /// For whole images of plain pixels, with no mask.
    pub fn new(metric: BuiltIn) -> Self {
        Self { metric, formats: Default::default(), writes_mask: false, strip: None }
    }

    pub(crate) fn resolve(&self, inputs: &[Desc]) -> Result<Comparison, Error> {
        let &Self { metric, formats, writes_mask, .. } = self;
        let (&[baseline, test] | &[baseline, test, _]) = inputs else {
            return Err(Error::InputCount { operation: NAME, got: inputs.len(), needs: 2 });
        };
        let mut sides = [Side::new(baseline, formats[0])?, Side::new(test, formats[1])?];
        let Desc { width, height, .. } = baseline;
        let unfit = |got, needs: String| Err(Error::Input { operation: NAME, got, needs });
        if (test.width, test.height) != (width, height) {
            return unfit(test, format!("the baseline's size, {width}x{height}"));
        }
        if let Some(&mask) = inputs.get(2).filter(|&&mask| mask != mask_of(width, height)) {
            return unfit(mask, format!("{width}x{height} u8 for the pixels to ignore"));
        }
        if u32::try_from(width * height).is_err() {
            return unfit(baseline, "fewer than 2^32 pixels".into());
        }
        let strip = self.strip.clone().unwrap_or_else(|| Strip::whole(height));
        if strip.held.len() != height
            || strip.height > Desc::MAX_EXTENT / 2
            || !strip.covers(metric.reach(width, strip.height))
        {
            return unfit(baseline, format!("the rows of {strip:?} and their neighbours"));
        }
        if metric.has_idle_options() {
            let problem =
                format!("{metric} takes neither a threshold nor include_aa, as pixelmatch does");
            return Err(Error::Parameter { operation: NAME, problem });
        }
        if !(0.0..=1.0).contains(&metric.threshold.get()) {
            let problem = format!("the threshold is {:?}, but must be 0 to 1", metric.threshold);
            return Err(Error::Parameter { operation: NAME, problem });
        }
        // These would see little or nothing of two images that are all alpha.
        if matches!(metric.kind, Kind::Perceptual | Kind::Ssim | Kind::Psnr)
            && formats == [PixelFormat::Alpha; 2]
        {
            sides = sides.map(|side| Side { format: PixelFormat::Plain, ..side });
        }
        let depth = deeper(sides[0].desc.depth, sides[1].desc.depth);
        Ok(Comparison {
            metric,
            sides,
            depth,
            width,
            strip,
            ignores: inputs.len() == 3,
            writes_mask,
        })
    }
}

impl Comparison {
    pub(crate) fn outputs(&self) -> Vec<Desc> {
        let mask = self.writes_mask.then(|| mask_of(self.width, self.strip.judged.len()));
        [Tally::DESC].into_iter().chain(mask).collect()
    }

    /// Whether equal bytes are equal pixels.
    pub(crate) fn sides_are_alike(&self) -> bool {
        self.sides[0] == self.sides[1]
    }

    /// Whether the score depends on there being any pixel that is not opaque.
    pub(crate) fn seeks_translucency(&self) -> bool {
        !self.metric.is_counting() && self.sides.iter().any(|side| side.has_alpha())
    }
}

fn mask_of(width: usize, height: usize) -> Desc {
    Desc::new(width, height, 1, Depth::U8)
}

/// A node that compares two images. `Measurement::read` says what its output holds.
impl From<BuiltIn> for Graph {
    fn from(metric: BuiltIn) -> Self {
        Compare::new(metric).into()
    }
}

// SAFETY: `resolve` checks that the images are of one size, and hold the rows that the metric reads.
unsafe impl Operation for Compare {
    fn name(&self) -> &str {
        NAME
    }

    fn outputs(&self, inputs: &[Desc]) -> Result<Vec<Desc>, Error> {
        Ok(self.resolve(inputs)?.outputs())
    }

    fn launch(&self, inputs: &[Desc], lowering: Lowering<'_>) -> Result<(), Error> {
        super::launches::launch(&self.resolve(inputs)?, lowering.builder, lowering.target)
    }

    fn fusion_points(&self, _inputs: &[Desc]) -> Result<FusionPoints, Error> {
        Ok(FusionPoints { loads: if self.strip.is_none() { 2 } else { 0 }, stores: false })
    }

    #[cfg(feature = "native")]
    fn native(&self, inputs: &[Desc]) -> radixel_graph::native::Compilation {
        super::native::compile(self.resolve(inputs)?)
    }

    fn tolerance(&self, _has_floats: bool) -> Tolerance {
        Tolerance::Comparison
    }

    /// Unrelated images would differ everywhere, and a mask of noise would hide them.
    fn trial_input(&self, index: usize) -> TrialInput {
        [TrialInput::Noise, TrialInput::NearCopy, TrialInput::SparseMask][index]
    }
}
