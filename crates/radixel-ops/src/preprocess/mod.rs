//! Pictures of any sizes as one batch for a neural network.
//!
//! For one picture it is a graph like any other. [`Batcher`] does the same for many in one launch.

mod batcher;
mod placement;

pub use batcher::{Batcher, Item, PlaneInBuffer};
pub use placement::{Fit, Placement};
use radixel_graph::{Error, Graph, Literal, Number, Operation, PerChannel, exactly};
use radixel_plan::{Depth, Desc, Rect};

use crate::channels::{MixChannels, Planar};
use crate::convert::Convert;
use crate::cvt_color::{ColorCode, ColorMatrix, ColorRange, CvtColor};
use crate::geometry::Crop;
use crate::lut::Lut;
use crate::pad::{Pad, stored};
use crate::resample::{Interpolation, Resize};

const NAME: &str = "preprocess";

/// A picture as a network's input: resized, fitted into a frame, normalised, and with a frame for each channel.
///
/// A value becomes `(value · scale − mean) / std`. As an operation it takes whole frames of one size;
/// `Context::preprocess` takes pictures of any sizes, and boxes in them.
///
/// ```
/// # use radixel::{Context, Depth, Desc, Fit, Preprocess};
/// # let cx = Context::auto();
/// let white = cx.upload(&[255_u8; 2], Desc::new(2, 1, 1, Depth::U8))?;
/// let input = white.apply(Preprocess::to(2, 3).fit(Fit::Letterbox).fill(51.0))?;
/// assert_eq!(input.download::<f32>()?, [0.2, 0.2, 1.0, 1.0, 0.2, 0.2]);
/// # Ok::<(), radixel::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[must_use]
pub struct Preprocess {
    size: [usize; 2],
    fit: Fit,
    /// What the picture is fitted to, before the result is cut from the middle of that.
    outer_size: [usize; 2],
    interpolation: Interpolation,
    fill: Vec<Number>,
    swaps_red_and_blue: bool,
    scale: Option<Number>,
    mean: Vec<Number>,
    std: Vec<Number>,
    depth: Depth,
    decoding: CvtColor,
}

impl Preprocess {
    /// Stretched to that size, bilinearly, as f32 from 0 to 1.
    pub fn to(width: usize, height: usize) -> Self {
        Self {
            size: [width, height],
            fit: Fit::Stretch,
            outer_size: [width, height],
            interpolation: Interpolation::Bilinear,
            fill: vec![114.0.into()],
            swaps_red_and_blue: false,
            scale: None,
            mean: vec![0.0.into()],
            std: vec![1.0.into()],
            depth: Depth::F32,
            decoding: ColorCode::Yuv2RgbNv12.into(),
        }
    }

    /// What becomes of a picture of another shape.
    pub fn fit(self, fit: Fit) -> Self {
        Self { fit, ..self }
    }

    /// Fits the picture to this size instead, and takes the middle of that, as in resizing to 256 and cropping to 224.
    pub fn resize_to(self, width: usize, height: usize) -> Self {
        Self { outer_size: [width, height], ..self }
    }

    /// Any of a [`Resize`]'s.
    pub fn interpolation(self, interpolation: Interpolation) -> Self {
        Self { interpolation, ..self }
    }

    /// What lies where the picture does not, before it is normalised. The default is YOLO's grey, 114.
    pub fn fill(self, value: impl Into<PerChannel>) -> Self {
        Self { fill: value.into().into(), ..self }
    }

    /// Exchanges the first channel and the third. Values for each channel are in the result's order.
    pub fn swap_rb(self) -> Self {
        Self { swaps_red_and_blue: true, ..self }
    }

    /// The default takes u8 and u16 to between 0 and 1 in a result of floats, and is otherwise 1.
    pub fn scale(self, scale: f64) -> Self {
        Self { scale: Some(scale.into()), ..self }
    }

    /// One for all channels, or one for each.
    pub fn mean(self, mean: impl Into<PerChannel>) -> Self {
        Self { mean: mean.into().into(), ..self }
    }

    /// The standard deviation, likewise.
    pub fn std(self, std: impl Into<PerChannel>) -> Self {
        Self { std: std.into().into(), ..self }
    }

    /// The result's depth.
    pub fn depth(self, depth: Depth) -> Self {
        Self { depth, ..self }
    }

    /// How NV12 is decoded. The default is OpenCV's way: BT.601, in the limited range.
    pub fn video_standard(self, matrix: ColorMatrix, range: ColorRange) -> Self {
        Self { decoding: self.decoding.matrix(matrix).range(range), ..self }
    }

    /// Where a picture of that size lands in the result.
    pub fn placement(&self, width: usize, height: usize) -> Placement {
        Placement::new(self.fit, [width, height], self.outer_size, self.size)
    }

    /// Checks the options against pictures of that type, and describes a batch of `count`.
    pub fn batch(&self, picture: Desc, count: usize) -> Result<Desc, Error> {
        let [width, height] = self.size;
        let batch = Desc::new(width, height, 1, self.depth)
            .with_batch(count.saturating_mul(picture.channels));
        Error::check_shapes(
            NAME,
            [picture, batch, picture.with_size(self.outer_size[0], self.outer_size[1])],
        )?;
        Resize::to(width, height).outputs(&[picture])?;
        Number::per_channel(&self.fill, "fill values", NAME, picture)?;
        if self.normalisation(picture)?.1[1].iter().any(|std| !std.is_normal()) {
            return Err(Error::Options {
                operation: NAME,
                conflict: "a standard deviation must be finite, and not 0",
            });
        }
        Ok(batch)
    }

