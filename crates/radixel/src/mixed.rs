//! A graph on a device, some of whose nodes run only natively.

use std::collections::HashMap;
use std::sync::Mutex;

use radixel_codegen::graph::{BackEnd, Flat};
use radixel_plan::Target;
use radixel_runtime::{Buffer, LoadedPlan, View, ViewMut};
use smallvec::SmallVec;

use crate::compiled::Few;
use crate::host_memory::Aligned;
use crate::native::{self, RawImage};
use crate::{Desc, Error, Explanation, Layout, lock};

/// Images go by their numbers in the graph.
pub(crate) struct Mixed {
    images: Vec<Desc>,
    inputs: Vec<usize>,
    outputs: Vec<usize>,
    steps: Vec<Step>,
    /// What passes between the steps, which is one run's at a time.
    memory: Mutex<Memory>,
}

enum Step {
    Download(usize),
    Upload(usize),
    Device(LoadedPlan, [Vec<usize>; 2]),
    Native(Box<dyn native::Operation>, [Vec<usize>; 2]),
}

#[derive(Default)]
struct Memory {
    on_device: HashMap<usize, Buffer>,
    on_host: HashMap<usize, Aligned<u8>>,
}

impl Mixed {
    pub(crate) fn new(
        flat: &Flat,
        opencl: &radixel_runtime::Context,
        target: &Target,
        explanation: &mut Explanation,
    ) -> Result<Self, Error> {
        let (mut steps, mut memory) = (Vec::new(), Memory::default());
        let segments = flat.segments();
        for segment in &segments {
            let (own, images) =
                (&segment.flat, [segment.flat.inputs.clone(), segment.flat.outputs.clone()]);
            let is_read_on_device = |image| {
                segments.iter().any(|other| {
                    other.back_end == BackEnd::OpenCl && other.flat.inputs.contains(image)
                })
            };
            let leaving = own.outputs.iter().filter(|&image| {
                segment.back_end == BackEnd::OpenCl
                    || is_read_on_device(image)
                    || flat.outputs.contains(image)
            });
            for &image in leaving.clone().filter(|image| !flat.outputs.contains(image)) {
                memory.on_device.insert(image, opencl.zeros(flat.images[image].bytes())?);
            }
            if segment.back_end == BackEnd::OpenCl {
                let plan = own.lower(target, &mut |_, schedule| schedule, explanation)?;
                // SAFETY: the plan comes unaltered from `radixel-codegen`, and whoever made a custom
                // node vouched for it.
                steps.push(Step::Device(unsafe { opencl.load(&plan) }?, images));
                continue;
            }
            for &image in own.inputs.iter().chain(&own.outputs) {
                let is_new = !memory.on_host.contains_key(&image);
                if is_new {
                    memory.on_host.insert(image, Aligned::zeros(flat.images[image].bytes())?);
                }
                if is_new && own.inputs.contains(&image) {
                    explanation.downloaded(image);
                    steps.push(Step::Download(image));
                }
            }
            steps.push(Step::Native(native::compile(own, explanation)?, images));
            for &image in leaving {
                explanation.uploaded(image);
                steps.push(Step::Upload(image));
            }
        }
        let Flat { images, inputs, outputs, .. } = flat.clone();
        Ok(Self { images, inputs, outputs, steps, memory: Mutex::new(memory) })
    }

    pub(crate) fn host_bytes(&self) -> usize {
        lock(&self.memory).on_host.values().map(|bytes| bytes.len()).sum()
    }

    /// The images have the graph's descriptions.
    pub(crate) fn run(
        &self,
        inputs: &[View<'_>],
        outputs: &mut [ViewMut<'_>],
    ) -> Result<(), Error> {
        let Memory { on_device, on_host } = &mut *lock(&self.memory);
        let packed = |image: usize| (self.images[image], Layout::packed(self.images[image]));
        for step in &self.steps {
            let (reads, writes): (&[usize], &[usize]) = match step {
                Step::Download(image) => (std::slice::from_ref(image), &[]),
                Step::Upload(image) => (&[], std::slice::from_ref(image)),
                Step::Device(_, [reads, writes]) => (reads, writes),
                Step::Native(operation, [reads, writes]) => {
                    let raw = |(&image, bytes): (&usize, &mut Aligned<u8>)| {
                        (image, std::ptr::from_mut::<[u8]>(bytes))
                    };
                    let all: SmallVec<[_; 8]> = on_host.iter_mut().map(raw).collect();
                    let pick = |image: &usize| {
                        all.iter().find(|(own, _)| own == image).map(|&(image, bytes)| {
                            // SAFETY: the lock keeps these bytes ours until the step has run.
                            unsafe { RawImage::within(bytes, 0, self.images[image]) }
                        })
                    };
                    let [from, to] = [reads, writes]
                        .map(|images| images.iter().filter_map(pick).collect::<Few<_>>());
                    // SAFETY: they have the descriptions that it was compiled for, and no output is an input.
                    unsafe { operation.run(&from, &to) }?;
                    continue;
                }
            };
            // Each image is lent once, to write if this step does, and otherwise to read.
            let (mut from, mut to) = (Few::new(), Few::new());
            from.extend(self.inputs.iter().copied().zip(inputs.iter().copied()));
            let own = on_device.iter_mut().map(|(&image, buffer)| {
                Ok((image, buffer.view_mut(packed(image).0, packed(image).1)?))
            });
            for lent in self
                .outputs
                .iter()
                .copied()
                .zip(outputs.iter_mut().map(ViewMut::reborrow))
                .map(Ok::<_, Error>)
                .chain(own)
            {
                match lent? {
                    (image, view) if writes.contains(&image) => to.push((image, view)),
                    (image, view) if reads.contains(&image) => from.push((image, view.into_view())),
                    _ => {}
                }
            }
            to.sort_unstable_by_key(|(image, _)| writes.iter().position(|own| own == image));
            let mut to: Few<_> = to.into_iter().map(|(_, view)| view).collect();
            let from: Few<_> = reads
                .iter()
                .filter_map(|image| from.iter().find(|(own, _)| own == image))
                .map(|&(_, view)| view)
                .collect();
            match step {
                Step::Download(image) => {
                    on_host.get_mut(image).into_iter().try_for_each(|bytes| from[0].read(bytes))?
                }
                Step::Upload(image) => to[0].write(&on_host[image])?,
                Step::Device(plan, _) => plan.run(&from, &mut to)?,
                Step::Native(..) => {}
            }
        }
        Ok(())
    }
}
