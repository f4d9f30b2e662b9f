//! Operations that run one after another, with scratch images between them.

use std::ops::RangeInclusive;

use radixel_codegen::lifetimes::share_memory;

use super::pool::Pool;
use super::{Operation, RawImage, convert};
use crate::compiled::Few;
use crate::{Convert, Depth, Desc, Error};

const CACHE_LINE: usize = 64;

/// An image that steps read or write.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Place {
    Input(usize),
    Output(usize),
    Scratch { offset: usize, desc: Desc },
}

impl Place {
    /// The start of a scratch image's memory, as an image that is no larger.
    pub(super) fn as_image(self, image: Desc) -> Self {
        match self {
            Self::Scratch { offset, desc } if image.bytes() <= desc.bytes() => {
                Self::Scratch { offset, desc: image }
            }
            _ => unreachable!("only scratch memory is reused, and by images that fit"),
        }
    }
}

struct Step {
    operation: Box<dyn Operation>,
    inputs: Vec<Place>,
    outputs: Vec<Place>,
}

#[derive(Default)]
pub(super) struct Steps {
    steps: Vec<Step>,
    scratch_bytes: usize,
}

struct Sequence {
    steps: Vec<Step>,
    scratch: Pool<u8>,
}

impl Steps {
    pub(super) fn scratch(&mut self, desc: Desc) -> Result<Place, Error> {
        desc.validate()?;
        let offset = self.scratch_bytes;
        self.scratch_bytes = offset.saturating_add(desc.bytes().next_multiple_of(CACHE_LINE));
        Ok(Place::Scratch { offset, desc })
    }

    /// The places must have the descriptions that `operation` was compiled for.
    pub(super) fn push(&mut self, operation: Box<dyn Operation>, inputs: &[Place], output: Place) {
        self.push_many(operation, inputs.to_vec(), vec![output]);
    }

    pub(super) fn push_many(
        &mut self,
        operation: Box<dyn Operation>,
        inputs: Vec<Place>,
        outputs: Vec<Place>,
    ) {
        assert!(!outputs.iter().any(|output| matches!(output, Place::Input(_))));
        assert!(operation.runs_in_place() || !outputs.iter().any(|output| inputs.contains(output)));
        self.steps.push(Step { operation, inputs, outputs });
    }

    /// Scratch images that share memory where their lives, in steps, do not meet.
    pub(super) fn shared_scratch(
        &mut self,
        images: &[(Desc, RangeInclusive<usize>)],
    ) -> Vec<Place> {
        let sized = |(desc, life): &(Desc, RangeInclusive<_>)| {
            (desc.bytes().next_multiple_of(CACHE_LINE), life.clone())
        };
        let (offsets, bytes) = share_memory(&images.iter().map(sized).collect::<Vec<_>>());
        let start = self.scratch_bytes;
        self.scratch_bytes = start.saturating_add(bytes);
        images
            .iter()
            .zip(offsets)
            .map(|(&(desc, _), offset)| Place::Scratch {
                offset: start.saturating_add(offset),
                desc,
            })
            .collect()
    }

    /// As [`push`](Self::push), into a new scratch image.
    pub(super) fn then(
        &mut self,
        operation: Box<dyn Operation>,
        inputs: &[Place],
        output: Desc,
    ) -> Result<Place, Error> {
        let output = self.scratch(output)?;
        self.push(operation, inputs, output);
        Ok(output)
    }

    pub(super) fn finish(self) -> Result<Box<dyn Operation>, Error> {
        Ok(Box::new(Sequence { steps: self.steps, scratch: Pool::new(1, self.scratch_bytes)? }))
    }
}

/// Runs an operation on f16 images by way of f32 ones. `compile` is told the depth to take.
pub(super) fn widened(
    inputs: &[Desc],
    output: Desc,
    compile: impl FnOnce(Depth) -> Result<Box<dyn Operation>, Error>,
) -> Result<Box<dyn Operation>, Error> {
    if output.depth != Depth::F16 {
        return compile(output.depth);
    }
    let conversion = |from, to| convert::compile(Convert::to(to).resolve(from)?);
    let (mut steps, mut wide) = (Steps::default(), Vec::new());
    for (index, &input) in inputs.iter().enumerate() {
        let widen = conversion(input, Depth::F32)?;
        wide.push(steps.then(widen, &[Place::Input(index)], input.with_depth(Depth::F32))?);
    }
    let wide_output = output.with_depth(Depth::F32);
    let result = steps.then(compile(Depth::F32)?, &wide, wide_output)?;
    steps.push(conversion(wide_output, Depth::F16)?, &[result], Place::Output(0));
    steps.finish()
}

impl Operation for Sequence {
    fn runs_in_place(&self) -> bool {
        let reads_input = |step: &Step| step.inputs.contains(&Place::Input(0));
        let mut from_first_write =
            self.steps.iter().skip_while(|step| !step.outputs.contains(&Place::Output(0)));
        from_first_write
            .next()
            .is_some_and(|step| step.operation.runs_in_place() || !reads_input(step))
            && !from_first_write.any(reads_input)
    }

    fn workspace_bytes(&self) -> usize {
        self.scratch.bytes()
            + self.steps.iter().map(|step| step.operation.workspace_bytes()).sum::<usize>()
    }

    unsafe fn run(&self, inputs: &[RawImage<'_>], outputs: &[RawImage<'_>]) -> Result<(), Error> {
        self.scratch.lend(|scratch| {
            let scratch = std::ptr::from_mut(scratch);
            let image = |place| match place {
                Place::Input(index) => inputs[index],
                Place::Output(index) => outputs[index],
                // SAFETY: the scratch memory is ours until this closure returns.
                Place::Scratch { offset, desc } => unsafe {
                    RawImage::within(scratch, offset, desc)
                },
            };
            self.steps.iter().try_for_each(|step| {
                let [inputs, outputs] = [&step.inputs, &step.outputs]
                    .map(|places| places.iter().copied().map(image).collect::<Few<_>>());
                // SAFETY: each step ends before the next starts. Its output is scratch memory or one
                // that the caller lent us, and is also its input only if it runs in place.
                unsafe { step.operation.run(&inputs, &outputs) }
            })
        })?
    }
}
