//! What the templates in `compare/` are told.

use radixel_graph::kernel::ValueType;
use radixel_plan::Depth;
use serde::Serialize;

use super::{Comparison, FLOAT_LIMIT, Kind, PixelFormat, full_scale, perceptual, pixelmatch, ssim};

/// SSIM's group takes this many rows at a time.
pub(super) const SSIM_RUN: usize = 9;
pub(super) const SSIM_ROWS: usize = 24 * SSIM_RUN;
/// For each work-item of a blur.
pub(super) const BLUR_ROWS: usize = 8;

/// The columns at which a group takes SSIM, when it loads one for each of its `lanes`.
pub(super) fn ssim_columns(lanes: usize) -> usize {
    (lanes - 2 * ssim::RADIUS) / SSIM_RUN * SSIM_RUN
}

/// The pixels that a work-item of `compare_pixels` takes from a row.
pub(super) fn run(comparison: &Comparison) -> usize {
    match comparison.metric.kind {
        Kind::Exact | Kind::Psnr | Kind::Ssim => 4,
        // Their code is too long to repeat.
        Kind::Pixelmatch | Kind::PixelmatchYiq | Kind::Perceptual => 1,
    }
}

pub(super) fn variants(comparison: &Comparison) -> [(&'static str, bool); 10] {
    let kind = comparison.metric.kind;
    [
        ("FLOAT", comparison.depth == Depth::F32),
        ("WORDS", comparison.depth == Depth::U16),
        ("ALIKE", comparison.sides_are_alike()),
        ("IGNORING", comparison.ignores),
        ("MASKING", comparison.writes_mask),
        ("TRANSLUCENCY", comparison.seeks_translucency()),
        ("SQUARES", kind == Kind::Psnr),
        ("OKLAB", kind == Kind::Pixelmatch),
        ("YIQ", kind == Kind::PixelmatchYiq),
        ("PERCEPTUAL", kind == Kind::Perceptual),
    ]
}

#[derive(Serialize)]
pub(super) struct BlurContext {
    pub(super) rows: usize,
    pub(super) weights: [f32; 3],
}

#[derive(Serialize)]
pub(super) struct PairContext {
    sides: [SideContext; 2],
    full: f32,
    float_limit: f32,
    run: usize,
    pixelmatch: pixelmatch::Context,
    yee: YeeContext,
    ssim: SsimContext,
}

#[derive(Serialize)]
struct SideContext {
    name: &'static str,
    format: PixelFormat,
    channels: usize,
    #[serde(flatten)]
    value: ValueType,
    full: f32,
}

#[derive(Serialize)]
struct YeeContext {
    gamma: f32,
    to_xyz: [[f32; 3]; 3],
    floor: f32,
    max_elevation: f32,
}

#[derive(Serialize)]
struct SsimContext {
    window: [f32; ssim::TAPS],
    stabilisers: [f32; 2],
    run: usize,
    columns: usize,
    rows: usize,
    channels: Vec<ssim::Channel>,
}

impl PairContext {
    pub(super) fn new(comparison: &Comparison, ssim_lanes: usize) -> Self {
        let (full, run) = (full_scale(comparison.depth), run(comparison));
        let side = |index: usize| {
            let super::Side { desc, format } = comparison.sides[index];
            SideContext {
                name: ["baseline", "test"][index],
                format,
                channels: desc.channels,
                value: ValueType::of(desc.depth),
                full: full_scale(desc.depth),
            }
        };
        Self {
            sides: [side(0), side(1)],
            full,
            float_limit: FLOAT_LIMIT,
            run,
            pixelmatch: pixelmatch::Context::new(),
            yee: YeeContext {
                gamma: perceptual::GAMMA,
                to_xyz: perceptual::TO_XYZ,
                floor: perceptual::FLOOR,
                max_elevation: perceptual::MAX_ELEVATION,
            },
            ssim: SsimContext {
                window: ssim::window(),
                stabilisers: ssim::stabilisers(full),
                run: SSIM_RUN,
                columns: ssim_columns(ssim_lanes),
                rows: SSIM_ROWS,
                channels: ssim::channels(comparison.sides).collect(),
            },
        }
    }
}
