//! Small images that change from run to run.

use std::fmt;

use radixel_graph::native::Aligned;

use crate::memory::{Memory, Region};
use crate::{Context, Desc, Element, Error, View};

/// A small image, such as a matrix or a table, that is set again and again with no wait for the device.
///
/// Each run sees what was set before it. Writing an [`Image`](crate::Image) would wait for the runs that read it.
///
/// ```
/// # use radixel::{Context, Depth, Desc, Warp};
/// let cx = Context::auto();
/// let row = cx.upload(&[1_u8, 2, 3], Desc::new(3, 1, 1, Depth::U8))?;
/// let mut matrix = cx.variable(Desc::new(3, 2, 1, Depth::F32))?;
/// for (shift, moved) in [(1.0_f32, [0, 1, 2]), (-1.0, [2, 3, 0])] {
///     matrix.set(&[1.0, 0.0, shift, 0.0, 1.0, 0.0])?;
///     assert_eq!(cx.apply(Warp::of_input(), [row.view(), matrix.view()])?[0].download::<u8>()?, moved);
/// }
/// # Ok::<(), radixel::Error>(())
/// ```
pub struct Variable {
    storage: Storage,
    desc: Desc,
    context: Context,
}

enum Storage {
    Host(Aligned<u8>),
    Device(radixel_runtime::Variable),
}

impl Context {
    /// A variable of zeros.
    pub fn variable(&self, desc: Desc) -> Result<Variable, Error> {
        desc.validate()?;
        let storage = match self.on_device(|opencl| Ok(opencl.variable(desc.bytes())?))? {
            Some(variable) => Storage::Device(variable),
            None => Storage::Host(Aligned::zeros(desc.bytes())?),
        };
        Ok(Variable { storage, desc, context: self.clone() })
    }
}

impl Variable {
    /// From packed `values`.
    pub fn set<T: Element>(&mut self, values: &[T]) -> Result<(), Error> {
        self.set_view(View::packed(values, self.desc)?)
    }

    /// From a view of its description, which may be any context's.
    pub fn set_view(&mut self, view: View<'_>) -> Result<(), Error> {
        if view.desc() != self.desc {
            return Err(Error::ImageMismatch {
                role: "input",
                index: 0,
                got: view.desc(),
                needed: self.desc,
            });
        }
        match &mut self.storage {
            Storage::Host(bytes) => view.region.read(bytes),
            Storage::Device(variable) => Ok(variable.set(view.packed_bytes()?.to_vec())?),
        }
    }

    /// Borrows it to read.
    pub fn view(&self) -> View<'_> {
        let memory = match &self.storage {
            Storage::Host(bytes) => Memory::host(bytes),
            Storage::Device(variable) => Memory::Device(variable.buffer()),
        };
        View { region: Region::packed(memory, self.desc), context: &self.context }
    }
}

impl fmt::Debug for Variable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Variable({} on {})", self.desc, self.context.name())
    }
}
