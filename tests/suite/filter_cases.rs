//! Filters: views, exactness, refusals, and faults that other libraries have had.

use radixel::{Border, Context, Depth, Desc, Filter, Rect};
use radixel_graph::Operation as _;
use radixel_tests::back_ends::fresh_opencl;
use radixel_tests::filter::{BORDERS, Definition};
use radixel_tests::layouts::{check_layouts, run_packed};
use radixel_tests::on_both_back_ends;
use radixel_tests::values::{noise, range, run, upload};

on_both_back_ends!(
    a_flat_image_has_sobels_delta,
    a_view_reads_its_parent_unless_isolated,
    views_of_an_image_filter_as_the_whole_does,
    symm7x7_is_exact_for_any_coefficients,
    a_nan_reaches_only_the_pixels_that_weigh_it,
    every_kind_at_any_layout,
);

fn a_flat_image_has_sobels_delta(cx: &Context) {
    let image = cx.upload(&[77_u8; 30], Desc::new(6, 5, 1, Depth::U8)).unwrap();
    let edges = image.filter(Filter::sobel(1, 0, 3).offset(128.0)).unwrap();
    assert_eq!(edges.download::<i16>().unwrap(), [128; 30]);
    // These sums are far beyond what an f32 holds exactly.
    let words = upload(cx, &[51_401.0; 30], Desc::new(6, 5, 1, Depth::U16));
    assert_eq!(
        run(cx, Filter::sobel(0, 1, 15).scale(0.5).offset(0.25), &[words.view()]),
        [0.25; 30]
    );
    assert_eq!(run(cx, Filter::sobel(1, 0, 23), &[image.view()]), [0.0; 30]);
}

fn a_view_reads_its_parent_unless_isolated(cx: &Context) {
    let image = cx.upload(&[1_u8; 12], Desc::new(4, 3, 1, Depth::U8)).unwrap();
    let view = image.view().crop(Rect::new(1, 0, 3, 3)).unwrap();
    let filter = Filter::filter2d(&[1.0; 3], 3).border(Border::Constant);
    assert_eq!(run(cx, filter.clone(), &[view]), [3.0, 3.0, 2.0].repeat(3));
    assert_eq!(run(cx, filter, &[view.isolated()]), [2.0, 3.0, 2.0].repeat(3));
}

fn views_of_an_image_filter_as_the_whole_does(cx: &Context) {
    let desc = Desc::new(320, 128, 1, Depth::U8);
    let image = upload(cx, &noise(desc), desc);
    let taps: Vec<f32> = (0..169).map(|i| (i * i % 13) as f32 / 1000.0).collect();
    for filter in [
        Filter::filter2d(&taps, 13),
        Filter::gaussian_blur(0, 0, 5.0, 0.0),
        Filter::box_filter(37, 6),
    ] {
        let whole = run(cx, filter.clone(), &[image.view()]);
        for (x, y) in (0..5).flat_map(|x| [(64 * x, 0), (64 * x, 64)]) {
            let part =
                run(cx, filter.clone(), &[image.view().crop(Rect::new(x, y, 64, 64)).unwrap()]);
            assert!(
                part.iter().eq(whole.chunks(320).skip(y).take(64).flat_map(|row| &row[x..x + 64]))
            );
        }
    }
}

fn symm7x7_is_exact_for_any_coefficients(cx: &Context) {
    const PLACES: [[usize; 4]; 4] = [[0, 1, 3, 6], [1, 2, 4, 7], [3, 4, 5, 8], [6, 7, 8, 9]];
    let huge = [i32::MAX, i32::MIN, 1 << 30, -77, 1 << 29, 3, -(1 << 28), 12345, 1 << 27, 1];
    // Halves make ties common.
    let cases = [
        (Depth::I16, huge, 31),
        (Depth::I16, huge, 0),
        (Depth::I16, [601, -150, 1, 1, 1, -1, 1, -1, 1, -1], 1),
    ];
    for (depth, coefficients, shift) in cases {
        let desc = Desc::new(45, 20, 1, depth);
        let (values, (least, most)) = (noise(desc), range(Depth::I32));
        let taps = (0..49_usize)
            .map(|i| coefficients[PLACES[(i / 7).abs_diff(3)][(i % 7).abs_diff(3)]].into());
        let sums = Definition::new(taps.collect(), 7, Border::Replicate).sums(
            &values,
            desc,
            Rect::new(0, 0, 45, 20),
        );
        let exact = sums
            .iter()
            .map(|sum| (sum / 2_f64.powi(shift) + 3.0).round_ties_even().clamp(least, most));
        let filter = Filter::symm7x7(coefficients, shift as u32).offset(3.0).depth(Depth::I32);
        assert!(
            run(cx, filter, &[upload(cx, &values, desc).view()]).into_iter().eq(exact),
            "{coefficients:?} >> {shift}"
        );
    }
}

fn a_nan_reaches_only_the_pixels_that_weigh_it(cx: &Context) {
    let (desc, whole) = (Desc::new(150, 120, 1, Depth::F32), Rect::new(0, 0, 150, 120));
    let mut values = vec![1.0; 150 * 120];
    values[60 * 150 + 70] = f64::NAN;
    let image = upload(cx, &values, desc);
    let sparse: Vec<f32> = (0..19 * 6).map(|i| (i % 3) as f32).collect();
    let cases = [
        (Filter::filter2d(&sparse, 19), sparse, 19),
        (Filter::box_filter(70, 32), vec![1.0; 70 * 32], 70),
    ];
    for (filter, taps, width) in cases {
        let definition =
            Definition::new(taps.into_iter().map(f64::from).collect(), width, Border::Reflect101);
        let expected = definition.sums(&values, desc, whole).into_iter().map(f64::is_nan);
        assert!(run(cx, filter, &[image.view()]).into_iter().map(f64::is_nan).eq(expected));
    }
}

