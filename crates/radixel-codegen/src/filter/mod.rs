//! Linear filters. `resolve.rs` finds their taps, and this file chooses their passes.

mod border;
mod by_fft;
mod form;
mod operation;
mod resolve;
mod stencil;
mod taps;
mod tiled;
mod window_sum;

pub use border::Border;
pub use form::Taps;
pub use operation::Filter;
use radixel_plan::{Argument, Constant, Depth, Desc, Plan, Target};
pub use resolve::{Arithmetic, Filtering};
pub use stencil::{Product, Stencil, Term};

use self::tiled::Weights;
use crate::Error;
use crate::plan_builder::{Bound, PlanBuilder, int4, signed_int4};

const NAME: &str = "filter";
/// A larger separable filter takes two passes, unless f32 cannot carry its sums between them.
const ONE_PASS_SIZE: usize = 21;

/// One launch's images, and how it reads and finishes them.
#[derive(Clone, Copy)]
struct Pass<'a> {
    filtering: &'a Filtering,
    from: Bound,
    to: Bound,
    anchor: [isize; 2],
    /// Whether it scales, adds the delta and rounds.
    is_last: bool,
}

impl Pass<'_> {
    /// The parameters that end both kernels' lists.
    fn arguments(self, outputs: usize, [across, down]: [usize; 2]) -> [Argument; 5] {
        let Filtering { border, border_value, scale, delta, .. } = *self.filtering;
        let finish = if self.is_last { [scale, delta, 0.0, 0.0] } else { [1.0, 0.0, 0.0, 0.0] };
        [
            Argument::Margins(self.from.slot),
            int4([self.from.desc.width, self.from.desc.height, outputs, border as usize]),
            signed_int4([across as isize, down as isize, self.anchor[0], self.anchor[1]]),
            Argument::Constant(Constant::Float4(border_value)),
            Argument::Constant(Constant::Float4(finish)),
        ]
    }

    /// Two passes, by way of floats of that size. The first reads all that lies beyond the edges.
    fn split(self, builder: &mut PlanBuilder, width: usize, height: usize) -> [Self; 2] {
        let between =
            builder.scratch(self.from.desc.with_size(width, height).with_depth(Depth::F32));
        [
            Self { to: between, is_last: false, ..self },
            Self { from: between, anchor: [0, 0], ..self },
        ]
    }
}

pub(crate) fn plan(filtering: &Filtering, target: &Target) -> Result<Plan, Error> {
    let Filtering {
        input: Desc { width, height, .. }, size: size @ [across, down], anchor, ..
    } = *filtering;
    let mut plan = PlanBuilder::default();
    let builder = &mut plan;
    let (from, to) = (builder.input(filtering.input), builder.output(filtering.output));
    let pass = Pass { filtering, from, to, anchor, is_last: true };
    let takes_one_pass = across.max(down) <= ONE_PASS_SIZE || filtering.arithmetic.is_whole();
    match &filtering.taps {
        Taps::Full(taps) => tiled::launch(builder, pass, size, Weights::Full(taps), target)?,
        Taps::Input => {
            let taps = builder.input(Desc::new(across, down, 1, Depth::F32));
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
    plan.finish_for(NAME, target, false)
}
