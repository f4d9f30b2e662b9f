//! An operation, ready to run on the processor.

use super::{Error, RawImage, TileFunction};

/// What compiling an operation gives.
pub type Compilation = Result<Box<dyn Routine>, Error>;

/// An operation compiled for inputs of fixed descriptions.
pub trait Routine: Send + Sync {
    /// Whether an only output may be the very same image as an only input.
    fn runs_in_place(&self) -> bool {
        false
    }

    /// The memory that it keeps, where that does not follow from the size of its output.
    fn workspace_bytes(&self) -> usize {
        0
    }

    /// What it runs on each tile, if that is all that it does. It can then fuse.
    fn tile_function(&self) -> Option<&dyn TileFunction> {
        None
    }

    /// Computes the outputs.
    ///
    /// # Safety
    /// 1. The images have the descriptions that the operation was compiled for.
    /// 2. The outputs are writable, and nothing else uses their pixels until this returns, except
    ///    as [`Self::runs_in_place`] allows.
    unsafe fn run(&self, inputs: &[RawImage<'_>], outputs: &[RawImage<'_>]) -> Result<(), Error>;
}
