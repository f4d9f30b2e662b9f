//! Filters and integrals, against checksums recorded by `opencv/record_filter.py`.

use radixel::{Context, Depth, Desc, Filter, Image, Integral};
use radixel_tests::back_ends::has_f64;
use radixel_tests::filter::BORDERS;
use radixel_tests::on_both_back_ends;
use radixel_tests::recording::{checksum, noise};
use radixel_tests::values::run;
use serde::Deserialize;

on_both_back_ends!(
    symm7x7_is_filter2d_on_its_standard_case,
    gaussians_and_sobels_of_bytes_are_exact,
    gaussians_of_words_are_within_one,
    integrals_are_opencvs
);

/// One for each border but wrapping.
type Checksums = [i64; 4];

/// The size across and down, and then the sigmas.
type Gaussian = (usize, usize, f64, f64);

#[derive(Deserialize)]
struct Recording {
    symm7x7: Checksums,
    gaussian: Vec<(Gaussian, Checksums)>,
    gaussian_of_words: Vec<(Gaussian, Vec<f64>)>,
    sobel: Vec<([usize; 3], Checksums)>,
    integral: [i64; 2],
}

fn recorded() -> Recording {
    serde_json::from_str(include_str!("../data/opencv-filter.json")).unwrap()
}

fn picture(cx: &Context, channels: usize) -> Image {
    let bytes: Vec<u8> = (0..150 * 41 * channels).map(|i| (noise(i) >> 8) as u8).collect();
    cx.upload(&bytes, Desc::new(150, 41, channels, Depth::U8)).unwrap()
}

fn check(image: &Image, filter: Filter, checksums: Checksums) {
    for (border, expected) in BORDERS.into_iter().zip(checksums) {
        let filter = filter.clone().border(border);
        assert_eq!(
            checksum(&run(image.context(), filter.clone(), &[image.view()])),
            expected,
            "{filter:?}"
        );
    }
}

fn symm7x7_is_filter2d_on_its_standard_case(cx: &Context) {
    let bell = |pixel: usize| {
        let sum: i32 = (12 * pixel..12 * pixel + 12).map(|i| i32::from(noise(i) >> 8)).sum();
        (127 + ((sum - 1530) * 40 + 143).div_euclid(286)).clamp(0, 255) as u8
    };
    let bytes: Vec<u8> = (0..1280 * 720).map(bell).collect();
    let image = cx.upload(&bytes, Desc::new(1280, 720, 1, Depth::U8)).unwrap();
    check(
        &image,
        Filter::symm7x7([1140, -118, 526, 290, -236, 64, -128, -5, -87, -7], 10),
        recorded().symm7x7,
    );
}

/// To spare builds, OpenCL runs the first four of each.
fn gaussians_and_sobels_of_bytes_are_exact(cx: &Context) {
    let (Recording { gaussian, sobel, .. }, most) =
        (recorded(), if cx.device().is_some() { 4 } else { usize::MAX });
    for (i, ((width, height, across, down), checksums)) in
        gaussian.into_iter().enumerate().take(most)
    {
        check(
            &picture(cx, 1 + i % 4),
            Filter::gaussian_blur(width, height, across, down),
            checksums,
        );
    }
    for (i, ([dx, dy, size], checksums)) in sobel.into_iter().enumerate().take(most) {
        check(&picture(cx, 1 + i % 4), Filter::sobel(dx, dy, size), checksums);
    }
}

/// Only f32's rounding of a sum near a half can part them, so nearly all are equal.
fn gaussians_of_words_are_within_one(cx: &Context) {
    let words: Vec<u16> = (0..24 * 9).map(noise).collect();
    let image = cx.upload(&words, Desc::new(24, 9, 1, Depth::U16)).unwrap();
    let most = if cx.device().is_some() { 1 } else { usize::MAX };
    for ((width, height, across, down), expected) in
        recorded().gaussian_of_words.into_iter().take(most)
    {
        let result = run(cx, Filter::gaussian_blur(width, height, across, down), &[image.view()]);
        approx::assert_abs_diff_eq!(result[..], expected[..], epsilon = 1.0);
        assert!(
            result.iter().zip(&expected).filter(|(got, expected)| got != expected).count() <= 4
        );
    }
}

fn integrals_are_opencvs(cx: &Context) {
    let image = picture(cx, 3);
    let sum_of = |integral: Integral| checksum(&run(cx, integral, &[image.view()]));
    assert_eq!(sum_of(Integral::new()), recorded().integral[0]);
    if has_f64(cx) {
        assert_eq!(sum_of(Integral::new().squared()), recorded().integral[1]);
    }
}
