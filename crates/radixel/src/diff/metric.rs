//! The interface that every metric has.

use std::error::Error;
use std::fmt;

use radixel_ops::compare::Tally;

use super::{BuiltIn, Operands};
use crate::{Rect, View};

/// A named way to compare two images.
///
/// ```
/// use radixel::diff::{Measurement, Metric, Operands};
///
/// struct MeanRedError;
///
/// impl Metric for MeanRedError {
///     fn name(&self) -> &str {
///         "mean-red-error"
///     }
///
///     fn measure(
///         &self,
///         pair: &Operands<'_>,
///     ) -> Result<Measurement, Box<dyn std::error::Error + Send + Sync>> {
///         let [baseline, test] = pair.to_rgba()?;
///         let errors = baseline.iter().zip(&test).map(|(a, b)| f64::from(a[0] - b[0]).abs());
///         let mut measurement = BuiltIn::EXACT.measure(pair)?; // for the count and the bounds
///         measurement.score = 1.0 - errors.sum::<f64>() / test.len() as f64;
///         Ok(measurement)
///     }
/// }
/// # use radixel::diff::BuiltIn;
/// ```
pub trait Metric: Send + Sync {
    /// What its measurement is found by.
    fn name(&self) -> &str;

    /// Compares one pair. Several threads may call this at once. An error or a panic fails that
    /// pair alone.
    fn measure(&self, pair: &Operands<'_>) -> Result<Measurement, Box<dyn Error + Send + Sync>>;
}

/// What one metric found in one pair.
#[derive(Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Measurement {
    /// Higher is more alike. A counting metric's is 1 − different ÷ compared pixels.
    pub score: f64,
    /// The pixels that the metric counts. For SSIM and PSNR, those that differ at all.
    pub different_pixels: u64,
    /// The pixels that were not ignored.
    pub compared_pixels: u64,
    /// The least rectangle around the pixels counted.
    pub bounds: Option<Rect>,
    /// In red, green, blue and alpha among the pixels counted, in the deeper image's values.
    pub largest_difference: [f32; 4],
    /// If it was asked for: a byte for each pixel, in packed rows, 255 where that was counted.
    pub mask: Option<Vec<u8>>,
}

impl Metric for BuiltIn {
    fn name(&self) -> &str {
        self.name()
    }

    fn measure(&self, pair: &Operands<'_>) -> Result<Measurement, Box<dyn Error + Send + Sync>> {
        let (tally, mask) = pair.tally(*self, pair.wants_mask())?;
        Ok(Measurement::of(tally, *self, mask))
    }
}

impl Measurement {
    /// What the output of a graph's `metric` node holds, once its run has finished.
    pub fn read(metric: BuiltIn, output: View<'_>) -> Result<Self, crate::Error> {
        if output.desc() != Tally::DESC {
            return Err(crate::Error::ImageMismatch {
                role: "output",
                index: 0,
                got: output.desc(),
                needed: Tally::DESC,
            });
        }
        let mut words = [0; 16];
        output.download_into(&mut words).map(|()| Self::of(Tally::from_words(words), metric, None))
    }

    fn of(tally: Tally, metric: BuiltIn, mask: Option<Vec<u8>>) -> Self {
        Self {
            score: tally.score(metric),
            different_pixels: tally.different,
            compared_pixels: tally.compared,
            bounds: tally.bounds,
            largest_difference: tally.largest,
            mask,
        }
    }
}

/// Such as `200 of 12320 pixels differ, within 10x20 at (90, 30); the score is 0.9838`.
impl fmt::Display for Measurement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} of {} pixels differ", self.different_pixels, self.compared_pixels)?;
        self.bounds.map_or(Ok(()), |bounds| write!(f, ", within {bounds}"))?;
        write!(f, "; the score is {:.4}", self.score)
    }
}

/// The mask would fill the screen, so only its length is shown.
impl fmt::Debug for Measurement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Measurement")
            .field("score", &self.score)
            .field("different_pixels", &self.different_pixels)
            .field("compared_pixels", &self.compared_pixels)
            .field("bounds", &self.bounds)
            .field("largest_difference", &self.largest_difference)
            .field("mask_len", &self.mask.as_ref().map(Vec::len))
            .finish()
    }
}
