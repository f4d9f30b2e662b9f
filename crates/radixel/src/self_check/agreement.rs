//! How far a sound device's results may lie from the native ones.

use radixel_graph::native::load_values;
use radixel_graph::{Flat, Tolerance};
use radixel_ops::compare::Tally;

use super::trial::Images;
use crate::{Depth, Desc};

/// Values that are read at a time.
const RUN: usize = 256;
/// The share of pixels that may lie so near a metric's threshold that they go either way.
const BORDERLINE_SHARE: f64 = 1e-3;

/// That of the graph's most lenient node.
pub(super) fn tolerance_of(flat: &Flat) -> Tolerance {
    let tolerances = flat.nodes.iter().map(|node| {
        let mut images = node.inputs.iter().chain(&node.outputs);
        node.operation.tolerance(images.any(|&image| flat.images[image].depth.is_float()))
    });
    tolerances.max().unwrap_or(Tolerance::Exact)
}

/// In words.
pub(super) fn first_difference(
    flat: &Flat,
    tolerance: Tolerance,
    got: &Images,
    expected: &Images,
) -> Option<String> {
    flat.outputs.iter().find_map(|image| {
        let (desc, got, expected) = (flat.images[*image], &*got[image], &*expected[image]);
        match tolerance {
            _ if got == expected => None,
            Tolerance::Comparison if desc == Tally::DESC => in_tallies(got, expected),
            Tolerance::Comparison => in_masks(got, expected),
            _ => in_values(desc, tolerance, got, expected),
        }
    })
}

fn values(depth: Depth, bytes: &[u8]) -> impl Iterator<Item = f64> {
    bytes.chunks(RUN * depth.bytes()).flat_map(move |run| {
        let (mut values, count) = ([0.0; RUN], run.len() / depth.bytes());
        load_values(depth, run, &mut values[..count]);
        values.into_iter().take(count)
    })
}

fn in_values(desc: Desc, tolerance: Tolerance, got: &[u8], expected: &[u8]) -> Option<String> {
    let (share, step) = match desc.depth {
        _ if tolerance == Tolerance::Exact => (0.0, 0.0),
        Depth::F16 => (2e-3, 1e-7),
        depth if depth.is_float() => (2e-4, f32::MIN_POSITIVE.into()),
        _ => (1e-6, 1.0),
    };
    let squares =
        values(desc.depth, expected).map(|value| value * value).filter(|square| square.is_finite());
    let typical = (squares.sum::<f64>() * desc.depth.bytes() as f64 / desc.bytes() as f64).sqrt();
    let agree = |got: f64, expected: f64| {
        (got - expected).abs() <= step + share * (got.abs().min(expected.abs()) + typical)
            || got == expected
            || got.is_nan() && expected.is_nan()
    };
    let mut pairs = values(desc.depth, got).zip(values(desc.depth, expected)).enumerate();
    let (index, (got, expected)) = pairs.find(|&(_, (got, expected))| !agree(got, expected))?;
    let pixel = index / desc.channels;
    let (x, y) = (pixel % desc.width, pixel / desc.width % desc.height);
    Some(format!("{got:?} at ({x}, {y}) of {desc}, where the native code gives {expected:?}"))
}

fn in_tallies(got: &[u8], expected: &[u8]) -> Option<String> {
    let [got, expected] =
        [got, expected].map(|bytes| Tally::from_words(bytemuck::pod_read_unaligned(bytes)));
    let borderline = got.different.abs_diff(expected.different);
    let agree = borderline as f64 <= BORDERLINE_SHARE * expected.different as f64
        && (got.compared, got.windows, got.is_translucent)
            == (expected.compared, expected.windows, expected.is_translucent)
        && (borderline > 0 || got.bounds == expected.bounds)
        && (got.loss - expected.loss).abs() <= 1e-3 * expected.loss.abs() + 1e-6;
    let in_words = |tally: Tally| {
        format!("{} of {} pixels with a loss of {}", tally.different, tally.compared, tally.loss)
    };
    (!agree)
        .then(|| format!("{}, where the native code counts {}", in_words(got), in_words(expected)))
}

fn in_masks(got: &[u8], expected: &[u8]) -> Option<String> {
    let unequal = got.iter().zip(expected).filter(|(got, expected)| got != expected).count();
    let marked = expected.iter().filter(|&&mark| mark != 0).count();
    (unequal as f64 > BORDERLINE_SHARE * marked as f64)
        .then(|| format!("{unequal} pixels of a mask are not the native code's"))
}
