//! Warps by matrices and by maps.

use radixel::geometry::rotation_matrix;
use radixel::{
    Border, ColorCode, Context, Convert, Depth, Desc, Graph, Interpolation, Planar, Remap,
    Undistort, Warp, WarpPolar,
};
use radixel_tests::back_ends::{fresh_opencl, has_f64, opencl};
use radixel_tests::graphs::Recipe;
use radixel_tests::on_both_back_ends;
use radixel_tests::values::{assert_as_natively, noise, run, upload};

on_both_back_ends!(
    a_side_may_pass_32767,
    a_transparent_border_leaves_the_ground,
    nan_and_huge_coordinates_are_outside,
    each_frame_has_its_matrix,
    it_fuses_on_both_sides
);

const FILTERS: [Interpolation; 4] =
    [Interpolation::Nearest, Interpolation::Bilinear, Interpolation::Cubic, Interpolation::Lanczos];
const TILT: [[f64; 3]; 3] = [[0.9, 0.3, -7.0], [-0.2, 1.1, 4.0], [2e-3, -1e-3, 1.0]];

fn a_side_may_pass_32767(cx: &Context) {
    let values: Vec<_> = (0..80_000).map(|i| f64::from(i % 40_000 % 251)).collect();
    let image = upload(cx, &values, Desc::new(40_000, 2, 1, Depth::U8));
    for filter in FILTERS {
        let moved =
            Warp::affine([[1.0, 0.0, -35_000.0], [0.0, 1.0, 0.0]]).size(4, 1).interpolation(filter);
        assert_eq!(run(cx, moved, &[image.view()]), [111.0, 112.0, 113.0, 114.0], "{filter:?}");
    }
}

fn a_transparent_border_leaves_the_ground(cx: &Context) {
    let image = upload(cx, &Vec::from_iter((1..=12).map(f64::from)), Desc::new(4, 3, 1, Depth::U8));
    let places: Vec<_> = (-2..6).flat_map(|x| [f64::from(x), 0.0]).collect();
    let (map, ground) = (
        upload(cx, &places, Desc::new(8, 1, 2, Depth::F32)),
        upload(cx, &[99.0; 8], Desc::new(8, 1, 1, Depth::U8)),
    );
    for filter in &FILTERS[1..] {
        let drawn = run(
            cx,
            Remap::new().interpolation(*filter).transparent(),
            &[image.view(), map.view(), ground.view()],
        );
        assert_eq!(drawn, [99.0, 99.0, 1.0, 2.0, 3.0, 4.0, 99.0, 99.0], "{filter:?}");
    }
}

fn nan_and_huge_coordinates_are_outside(cx: &Context) {
    let image = upload(cx, &[7.0; 3 * 40 * 9], Desc::new(40, 9, 3, Depth::U8));
    let wild = [f64::NAN, f64::INFINITY, -1e30, 4_294_967_296.0, 3e9];
    let places: Vec<_> = wild.iter().flat_map(|&at| [at, 3.0, 9.0, at]).collect();
    let map = upload(cx, &places, Desc::new(10, 1, 2, Depth::F32));
    assert_eq!(run(cx, Remap::new().border_value(5.0), &[image.view(), map.view()]), [5.0; 30]);
    for at in wild {
        let warp =
            Warp::perspective([[1.0, 0.0, at], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]]).inverse_map();
        assert_eq!(run(cx, warp.size(2, 1).border_value(5.0), &[image.view()]), [5.0; 6], "{at}");
    }
    let horizon = Warp::perspective([[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0; 3]]).inverse_map();
    assert_eq!(run(cx, horizon.size(2, 1).border_value(5.0), &[image.view()]), [5.0; 6]);
}

fn each_frame_has_its_matrix(cx: &Context) {
    let desc = Desc::new(50, 30, 3, Depth::U8);
    let image = upload(cx, &noise(desc), desc);
    let matrices = [5.0, 120.0].map(|degrees| {
        rotation_matrix([25.0, 15.0], degrees, 0.8)
            .map(|row| row.map(|entry| f64::from(entry as f32)))
    });
    let expected: Vec<_> = matrices
        .into_iter()
        .flat_map(|matrix| run(cx, Warp::affine(matrix), &[image.view()]))
        .collect();
    for depth in
        [Depth::F32, Depth::F64].into_iter().filter(|&depth| depth == Depth::F32 || has_f64(cx))
    {
        let both = upload(
            cx,
            matrices.as_flattened().as_flattened(),
            Desc::new(3, 2, 1, depth).with_batch(2),
        );
        assert_eq!(run(cx, Warp::of_input(), &[image.view(), both.view()]), expected, "{depth}");
    }
}

