//! One launch of a loaded plan, and the setting of its arguments.

use radixel_plan::{Argument, Launch, Layout, LayoutField, Scalar};
use radixel_sys::{Kernel, Memory};

use crate::Error;

const NO_SLOT: Error = Error::MalformedPlan("an argument names no slot of its kind");

#[derive(Debug)]
pub(crate) struct Step {
    pub(crate) kernel: Kernel,
    pub(crate) launch: Launch,
    /// What each argument was last set to. A small transform spends much of its time in driver
    /// calls, so unchanged arguments are not set again.
    values: Vec<Option<Value>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Value {
    /// A buffer's serial number.
    Memory(u64),
    Narrow([u8; 4]),
    Wide([u8; 8]),
}

impl Step {
    pub(crate) fn new(kernel: Kernel, launch: Launch) -> Self {
        Self { kernel, values: vec![None; launch.arguments.len()], launch }
    }

    /// `slot` gives a slot's memory, and its layout if it is an image.
    ///
    /// # Safety
    /// The kernel's pointer parameters are just those whose arguments are buffers.
    pub(crate) unsafe fn set_arguments<'m>(
        &mut self,
        slot: impl Fn(usize) -> Option<(&'m Memory, Option<Layout>)>,
    ) -> Result<(), Error> {
        for ((index, &argument), last) in (0..).zip(&self.launch.arguments).zip(&mut self.values) {
            let mut memory = None;
            let value = match argument {
                Argument::Buffer(number) => {
                    Value::Memory(memory.insert(slot(number).ok_or(NO_SLOT)?.0).serial())
                }
                Argument::Layout(number, field) => {
                    let layout = slot(number).and_then(|(_, layout)| layout).ok_or(NO_SLOT)?;
                    let bytes = match field {
                        LayoutField::Offset => layout.offset,
                        LayoutField::RowPitch => layout.row_pitch,
                        LayoutField::BatchPitch => layout.batch_pitch,
                    };
                    Value::Wide((bytes as u64).to_ne_bytes())
                }
                Argument::Constant(Scalar::I32(value)) => Value::Narrow(value.to_ne_bytes()),
                Argument::Constant(Scalar::F32(value)) => Value::Narrow(value.to_ne_bytes()),
                Argument::Constant(Scalar::F64(value)) => Value::Wide(value.to_ne_bytes()),
            };
            if last.take() != Some(value) {
                let kernel = &mut self.kernel;
                // SAFETY: these arguments are values, so by the caller's promise the parameters are.
                let mut set_value = |bytes: &[u8]| unsafe { kernel.set_value(index, bytes) };
                match value {
                    Value::Narrow(bytes) => set_value(&bytes)?,
                    Value::Wide(bytes) => set_value(&bytes)?,
                    Value::Memory(_) => kernel.set_memory(index, memory.ok_or(NO_SLOT)?)?,
                }
            }
            *last = Some(value);
        }
        Ok(())
    }
}
