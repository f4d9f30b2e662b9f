//! Format 1 of a plan file's payload: a list of [`Plan`]s, in postcard's encoding.
//!
//! These types are frozen, the order of their fields and variants too. Whatever a later plan
//! needs beyond them goes into a new format, and this reader stays.

use serde::{Deserialize, Serialize};

use crate::{Depth, FileError};

pub(crate) const VERSION: u32 = 1;

/// A depth is stored as its place here.
const DEPTHS: [Depth; 9] = {
    use Depth::{F16, F32, F64, I8, I16, I32, I64, U8, U16};
    [U8, I8, U16, I16, I32, I64, F16, F32, F64]
};

#[derive(Serialize, Deserialize)]
struct Plan<'a> {
    architecture: &'a str,
    local_memory: usize,
    group_size: usize,
    fp64: bool,
    inline_ptx: bool,
    in_place: bool,
    /// Name, source and options.
    programs: Vec<[&'a str; 3]>,
    slots: Vec<Slot<'a>>,
    launches: Vec<Launch<'a>>,
    /// A driver, and its binary of each program.
    binaries: Vec<(&'a str, Vec<&'a [u8]>)>,
}

#[derive(Serialize, Deserialize)]
struct Desc {
    width: usize,
    height: usize,
    channels: usize,
    depth: usize,
    batch: usize,
}

#[derive(Serialize, Deserialize)]
enum Slot<'a> {
    Input(Desc),
    Output(Desc),
    Table(&'a [u8]),
    Scratch { desc: Desc, row_pitch: usize, offset: usize },
}

#[derive(Serialize, Deserialize)]
struct Launch<'a> {
    program: usize,
    kernel: &'a str,
    global_size: [usize; 3],
    group_size: [usize; 3],
    arguments: Vec<Argument>,
}

macro_rules! arguments {
    ($($of_slot:ident),*; $($constant:ident($value:ty)),*) => {
        #[derive(Clone, Copy, Serialize, Deserialize)]
        enum Argument {
            $($of_slot(usize),)*
            $($constant($value),)*
        }

        impl Argument {
            fn of(argument: &crate::Argument) -> Self {
                match *argument {
                    $(crate::Argument::$of_slot(slot) => Self::$of_slot(slot),)*
                    $(crate::Argument::Constant(crate::Constant::$constant(value)) => {
                        Self::$constant(value)
                    })*
                }
            }

            fn restored(self) -> crate::Argument {
                match self {
                    $(Self::$of_slot(slot) => crate::Argument::$of_slot(slot),)*
                    $(Self::$constant(value) => {
                        crate::Argument::Constant(crate::Constant::$constant(value))
                    })*
                }
            }
        }
    };
}

arguments! {
    Buffer, Layout, Margins;
    Int4([i32; 4]), Ulong4([u64; 4]), Float4([f32; 4]), Double4([f64; 4]), I32(i32), F32(f32), F64(f64)
}

pub(crate) fn encode(plans: &[crate::Plan]) -> Vec<u8> {
    let plans: Vec<_> = plans.iter().map(Plan::of).collect();
    postcard::to_allocvec(&plans).expect("lists of known length always encode")
}

pub(crate) fn decode(payload: &[u8]) -> Result<Vec<crate::Plan>, FileError> {
    match postcard::take_from_bytes::<Vec<Plan<'_>>>(payload) {
        Ok((plans, [])) => plans.into_iter().map(Plan::restored).collect(),
        _ => Err(FileError::Malformed("it is not a list of plans")),
    }
}

impl<'a> Plan<'a> {
    fn of(plan: &'a crate::Plan) -> Self {
        let crate::Requirements { local_memory, group_size, fp64, inline_ptx } = plan.requirements;
        let program = |p: &'a crate::Program| [&p.name, &p.source, &p.options].map(String::as_str);
        let binaries = |built: &'a crate::Binaries| {
            (built.driver.as_str(), built.programs.iter().map(Vec::as_slice).collect())
        };
        Self {
            architecture: &plan.architecture,
            local_memory,
            group_size,
            fp64,
            inline_ptx,
            in_place: plan.in_place,
            programs: plan.programs.iter().map(program).collect(),
            slots: plan.slots.iter().map(Slot::of).collect(),
            launches: plan.launches.iter().map(Launch::of).collect(),
            binaries: plan.binaries.iter().map(binaries).collect(),
        }
    }

    fn restored(self) -> Result<crate::Plan, FileError> {
        let Self { local_memory, group_size, fp64, inline_ptx, .. } = self;
        let program = |texts: [&str; 3]| {
            let [name, source, options] = texts.map(String::from);
            crate::Program { name, source, options }
        };
        let binaries = |(driver, programs): (&str, Vec<&[u8]>)| crate::Binaries {
            driver: driver.into(),
            programs: programs.into_iter().map(Vec::from).collect(),
        };
        Ok(crate::Plan {
            architecture: self.architecture.into(),
            requirements: crate::Requirements { local_memory, group_size, fp64, inline_ptx },
            in_place: self.in_place,
            programs: self.programs.into_iter().map(program).collect(),
            slots: self.slots.into_iter().map(Slot::restored).collect::<Result<_, _>>()?,
            launches: self.launches.into_iter().map(Launch::restored).collect(),
            binaries: self.binaries.into_iter().map(binaries).collect(),
        })
    }
}

