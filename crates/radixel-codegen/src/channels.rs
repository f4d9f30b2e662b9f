//! Taking channels apart, and putting them together.

use radixel_plan::Desc;
use serde::Serialize;

use crate::Error;
use crate::fusion::Step;
use crate::per_pixel::{Plane, Rows};

/// An output for each channel, as OpenCV's `split`.
///
/// ```
/// # use radixel::{Context, Depth, Desc, Split};
/// # let cx = Context::auto();
/// let rgb = cx.upload(&[1_u8, 2, 3, 10, 20, 30], Desc::new(2, 1, 3, Depth::U8))?;
/// assert_eq!(cx.apply(Split::new(), [&rgb])?[2].download::<u8>()?, [3, 30]);
/// # Ok::<(), radixel::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[must_use]
pub struct Split;

/// The channels of all inputs in turn, as OpenCV's `merge`. They have one size and depth, and at
/// most four channels in all.
///
/// ```
/// # use radixel::{Context, Depth, Desc, Merge};
/// # let cx = Context::auto();
/// let rgb = cx.upload(&[10_u8, 20, 30], Desc::new(1, 1, 3, Depth::U8))?;
/// let alpha = cx.upload(&[255_u8], Desc::new(1, 1, 1, Depth::U8))?;
/// assert_eq!(cx.apply(Merge::new(), [&rgb, &alpha])?[0].download::<u8>()?, [10, 20, 30, 255]);
/// # Ok::<(), radixel::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[must_use]
pub struct Merge;

/// Each channel as a frame of its own. Packed, that is the NCHW layout of neural networks.
///
/// ```
/// # use radixel::{Context, Depth, Desc};
/// # let cx = Context::auto();
/// let rgb = cx.upload(&[1_u8, 2, 3, 10, 20, 30], Desc::new(2, 1, 3, Depth::U8))?;
/// let planes = rgb.planar()?;
/// assert_eq!(planes.desc(), Desc::new(2, 1, 1, Depth::U8).with_batch(3));
/// assert_eq!(planes.download::<u8>()?, [1, 10, 2, 20, 3, 30]);
/// # Ok::<(), radixel::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[must_use]
pub struct Planar;

/// One of the outputs of a [`Split`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Channel(pub usize);

#[derive(Serialize)]
struct Selection {
    /// The input and the channel of each channel.
    sources: Vec<[usize; 2]>,
}

impl Split {
    /// It has no options.
    pub fn new() -> Self {
        Self
    }

    pub(crate) fn outputs(&self, input: Desc) -> Result<Vec<Desc>, Error> {
        Error::check_shapes("split", [input])?;
        Ok(vec![input.with_channels(1); input.channels])
    }
}

impl Channel {
    pub(crate) fn step(self) -> Step {
        let step =
            Step::new("split", "channels/select.cl", Selection { sources: vec![[0, self.0]] });
        Step { labels: vec![self.0.to_string()], ..step }
    }
}

impl Merge {
    /// It has no options.
    pub fn new() -> Self {
        Self
    }

    pub(crate) fn output(&self, inputs: &[Desc]) -> Result<Desc, Error> {
        let operation = "merge";
        let &first = inputs.first().ok_or(Error::InputCount { operation, got: 0, needs: 1 })?;
        Error::check_shapes(operation, inputs.iter().copied())?;
        if let Some(&got) = inputs.iter().find(|input| input.with_channels(first.channels) != first)
        {
            return Err(Error::Input {
                operation,
                got,
                needs: format!("the size and depth of {first}"),
            });
        }
        let output = first.with_channels(inputs.iter().map(|input| input.channels).sum());
        Error::check_shapes(operation, [output]).map(|()| output)
    }

    pub(crate) fn step(inputs: &[Desc]) -> Step {
        let channels = |(index, input): (usize, &Desc)| {
            (0..input.channels).map(move |channel| [index, channel])
        };
        Step::new(
            "merge",
            "channels/select.cl",
            Selection { sources: inputs.iter().enumerate().flat_map(channels).collect() },
        )
    }
}

impl Planar {
    /// It has no options.
    pub fn new() -> Self {
        Self
    }

    /// Checks the input, and describes the output.
    #[doc(hidden)]
    pub fn output(&self, input: Desc) -> Result<Desc, Error> {
        let output = input.with_channels(1).with_batch(input.batch.saturating_mul(input.channels));
        Error::check_shapes("planar", [input, output]).map(|()| output)
    }

    pub(crate) fn step(input: Desc) -> Step {
        let plane =
            |index| Plane { rows: Rows::Frame { index, count: input.channels }, ..Plane::whole(1) };
        let step = Step::new("planar", "channels/planar.cl", Selection { sources: Vec::new() });
        Step { writes: Some((0..input.channels).map(plane).collect()), ..step }
    }
}
