//! Calling a user's fallback.

use std::sync::Arc;

use radixel_codegen::custom::Fallback;

use super::{Operation, RawImage};
use crate::compiled::Few;
use crate::{Custom, Error, Pixels, PixelsMut};

pub(super) fn compile(custom: &Custom, path: &str) -> Result<Box<dyn Operation>, Error> {
    Ok(Box::new(Call { function: custom.in_rust()?, custom: custom.clone(), path: path.into() }))
}

struct Call {
    function: Arc<Fallback>,
    custom: Custom,
    path: String,
}

impl Operation for Call {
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
            .map_err(|problem| self.custom.failure(problem).at(&self.path).into())
    }
}
