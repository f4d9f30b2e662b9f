//! The kernels of a phase correlation, around its two transforms.

use radixel_graph::Error;
use radixel_graph::kernel::{Bound, KernelSpec, arguments_of, int4};
use radixel_plan::{Argument, Depth, Desc};
use serde::Serialize;

use super::{
    DAMPING, DEFECT_MARGIN, DEFECT_REMAINDER, RESPONSE_MARGIN, Registering, SAMPLES, UPSAMPLING,
};
use crate::dft::Launcher;
use crate::spectrum::grid;

/// A side of the fine grid, with its spare point. A group has a work-item for each point, if it may.
const SIDE: usize = 2 * UPSAMPLING;
/// What `upsample.cl` declares, which is the most.
const LOCAL_MEMORY: usize = 25 << 10;

/// A kernel's name and its template.
#[derive(Clone, Copy)]
struct Stage(&'static str, &'static str);

const WINDOW: Stage = Stage("phase_correlate_window", "phase_correlate/window.cl");
const LEVEL: Stage = Stage("phase_correlate_level", "phase_correlate/level.cl");
const CROSS_POWER: Stage = Stage("phase_correlate_cross_power", "phase_correlate/cross_power.cl");
const PEAK: Stage = Stage("phase_correlate_peak", "phase_correlate/peak.cl");
const UPSAMPLE: Stage = Stage("phase_correlate_upsample", "phase_correlate/upsample.cl");
const FINISH: Stage = Stage("phase_correlate_finish", "phase_correlate/finish.cl");

#[derive(Serialize)]
struct Context {
    real: &'static str,
    upsampling: usize,
    damping: f32,
    response_margin: f32,
    defect_margin: f32,
    defect_remainder: f32,
    samples: usize,
}

impl Stage {
    /// The kernel takes the `images`, and then the `rest`.
    fn launch(
        self,
        to: &mut Launcher<'_>,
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
            },
            variants: &[],
            images: [images[0].desc, images[1].desc],
            local_memory: LOCAL_MEMORY,
            groups,
            group_size,
        };
        let mut arguments = arguments_of(images.iter().copied());
        arguments.extend_from_slice(rest);
        to.builder.launch(spec.render()?, arguments);
        Ok(())
    }
}

impl Registering {
    pub(crate) fn launch(&self, to: &mut Launcher<'_>) -> Result<(), Error> {
        let Self { forward, inverse, .. } = self;
        let (target, builder) = (to.target, &mut to.builder);
        let (first, second, output) = (builder.inputs[0], builder.inputs[1], builder.outputs[0]);
        let [windowed, spectra, cross_power] =
            [forward.input, forward.output, inverse.input].map(|desc| builder.scratch(desc));
        let group = target.group_size_up_to(SIDE * SIDE).max(SIDE);
        // One group merges the partial results of a reduction.
        let parts = (forward.height * forward.width.div_ceil(2048)).min(group);
        let partial = Desc::new(SIDE * SIDE, parts, 4, Depth::F32).with_batch(second.desc.batch);
        let [peaks, sums] =
            [partial.with_size(parts, 1), partial].map(|desc| builder.scratch(desc));
        let weights = builder.table(bytemuck::cast_slice(&self.weights()).to_vec());
        let levels = builder.scratch(forward.input.with_size(1, 1));
        let lowest = int4([self.lowest_frequency(), 0, 0, 0]);
        let size = int4([forward.width, forward.height, second.desc.batch, parts]);

        let each_pixel = |image: Bound| grid(image.desc.width, image.desc, target);
        let reducing = |groups, to: Bound| [[groups, 1, to.desc.batch], [group, 1, 1]];
        let first_frames = int4([first.desc.batch, 0, 0, 0]);
        WINDOW.launch(
            to,
            &[first, second, windowed],
            &[size, first_frames, weights],
            each_pixel(second),
        )?;
        to.transform(forward, windowed, spectra)?;
        LEVEL.launch(to, &[spectra, levels], &[size], reducing(1, levels))?;
        let images = [spectra, levels, cross_power];
        CROSS_POWER.launch(to, &images, &[size, lowest], each_pixel(cross_power))?;
        // The surface takes the place of the windowed images.
        to.transform(inverse, cross_power, windowed)?;
        PEAK.launch(to, &[windowed, peaks], &[size], reducing(parts, peaks))?;
        UPSAMPLE.launch(to, &[cross_power, peaks, sums], &[size], reducing(parts, sums))?;
        FINISH.launch(to, &[sums, peaks, output], &[size], reducing(1, output))
    }
}
