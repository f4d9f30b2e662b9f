//! pixelmatch's verdict on a changed pixel. `compare/pixelmatch.cl` does the same arithmetic.

use super::colour::{Memo, Triple, dot, transform};
use super::pair::{BASELINE, Pair, TEST};
use super::pixels::Pixel;
use crate::compare::pixelmatch::{
    BACKGROUND, CONSTANTS, FIRST_ROOT_STEP, INDEX_HASH, INDEX_PARITIES, ROOT_STEPS, Settings,
    TABLES,
};
use crate::simd::each;

pub(super) struct Pixelmatch<'a> {
    pair: Pair<'a>,
    settings: Settings,
    /// Of opaque pixels in Oklab.
    memo: Memo,
    /// The latest opaque colours that were near enough. A flat area repeats them.
    passed: [Pixel; 2],
}

/// A pixel and those around it, as they are shown.
struct Neighbourhood {
    /// By row and then column, from the top left one that exists.
    pixels: [[Pixel; 3]; 3],
    first: [usize; 2],
    last: [usize; 2],
    centre: [usize; 2],
}

impl<'a> Pixelmatch<'a> {
    pub(super) fn new(pair: Pair<'a>) -> Self {
        Self {
            pair,
            settings: Settings::of(pair.comparison.metric),
            memo: Memo::new(),
            passed: Default::default(),
        }
    }

    #[inline(always)]
    pub(super) fn is_noticeable(&mut self, x: usize, y: usize, pixels: [Pixel; 2]) -> bool {
        bytemuck::bytes_of(&pixels) != bytemuck::bytes_of(&self.passed) && self.judge(x, y, pixels)
    }

    #[inline(never)]
    fn judge(&mut self, x: usize, y: usize, pixels @ [a, b]: [Pixel; 2]) -> bool {
        let (index, a, b) = (y * self.pair.width + x, self.pair.shown(a), self.pair.shown(b));
        if self.distance(a, b, index) <= self.settings.limit {
            if a[3] == 255.0 && b[3] == 255.0 {
                self.passed = pixels;
            }
            return false;
        }
        let is_anti_aliased = |side| self.is_anti_aliased(side, [x, y], self.background_at(index));
        self.settings.includes_aa || !(is_anti_aliased(BASELINE) || is_anti_aliased(TEST))
    }

    /// What shows through a translucent pixel.
    #[inline(always)]
    fn background_at(&self, index: usize) -> Triple {
        let is_light = if self.settings.is_yiq {
            let parity = |i: usize| ((index as u64).wrapping_mul(INDEX_PARITIES[i]) >> 63) as u32;
            [0, parity(0), parity(1)]
        } else {
            each!([31, 30, 29], |bit| (index as u32).wrapping_mul(INDEX_HASH) >> bit & 1)
        };
        each!(is_light, |is_light| BACKGROUND[is_light as usize])
    }

    #[inline(always)]
    fn distance(&mut self, a: Pixel, b: Pixel, index: usize) -> f32 {
        if self.settings.is_yiq {
            let change = each!(change_over(a, b, self.background_at(index)), |c| c * (1.0 / 255.0));
            return dot(
                CONSTANTS.yiq_weights,
                each!(transform(CONSTANTS.to_yiq, change), |c| c * c),
            );
        }
        let (a, b) = (self.oklab_at(a, index), self.oklab_at(b, index));
        (a[0] - b[0]).abs() + ((a[1] - b[1]).powi(2) + (a[2] - b[2]).powi(2)).sqrt()
    }

    #[inline(always)]
    fn oklab_at(&mut self, pixel @ [red, green, blue, alpha]: Pixel, index: usize) -> Triple {
        if alpha == 255.0 {
            return self.memo.get(pixel, || oklab([red, green, blue]));
        }
        let background = self.background_at(index);
        oklab(each!([0, 1, 2], |c| (pixel[c] * alpha + background[c] * (255.0 - alpha))
            * (1.0 / 255.0)))
    }

    /// Only its sign and its order among others matter.
    #[inline(always)]
    fn brighter_by(&self, a: Pixel, b: Pixel, background: Triple) -> f32 {
        let luma_over = |background| dot(CONSTANTS.to_yiq[0], change_over(a, b, background));
        if self.settings.is_yiq {
            return luma_over(background);
        }
        let luma = luma_over([255.0; 3]);
        if luma != 0.0 { luma } else { 127.5 * (a[3] - b[3]) }
    }

