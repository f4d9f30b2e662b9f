//! The convex hull, by Andrew's monotone chain.

use crate::vector::{Vector, between, cross, edges, real};

/// Which way a hull runs where y points up, as OpenCV has it. On a screen it is the other way.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Winding {
    /// From the rightmost corner.
    #[default]
    Counterclockwise,
    /// From the leftmost corner.
    Clockwise,
}

/// The indices of the hull's corners. Where they can only rise or only fall, as a simple polygon's can, it starts so that they do.
pub fn convex_hull<T: Copy + Into<f64>>(points: &[[T; 2]], winding: Winding) -> Vec<usize> {
    // Adding zero makes a negative zero sort as it compares.
    let mut sorted: Vec<_> =
        points.iter().map(|point| real(point).map(|own| own + 0.0)).zip(0..).collect();
    drop_inner(&mut sorted);
    sorted.sort_by(|(a, _), (b, _)| a[0].total_cmp(&b[0]).then(a[1].total_cmp(&b[1])));
    sorted.dedup_by_key(|&mut (point, _)| point);
    if sorted.len() < 2 {
        return sorted.iter().map(|&(_, index)| index).collect();
    }
    let mut hull = match winding {
        Winding::Counterclockwise => {
            [half(sorted.iter().rev(), 1.0), half(sorted.iter(), 1.0)].concat()
        }
        Winding::Clockwise => [half(sorted.iter(), -1.0), half(sorted.iter().rev(), -1.0)].concat(),
    };
    let only = |is_break: fn(&[usize; 2]) -> bool| {
        let mut breaks = edges(&hull).enumerate().filter(|(_, edge)| is_break(edge));
        breaks.next().filter(|_| breaks.next().is_none()).map(|(start, _)| start)
    };
    if let Some(start) =
        only(|[from, to]| to < from).or(only(|[from, to]| to > from)).filter(|_| hull.len() > 2)
    {
        hull.rotate_left(start);
    }
    hull
}

/// Akl and Toussaint's shortcut: what lies within the outermost points of eight directions is no corner, and needs no sorting.
fn drop_inner(points: &mut Vec<(Vector, usize)>) {
    const DIRECTIONS: [Vector; 8] = [
        [1.0, 0.0],
        [1.0, 1.0],
        [0.0, 1.0],
        [-1.0, 1.0],
        [-1.0, 0.0],
        [-1.0, -1.0],
        [0.0, -1.0],
        [1.0, -1.0],
    ];
    let mut outermost = [(f64::NEG_INFINITY, [0.0; 2]); 8];
    for &(point, _) in &*points {
        for (best, [x, y]) in outermost.iter_mut().zip(DIRECTIONS) {
            let reach = x * point[0] + y * point[1];
            if reach > best.0 {
                *best = (reach, point);
            }
        }
    }
    let corners = outermost.map(|(_, point)| point);
    let sides: Vec<_> = edges(&corners).filter(|[from, to]| from != to).collect();
    let is_inner =
        |point| sides.iter().all(|&[from, to]| cross(between(from, to), between(to, point)) > 0.0);
    points.retain(|&(point, _)| sides.is_empty() || !is_inner(point));
}

/// From the first point to just before the last, with only turns of that `sign`.
fn half<'a>(points: impl Iterator<Item = &'a (Vector, usize)>, sign: f64) -> Vec<usize> {
    let mut chain: Vec<(Vector, usize)> = Vec::new();
    for &(point, index) in points {
        while let [.., (before, _), (last, _)] = chain[..]
            && sign * cross(between(before, last), between(last, point)) <= 0.0
        {
            chain.pop();
        }
        chain.push((point, index));
    }
    chain.pop();
    chain.into_iter().map(|(_, index)| index).collect()
}
