//! The kernels under Oclgrind, which finds data races and bad accesses.
//!
//! The loader picks its drivers when a process first uses OpenCL, so each test here runs itself
//! again in a child process that sees Oclgrind alone.

use std::path::Path;
use std::{env, fs};

use radixel::{Context, Depth, Desc, Dft, Fit, Graph, Interpolation, Layout};
use radixel_plan::Target;
use radixel_tests::back_ends::skip;
use radixel_tests::dft::{Case, Placement, Type};
use radixel_tests::spread::{assert_passed, this_test_again};

const CHILD: &str = "RADIXEL_UNDER_OCLGRIND";
const LIBRARIES: [&str; 3] = [
    "/usr/lib/oclgrind/liboclgrind-rt-icd.so",
    "/usr/lib/liboclgrind-rt-icd.so",
    "/usr/local/lib/liboclgrind-rt-icd.so",
];

/// What Oclgrind reports of `work`. `None` in the child, and where Oclgrind is missing.
fn log_of(work: impl FnOnce(&Context)) -> Option<String> {
    if env::var_os(CHILD).is_some() {
        let cx = Context::select("opencl").unwrap();
        assert!(cx.name().contains("Oclgrind"), "{} is not Oclgrind", cx.name());
        work(&cx);
        return None;
    }
    let Some(library) = LIBRARIES.into_iter().find(|path| Path::new(path).exists()) else {
        skip("Oclgrind is not installed", Some("RADIXEL_REQUIRE_OCLGRIND"));
        return None;
    };
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("oclgrind.icd"), library).unwrap();
    let log = folder.path().join("log");
    let child = this_test_again()
        .envs([(CHILD, "1"), ("OCLGRIND_DATA_RACES", "1"), ("OCLGRIND_UNIFORM_WRITES", "1")])
        .env("OCL_ICD_VENDORS", folder.path())
        .env_remove("OCL_ICD_FILENAMES")
        .env("OCLGRIND_LOG", &log)
        .output()
        .unwrap();
    let log = fs::read_to_string(log).unwrap_or_default();
    eprint!("{log}");
    assert_passed(&child);
    Some(log)
}

#[test]
fn dft_has_no_race_and_no_bad_access() {
    let log = log_of(|cx| {
        // One stage and several; even and odd; a last group that is not full.
        let sizes = [(6, 4), (5, 3), (72, 35), (35, 36)];
        for (i, (width, height)) in sizes.into_iter().enumerate() {
            for (j, kind) in Type::ALL.into_iter().enumerate() {
                for rows in [false, true] {
                    let (in_place, placement) = (kind.runs_in_place(), Placement::ALL[(i + j) % 3]);
                    let nonzero_rows = (i + j) % 2 * 2;
                    Case {
                        rows,
                        in_place,
                        placement,
                        nonzero_rows,
                        ..Case::new(kind, width, height)
                    }
                    .check(cx);
                }
            }
        }
        let mut cramped = Target::portable();
        cramped.local_memory = 400;
        let split = Context::with_target(cx.opencl().unwrap().clone(), cramped);
        Case { batch: 2, in_place: true, ..Case::new(Type::Forward, 64, 60) }.check(&split);
        Case { rows: true, in_place: true, ..Case::new(Type::RealToCcs, 128, 2) }.check(&split);
        Case { in_place: true, ..Case::new(Type::Forward, 37, 3) }.check(cx);
        crate::dft_lengths::several_launches(cx);
    });
    assert_eq!(log.unwrap_or_default(), "");
}

#[test]
fn convolutions_have_no_race_and_no_bad_access() {
    assert_eq!(log_of(crate::convolve::small_cases).unwrap_or_default(), "");
}

#[test]
fn work_on_spectra_has_no_race_and_no_bad_access() {
    let log = log_of(|cx| {
        crate::spectra_peers::results_are_the_peers(cx);
        crate::spectra::check_dct(cx, Desc::new(9, 72, 1, Depth::F32), 4e-7);
        crate::spectra::several_launches(cx);
        crate::spectra::a_shift_moves_pixels_at_any_layout(cx);
        crate::phase_correlate::images_with_nothing_to_find(cx);
    });
    assert_eq!(log.unwrap_or_default(), "");
}

