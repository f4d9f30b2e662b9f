//! Filling the right half of a real image's spectrum from its left half.
//!
//! A pass of its own streams along rows, which costs a processor less than scattering the mirror
//! images of columns does.

use num_complex::Complex;
use radixel_graph::native::{Error, RawImage, Workers};
use radixel_plan::Desc;

use super::Real;

pub(super) struct MirrorPass<T> {
    spectrum: Desc,
    workers: Workers<T>,
}

impl<T: Real> MirrorPass<T> {
    pub(super) fn new(spectrum: Desc) -> Result<Self, Error> {
        Ok(Self {
            spectrum,
            workers: Workers::new(spectrum.height * spectrum.batch, spectrum.bytes(), 0)?,
        })
    }

    /// # Safety
    /// `image` is writable and ours alone.
    pub(super) unsafe fn run(&self, image: RawImage<'_>) -> Result<(), Error> {
        let Desc { width, height, .. } = self.spectrum;
        self.workers.run(|job, _| {
            let (frame, y) = (image.frame(job / height), job % height);
            // SAFETY: no job writes a left half.
            let left =
                unsafe { frame.values::<Complex<T>>((height - y) % height, 1..width.div_ceil(2)) };
            // SAFETY: this job alone has this right half.
            let right = unsafe { frame.values_mut::<Complex<T>>(y, width / 2 + 1..width) };
            right.iter_mut().zip(left.iter().rev()).for_each(|(mirror, bin)| *mirror = bin.conj());
        })
    }
}
