//! Assembling a plan.

use radixel_plan::{Argument, Launch, Plan, Program, Requirements, Slot};

/// A kernel with its source, and how to launch it.
pub(crate) struct Kernel {
    pub(crate) program: Program,
    pub(crate) name: &'static str,
    pub(crate) requirements: Requirements,
    pub(crate) groups: [usize; 3],
    pub(crate) group_size: [usize; 3],
}

#[derive(Default)]
pub(crate) struct PlanBuilder(Plan);

impl PlanBuilder {
    /// Adds a slot, and returns its index. Equal tables share one.
    pub(crate) fn slot(&mut self, slot: Slot) -> usize {
        if matches!(slot, Slot::Table(_)) {
            return intern(&mut self.0.slots, slot);
        }
        self.0.slots.push(slot);
        self.0.slots.len() - 1
    }

    pub(crate) fn launch(&mut self, kernel: Kernel, arguments: Vec<Argument>) {
        self.0.requirements = self.0.requirements.union(kernel.requirements);
        self.0.launches.push(Launch {
            program: intern(&mut self.0.programs, kernel.program),
            kernel: kernel.name.into(),
            global_size: std::array::from_fn(|i| kernel.groups[i] * kernel.group_size[i]),
            group_size: kernel.group_size,
            arguments,
        });
    }

    pub(crate) fn finish(mut self, in_place: bool) -> Plan {
        self.0.in_place = in_place;
        self.0
    }
}

/// The arguments that the `image.parameters` component declares.
pub(crate) fn image_arguments(slot: usize) -> [Argument; 2] {
    [Argument::Buffer(slot), Argument::Layout(slot)]
}

fn intern<T: PartialEq>(items: &mut Vec<T>, item: T) -> usize {
    items.iter().position(|known| *known == item).unwrap_or_else(|| {
        items.push(item);
        items.len() - 1
    })
}
