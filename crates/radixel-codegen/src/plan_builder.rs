//! Assembling a plan.

use radixel_plan::{
    Argument, Constant, Depth, Desc, Launch, Plan, Program, Requirements, Slot, Target,
};
use serde::Serialize;

use crate::Error;
use crate::render::{ValueType, render};

/// Leaves kernels room to add to a coordinate in an `int`.
const MAX_SIDE: usize = 1 << 30;
/// Scratch rows start on a cache line.
const SCRATCH_ROW_ALIGNMENT: usize = 128;

/// A kernel with its source, and how to launch it.
pub(crate) struct Kernel {
    pub(crate) program: Program,
    pub(crate) name: &'static str,
    pub(crate) requirements: Requirements,
    pub(crate) groups: [usize; 3],
    pub(crate) group_size: [usize; 3],
}

/// A kernel whose source has yet to be rendered.
pub(crate) struct Draft<'a, Context> {
    pub(crate) name: &'static str,
    /// What tells this program from others of that name, as words.
    pub(crate) label: String,
    pub(crate) template: &'static str,
    pub(crate) context: Context,
    pub(crate) variants: &'a [(&'a str, bool)],
    /// The first is shown as the variant `DEPTH_n`.
    pub(crate) images: [Desc; 2],
    pub(crate) local_memory: usize,
    pub(crate) groups: [usize; 3],
    pub(crate) group_size: [usize; 3],
}

#[derive(Serialize)]
struct Common<Context> {
    kernel: &'static str,
    summary: String,
    fp64: bool,
    group_size: [usize; 3],
    src: Pixel,
    dst: Pixel,
    #[serde(flatten)]
    context: Context,
}

#[derive(Serialize)]
struct Pixel {
    channels: usize,
    #[serde(flatten)]
    value: ValueType,
}

impl<Context: Serialize> Draft<'_, Context> {
    pub(crate) fn render(self) -> Result<Kernel, Error> {
        self.render_with_f64(false)
    }

    /// For a kernel that may compute in f64 where neither image is of it.
    pub(crate) fn render_with_f64(self, computes_in_f64: bool) -> Result<Kernel, Error> {
        let Self { name, label, template, context, images: [src, dst], groups, group_size, .. } =
            self;
        let title = format!("{name} {label}").trim_end().to_owned();
        let pixel =
            |desc: Desc| Pixel { channels: desc.channels, value: ValueType::of(desc.depth) };
        let fp64 = computes_in_f64 || [src.depth, dst.depth].contains(&Depth::F64);
        let [from, to] = [src, dst].map(|desc| format!("{}x{}", desc.depth, desc.channels));
        let context = Common {
            kernel: name,
            summary: format!("{title}, from {from} to {to}."),
            fp64,
            group_size,
            src: pixel(src),
            dst: pixel(dst),
            context,
        };
        let depth = format!("DEPTH_{}", src.depth.opencv_number());
        let source =
            render(template, &context, &[&[(depth.as_str(), true)], self.variants].concat())?;
        let program = Program {
            name: format!("{title} {from} {to}").replace(' ', "_").to_lowercase(),
            source,
            options: "-cl-std=CL1.2".into(),
        };
        let requirements = Requirements {
            local_memory: self.local_memory,
            group_size: group_size.iter().product(),
            fp64,
            ..Requirements::default()
        };
        Ok(Kernel { program, name, requirements, groups, group_size })
    }
}

/// An image of a plan.
#[derive(Clone, Copy)]
pub(crate) struct Bound {
    pub(crate) slot: usize,
    pub(crate) desc: Desc,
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

    pub(crate) fn input(&mut self, desc: Desc) -> Bound {
        Bound { slot: self.slot(Slot::Input(desc)), desc }
    }

    pub(crate) fn output(&mut self, desc: Desc) -> Bound {
        Bound { slot: self.slot(Slot::Output(desc)), desc }
    }

    pub(crate) fn scratch(&mut self, desc: Desc) -> Bound {
        // Padding a short row would multiply its size.
        let alignment =
            if desc.row_bytes() < SCRATCH_ROW_ALIGNMENT { 1 } else { SCRATCH_ROW_ALIGNMENT };
        let row_pitch = desc.row_bytes().next_multiple_of(alignment);
        Bound { slot: self.slot(Slot::Scratch { desc, row_pitch }), desc }
    }

    /// For a scratch image whose height or batch depends on the launches that write it.
    pub(crate) fn resize_scratch(&mut self, resized: Bound) {
        if let Slot::Scratch { desc, .. } = &mut self.0.slots[resized.slot] {
            (desc.height, desc.batch) = (resized.desc.height, resized.desc.batch);
        }
    }

    pub(crate) fn table(&mut self, bytes: Vec<u8>) -> Argument {
        Argument::Buffer(self.slot(Slot::Table(bytes)))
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

    /// Finishes, if `target` can run the plan.
    pub(crate) fn finish_for(
        self,
        operation: &'static str,
        target: &Target,
        in_place: bool,
    ) -> Result<Plan, Error> {
        let unsupported = |reason| Err(Error::Unsupported { operation, reason });
        for slot in &self.0.slots {
            if let Slot::Input(desc) | Slot::Output(desc) | Slot::Scratch { desc, .. } = *slot
                && (desc.width * desc.channels).max(desc.height) > MAX_SIDE
            {
                return unsupported(format!("{desc} has more than {MAX_SIDE} values along a side"));
            }
        }
        match self.0.requirements.unmet_by(target) {
            Some(need) => unsupported(format!("it needs {need}")),
            None => Ok(self.finish(in_place)),
        }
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

/// The same for each of `images`.
pub(crate) fn arguments_of(images: impl IntoIterator<Item = Bound>) -> Vec<Argument> {
    images.into_iter().flat_map(|image| image_arguments(image.slot)).collect()
}

pub(crate) fn int4(values: [usize; 4]) -> Argument {
    signed_int4(values.map(|value| value as isize))
}

pub(crate) fn signed_int4(values: [isize; 4]) -> Argument {
    Argument::Constant(Constant::Int4(values.map(|value| value as i32)))
}

fn intern<T: PartialEq>(items: &mut Vec<T>, item: T) -> usize {
    items.iter().position(|known| *known == item).unwrap_or_else(|| {
        items.push(item);
        items.len() - 1
    })
}
