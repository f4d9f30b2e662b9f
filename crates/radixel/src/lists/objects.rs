//! The table of a mask's objects.

use super::capacity_for;
use crate::{Error, Image, Label, MeasureLabels, Rect, View};

/// A connected component of a mask.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Object {
    /// Its frame's place in the batch.
    pub frame: usize,
    /// From 1 in each frame.
    pub label: usize,
    /// In pixels.
    pub area: usize,
    /// The least rectangle around it.
    pub bounds: Rect,
    /// The mean x and y of its pixels.
    pub centroid: [f64; 2],
}

impl View<'_> {
    /// This mask's labels, and its objects without the background, as OpenCV's `connectedComponentsWithStats`.
    pub fn objects(self, label: Label) -> Result<(Image, Vec<Object>), Error> {
        let mut found = self.context.apply(label, [self])?;
        let counts = found[1].download::<i32>()?;
        let rows = capacity_for(counts.iter().fold(0, |most, &own| most.max(own as usize)) + 1);
        let table = found[0].apply(MeasureLabels::up_to(rows - 1))?.download::<i64>()?;
        let object = |frame: usize, label: usize| {
            let figures: [i64; 7] = table.as_chunks().0[frame * rows + label];
            let [area, x, right, _, y, bottom, _] = figures.map(|own| own as usize);
            let centroid = [figures[3], figures[6]].map(|sum| sum as f64 / area as f64);
            Object {
                frame,
                label,
                area,
                bounds: Rect::new(x, y, right + 1 - x, bottom + 1 - y),
                centroid,
            }
        };
        let objects = counts
            .iter()
            .enumerate()
            .flat_map(|(frame, &last)| (1..=last as usize).map(move |label| object(frame, label)));
        Ok((found.swap_remove(0), objects.collect()))
    }
}

impl Image {
    /// This mask's labels, and its objects without the background, as OpenCV's `connectedComponentsWithStats`.
    ///
    /// ```
    /// # use radixel::{Label, Connectivity, Context, Depth, Desc, Rect};
    /// let mask = Context::auto().upload(&[9_u8, 0, 9, 9], Desc::new(4, 1, 1, Depth::U8))?;
    /// let (_labels, objects) = mask.objects(Label::new(Connectivity::Eight))?;
    /// assert_eq!((objects[1].bounds, objects[1].centroid), (Rect::new(2, 0, 2, 1), [2.5, 0.0]));
    /// # Ok::<(), radixel::Error>(())
    /// ```
    pub fn objects(&self, label: Label) -> Result<(Self, Vec<Object>), Error> {
        self.view().objects(label)
    }
}
