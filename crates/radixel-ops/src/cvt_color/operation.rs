//! What a code and its options mean for given inputs.

use radixel_graph::kernel::{Lowering, Operands, Plane, Rows, Sample, Step};
use radixel_graph::{Access, Error, Graph, Halo, Operation, exactly};
use radixel_plan::{Depth, Desc};
use serde::Serialize;

use super::standard::Standard;
use super::video::{self, Decoder, Encoder};
use super::vng::Vng;
use super::{ColorCode, ColorMatrix, ColorRange, Formula, NAME, Space};

/// A colour conversion, with the results of OpenCV's `cvtColor`. A [`ColorCode`] converts into one.
///
/// A 4:2:0 frame is one image of 3/2 its height, as in OpenCV, or an image for each plane. The
/// NV12 codes at u16 are P010.
///
/// ```
/// # use radixel::{ColorCode, ColorMatrix, Context, CvtColor, Depth, Desc};
/// # let cx = Context::auto();
/// let red = cx.upload(&[255_u8, 0, 0], Desc::new(1, 1, 3, Depth::U8))?;
/// assert_eq!(red.cvt_color(ColorCode::Rgb2Gray)?.download::<u8>()?, [76]);
///
/// // A frame of 2×2: two rows of luma, and then one of chroma.
/// let nv12 = cx.upload(&[16_u8, 235, 235, 16, 128, 128], Desc::new(2, 3, 1, Depth::U8))?;
/// let rgb = nv12.cvt_color(CvtColor::new(ColorCode::Yuv2RgbNv12).matrix(ColorMatrix::Bt709))?;
/// assert_eq!(rgb.download::<u8>()?[..6], [0, 0, 0, 255, 255, 255]);
/// # Ok::<(), radixel::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[must_use]
pub struct CvtColor {
    pub(super) code: ColorCode,
    channels: Option<usize>,
    pub(super) matrix: Option<ColorMatrix>,
    pub(super) range: Option<ColorRange>,
    separate_planes: bool,
}

