//! An image as windowed floats without the sensor's defects. `phase_correlate/taper.cl` does the same.

use std::array::from_fn;

use radixel_graph::native::{
    Compilation, Place, RowSegment, SequenceBuilder, WorkType, by_segments, vectorised,
};
use radixel_plan::Desc;

use crate::border::{Border, native as bordered};
use crate::phase_correlate::{DEFECT_MARGIN, DEFECT_REMAINDER, WITNESSES, Window};

/// Three rows of this many pixels stay in the first-level cache.
const SPAN: usize = 2048;

/// An input, and one of its frames.
type Source = (usize, usize);

pub(super) fn compile(
    window: Window,
    is_volume: bool,
    inputs: [Desc; 2],
    output: Desc,
) -> Compilation {
    let from = |skipped| frames(window, is_volume, inputs, output, skipped);
    if !is_volume {
        return from(0);
    }
    let mut steps = SequenceBuilder::default();
    for own in 0..2 {
        steps.push(
            from(own * output.batch)?,
            &[Place::Input(0), Place::Input(1)],
            Place::Output(own),
        );
    }
    steps.finish()
}

/// The stack's frames, after so many.
fn frames(
    window: Window,
    is_volume: bool,
    inputs: [Desc; 2],
    output: Desc,
    skipped: usize,
) -> Compilation {
    let (weights, batches) = (window.weights(output), inputs.map(|own| own.batch));
    let sizes = [output.bytes(), 3 * (SPAN + 2)];
    by_segments(output, SPAN, sizes, move |segment, values: &mut [f32], workspace: &mut [f32]| {
        let place = skipped + segment.frame;
        let source @ (own, frame) =
            place.checked_sub(batches[0]).map_or((0, place), |frame| (1, frame));
        let input = inputs[own];
        let (left, len) = (segment.columns.start, values.len());
        // Taken from its middle pixel, a flat image is exactly zero.
        let (mut middle, size) = ([0.0], input.pixel_bytes());
        let row = segment.row_of_frame(
            own,
            if is_volume { input.batch / 2 } else { frame },
            input.height / 2,
        );
        f32::load(input.depth, &row[input.width / 2 * size..][..size], &mut middle);
        vectorised(
            #[inline(always)]
            || {
                let rows = &mut workspace[..3 * (len + 2)];
                read_around(&segment, source, left, rows);
                let taps: [_; 9] = from_fn(|i| &rows[i / 3 * (len + 2) + i % 3..][..len]);
                for x in 0..len {
                    values[x] = clamped(|i| taps[i][x]);
                }
                for (x, (value, &given)) in (left..).zip(values.iter_mut().zip(taps[4])) {
                    if *value != given {
                        let excess = given - *value;
                        let is_defect = is_defect(&segment, batches, [x, frame], excess);
                        *value = if is_defect { *value + DEFECT_REMAINDER * excess } else { given };
                    }
                }
                let down = weights[input.width + segment.y];
                for (value, across) in values.iter_mut().zip(&weights[left..]) {
                    *value = (*value - middle[0]) * (across * down);
                }
            },
        );
    })
}

/// Fills three rows around the segment's, from the column before `left`. They wrap, as the transform does.
#[inline(always)]
fn read_around(segment: &RowSegment<'_>, (input, frame): Source, left: usize, rows: &mut [f32]) {
    let image = segment.whole(input).frame(frame);
    for (y, row) in (segment.y as isize - 1..).zip(rows.chunks_exact_mut(rows.len() / 3)) {
        // SAFETY: nothing writes a segment's inputs.
        unsafe { bordered::read(image, [left as isize - 1, y], (Border::Wrap, [0.0; 4]), row) };
    }
}

/// A pixel with an `excess` is a defect only if it stands out the same way in both inputs.
#[cold]
fn is_defect(
    segment: &RowSegment<'_>,
    [firsts, pairs]: [usize; 2],
    [x, frame]: [usize; 2],
    excess: f32,
) -> bool {
    let agrees = |source| {
        let mut window = [0.0; 9];
        read_around(segment, source, x, &mut window);
        let own = window[4] - clamped(|i| window[i]);
        (own > 0.0 && excess > 0.0) || (own < 0.0 && excess < 0.0)
    };
    if firsts == pairs {
        return agrees((0, frame)) && agrees((1, frame));
    }
    let witnesses = pairs.min(WITNESSES);
    let agreeing = || (0..witnesses).filter(|index| agrees((1, index * pairs / witnesses))).count();
    agrees((0, 0)) && 4 * agreeing() >= 3 * witnesses
}

/// A 3×3 window's middle value, brought within reach of its neighbours but for their highest and lowest.
#[inline(always)]
fn clamped(window: impl Fn(usize) -> f32) -> f32 {
    // Unlike `f32::max`, these are one instruction each.
    let (max, min) = (|a: f32, b| if a > b { a } else { b }, |a: f32, b| if a < b { a } else { b });
    // The extreme, and the next.
    let (mut high, mut low) = ([f32::NEG_INFINITY; 2], [f32::INFINITY; 2]);
    for i in [0, 1, 2, 3, 5, 6, 7, 8] {
        let value = window(i);
        high = [max(high[0], value), max(high[1], min(high[0], value))];
        low = [min(low[0], value), min(low[1], max(low[0], value))];
    }
    let margin = DEFECT_MARGIN * (high[1] - low[1]);
    max(low[1] - margin, min(high[1] + margin, window(4)))
}
