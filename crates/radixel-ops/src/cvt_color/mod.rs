//! Colour conversion. `operation.rs` turns a code into a `Method`, and this file makes its step.

mod code;
mod formula;
mod name;
#[cfg(feature = "native")]
mod native;
mod operation;
mod perceptual;
mod space;
mod standard;
mod tables;
mod video;
mod vng;

pub use code::ColorCode;
use formula::Formula;
pub use operation::CvtColor;
use operation::{ColorConversion, Method, Mosaic};
use perceptual::{LUV_WHITE, Perceptual, PerceptualSpace};
pub(crate) use perceptual::{RGB_TO_LMS, ROOTS_TO_OKLAB};
use radixel_graph::kernel::{Parameter, Reads, Sample, Step};
use radixel_plan::{Depth, Desc};
use serde::Serialize;
pub use space::{Space, Storage};
pub use standard::{ColorMatrix, ColorRange};
pub(crate) use tables::decode_srgb;
pub(crate) use video::Decoder;
use video::Encoder;

const NAME: &str = "cvt_color";

/// Each method sets the fields that its template reads.
#[derive(Default, Serialize)]
struct Extra {
    /// White and zero chroma, as C literals.
    full: &'static str,
    middle: &'static str,
    reader: Option<Storage>,
    writer: Option<Storage>,
    formula: Option<Formula>,
    has_table: bool,
    luv_white: [f32; 2],
    samples: Option<[Sample; 3]>,
    planes: usize,
    decoder: Option<Decoder>,
    encoder: Option<Encoder>,
    mosaic: Option<Mosaic>,
}

pub(crate) fn step(conversion: &ColorConversion) -> Step {
    let ColorConversion { request, from, to, operands, method } = conversion;
    let (full, middle) = match operands.inputs[0].depth {
        Depth::U8 => ("255", "128"),
        Depth::U16 => ("65535", "32768"),
        _ => ("1.0f", "0.5f"),
    };
    let (reader, writer) = (Some(from.storage()), Some(to.storage()));
    let plain = Extra {
        full,
        middle,
        luv_white: LUV_WHITE,
        planes: operands.output_planes.len(),
        ..Extra::default()
    };
    let (template, extra) = match *method {
        Method::EachPixel(formula) => {
            let (has_table, formula) = (formula.table().is_some(), Some(formula));
            ("cvt_color/each_pixel.cl", Extra { reader, writer, formula, has_table, ..plain })
        }
        Method::Decode(samples, decoder) => {
            ("cvt_color/decode.cl", Extra { writer, samples: Some(samples), decoder, ..plain })
        }
        Method::Encode(samples, encoder) => {
            let (samples, encoder) = (Some(samples), Some(encoder));
            ("cvt_color/encode.cl", Extra { reader, samples, encoder, ..plain })
        }
        Method::Demosaic(mosaic) => {
            let Desc { depth, channels, .. } = operands.outputs[0];
            let is_packed = depth == Depth::U8 && channels > 1 && !mosaic.is_edge_aware;
            let template =
                if is_packed { "cvt_color/bayer_bytes.cl" } else { "cvt_color/bayer.cl" };
            (template, Extra { writer, mosaic: Some(mosaic), ..plain })
        }
    };
    let labels = [
        Some(request.code.to_string()),
        request.matrix.map(|matrix| format!("{matrix:?}")),
        request.range.map(|range| format!("{range:?}")),
        (operands.inputs.len() + operands.outputs.len() > 2).then(|| "planes".into()),
    ];
    let table = extra.formula.and_then(Formula::table);
    let bytes = |entries: &[u16]| entries.iter().flat_map(|entry| entry.to_le_bytes()).collect();
    let planes = operands.input_planes.clone();
    Step {
        labels: labels.into_iter().flatten().collect(),
        variants: vec![
            ("BGR_INPUT", from.storage().blue_first),
            ("BGR_OUTPUT", to.storage().blue_first),
        ],
        parameters: table
            .map(|entries| ("table", Parameter::Table("ushort", bytes(entries))))
            .into_iter()
            .collect(),
        reads: match *method {
            Method::Decode(samples, decoder) => {
                Reads::Samples(planes, samples[..if decoder.is_some() { 3 } else { 1 }].into())
            }
            Method::Demosaic(_) => Reads::Rows(planes),
            _ => Reads::Pixels,
        },
        writes: matches!(method, Method::Encode(..)).then(|| operands.output_planes.clone()),
        ..Step::new(NAME, template, extra)
    }
}