impl Desc {
    fn of(crate::Desc { width, height, channels, depth, batch }: crate::Desc) -> Self {
        let depth = DEPTHS.iter().take_while(|&&known| known != depth).count();
        Self { width, height, channels, depth, batch }
    }

    fn restored(self) -> Result<crate::Desc, FileError> {
        let Self { width, height, channels, depth, batch } = self;
        let &depth = DEPTHS.get(depth).ok_or(FileError::Malformed("a depth is unknown"))?;
        Ok(crate::Desc { width, height, channels, depth, batch })
    }
}

impl<'a> Slot<'a> {
    fn of(slot: &'a crate::Slot) -> Self {
        match *slot {
            crate::Slot::Input(desc) => Self::Input(Desc::of(desc)),
            crate::Slot::Output(desc) => Self::Output(Desc::of(desc)),
            crate::Slot::Table(ref bytes) => Self::Table(bytes),
            crate::Slot::Scratch { desc, row_pitch, offset } => {
                Self::Scratch { desc: Desc::of(desc), row_pitch, offset }
            }
        }
    }

    fn restored(self) -> Result<crate::Slot, FileError> {
        Ok(match self {
            Self::Input(desc) => crate::Slot::Input(desc.restored()?),
            Self::Output(desc) => crate::Slot::Output(desc.restored()?),
            Self::Table(bytes) => crate::Slot::Table(bytes.into()),
            Self::Scratch { desc, row_pitch, offset } => {
                crate::Slot::Scratch { desc: desc.restored()?, row_pitch, offset }
            }
        })
    }
}

impl<'a> Launch<'a> {
    fn of(launch: &'a crate::Launch) -> Self {
        let crate::Launch { program, ref kernel, global_size, group_size, .. } = *launch;
        let arguments = launch.arguments.iter().map(Argument::of).collect();
        Self { program, kernel, global_size, group_size, arguments }
    }

    fn restored(self) -> crate::Launch {
        let Self { program, kernel, global_size, group_size, arguments } = self;
        let arguments = arguments.into_iter().map(Argument::restored).collect();
        crate::Launch { program, kernel: kernel.into(), global_size, group_size, arguments }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Argument, Binaries, Constant, Launch, Program, Slot};

    /// The fixture that the conformance suite runs has only what its kernels need.
    #[test]
    fn every_depth_slot_and_argument_keeps_its_encoding() {
        let image = |depth| crate::Desc::new(300, 2, 3, depth).with_batch(4);
        let constants = [
            Constant::Int4([-1, 2, 3, 4]),
            Constant::Ulong4([1 << 40, 2, 3, 4]),
            Constant::Float4([0.5; 4]),
            Constant::Double4([0.25; 4]),
            Constant::I32(-5),
            Constant::F32(1.5),
            Constant::F64(2.5),
        ];
        let of_slots = [Argument::Buffer(0), Argument::Layout(1), Argument::Margins(2)];
        let others = [
            Slot::Output(image(Depth::U8)),
            Slot::Table(vec![0, 200]),
            Slot::Scratch { desc: image(Depth::U8), row_pitch: 1024, offset: 256 },
        ];
        let plans = [crate::Plan {
            architecture: "a".into(),
            requirements: crate::Requirements {
                local_memory: 5,
                group_size: 6,
                fp64: true,
                inline_ptx: false,
            },
            programs: vec![Program { name: "n".into(), source: "s".into(), options: "o".into() }],
            slots: DEPTHS
                .map(|depth| Slot::Input(image(depth)))
                .into_iter()
                .chain(others)
                .collect(),
            launches: vec![Launch {
                program: 0,
                kernel: "k".into(),
                global_size: [8, 6, 4],
                group_size: [4, 2, 1],
                arguments: of_slots.into_iter().chain(constants.map(Argument::Constant)).collect(),
            }],
            in_place: true,
            binaries: vec![Binaries { driver: "d".into(), programs: vec![vec![255, 1]] }],
        }];
        let payload = encode(&plans);
        assert_eq!((payload.len(), crc32fast::hash(&payload)), (206, 2_487_646_528));
        assert_eq!(decode(&payload).unwrap(), plans);
        assert_eq!(
            DEPTHS.map(|depth| depth.to_string()).join(" "),
            "u8 i8 u16 i16 i32 i64 f16 f32 f64"
        );
    }
}
