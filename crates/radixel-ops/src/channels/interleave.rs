//! Frames as channels.

use radixel_graph::kernel::{Plane, Reads, Rows, Step};
use radixel_graph::{Error, Operation, Tolerance, exactly};
use radixel_plan::Desc;

const NAME: &str = "interleave";

/// Each few frames of one channel as the channels of one frame. It undoes [`Planar`](super::Planar): NCHW becomes NHWC.
///
/// ```
/// # use radixel::{Context, Depth, Desc, Interleave};
/// # let cx = Context::auto();
/// let planes = cx.upload(&[1_u8, 2, 3, 4], Desc::new(2, 1, 1, Depth::U8).with_batch(2))?;
/// assert_eq!(planes.apply(Interleave::channels(2))?.download::<u8>()?, [1, 3, 2, 4]);
/// # Ok::<(), radixel::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[must_use]
pub struct Interleave(usize);

impl Interleave {
    /// Into pixels of `count` channels, from 1 to 4.
    pub fn channels(count: usize) -> Self {
        Self(count)
    }

    fn output(self, input: Desc) -> Result<Desc, Error> {
        Error::check_shapes(NAME, [input, input.with_batch(1).with_channels(self.0)])?;
        if input.channels != 1 || !input.batch.is_multiple_of(self.0) {
            let needs = format!("one channel, and a multiple of {} frames", self.0);
            return Err(Error::Input { operation: NAME, got: input, needs });
        }
        Ok(input.with_channels(self.0).with_batch(input.batch / self.0))
    }
}

// SAFETY: the input has a frame for each plane that is read.
unsafe impl Operation for Interleave {
    fn name(&self) -> &str {
        NAME
    }

    fn outputs(&self, inputs: &[Desc]) -> Result<Vec<Desc>, Error> {
        let [input] = exactly(NAME, inputs)?;
        Ok(vec![self.output(input)?])
    }

    fn step(&self, _inputs: &[Desc]) -> Result<Option<Step>, Error> {
        let plane = |index| Plane { rows: Rows::Frame { index, count: self.0 }, ..Plane::whole(1) };
        let step = Step::new(NAME, "channels/interleave.cl", serde_json::Map::new());
        Ok(Some(Step { reads: Reads::Rows((0..self.0).map(plane).collect()), ..step }))
    }

    #[cfg(feature = "native")]
    fn native(&self, inputs: &[Desc]) -> radixel_graph::native::Compilation {
        super::native::interleave(self.output(inputs[0])?)
    }

    fn tolerance(&self, _has_floats: bool) -> Tolerance {
        Tolerance::Exact
    }
}
