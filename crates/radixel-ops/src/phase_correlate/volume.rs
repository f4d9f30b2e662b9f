//! The shift between two volumes.
//!
//! A window that stands still draws the result towards no shift, by a tenth in a thin stack. So the search runs twice,
//! and the second time the windows lie on the same part of the scene.
//!
//! The correlation leaves out its finest detail, so the values around its peak are enough to interpolate it. Its top
//! is found on grids of 3×3×3 points, each twice as fine as the last, and then by a parabola along each axis.

use radixel_graph::kernel::{KernelSpec, Lowering, int4};
use radixel_graph::{Error, Graph, GraphBuilder, Literal, Operation, TrialInput, exactly};
use radixel_plan::{Depth, Desc};
use serde_json::json;

use super::overlap::Overlap;
use super::parts::Part;
use super::{NAME, PhaseCorrelate, Window};
use crate::dft::Dft;
use crate::math::Math;
use crate::pointwise::check_input;
use crate::projection::Project;
use crate::reduce::Reduce;
use crate::spectrum::Magnitude;

/// The values on each side of the peak that are read. The interpolation reaches all but one of them.
pub(super) const REACH: usize = 7;
/// Of which the first has points half a voxel apart.
pub(super) const GRIDS: usize = 5;
const GROUP_SIZE: usize = 32;
/// Along each axis, and the response.
pub(super) const SHIFT: Desc = Desc::new(1, 1, 4, Depth::F32);

pub(super) fn graph(options: PhaseCorrelate, volume: Desc) -> Graph {
    let (mut builder, search) = (GraphBuilder::new(), search(options.window, volume));
    let given = [builder.input(), builder.input()];
    let pair: [_; 2] = builder.add_many(options.window(Window::None).taper(), given);
    if options.window == Window::None {
        let shift = builder.add(search, pair);
        return builder.finish([shift]);
    }
    let mut shift = builder.add(Literal::new(&[0_f32; 4], SHIFT), []);
    for _ in 0..2 {
        let windowed = [false, true].map(|is_moved| {
            builder.add(Overlap { is_moved }, [pair[usize::from(is_moved)], shift])
        });
        shift = builder.add(search.clone(), windowed);
    }
    builder.finish([shift])
}

/// From two volumes that have been through `window` to their shift.
fn search(window: Window, volume: Desc) -> Graph {
    let mut builder = GraphBuilder::new();
    let tapered = [builder.input(), builder.input()];
    let spectra = tapered.map(|own| builder.add(Dft::forward().volume().half_spectrum(), [own]));
    let level = Graph::from(Part::Level).then(Math::log()).then(Project::mean()).then(Math::exp());
    let levels = spectra.map(|own| builder.add(level.clone(), [own]));
    let weighing = Part::CrossPower { window, firsts: 0 };
    let cross_power = builder.add(weighing, spectra.into_iter().chain(levels));
    let inverse = Dft::inverse().volume().half_spectrum().width(volume.width);
    let correlation = builder.add(inverse, [cross_power]);
    let [heights, places] = builder.add_many(Reduce::max().with_location(), [correlation]);
    let totals =
        Graph::from(Magnitude::new()).then(Reduce::sum().each_column()).then(Project::sum());
    let weights = builder.add(totals, [cross_power]);
    let shift = builder.add(Summit, [correlation, heights, places, weights]);
    builder.finish([shift])
}

/// From the correlation, the height and the place of each frame's peak, and the weight of each column of bins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Summit;

// SAFETY: `outputs` ties the inputs' sizes together, and every coordinate is taken modulo its side.
unsafe impl Operation for Summit {
    fn name(&self) -> &str {
        NAME
    }

    fn outputs(&self, inputs: &[Desc]) -> Result<Vec<Desc>, Error> {
        let [correlation, heights, places, weights] = exactly(NAME, inputs)?;
        let floats = correlation.with_channels(1).with_depth(Depth::F32);
        check_input(NAME, correlation, floats)?;
        check_input(NAME, heights, floats.with_size(1, 1))?;
        check_input(NAME, places, heights.with_channels(2).with_depth(Depth::I32))?;
        check_input(NAME, weights, Desc::new(correlation.width / 2 + 1, 1, 1, Depth::F32))?;
        Ok(vec![SHIFT])
    }

    fn launch(&self, inputs: &[Desc], Lowering { builder, .. }: Lowering<'_>) -> Result<(), Error> {
        let Desc { width, height, batch, .. } = inputs[0];
        let spec = KernelSpec {
            name: "phase_correlate_summit",
            label: String::new(),
            template: "phase_correlate/summit.cl",
            context: json!({ "reach": REACH, "grids": GRIDS }),
            variants: &[],
            images: [inputs[0], builder.outputs[0].desc],
            local_memory: ((2 * REACH + 1).pow(3) + 9 * (2 * REACH + 1) + 27) * size_of::<f32>(),
            groups: [1; 3],
            group_size: [GROUP_SIZE, 1, 1],
        };
        let size = vec![int4([width, height, batch, 0])];
        builder.launch(spec.render()?, [builder.image_arguments(), size].concat());
        Ok(())
    }

    #[cfg(feature = "native")]
    fn native(&self, inputs: &[Desc]) -> radixel_graph::native::Compilation {
        super::native::summit::compile(inputs[0], self.outputs(inputs)?[0])
    }

    fn trial_input(&self, index: usize) -> TrialInput {
        if index == 2 { TrialInput::Zeros } else { TrialInput::Noise }
    }
}
