//! `radixel._core`: graphs, contexts and memory. All that users see is in the Python package around it.

mod compiled;
mod context;
mod dlpack;
mod drawing;
mod features;
mod files;
mod graph;
mod host;
mod interpreter;
mod layout;
mod objects;
mod operand;
mod preprocess;
mod ranks;
mod shapes;
mod signals;
mod statistics;
mod warps;

#[pyo3::pymodule]
mod _core {
    use std::ffi::OsString;
    use std::num::NonZeroUsize;

    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::compiled::{Compiled, Tiled};
    #[pymodule_export]
    use crate::context::{Buffer, Context, cuda_ordinal_of, devices};
    #[pymodule_export]
    use crate::dlpack::{from_capsule, to_capsule};
    #[pymodule_export]
    use crate::drawing::{
        draw_circle, draw_convex, draw_ellipse, draw_ellipse_in, draw_line, draw_polygons,
        draw_rectangle, draw_text, text_size,
    };
    #[pymodule_export]
    use crate::features::{corner_response, match_template, non_zero, peaks, strongest};
    #[pymodule_export]
    use crate::files::{diff, read_picture, write_picture};
    #[pymodule_export]
    use crate::graph::{Builder, Graph, color_map};
    #[pymodule_export]
    use crate::interpreter::{Error, after_fork, before_fork};
    #[pymodule_export]
    use crate::objects::{canny, components, distance, fill_holes, measure_labels, remove_small};
    #[pymodule_export]
    use crate::preprocess::{Preprocess, placement};
    #[pymodule_export]
    use crate::ranks::{adaptive_threshold, bilateral, median, morphology, structuring_element};
    #[pymodule_export]
    use crate::shapes::{
        arc_length, bounding_rect, box_points, convex_hull, find_contours, min_area_rect,
        min_enclosing_circle, polygon_moments, polygon_test, signed_area, simplify,
    };
    #[pymodule_export]
    use crate::signals::{
        cosines_or_sines, istft, richardson_lucy, signal_window, spectrogram, stft, volume_filter,
    };
    #[pymodule_export]
    use crate::statistics::{
        back_project, clahe, compare_hist, histogram, moment_names, moments, normalize,
        percentiles, reduce,
    };
    #[pymodule_export]
    use crate::warps::{
        affine_transform, find_homography, invert_affine, perspective_transform, remap,
        rotation_matrix, undistort, undistortion_map, warp, warp_coefficients, warp_polar,
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    #[pyfunction]
    fn set_threads(threads: NonZeroUsize) {
        radixel::set_threads(threads);
    }

    /// It heeds the process's affinity and its container's quota.
    #[pyfunction]
    fn available_cores() -> usize {
        std::thread::available_parallelism().map_or(1, usize::from)
    }

    #[pyfunction]
    fn threads() -> usize {
        radixel::threads()
    }

    #[pyfunction]
    fn optimal_dft_size(length: usize) -> Option<usize> {
        radixel::optimal_dft_size(length)
    }

    #[pyfunction]
    fn main(py: Python<'_>, interpreter: OsString, words: Vec<OsString>) -> u8 {
        py.detach(|| radixel_cli::embedded::main(interpreter, words))
    }
}
