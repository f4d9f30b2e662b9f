//! pixelmatch's verdict on a changed pixel. `compare/pixelmatch.cl` does the same arithmetic.

use std::array::from_fn;

use radixel_codegen::compare::pixelmatch::{
    BACKGROUND, CONSTANTS, FIRST_ROOT_STEP, INDEX_HASH, INDEX_PARITIES, ROOT_STEPS, Settings,
    TABLES, Tables,
};

use super::pair::{BASELINE, Pair, TEST, dot, transform};
use super::pixels::Pixel;

type Rgb = [f32; 3];

pub(super) struct Pixelmatch<'a> {
    pair: Pair<'a>,
    settings: Settings,
    tables: &'static Tables,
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
        Self { pair, settings: Settings::of(pair.comparison.metric), tables: &TABLES }
    }

    pub(super) fn is_noticeable(&self, x: usize, y: usize, pixels: [Pixel; 2]) -> bool {
        let background = self.background_at(y * self.pair.width + x);
        let is_anti_aliased = |side| self.is_anti_aliased(side, [x, y], background);
        self.distance(pixels.map(|pixel| self.pair.shown(pixel)), background) > self.settings.limit
            && (self.settings.includes_aa || !(is_anti_aliased(BASELINE) || is_anti_aliased(TEST)))
    }

    /// What shows through a translucent pixel.
    fn background_at(&self, index: usize) -> Rgb {
        let is_light = if self.settings.is_yiq {
            let [green, blue] =
                INDEX_PARITIES.map(|factor| (index as u64).wrapping_mul(factor) >> 63);
            [0, green as u32, blue as u32]
        } else {
            [31, 30, 29].map(|bit| (index as u32).wrapping_mul(INDEX_HASH) >> bit & 1)
        };
        is_light.map(|is_light| BACKGROUND[is_light as usize])
    }

    fn distance(&self, [a, b]: [Pixel; 2], background: Rgb) -> f32 {
        if self.settings.is_yiq {
            let change = transform(
                CONSTANTS.to_yiq,
                change_over(a, b, background).map(|c| c * (1.0 / 255.0)),
            );
            return dot(CONSTANTS.yiq_weights, change.map(|c| c * c));
        }
        let (a, b) = (self.oklab_over(a, background), self.oklab_over(b, background));
        (a[0] - b[0]).abs() + ((a[1] - b[1]).powi(2) + (a[2] - b[2]).powi(2)).sqrt()
    }

    /// Oklab, with a toe in its lightness.
    fn oklab_over(&self, pixel: Pixel, background: Rgb) -> Rgb {
        let alpha = pixel[3];
        let blend = |c: usize| match alpha {
            255.0 => pixel[c],
            _ => (pixel[c] * alpha + background[c] * (255.0 - alpha)) * (1.0 / 255.0),
        };
        let cube_root = |value: f32| match value * ROOT_STEPS as f32 {
            place if place < FIRST_ROOT_STEP as f32 => value.cbrt(),
            place => interpolate(&self.tables.cube_root, place),
        };
        let cones =
            transform(CONSTANTS.to_lms, from_fn(|c| interpolate(&self.tables.light, blend(c))));
        let ([lightness, a, b], [k1, k2, k3]) =
            (transform(CONSTANTS.to_oklab, cones.map(cube_root)), CONSTANTS.toe);
        let (scaled, shifted) = (k3 * lightness, k3 * lightness - k1);
        [0.5 * (shifted + (shifted * shifted + 4.0 * k2 * scaled).sqrt()), a, b]
    }

    /// Only its sign and its order among others matter.
    fn brighter_by(&self, a: Pixel, b: Pixel, background: Rgb) -> f32 {
        let luma_over = |background| dot(CONSTANTS.to_yiq[0], change_over(a, b, background));
        if self.settings.is_yiq {
            return luma_over(background);
        }
        let luma = luma_over([255.0; 3]);
        if luma != 0.0 { luma } else { 127.5 * (a[3] - b[3]) }
    }

    /// Whether the pixel lies on a slope whose top or foot is flat.
    fn is_anti_aliased(&self, side: usize, place: [usize; 2], background: Rgb) -> bool {
        let around = self.neighbourhood(side, place);
        let (centre, mut equal) = (around.at(place), around.edge());
        let (mut brightest, mut darkest) = ((0.0, None), (0.0, None));
        for neighbour in around.neighbours() {
            let step = self.brighter_by(centre, around.at(neighbour), background);
            equal += usize::from(step == 0.0);
            if step < brightest.0 {
                brightest = (step, Some(neighbour));
            } else if step > darkest.0 {
                darkest = (step, Some(neighbour));
            }
        }
        let ends = brightest.1.zip(darkest.1).filter(|_| equal < 3);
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
        let first = centre.map(|i| i.saturating_sub(1));
        let last = [(x + 1).min(pair.width - 1), (y + 1).min(pair.height - 1)];
        let mut pixels = [[[0.0; 4]; 3]; 3];
        for (row, y) in pixels.iter_mut().zip(first[1]..=last[1]) {
            pair.read(side, first[0], y, &mut row[..=last[0] - first[0]]);
            *row = row.map(|pixel| pair.shown(pixel));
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

/// `a` less `b` as they show over `background`, times 255. For bytes it is exact.
fn change_over(a: Pixel, b: Pixel, background: Rgb) -> Rgb {
    from_fn(|c| a[c] * a[3] - b[c] * b[3] - background[c] * (a[3] - b[3]))
}

fn interpolate(table: &[f32], place: f32) -> f32 {
    let i = place as u16;
    let (below, above) = (table[usize::from(i)], table[usize::from(i) + 1]);
    below + (above - below) * (place - f32::from(i))
}
