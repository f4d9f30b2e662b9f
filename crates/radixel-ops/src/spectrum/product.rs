//! Multiplying and dividing spectra, bin by bin.

use radixel_graph::kernel::{KernelSpec, Lowering, PlanBuilder, int4, work_scalar, work_type};
use radixel_graph::{Error, Number, Operation, exactly};
use radixel_plan::{Argument, Depth, Desc, Target};
use serde::Serialize;

use super::grid;

/// The product of two spectra, as OpenCV's `mulSpectrums`.
///
/// Both inputs are f16, f32 or f64, and alike: two channels for a half or a whole spectrum, or one
/// for CCS. The second may have a single frame, which then serves for all of the first's.
///
/// ```
/// # use radixel::{Context, Depth, Desc, MulSpectrums};
/// # let cx = Context::auto();
/// let bin = cx.upload(&[3.0_f32, 4.0], Desc::new(1, 1, 2, Depth::F32))?;
/// let power = bin.mul_spectrums(&bin, MulSpectrums::new().conjugate())?;
/// assert_eq!(power.download::<f32>()?, [25.0, 0.0]);
/// # Ok::<(), radixel::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[must_use]
pub struct MulSpectrums {
    conjugate: bool,
    rows: bool,
}

/// The first spectrum divided by the second. The inputs are as for [`MulSpectrums`].
///
/// It does not overflow where the quotient would not, and a division by zero gives zero.
///
/// ```
/// # use radixel::{Context, Depth, Desc, DivSpectrums};
/// # let cx = Context::auto();
/// let above = cx.upload(&[2.0_f32, 6.0, 1.0, 1.0], Desc::new(2, 1, 2, Depth::F32))?;
/// let below = cx.upload(&[0.0_f32, 2.0, 0.0, 0.0], Desc::new(2, 1, 2, Depth::F32))?;
/// let quotient = above.div_spectrums(&below, DivSpectrums::new())?;
/// assert_eq!(quotient.download::<f32>()?, [3.0, -1.0, 0.0, 0.0]);
/// # Ok::<(), radixel::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[must_use]
pub struct DivSpectrums {
    options: MulSpectrums,
    wiener: Number,
}

/// Either operation, checked against its inputs. Both back ends start from it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Product {
    pub inputs: [Desc; 2],
    pub combination: Combination,
    pub conjugate: bool,
    pub rows: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Combination {
    Multiply,
    /// The square root of the Wiener term, which is on the scale of the divisor.
    Divide {
        damping: f64,
    },
}

impl MulSpectrums {
    /// The plain product.
    pub fn new() -> Self {
        Self::default()
    }

    /// Conjugates the second spectrum first, which makes a convolution a correlation.
    pub fn conjugate(self) -> Self {
        Self { conjugate: true, ..self }
    }

    /// Takes each row for a spectrum of its own. That matters only for CCS.
    pub fn rows(self) -> Self {
        Self { rows: true, ..self }
    }

    pub(crate) fn resolve(&self, inputs: &[Desc]) -> Result<Product, Error> {
        self.combined(Combination::Multiply, inputs)
    }

    fn combined(self, combination: Combination, inputs: &[Desc]) -> Result<Product, Error> {
        let operation = combination.name();
        let inputs @ [first, second] = exactly(operation, inputs)?;
        Error::check_shapes(operation, inputs)?;
        if !first.depth.is_float() || first.channels > 2 {
            let needs = "f16, f32 or f64 values, in 1 channel (CCS) or 2 (complex)".into();
            return Err(Error::Input { operation, got: first, needs });
        }
        if second != first && second != first.with_batch(1) {
            let needs = format!("a second spectrum like the first, which is {first}");
            return Err(Error::Input { operation, got: second, needs });
        }
        Ok(Product { inputs, combination, conjugate: self.conjugate, rows: self.rows })
    }
}

impl DivSpectrums {
    /// The plain quotient.
    pub fn new() -> Self {
        Self::default()
    }

