//! Crops and flips.

#[cfg(feature = "native")]
mod native;

use radixel_graph::kernel::{Parameter, Step};
use radixel_graph::{Access, Error, Operation, Tolerance, exactly};
use radixel_plan::{Constant, Desc, Layout, Rect};
use serde::Serialize;

/// A rectangle of each frame, as an image of its own. Outside a graph, a cropped view spares the copy.
///
/// ```
/// # use radixel::{Context, Crop, Depth, Desc, Rect};
/// # let cx = Context::auto();
/// let image = cx.upload(&[1_u8, 2, 3, 4, 5, 6], Desc::new(3, 2, 1, Depth::U8))?;
/// let corner = image.apply(Crop::to(Rect::new(1, 1, 2, 1)))?;
/// assert_eq!(corner.download::<u8>()?, [5, 6]);
/// # Ok::<(), radixel::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[must_use]
pub struct Crop(Rect);

/// A mirror image, as OpenCV's `flip`.
///
/// ```
/// # use radixel::{Context, Depth, Desc, Flip};
/// # let cx = Context::auto();
/// let image = cx.upload(&[1_u8, 2, 3, 4], Desc::new(2, 2, 1, Depth::U8))?;
/// assert_eq!(image.flip(Flip::vertical())?.download::<u8>()?, [3, 4, 1, 2]);
/// # Ok::<(), radixel::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[must_use]
pub struct Flip([bool; 2]);

/// Either operation, checked against its input. Both back ends start from it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Walk {
    pub output: Desc,
    /// The column and the row of the pixel that comes first.
    pub first: [usize; 2],
    /// Whether columns, and rows, run backwards from it.
    pub is_reversed: [bool; 2],
}

impl Crop {
    /// `rect` must lie inside the input.
    pub fn to(rect: Rect) -> Self {
        Self(rect)
    }

    pub(crate) fn resolve(&self, input: Desc) -> Result<Walk, Error> {
        let cropped = input.validate().and_then(|()| Layout::packed(input).crop(input, self.0));
        let (output, _) = cropped.map_err(|problem| Error::Shape { operation: "crop", problem })?;
        Ok(Walk { output, first: [self.0.x, self.0.y], is_reversed: [false; 2] })
    }
}

impl Flip {
    /// Left and right change places.
    pub fn horizontal() -> Self {
        Self([true, false])
    }

    /// Top and bottom do.
    pub fn vertical() -> Self {
        Self([false, true])
    }

    /// Both do, which is half a turn.
    pub fn both() -> Self {
        Self([true; 2])
    }

    pub(crate) fn resolve(&self, input: Desc) -> Result<Walk, Error> {
        Error::check_shapes("flip", [input])?;
        let first =
            [0, 1].map(|axis| if self.0[axis] { [input.width, input.height][axis] - 1 } else { 0 });
        Ok(Walk { output: input, first, is_reversed: self.0 })
    }
}

#[derive(Serialize)]
struct Context {}

impl Walk {
    fn access(self) -> Access {
        let ([_, top], [_, is_upwards]) = (self.first, self.is_reversed);
        if is_upwards {
            return Access::anywhere(1.0);
        }
        Access::downwards(1.0, move |y| top + y..top + y + 1)
    }

    pub(crate) fn step(self, name: &'static str) -> Step {
        let ([x, y], [across, down]) = (
            self.first.map(|at| at as i32),
            self.is_reversed.map(|back| if back { -1 } else { 1 }),
        );
        Step {
            parameters: vec![("walk", Parameter::Constant(Constant::Int4([x, y, across, down])))],
            keeps_neighbours: true,
            ..Step::new(name, "geometry/walk.cl", Context {})
        }
    }
}

// SAFETY: `resolve` refuses a rectangle that leaves the input.
unsafe impl Operation for Crop {
    fn name(&self) -> &str {
        "crop"
    }

    fn outputs(&self, inputs: &[Desc]) -> Result<Vec<Desc>, Error> {
        let [input] = exactly("crop", inputs)?;
        Ok(vec![self.resolve(input)?.output])
    }

    fn step(&self, inputs: &[Desc]) -> Result<Option<Step>, Error> {
        Ok(Some(self.resolve(inputs[0])?.step("crop")))
    }

    fn access(&self, inputs: &[Desc], _index: usize) -> Result<Access, Error> {
        Ok(self.resolve(inputs[0])?.access())
    }

    #[cfg(feature = "native")]
    fn native(&self, inputs: &[Desc]) -> radixel_graph::native::Compilation {
        native::compile(self.resolve(inputs[0])?)
    }

    fn tolerance(&self, _has_floats: bool) -> Tolerance {
        Tolerance::Exact
    }
}

// SAFETY: it walks the input's own pixels, from one of its corners.
unsafe impl Operation for Flip {
    fn name(&self) -> &str {
        "flip"
    }

    fn outputs(&self, inputs: &[Desc]) -> Result<Vec<Desc>, Error> {
        let [input] = exactly("flip", inputs)?;
        Ok(vec![self.resolve(input)?.output])
    }

    fn step(&self, inputs: &[Desc]) -> Result<Option<Step>, Error> {
        Ok(Some(self.resolve(inputs[0])?.step("flip")))
    }

    fn access(&self, inputs: &[Desc], _index: usize) -> Result<Access, Error> {
        Ok(self.resolve(inputs[0])?.access())
    }

    #[cfg(feature = "native")]
    fn native(&self, inputs: &[Desc]) -> radixel_graph::native::Compilation {
        native::compile(self.resolve(inputs[0])?)
    }

    fn tolerance(&self, _has_floats: bool) -> Tolerance {
        Tolerance::Exact
    }
}
