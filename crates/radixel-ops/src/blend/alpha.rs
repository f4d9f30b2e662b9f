//! One image in front of another.

use radixel_graph::kernel::{Step, needs_f64, work_type};
use radixel_graph::{Error, exactly};
use radixel_plan::{Depth, Desc};
use serde_json::json;

use crate::pointwise::{check_operand, pointwise};

const NAME: &str = "blend";

/// The first input in front of the second, which may be one pixel or one frame.
///
/// An alpha is opaque at 255 in u8, at 65535 in u16, and at 1 in floats. Colours are not premultiplied.
///
/// ```
/// # use radixel::{Blend, Context, Depth, Desc};
/// # let cx = Context::auto();
/// let faint_red = cx.upload(&[255_u8, 0, 0, 51], Desc::new(1, 1, 4, Depth::U8))?;
/// let white = cx.upload(&[255_u8; 3], Desc::new(1, 1, 3, Depth::U8))?;
/// assert_eq!(faint_red.over(&white)?.download::<u8>()?, [255, 204, 204]);
/// # Ok::<(), radixel::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[must_use]
pub struct Blend {
    has_mask: bool,
}

impl Blend {
    /// By the first input's last channel. The second has the same channels or lacks that one, and so does the result.
    pub fn over() -> Self {
        Self { has_mask: false }
    }

    /// By a third input: one channel of alpha, of any of those depths. It may be one pixel or one frame too.
    pub fn by_mask() -> Self {
        Self { has_mask: true }
    }

    fn title(&self) -> &'static str {
        NAME
    }

    fn output(&self, inputs: &[Desc]) -> Result<Desc, Error> {
        let (output, back, alpha) = if self.has_mask {
            let [front, back, mask] = exactly(NAME, inputs)?;
            check_operand(NAME, "a mask", mask, front.with_channels(1).with_depth(mask.depth))?;
            (front, back, mask)
        } else {
            let [front, back] = exactly(NAME, inputs)?;
            if ![2, 4].contains(&front.channels) {
                return Err(Error::Input {
                    operation: NAME,
                    got: front,
                    needs: "2 or 4 channels, of which the last is alpha".into(),
                });
            }
            (
                front.with_channels(front.channels - usize::from(back.channels != front.channels)),
                back,
                front,
            )
        };
        if !alpha.depth.is_float() && !matches!(alpha.depth, Depth::U8 | Depth::U16) {
            return Err(Error::Input {
                operation: NAME,
                got: alpha,
                needs: "an alpha of u8, u16 or floats".into(),
            });
        }
        Error::check_shapes(NAME, [inputs[0]])?;
        check_operand(NAME, "a second input", back, output).map(|()| output)
    }

    fn opaque(&self, inputs: &[Desc]) -> f64 {
        match inputs[if self.has_mask { 2 } else { 0 }].depth {
            Depth::U8 => u8::MAX.into(),
            Depth::U16 => u16::MAX.into(),
            _ => 1.0,
        }
    }

    fn to_step(self, inputs: &[Desc], _output: Desc) -> Step {
        let is_f64 = inputs.iter().any(|image| needs_f64(image.depth));
        let context = json!({ "work": work_type(is_f64), "opaque": self.opaque(inputs), "has_mask": self.has_mask });
        Step { computes_in_f64: is_f64, ..Step::new(NAME, "blend/alpha.cl", context) }
    }

    #[cfg(feature = "native")]
    fn compile(&self, inputs: &[Desc], output: Desc) -> radixel_graph::native::Compilation {
        match inputs.iter().any(|image| needs_f64(image.depth)) {
            true => native::compile::<f64>(self.opaque(inputs), inputs, output),
            false => native::compile::<f32>(self.opaque(inputs), inputs, output),
        }
    }
}

pointwise!(Blend, Rounding);

#[cfg(feature = "native")]
mod native {
    use radixel_graph::native::Compilation;

    use super::{Desc, NAME, exactly};
    use crate::dft::native::Real;
    use crate::pointwise::native::by_values;
    use crate::simd::with_size;

    pub(super) fn compile<W: Real>(opaque: f64, inputs: &[Desc], output: Desc) -> Compilation {
        let opaque = W::narrowed(opaque);
        if let &[front, back, mask] = inputs {
            return by_values(
                [front, back, mask],
                output,
                #[inline(always)]
                move |[front, back, mask]: [&[W]; 3], results| {
                    with_size!(output.channels, [1, 2, 3, 4], {
                        let pixels = front
                            .as_chunks::<SIZE>()
                            .0
                            .iter()
                            .zip(back.as_chunks::<SIZE>().0)
                            .zip(mask);
                        for (result, ((front, back), &alpha)) in
                            results.as_chunks_mut::<SIZE>().0.iter_mut().zip(pixels)
                        {
                            (0..SIZE)
                                .for_each(|c| result[c] = mix(front[c], back[c], alpha / opaque));
                        }
                    });
                },
            );
        }
        by_values(
            exactly(NAME, inputs)?,
            output,
            #[inline(always)]
            move |operands, results| match output.channels {
                1 => over::<W, 2, 1>(operands, opaque, results),
                2 => over::<W, 2, 2>(operands, opaque, results),
                3 => over::<W, 4, 3>(operands, opaque, results),
                _ => over::<W, 4, 4>(operands, opaque, results),
            },
        )
    }

    /// A share of 0 or 1 gives just the one value.
    #[inline(always)]
    fn mix<W: Real>(front: W, back: W, share: W) -> W {
        front.scaled(share, back * (W::one() - share))
    }

    #[inline(always)]
    fn over<W: Real, const FRONT: usize, const BACK: usize>(
        [front, back]: [&[W]; 2],
        opaque: W,
        results: &mut [W],
    ) {
        let pixels = front.as_chunks::<FRONT>().0.iter().zip(back.as_chunks::<BACK>().0);
        for (result, (front, back)) in results.as_chunks_mut::<BACK>().0.iter_mut().zip(pixels) {
            let (alpha, mut share) = (front[FRONT - 1], front[FRONT - 1] / opaque);
            if BACK == FRONT {
                let total = back[BACK - 1].scaled(W::one() - share, alpha);
                (result[BACK - 1], share) =
                    (total, if total.is_zero() { total } else { alpha / total });
            }
            (0..FRONT - 1).for_each(|c| result[c] = mix(front[c], back[c], share));
        }
    }
}