#[test]
fn the_per_pixel_skeleton_has_no_race_and_no_bad_access() {
    assert_eq!(
        log_of(|cx| {
            crate::convert::any_width_at_any_layout(cx);
            crate::color_cases::any_width_at_any_layout(cx);
        })
        .unwrap_or_default(),
        ""
    );
}

#[test]
fn fused_kernels_have_no_race_and_no_bad_access() {
    let log = log_of(|cx| {
        crate::graph_fusion::small_cases(cx);
        crate::small_operations::values_move_at_any_layout(cx);
        crate::graph_window::it_equals_the_filter_of_its_taps(cx);
    });
    assert_eq!(log.unwrap_or_default(), "");
}

#[test]
fn filters_have_no_race_and_no_bad_access() {
    assert_eq!(log_of(crate::filter_cases::every_kind_at_any_layout).unwrap_or_default(), "");
}

#[test]
fn sums_and_transposes_have_no_race_and_no_bad_access() {
    let log = log_of(|cx| {
        crate::sums::any_layout(cx);
        crate::reduce::ties_go_to_the_first_and_nan_to_none(cx);
        crate::transpose::any_layout_and_in_place(cx);
    });
    assert_eq!(log.unwrap_or_default(), "");
}

#[test]
fn comparisons_have_no_race_and_no_bad_access() {
    assert_eq!(log_of(crate::diff_metrics::strips_at_any_layout).unwrap_or_default(), "");
}

#[test]
fn a_planted_race_is_found() {
    let log = log_of(|cx| {
        let (opencl, desc) = (cx.opencl().unwrap(), Desc::new(64, 1, 2, Depth::F32));
        let mut plan = Graph::from(Dft::forward()).plan(&[desc], opencl.target()).unwrap();
        plan.programs[0].source = plan.programs[0].source.replace("barrier(", "(void)(");
        // SAFETY: the race is confined to the simulator's own memory, and the result is not used.
        let plan = unsafe { opencl.load(&plan) }.unwrap();
        let mut buffer = opencl.zeros(desc.bytes()).unwrap();
        plan.run_in_place(buffer.view_mut(desc, Layout::packed(desc)).unwrap()).unwrap();
        opencl.finish().unwrap();
    });
    if let Some(log) = log {
        assert!(log.contains("data race"), "{log}");
    }
}

#[test]
fn warps_and_resizes_have_no_race_and_no_bad_access() {
    let log = log_of(|cx| {
        crate::warp::check_kernels(cx, 2);
        crate::resample::check_kernels(cx, 3);
        let filters = [Interpolation::Bilinear, Interpolation::PillowBicubic];
        crate::preprocess::check_kernels(cx, &filters, &[Fit::Letterbox]);
    });
    assert_eq!(log.unwrap_or_default(), "");
}

#[test]
fn ranks_and_histograms_have_no_race_and_no_bad_access() {
    let log = log_of(|cx| {
        crate::ranks::check_kernels(cx);
        crate::ranks::steps_fuse_with_them(cx);
        crate::histogram::check_kernels(cx);
    });
    assert_eq!(log.unwrap_or_default(), "");
}

#[test]
fn objects_have_no_race_and_no_bad_access() {
    let log = log_of(|cx| {
        crate::objects::labels_are_those_of_a_flood(cx);
        crate::objects::small_objects_go_and_holes_fill(cx);
        crate::objects::labels_are_measured(cx);
        crate::objects::distances_are_the_least_of_all(cx);
        crate::objects::hysteresis_follows_a_spiral_to_its_end(cx);
        crate::features::a_coefficient_of_bytes_is_right_beside_a_flat_patch(cx);
        crate::features::every_pixel_is_listed_in_order(cx);
    });
    assert_eq!(log.unwrap_or_default(), "");
}

#[test]
fn volumes_and_spectrograms_have_no_race_and_no_bad_access() {
    let log = log_of(|cx| {
        crate::volumes::transforms_run_along_any_axes(cx);
        crate::volumes::convolutions_are_direct_sums(cx);
        crate::volumes::filters_are_separable(cx);
        crate::volumes::projections_fold_the_frames(cx);
        crate::stft::each_time_has_its_window_transformed(cx);
    });
    assert_eq!(log.unwrap_or_default(), "");
}
