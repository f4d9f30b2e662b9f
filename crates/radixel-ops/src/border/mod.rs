//! What lies beyond an image's edges. `common/border.cl` has the same rules, in the same order.

#[cfg(feature = "native")]
pub(crate) mod native;

/// What a filter reads beyond the edges of `abcd`. Reflecting and wrapping repeat as far as needed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize)]
#[non_exhaustive]
pub enum Border {
    /// `00|abcd|00`, or another [value](crate::filter::Filter::border_value).
    Constant,
    /// `aa|abcd|dd`
    Replicate,
    /// `ba|abcd|dc`
    Reflect,
    /// `cb|abcd|cb`
    Reflect101,
    /// `cd|abcd|ab`
    Wrap,
}

impl Border {
    /// Where coordinate `at` comes from on an axis of `length`, unless it is the constant.
    #[inline]
    pub(crate) fn locate(self, at: isize, length: usize) -> Option<usize> {
        let length = length as isize;
        let period = match self {
            _ if (0..length).contains(&at) => return Some(at as usize),
            Self::Constant => return None,
            Self::Replicate => return Some(at.clamp(0, length - 1) as usize),
            Self::Reflect => 2 * length,
            Self::Reflect101 => (2 * length - 2).max(1),
            Self::Wrap => length,
        };
        // Near the image, that needs no division.
        let phase = if at < 0 { at + period } else { at };
        let phase = if (0..period).contains(&phase) { phase } else { at.rem_euclid(period) };
        Some(if phase < length {
            phase
        } else {
            period - phase - isize::from(self == Self::Reflect)
        } as usize)
    }
}
