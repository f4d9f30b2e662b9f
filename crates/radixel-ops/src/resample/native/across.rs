//! The sums along one row of a tile.

use std::ops::Range;

use bytemuck::{cast_slice, cast_slice_mut};
use radixel_graph::native::{WorkType, vectorised};

use super::shuffles;
use crate::resample::taps::{Resampling, Taps};
use crate::simd::{prefetch_ahead, with_size};

/// What a vector may read past the last tap.
const SLACK: usize = 32;

pub(super) struct Across<W> {
    method: Method<W>,
    /// The most values that a tile's taps reach over.
    widest: usize,
}

enum Method<W> {
    Unchanged,
    /// With the weights in the type of the sums.
    ByPixels(Vec<W>),
    /// For some columns each, in order. None spans two tiles.
    ByShuffles(Vec<(Range<usize>, shuffles::Plan)>),
}

/// The pixels that the taps of some `columns` reach, which may lie beyond the row's ends.
fn reach(taps: &Taps, columns: &Range<usize>) -> Range<isize> {
    taps.starts[columns.start] as isize..taps.starts[columns.end - 1] as isize + taps.count as isize
}

/// The `columns` whose taps reach near the row's start, those that can be read where they lie, and the rest.
fn apart_from_ends(
    taps: &Taps,
    columns: Range<usize>,
    channels: usize,
) -> impl Iterator<Item = Range<usize>> {
    let count = |is_before: &dyn Fn(isize) -> bool| {
        taps.starts[columns.clone()].partition_point(|&start| is_before(start as isize))
    };
    let last = taps.from as isize - (taps.count + SLACK.div_ceil(channels)) as isize;
    let first = columns.start + count(&|start| start < 0);
    let end = first.max(columns.start + count(&|start| start <= last));
    [columns.start..first, first..end, end..columns.end].into_iter().filter(|part| !part.is_empty())
}

impl<W: WorkType + PartialEq> Across<W> {
    pub(super) fn new(resampling: &Resampling, tile_width: usize) -> Self {
        let (taps, channels) = (&resampling.across, resampling.input.channels);
        let tiles =
            (0..taps.to()).step_by(tile_width).map(|left| left..taps.to().min(left + tile_width));
        let widest =
            channels * tiles.clone().map(|columns| reach(taps, &columns).len()).max().unwrap_or(0);
        if taps.is_unchanged() {
            return Self { method: Method::Unchanged, widest: 0 };
        }
        if resampling.has_whole_rows()
            && let Some(plans) = tiles
                .flat_map(|columns| apart_from_ends(taps, columns, channels))
                .map(|columns| {
                    Some((columns.clone(), shuffles::Plan::new(taps, columns, channels)?))
                })
                .collect()
        {
            return Self { method: Method::ByShuffles(plans), widest };
        }
        Self {
            method: Method::ByPixels(taps.weights.iter().copied().map(W::narrowed).collect()),
            widest,
        }
    }

    /// The values that [`sum`](Self::sum) works in.
    pub(super) fn spare_len(&self) -> usize {
        self.widest + SLACK
    }

    /// Fills the start of `sums`, and may overwrite a vector more.
    pub(super) fn sum(
        &self,
        resampling: &Resampling,
        row: &[u8],
        columns: Range<usize>,
        sums: &mut [W],
        spare: &mut [W],
    ) {
        let (Resampling { input, across: taps, .. }, pixel) =
            (resampling, resampling.input.pixel_bytes());
        let channels = input.channels;
        match &self.method {
            Method::Unchanged => vectorised(
                #[inline(always)]
                || {
                    W::load(
                        input.depth,
                        &row[columns.start * pixel..columns.end * pixel],
                        &mut sums[..columns.len() * channels],
                    )
                },
            ),
            Method::ByPixels(weights) => {
                for part in apart_from_ends(taps, columns.clone(), channels) {
                    let (reach, sums) =
                        (reach(taps, &part), &mut sums[(part.start - columns.start) * channels..]);
                    let values = match in_place(row, &reach, pixel)
                        .filter(|_| input.depth == W::DEPTH)
                    {
                        Some(bytes) => cast_slice(bytes),
                        None => {
                            extend(reach.clone(), [taps.from, channels], spare, |pixels, values| {
                                let bytes = &row[pixels.start * pixel..pixels.end * pixel];
                                vectorised(
                                    #[inline(always)]
                                    || W::load(input.depth, bytes, values),
                                );
                            })
                        }
                    };
                    let sum = by_pixels_for(channels, taps.count, resampling.skips_zeros());
                    sum(
                        values,
                        &taps.starts[part.clone()],
                        &weights[part.start * taps.count..part.end * taps.count],
                        sums,
                    );
                }
            }
            Method::ByShuffles(plans) => {
                let first = plans.partition_point(|(part, _)| part.start < columns.start);
                for (part, plan) in
                    plans[first..].iter().take_while(|(part, _)| part.start < columns.end)
                {
                    let (reach, sums) =
                        (reach(taps, part), &mut sums[(part.start - columns.start) * channels..]);
                    let bytes = in_place(row, &reach, pixel).unwrap_or_else(|| {
                        extend(
                            reach,
                            [taps.from, channels],
                            cast_slice_mut(spare),
                            |pixels, values| {
                                values.copy_from_slice(
                                    &row[pixels.start * pixel..pixels.end * pixel],
                                );
                            },
                        )
                    });
                    plan.sum(bytes, cast_slice_mut(sums), W::DEPTH.is_float());
                }
            }
        }
    }
}

