//! Holding a launch's arguments against its kernel's parameters.

use radixel_plan::{Argument, Launch, Program, Slot};
use radixel_sys::{Kernel, Parameter};

use crate::Error;

/// The count is always checked, and the kinds where the program was built to tell them.
pub(crate) fn check(
    kernel: &Kernel,
    program: &Program,
    launch: &Launch,
    slots: &[Slot],
) -> Result<(), Error> {
    let refuse = |problem| Err(Error::Arguments { kernel: launch.kernel.clone(), problem });
    let (taken, given) = (kernel.parameter_count()? as usize, launch.arguments.len());
    if taken != given {
        return refuse(format!(
            "it has {taken} parameters, but is given {given} (an image is two)"
        ));
    }
    if !program.options.contains(Program::CHECKS_ARGUMENTS) {
        return Ok(());
    }
    for (index, argument) in (0..).zip(&launch.arguments) {
        let Some(parameter) = kernel.parameter(index)? else { return Ok(()) };
        let (needs, fits) = match *argument {
            Argument::Buffer(slot) => match slots.get(slot) {
                Some(Slot::Table(_)) => {
                    ("a table: a __global const pointer", parameter.is_buffer && parameter.is_const)
                }
                Some(Slot::Input(_)) => (
                    "an input: a __global const pointer",
                    parameter.is_buffer && parameter.is_const,
                ),
                _ => ("an image: a __global pointer", parameter.is_buffer),
            },
            Argument::Layout(_) => ("an image's layout: a ulong4", is_a(&parameter, "ulong4")),
            Argument::Margins(_) => ("int4", is_a(&parameter, "int4")),
            Argument::Constant(constant) => {
                (constant.c_type(), is_a(&parameter, constant.c_type()))
            }
        };
        if !fits {
            return refuse(format!(
                "its parameter `{}` is {}, but is given {needs}",
                parameter.name, parameter.type_name
            ));
        }
    }
    Ok(())
}

fn is_a(parameter: &Parameter, c_type: &str) -> bool {
    parameter.type_name.replace("unsigned ", "u") == c_type
}
