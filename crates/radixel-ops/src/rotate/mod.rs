//! Quarter turns.

use radixel_graph::{Error, Graph, Operation, exactly};
use radixel_plan::Desc;

use crate::geometry::Flip;
use crate::transpose::Transpose;

const NAME: &str = "rotate";

/// A turn by a multiple of 90°, as OpenCV's `rotate`.
///
/// ```
/// # use radixel::{Context, Depth, Desc, Rotate};
/// # let cx = Context::auto();
/// let image = cx.upload(&[1_u8, 2, 3, 4], Desc::new(2, 2, 1, Depth::U8))?;
/// assert_eq!(image.apply(Rotate::Clockwise)?.download::<u8>()?, [3, 1, 4, 2]);
/// # Ok::<(), radixel::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[must_use]
pub enum Rotate {
    /// By 90°: the left column becomes the top row.
    Clockwise,
    /// By 180°.
    Half,
    /// By 270°: the right column becomes the top row.
    Counterclockwise,
}

// SAFETY: it has no code of its own.
unsafe impl Operation for Rotate {
    fn name(&self) -> &str {
        NAME
    }

    fn outputs(&self, inputs: &[Desc]) -> Result<Vec<Desc>, Error> {
        let [input] = exactly(NAME, inputs)?;
        Error::check_shapes(NAME, [input])?;
        Ok(vec![if *self == Self::Half {
            input
        } else {
            input.with_size(input.height, input.width)
        }])
    }

    fn expand(&self, _inputs: &[Desc]) -> Result<Option<Graph>, Error> {
        // A vertical flip is a plain copy of each row, and so the quicker one.
        Ok(Some(match self {
            Self::Clockwise => Graph::from(Flip::vertical()).then(Transpose::new()),
            Self::Half => Flip::both().into(),
            Self::Counterclockwise => Graph::from(Transpose::new()).then(Flip::vertical()),
        }))
    }
}
