//! Circles, ellipses and their arcs.

use super::{Fixed, LineType, ONE, Pen, Pixel, nearest};
use crate::{Point, RotatedRect};

const WHOLE: [i32; 2] = [0, 360];

/// An ellipse, or an arc of one. As in OpenCV, it is drawn as a polygon, and its angles are whole degrees.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ellipse {
    /// Its x and y.
    pub center: Point,
    /// Half its width and half its height.
    pub radii: [u32; 2],
    /// From the x axis to its width, clockwise on a screen.
    pub angle: i32,
    /// Where it starts and ends, from its width. `[0, 360]` is the whole.
    pub arc: [i32; 2],
}

/// OpenCV's has seven decimals, in f32.
fn sine(degrees: i64) -> f64 {
    f64::from((((degrees.rem_euclid(360) as f64).to_radians().sin() * 1e7).round() / 1e7) as f32)
}

fn outline(center: Fixed, radii: [i64; 2], angle: i32, arc: [i32; 2]) -> Vec<Fixed> {
    let step = match nearest(radii[0].max(radii[1])) {
        ..3 => 90,
        3..10 => 30,
        10..15 => 18,
        _ => 5,
    };
    let arc = if arc[0].abs_diff(arc[1]) > 360 { WHOLE } else { arc };
    let [start, end, angle] = [arc[0].min(arc[1]), arc[0].max(arc[1]), angle].map(i64::from);
    let (sin, cos) = (sine(angle), sine(angle + 90));
    let corner = |degrees: i64| {
        let (x, y) = (radii[0] as f64 * sine(degrees + 90), radii[1] as f64 * sine(degrees));
        [center[0] as f64 + x * cos - y * sin, center[1] as f64 + x * sin + y * cos]
            .map(|own| own.round_ties_even() as i64)
    };
    let mut corners: Vec<_> = (start..end).step_by(step).chain([end]).map(corner).collect();
    corners.dedup();
    if corners.len() == 1 { vec![center; 2] } else { corners }
}

impl Pen<'_> {
    /// Its outline.
    pub fn circle(&mut self, center: Point, radius: u32) {
        match self.has_plain_circles() && self.style.thickness <= 1 {
            true => self.pixel_circle(center.map(i64::from), radius.into(), false),
            false => self.ellipse(Ellipse { center, radii: [radius; 2], angle: 0, arc: WHOLE }),
        }
    }

    /// With its outline.
    pub fn fill_circle(&mut self, center: Point, radius: u32) {
        match self.has_plain_circles() {
            true => self.pixel_circle(center.map(i64::from), radius.into(), true),
            false => {
                self.fill_ellipse(Ellipse { center, radii: [radius; 2], angle: 0, arc: WHOLE })
            }
        }
    }

    /// Its outline.
    pub fn ellipse(&mut self, ellipse: Ellipse) {
        self.open_stroke(&self.outline_of(ellipse), true);
    }

    /// An arc fills its sector.
    pub fn fill_ellipse(&mut self, ellipse: Ellipse) {
        let mut corners = self.outline_of(ellipse);
        if ellipse.arc[1].saturating_sub(ellipse.arc[0]) >= 360 {
            return self.convex(&corners, true);
        }
        corners.push(self.fixed(ellipse.center));
        self.even_odd(&[corners]);
    }

    /// The outline of the ellipse that fits `rect`. The style's shift does not apply.
    pub fn ellipse_in(&mut self, rect: RotatedRect) {
        self.open_stroke(&outline_in(rect), true);
    }

    /// The same, filled.
    pub fn fill_ellipse_in(&mut self, rect: RotatedRect) {
        self.convex(&outline_in(rect), true);
    }

    fn outline_of(&self, ellipse: Ellipse) -> Vec<Fixed> {
        let radii = ellipse.radii.map(|radius| (i64::from(radius) * ONE) >> self.style.shift);
        outline(self.fixed(ellipse.center), radii, ellipse.angle, ellipse.arc)
    }

    fn has_plain_circles(&self) -> bool {
        self.style.line_type == LineType::EightConnected && self.style.shift == 0
    }

    pub(super) fn fill_polygonal_circle(&mut self, center: Fixed, radius: i64) {
        self.convex(&outline(center, [radius; 2], 0, WHOLE), true);
    }

    /// The pixels within `radius` of the centre, or only those of them that touch another by a side.
    pub(super) fn pixel_circle(&mut self, [x, y]: Pixel, radius: i64, is_filled: bool) {
        let half_width = |rise: i64| {
            radius
                .unsigned_abs()
                .pow(2)
                .checked_sub(rise.unsigned_abs().saturating_pow(2))
                .map(|square| square.isqrt() as i64)
        };
        for row in self.shown_rows(y - radius..y + radius + 1) {
            let rise = (row - y).abs();
            let outer = half_width(rise).unwrap_or(0);
            match half_width(rise + 1).filter(|_| !is_filled).map(|next| outer.min(next + 1)) {
                Some(inner) => {
                    self.paint_span(row, x - outer, x - inner);
                    self.paint_span(row, x + inner, x + outer);
                }
                None => self.paint_span(row, x - outer, x + outer),
            }
        }
    }
}

fn outline_in(rect: RotatedRect) -> Vec<Fixed> {
    let fixed = |own: f64| {
        (own.clamp(i32::MIN.into(), i32::MAX.into()) * ONE as f64).round_ties_even() as i64
    };
    let radii = rect.size.map(|side| fixed(side.abs() / 2.0));
    outline(rect.center.map(fixed), radii, rect.angle.round_ties_even() as i32, WHOLE)
}
