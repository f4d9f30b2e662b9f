//! The axes and spacing of a microscope's stack.

use std::ops::Range;

/// How the frames of a TIFF are ordered and spaced.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Stack {
    /// How the file describes it, and how an output will.
    pub convention: Convention,
    /// Each axis's letter and length, slowest first: `T` for time, `Z` for depth and `C` for channels.
    /// The lengths multiply to the count of frames. It is empty if the order is not known.
    pub axes: Vec<(char, usize)>,
    /// From one `Z` to the next.
    pub slice_spacing: Option<Quantity>,
    /// From one `T` to the next.
    pub interval: Option<Quantity>,
    /// One for each `C`, or none.
    pub channel_names: Vec<String>,
    /// ImageJ's settings for display that do not depend on the values, such as `mode=composite`.
    pub(crate) display_settings: Vec<String>,
}

/// The ways of describing a stack in a TIFF.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Convention {
    /// Lines of `key=value`. Its axes are `T`, `Z` and `C`, in that order.
    #[default]
    ImageJ,
    /// OME-XML. Its axes are those three, in any order.
    Ome,
    /// tifffile's JSON. It has any axes, and no spacing.
    Tifffile,
}

/// A length or a time.
#[derive(Clone, Debug, PartialEq)]
pub struct Quantity {
    /// How many units.
    pub value: f64,
    /// As the file spells it.
    pub unit: String,
}

impl Quantity {
    pub(crate) fn parse(value: Option<&str>, unit: &str) -> Option<Self> {
        let value: f64 = value?.trim().parse().ok()?;
        value.is_finite().then(|| Self { value, unit: unit.into() })
    }
}

impl Stack {
    /// The length of an axis, which is 1 if there is none of that letter.
    pub fn len_of(&self, axis: char) -> usize {
        self.axes.iter().find(|(own, _)| *own == axis).map_or(1, |(_, len)| *len)
    }

    /// How many frames the axes describe.
    pub(crate) fn frame_count(&self) -> usize {
        self.axes.iter().fold(1, |frames, (_, len)| frames.saturating_mul(*len))
    }

    /// The stack of only these frames. Its axes are unknown unless they form a block of it.
    pub(crate) fn select(&self, frames: Range<usize>) -> Self {
        let mut selected = self.clone();
        let (mut step, last) = (self.frame_count(), frames.end - 1);
        for (axis, len) in &mut selected.axes {
            step /= *len;
            let (from, to) = (frames.start / step % *len, last / step % *len);
            *len = (to + 1).saturating_sub(from);
            if *axis == 'C' {
                selected.channel_names = self.channel_names.get(from..=to).unwrap_or(&[]).into();
            }
        }
        if selected.frame_count() != frames.len() {
            selected.forget_axes();
        }
        selected.axes.retain(|&(_, len)| len > 1);
        selected
    }

    /// For when the channels of each frame have become so many frames.
    #[doc(hidden)]
    pub fn split_channels(&mut self, channels: usize) {
        match self.axes.iter().position(|(axis, _)| *axis == 'C') {
            _ if channels == 1 => return,
            None => self.axes.push(('C', channels)),
            Some(last) if last + 1 == self.axes.len() => self.axes[last].1 *= channels,
            Some(_) => self.forget_axes(),
        }
        self.channel_names.clear();
    }

    /// For when each so many frames have become the channels of one.
    #[doc(hidden)]
    pub fn join_channels(&mut self, channels: usize) {
        match self.axes.last_mut() {
            Some(&mut ('C', length)) if length == channels => _ = self.axes.pop(),
            Some(('C', length)) if length.is_multiple_of(channels) => *length /= channels,
            _ => self.forget_axes(),
        }
        self.channel_names.clear();
    }

    pub(crate) fn forget_axes(&mut self) {
        (self.axes, self.channel_names) = Default::default();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_selection_keeps_the_axes_only_if_it_is_a_block() {
        let stack = Stack {
            axes: vec![('T', 4), ('Z', 3), ('C', 2)],
            channel_names: vec!["DAPI".into(), "GFP".into()],
            ..Stack::default()
        };
        assert_eq!(stack.select(0..24), stack);
        assert_eq!(stack.select(6..18).axes, [('T', 2), ('Z', 3), ('C', 2)]);
        assert_eq!(stack.select(8..12).axes, [('Z', 2), ('C', 2)]);
        assert_eq!(stack.select(9..10).channel_names, ["GFP"]);
        for ragged in [0..3, 1..3, 4..8, 2..14, 0..8] {
            assert_eq!(stack.select(ragged.clone()).axes, [], "{ragged:?}");
        }
    }
}
