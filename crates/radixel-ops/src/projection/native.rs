//! A span of each frame in turn, folded into one that stays in the cache.

use radixel_graph::native::{Compilation, WorkType, by_segments, vectorised};
use radixel_plan::{Depth, Desc};

use super::Statistic;

const SPAN: usize = 1024;

pub(super) fn compile(statistic: Statistic, input: Desc, output: Desc) -> Compilation {
    let images = [input, output];
    let divisor = if statistic == Statistic::Mean { input.batch as f64 } else { 1.0 };
    match (statistic, input.depth) {
        (Statistic::Sum | Statistic::Mean, _) => {
            fold(images, |sum: f64, value| sum + value, move |sum| sum / divisor)
        }
        (Statistic::Max, Depth::I64) => fold(images, i64::max, |own| own),
        (Statistic::Min, Depth::I64) => fold(images, i64::min, |own| own),
        (Statistic::Max, Depth::I32 | Depth::F64) => fold(images, f64::max, |own| own),
        (Statistic::Min, Depth::I32 | Depth::F64) => fold(images, f64::min, |own| own),
        (Statistic::Max, _) => fold(images, f32::max, |own| own),
        (Statistic::Min, _) => fold(images, f32::min, |own| own),
    }
}

fn fold<W: WorkType>(
    [input, output]: [Desc; 2],
    combine: impl Fn(W, W) -> W + Send + Sync + 'static,
    finish: impl Fn(W) -> W + Send + Sync + 'static,
) -> Compilation {
    let costs = [input.bytes(), 2 * SPAN * input.channels];
    by_segments(output, SPAN, costs, move |segment, results, workspace: &mut [W]| {
        let (folded, spare) = workspace.split_at_mut(segment.columns.len() * input.channels);
        let bytes =
            segment.columns.start * input.pixel_bytes()..segment.columns.end * input.pixel_bytes();
        let span = |frame| &segment.row_of_frame::<u8>(0, frame, segment.y)[bytes.clone()];
        W::load(input.depth, span(0), folded);
        vectorised(
            #[inline(always)]
            || {
                for frame in 1..input.batch {
                    let values = W::view(input.depth, span(frame), spare);
                    folded
                        .iter_mut()
                        .zip(values)
                        .for_each(|(own, &value)| *own = combine(*own, value));
                }
            },
        );
        folded.iter_mut().for_each(|own| *own = finish(*own));
        W::store(output.depth, folded, results);
    })
}
