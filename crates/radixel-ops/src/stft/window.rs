//! The usual windows of spectral analysis.

use std::f64::consts::TAU;

/// A window that is a sum of cosines.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum SignalWindow {
    /// All ones. It resolves best, and leaks most.
    Rectangular,
    /// A raised cosine.
    #[default]
    Hann,
    /// The same on a pedestal, which lowers its nearest side lobe.
    Hamming,
    /// Its side lobes are 58 dB down.
    Blackman,
    /// Its side lobes are 92 dB down.
    BlackmanHarris,
    /// A tone between two bins keeps its level.
    FlatTop,
}

impl SignalWindow {
    /// Over a period of that length, as scipy's `get_window` gives them.
    pub fn weights(self, length: usize) -> Vec<f64> {
        let terms: &[f64] = match self {
            _ if length == 1 => &[1.0],
            Self::Rectangular => &[1.0],
            Self::Hann => &[0.5, -0.5],
            Self::Hamming => &[0.54, -0.46],
            Self::Blackman => &[0.42, -0.5, 0.08],
            Self::BlackmanHarris => &[0.35875, -0.48829, 0.14128, -0.01168],
            Self::FlatTop => &[0.21557895, -0.41663158, 0.277263158, -0.083578947, 0.006947368],
        };
        let weight = |at: usize| {
            let angle = TAU * at as f64 / length as f64;
            (0..).zip(terms).map(|(order, term)| term * (f64::from(order) * angle).cos()).sum()
        };
        (0..length).map(weight).collect()
    }
}
