//! The smallest rectangle and the smallest circle around some points.

use crate::hull::{Winding, convex_hull};
use crate::vector::{Vector, between, cross, dot, real, squared_distance};

/// A rectangle at any angle.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RotatedRect {
    /// Its x and y.
    pub center: [f64; 2],
    /// Its width and height.
    pub size: [f64; 2],
    /// From the x axis to its width, in degrees, clockwise on a screen.
    pub angle: f64,
}

impl RotatedRect {
    /// OpenCV's `boxPoints`. At an angle of 0 they run from the bottom left, clockwise on a screen.
    pub fn corners(&self) -> [[f64; 2]; 4] {
        let (sin, cos) = self.angle.to_radians().sin_cos();
        [[-0.5, 0.5], [-0.5, -0.5], [0.5, -0.5], [0.5, 0.5]].map(|[across, down]| {
            let (x, y) = (across * self.size[0], down * self.size[1]);
            [self.center[0] + x * cos - y * sin, self.center[1] + x * sin + y * cos]
        })
    }

    /// The same rectangle, with its width turned until it points up or to the upper right.
    fn along(mut direction: Vector, center: Vector, mut size: [f64; 2]) -> Self {
        for _ in 0..3 {
            if direction[0] < 0.0 || direction[1] >= 0.0 {
                (direction, size) = ([-direction[1], direction[0]], [size[1], size[0]]);
            }
        }
        Self { center, size, angle: direction[1].atan2(direction[0]).to_degrees() }
    }
}

fn hull_of<T: Copy + Into<f64>>(points: &[[T; 2]]) -> Vec<Vector> {
    convex_hull(points, Winding::Counterclockwise)
        .into_iter()
        .map(|index| real(&points[index]))
        .collect()
}

/// By rotating calipers. As in OpenCV, the angle is at least −90 and below 0.
pub fn min_area_rect<T: Copy + Into<f64>>(points: &[[T; 2]]) -> RotatedRect {
    let hull = hull_of(points);
    let mut best = RotatedRect {
        center: hull.first().copied().unwrap_or_default(),
        size: [0.0; 2],
        angle: -90.0,
    };
    let (count, mut least_area) = (hull.len(), f64::INFINITY);
    let corner = |index: usize| hull[index % count];
    // The corners that lie farthest ahead of an edge, across from it, and behind it. Each only moves on.
    let mut touching = [0; 3];
    for start in (0..count).filter(|_| count > 1) {
        let edge = between(corner(start), corner(start + 1));
        let (across, mut index, mut reaches) = ([-edge[1], edge[0]], start, [0.0; 3]);
        for (side, direction) in [edge, across, edge.map(|own| -own)].into_iter().enumerate() {
            let reach = |index| dot(direction, between(corner(start), corner(index)));
            index = index.max(touching[side]);
            while reach(index + 1) > reach(index) {
                index += 1;
            }
            (touching[side], reaches[side]) = (index, reach(index));
        }
        let ([ahead, height, behind], square) = (reaches, dot(edge, edge));
        let area = (ahead + behind) * height / square;
        let center = [0, 1].map(|axis| {
            corner(start)[axis]
                + ((ahead - behind) * edge[axis] + height * across[axis]) / (2.0 * square)
        });
        let size = [ahead + behind, height].map(|side| side.abs() / square.sqrt());
        let rect = RotatedRect::along(edge, center, size);
        if area < least_area || (area == least_area && rect.angle > best.angle) {
            (best, least_area) = (rect, area);
        }
    }
    best
}

/// A circle.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Circle {
    /// Its x and y.
    pub center: [f64; 2],
    /// It is 0 around one point, or none.
    pub radius: f64,
}

impl Circle {
    fn on_diameter(a: Vector, b: Vector) -> Self {
        Self {
            center: [a[0].midpoint(b[0]), a[1].midpoint(b[1])],
            radius: squared_distance(a, b).sqrt() / 2.0,
        }
    }

    fn through(a: Vector, b: Vector, c: Vector) -> Self {
        let (u, v) = (between(a, b), between(a, c));
        let offset = [dot(u, u) * v[1] - dot(v, v) * u[1], dot(v, v) * u[0] - dot(u, u) * v[0]]
            .map(|own| own / (2.0 * cross(u, v)));
        Self { center: [a[0] + offset[0], a[1] + offset[1]], radius: dot(offset, offset).sqrt() }
    }

    fn holds(&self, point: Vector) -> bool {
        squared_distance(self.center, point).sqrt() <= self.radius * (1.0 + 1e-10)
    }
}

/// By Welzl's method, on the hull's corners, of which no three lie on a line.
pub fn min_enclosing_circle<T: Copy + Into<f64>>(points: &[[T; 2]]) -> Circle {
    let mut hull = hull_of(points);
    // In order around the hull, it would take cubic time.
    fastrand::Rng::with_seed(0).shuffle(&mut hull);
    let mut circle = Circle { center: hull.first().copied().unwrap_or_default(), radius: 0.0 };
    for (i, &a) in hull.iter().enumerate() {
        if circle.holds(a) {
            continue;
        }
        circle = Circle { center: a, radius: 0.0 };
        for (j, &b) in hull[..i].iter().enumerate() {
            if !circle.holds(b) {
                let with = |circle: Circle, &c| {
                    if circle.holds(c) { circle } else { Circle::through(a, b, c) }
                };
                circle = hull[..j].iter().fold(Circle::on_diameter(a, b), with);
            }
        }
    }
    circle
}