    /// Conjugates the divisor first.
    pub fn conjugate(self) -> Self {
        Self { options: self.options.conjugate(), ..self }
    }

    /// Takes each row for a spectrum of its own. That matters only for CCS.
    pub fn rows(self) -> Self {
        Self { options: self.options.rows(), ..self }
    }

    /// Gives `a · conj(b) / (|b|² + term)`. The term is the noise's power over the signal's.
    pub fn wiener(self, term: f64) -> Self {
        Self { wiener: term.into(), ..self }
    }

    pub(crate) fn resolve(&self, inputs: &[Desc]) -> Result<Product, Error> {
        let term = self.wiener.get();
        let combination = Combination::Divide { damping: term.sqrt() };
        if !(term.sqrt() as f32).is_finite() {
            let problem = format!("the Wiener term must be finite and not negative, but is {term}");
            return Err(Error::Parameter { operation: combination.name(), problem });
        }
        self.options.combined(combination, inputs)
    }
}

impl Combination {
    fn name(self) -> &'static str {
        if self == Self::Multiply { "mul_spectrums" } else { "div_spectrums" }
    }
}

#[derive(Serialize)]
struct Context {
    real: &'static str,
}

impl Product {
    pub(crate) fn launch(self, builder: &mut PlanBuilder, target: &Target) -> Result<(), Error> {
        let Self { inputs: [first, second], combination, conjugate, rows } = self;
        let (is_ccs, is_f64) = (first.channels == 1, first.depth == Depth::F64);
        let [groups, group_size] =
            grid(if is_ccs { first.width / 2 + 1 } else { first.width }, first, target);
        let spec = KernelSpec {
            name: combination.name(),
            label: String::new(),
            template: "spectrum/product.cl",
            context: Context { real: work_type(is_f64) },
            variants: &[("CCS", is_ccs), ("DIVIDE", combination != Combination::Multiply)],
            images: [first; 2],
            local_memory: 0,
            groups,
            group_size,
        };
        let mut arguments = builder.image_arguments();
        arguments.push(int4([first.width, first.height, second.batch, 0]));
        arguments.push(int4([conjugate.into(), rows.into(), 0, 0]));
        if let Combination::Divide { damping } = combination {
            arguments.push(Argument::Constant(work_scalar(damping, is_f64)));
        }
        builder.launch(spec.render()?, arguments);
        Ok(())
    }
}

// SAFETY: `resolve` takes only spectra of one size, and each bin is written once.
unsafe impl Operation for MulSpectrums {
    fn name(&self) -> &str {
        "mul_spectrums"
    }

    fn outputs(&self, inputs: &[Desc]) -> Result<Vec<Desc>, Error> {
        Ok(vec![self.resolve(inputs)?.inputs[0]])
    }

    fn launch(&self, inputs: &[Desc], lowering: Lowering<'_>) -> Result<(), Error> {
        self.resolve(inputs)?.launch(lowering.builder, lowering.target)
    }

    #[cfg(feature = "native")]
    fn native(&self, inputs: &[Desc]) -> radixel_graph::native::Compilation {
        super::native::product(self.resolve(inputs)?)
    }
}

// SAFETY: `resolve` takes only spectra of one size, and each bin is written once.
unsafe impl Operation for DivSpectrums {
    fn name(&self) -> &str {
        "div_spectrums"
    }

    fn outputs(&self, inputs: &[Desc]) -> Result<Vec<Desc>, Error> {
        Ok(vec![self.resolve(inputs)?.inputs[0]])
    }

    fn launch(&self, inputs: &[Desc], lowering: Lowering<'_>) -> Result<(), Error> {
        self.resolve(inputs)?.launch(lowering.builder, lowering.target)
    }

    #[cfg(feature = "native")]
    fn native(&self, inputs: &[Desc]) -> radixel_graph::native::Compilation {
        super::native::product(self.resolve(inputs)?)
    }
}
