//! Colour conversion. Each formula is written once, as a function of a pixel.

mod bayer;
mod bayer_bytes;
mod channel;
mod formula;
mod hue;
mod kernel;
mod lanes;
mod linear;
mod perceptual;
mod perceptual_bytes;
mod staged;
mod video;
mod vng;

use radixel_graph::native::{Error, Routine, Tiling};
use radixel_plan::Depth;

use self::bayer::Demosaic;
use self::video::{Decode, Encode};
use super::vng::Vng;
use super::{ColorConversion, Method};

/// Pixels in a span that passes through no working memory.
const LONG_SPAN: usize = 4096;

pub(crate) fn compile(conversion: ColorConversion) -> Result<Box<dyn Routine>, Error> {
    if let Some(vng) = Vng::of(&conversion) {
        return vng::compile(vng);
    }
    match (conversion.method, conversion.operands.inputs[0].depth) {
        (Method::EachPixel(formula), _) => formula::compile(&conversion, formula),
        (Method::Decode(samples, decoder), Depth::U8) => {
            Decode::<u8>::boxed(conversion, samples, decoder)
        }
        (Method::Decode(samples, decoder), _) => Decode::<u16>::boxed(conversion, samples, decoder),
        (Method::Encode(samples, encoder), Depth::U8) => {
            Encode::<u8>::boxed(conversion, samples, encoder)
        }
        (Method::Encode(samples, encoder), _) => Encode::<u16>::boxed(conversion, samples, encoder),
        (Method::Demosaic(mosaic), Depth::U8) => Demosaic::<u8>::boxed(conversion, mosaic),
        (Method::Demosaic(mosaic), _) => Demosaic::<u16>::boxed(conversion, mosaic),
    }
}

impl ColorConversion {
    /// For video and Bayer, which need no working memory.
    fn tiling(&self) -> Tiling {
        let (width, height) = self.operands.size;
        Tiling::spans(self.operands.inputs[0].with_size(width, height), LONG_SPAN)
    }

    fn cost(&self) -> usize {
        self.operands.inputs[0].bytes().max(self.operands.outputs[0].bytes())
    }
}
