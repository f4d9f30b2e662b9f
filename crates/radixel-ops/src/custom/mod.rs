//! Users' own operations.

mod kernel;
mod launch;
#[cfg(feature = "native")]
mod native;
mod pixels;

use std::hash::{Hash, Hasher};
use std::sync::Arc;
use std::{error, fmt};

use radixel_graph::kernel::{Lowering, Step, needs_f64, work_type};
use radixel_graph::{BackEnd, Error, Operation};
use radixel_plan::Desc;
use serde::Serialize;

use crate::arithmetic::broadcasts_to;

pub use kernel::{CustomKernel, KernelArgument};
pub use pixels::{Pixels, PixelsMut};

type Failure = Box<dyn error::Error + Send + Sync>;
type Rule = dyn Fn(&[Desc]) -> Result<Vec<Desc>, Failure> + Send + Sync;
pub(crate) type Fallback =
    dyn Fn(&[Pixels<'_>], &mut [PixelsMut<'_>]) -> Result<(), Failure> + Send + Sync;

/// An operation of your own: a name, a rule for its outputs, and OpenCL C, Rust or both.
///
/// With OpenCL it runs on a device. With Rust it runs natively, and in a device's graph too if it
/// has no OpenCL. With neither, a [`Package`](radixel_graph::Package) must implement it. Make it once and
/// clone it: a context's cache knows it by its closures.
///
/// ```
/// # use radixel::{Context, Custom, Depth, Desc};
/// # let cx = Context::auto();
/// let double = Custom::new("double", |inputs| Ok(vec![inputs[0]])).native(|inputs, outputs| {
///     for (frame, y, row) in outputs[0].rows::<f32>()? {
///         row.iter_mut().zip(inputs[0].row::<f32>(frame, y)?).for_each(|(b, a)| *b = 2.0 * a);
///     }
///     Ok(())
/// });
/// // SAFETY: the expression touches no memory.
/// let double = unsafe { double.expression("2 * a") };
/// let image = cx.upload(&[1.0_f32, 2.5], Desc::new(2, 1, 1, Depth::F32))?;
/// assert_eq!(image.apply(double)?.download::<f32>()?, [2.0, 5.0]);
/// # Ok::<(), radixel::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[must_use]
pub struct Custom {
    name: String,
    rule: Closure<Rule>,
    opencl: Option<Arc<OpenCl>>,
    fallback: Option<Closure<Fallback>>,
}

#[derive(Debug, PartialEq, Eq, Hash)]
enum OpenCl {
    Kernel(CustomKernel),
    Expression(String),
}

impl Custom {
    /// `rule` describes the outputs for given inputs, or refuses those. There is at least one input.
    pub fn new(
        name: impl Into<String>,
        rule: impl Fn(&[Desc]) -> Result<Vec<Desc>, Failure> + Send + Sync + 'static,
    ) -> Self {
        Self { name: name.into(), rule: Closure(Arc::new(rule)), opencl: None, fallback: None }
    }

    /// Implements it by a kernel.
    ///
    /// # Safety
    /// On any images that the rule accepts, at any layouts, the kernel must:
    /// 1. read only its arguments' pixels and entries, and write only its outputs' pixels;
    /// 2. have no data race and no other undefined behaviour.
    pub unsafe fn kernel(self, kernel: CustomKernel) -> Self {
        Self { opencl: Some(Arc::new(OpenCl::Kernel(kernel))), ..self }
    }

    /// Implements it by an OpenCL C expression for each pixel, which fuses as a built-in does.
    ///
    /// The inputs' pixels are `a`, `b`, `c` and `d`: each a `float`, or a vector of its channels.
    /// They are doubles if any image is i32, i64 or f64. The result is rounded and saturated to the
    /// one output's depth. That has the first input's size; the others may be one pixel or one frame.
    ///
    /// # Safety
    /// It is one expression, which writes no memory and has no undefined behaviour.
    pub unsafe fn expression(self, expression: impl Into<String>) -> Self {
        Self { opencl: Some(Arc::new(OpenCl::Expression(expression.into()))), ..self }
    }

    /// Implements it in Rust. The function must write every pixel of the outputs.
    pub fn native(
        self,
        function: impl Fn(&[Pixels<'_>], &mut [PixelsMut<'_>]) -> Result<(), Failure>
        + Send
        + Sync
        + 'static,
    ) -> Self {
        Self { fallback: Some(Closure(Arc::new(function))), ..self }
    }

