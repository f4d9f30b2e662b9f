//! Volumes of f64, and what their operations are by definition.

use std::f64::consts::PI;

use num_complex::Complex64;
use radixel::{Context, Desc, Graph, Pad, Rect};

use crate::values::{download, upload};

/// The values of one channel, real or complex.
#[derive(Clone)]
pub struct Volume {
    /// Across, down and through the frames.
    pub sides: [usize; 3],
    /// In the order of an image's.
    pub values: Vec<Complex64>,
}

impl Volume {
    /// Of a function of the coordinates.
    pub fn of(
        sides @ [width, height, _]: [usize; 3],
        value: impl Fn([usize; 3]) -> Complex64,
    ) -> Self {
        let at = |i: usize| value([i % width, i / width % height, i / width / height]);
        Self { sides, values: (0..sides.iter().product()).map(at).collect() }
    }

    /// Of an image's `values`, which are complex if it has two channels.
    pub fn new(desc: Desc, values: &[f64]) -> Self {
        let complex = |parts: &[f64]| Complex64::new(parts[0], *parts.get(1).unwrap_or(&0.0));
        Self {
            sides: [desc.width, desc.height, desc.batch],
            values: values.chunks(desc.channels).map(complex).collect(),
        }
    }

    /// The value at these coordinates.
    pub fn at(&self, [x, y, z]: [usize; 3]) -> Complex64 {
        self.values[(z * self.sides[1] + y) * self.sides[0] + x]
    }

    /// With each line along `axis` made into `length` sums. `weight` takes the result's place, and then the value's.
    pub fn along(
        &self,
        axis: usize,
        length: usize,
        weight: impl Fn(usize, usize) -> Complex64,
    ) -> Self {
        let mut sides = self.sides;
        sides[axis] = length;
        let sum = |place: [usize; 3]| {
            let term = |n| {
                let mut from = place;
                from[axis] = n;
                self.at(from) * weight(place[axis], n)
            };
            (0..self.sides[axis]).map(term).sum()
        };
        Self::of(sides, sum)
    }

    /// The first `bins` of the forward transform along `axis`.
    pub fn dft(&self, axis: usize, bins: usize) -> Self {
        let length = self.sides[axis];
        self.along(axis, bins, |k, n| {
            Complex64::cis(-2.0 * PI * (k * n % length) as f64 / length as f64)
        })
    }

    /// The part of the full convolution that has these `sides`, from `first` on.
    pub fn convolved(&self, kernel: &Self, sides: [usize; 3], first: [usize; 3]) -> Self {
        Self::of(sides, |place| {
            let term = |tap: [usize; 3]| {
                let from: [_; 3] =
                    std::array::from_fn(|i| (place[i] + first[i]).wrapping_sub(tap[i]));
                let is_inside = (0..3).all(|i| from[i] < self.sides[i]);
                if is_inside { self.at(from) * kernel.at(tap) } else { Complex64::ZERO }
            };
            Self::of(kernel.sides, term).values.iter().sum()
        })
    }

    /// The real parts, or with two `channels` both.
    pub fn parts(&self, channels: usize) -> Vec<f64> {
        self.values.iter().flat_map(|own| [own.re, own.im].into_iter().take(channels)).collect()
    }
}

/// The first output, of inputs that lie at odd places in larger images. They are isolated from those.
pub fn result_of(cx: &Context, graph: impl Into<Graph>, inputs: &[(Desc, &[f64])]) -> Vec<f64> {
    let place = |&(desc, values): &(Desc, &[f64])| {
        let padded =
            upload(&Context::native(), values, desc).apply(Pad::by(1, 0, 1, 2).border_value(99.0));
        cx.upload_view(&padded.unwrap()).unwrap()
    };
    let parents: Vec<_> = inputs.iter().map(place).collect();
    let views = parents.iter().zip(inputs).map(|(parent, (desc, _))| {
        parent.view().crop(Rect::new(1, 1, desc.width, desc.height)).unwrap().isolated()
    });
    download(&cx.apply(graph, views).unwrap()[0])
}

/// Asserts that the relative L2 error is at most `limit`.
#[track_caller]
pub fn assert_near(got: &[f64], expected: &[f64], limit: f64, what: impl std::fmt::Debug) {
    assert_eq!(got.len(), expected.len(), "{what:?}");
    let squares = |values: &mut dyn Iterator<Item = f64>| values.map(|own| own * own).sum::<f64>();
    let difference = squares(&mut got.iter().zip(expected).map(|(a, b)| a - b));
    let error = (difference / squares(&mut expected.iter().copied()).max(f64::MIN_POSITIVE)).sqrt();
    assert!(error <= limit, "{what:?} has an error of {error:e}");
}
