//! Whether a plan's parts agree with each other. What its kernels do is beyond checking.

use crate::{Argument, Launch, Layout, Plan, Slot};

fn require(holds: bool, fault: &'static str) -> Result<(), &'static str> {
    holds.then_some(()).ok_or(fault)
}

impl Plan {
    /// The first fault, in words.
    #[doc(hidden)]
    pub fn check(&self) -> Result<(), &'static str> {
        require(self.outputs().next().is_some(), "it has no output")?;
        require(!self.launches.is_empty(), "it launches nothing")?;
        let is_one_to_one = self.inputs().count() == 1 && self.inputs().eq(self.outputs());
        require(!self.in_place || is_one_to_one, "it cannot run in place, but says so")?;

        let programs = self.programs.iter().flat_map(|p| [&p.name, &p.source, &p.options]);
        let mut texts = programs
            .chain(self.launches.iter().map(|launch| &launch.kernel))
            .chain(self.binaries.iter().map(|built| &built.driver))
            .chain([&self.architecture]);
        require(texts.all(|text| !text.contains('\0')), "its text holds a NUL byte")?;
        for built in &self.binaries {
            let is_whole = built.programs.len() == self.programs.len()
                && built.programs.iter().all(|binary| !binary.is_empty());
            require(is_whole, "a driver's binaries are not one for each program")?;
        }
        self.slots.iter().try_for_each(check_slot)?;
        self.launches.iter().try_for_each(|launch| self.check_launch(launch))
    }

    fn check_launch(&self, launch: &Launch) -> Result<(), &'static str> {
        require(launch.program < self.programs.len(), "a launch names no program")?;
        let mut sizes = launch.global_size.into_iter().zip(launch.group_size);
        require(
            sizes.all(|(all, group)| all > 0 && all.is_multiple_of(group)),
            "a launch is not of whole groups",
        )?;
        let fits = |argument: &Argument| match *argument {
            Argument::Buffer(slot) => slot < self.slots.len(),
            Argument::Layout(slot) | Argument::Margins(slot) => {
                self.slots.get(slot).and_then(Slot::image).is_some()
            }
            Argument::Constant(_) => true,
        };
        require(!launch.arguments.is_empty(), "a launch has no arguments")?;
        require(launch.arguments.iter().all(fits), "an argument names no slot of its kind")
    }
}

fn check_slot(slot: &Slot) -> Result<(), &'static str> {
    match *slot {
        Slot::Input(desc) | Slot::Output(desc) => {
            require(desc.validate().is_ok(), "it describes an image that cannot exist")
        }
        Slot::Table(ref bytes) => require(!bytes.is_empty(), "a table is empty"),
        Slot::Scratch { desc, row_pitch, offset } => {
            let layout = Layout::strided(desc, row_pitch).with_offset(offset);
            require(layout.validate(desc, usize::MAX).is_ok(), "a scratch image has no valid place")
        }
    }
}
