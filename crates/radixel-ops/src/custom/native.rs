//! Calling a user's fallback.

use std::sync::Arc;

use radixel_graph::native::{Error, Few, RawImage, Routine};

use super::{Custom, Fallback, Pixels, PixelsMut};

pub(crate) fn compile(custom: &Custom) -> Result<Box<dyn Routine>, Error> {
    Ok(Box::new(Call { function: custom.in_rust()?, custom: custom.clone() }))
}

struct Call {
    function: Arc<Fallback>,
    custom: Custom,
}

impl Routine for Call {
    unsafe fn run(&self, inputs: &[RawImage<'_>], outputs: &[RawImage<'_>]) -> Result<(), Error> {
        let read = |image: &RawImage<'_>| {
            // SAFETY: a view borrows all the bytes that it spans, so nothing writes an input's.
            Pixels::new(unsafe { &*image.span() }, image.desc(), image.layout())
        };
        let write = |image: &RawImage<'_>| {
            // SAFETY: for the same reason, and by the caller's promise, an output's are ours alone.
            PixelsMut::new(unsafe { &mut *image.span() }, image.desc(), image.layout())
        };
        let inputs: Few<_> = inputs.iter().map(read).collect();
        let mut outputs: Few<_> = outputs.iter().map(write).collect();
        (self.function)(&inputs, &mut outputs)
            .map_err(|problem| self.custom.failure(problem).into())
    }
}
