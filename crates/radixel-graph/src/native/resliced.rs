//! Running down the columns of a volume's slices, which is through its frames.

use super::{Error, RawImage, Routine};

/// Runs `routine`, which has one input and one output, with the rows and the frames of both exchanged.
pub fn resliced(routine: Box<dyn Routine>) -> Box<dyn Routine> {
    Box::new(Resliced(routine))
}

struct Resliced(Box<dyn Routine>);

impl Routine for Resliced {
    fn runs_in_place(&self) -> bool {
        self.0.runs_in_place()
    }

    fn workspace_bytes(&self) -> usize {
        self.0.workspace_bytes()
    }

    unsafe fn run(&self, inputs: &[RawImage<'_>], outputs: &[RawImage<'_>]) -> Result<(), Error> {
        // SAFETY: they are the caller's pixels, with the descriptions that the routine was compiled for.
        unsafe { self.0.run(&[inputs[0].resliced()], &[outputs[0].resliced()]) }
    }
}
