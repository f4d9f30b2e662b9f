//! The discrete cosine and sine transforms, as real FFTs with other loads and stores.

#[cfg(feature = "native")]
mod native;
mod operation;
mod reduction;

use num_complex::Complex;
use radixel_graph::kernel::{FusionPoints, Lowering};
use radixel_graph::{Error, Operation, exactly};
use radixel_plan::Desc;

pub use self::operation::{Dct, Dst};
use crate::dft::{
    Dft, Launcher, Load, Place, Store, Transform, Wiring, bytes_of, check_length, root_of_unity,
};

const NAME: &str = "dct";

/// The orthonormal DCT-II or its inverse within each frame, which the kernels of the FFT compute directly.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Cosines {
    inverse: bool,
    /// Along rows, and down columns. At least one holds.
    axes: [bool; 2],
}

impl Cosines {
    /// The real FFT under each pass, with the scale that makes the pass orthonormal.
    fn resolve(&self, input: Desc) -> Result<Vec<Transform>, Error> {
        Error::check_shapes(NAME, [input])?;
        if !input.depth.is_float() || input.channels != 1 {
            let needs = "1 channel of f16, f32 or f64 values".into();
            return Err(Error::Input { operation: NAME, got: input, needs });
        }
        let dft = if self.inverse { Dft::inverse() } else { Dft::forward() };
        let pass = |(dft, length): (Dft, usize)| {
            check_length(NAME, length)?;
            let scale = (if self.inverse { 0.5 } else { 2.0 } / length as f64).sqrt();
            Ok(Transform { scale, ..dft.resolve(input)? })
        };
        let both = [(dft.rows(), input.width), (dft.columns(), input.height)];
        both.into_iter()
            .zip(self.axes)
            .filter_map(|(own, is_due)| is_due.then_some(own))
            .map(pass)
            .collect()
    }
}

/// What turns each bin of the FFT into two cosine terms.
pub(crate) fn turns(length: usize) -> Vec<Complex<f64>> {
    (0..=length / 2).map(|bin| root_of_unity(bin, 4 * length)).collect()
}

// SAFETY: each pass is an FFT of the lines that `resolve` found, and reads a line whole before it writes it.
unsafe impl Operation for Cosines {
    fn name(&self) -> &str {
        NAME
    }

    fn outputs(&self, inputs: &[Desc]) -> Result<Vec<Desc>, Error> {
        let [input] = exactly(NAME, inputs)?;
        self.resolve(input).map(|_| vec![input])
    }

    fn launch(&self, inputs: &[Desc], lowering: Lowering<'_>) -> Result<(), Error> {
        let mut launcher = Launcher::new(lowering);
        let (from, to) = (launcher.builder.inputs[0], launcher.builder.outputs[0]);
        let input = inputs[0];
        let transforms = self.resolve(input)?;
        let depth = transforms[0].arithmetic();
        let between = match transforms.len() {
            2 if depth != input.depth || to.is_fused => {
                launcher.builder.scratch(input.with_depth(depth))
            }
            _ => to,
        };
        for (transform, (from, to)) in transforms.iter().zip([(from, between), (between, to)]) {
            let mut pass = transform.whole_passes(launcher.target)[0];
            (pass.cosine, pass.from, pass.to) = (true, Place::Input, Place::Output);
            let turns = vec![launcher.builder.table(bytes_of(&turns(transform.width), depth))];
            let mut wiring = Wiring::new(from, to);
            if self.inverse {
                (pass.load, wiring.load) = (Load::Cosine, turns);
            } else {
                (pass.store, wiring.store) = (Store::Cosine, turns);
            }
            launcher.pass(pass, wiring)?;
        }
        Ok(())
    }

    fn fusion_points(&self, _inputs: &[Desc]) -> Result<FusionPoints, Error> {
        Ok(FusionPoints { loads: 1, stores: true })
    }

    #[cfg(feature = "native")]
    fn native(&self, inputs: &[Desc]) -> radixel_graph::native::Compilation {
        native::compile(&self.resolve(inputs[0])?)
    }

    fn runs_in_place(&self, _input: Desc) -> bool {
        true
    }
}
