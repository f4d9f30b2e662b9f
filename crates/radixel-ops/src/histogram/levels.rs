//! What follows from the count of each level of a grey image: an equalised image, and a threshold's level.

use radixel_graph::{Error, Graph, GraphBuilder};
use radixel_plan::{Depth, Desc};

use super::count::{Binning, Count};
use super::summary::Summary;
use crate::arithmetic::Threshold;
use crate::compound::compound;
use crate::lut::Lut;
use crate::mask;

/// OpenCV's `equalizeHist`, for one channel of u8 or u16. A flat image stays as it is.
///
/// ```
/// # use radixel::{Context, Depth, Desc, Equalize};
/// # let cx = Context::auto();
/// let row = cx.upload(&[100_u8, 101, 102, 103], Desc::new(4, 1, 1, Depth::U8))?;
/// assert_eq!(row.apply(Equalize::new())?.download::<u8>()?, [0, 85, 170, 255]);
/// # Ok::<(), radixel::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[must_use]
pub struct Equalize;

/// The level that parts one channel of u8 or u16 into dark and bright, as an f32 for each frame.
///
/// ```
/// # use radixel::{AutoLevel, Context, Depth, Desc, Threshold};
/// # let cx = Context::auto();
/// let row = cx.upload(&[10_u8, 30, 180, 200], Desc::new(4, 1, 1, Depth::U8))?;
/// assert_eq!(row.apply(AutoLevel::Otsu)?.download::<f32>()?, [30.0]);
/// let mask = row.apply(AutoLevel::Otsu.apply(Threshold::binary(0.0, 255.0)))?;
/// assert_eq!(mask.download::<u8>()?, [0, 0, 255, 255]);
/// # Ok::<(), radixel::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[must_use]
pub enum AutoLevel {
    /// The first that has the greatest variance between the two classes. For a flat image it is 0.
    Otsu,
    /// At the foot of a histogram's one peak, on the side of its longer tail.
    Triangle,
}

pub(super) fn grey_image(operation: &'static str, inputs: &[Desc]) -> Result<Desc, Error> {
    let image = mask::image_of(operation, inputs, false)?;
    if image.channels > 1 || !matches!(image.depth, Depth::U8 | Depth::U16) {
        return Err(Error::Input {
            operation,
            got: image,
            needs: "one channel of u8 or u16".into(),
        });
    }
    Ok(image)
}

/// `apply`, with the image and what `find` makes of it as its inputs.
pub(super) fn applied(find: impl Into<Graph>, apply: impl Into<Graph>) -> Graph {
    let mut builder = GraphBuilder::new();
    let image = builder.input();
    let found = builder.add(find, [image]);
    let result = builder.add(apply, [image, found]);
    builder.finish([result])
}

fn summary_of_levels(
    operation: &'static str,
    inputs: &[Desc],
    summary: Summary,
) -> Result<Graph, Error> {
    grey_image(operation, inputs)?;
    Ok(Graph::from(Count::of_frames(Binning::Levels(0), false)).then(summary))
}

impl Equalize {
    /// It has no options.
    pub fn new() -> Self {
        Self
    }

    fn title(&self) -> &'static str {
        "equalize"
    }

    fn graph(&self, inputs: &[Desc]) -> Result<Graph, Error> {
        Ok(applied(summary_of_levels(self.title(), inputs, Summary::Equalize)?, Lut::of_input()))
    }
}

impl AutoLevel {
    /// `threshold`, at each frame's level in place of its own. Nothing visits the host.
    pub fn apply(self, threshold: Threshold) -> Graph {
        applied(self, threshold.level_of_input())
    }

    fn title(&self) -> &'static str {
        if *self == Self::Otsu { "otsu" } else { "triangle" }
    }

    fn graph(&self, inputs: &[Desc]) -> Result<Graph, Error> {
        summary_of_levels(
            self.title(),
            inputs,
            if *self == Self::Otsu { Summary::Otsu } else { Summary::Triangle },
        )
    }
}

compound!(Equalize);
compound!(AutoLevel);
