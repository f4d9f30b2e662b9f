//! Canny's edges: the gradients, their ridges, and hysteresis along those.

#[cfg(feature = "native")]
mod native;
mod of_grey;

use radixel_graph::kernel::{Parameter, Step};
use radixel_graph::{Access, Error, Graph, GraphBuilder, Number, Operation, Tolerance, exactly};
use radixel_plan::{Constant, Depth, Desc};
use serde_json::json;

use self::of_grey::RidgesOfGrey;
use crate::border::Border;
use crate::compound::compound;
use crate::filter::Filter;
use crate::pointwise::check_input;
use crate::regions::{Connectivity, Forest, Purpose};

const NAME: &str = "canny";
/// Of 22.5° and 67.5°, times 2^15.
const TANGENTS: [u32; 2] = [13573, 79109];

/// OpenCV's `Canny`: 255 on the edges of an image of bytes, and 0 elsewhere. It blurs nothing first.
///
/// ```
/// # use radixel::{Canny, Context, Depth, Desc};
/// # let cx = Context::auto();
/// let step = cx.upload(&[10_u8, 10, 50, 200, 200].repeat(3), Desc::new(5, 3, 1, Depth::U8))?;
/// assert_eq!(step.apply(Canny::new(50.0, 150.0))?.download::<u8>()?, [0, 0, 255, 0, 0].repeat(3));
/// # Ok::<(), radixel::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[must_use]
pub struct Canny {
    thresholds: [Number; 2],
    gradients: Gradients,
    is_euclidean: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Gradients {
    Sobel(usize),
    Given,
}

impl Canny {
    /// An edge starts where the gradient is above the greater threshold, and goes on while it is above the lesser.
    pub fn new(low: f64, high: f64) -> Self {
        Self {
            thresholds: [low.into(), high.into()],
            gradients: Gradients::Sobel(3),
            is_euclidean: false,
        }
    }

    /// Of the Sobel filters: 3, which is the default, 5 or 7.
    pub fn aperture(self, size: usize) -> Self {
        Self { gradients: Gradients::Sobel(size), ..self }
    }

    /// It takes two inputs of i16: the gradients along x and along y.
    pub fn of_gradients(self) -> Self {
        Self { gradients: Gradients::Given, ..self }
    }

    /// A gradient's size is its length, and not |x| + |y|.
    pub fn euclidean(self) -> Self {
        Self { is_euclidean: true, ..self }
    }

    fn title(&self) -> &'static str {
        NAME
    }

    fn graph(&self, inputs: &[Desc]) -> Result<Graph, Error> {
        let refuse = |problem: String| Err(Error::Parameter { operation: NAME, problem });
        let scale = match self.gradients {
            Gradients::Sobel(size @ (3 | 5 | 7)) => scale_of(size),
            Gradients::Sobel(size) => {
                return refuse(format!("the aperture must be 3, 5 or 7, and not {size}"));
            }
            Gradients::Given => 1.0,
        };
        if self.thresholds.iter().any(|own| own.get().is_nan()) {
            return refuse("a threshold is NaN".into());
        }
        let [one, other] = self.thresholds.map(|own| {
            let level = (own.get() * scale).max(0.0);
            (if self.is_euclidean { level.min(i16::MAX.into()).powi(2) } else { level }) as u32
        });
        let mut builder = GraphBuilder::new();
        let first = builder.input();
        let ridges =
            Ridges { low: one.min(other), high: one.max(other), is_euclidean: self.is_euclidean };
        let ridges = if let Gradients::Sobel(size) = self.gradients {
            let [image] = exactly(NAME, inputs)?;
            check_input(NAME, image, image.with_depth(Depth::U8))?;
            if (size, image.channels) == (3, 1) {
                builder.add(RidgesOfGrey(ridges), [first])
            } else {
                let gradients = sobel_filters(size).map(|filter| builder.add(filter, [first]));
                builder.add(ridges, gradients)
            }
        } else {
            let second = builder.input();
            builder.add(ridges, [first, second])
        };
        let edges = builder.add(
            Forest { purpose: Purpose::Hysteresis, connectivity: Connectivity::Eight },
            [ridges],
        );
        Ok(builder.finish([edges]))
    }
}

compound!(Canny);

/// The widest filters would overflow i16.
fn scale_of(aperture: usize) -> f64 {
    if aperture == 7 { 1.0 / 16.0 } else { 1.0 }
}

/// Across and down.
fn sobel_filters(aperture: usize) -> [Filter; 2] {
    [Filter::sobel(1, 0, aperture), Filter::sobel(0, 1, aperture)]
        .map(|own| own.scale(scale_of(aperture)).depth(Depth::I16).border(Border::Replicate))
}

/// Where a gradient is greater than its two neighbours along itself: 2 above `high`, and 1 above `low`. Elsewhere it is 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Ridges {
    low: u32,
    high: u32,
    /// The thresholds are then squares.
    is_euclidean: bool,
}

// SAFETY: `outputs` checks that the inputs are alike, and both forms read only within them.
unsafe impl Operation for Ridges {
    fn name(&self) -> &str {
        NAME
    }

    fn outputs(&self, inputs: &[Desc]) -> Result<Vec<Desc>, Error> {
        let [across, down] = exactly(NAME, inputs)?;
        Error::check_shapes(NAME, [across])?;
        [across, down]
            .into_iter()
            .try_for_each(|own| check_input(NAME, own, across.with_depth(Depth::I16)))?;
        Ok(vec![across.with_channels(1).with_depth(Depth::U8)])
    }

    fn step(&self, inputs: &[Desc]) -> Result<Option<Step>, Error> {
        let limits = [
            inputs[0].width as i32,
            inputs[0].height as i32,
            self.low.cast_signed(),
            self.high.cast_signed(),
        ];
        Ok(Some(Step {
            labels: self.is_euclidean.then(|| "euclidean".into()).into_iter().collect(),
            variants: vec![("EUCLIDEAN", self.is_euclidean)],
            parameters: vec![("limits", Parameter::Constant(Constant::Int4(limits)))],
            ..Step::new("canny_ridges", "canny/ridges.cl", json!({ "tangents": TANGENTS }))
        }))
    }

    fn access(&self, _inputs: &[Desc], _index: usize) -> Result<Access, Error> {
        Ok(Access::Window([1, 1]))
    }

    #[cfg(feature = "native")]
    fn native(&self, inputs: &[Desc]) -> radixel_graph::native::Compilation {
        native::ridges(*self, inputs[0], self.outputs(inputs)?[0])
    }

    fn tolerance(&self, _has_floats: bool) -> Tolerance {
        Tolerance::Exact
    }
}