    /// What it was called.
    pub fn name(&self) -> &str {
        &self.name
    }

    pub(crate) fn in_rust(&self) -> Result<Arc<Fallback>, Error> {
        let missing = || {
            self.failure(if self.opencl.is_some() {
                "it has no native form, and needs an OpenCL device"
            } else {
                "nothing implements it"
            })
        };
        Ok(Arc::clone(&self.fallback.as_ref().ok_or_else(missing)?.0))
    }

    pub(crate) fn failure(&self, problem: impl fmt::Display) -> Error {
        Error::Custom { name: self.name.clone(), problem: problem.to_string() }
    }

    /// As the name of a file, for the compiler's messages.
    fn file_name(&self) -> String {
        self.name
            .chars()
            .map(|c| if c.is_ascii_alphanumeric() { c } else { '_' })
            .chain(".cl".chars())
            .collect()
    }
}

// SAFETY: whoever gave it OpenCL vouched for that, and its native form is safe code.
unsafe impl Operation for Custom {
    fn name(&self) -> &str {
        &self.name
    }

    fn is_custom(&self) -> bool {
        true
    }

    #[cfg(feature = "native")]
    fn native(&self, _inputs: &[Desc]) -> radixel_graph::native::Compilation {
        native::compile(self)
    }

    fn runs_on(&self, back_end: BackEnd) -> bool {
        if back_end == BackEnd::Native { self.fallback.is_some() } else { self.opencl.is_some() }
    }

    fn outputs(&self, inputs: &[Desc]) -> Result<Vec<Desc>, Error> {
        let check =
            |images: &[Desc], role| match images.iter().try_for_each(|image| image.validate()) {
                Ok(()) if images.is_empty() => {
                    Err(self.failure(format!("it needs at least one {role}")))
                }
                checked => checked.map_err(|problem| self.failure(format!("an {role}: {problem}"))),
            };
        check(inputs, "input")?;
        let outputs = (self.rule.0)(inputs).map_err(|problem| self.failure(problem))?;
        check(&outputs, "output")?;
        let is_pointwise = || matches!(outputs[..], [output] if broadcasts_to(output, inputs[0]) && inputs.iter().all(|&input| broadcasts_to(input, output)));
        if matches!(self.opencl.as_deref(), Some(OpenCl::Expression(_)))
            && (inputs.len() > 4 || !is_pointwise())
        {
            return Err(self.failure("an expression has one output of its first input's size, and up to four inputs of that size or of one pixel"));
        }
        Ok(outputs)
    }

    fn step(&self, inputs: &[Desc]) -> Result<Option<Step>, Error> {
        #[derive(Serialize)]
        struct Context<'a> {
            name: String,
            expression: &'a str,
            work: &'static str,
        }
        let Some(OpenCl::Expression(expression)) = self.opencl.as_deref() else { return Ok(None) };
        let is_f64 =
            inputs.iter().chain(&self.outputs(inputs)?).any(|image| needs_f64(image.depth));
        let context = Context { name: self.file_name(), expression, work: work_type(is_f64) };
        Ok(Some(Step {
            computes_in_f64: is_f64,
            ..Step::new("expression", "custom/expression.cl", context)
        }))
    }

    fn launch(&self, _inputs: &[Desc], lowering: Lowering<'_>) -> Result<(), Error> {
        match self.opencl.as_deref() {
            Some(OpenCl::Kernel(kernel)) => kernel.launch(self, lowering.builder, lowering.target),
            _ => Err(self.failure("it has no OpenCL implementation, so it cannot be in a plan")),
        }
    }
}

/// Equal only to its own clones.
struct Closure<F: ?Sized>(Arc<F>);

impl<F: ?Sized> Clone for Closure<F> {
    fn clone(&self) -> Self {
        Self(Arc::clone(&self.0))
    }
}

impl<F: ?Sized> PartialEq for Closure<F> {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl<F: ?Sized> Eq for Closure<F> {}

impl<F: ?Sized> Hash for Closure<F> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        Arc::as_ptr(&self.0).cast::<()>().hash(state);
    }
}

impl<F: ?Sized> fmt::Debug for Closure<F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("closure")
    }
}
