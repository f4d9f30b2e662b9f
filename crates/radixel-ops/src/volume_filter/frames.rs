//! A filter through the frames.

use radixel_graph::kernel::{KernelSpec, Lowering, int4, needs_f64, work_scalar, work_type};
use radixel_graph::{Error, Halo, Number, Operation, exactly};
use radixel_plan::{Argument, Depth, Desc};
use serde_json::json;

use super::NAME;
use crate::border::Border;
use crate::real_table::real_table;
use crate::spectrum::grid;

/// The frames that a work-item makes.
const RUN: usize = 16;
const MAX_UNROLLED_TAPS: usize = 49;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct FrameFilter {
    pub(super) taps: Vec<Number>,
    /// The tap that lies over the result. It may be beyond them.
    pub(super) anchor: isize,
    pub(super) border: Border,
    /// What a constant border holds.
    pub(super) fill: Number,
    pub(super) depth: Depth,
}

impl FrameFilter {
    fn is_f64(&self, input: Desc) -> bool {
        needs_f64(input.depth) || needs_f64(self.depth)
    }

    /// The frame under the first tap, for the result `frame`.
    fn source(&self, frame: usize, input: Desc) -> Option<usize> {
        self.border.locate(frame as isize - self.anchor, input.batch)
    }

    #[cfg(feature = "native")]
    fn compile<T: crate::dft::native::Real>(
        &self,
        input: Desc,
    ) -> radixel_graph::native::Compilation {
        use radixel_graph::native::{by_segments, vectorised};

        /// Pixels whose sums stay in the first-level cache.
        const SPAN: usize = 1024;
        let (this, output) = (self.clone(), input.with_depth(self.depth));
        let costs = [input.bytes().saturating_mul(self.taps.len()), 2 * SPAN * input.channels];
        // Resliced, a row's neighbours in the volume are the rows made just before it, and still in the cache.
        let routine = by_segments(
            output.resliced(),
            SPAN,
            costs,
            move |segment, results, workspace: &mut [T]| {
                let (sums, spare) = workspace.split_at_mut(segment.columns.len() * input.channels);
                sums.fill(T::zero());
                vectorised(
                    #[inline(always)]
                    || {
                        for (index, tap) in this.taps.iter().enumerate() {
                            let tap = T::narrowed(tap.get());
                            let values = match this.source(segment.y + index, input) {
                                Some(y) => T::view(
                                    input.depth,
                                    segment.pixels(0, y, segment.columns.clone()),
                                    spare,
                                ),
                                None => {
                                    spare.fill(T::narrowed(this.fill.get()));
                                    &*spare
                                }
                            };
                            sums.iter_mut()
                                .zip(values)
                                .for_each(|(sum, value)| *sum = value.scaled(tap, *sum));
                        }
                        T::store(output.depth, sums, results);
                    },
                );
            },
        )?;
        Ok(radixel_graph::native::resliced(routine))
    }
}

// SAFETY: every frame that is read comes from `source`, and each value is written by one work-item.
unsafe impl Operation for FrameFilter {
    fn name(&self) -> &str {
        NAME
    }

    fn outputs(&self, inputs: &[Desc]) -> Result<Vec<Desc>, Error> {
        let [input] = exactly(NAME, inputs)?;
        let output = input.with_depth(self.depth);
        Error::check_shapes(NAME, [input, output]).map(|()| vec![output])
    }

    fn launch(&self, inputs: &[Desc], lowering: Lowering<'_>) -> Result<(), Error> {
        let (Lowering { builder, target, .. }, input) = (lowering, inputs[0]);
        let (count, is_f64) = (self.taps.len(), self.is_f64(input));
        let (values, runs) = (input.width * input.channels, input.batch.div_ceil(RUN));
        let ([across, down, _], group_size) = grid(values, input, target).into();
        let is_unrolled = count <= MAX_UNROLLED_TAPS;
        let spec = KernelSpec {
            name: "filter_frames",
            label: if is_unrolled { count.to_string() } else { String::new() },
            template: "volume_filter/frames.cl",
            context: json!({ "real": work_type(is_f64), "run": RUN, "taps": count }),
            variants: &[("UNROLLED", is_unrolled)],
            images: [input.with_channels(1), input.with_channels(1).with_depth(self.depth)],
            local_memory: 0,
            groups: [across * runs, down, 1],
            group_size,
        };
        let source = |frame| self.source(frame, input).map_or(-1, |frame| frame as i32);
        let sources: Vec<_> = (0..runs * RUN + count).map(source).collect();
        let mut arguments = builder.image_arguments();
        arguments.extend([
            int4([values, input.height, input.batch, count]),
            builder.table(bytemuck::cast_slice(&sources).to_vec()),
            builder.table(real_table(&self.taps, is_f64)),
            Argument::Constant(work_scalar(self.fill.get(), is_f64)),
        ]);
        builder.launch(spec.render_with_f64(is_f64)?, arguments);
        Ok(())
    }

    fn halo(&self, _inputs: &[Desc], _index: usize) -> Result<Option<Halo>, Error> {
        let reach =
            self.anchor.unsigned_abs().max(self.anchor.abs_diff(self.taps.len() as isize - 1));
        let frames = if self.border == Border::Wrap { usize::MAX } else { reach };
        Ok(Some(Halo { frames, ..Halo::of([0, 0]) }))
    }

    #[cfg(feature = "native")]
    fn native(&self, inputs: &[Desc]) -> radixel_graph::native::Compilation {
        if self.is_f64(inputs[0]) {
            self.compile::<f64>(inputs[0])
        } else {
            self.compile::<f32>(inputs[0])
        }
    }
}
