//! What a phase correlation finds.

use crate::{Filter, VolumeFilter};

/// How far one image lies from another, in pixels.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Registration {
    /// To the right.
    pub dx: f64,
    /// Down.
    pub dy: f64,
    /// In frames, between volumes. Otherwise it is 0.
    pub dz: f64,
    /// 1 for a pure shift, and near 0 for unrelated or flat images.
    pub response: f64,
}

impl Registration {
    /// Of a pixel of three values, or of four between volumes.
    pub(crate) fn of(pixel: &[f32]) -> Self {
        let dz = if pixel.len() == 4 { pixel[2] } else { 0.0 };
        let [dx, dy, dz, response] =
            [pixel[0], pixel[1], dz, pixel[pixel.len() - 1]].map(f64::from);
        Self { dx, dy, dz, response }
    }

    /// The filter that moves the second image back onto the first.
    pub fn alignment(&self) -> Filter {
        Filter::shift(-self.dx, -self.dy)
    }

    /// The same for a volume.
    pub fn volume_alignment(&self) -> VolumeFilter {
        VolumeFilter::shift([-self.dx, -self.dy, -self.dz])
    }
}
