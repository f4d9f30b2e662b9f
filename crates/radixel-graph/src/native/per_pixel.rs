//! Running any operation that makes each output pixel from one input pixel.

use radixel_plan::Desc;

use super::error::Error;
use super::spans::Spans;
use super::{RawImage, Routine};
use crate::per_pixel::{Operands, Plane};

/// Makes a span of pixels. Both slices are aligned for their depths.
pub trait PixelFunction: Send + Sync {
    /// The most pixels that it is given at once. By default its working memory stays in the
    /// first-level cache.
    const SPAN: usize = 1024;

    /// Bytes of working memory for one span, which come aligned for any depth.
    fn workspace_bytes(&self) -> usize {
        0
    }

    /// Makes `output` from `input`.
    fn apply(&self, input: &[u8], output: &mut [u8], workspace: &mut [u8]);
}

/// Runs a [`PixelFunction`] over an image.
pub struct PerPixel<F> {
    function: F,
    /// With a channel for each byte of a pixel.
    input: Plane,
    output: Plane,
    spans: Spans,
}

impl<F: PixelFunction + 'static> PerPixel<F> {
    /// From `input` to an `output` of the same size.
    pub fn boxed(function: F, input: Desc, output: Desc) -> Result<Box<dyn Routine>, Error> {
        let workspace_bytes = F::SPAN * input.pixel_bytes() + function.workspace_bytes();
        let spans = Spans::new(&Operands::packed(input, output), F::SPAN, workspace_bytes)?;
        let [input, output] = [input, output].map(|desc| Plane::whole(desc.pixel_bytes()));
        Ok(Box::new(Self { function, input, output, spans }))
    }
}

impl<F: PixelFunction> Routine for PerPixel<F> {
    fn runs_in_place(&self) -> bool {
        true
    }

    unsafe fn run(&self, inputs: &[RawImage<'_>], outputs: &[RawImage<'_>]) -> Result<(), Error> {
        self.spans.run(|span, workspace| {
            let (copy, workspace) = workspace.split_at_mut(self.input.values_in(F::SPAN));
            // SAFETY: only this job can write this span, and it does so after any copy is taken.
            let mut input = unsafe { span.read(inputs, self.input) };
            if inputs[0].is_same_as(outputs[0]) {
                let copy = &mut copy[..input.len()];
                copy.copy_from_slice(input);
                input = copy;
            }
            // SAFETY: this job alone has this span, and `input` is no longer a view of it.
            let output = unsafe { span.write(outputs, self.output) };
            self.function.apply(input, output, workspace);
        })
    }
}
