//! SSIM over a tile. `../ssim.rs` has the formula.

use std::array::from_fn;
use std::ops::Range;

use radixel_graph::native::vectorised;

use super::TILE;
use super::pair::{Pair, bounded};
use super::tile::Tile;
use crate::border::Border;
use crate::compare::Tally;
use crate::compare::ssim::{RADIUS, TAPS, centres, channels, stabilisers, window};

const LANES: usize = 8;
/// A tile's row and its margins, in whole vectors.
const SPAN: usize = (TILE.0 + TAPS - 1).next_multiple_of(LANES);

type Lanes = [f32; LANES];
type Line = [f32; SPAN];
/// For each channel, the sum and the difference of the two images.
type Row = [[Line; 2]; 4];

/// A ring of the rows under the window.
pub(super) const WORKSPACE: usize = TAPS * size_of::<Row>() / size_of::<f32>();

/// The mean and the variance at each place of a line.
struct Spread {
    mean: Line,
    variance: Line,
}

pub(super) fn tally(pair: Pair<'_>, tile: &Tile, workspace: &mut [f32]) -> Tally {
    let tile = Tile {
        columns: centres(&tile.columns, pair.width),
        rows: centres(&tile.rows, pair.height),
    };
    if tile.is_empty() {
        return Tally::default();
    }
    let taken_in = |y| {
        let ignored = pair.ignored(y, &tile.columns).unwrap_or_default();
        (tile.columns.len() - ignored.iter().filter(|&&byte| byte != 0).count()) as u64
    };
    // A window that holds no change loses nothing.
    let changed = tile.widened(RADIUS, pair).changed_part(pair);
    let loss = changed.map_or(0.0, |changed| {
        let part = changed.widened(RADIUS, pair).within(&tile);
        vectorised(
            #[inline(always)]
            || loss_in(pair, &part, bytemuck::cast_slice_mut(workspace)),
        )
    });
    Tally { windows: tile.rows.clone().map(taken_in).sum(), loss, ..Tally::default() }
}

#[inline(always)]
fn loss_in(pair: Pair<'_>, part: &Tile, ring: &mut [Row]) -> f64 {
    let (weights, [c1, c2], width) = (window(), stabilisers(pair.full), part.columns.len());
    let mut down: [_; 2] = from_fn(|_| Spread { mean: [0.0; SPAN], variance: [0.0; SPAN] });
    let (mut losses, mut total) = ([0.0; SPAN], 0.0);
    for step in 0..part.rows.len() + TAPS - 1 {
        load(
            pair,
            &part.columns,
            reflect(part.rows.start + step, pair.height),
            &mut ring[step % TAPS],
        );
        let Some(oldest) = (step + 1).checked_sub(TAPS) else { continue };
        losses.fill(0.0);
        for channel in channels(pair.comparison.sides) {
            for (quantity, spread) in down.iter_mut().enumerate() {
                let lines: [_; TAPS] =
                    from_fn(|tap| &ring[(oldest + tap) % TAPS][channel.index][quantity]);
                for x in (0..width + TAPS - 1).step_by(LANES) {
                    let [mean, variance] =
                        pool(&weights, |tap| lanes(lines[tap], x), |_| [0.0; LANES]);
                    spread.mean[x..][..LANES].copy_from_slice(&mean);
                    spread.variance[x..][..LANES].copy_from_slice(&variance);
                }
            }
            for x in (0..width).step_by(LANES) {
                let [s, d] = &down;
                let s = pool(
                    &weights,
                    |tap| lanes(&s.mean, x + tap),
                    |tap| lanes(&s.variance, x + tap),
                );
                let d = pool(
                    &weights,
                    |tap| lanes(&d.mean, x + tap),
                    |tap| lanes(&d.variance, x + tap),
                );
                for (i, loss) in losses[x..][..LANES].iter_mut().enumerate() {
                    let luminance =
                        2.0 * d[0][i].powi(2) / (s[0][i].powi(2) + d[0][i].powi(2) + c1);
                    let structure = 2.0 * d[1][i] / (s[1][i] + d[1][i] + c2);
                    *loss += channel.weight * (luminance + structure - luminance * structure);
                }
            }
        }
        let ignored = pair.ignored(part.rows.start + oldest, &part.columns).unwrap_or(&[0; SPAN]);
        let taken = losses[..width].iter().zip(ignored).filter(|&(_, &ignored)| ignored == 0);
        total += f64::from(taken.map(|(loss, _)| loss).sum::<f32>());
    }
    total
}

/// The mean and variance of a window's parts together. Squares are taken about the middle part's
/// mean, which keeps the bits that a variance needs.
#[inline(always)]
fn pool(
    weights: &[f32; TAPS],
    mean: impl Fn(usize) -> Lanes,
    variance: impl Fn(usize) -> Lanes,
) -> [Lanes; 2] {
    let (origin, mut first, mut second) = (mean(RADIUS), [0.0; LANES], [0.0; LANES]);
    for (tap, weight) in weights.iter().enumerate() {
        let (mean, variance) = (mean(tap), variance(tap));
        for i in 0..LANES {
            let offset = mean[i] - origin[i];
            first[i] = weight.mul_add(offset, first[i]);
            second[i] = weight.mul_add(offset.mul_add(offset, variance[i]), second[i]);
        }
    }
    [from_fn(|i| first[i] + origin[i]), from_fn(|i| second[i] - first[i] * first[i])]
}

#[inline(always)]
fn lanes(line: &Line, x: usize) -> Lanes {
    *line[x..].first_chunk().expect("a line has room for a last vector")
}

/// Row `y` at `columns` and their margins.
#[inline(always)]
fn load(pair: Pair<'_>, columns: &Range<usize>, y: usize, row: &mut Row) {
    let (mut baseline, mut test, span) =
        ([[0.0; 4]; SPAN], [[0.0; 4]; SPAN], columns.len() + TAPS - 1);
    if pair.width >= TAPS {
        pair.read_heeded(columns.start - RADIUS, y, [&mut baseline[..span], &mut test[..span]]);
    } else {
        for i in 0..span {
            pair.read_heeded(
                reflect(columns.start + i, pair.width),
                y,
                [&mut baseline[i..=i], &mut test[i..=i]],
            );
        }
    }
    for (c, [sums, differences]) in row.iter_mut().enumerate() {
        for x in 0..span.min(SPAN) {
            let (a, b) = (bounded(baseline[x][c]), bounded(test[x][c]));
            (sums[x], differences[x]) = (a + b, a - b);
        }
    }
}

/// Where `place` − `RADIUS` comes from, on an axis of `length`.
fn reflect(place: usize, length: usize) -> usize {
    Border::Reflect.locate(place as isize - RADIUS as isize, length).unwrap_or_default()
}