    /// Whether the pixel lies on a slope whose top or foot is flat.
    fn is_anti_aliased(&self, side: usize, place: [usize; 2], background: Triple) -> bool {
        let around = self.neighbourhood(side, place);
        let (centre, mut equal) = (around.at(place), around.edge());
        let (mut brightest, mut darkest) = ((0.0, None), (0.0, None));
        for neighbour in around.neighbours() {
            let step = self.brighter_by(centre, around.at(neighbour), background);
            equal += usize::from(step == 0.0);
            if equal >= 3 {
                return false;
            } else if step < brightest.0 {
                brightest = (step, Some(neighbour));
            } else if step > darkest.0 {
                darkest = (step, Some(neighbour));
            }
        }
        let ends = brightest.1.zip(darkest.1);
        ends.is_some_and(|(top, foot)| self.is_in_flat_area(top) || self.is_in_flat_area(foot))
    }

    /// Whether the pixel has three neighbours like itself, in both images.
    fn is_in_flat_area(&self, place: [usize; 2]) -> bool {
        [BASELINE, TEST].into_iter().all(|side| {
            let around = self.neighbourhood(side, place);
            let alike = around.neighbours().filter(|&other| around.at(other) == around.at(place));
            around.edge() + alike.count() >= 3
        })
    }

    fn neighbourhood(&self, side: usize, centre @ [x, y]: [usize; 2]) -> Neighbourhood {
        let pair = self.pair;
        let first = [x.saturating_sub(1), y.saturating_sub(1)];
        let last = [(x + 1).min(pair.width - 1), (y + 1).min(pair.height - 1)];
        let mut pixels = [[[0.0; 4]; 3]; 3];
        for (row, y) in pixels.iter_mut().zip(first[1]..=last[1]) {
            pair.read(side, first[0], y, &mut row[..=last[0] - first[0]]);
            *row = each!(*row, |pixel| pair.shown(pixel));
        }
        Neighbourhood { pixels, first, last, centre }
    }
}

impl Neighbourhood {
    fn at(&self, [x, y]: [usize; 2]) -> Pixel {
        self.pixels[y - self.first[1]][x - self.first[0]]
    }

    /// Column by column, since the first wins a tie.
    fn neighbours(&self) -> impl Iterator<Item = [usize; 2]> {
        let in_column = |x| (self.first[1]..self.last[1] + 1).map(move |y| [x, y]);
        (self.first[0]..self.last[0] + 1).flat_map(in_column).filter(|&place| place != self.centre)
    }

    /// The image's edge counts as one equal neighbour.
    fn edge(&self) -> usize {
        (0..2).any(|axis| self.last[axis] - self.first[axis] < 2).into()
    }
}

/// With a toe in its lightness.
fn oklab(rgb: Triple) -> Triple {
    let tables = &*TABLES;
    let cones = transform(CONSTANTS.to_lms, each!(rgb, |value| interpolate(&tables.light, value)));
    let roots = each!(cones, |value| match value * ROOT_STEPS as f32 {
        place if place < FIRST_ROOT_STEP as f32 => value.cbrt(),
        place => interpolate(&tables.cube_root, place),
    });
    let ([lightness, a, b], [k1, k2, k3]) = (transform(CONSTANTS.to_oklab, roots), CONSTANTS.toe);
    let (scaled, shifted) = (k3 * lightness, k3 * lightness - k1);
    [0.5 * (shifted + (shifted * shifted + 4.0 * k2 * scaled).sqrt()), a, b]
}

/// `a` less `b` as they show over `background`, times 255. For bytes it is exact.
#[inline(always)]
fn change_over(a: Pixel, b: Pixel, background: Triple) -> Triple {
    each!([0, 1, 2], |c| a[c] * a[3] - b[c] * b[3] - background[c] * (a[3] - b[3]))
}

#[inline(always)]
fn interpolate(table: &[f32], place: f32) -> f32 {
    let i = place as u16;
    let (below, above) = (table[usize::from(i)], table[usize::from(i) + 1]);
    below + (above - below) * (place - f32::from(i))
}
