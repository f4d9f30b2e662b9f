//! Running any operation that makes each output pixel from one input pixel.

use super::workers::Workers;
use super::{Operation, RawImage};
use crate::{Desc, Error};

/// Pixels that a function is given at once: few enough for the first-level cache, and enough to
/// repay the call.
pub(super) const SPAN_PIXELS: usize = 1024;

/// Makes a span of pixels. Both slices are aligned for their depths.
pub(super) trait PixelFunction: Send + Sync {
    /// Bytes of working memory for one span, which come aligned for any depth.
    fn workspace_bytes(&self) -> usize;
    fn apply(&self, input: &[u8], output: &mut [u8], workspace: &mut [u8]);
}

pub(super) struct PerPixel<F> {
    function: F,
    input: Desc,
    output: Desc,
    workers: Workers<u8>,
}

impl<F: PixelFunction> PerPixel<F> {
    pub(super) fn new(function: F, input: Desc, output: Desc) -> Result<Self, Error> {
        let spans = input.width.div_ceil(SPAN_PIXELS) * input.height * input.batch;
        let workspace_bytes = SPAN_PIXELS * input.pixel_bytes() + function.workspace_bytes();
        let workers = Workers::new(spans, input.bytes().max(output.bytes()), workspace_bytes)?;
        Ok(Self { function, input, output, workers })
    }
}

impl<F: PixelFunction> Operation for PerPixel<F> {
    unsafe fn run(&self, inputs: &[RawImage<'_>], outputs: &[RawImage<'_>]) -> Result<(), Error> {
        let (from, to) = (inputs[0], outputs[0]);
        let Desc { width, height, .. } = self.input;
        let spans_in_row = width.div_ceil(SPAN_PIXELS);
        self.workers.run(|job, workspace| {
            let (row, left) = (job / spans_in_row, job % spans_in_row * SPAN_PIXELS);
            let (frame, y, right) = (row / height, row % height, width.min(left + SPAN_PIXELS));
            let bytes_of = |desc: Desc| left * desc.pixel_bytes()..right * desc.pixel_bytes();
            let (copy, workspace) = workspace.split_at_mut(SPAN_PIXELS * self.input.pixel_bytes());
            // SAFETY: only this job can write this span, and it does so after any copy is taken.
            let mut input = unsafe { from.frame(frame).values::<u8>(y, bytes_of(self.input)) };
            if from.is_same_as(to) {
                let copy = &mut copy[..input.len()];
                copy.copy_from_slice(input);
                input = copy;
            }
            // SAFETY: this job alone has this span, and `input` is no longer a view of it.
            let output = unsafe { to.frame(frame).values_mut(y, bytes_of(self.output)) };
            self.function.apply(input, output, workspace);
        })
    }
}