    /// From the two planes of NV12 to RGB.
    #[doc(hidden)]
    pub fn decoding(&self) -> CvtColor {
        self.decoding
    }

    /// From any image of that type to the result for a picture with no pixels.
    #[doc(hidden)]
    pub fn blank(&self, picture: Desc) -> Result<Graph, Error> {
        let [width, height] = self.size;
        let framed = Graph::from(Crop::to(Rect::new(0, 0, 1, 1)))
            .then(self.padding(picture, [[1, width], [1, height]])?);
        self.finished(framed.then(Crop::to(Rect::new(2, 2, width, height))), picture)
    }

    /// The scale, and then each channel's mean and standard deviation.
    fn normalisation(&self, picture: Desc) -> Result<(f64, [[f64; 4]; 2]), Error> {
        let scale = match (self.scale, picture.depth, self.depth.is_float()) {
            (Some(scale), ..) => scale.get(),
            (_, Depth::U8, true) => f64::from(u8::MAX).recip(),
            (_, Depth::U16, true) => f64::from(u16::MAX).recip(),
            _ => 1.0,
        };
        let per_channel = |given, what| Number::per_channel(given, what, NAME, picture);
        Ok((
            scale,
            [per_channel(&self.mean, "means")?, per_channel(&self.std, "standard deviations")?],
        ))
    }

    /// What each byte becomes in each channel. Every step rounds to f32, as in the frameworks.
    fn table(&self, picture: Desc) -> Result<Literal, Error> {
        let (scale, [mean, std]) = self.normalisation(picture)?;
        let entry = |(value, channel): (u8, usize)| {
            let scaled = f64::from(value) * scale;
            let narrow = (scaled as f32 - mean[channel] as f32) / std[channel] as f32;
            stored(
                if self.depth == Depth::F64 {
                    (scaled - mean[channel]) / std[channel]
                } else {
                    narrow.into()
                },
                self.depth,
            )
        };
        let entries = (0..=u8::MAX)
            .flat_map(|value| (0..picture.channels).map(move |channel| (value, channel)));
        Ok(Literal::new(
            &entries.flat_map(entry).collect::<Vec<_>>(),
            Desc::new(256, 1, picture.channels, self.depth),
        ))
    }

    /// The picture's channel for each of the result's. It is its own inverse.
    fn order(&self, picture: Desc) -> Vec<usize> {
        let swaps = self.swaps_red_and_blue && picture.channels >= 3;
        (0..picture.channels)
            .map(|channel| if swaps && channel < 3 { 2 - channel } else { channel })
            .collect()
    }

    /// In the picture's order.
    fn fill_of(&self, picture: Desc) -> Result<Vec<f64>, Error> {
        let fill = Number::per_channel(&self.fill, "fill values", NAME, picture)?;
        Ok(self.order(picture).into_iter().map(|channel| fill[channel]).collect())
    }

    fn padding(
        &self,
        picture: Desc,
        [[left, right], [top, bottom]]: [[usize; 2]; 2],
    ) -> Result<Pad, Error> {
        Ok(Pad::by(top, bottom, left, right).border_value(&self.fill_of(picture)?))
    }

    fn resize(&self, placement: Placement) -> Resize {
        let to_size = Resize::to(placement.size[0], placement.size[1]);
        placement
            .factor
            .map_or(to_size, |factor| Resize::by(factor, factor))
            .interpolation(self.interpolation)
    }

    /// `framed` makes a picture of the result's size.
    fn finished(&self, framed: Graph, picture: Desc) -> Result<Graph, Error> {
        let order = self.order(picture);
        let ordered = if order.is_sorted() { framed } else { framed.then(MixChannels::of(order)) };
        if picture.depth == Depth::U8 {
            return Ok(ordered
                .then(Literal::bind([self.table(picture)?], Lut::of_input(), 1))
                .then(Planar::new()));
        }
        let (scale, [mean, std]) = self.normalisation(picture)?;
        let (scales, offsets): (Vec<_>, Vec<_>) =
            (0..picture.channels).map(|c| (scale / std[c], -mean[c] / std[c])).unzip();
        Ok(ordered
            .then(Convert::to(self.depth).scale(&scales).offset(&offsets))
            .then(Planar::new()))
    }
}

// SAFETY: it has no code of its own.
unsafe impl Operation for Preprocess {
    fn name(&self) -> &str {
        NAME
    }

    fn outputs(&self, inputs: &[Desc]) -> Result<Vec<Desc>, Error> {
        let [input] = exactly(NAME, inputs)?;
        Ok(vec![self.batch(input, input.batch)?])
    }

    fn expand(&self, inputs: &[Desc]) -> Result<Option<Graph>, Error> {
        let placement = self.placement(inputs[0].width, inputs[0].height);
        let [across, down] = [0, 1].map(|axis| placement.visible(axis, self.size[axis]));
        let mut framed = Graph::from(self.resize(placement));
        if [across.len(), down.len()] != placement.size {
            framed = framed.then(Crop::to(Rect::new(
                across.start,
                down.start,
                across.len(),
                down.len(),
            )));
        }
        let margins = [(0, across), (1, down)].map(|(axis, visible)| {
            let before = placement.origin[axis].max(0) as usize;
            [before, self.size[axis] - before - visible.len()]
        });
        if margins != [[0; 2]; 2] {
            framed = framed.then(self.padding(inputs[0], margins)?);
        }
        self.finished(framed, inputs[0]).map(Some)
    }
}
