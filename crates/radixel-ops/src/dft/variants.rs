//! What an FFT's program is specialised for, and its name.

use radixel_plan::{Depth, Desc};

use super::leg::Role;
use super::pass::Edge;
use super::{Axis, Load, Pass, Schedule, Store};

/// `stored` is the depth of the input.
pub(super) fn of(pass: &Pass, schedule: &Schedule, stored: Depth) -> Vec<(&'static str, bool)> {
    let is_alone = pass.rows_only && pass.is_real();
    let has_edge = |edge| pass.edge == edge && matches!(pass.load, Load::Tile | Load::Band);
    vec![
        ("DEPTH_5", pass.depth == Depth::F32),
        ("DEPTH_6", pass.depth == Depth::F64),
        ("DEPTH_7", stored == Depth::F16),
        ("INVERSE", pass.inverse),
        ("ROWS", is_alone),
        ("COLUMNS", pass.is_transposed()),
        ("FRAMES", pass.through_frames),
        ("SHEET", pass.load == Load::Sheet),
        ("STRANDS", pass.load == Load::Strands),
        ("COSINE", pass.cosine && pass.is_real()),
        ("COMPLEX_INPUT", pass.load.is_complex()),
        ("REAL_INPUT", pass.load == Load::Real),
        ("PAIRED_COLUMNS_INPUT", pass.load == Load::PairedColumns),
        ("UPPER_ROWS_INPUT", pass.load == Load::UpperRows),
        ("CCS_INPUT", pass.load == Load::Ccs),
        ("HALF_SPECTRUM_INPUT", pass.load == Load::HalfSpectrum),
        ("COSINE_INPUT", pass.load == Load::Cosine),
        ("TILE_INPUT", pass.load == Load::Tile),
        ("BAND_INPUT", pass.load == Load::Band),
        ("COMPLEX_OUTPUT", pass.store == Store::Complex),
        ("REAL_OUTPUT", pass.store == Store::Real),
        ("CCS_OUTPUT", pass.store == Store::Ccs),
        ("HALF_SPECTRUM_OUTPUT", pass.store == Store::HalfSpectrum),
        ("FULL_SPECTRUM_OUTPUT", pass.store == Store::FullSpectrum),
        ("COSINE_OUTPUT", pass.store == Store::Cosine),
        ("TILE_OUTPUT", pass.store == Store::Tile),
        ("BAND_OUTPUT", pass.store == Store::Band),
        ("ROLLED", has_edge(Edge::Rolled)),
        ("CONSTANT_BORDER", has_edge(Edge::Constant) && pass.load == Load::Tile),
        ("NEAR_BORDER", has_edge(Edge::Near)),
        ("SINGLE_COLUMN", pass.reads_half_a_column && pass.axis == Axis::Rows),
        ("ODD_WIDTH", pass.runs_down() && pass.is_real() && pass.breadth % 2 == 1),
        ("NONZERO_INPUT_ROWS", pass.zeroes_input_rows),
        ("NONZERO_OUTPUT_ROWS", pass.zeroes_output_rows),
        ("UNTANGLE_INPUT", pass.halved && pass.inverse),
        ("UNTANGLE_OUTPUT", pass.untangles_output()),
        ("CHIRP", pass.uses_chirp()),
        ("FUSED", pass.is_fused()),
        ("SPLIT_EXCHANGE", schedule.split_exchange),
        ("DERIVED_TWIDDLES", schedule.derive_twiddles),
    ]
}

/// Such as `fft_multi_radix_rows_1920_f32_real_input_ccs_output`.
pub(super) fn program_name(
    pass: &Pass,
    kernel: &str,
    images: [Desc; 2],
    variants: &[(&str, bool)],
) -> String {
    let tells_apart = |name: &str| {
        !["DEPTH", "COMPLEX", "UNTANGLE", "SPLIT", "DERIVED"]
            .iter()
            .any(|start| name.starts_with(start))
    };
    let mut name = format!("{kernel}_{}_{}", pass.signal_length(), pass.depth);
    for (variant, _) in variants.iter().filter(|&&(variant, holds)| holds && tells_apart(variant)) {
        name.extend(["_", &variant.to_lowercase()]);
    }
    for (image, is_tile) in
        images.into_iter().zip([pass.load == Load::Tile, pass.store == Store::Tile])
    {
        if is_tile || image.depth != pass.depth {
            name += &format!("_{}x{}", image.depth, image.channels);
        }
    }
    if pass.parts() > 1 {
        let fft = if pass.leg.role == Role::Second { "_second" } else { "" };
        name += &format!("{fft}_span_{}", pass.leg.span);
    }
    name
}
