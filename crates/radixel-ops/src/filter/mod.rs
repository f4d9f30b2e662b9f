//! Linear filters. `resolve.rs` finds their taps, and this file chooses their passes.

mod by_fft;
mod dot_products;
mod exact_sums;
mod form;
mod guard;
#[cfg(feature = "native")]
mod native;
mod operation;
mod resolve;
mod stencil;
pub(crate) mod taps;
mod tiled;
mod window_sum;

pub use form::Taps;
use guard::Guard;
pub use operation::Filter;
use radixel_graph::kernel::{Bound, FusionPoints, Lowering, PlanBuilder, int4, real4, signed_int4};
use radixel_graph::{Access, Error, Operation};
use radixel_plan::{Argument, Desc};

use self::tiled::Weights;
use crate::border::Border;
use crate::convolve;
use crate::dft::Launcher;
pub use resolve::Filtering;
use resolve::{Arithmetic, FftUse};
use stencil::{Product, Stencil, Term};
pub(crate) use taps::gaussian as gaussian_taps;

const NAME: &str = "filter";
/// A larger separable filter takes two passes, unless f32 cannot carry its sums between them.
const ONE_PASS_SIZE: usize = 21;
/// A larger tile of f64 would not fit 32 KB.
const ONE_PASS_SIZE_IN_F64: usize = 15;

/// One launch's images, and how it reads and finishes them.
#[derive(Clone, Copy)]
struct Pass<'a> {
    filtering: &'a Filtering,
    from: Bound,
    to: Bound,
    anchor: [isize; 2],
    /// Whether it scales, adds the delta and rounds.
    is_last: bool,
    /// If an FFT has written its results, and it only mends those that cannot be trusted.
    peaks: Option<guard::Peaks>,
}

impl Pass<'_> {
    /// The parameters that end both kernels' lists.
    fn arguments(self, outputs: usize, [across, down]: [usize; 2]) -> [Argument; 5] {
        let Filtering { border, border_value, scale, delta, arithmetic, .. } = *self.filtering;
        let finish = if self.is_last { [scale, delta, 0.0, 0.0] } else { [1.0, 0.0, 0.0, 0.0] };
        [
            self.from.margins(),
            int4([self.from.desc.width, self.from.desc.height, outputs, border as usize]),
            signed_int4([across as isize, down as isize, self.anchor[0], self.anchor[1]]),
            real4(border_value, arithmetic.float()),
            real4(finish, arithmetic.float()),
        ]
    }

    /// Two passes, by way of floats of that size. The first reads all that lies beyond the edges.
    fn split(self, builder: &mut PlanBuilder, width: usize, height: usize) -> [Self; 2] {
        let between = builder.scratch(
            self.from.desc.with_size(width, height).with_depth(self.filtering.arithmetic.float()),
        );
        [
            Self { to: between, is_last: false, ..self },
            Self { from: between, anchor: [0, 0], ..self },
        ]
    }
}

impl Filtering {
    fn takes_one_pass(&self) -> bool {
        let most = if self.arithmetic == Arithmetic::Double {
            ONE_PASS_SIZE_IN_F64
        } else {
            ONE_PASS_SIZE
        };
        self.size[0].max(self.size[1]) <= most || self.arithmetic.is_whole()
    }
}

/// The tiled kernel has them. Its work-items hold four values, which must be whole pixels to store.
pub(crate) fn fusion_points(filtering: &Filtering) -> FusionPoints {
    let is_tiled = filtering.by_fft().is_none()
        && (filtering.taps != Taps::Ones || filtering.takes_one_pass());
    FusionPoints { loads: is_tiled.into(), stores: is_tiled && filtering.output.channels != 3 }
}

pub(crate) fn launch(filtering: &Filtering, launcher: &mut Launcher<'_>) -> Result<(), Error> {
    let guard = filtering.guard();
    if let Some(convolution) = filtering.by_fft() {
        convolve::launch(&convolution, launcher)?;
        if guard.is_none() {
            return Ok(());
        }
    }
    let Filtering {
        input: Desc { width, height, .. }, size: size @ [across, down], anchor, ..
    } = *filtering;
    let (builder, target) = (&mut launcher.builder, launcher.target);
    let (from, to) = (builder.inputs[0], builder.outputs[0]);
    let mut pass = Pass { filtering, from, to, anchor, is_last: true, peaks: None };
    pass.peaks = guard.map(|guard| guard.launch(builder, pass, target)).transpose()?;
    let takes_one_pass = filtering.takes_one_pass();
    match &filtering.taps {
        Taps::Full(taps) => tiled::launch(builder, pass, size, Weights::Full(taps), target)?,
        Taps::Input => {
            let taps = builder.inputs[1];
            tiled::launch(builder, pass, size, Weights::Input(taps), target)?;
        }
        Taps::Separable { row, column } if takes_one_pass => {
            tiled::launch(builder, pass, size, Weights::Separable(row, column), target)?;
        }
        Taps::Separable { row, column } => {
            let [first, second] = pass.split(builder, width, height + down - 1);
            tiled::launch(builder, first, [across, 1], Weights::Full(row), target)?;
            tiled::launch(builder, second, [1, down], Weights::Full(column), target)?;
        }
        Taps::Ones if takes_one_pass => {
            let ones = [1.0; ONE_PASS_SIZE];
            tiled::launch(
                builder,
                pass,
                size,
                Weights::Separable(&ones[..across], &ones[..down]),
                target,
            )?;
        }
        Taps::Ones => {
            let [first, second] = pass.split(builder, height, width + across - 1);
            window_sum::launch(builder, first, down, target)?;
            window_sum::launch(builder, second, across, target)?;
        }
    }
    Ok(())
}

// SAFETY: windows read beyond the image only through a border, or within a view's validated margins.
unsafe impl Operation for Filter {
    fn name(&self) -> &str {
        NAME
    }

    fn outputs(&self, inputs: &[Desc]) -> Result<Vec<Desc>, Error> {
        Ok(vec![self.resolve(inputs)?.output])
    }

    fn launch(&self, inputs: &[Desc], lowering: Lowering<'_>) -> Result<(), Error> {
        launch(&self.resolve(inputs)?, &mut Launcher::new(lowering))
    }

    fn fusion_points(&self, inputs: &[Desc]) -> Result<FusionPoints, Error> {
        Ok(fusion_points(&self.resolve(inputs)?))
    }

    fn access(&self, inputs: &[Desc], index: usize) -> Result<Access, Error> {
        let Filtering { size, anchor, border, .. } = self.resolve(inputs)?;
        if index > 0 || border == Border::Wrap {
            return Ok(Access::Whole);
        }
        // A reflection brings what lies beyond one side of the window to the other.
        let radius = |axis: usize| {
            anchor[axis].unsigned_abs().max(anchor[axis].abs_diff(size[axis] as isize - 1))
        };
        Ok(Access::Window([0, 1].map(radius)))
    }

    #[cfg(feature = "native")]
    fn native(&self, inputs: &[Desc]) -> radixel_graph::native::Compilation {
        native::compile(self.resolve(inputs)?)
    }
}
