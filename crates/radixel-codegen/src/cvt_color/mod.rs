//! Colour conversion: a pixel's channels are read, go through one [`Formula`], and are written.

mod code;
mod formula;

pub use code::ColorCode;
use code::Space;
pub use formula::Formula;
use radixel_plan::{Depth, Desc, Plan, Target};
use serde::Serialize;

use crate::Error;
use crate::per_pixel::PixelFunction;

pub(crate) const NAME: &str = "cvt_color";

/// A colour conversion, with the results of OpenCV's `cvtColor`. A [`ColorCode`] converts into one.
///
/// ```
/// # use radixel_codegen::{ColorCode, CvtColor};
/// # use radixel_plan::{Depth, Desc};
/// let to_rgba = CvtColor::new(ColorCode::Hsv2Rgb).channels(4);
/// assert_eq!(to_rgba.output(Desc::new(640, 480, 3, Depth::U8))?.channels, 4);
/// # Ok::<(), radixel_codegen::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[must_use]
pub struct CvtColor {
    code: ColorCode,
    channels: Option<usize>,
}

/// A [`CvtColor`] checked against its input. Both back ends start from it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ColorConversion {
    pub input: Desc,
    pub output: Desc,
    pub reader: Storage,
    pub formula: Formula,
    pub writer: Storage,
}

/// How one side keeps its channels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Storage {
    pub blue_first: bool,
    /// 5 or 6 if two channels hold one 16-bit word of colours, and otherwise 0.
    pub green_bits: u32,
}

impl From<ColorCode> for CvtColor {
    fn from(code: ColorCode) -> Self {
        Self::new(code)
    }
}

impl CvtColor {
    /// The conversion that `code` names.
    pub fn new(code: ColorCode) -> Self {
        Self { code, channels: None }
    }

    /// Asks for 3 or 4 channels of an RGB or BGR result, whichever the code names. Alpha is the
    /// input's if that is RGBA, BGRA or 555, and otherwise opaque.
    pub fn channels(self, channels: usize) -> Self {
        Self { channels: Some(channels), ..self }
    }

    /// Checks the input, and describes the output.
    pub fn output(&self, input: Desc) -> Result<Desc, Error> {
        Ok(self.resolve(input)?.output)
    }

    #[doc(hidden)]
    pub fn resolve(&self, input: Desc) -> Result<ColorConversion, Error> {
        let shape_error = |problem| Error::Shape { operation: NAME, problem };
        let needs = |needs: String| {
            Err(Error::Input {
                operation: NAME,
                got: input,
                needs: format!("{needs} for {}", self.code),
            })
        };
        input.validate().map_err(shape_error)?;
        let (from, to) = self.code.spaces();
        let premultiplies = [from, to].contains(&Space::MRgba);
        let counts = |space: Space| if premultiplies { &[4] } else { space.channel_counts() };
        if !counts(from).contains(&input.channels) {
            return needs(format!("{} channel(s)", either(counts(from))));
        }
        let depths = [from.depths(), to.depths()]
            .into_iter()
            .min_by_key(|depths| depths.len())
            .unwrap_or_default();
        if !depths.contains(&input.depth) {
            return needs(format!("{} values", either(depths)));
        }
        let output = input.with_channels(self.channels.unwrap_or(counts(to)[0]));
        if !counts(to).contains(&output.channels) {
            return needs(format!(
                "{} output channel(s), not {},",
                either(counts(to)),
                output.channels
            ));
        }
        output.validate().map_err(shape_error)?;
        let formula = Formula::new(from, to, input.depth.is_float());
        Ok(ColorConversion { input, output, reader: from.storage(), formula, writer: to.storage() })
    }
}

fn either<T: ToString>(choices: &[T]) -> String {
    choices.iter().map(T::to_string).collect::<Vec<_>>().join(" or ")
}

impl Space {
    /// The usual one first.
    fn channel_counts(self) -> &'static [usize] {
        match self {
            Self::Gray => &[1],
            Self::Bgr565 | Self::Bgr555 => &[2],
            Self::Bgr | Self::Rgb => &[3, 4],
            Self::Bgra | Self::Rgba | Self::MRgba => &[4, 3],
            _ => &[3],
        }
    }

    fn depths(self) -> &'static [Depth] {
        match self {
            Self::Bgr565 | Self::Bgr555 | Self::MRgba => &[Depth::U8],
            Self::Hsv | Self::HsvFull | Self::Hls | Self::HlsFull => {
                &[Depth::U8, Depth::F16, Depth::F32]
            }
            _ => &[Depth::U8, Depth::U16, Depth::F16, Depth::F32],
        }
    }

    fn storage(self) -> Storage {
        let green_bits = match self {
            Self::Bgr565 => 6,
            Self::Bgr555 => 5,
            _ => 0,
        };
        Storage { blue_first: matches!(self, Self::Bgr | Self::Bgra), green_bits }
    }
}

#[derive(Serialize)]
struct Extra {
    reader: Storage,
    formula: Formula,
    writer: Storage,
    /// White and zero chroma, as C literals.
    full: &'static str,
    middle: &'static str,
}

pub(crate) fn plan(conversion: ColorConversion, target: &Target) -> Result<Plan, Error> {
    let ColorConversion { input, output, reader, formula, writer } = conversion;
    let (full, middle) = match input.depth {
        Depth::U8 => ("255", "128"),
        Depth::U16 => ("65535", "32768"),
        _ => ("1.0f", "0.5f"),
    };
    let function = PixelFunction {
        name: NAME,
        template: "cvt_color/kernel.cl",
        extra: Extra { reader, formula, writer, full, middle },
        variants: vec![("BGR_INPUT", reader.blue_first), ("BGR_OUTPUT", writer.blue_first)],
        parameters: Vec::new(),
        computes_in_f64: false,
    };
    function.plan(input, output, target)
}