/// The `row` from the start of `reach`, if it has all of that and some slack.
fn in_place<'a>(row: &'a [u8], reach: &Range<isize>, pixel_bytes: usize) -> Option<&'a [u8]> {
    row.get(usize::try_from(reach.start).ok()? * pixel_bytes..)
        .filter(|rest| rest.len() >= reach.len() * pixel_bytes + SLACK)
}

/// Fills `values` with the pixels in `reach`, of which `load` gives those in a row of that `width`.
fn extend<T: Copy>(
    reach: Range<isize>,
    [width, channels]: [usize; 2],
    values: &mut [T],
    load: impl Fn(Range<usize>, &mut [T]),
) -> &[T] {
    let last = width as isize - 1;
    let (first, end) = (reach.start.clamp(0, last), (reach.end - 1).clamp(0, last) + 1);
    let before = (first - reach.start).clamp(0, reach.len() as isize - 1) as usize;
    let inner = before * channels..(before + (end - first) as usize) * channels;
    load(first as usize..end as usize, &mut values[inner.clone()]);
    (0..inner.start).rev().for_each(|i| values[i] = values[i + channels]);
    (inner.end..reach.len() * channels).for_each(|i| values[i] = values[i - channels]);
    values
}

/// From `values` that begin at the first of the `starts`, and all results' weights, to the sums.
type ByPixels<W> = fn(&[W], &[i32], &[W], &mut [W]);

fn by_pixels_for<W: WorkType + PartialEq>(
    channels: usize,
    count: usize,
    skips_zeros: bool,
) -> ByPixels<W> {
    fn counted<W: WorkType + PartialEq, const CHANNELS: usize, const LANES: usize>(
        count: usize,
        skips_zeros: bool,
    ) -> ByPixels<W> {
        match count {
            _ if skips_zeros => by_pixels::<W, CHANNELS, LANES, 0, true>,
            2 => by_pixels::<W, CHANNELS, LANES, 2, false>,
            4 => by_pixels::<W, CHANNELS, LANES, 4, false>,
            _ => by_pixels::<W, CHANNELS, LANES, 0, false>,
        }
    }
    match channels {
        // A fourth value costs nothing in a vector, and the next pixel overwrites it.
        3 => counted::<W, 3, 4>(count, skips_zeros),
        _ => with_size!(channels, [1, 2, 4], counted::<W, SIZE, SIZE>(count, skips_zeros)),
    }
}

/// `COUNT` is 0 for any number of taps.
fn by_pixels<
    W: WorkType + PartialEq,
    const CHANNELS: usize,
    const LANES: usize,
    const COUNT: usize,
    const SKIPS_ZEROS: bool,
>(
    values: &[W],
    starts: &[i32],
    weights: &[W],
    sums: &mut [W],
) {
    vectorised(
        #[inline(always)]
        move || {
            let (count, first) =
                (if COUNT == 0 { weights.len() / starts.len() } else { COUNT }, starts[0]);
            let sums = &mut sums[..starts.len() * CHANNELS + LANES - CHANNELS];
            for (x, (&start, weights)) in starts.iter().zip(weights.chunks_exact(count)).enumerate()
            {
                let values = &values[(start - first) as usize * CHANNELS..]
                    [..count * CHANNELS + LANES - CHANNELS];
                prefetch_ahead(values);
                let mut sum = [W::narrowed(-0.0); LANES];
                for (tap, &weight) in weights.iter().enumerate() {
                    if !SKIPS_ZEROS || weight != W::narrowed(0.0) {
                        let pixel = &values[tap * CHANNELS..][..LANES];
                        (0..LANES)
                            .for_each(|lane| sum[lane] = pixel[lane].weighed(weight, sum[lane]));
                    }
                }
                sums[x * CHANNELS..][..LANES].copy_from_slice(&sum);
            }
        },
    );
}
