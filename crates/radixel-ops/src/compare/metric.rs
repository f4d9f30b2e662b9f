//! The metrics that come with radixel.

use std::fmt;
use std::str::FromStr;

use radixel_graph::{Error, Number};

/// One of radixel's own ways to compare two images. The manual's page on comparing images defines each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct BuiltIn {
    pub(super) kind: Kind,
    pub(super) threshold: Number,
    pub(super) includes_aa: bool,
}

/// A metric without its options.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs, reason = "each is the `BuiltIn` of that name")]
pub enum Kind {
    Exact,
    Pixelmatch,
    PixelmatchYiq,
    Perceptual,
    Ssim,
    Psnr,
}

impl BuiltIn {
    /// Counts the pixels that differ in any channel.
    pub const EXACT: Self = Self::new(Kind::Exact);
    /// Counts as pixelmatch 8 does: by distance in Oklab, leaving out anti-aliasing.
    pub const PIXELMATCH: Self = Self::new(Kind::Pixelmatch);
    /// Counts as pixelmatch 7 does: by distance in YIQ, leaving out anti-aliasing.
    pub const PIXELMATCH_YIQ: Self = Self::new(Kind::PixelmatchYiq);
    /// Counts the changes that an eye would see, by Yee's model (2004), over white or over black.
    pub const PERCEPTUAL: Self = Self::new(Kind::Perceptual);
    /// Structural similarity (Wang, 2004), which is 1 for equal images.
    pub const SSIM: Self = Self::new(Kind::Ssim);
    /// The peak signal-to-noise ratio in decibels, which is infinite for equal images.
    pub const PSNR: Self = Self::new(Kind::Psnr);

    /// Every metric, at its default settings.
    pub const ALL: &[Self] = &[
        Self::EXACT,
        Self::PIXELMATCH,
        Self::PIXELMATCH_YIQ,
        Self::PERCEPTUAL,
        Self::SSIM,
        Self::PSNR,
    ];

    const fn new(kind: Kind) -> Self {
        Self { kind, threshold: Number::new(0.1), includes_aa: false }
    }

    /// The distance, from 0 to 1, that the two pixelmatch metrics let pass. It is 0.1 by default.
    #[must_use]
    pub const fn threshold(self, threshold: f64) -> Self {
        Self { threshold: Number::new(threshold), ..self }
    }

    /// Makes those two count anti-aliased pixels too. For other metrics, either option is an error.
    #[must_use]
    pub const fn include_aa(self) -> Self {
        Self { includes_aa: true, ..self }
    }

    /// The name that it is parsed from, such as `pixelmatch-yiq`.
    pub const fn name(&self) -> &'static str {
        match self.kind {
            Kind::Exact => "exact",
            Kind::Pixelmatch => "pixelmatch",
            Kind::PixelmatchYiq => "pixelmatch-yiq",
            Kind::Perceptual => "perceptual",
            Kind::Ssim => "ssim",
            Kind::Psnr => "psnr",
        }
    }

    /// Whether the score is the share of pixels that pass. SSIM's and PSNR's are not.
    pub const fn is_counting(&self) -> bool {
        !matches!(self.kind, Kind::Ssim | Kind::Psnr)
    }

    #[doc(hidden)]
    pub const fn takes_options(&self) -> bool {
        matches!(self.kind, Kind::Pixelmatch | Kind::PixelmatchYiq)
    }

    pub(super) fn has_idle_options(&self) -> bool {
        !self.takes_options() && *self != Self::new(self.kind)
    }

    #[doc(hidden)]
    pub const fn kind(&self) -> Kind {
        self.kind
    }

    /// How many rows above and below a pixel bear on it, in an image of this size.
    #[doc(hidden)]
    pub fn reach(&self, width: usize, height: usize) -> usize {
        match self.kind {
            Kind::Exact | Kind::Psnr => 0,
            Kind::Pixelmatch | Kind::PixelmatchYiq => 2,
            Kind::Perceptual => super::perceptual::reach(width, height),
            Kind::Ssim => super::ssim::RADIUS,
        }
    }
}

impl FromStr for BuiltIn {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let wanted = name.trim().to_lowercase().replace('_', "-");
        Self::ALL.iter().copied().find(|metric| metric.name() == wanted).ok_or_else(|| {
            let mut names: Vec<_> = Self::ALL.iter().map(Self::name).collect();
            names.sort_by_key(|known| strsim::damerau_levenshtein(&wanted, known));
            Error::UnknownName { what: "metric", name: name.into(), nearest: names.join(", ") }
        })
    }
}

impl fmt::Display for BuiltIn {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
