//! Lines that are one pixel wide.

use super::{FRACTION_BITS, Fixed, LineType, ONE, Pen, Pixel, nearest};

/// An antialiased line fades out this far from its middle, which makes it about as heavy as OpenCV's.
const SOFT_REACH: f64 = 1.2;

/// Moves the ends along the line into a rectangle of `size` at the origin, and tells whether it meets that.
///
/// The ends move one by one, first up or down, and are truncated each time, as in OpenCV.
pub(super) fn clip(ends: &mut [[i64; 2]; 2], size: [i64; 2]) -> bool {
    let beyond =
        |end: [i64; 2], axis: usize| (end[axis] - end[axis].clamp(0, size[axis] - 1)).signum();
    for axis in [1, 0] {
        if (0..2).any(|axis| beyond(ends[0], axis) * beyond(ends[1], axis) > 0) {
            return false;
        }
        for own in 0..2 {
            if beyond(ends[own], axis) != 0 {
                let edge = ends[own][axis].clamp(0, size[axis] - 1);
                let [along, across] =
                    [axis, 1 - axis].map(|axis| (ends[1][axis] - ends[0][axis]) as f64);
                ends[own][1 - axis] += ((edge - ends[own][axis]) as f64 * across / along) as i64;
                ends[own][axis] = edge;
            }
        }
    }
    true
}

/// The axis along which a line goes farther, and its ends in that axis's order.
fn by_major_axis([from, to]: [Fixed; 2]) -> (usize, [Fixed; 2]) {
    let major = usize::from((to[0] - from[0]).abs() <= (to[1] - from[1]).abs());
    (major, if from[major] <= to[major] { [from, to] } else { [to, from] })
}

fn on_axes(major: usize, along: i64, across: i64) -> Pixel {
    if major == 0 { [along, across] } else { [across, along] }
}

impl Pen<'_> {
    /// By Bresenham's method, from the left.
    pub(super) fn pixel_line(&mut self, mut ends: [Pixel; 2]) {
        let is_shown = self.shows(ends[0]) && self.shows(ends[1]);
        if !is_shown && !clip(&mut ends, self.size) {
            return;
        }
        let [mut at, end] = if ends[0][0] <= ends[1][0] { ends } else { [ends[1], ends[0]] };
        let spans = [end[0] - at[0], end[1] - at[1]];
        let ([across, down], steps) = (spans.map(i64::abs), [[1, 0], [0, spans[1].signum()]]);
        let (long, short, [onward, sideways]) = match down > across {
            true => (down, across, [steps[1], steps[0]]),
            false => (across, down, steps),
        };
        let has_diagonals = self.style.line_type != LineType::FourConnected;
        let (mut error, count) =
            if has_diagonals { (long - 2 * short, long) } else { (0, long + short) };
        for _ in 0..=count {
            self.paint(at);
            let sidesteps = error < 0;
            if sidesteps {
                at = [at[0] + sideways[0], at[1] + sideways[1]];
                error += 2 * long;
            }
            if has_diagonals || !sidesteps {
                at = [at[0] + onward[0], at[1] + onward[1]];
                error -= 2 * short;
            }
        }
    }

    /// Between ends that need not be pixels' centres.
    pub(super) fn subpixel_line(&mut self, mut ends: [Fixed; 2]) {
        if !clip(&mut ends, self.size.map(|side| side * ONE)) {
            return;
        }
        let (major, [from, to]) = by_major_axis(ends);
        let length = to[major] - from[major];
        let slope = (to[1 - major] - from[1 - major]) * ONE / (length | 1);
        self.paint(to.map(nearest));
        for step in 0..=length >> FRACTION_BITS {
            self.paint(on_axes(
                major,
                nearest(from[major]) + step,
                nearest(from[1 - major] + step * slope),
            ));
        }
    }

    /// Any but the first of a chain leaves out its start, which would be blended twice.
    pub(super) fn soft_line(&mut self, ends: [Fixed; 2], is_first: bool) {
        let (start, (major, ends)) = (ends[0], by_major_axis(ends));
        let [first, last] = ends.map(|end| nearest(end[major]));
        let is_new = |&along: &i64| is_first || first == last || along != nearest(start[major]);
        let [from, to] =
            ends.map(|end| [end[major], end[1 - major]].map(|own| own as f64 / ONE as f64));
        let slope = if to[0] > from[0] { (to[1] - from[1]) / (to[0] - from[0]) } else { 0.0 };
        let foreshortening = slope.hypot(1.0).recip();
        for along in (first.max(0)..=last.min(self.size[major] - 1)).filter(is_new) {
            let middle = from[1] + (along as f64 - from[0]) * slope;
            for across in (-1..=2).map(|offset| middle.floor() as i64 + offset) {
                let coverage = SOFT_REACH - (across as f64 - middle).abs() * foreshortening;
                self.blend(on_axes(major, along, across), coverage.clamp(0.0, 1.0) as f32);
            }
        }
    }
}
