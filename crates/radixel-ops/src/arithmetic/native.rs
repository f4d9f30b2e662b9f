//! Arithmetic and thresholds, by way of spans of the type that they are worked in.

use radixel_graph::native::{Error, Routine, WorkType, by_segments, vectorised};
use radixel_plan::Depth;

use super::{BinaryOperation, Operand, Rule};
use crate::dft::native::Real;

/// The working memory stays in the first-level cache.
const SPAN: usize = 512;

pub(crate) fn compile(binary: BinaryOperation) -> Result<Box<dyn Routine>, Error> {
    match (binary.work, binary.rule) {
        (Depth::I64, Rule::Add) => each_value(binary, i64::saturating_add),
        (Depth::I64, Rule::Subtract) => each_value(binary, i64::saturating_sub),
        (Depth::I64, Rule::Multiply) => each_value(binary, i64::saturating_mul),
        (Depth::I64, _) => each_value(binary, |a: i64, b| a.max(b).saturating_sub(a.min(b))),
        (Depth::F64, _) => in_floats(binary, f64::floor),
        _ => in_floats(binary, f32::floor),
    }
}

fn in_floats<W: Real + PartialOrd>(
    binary: BinaryOperation,
    floor: impl Fn(W) -> W + Send + Sync + Copy + 'static,
) -> Result<Box<dyn Routine>, Error> {
    let (factor, zero, is_float) =
        (W::narrowed(binary.factor), W::zero(), binary.input.depth.is_float());
    match binary.rule {
        Rule::Add => each_value(binary, move |a: W, b| (a + b) * factor),
        Rule::Subtract => each_value(binary, move |a: W, b| (a - b) * factor),
        Rule::Multiply => each_value(binary, move |a: W, b| factor * a * b),
        Rule::Divide if binary.output.depth.is_float() => {
            each_value(binary, move |a: W, b| factor * a / b)
        }
        Rule::Divide => {
            each_value(binary, move |a: W, b| if b == zero { zero } else { factor * a / b })
        }
        Rule::Absdiff => each_value(binary, move |a: W, b| (a - b).abs() * factor),
        Rule::Binary => each_value(binary, move |a: W, b| if a > b { factor } else { zero }),
        Rule::BinaryInv => each_value(binary, move |a: W, b| if a <= b { factor } else { zero }),
        Rule::Trunc if is_float => each_value(binary, move |a: W, b| if a > b { b } else { a }),
        Rule::Trunc => each_value(binary, move |a: W, b| if a > b { floor(b) } else { a }),
        Rule::ToZero => each_value(binary, move |a: W, b| if a > b { a } else { zero }),
        Rule::ToZeroInv => each_value(binary, move |a: W, b| if a <= b { a } else { zero }),
    }
}

fn each_value<W: WorkType>(
    binary: BinaryOperation,
    function: impl Fn(W, W) -> W + Send + Sync + Copy + 'static,
) -> Result<Box<dyn Routine>, Error> {
    let BinaryOperation { input, other, output, .. } = binary;
    let channels = input.channels;
    let constants: Vec<W> = match other {
        Operand::Constant(values) => {
            (0..SPAN * channels).map(|i| W::narrowed(values[i % channels])).collect()
        }
        Operand::Image(_) => Vec::new(),
    };
    let sizes = [input.bytes().max(output.bytes()), 2 * SPAN * channels];
    by_segments(output, SPAN, sizes, move |segment, results: &mut [u8], workspace: &mut [W]| {
        let (values, others) = workspace[..2 * segment.columns.len() * channels]
            .split_at_mut(segment.columns.len() * channels);
        vectorised(
            #[inline(always)]
            || {
                W::load(input.depth, segment.pixels(0, segment.y, segment.columns.clone()), values);
                if let Operand::Image(other) = other {
                    let is_scalar = (other.width, other.height) == (1, 1);
                    let (y, columns) =
                        if is_scalar { (0, 0..1) } else { (segment.y, segment.columns.clone()) };
                    W::load(
                        other.depth,
                        segment.pixels(1, y, columns.clone()),
                        &mut others[..columns.len() * other.channels],
                    );
                    spread(others, columns.len(), [other.channels, channels]);
                }
                let others = if constants.is_empty() { &*others } else { &constants };
                values
                    .iter_mut()
                    .zip(others)
                    .for_each(|(value, &other)| *value = function(*value, other));
                W::store(output.depth, values, results);
            },
        );
    })
}

/// Repeats the first `pixels` pixels' one channel, and then a lone pixel, to fill `values`.
#[inline(always)]
fn spread<W: Copy>(values: &mut [W], pixels: usize, [has, needs]: [usize; 2]) {
    if has < needs {
        (0..pixels * needs).rev().for_each(|i| values[i] = values[i / needs]);
    }
    let mut filled = pixels * needs;
    while filled < values.len() {
        let more = filled.min(values.len() - filled);
        values.copy_within(..more, filled);
        filled += more;
    }
}
