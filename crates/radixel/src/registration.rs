//! What a phase correlation finds.

use crate::Filter;

/// How far one image lies from another, in pixels.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Registration {
    /// To the right.
    pub dx: f64,
    /// Down.
    pub dy: f64,
    /// 1 for a pure shift, and near 0 for unrelated or flat images.
    pub response: f64,
}

impl Registration {
    pub(crate) fn of(pixel: [f32; 3]) -> Self {
        let [dx, dy, response] = pixel.map(f64::from);
        Self { dx, dy, response }
    }

    /// The filter that moves the second image back onto the first.
    pub fn alignment(&self) -> Filter {
        Filter::shift(-self.dx, -self.dy)
    }
}
