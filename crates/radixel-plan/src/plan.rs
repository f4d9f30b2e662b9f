//! An operation as data that OpenCL can run.

use bytemuck::bytes_of;

use crate::{Desc, Layout, Target};

/// The sources, memory and launches that carry out an operation on images of fixed [`Desc`]s.
///
/// Layouts are not fixed: they reach the kernels as arguments when the plan runs. The hidden
/// fields are how radixel's crates hand a plan to each other, and may change in any release.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Plan {
    #[doc(hidden)]
    pub architecture: String,
    #[doc(hidden)]
    pub requirements: Requirements,
    #[doc(hidden)]
    pub programs: Vec<Program>,
    #[doc(hidden)]
    pub slots: Vec<Slot>,
    #[doc(hidden)]
    pub launches: Vec<Launch>,
    /// Whether the one input and the one output may be the same memory.
    #[doc(hidden)]
    pub in_place: bool,
    #[doc(hidden)]
    pub binaries: Vec<Binaries>,
}

impl Plan {
    /// The [`Target::architecture`] that the plan was made for.
    pub fn architecture(&self) -> &str {
        &self.architecture
    }

    /// Whether it was made for no device in particular.
    #[doc(hidden)]
    pub fn is_portable(&self) -> bool {
        self.architecture.starts_with("portable")
    }

    /// The images that the plan reads, in order.
    pub fn inputs(&self) -> impl Iterator<Item = Desc> {
        self.slots.iter().filter_map(|slot| match slot {
            Slot::Input(desc) => Some(*desc),
            _ => None,
        })
    }

    /// The images that the plan writes, in order.
    pub fn outputs(&self) -> impl Iterator<Item = Desc> {
        self.slots.iter().filter_map(|slot| match slot {
            Slot::Output(desc) => Some(*desc),
            _ => None,
        })
    }

    /// The device memory that the plan takes beside its inputs and outputs: scratch images and tables.
    pub fn scratch_bytes(&self) -> usize {
        self.table_bytes().saturating_add(self.arena_bytes())
    }

    /// That of the tables alone.
    #[doc(hidden)]
    pub fn table_bytes(&self) -> usize {
        self.slots
            .iter()
            .map(|slot| if let Slot::Table(bytes) = slot { bytes.len() } else { 0 })
            .sum()
    }

    /// That of the scratch images alone.
    pub(crate) fn arena_bytes(&self) -> usize {
        let end = |slot: &Slot| {
            if let Slot::Scratch { offset, .. } = slot {
                offset.saturating_add(slot.scratch_bytes())
            } else {
                0
            }
        };
        self.slots.iter().map(end).max().unwrap_or(0)
    }

    /// What a device must have at the least, since inputs can share their memory.
    #[doc(hidden)]
    pub fn least_memory(&self) -> usize {
        let outputs = self.outputs().filter(|_| !self.in_place).map(Desc::bytes);
        outputs
            .chain(self.inputs().map(Desc::bytes).max())
            .fold(self.scratch_bytes(), usize::saturating_add)
    }

    /// The name and OpenCL C text of each program.
    pub fn sources(&self) -> impl Iterator<Item = (&str, &str)> {
        self.programs.iter().map(|program| (program.name.as_str(), program.source.as_str()))
    }

    /// Makes the input numbered `index`, if there is one, a table of its `packed` pixels.
    #[doc(hidden)]
    pub fn fix_input(&mut self, index: usize, packed: Vec<u8>) {
        let inputs = self.slots.iter().enumerate().filter_map(|(number, slot)| match *slot {
            Slot::Input(desc) => Some((number, desc)),
            _ => None,
        });
        let Some((fixed, desc)) = { inputs }.nth(index) else { return };
        self.slots[fixed] = Slot::Table(packed);
        for argument in self.launches.iter_mut().flat_map(|launch| &mut launch.arguments) {
            if *argument == Argument::Layout(fixed) {
                *argument = Argument::Constant(Constant::of_layout(Layout::packed(desc)));
            } else if *argument == Argument::Margins(fixed) {
                *argument = Argument::Constant(Constant::Int4([0; 4]));
            }
        }
    }

    /// In place of any that the same driver made.
    #[doc(hidden)]
    pub fn add_binaries(&mut self, built: Binaries) {
        self.binaries.retain(|other| other.driver != built.driver);
        self.binaries.push(built);
    }

    pub(crate) fn is_but_for_binaries(&self, other: &Self) -> bool {
        let Self { architecture, requirements, programs, slots, launches, in_place, binaries: _ } =
            self;
        (architecture, requirements, in_place)
            == (&other.architecture, &other.requirements, &other.in_place)
            && (programs, slots, launches) == (&other.programs, &other.slots, &other.launches)
    }
}

/// What one driver made of a plan's programs.
#[doc(hidden)]
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Binaries {
    /// The platform's name and version, the device's name and the driver's version, a line each.
    pub driver: String,
    /// One for each program.
    pub programs: Vec<Vec<u8>>,
}