/// A [`CvtColor`] checked against its inputs. Both back ends start from it.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct ColorConversion {
    pub request: CvtColor,
    pub from: Space,
    pub to: Space,
    pub operands: Operands,
    pub method: Method,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Method {
    EachPixel(Formula),
    /// With no decoder, luma is copied.
    Decode([Sample; 3], Option<Decoder>),
    Encode([Sample; 3], Encoder),
    Demosaic(Mosaic),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub(crate) struct Mosaic {
    /// Of red in the top left block.
    pub red_column: usize,
    pub red_row: usize,
    pub is_edge_aware: bool,
}

impl From<ColorCode> for CvtColor {
    fn from(code: ColorCode) -> Self {
        Self::new(code)
    }
}

impl CvtColor {
    /// The conversion that `code` names.
    pub fn new(code: ColorCode) -> Self {
        Self { code, channels: None, matrix: None, range: None, separate_planes: false }
    }

    /// Asks for 3 or 4 channels of an RGB or BGR result, whichever the code names. Alpha is the
    /// input's if that is RGBA, BGRA or 555, and otherwise opaque.
    pub fn channels(self, channels: usize) -> Self {
        Self { channels: Some(channels), ..self }
    }

    /// The matrix of subsampled YUV, of YCrCb, or of grey from RGB. The default is BT.601.
    pub fn matrix(self, matrix: ColorMatrix) -> Self {
        Self { matrix: Some(matrix), ..self }
    }

    /// The range of those. The default is limited for subsampled YUV, and otherwise full.
    pub fn range(self, range: ColorRange) -> Self {
        Self { range: Some(range), ..self }
    }

    /// Gives each plane of a 4:2:0 result an image of its own, which allows odd sizes.
    pub fn separate_planes(self) -> Self {
        Self { separate_planes: true, ..self }
    }

    pub(crate) fn resolve(&self, inputs: &[Desc]) -> Result<ColorConversion, Error> {
        let (from, to) = self.code.spaces();
        let shape_error = |problem| Error::Shape { operation: NAME, problem };
        inputs.iter().try_for_each(|input| input.validate()).map_err(shape_error)?;
        let frame = self.frame_of(inputs)?;
        let result = frame.with_channels(self.check_pixels(inputs[0])?);

        let mut operands = Operands::packed(frame, result);
        operands.inputs = inputs.to_vec();
        let standard = self.standard()?;
        let method = if from.is_subsampled() {
            let decoder = (to != Space::Gray).then(|| Decoder::new(standard, frame.depth));
            operands.input_planes = video::planes(from, inputs.len() > 1);
            operands.input_planes.truncate(if decoder.is_some() { 3 } else { 1 });
            Method::Decode(video::samples(from), decoder)
        } else if to.is_subsampled() {
            operands.outputs = self.encoded_images(frame)?;
            operands.output_planes = video::planes(to, self.separate_planes);
            Method::Encode(video::samples(to), Encoder::new(standard, frame.depth, to))
        } else if let Some((red_column, red_row)) = from.red_site() {
            let row = |step| Plane { rows: Rows::Inner { step }, ..Plane::whole(1) };
            operands.input_planes = [-1, 0, 1].map(row).into();
            let is_edge_aware = self.code.is_edge_aware();
            Method::Demosaic(Mosaic { red_column, red_row, is_edge_aware })
        } else if standard == (Standard { matrix: ColorMatrix::Bt601, range: ColorRange::Full }) {
            Method::EachPixel(Formula::new(from, to, frame.depth))
        } else {
            Method::EachPixel(Formula::by_standard(from, standard, frame.depth))
        };
        operands.outputs.iter().try_for_each(|output| output.validate()).map_err(shape_error)?;
        Ok(ColorConversion { request: *self, from, to, operands, method })
    }

    pub(crate) fn decoder_of_bytes(&self) -> Result<Decoder, Error> {
        Ok(Decoder::new(self.standard()?, Depth::U8))
    }

    fn refusal(&self, got: Desc, needs: impl std::fmt::Display) -> Error {
        Error::Input { operation: NAME, got, needs: format!("{needs} for {}", self.code) }
    }

    /// The first input, at the size of the picture that the inputs hold.
    fn frame_of(&self, inputs: &[Desc]) -> Result<Desc, Error> {
        let from = self.code.spaces().0;
        let first = match inputs {
            [first, _, ..] if from.is_420() => *first,
            _ => exactly::<1>(NAME, inputs)?[0],
        };
        self.check_pixels(first)?;
        if inputs.len() > 1 {
            let planes = from.plane_images(first);
            if inputs.len() != planes.len() {
                let (got, needs) = (inputs.len(), planes.len());
                return Err(Error::InputCount { operation: NAME, got, needs });
            }
            return match inputs.iter().zip(planes).find(|(got, plane)| *got != plane) {
                Some((got, plane)) => Err(self.refusal(*got, format!("a chroma plane of {plane}"))),
                None => Ok(first),
            };
        }
        if from.is_420() && (first.width % 2, first.height % 3) != (0, 0) {
            let needs =
                "an even width and a multiple of 3 rows (3/2 of the frame's), or separate planes,";
            return Err(self.refusal(first, needs));
        }
        if from.is_subsampled() && first.width % 2 != 0 {
            return Err(self.refusal(first, "an even width"));
        }
        Ok(if from.is_420() { first.with_size(first.width, first.height / 3 * 2) } else { first })
    }

    /// Checks the input's channels and depth, and returns the output's channels.
    fn check_pixels(&self, input: Desc) -> Result<usize, Error> {
        let (from, to) = self.code.spaces();
        let premultiplies = [from, to].contains(&Space::MRgba);
        let counts = |space: Space| if premultiplies { &[4] } else { space.channel_counts() };
        if !counts(from).contains(&input.channels) {
            return Err(self.refusal(input, format!("{} channel(s)", either(counts(from)))));
        }
        let depths = std::cmp::min_by_key(from.depths(), to.depths(), |depths| depths.len());
        let depths = if self.code.is_vng() { &[Depth::U8] } else { depths };
        if !depths.contains(&input.depth) {
            return Err(self.refusal(input, format!("{} values", either(depths))));
        }
        let channels = self.channels.unwrap_or(counts(to)[0]);
        if !counts(to).contains(&channels) {
            let needs = format!("{} output channel(s), not {channels},", either(counts(to)));
            return Err(self.refusal(input, needs));
        }
        Ok(channels)
    }

    /// Checks the options.
    fn standard(&self) -> Result<Standard, Error> {
        let (from, to) = self.code.spaces();
        let conflict = |conflict| Err(Error::Options { operation: NAME, conflict });
        let is_video = from.is_subsampled() || to.is_subsampled();
        let has_standard = match to {
            Space::Gray => matches!(from, Space::Bgr | Space::Rgb | Space::Bgra | Space::Rgba),
            _ => is_video || [from, to].contains(&Space::YCrCb),
        };
        if !has_standard && (self.matrix.is_some() || self.range.is_some()) {
            return conflict(
                "a matrix or a range applies only between RGB and subsampled YUV or YCrCb, and from \
                 RGB to grey",
            );
        }
        if self.separate_planes && !to.is_420() {
            return conflict("only a 4:2:0 result has planes to separate");
        }
        let range = if is_video { ColorRange::Limited } else { ColorRange::Full };
        let matrix = self.matrix.unwrap_or(ColorMatrix::Bt601);
        Ok(Standard { matrix, range: self.range.unwrap_or(range) })
    }

    fn encoded_images(&self, frame: Desc) -> Result<Vec<Desc>, Error> {
        let (to, Desc { width, height, .. }) = (self.code.spaces().1, frame);
        match (to.is_420(), width % 2, height % 2) {
            (true, 0, 0) if !self.separate_planes => {
                Ok(vec![frame.with_size(width, height / 2 * 3).with_channels(1)])
            }
            (true, ..) if !self.separate_planes => {
                Err(self.refusal(frame, "an even width and height, or separate planes,"))
            }
            (false, 1, _) => Err(self.refusal(frame, "an even width")),
            _ => Ok(to.plane_images(frame)),
        }
    }
}

fn either<T: ToString>(choices: &[T]) -> String {
    choices.iter().map(T::to_string).collect::<Vec<_>>().join(" or ")
}

impl From<ColorCode> for Graph {
    fn from(code: ColorCode) -> Self {
        CvtColor::new(code).into()
    }
}

// SAFETY: `resolve` checks that the images hold every plane that is read or written.
unsafe impl Operation for CvtColor {
    fn name(&self) -> &str {
        NAME
    }

    fn outputs(&self, inputs: &[Desc]) -> Result<Vec<Desc>, Error> {
        Ok(self.resolve(inputs)?.operands.outputs)
    }

    fn step(&self, inputs: &[Desc]) -> Result<Option<Step>, Error> {
        let conversion = self.resolve(inputs)?;
        Ok(Vng::of(&conversion).is_none().then(|| super::step(&conversion)))
    }

    fn launch(&self, inputs: &[Desc], lowering: Lowering<'_>) -> Result<(), Error> {
        Vng::of(&self.resolve(inputs)?).expect("the other conversions are steps").launch(lowering)
    }

    fn access(&self, inputs: &[Desc], index: usize) -> Result<Access, Error> {
        let planes = self.resolve(inputs)?.operands.input_planes;
        let mut own = planes.iter().filter(|plane| plane.image == index);
        Ok(match own.clone().all(|plane| plane.rows == Rows::Same) {
            true if own.any(|plane| plane.is_half_width) => Access::Window([1, 0]),
            true => Access::Pixel,
            false => Access::Whole,
        })
    }

    fn halo(&self, inputs: &[Desc], _index: usize) -> Result<Option<Halo>, Error> {
        let ColorConversion { from, to, method, .. } = self.resolve(inputs)?;
        // An edge's pixels are copies of inner ones, and VNG takes another method for a small image.
        let radius = [if self.code.is_vng() { 8 } else { 2 }; 2];
        Ok(match method {
            Method::EachPixel(_) => Some(Halo::of([0, 0])),
            Method::Demosaic(_) => Some(Halo { alignment: [2, 2], ..Halo::of(radius) }),
            _ if from.is_420() || to.is_420() => None,
            _ => Some(Halo { alignment: [2, 1], ..Halo::of([0, 0]) }),
        })
    }

    #[cfg(feature = "native")]
    fn native(&self, inputs: &[Desc]) -> radixel_graph::native::Compilation {
        super::native::compile(self.resolve(inputs)?)
    }

    fn runs_in_place(&self, input: Desc) -> bool {
        self.resolve(&[input]).is_ok_and(|own| matches!(own.method, Method::EachPixel(_)))
    }
}
