//! A large float filter goes by FFT, and still keeps each pixel to its own window.

use radixel::{Border, Context, Depth, Desc, Filter, Rect};
use radixel_ops::filter::Filtering;
use radixel_tests::back_ends::has_f64;
use radixel_tests::filter::Definition;
use radixel_tests::on_both_back_ends;
use radixel_tests::values::{download, noise, run, upload};

on_both_back_ends!(
    outliers_reach_only_their_windows,
    channels_frames_and_parents_too,
    an_ordinary_image_is_not_summed_again
);

const GREY: Desc = Desc::new(256, 256, 1, Depth::F32);

fn taps(count: usize) -> Vec<f64> {
    (0..count).map(|i| f64::from((1 + i * 7 % 11) as f32 / 4096.0)).collect()
}

/// Near 0.01, but for the `outliers` by their indices.
fn dim(desc: Desc, outliers: &[(usize, f64)]) -> Vec<f64> {
    let mut values: Vec<_> =
        noise(desc).iter().map(|value| f64::from((0.01 + value / 500.0) as f32)).collect();
    outliers.iter().for_each(|&(index, value)| values[index] = value);
    values
}

/// Holds each result to a share of its own size, and returns how many are NaN.
fn check(
    cx: &Context,
    values: &[f64],
    desc: Desc,
    rect: Rect,
    definition: &Definition,
    taps_are_input: bool,
) -> usize {
    let kernel =
        Desc::new(definition.width, definition.taps.len() / definition.width, 1, Depth::F32);
    let filter = if taps_are_input {
        Filter::filter2d_of_input()
    } else {
        Filter::filter2d_f64(&definition.taps, kernel.width)
    };
    let filter =
        filter.border_value(&definition.border_value[..desc.channels]).border(definition.border);
    let filter = filter.anchor(definition.anchor.0, definition.anchor.1);
    let (image, kernel) = (upload(cx, values, desc), upload(cx, &definition.taps, kernel));
    let inputs =
        &[image.view().crop(rect).unwrap(), kernel.view()][..1 + usize::from(taps_are_input)];
    let descs: Vec<_> = inputs.iter().map(|view| view.desc()).collect();
    assert!(Filtering::of(&filter, &descs).unwrap().by_fft().is_some());

    let (result, share) =
        (run(cx, filter, inputs), if desc.depth == Depth::F64 { 1e-12 } else { 1e-5 });
    for (i, (&got, exact)) in
        result.iter().zip(definition.sums(&download(&image), desc, rect)).enumerate()
    {
        let agrees = (got - exact).abs() <= share * exact.abs()
            || got == exact
            || got.is_nan() && exact.is_nan();
        assert!(agrees, "value {i} of {desc} is {got}, not {exact}");
    }
    result.iter().filter(|value| value.is_nan()).count()
}

fn whole(desc: Desc) -> Rect {
    Rect::new(0, 0, desc.width, desc.height)
}

fn outliers_reach_only_their_windows(cx: &Context) {
    let definition = Definition::new(taps(21 * 21), 21, Border::Reflect101);
    let nans_with = |desc, outlier| {
        check(cx, &dim(desc, &[(100 * 256 + 77, outlier)]), desc, whole(desc), &definition, false)
    };
    assert_eq!(
        [f64::NAN, f64::INFINITY, 1e6, -3e38, 100.0, 2.0].map(|outlier| nans_with(GREY, outlier)),
        [441, 0, 0, 0, 0, 0]
    );
    if has_f64(cx) {
        assert_eq!(
            [f64::NAN, 1e300, 1e9].map(|outlier| nans_with(GREY.with_depth(Depth::F64), outlier)),
            [441, 0, 0]
        );
    }
    // Beside a bright half, windows of zeros give exactly zero.
    let mut values = dim(GREY, &[]);
    values[128 * 256..].fill(0.0);
    check(cx, &values, GREY, whole(GREY), &definition, false);
}

fn channels_frames_and_parents_too(cx: &Context) {
    let (desc, rect) = (Desc::new(150, 70, 3, Depth::F32).with_batch(2), Rect::new(9, 0, 131, 66));
    let at = |frame: usize, x: usize, y: usize, channel| ((frame * 70 + y) * 150 + x) * 3 + channel;
    let definition =
        Definition { anchor: (30, 2), ..Definition::new(taps(33 * 19), 33, Border::Constant) };
    for outlier in
        [(at(0, 60, 30, 1), f64::NAN), (at(1, 2, 40, 2), 1e7), (at(1, 141, 69, 0), f64::NAN)]
    {
        check(cx, &dim(desc, &[outlier]), desc, rect, &definition, true);
    }
    let bright_border = Definition { border_value: [0.0, 1e6, 0.0, 0.0], ..definition };
    check(cx, &dim(desc, &[]), desc, rect, &bright_border, true);
}

/// A direct sum would differ from the FFT's in its last bits.
fn an_ordinary_image_is_not_summed_again(cx: &Context) {
    let (image, filter) =
        (upload(cx, &noise(GREY), GREY), Filter::filter2d_f64(&taps(21 * 21), 21));
    assert!(
        run(cx, filter.clone(), &[image.view()])
            == run(cx, filter.allow_fft(true), &[image.view()])
    );
}

/// Few enough pixels for Oclgrind.
pub(crate) fn small_case(cx: &Context) {
    let desc = Desc::new(40, 34, 1, Depth::F32);
    let definition = Definition::new(taps(27 * 25), 27, Border::Replicate);
    assert_eq!(
        check(cx, &dim(desc, &[(39, f64::NAN)]), desc, whole(desc), &definition, false),
        14 * 13
    );
}