fn it_fuses_on_both_sides(cx: &Context) {
    let warp = Warp::perspective(TILT).size(30, 20).border(Border::Reflect);
    let stages = [
        ColorCode::Rgb2Bgr.into(),
        warp.into(),
        Convert::to(Depth::F32).into(),
        Planar::new().into(),
    ];
    Recipe::chain(Desc::new(37, 50, 3, Depth::U8).with_batch(2), stages).check(cx);
}

/// Each rule for coordinates, each border and each way to read, once.
pub(crate) fn check_kernels(cx: &Context, count: usize) {
    use Interpolation::{Bilinear, Cubic, Lanczos, Nearest};
    let (affine, tilted) = (Warp::affine([TILT[0], TILT[1]]), Warp::perspective(TILT));
    let cases = [
        (&affine, Bilinear, Border::Constant, 3, Depth::U8),
        (&tilted, Cubic, Border::Reflect101, 1, Depth::U8),
        (&affine, Cubic, Border::Wrap, 4, Depth::U16),
        (&tilted, Nearest, Border::Replicate, 3, Depth::F32),
        (&affine, Lanczos, Border::Reflect, 3, Depth::U8),
        (&affine, Nearest, Border::Constant, 2, Depth::I16),
        (&tilted, Bilinear, Border::Wrap, 2, Depth::U8),
    ];
    for (warp, filter, border, channels, depth) in cases.into_iter().take(count) {
        let warp = warp.clone().size(70, 33).interpolation(filter).border_value(9.0).border(border);
        assert_as_natively(cx, warp, &[(Desc::new(61, 29, channels, depth).with_batch(2), None)]);
    }
}

#[test]
fn kernels_give_the_native_results() {
    let Some(cx) = opencl() else { return };
    check_kernels(&cx, usize::MAX);
    let (image, plane) = (Desc::new(61, 29, 3, Depth::U8), Desc::new(40, 9, 1, Depth::F32));
    let flow: Vec<_> = noise(plane).into_iter().map(|at| 9.0 * at).collect();
    assert_as_natively(
        &cx,
        Remap::new().relative(),
        &[(image, None), (plane, Some(&flow)), (plane, None)],
    );
    assert_as_natively(
        &cx,
        Undistort::new(
            [[50.0, 0.0, 30.0], [0.0, 50.0, 14.0], [0.0, 0.0, 1.0]],
            &[0.4, 0.0, 0.01, 0.0],
        ),
        &[(image, None)],
    );
    assert_as_natively(
        &cx,
        WarpPolar::around([20.0, 9.5], 25.0).size(50, 21).inverse_map(),
        &[(image, None)],
    );
}

#[test]
fn a_new_matrix_costs_no_build() {
    let Some(cx) = fresh_opencl() else { return };
    let builds = [(10.0, 40), (77.0, 91)].map(|(degrees, side)| {
        let image = cx.zeros(Desc::new(side, side, 1, Depth::U8)).unwrap();
        image.warp(Warp::affine(rotation_matrix([9.0, 9.0], degrees, 1.0))).unwrap();
        cx.opencl().unwrap().builds()
    });
    assert_eq!(builds[0], builds[1]);
}

#[test]
fn refusals_name_the_cause() {
    let (image, map) = (Desc::new(4, 4, 3, Depth::U8), Desc::new(5, 5, 2, Depth::F32));
    let cases: [(Graph, &[Desc], &str); 8] = [
        (Warp::of_input().into(), &[image, map], "3 columns and 2 or 3 rows"),
        (
            Warp::perspective(TILT).interpolation(Interpolation::PillowBox).into(),
            &[image],
            "nearest, bilinear",
        ),
        (Warp::perspective(TILT).size(1 << 25, 1).into(), &[image], "at most 16777216"),
        (Remap::new().into(), &[image, map.with_depth(Depth::F64)], "a map of f32x2"),
        (Remap::new().into(), &[image.with_batch(2), map.with_batch(3)], "1 frame or 3"),
        (Remap::new().transparent().into(), &[image, map, image], "a ground of"),
        (WarpPolar::around([0.0; 2], 1e9).into(), &[image], "at most"),
        (Undistort::new(TILT, &[0.0; 3]).into(), &[image], "3 coefficients"),
    ];
    for (graph, inputs, words) in cases {
        let message = graph.outputs(inputs).unwrap_err().to_string();
        assert!(message.contains(words), "{message}");
    }
}
