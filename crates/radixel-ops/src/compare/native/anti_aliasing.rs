//! pixelmatch's test for a pixel that only smooths an edge.

use super::colour::{Triple, change_over, dot};
use super::pair::{BASELINE, Pair, TEST};
use super::pixels::Pixel;
use crate::compare::pixelmatch::CONSTANTS;
use crate::simd::each;

/// Each as its column and row in a neighbourhood. They go column by column, since the first wins a tie.
const NEIGHBOURS: [[usize; 2]; 8] =
    [[0, 0], [0, 1], [0, 2], [1, 0], [1, 2], [2, 0], [2, 1], [2, 2]];

pub(super) struct AntiAliasing<'a> {
    pub(super) pair: Pair<'a>,
    /// Only version 7 weighs brightness over it.
    pub(super) background: Option<Triple>,
}

/// A pixel and those around it, as they are shown.
struct Neighbourhood {
    /// By row and then column.
    pixels: [[Pixel; 3]; 3],
    /// Which of the columns, and of the rows, the image has.
    exists: [[bool; 3]; 2],
}

impl AntiAliasing<'_> {
    /// Whether the pixel lies on a slope whose top or foot is flat.
    pub(super) fn holds(&self, side: usize, place @ [x, y]: [usize; 2]) -> bool {
        let around = self.neighbourhood(side, place);
        let (mut equal, mut brightest, mut darkest) = (around.edge(), (0.0, None), (0.0, None));
        for ([column, row], pixel) in around.neighbours() {
            let step = self.brighter_by(around.pixels[1][1], pixel);
            let neighbour = Some([x + column - 1, y + row - 1]);
            equal += usize::from(step == 0.0);
            if equal >= 3 {
                return false;
            }
            brightest = if step < brightest.0 { (step, neighbour) } else { brightest };
            darkest = if step > darkest.0 { (step, neighbour) } else { darkest };
        }
        let ends = brightest.1.zip(darkest.1);
        ends.is_some_and(|(top, foot)| self.is_in_flat_area(top) || self.is_in_flat_area(foot))
    }

    /// Only its sign and its order among others matter.
    #[inline(always)]
    fn brighter_by(&self, a: Pixel, b: Pixel) -> f32 {
        let luma =
            dot(CONSTANTS.to_yiq[0], change_over(a, b, self.background.unwrap_or([255.0; 3])));
        if luma != 0.0 || self.background.is_some() { luma } else { 127.5 * (a[3] - b[3]) }
    }

    /// Whether the pixel has three neighbours like itself, in both images.
    fn is_in_flat_area(&self, place: [usize; 2]) -> bool {
        [BASELINE, TEST].into_iter().all(|side| {
            let around = self.neighbourhood(side, place);
            let alike = around.neighbours().filter(|&(_, pixel)| pixel == around.pixels[1][1]);
            around.edge() + alike.count() >= 3
        })
    }

    #[inline(always)]
    fn neighbourhood(&self, side: usize, [x, y]: [usize; 2]) -> Neighbourhood {
        let pair = self.pair;
        let exists = [[x > 0, true, x + 1 < pair.width], [y > 0, true, y + 1 < pair.height]];
        let mut pixels = [[[0.0; 4]; 3]; 3];
        for (row, pixels) in pixels.iter_mut().enumerate().filter(|&(row, _)| exists[1][row]) {
            // A length that the compiler knows needs no loop.
            match exists[0] {
                [true, _, true] => pair.read(side, x - 1, y + row - 1, pixels),
                [left, _, right] => {
                    let columns = usize::from(!left)..2 + usize::from(right);
                    pair.read(side, x - usize::from(left), y + row - 1, &mut pixels[columns]);
                }
            }
            *pixels = each!(*pixels, |pixel| pair.shown(pixel));
        }
        Neighbourhood { pixels, exists }
    }
}

impl Neighbourhood {
    #[inline(always)]
    fn neighbours(&self) -> impl Iterator<Item = ([usize; 2], Pixel)> {
        let places = NEIGHBOURS.into_iter().filter(|&[x, y]| self.exists[0][x] & self.exists[1][y]);
        places.map(|[x, y]| ([x, y], self.pixels[y][x]))
    }

    /// The image's edge counts as one equal neighbour.
    fn edge(&self) -> usize {
        (self.exists != [[true; 3]; 2]).into()
    }
}
