//! A graph on a device, some of whose nodes run only natively.

use std::collections::HashMap;
use std::sync::Mutex;

use radixel_graph::native::{self, Aligned, Few, RawImage};
use radixel_graph::{BackEnd, Flat};
use radixel_runtime::{Buffer, LoadedPlan, View, ViewMut};
use smallvec::SmallVec;

use crate::planner::Planner;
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
    Native(Box<dyn native::Routine>, [Vec<usize>; 2]),
}

#[derive(Default)]
struct Memory {
    on_device: HashMap<usize, Buffer>,
    on_host: HashMap<usize, Aligned<u8>>,
}

impl Mixed {
    pub(crate) fn new(
        flat: &Flat,
        planner: &Planner<'_>,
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
                memory.on_device.insert(image, planner.opencl.zeros(flat.images[image].bytes())?);
            }
            if segment.back_end == BackEnd::OpenCl {
                steps.push(Step::Device(planner.load(own, explanation)?, images));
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
        for step in &self.steps {
            match step {
                &Step::Download(image) => {
                    let (from, _) = self.lend([&[image], &[]], inputs, outputs, on_device)?;
                    from[0].read(on_host.get_mut(&image).expect("`new` made room for it"))?;
                }
                &Step::Upload(image) => {
                    let (_, mut to) = self.lend([&[], &[image]], inputs, outputs, on_device)?;
                    to[0].write(&on_host[&image])?;
                }
                Step::Device(plan, [reads, writes]) => {
                    let (from, mut to) = self.lend([reads, writes], inputs, outputs, on_device)?;
                    plan.run(&from, &mut to)?;
                }
                Step::Native(operation, images) => {
                    self.run_natively(&**operation, images, on_host)?
                }
            }
        }
        Ok(())
    }

    /// Views of the device's images that a step reads and writes, in its order, whoever owns them.
    fn lend<'a>(
        &self,
        [reads, writes]: [&[usize]; 2],
        inputs: &[View<'a>],
        outputs: &'a mut [ViewMut<'_>],
        between: &'a mut HashMap<usize, Buffer>,
    ) -> Result<(Few<View<'a>>, Few<ViewMut<'a>>), Error> {
        let mut writable: Few<_> =
            self.outputs.iter().copied().zip(outputs.iter_mut().map(ViewMut::reborrow)).collect();
        for (&image, buffer) in between {
            if reads.contains(&image) || writes.contains(&image) {
                let desc = self.images[image];
                writable.push((image, buffer.view_mut(desc, Layout::packed(desc))?));
            }
        }
        let to = writes
            .iter()
            .filter_map(|image| {
                let place = writable.iter().position(|(own, _)| own == image)?;
                Some(writable.swap_remove(place).1)
            })
            .collect();

        let given = self.inputs.iter().copied().zip(inputs.iter().copied());
        let readable: Few<_> = given
            .chain(writable.into_iter().map(|(image, view)| (image, view.into_view())))
            .collect();
        let from = reads
            .iter()
            .filter_map(|image| Some(readable.iter().find(|(own, _)| own == image)?.1))
            .collect();
        Ok((from, to))
    }

    fn run_natively(
        &self,
        operation: &dyn native::Routine,
        images: &[Vec<usize>; 2],
        on_host: &mut HashMap<usize, Aligned<u8>>,
    ) -> Result<(), Error> {
        // One pointer for each image, since a step may read the same one twice.
        let all: SmallVec<[_; 8]> = on_host
            .iter_mut()
            .map(|(&image, bytes)| {
                // SAFETY: the bytes are borrowed exclusively until the step has run.
                (image, unsafe { RawImage::within(&raw mut **bytes, 0, self.images[image]) })
            })
            .collect();
        let pick = |image: &usize| Some(all.iter().find(|(own, _)| own == image)?.1);
        let [from, to] =
            images.each_ref().map(|own| own.iter().filter_map(pick).collect::<Few<_>>());
        // SAFETY: they have the descriptions that it was compiled for, and no output is an input.
        Ok(unsafe { operation.run(&from, &to) }?)
    }
}