/// What a device must offer to run a plan.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Requirements {
    pub local_memory: usize,
    pub group_size: usize,
    pub fp64: bool,
    pub inline_ptx: bool,
}

impl Requirements {
    /// What a plan made of both parts needs.
    #[must_use]
    pub fn union(self, other: Self) -> Self {
        Self {
            local_memory: self.local_memory.max(other.local_memory),
            group_size: self.group_size.max(other.group_size),
            fp64: self.fp64 || other.fp64,
            inline_ptx: self.inline_ptx || other.inline_ptx,
        }
    }

    /// The first need that `target` does not meet, in words.
    pub fn unmet_by(self, target: &Target) -> Option<String> {
        if self.fp64 && !target.fp64 {
            Some("f64 arithmetic".into())
        } else if self.inline_ptx && !target.inline_ptx {
            Some("NVIDIA's inline PTX".into())
        } else if self.local_memory > target.local_memory {
            Some(format!("{} bytes of local memory", self.local_memory))
        } else if self.group_size > target.max_group_size {
            Some(format!("groups of {} work-items", self.group_size))
        } else {
            None
        }
    }
}

/// One OpenCL C translation unit.
#[doc(hidden)]
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Program {
    /// Says what the source is specialised for, and serves as its file name.
    pub name: String,
    pub source: String,
    /// For `clBuildProgram`.
    pub options: String,
}

impl Program {
    /// The option with which a launch's arguments are checked against its kernel's parameters.
    pub const CHECKS_ARGUMENTS: &str = "-cl-kernel-arg-info";
}

/// Memory that launches refer to by its index in the plan.
#[doc(hidden)]
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Slot {
    Input(Desc),
    Output(Desc),
    /// Constant bytes, uploaded when the plan is loaded.
    Table(Vec<u8>),
    /// An image that lives for one run, in the context's arena.
    Scratch {
        desc: Desc,
        row_pitch: usize,
        offset: usize,
    },
}

impl Slot {
    /// Scratch images start at multiples of this, which suits every device's widest access.
    pub const SCRATCH_ALIGNMENT: usize = 256;

    pub fn image(&self) -> Option<Desc> {
        match *self {
            Self::Input(desc) | Self::Output(desc) | Self::Scratch { desc, .. } => Some(desc),
            Self::Table(_) => None,
        }
    }

    /// What it takes of the arena, with the padding after it.
    pub fn scratch_bytes(&self) -> usize {
        let Self::Scratch { desc, row_pitch, .. } = self else { return 0 };
        let bytes = row_pitch.saturating_mul(desc.height).saturating_mul(desc.batch);
        bytes.checked_next_multiple_of(Self::SCRATCH_ALIGNMENT).unwrap_or(usize::MAX)
    }
}

/// One kernel call.
#[doc(hidden)]
#[derive(Clone, Debug, PartialEq)]
pub struct Launch {
    /// An index into the plan's programs.
    pub program: usize,
    pub kernel: String,
    pub global_size: [usize; 3],
    pub group_size: [usize; 3],
    pub arguments: Vec<Argument>,
}

/// Where a kernel argument comes from.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Argument {
    /// The buffer of the slot with this index.
    Buffer(usize),
    /// That slot's offset, row pitch and batch pitch, in a `ulong4`. Drivers spend time on every
    /// argument of every launch, so related values travel as one vector.
    Layout(usize),
    /// The pixels that can be read left of that slot, above, right and below, in an `int4`.
    Margins(usize),
    Constant(Constant),
}

#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Constant {
    Int4([i32; 4]),
    Ulong4([u64; 4]),
    Float4([f32; 4]),
    Double4([f64; 4]),
    I32(i32),
    F32(f32),
    F64(f64),
}

impl Constant {
    /// What [`Argument::Layout`] stands for.
    pub fn of_layout(Layout { offset, row_pitch, batch_pitch, .. }: Layout) -> Self {
        Self::Ulong4([offset, row_pitch, batch_pitch, 0].map(|bytes| bytes as u64))
    }

    /// As `clSetKernelArg` takes it.
    pub fn bytes(&self) -> &[u8] {
        match self {
            Self::Int4(values) => bytes_of(values),
            Self::Ulong4(values) => bytes_of(values),
            Self::Float4(values) => bytes_of(values),
            Self::Double4(values) => bytes_of(values),
            Self::I32(value) => bytes_of(value),
            Self::F32(value) => bytes_of(value),
            Self::F64(value) => bytes_of(value),
        }
    }

    pub fn c_type(self) -> &'static str {
        match self {
            Self::Int4(_) => "int4",
            Self::Ulong4(_) => "ulong4",
            Self::Float4(_) => "float4",
            Self::Double4(_) => "double4",
            Self::I32(_) => "int",
            Self::F32(_) => "float",
            Self::F64(_) => "double",
        }
    }
}
