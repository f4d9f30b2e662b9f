//! The connected regions of a mask: their labels and figures, and what is kept or filled by them.

mod forest;
mod hysteresis;
mod measure;
#[cfg(feature = "native")]
mod native;

use radixel_graph::{Error, Graph};
use radixel_plan::Desc;

pub(crate) use self::forest::{Forest, Purpose};
pub use self::measure::MeasureLabels;
use crate::compound::compound;

/// Which pixels touch.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Connectivity {
    /// Those that share a side.
    Four,
    /// Those that share a side or a corner.
    #[default]
    Eight,
}

/// OpenCV's `connectedComponents`, with its numbering. It takes one channel of bytes, of at most 2^30 pixels.
///
/// Its first output is i32: 0 where the mask is zero, and elsewhere a label from 1. Its second is one i32 for each frame: the
/// last label.
///
/// ```
/// # use radixel::{Label, Connectivity, Context, Depth, Desc};
/// # let cx = Context::auto();
/// let mask = cx.upload(&[9_u8, 0, 9, 0, 9, 9], Desc::new(3, 2, 1, Depth::U8))?;
/// let found = cx.apply(Label::new(Connectivity::Four), [&mask])?;
/// assert_eq!(found[0].download::<i32>()?, [1, 0, 2, 0, 2, 2]);
/// assert_eq!(found[1].download::<i32>()?, [2]);
/// # Ok::<(), radixel::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[must_use]
pub struct Label {
    connectivity: Connectivity,
    by_blocks: bool,
}

impl Label {
    /// With four neighbours, labels follow each one's first pixel. With eight, they follow its first block of 2×2.
    pub fn new(connectivity: Connectivity) -> Self {
        Self { connectivity, by_blocks: connectivity == Connectivity::Eight }
    }

    /// By each one's first pixel in any case, as with OpenCV's `CCL_SAUF`.
    pub fn in_raster_order(self) -> Self {
        Self { by_blocks: false, ..self }
    }

    fn title(&self) -> &'static str {
        "components"
    }

    fn graph(&self, _inputs: &[Desc]) -> Result<Graph, Error> {
        let purpose = Purpose::Labels { by_blocks: self.by_blocks };
        Ok(Forest { purpose, connectivity: self.connectivity }.into())
    }
}

compound!(Label);

/// 255 in the connected components of a mask that are large enough, and 0 elsewhere.
///
/// ```
/// # use radixel::{Connectivity, Context, Depth, Desc, RemoveSmall};
/// # let cx = Context::auto();
/// let mask = cx.upload(&[1_u8, 0, 1, 1], Desc::new(4, 1, 1, Depth::U8))?;
/// assert_eq!(mask.apply(RemoveSmall::below(2, Connectivity::Eight))?.download::<u8>()?, [0, 0, 255, 255]);
/// # Ok::<(), radixel::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[must_use]
pub struct RemoveSmall(Forest);

impl RemoveSmall {
    /// Those of fewer than `least_area` pixels go.
    pub fn below(least_area: usize, connectivity: Connectivity) -> Self {
        let least_area = least_area.try_into().unwrap_or(i32::MAX);
        Self(Forest { purpose: Purpose::RemovesSmall { least_area }, connectivity })
    }

    fn title(&self) -> &'static str {
        self.0.title()
    }

    fn graph(&self, _inputs: &[Desc]) -> Result<Graph, Error> {
        Ok(self.0.into())
    }
}

compound!(RemoveSmall);

/// 255 where a mask is not zero, and in the zeros that have no way to its edge, as scipy's `binary_fill_holes`.
///
/// ```
/// # use radixel::{Connectivity, Context, Depth, Desc, FillHoles};
/// # let cx = Context::auto();
/// let ring = cx.upload(&[0_u8, 1, 0, 1, 0, 1, 0, 1, 0], Desc::new(3, 3, 1, Depth::U8))?;
/// assert_eq!(ring.apply(FillHoles::of(Connectivity::Eight))?.download::<u8>()?[3..7], [255, 255, 255, 0]);
/// # Ok::<(), radixel::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[must_use]
pub struct FillHoles(Forest);

impl FillHoles {
    /// Of shapes with that connectivity. The zeros have the other one.
    pub fn of(shapes: Connectivity) -> Self {
        let connectivity =
            if shapes == Connectivity::Eight { Connectivity::Four } else { Connectivity::Eight };
        Self(Forest { purpose: Purpose::FillsHoles, connectivity })
    }

    fn title(&self) -> &'static str {
        self.0.title()
    }

    fn graph(&self, _inputs: &[Desc]) -> Result<Graph, Error> {
        Ok(self.0.into())
    }
}

compound!(FillHoles);