/// These are exact, so the native result of a packed image judges them.
pub(crate) fn every_kind_at_any_layout(cx: &Context) {
    let whole_taps: Vec<f32> = (0..90).map(|i| (i * i % 7) as f32 / 256.0).collect();
    let cases = [
        (Filter::sobel(1, 0, 3), (1, 1, 1)),
        (Filter::sobel(1, 0, 3), (261, 67, 1)),
        (Filter::gaussian_blur(0, 0, 5.0, 0.0), (33, 5, 1)),
        (Filter::filter2d(&whole_taps, 10).border(Border::Wrap), (13, 9, 3)),
        (Filter::box_filter(64, 4).border(Border::Constant), (35, 7, 2)),
    ];
    for (filter, (width, height, channels)) in cases {
        let desc = Desc::new(width, height, channels, Depth::U8).with_batch(channels);
        let natively =
            |inputs: &_| vec![run_packed(&Context::native(), filter.clone(), inputs).remove(0).1];
        check_layouts(cx, &filter.clone().into(), &[desc], natively);
    }
}

#[test]
fn new_taps_cost_no_build() {
    let Some(cx) = fresh_opencl() else { return };
    let image = cx.upload(&[1_u8; 4], Desc::new(2, 2, 1, Depth::U8)).unwrap();
    let builds_after = |frame: u8| {
        let filter = Filter::filter2d(&[frame.into(), 10.0], 2).offset(frame.into());
        assert_eq!(image.filter(filter).unwrap().download::<u8>().unwrap(), [10 + 2 * frame; 4]);
        cx.opencl().unwrap().builds()
    };
    let first = builds_after(1);
    assert_eq!([2, 3, 4].map(builds_after), [first; 3]);
}

#[test]
fn refusals_name_the_cause() {
    let bytes = Desc::new(4, 4, 3, Depth::U8);
    let refuses = |filter: Filter, input: Desc, words: &str| {
        let message = filter.outputs(&[input]).unwrap_err().to_string();
        assert!(message.contains(words), "{message}");
    };
    let cases = [
        (Filter::filter2d(&[], 3), "empty"),
        (Filter::filter2d(&[1.0], 0), "empty"),
        (Filter::sep_filter2d(&[1.0], &[]), "empty"),
        (Filter::box_filter(0, 3), "empty"),
        (Filter::box_filter(usize::MAX, 3), "at most"),
        (Filter::filter2d(&[1.0; 5], 3), "5 taps do not make a kernel 3 wide"),
        (Filter::filter2d(&[1.0, f32::NAN, 1.0, 1.0], 2), "finite"),
        (Filter::sep_filter2d(&[0.0], &[f32::NAN]), "finite"),
        (Filter::filter2d(&[f32::MAX, f32::MIN], 2), "small enough"),
        (Filter::box_filter(3, 3).anchor(1, 3), "the anchor (1, 3) is outside the 3x3 kernel"),
        (Filter::box_filter(3, 3).offset(f64::NAN), "finite"),
        (Filter::box_filter(3, 3).border_value([1.0, 2.0]), "each of its 2 border values"),
        (Filter::box_filter(3, 3).depth(Depth::I8), "not i8"),
        (Filter::symm7x7([1; 10], 32), "at most 31"),
        (Filter::gaussian_blur(4, 3, 1.0, 1.0), "odd"),
        (Filter::gaussian_blur(0, 0, 0.0, 0.0), "a size or a sigma"),
        (Filter::gaussian_blur(0, 0, 1e300, 0.0), "at most"),
        (Filter::gaussian_blur(3, 3, f64::NAN, 0.0), "sigma"),
        (Filter::sobel(0, 0, 3), "order from 1 to 2"),
        (Filter::sobel(1, 0, 4), "odd"),
        (Filter::sobel(1, 0, 31), "could overflow"),
        (Filter::filter2d_of_input(), "takes 2 input(s)"),
    ];
    cases.into_iter().for_each(|(filter, words)| refuses(filter, bytes, words));
    refuses(Filter::box_filter(3, 3), bytes.with_depth(Depth::I32), "u8, u16, i16 or float values");
}

#[test]
fn a_small_blur_of_bytes_is_the_rounded_exact_sum_natively() {
    let cx = Context::native();
    let (row, column) = ([1.0, 4.0, 6.0, 4.0, 1.0], [2.0, 7.0, 14.0, 18.0, 14.0, 7.0, 2.0]);
    for (width, height, channels) in [(1, 1, 1), (2, 9, 2), (67, 3, 3), (1100, 8, 4)] {
        let desc = Desc::new(width + 1, height + 1, channels, Depth::U8).with_batch(2);
        let parent = upload(&cx, &noise(desc), desc);
        let view = parent.view().crop(Rect::new(1, 0, width, height)).unwrap();
        for border in BORDERS {
            let whole = Filter::sep_filter2d(&row, &column).depth(Depth::F64).border(border);
            let rounded = |sum: f64| (sum / 1024.0 + 0.5).floor();
            let expected: Vec<_> = run(&cx, whole, &[view]).into_iter().map(rounded).collect();
            let blur = Filter::gaussian_blur(5, 7, 0.0, 0.0).border(border);
            assert_eq!(run(&cx, blur, &[view]), expected, "{desc} {border:?}");
        }
    }
}
