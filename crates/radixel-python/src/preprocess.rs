//! Batches for neural networks.

use numpy::PyReadonlyArray1;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use radixel::{ColorMatrix, ColorRange, Cutout, Fit, View};

use crate::context::Context;
use crate::graph::{Graph, interpolation_of, unknown, when};
use crate::interpreter::{refusal, use_driver};
use crate::layout::{PyDesc, depth_of, desc_of};
use crate::operand::{Operand, with_views};

/// The result's size, the size that a picture is fitted to, and how.
type Frame = ([usize; 2], [usize; 2], PyBackedStr);
/// Whether red and blue are swapped, the fill, a scale, means, standard deviations and a depth.
type Values = (bool, Vec<f64>, Option<f64>, Vec<f64>, Vec<f64>, PyBackedStr);

#[pyclass(frozen, module = "radixel._core")]
pub(crate) struct Preprocess(radixel::Preprocess);

fn framed(([width, height], outer, fit): Frame) -> PyResult<radixel::Preprocess> {
    let fit = match &*fit {
        "stretch" => Fit::Stretch,
        "letterbox" => Fit::Letterbox,
        "crop" => Fit::Crop,
        "opencv-crop" => Fit::CropAsOpenCv,
        _ => {
            return Err(refusal(format!(
                "the fit `{fit}` is not among stretch, letterbox, crop and opencv-crop"
            )));
        }
    };
    Ok(radixel::Preprocess::to(width, height).resize_to(outer[0], outer[1]).fit(fit))
}

/// The corner, the size and the scale of a picture in the result.
#[pyfunction]
pub(crate) fn placement(
    frame: Frame,
    picture: [usize; 2],
) -> PyResult<([isize; 2], [usize; 2], [f64; 2])> {
    let placed = framed(frame)?.placement(picture[0], picture[1]);
    Ok((placed.origin, placed.size, placed.scale))
}

#[pymethods]
impl Preprocess {
    #[new]
    fn new(
        frame: Frame,
        interpolation: &str,
        values: Values,
        video: (PyBackedStr, bool),
    ) -> PyResult<Self> {
        let (swaps, fill, scale, mean, std, depth) = values;
        let matrix = match &*video.0 {
            "bt601" => ColorMatrix::Bt601,
            "bt709" => ColorMatrix::Bt709,
            "bt2020" => ColorMatrix::Bt2020,
            other => return unknown(other),
        };
        let plain = framed(frame)?
            .interpolation(interpolation_of(interpolation)?)
            .video_standard(matrix, if video.1 { ColorRange::Full } else { ColorRange::Limited })
            .depth(depth_of(&depth)?);
        let plain =
            when(swaps, plain.fill(&fill).mean(&mean).std(&std), radixel::Preprocess::swap_rb);
        Ok(Self(scale.into_iter().fold(plain, radixel::Preprocess::scale)))
    }

    fn graph(&self, is_nv12: bool) -> Graph {
        Graph(if is_nv12 {
            radixel::Graph::from(self.0.decoding()).then(self.0.clone())
        } else {
            self.0.clone().into()
        })
    }

    /// `images` are the inputs and then the output, as [`Operand::new`] takes them. An input's frames are pictures, and
    /// `planes` is 0 for plain ones, or else the inputs that make up each NV12 one. Five values make one of the `boxes`:
    /// a picture's number, and the corners.
    ///
    /// If an input's strides will not do, it returns that one's index, and runs nothing.
    fn run(
        &self,
        context: &Bound<'_, Context>,
        images: Vec<(Bound<'_, PyAny>, PyDesc)>,
        planes: usize,
        boxes: Option<PyReadonlyArray1<'_, f64>>,
    ) -> PyResult<Option<usize>> {
        let (py, context, mut operands) = (context.py(), &*context.get().0, Vec::new());
        context.device().map_or(Ok(()), |_| use_driver())?;
        for (index, (parts, desc)) in images.into_iter().enumerate() {
            let Some(operand) = Operand::new(&parts, desc_of(desc)?)? else {
                return Ok(Some(index));
            };
            operands.push(operand);
        }
        let boxes = boxes
            .as_ref()
            .map(|boxes| boxes.as_slice())
            .transpose()?
            .map(|values| values.as_chunks().0);
        let (inputs, output) = operands.split_at(operands.len().saturating_sub(1));
        with_views(py, context, [inputs, output], |from, to| {
            let pictures = pictures_of(&from, planes)?;
            let boxed = |&[number, left, top, right, bottom]: &[f64; 5]| {
                pictures[number as usize].between([left, top, right, bottom])
            };
            let boxed = boxes
                .map(|boxes| boxes.iter().map(boxed).collect::<Result<Vec<_>, _>>())
                .transpose()?;
            to.into_iter().try_for_each(|batch| {
                context.preprocess_into(&self.0, boxed.as_ref().unwrap_or(&pictures), batch)
            })
        })
        .map(|()| None)
    }
}

fn pictures_of<'a>(inputs: &[View<'a>], planes: usize) -> Result<Vec<Cutout<'a>>, radixel::Error> {
    let frames = inputs
        .chunks_exact(planes.max(1))
        .flat_map(|own| (0..own[0].desc().batch).map(move |frame| (own, frame)));
    let picture = |(own, frame): (&[View<'a>], usize)| match planes {
        0 => own[0].frame(frame).map(Cutout::from),
        1 => Cutout::nv12(own[0].frame(frame)?),
        _ => Cutout::nv12_planes(own[0].frame(frame)?, own[1].frame(frame)?),
    };
    frames.map(picture).collect()
}
