//! The nodes of a phase correlation that are its own.

use std::f64::consts::PI;

use radixel_graph::kernel::Lowering;
use radixel_graph::{Error, Operation, TrialInput, exactly};
use radixel_plan::{Depth, Desc};

use super::{NAME, Window};

/// A stack has the frames of the first input and then those of the second, so that one transform serves both.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Part {
    /// From the two inputs to a stack of mended, windowed floats, or to two such volumes.
    Taper { window: Window, is_volume: bool },
    /// From the stack's half spectra to the geometric mean of each one's magnitudes.
    Level,
    /// From the first and the second spectra, and then their levels, to each pair's weighted cross-power. A stack is
    /// given for both, and starts with so many `firsts`. With none they are volumes, which have one level each.
    CrossPower { window: Window, firsts: usize },
    /// From that and the whole shift to the result. A half spectrum does not tell whether its width `is_odd`.
    Refine { is_odd: bool },
}

impl Window {
    /// Along a row, and then down a column. Sampling it between its zeros keeps a constant within the lowest bins.
    pub(super) fn weights(self, image: Desc) -> Vec<f32> {
        let along = |side: usize| {
            (0..side).map(move |i| match self {
                Self::Hann => (PI * (i as f64 + 0.5) / side as f64).sin().powi(2) as f32,
                Self::None => 1.0,
            })
        };
        along(image.width).chain(along(image.height)).collect()
    }

    /// Frequencies below this along every axis depend on an image's mean, and are left out.
    pub(super) fn lowest_frequency(self) -> usize {
        if self == Self::Hann { 2 } else { 1 }
    }
}

/// The correlation whose half spectrum is `bins`.
pub(super) fn surface_of(bins: Desc, is_odd: bool) -> Desc {
    bins.with_size(2 * bins.width - 2 + usize::from(is_odd), bins.height).with_channels(1)
}

fn tapered(inputs: &[Desc], is_volume: bool) -> Result<Vec<Desc>, Error> {
    let inputs @ [first, second] = exactly(NAME, inputs)?;
    Error::check_shapes(NAME, inputs)?;
    let needs = |got, needs| Err(Error::Input { operation: NAME, got, needs });
    if let Some(&got) = inputs.iter().find(|image| image.channels != 1) {
        return needs(got, "1 channel".into());
    }
    if (first.width, first.height) != (second.width, second.height)
        || (first.batch != second.batch && (is_volume || first.batch != 1))
    {
        return needs(second, format!("the size of the first image, which is {first}"));
    }
    let floats = first.with_depth(Depth::F32);
    let outputs = if is_volume {
        vec![floats; 2]
    } else {
        vec![floats.with_batch(first.batch + second.batch)]
    };
    Error::check_shapes(NAME, [outputs[0]]).map(|()| outputs)
}

// SAFETY: `outputs` ties the sizes of the inputs together, and the whole shift is never used as an index.
unsafe impl Operation for Part {
    fn name(&self) -> &str {
        NAME
    }

    fn outputs(&self, inputs: &[Desc]) -> Result<Vec<Desc>, Error> {
        let pixel =
            |of: Desc, channels, depth| Desc::new(1, 1, channels, depth).with_batch(of.batch);
        let output = match (*self, inputs) {
            (Self::Taper { is_volume, .. }, _) => return tapered(inputs, is_volume),
            (Self::Level, &[spectra]) => pixel(spectra, 1, Depth::F32),
            (Self::CrossPower { firsts, .. }, &[spectra, second, levels, second_levels])
                if (spectra, levels) == (second, second_levels)
                    && levels
                        == pixel(
                            if firsts == 0 { levels.with_batch(1) } else { spectra },
                            1,
                            Depth::F32,
                        )
                    && (firsts <= 1 || 2 * firsts == spectra.batch) =>
            {
                spectra.with_batch(spectra.batch - firsts)
            }
            (Self::Refine { is_odd }, &[bins, shift]) if shift == pixel(bins, 2, Depth::I32) => {
                Error::check_shapes(NAME, [surface_of(bins, is_odd)])?;
                pixel(bins, 3, Depth::F32)
            }
            _ => {
                return Err(Error::Options {
                    operation: NAME,
                    conflict: "its parts do not fit together",
                });
            }
        };
        Error::check_shapes(NAME, [output]).map(|()| vec![output])
    }

    fn launch(&self, inputs: &[Desc], lowering: Lowering<'_>) -> Result<(), Error> {
        super::launches::launch(*self, inputs, lowering)
    }

    #[cfg(feature = "native")]
    fn native(&self, inputs: &[Desc]) -> radixel_graph::native::Compilation {
        super::native::compile(*self, inputs, self.outputs(inputs)?[0])
    }

    /// Noise in a cross-power has its peak near no shift at all.
    fn trial_input(&self, index: usize) -> TrialInput {
        if matches!(self, Self::Refine { .. }) && index == 1 {
            TrialInput::Zeros
        } else {
            TrialInput::Noise
        }
    }
}
