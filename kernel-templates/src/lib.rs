//! The [Tera](https://keats.github.io/tera/) templates of radixel's OpenCL kernels.
//!
//! `radixel-codegen` renders them. Their names and contexts may change in any release.
//!
//! ```
//! let names: Vec<_> = radixel_kernel_templates::TEMPLATES.iter().map(|(name, _)| *name).collect();
//! assert!(names.contains(&"dft/kernel.cl"));
//! ```

macro_rules! templates {
    ($($name:literal,)*) => {
        &[$(($name, include_str!(concat!("../", $name))),)*]
    };
}

/// Every template: its path in this crate, and its text.
pub const TEMPLATES: &[(&str, &str)] = templates![
    "common/border.cl",
    "common/complex.cl",
    "common/fold.cl",
    "common/image.cl",
    "common/prelude.cl",
    "common/value.cl",
    "compare/blur.cl",
    "compare/components.cl",
    "compare/lab.cl",
    "compare/lightness.cl",
    "compare/pair.cl",
    "compare/parameters.cl",
    "compare/perceptual.cl",
    "compare/pixelmatch.cl",
    "compare/pixels.cl",
    "compare/ssim.cl",
    "compare/tally.cl",
    "compare/total.cl",
    "convert/kernel.cl",
    "cvt_color/bayer.cl",
    "cvt_color/channels.cl",
    "cvt_color/decode.cl",
    "cvt_color/encode.cl",
    "cvt_color/hue.cl",
    "cvt_color/kernel.cl",
    "cvt_color/linear.cl",
    "cvt_color/perceptual.cl",
    "cvt_color/perceptual_bytes.cl",
    "dft/butterfly.cl",
    "dft/components.cl",
    "dft/exchange.cl",
    "dft/kernel.cl",
    "dft/leg.cl",
    "dft/load.cl",
    "dft/load_band.cl",
    "dft/load_spectrum.cl",
    "dft/load_tile.cl",
    "dft/sink.cl",
    "dft/source.cl",
    "dft/stage.cl",
    "dft/store.cl",
    "dft/store_spectrum.cl",
    "dft/store_tile.cl",
    "dft/symmetry.cl",
    "dft/untangle.cl",
    "filter/compute.cl",
    "filter/kernel.cl",
    "filter/load.cl",
    "filter/store.cl",
    "filter/window_sum.cl",
    "per_pixel/kernel.cl",
    "per_pixel/load.cl",
    "per_pixel/plane.cl",
    "per_pixel/store.cl",
    "phase_correlate/common.cl",
    "phase_correlate/cross_power.cl",
    "phase_correlate/finish.cl",
    "phase_correlate/highest.cl",
    "phase_correlate/level.cl",
    "phase_correlate/peak.cl",
    "phase_correlate/upsample.cl",
    "phase_correlate/window.cl",
    "spectrum/polar.cl",
    "spectrum/product.cl",
    "spectrum/shift.cl",
    "sums/column_sum.cl",
    "sums/integral.cl",
    "sums/quad.cl",
    "sums/totals.cl",
    "transpose/kernel.cl",
];
