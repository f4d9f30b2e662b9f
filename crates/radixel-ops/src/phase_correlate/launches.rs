//! The kernels of a phase correlation's own nodes.

use radixel_graph::Error;
use radixel_graph::kernel::{Bound, KernelSpec, Lowering, PlanBuilder, arguments_of, int4};
use radixel_plan::{Argument, Depth, Desc};
use serde::Serialize;

use super::parts::{Part, surface_of};
use super::{
    DAMPING, DEFECT_MARGIN, DEFECT_REMAINDER, RESPONSE_MARGIN, SAMPLES, UPSAMPLING, WITNESSES,
};
use crate::spectrum::grid;

/// A side of the fine grid, with its spare point. A group has a work-item for each point, if it may.
const SIDE: usize = 2 * UPSAMPLING;
/// What `upsample.cl` declares, which is the most.
const LOCAL_MEMORY: usize = 27 << 10;
const TAPER_ROWS: usize = 4;
/// Groups that each sum a share of the fine grid. So many run at once on a large GPU.
const MAX_SHARES: usize = 256;
const SHARES_ADDED: usize = 16;

/// A kernel's name and its template.
#[derive(Clone, Copy)]
struct Template(&'static str, &'static str);

const TAPER: Template = Template("phase_correlate_taper", "phase_correlate/taper.cl");
const LEVEL: Template = Template("phase_correlate_level", "phase_correlate/level.cl");
const CROSS_POWER: Template =
    Template("phase_correlate_cross_power", "phase_correlate/cross_power.cl");
const UPSAMPLE: Template = Template("phase_correlate_upsample", "phase_correlate/upsample.cl");
const ADD_SHARES: Template =
    Template("phase_correlate_add_shares", "phase_correlate/add_shares.cl");
const FINISH: Template = Template("phase_correlate_finish", "phase_correlate/finish.cl");

#[derive(Serialize)]
struct Context {
    real: &'static str,
    upsampling: usize,
    damping: f32,
    response_margin: f32,
    defect_margin: f32,
    defect_remainder: f32,
    samples: usize,
    witnesses: usize,
    taper_rows: usize,
}

impl Template {
    /// The kernel takes the `images`, and then the `rest`.
    fn launch(
        self,
        builder: &mut PlanBuilder,
        images: &[Bound],
        rest: &[Argument],
        [groups, group_size]: [[usize; 3]; 2],
    ) -> Result<(), Error> {
        let Self(name, template) = self;
        let spec = KernelSpec {
            name,
            label: String::new(),
            template,
            context: Context {
                real: "float",
                upsampling: UPSAMPLING,
                damping: DAMPING,
                response_margin: RESPONSE_MARGIN,
                defect_margin: DEFECT_MARGIN,
                defect_remainder: DEFECT_REMAINDER,
                samples: SAMPLES,
                witnesses: WITNESSES,
                taper_rows: TAPER_ROWS,
            },
            variants: &[],
            images: [images[0].desc, images[1].desc],
            local_memory: LOCAL_MEMORY,
            groups,
            group_size,
        };
        let mut arguments = arguments_of(images.iter().copied());
        arguments.extend_from_slice(rest);
        builder.launch(spec.render()?, arguments);
        Ok(())
    }
}

pub(super) fn launch(part: Part, inputs: &[Desc], lowering: Lowering<'_>) -> Result<(), Error> {
    let Lowering { builder, target, .. } = lowering;
    let (images, output) =
        ([&builder.inputs[..], &builder.outputs].concat(), builder.outputs[0].desc);
    let (first, group) = (inputs[0], target.group_size_up_to(SIDE * SIDE).max(SIDE));
    let each_pixel = |image: Desc| grid(image.width, image, target);
    let reducing = |groups| [[groups, 1, output.batch], [group, 1, 1]];
    match part {
        Part::Taper { window, is_volume } => {
            let weights = window.weights(first);
            let rest = [
                int4([first.width, first.height, inputs[1].batch, first.batch]),
                int4([is_volume.into(), 0, 0, 0]),
                builder.table(bytemuck::cast_slice(&weights).to_vec()),
            ];
            let both = [images[0], images[1], images[2], images[images.len() - 1]];
            let items = inputs[1].with_size(first.width, first.height.div_ceil(TAPER_ROWS));
            TAPER.launch(builder, &both, &rest, each_pixel(items))
        }
        Part::Level => {
            LEVEL.launch(builder, &images, &[int4([first.width, first.height, 0, 0])], reducing(1))
        }
        Part::CrossPower { window, firsts } => {
            let size = int4([first.width, first.height, output.batch, window.lowest_frequency()]);
            CROSS_POWER.launch(
                builder,
                &images,
                &[size, int4([firsts, 0, 0, 0])],
                each_pixel(output),
            )
        }
        Part::Refine { is_odd } => {
            let Desc { width, height, batch, .. } = surface_of(first, is_odd);
            let spans = (width / 2 + 1).div_ceil(group);
            let band = height.div_ceil((MAX_SHARES / spans).max(1)).max(2 * SIDE).min(height);
            let mut shares = (spans * height.div_ceil(band)).min(MAX_SHARES);
            let grids = |shares| Desc::new(SIDE * SIDE, shares, 4, Depth::F32).with_batch(batch);
            let mut sums = builder.scratch(grids(shares));
            let size = [int4([width, height, shares, band])];
            UPSAMPLE.launch(builder, &[images[0], images[1], sums], &size, reducing(shares))?;
            if shares > 4 * SHARES_ADDED {
                let size = [int4([shares, SHARES_ADDED, 0, 0])];
                shares = shares.div_ceil(SHARES_ADDED);
                let all = std::mem::replace(&mut sums, builder.scratch(grids(shares)));
                let groups = [[SIDE * SIDE / group, shares, batch], [group, 1, 1]];
                ADD_SHARES.launch(builder, &[all, sums], &size, groups)?;
            }
            let size = [int4([width, height, shares, 0])];
            FINISH.launch(builder, &[sums, images[1], images[2]], &size, reducing(1))
        }
    }
}
