//! What a node of a graph must say about itself.

use std::any::Any;
use std::fmt::Debug;
use std::hash::{Hash, Hasher};

use radixel_plan::Desc;

use super::Graph;
use crate::kernel::{FusionPoints, Lowering, Step};
#[cfg(feature = "native")]
use crate::native::Compilation;
use crate::{Access, Error, Halo, Tolerance, TrialInput};

/// Where a node runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BackEnd {
    /// In a plan, on a device.
    OpenCl,
    /// In Rust, on the processor.
    Native,
}

/// A plain value that says what to compute. Contexts cache by it, so it is also `Eq` and `Hash`.
///
/// It takes one of three forms:
///
/// | form | implements |
/// |---|---|
/// | a graph of other operations | [`expand`](Self::expand) |
/// | a function of a few pixels, which fuses | [`step`](Self::step) and `native` |
/// | kernels of its own | [`launch`](Self::launch) and `native` |
///
/// All other methods are called only with inputs that [`outputs`](Self::outputs) has accepted.
///
/// # Safety
/// Safe code runs what these methods return. For all accepted inputs, in any layout, the kernels and the routine
/// must stay within their images and tables, write no input, and be free of races.
pub unsafe trait Operation: Value + Debug + Send + Sync {
    /// What errors and explanations call it.
    fn name(&self) -> &str;

    /// Checks the inputs, and describes the outputs.
    fn outputs(&self, inputs: &[Desc]) -> Result<Vec<Desc>, Error>;

    /// The graph that takes its place, if it is made of other operations.
    fn expand(&self, _inputs: &[Desc]) -> Result<Option<Graph>, Error> {
        Ok(None)
    }

    /// Whether a device runs its [`launch`](Self::launch) in place of that graph. It then needs `native` too, to check that by.
    fn has_kernel(&self) -> bool {
        false
    }

    /// It as a part of any kernel, if it works pixel by pixel.
    fn step(&self, _inputs: &[Desc]) -> Result<Option<Step>, Error> {
        Ok(None)
    }

    /// Adds its own kernels to a plan, if it is not a step.
    fn launch(&self, _inputs: &[Desc], _lowering: Lowering<'_>) -> Result<(), Error> {
        Err(lacks(self, "it has no OpenCL implementation, so it cannot be in a plan"))
    }

    /// Which loads and stores of those kernels can take steps in.
    fn fusion_points(&self, _inputs: &[Desc]) -> Result<FusionPoints, Error> {
        Ok(FusionPoints::default())
    }

    /// Whether those kernels take a side of more than 2^30 values.
    fn takes_any_size(&self) -> bool {
        false
    }

    /// Compiles it for the processor.
    #[cfg(feature = "native")]
    fn native(&self, _inputs: &[Desc]) -> Compilation {
        Err(lacks(self, "it has no native form, and needs an OpenCL device").into())
    }

    /// How it reads one of its inputs. On both back ends, one that is not read whole may be made as it is read.
    fn access(&self, _inputs: &[Desc], _index: usize) -> Result<Access, Error> {
        Ok(Access::Whole)
    }

    /// What a tile of an input needs around it, if anything is enough. It must not matter where a tile lies.
    fn halo(&self, inputs: &[Desc], index: usize) -> Result<Option<Halo>, Error> {
        Ok(match self.access(inputs, index)? {
            Access::Pixel => Some(Halo::of([0, 0])),
            Access::Window(radius) => Some(Halo::of(radius)),
            Access::Mapped { .. } | Access::Whole => None,
        })
    }

    /// Whether it has an implementation for `back_end`.
    fn runs_on(&self, _back_end: BackEnd) -> bool {
        true
    }

    /// Whether its output may alias its input, on both back ends. It is asked only where the two are alike.
    fn runs_in_place(&self, _input: Desc) -> bool {
        false
    }

    /// Whether its code is a user's. A package then finds it by name, and its faults are not blamed on a driver.
    fn is_custom(&self) -> bool {
        false
    }

    /// How far a sound device's results may lie from the native ones.
    fn tolerance(&self, _has_floats: bool) -> Tolerance {
        Tolerance::Rounding
    }

    /// What an input must hold for a comparison of the back ends to mean something.
    fn trial_input(&self, _index: usize) -> TrialInput {
        TrialInput::Noise
    }
}

fn lacks(operation: &(impl Operation + ?Sized), problem: &str) -> Error {
    Error::Custom { name: operation.name().into(), problem: problem.into() }
}

/// The inputs as an array, or the error that `operation` takes another number of them.
pub fn exactly<const N: usize>(
    operation: &'static str,
    inputs: &[Desc],
) -> Result<[Desc; N], Error> {
    inputs.try_into().map_err(|_| Error::InputCount { operation, got: inputs.len(), needs: N })
}

/// `Eq` and `Hash` for trait objects. Every type with those two has it.
pub trait Value: Any {
    fn dyn_eq(&self, other: &dyn Any) -> bool;
    fn dyn_hash(&self, state: &mut dyn Hasher);
}

impl<T: Any + Eq + Hash> Value for T {
    fn dyn_eq(&self, other: &dyn Any) -> bool {
        other.downcast_ref() == Some(self)
    }

    fn dyn_hash(&self, mut state: &mut dyn Hasher) {
        (self.type_id(), self).hash(&mut state);
    }
}

impl PartialEq for dyn Operation {
    fn eq(&self, other: &Self) -> bool {
        self.dyn_eq(other)
    }
}

impl Eq for dyn Operation {}

impl Hash for dyn Operation {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.dyn_hash(state);
    }
}
