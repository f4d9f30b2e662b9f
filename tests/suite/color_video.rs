//! Subsampled YUV beyond OpenCV's: other standards, P010, planes and odd sizes.

use radixel::{ColorCode, Context, CvtColor, Depth, Desc};
use radixel_tests::color::{Triple, YCbCr};
use radixel_tests::layouts::{Packed, run_packed};
use radixel_tests::on_both_back_ends;

on_both_back_ends!(
    planes_of_odd_size_follow_the_standards,
    packed_422_follows_the_standards,
    planes_hold_what_a_stacked_frame_does,
);

pub(crate) fn noise(desc: Desc) -> Packed {
    let mut random = fastrand::Rng::with_seed(desc.bytes() as u64);
    let mut byte = || [0, 255, random.u8(..)][random.usize(..6).min(2)];
    (desc, (0..desc.bytes()).map(|_| byte()).collect())
}

/// Channel `c` of the pixel at (`x`, `y`).
fn value((desc, bytes): &Packed, x: usize, y: usize, c: usize) -> f64 {
    let at = (y * desc.width + x) * desc.channels + c;
    match desc.depth {
        Depth::U8 => bytes[at].into(),
        _ => u16::from_ne_bytes([bytes[2 * at], bytes[2 * at + 1]]).into(),
    }
}

#[track_caller]
fn assert_within_1(got: Triple, exact: Triple, most: f64, standard: YCbCr) {
    let is_near = |i: usize| (got[i] - exact[i].clamp(0.0, most)).abs() <= 1.0;
    assert!((0..3).all(is_near), "{standard:?}: {got:?}, not {exact:?}");
}

/// OpenCV's own is left out, since it takes luma below black as black. OpenCL takes one of the rest.
fn standards(cx: &Context, bits: i32, on_opencl: usize) -> impl Iterator<Item = YCbCr> {
    let is_wanted = move |i: usize| match cx.device() {
        Some(_) => i == on_opencl,
        None => (i, bits) != (0, 8),
    };
    YCbCr::all(bits).enumerate().filter(move |&(i, _)| is_wanted(i)).map(|(_, standard)| standard)
}

fn with(code: ColorCode, standard: YCbCr) -> CvtColor {
    CvtColor::new(code).matrix(standard.matrix).range(standard.range)
}

fn planes_of_odd_size_follow_the_standards(cx: &Context) {
    let (width, height) = (101, 45);
    let pixels = || (0..height).flat_map(|y| (0..width).map(move |x| (x, y)));
    for standard in standards(cx, 8, 2).chain(standards(cx, 10, 5)) {
        let (depth, white, step) =
            if standard.bits == 8 { (Depth::U8, 255.0, 1.0) } else { (Depth::U16, 65535.0, 64.0) };
        let descs = [Desc::new(width, height, 1, depth), Desc::new(51, 23, 2, depth)];
        let levels = |planes: &[Packed], x, y| {
            let chroma = |c| value(&planes[1], x / 2, y / 2, c);
            [value(&planes[0], x, y, 0), chroma(0), chroma(1)].map(|stored| stored / step)
        };
        let colours = |image: &Packed, x, y| [0, 1, 2].map(|c| value(image, x, y, c));

        let planes = descs.map(noise);
        let rgb = &run_packed(cx, with(ColorCode::Yuv2RgbNv12, standard), &planes)[0];
        for (x, y) in pixels() {
            let exact = standard.decode(levels(&planes, x, y).map(f64::floor));
            assert_within_1(colours(rgb, x, y), exact.map(|unit| unit * white), white, standard);
        }

        let rgb = noise(rgb.0);
        let encode = with(ColorCode::Rgb2YuvNv12, standard).separate_planes();
        let planes = run_packed(cx, encode, std::slice::from_ref(&rgb));
        assert!(planes.iter().map(|(desc, _)| *desc).eq(descs));
        for (x, y) in pixels() {
            let encoded = |x, y| standard.encode(colours(&rgb, x, y).map(|stored| stored / white));
            let [_, u, v] = encoded(x & !1, y & !1);
            let got = levels(&planes, x, y);
            assert!(got.iter().all(|level| level.fract() == 0.0), "the padding is not zero");
            assert_within_1(got, [encoded(x, y)[0], u, v], (white / step).floor(), standard);
        }
    }
}

fn packed_422_follows_the_standards(cx: &Context) {
    for standard in standards(cx, 8, 3) {
        let rgb = noise(Desc::new(2000, 1, 3, Depth::U8));
        let uyvy =
            &run_packed(cx, with(ColorCode::Rgb2YuvUyvy, standard), std::slice::from_ref(&rgb))[0];
        for x in 0..2000 {
            let encoded = |x| standard.encode([0, 1, 2].map(|c| value(&rgb, x, 0, c) / 255.0));
            let mean = |c: usize| (encoded(x & !1)[c] + encoded(x | 1)[c]) / 2.0;
            let got = [value(uyvy, x, 0, 1), value(uyvy, x & !1, 0, 0), value(uyvy, x | 1, 0, 0)];
            assert_within_1(got, [encoded(x)[0], mean(1), mean(2)], 255.0, standard);
        }
    }
}

/// I420 stacked is OpenCV's, and so judges the others.
fn planes_hold_what_a_stacked_frame_does(cx: &Context) {
    use ColorCode::*;
    let (native, rgb) = (Context::native(), [noise(Desc::new(42, 6, 3, Depth::U8))]);
    let i420 = run_packed(&native, Rgb2YuvI420, &rgb);
    let decoded = run_packed(&native, Yuv2RgbI420, &i420);
    let (y, chroma) = i420[0].1.split_at(42 * 6);
    let (u, v) = chroma.split_at(21 * 3);
    let woven = |a: &[u8], b: &[u8]| a.iter().zip(b).flat_map(|(a, b)| [*a, *b]).collect();
    let layouts: [(_, _, Vec<u8>); 4] = [
        (Rgb2YuvNv21, Yuv2RgbNv21, woven(v, u)),
        (Rgb2YuvYv12, Yuv2RgbYv12, [v, u].concat()),
        (Rgb2YuvNv12, Yuv2RgbNv12, woven(u, v)),
        (Rgb2YuvI420, Yuv2RgbI420, chroma.into()),
    ];
    for (encode, decode, chroma) in &layouts[..if cx.device().is_some() { 2 } else { 4 }] {
        let frame = [y, chroma].concat();
        assert_eq!(run_packed(cx, *encode, &rgb)[0].1, frame, "{encode}");
        let planes = run_packed(cx, CvtColor::new(*encode).separate_planes(), &rgb);
        assert!(planes.iter().flat_map(|(_, bytes)| bytes).eq(&frame), "{encode}");
        assert_eq!(run_packed(cx, *decode, &planes), decoded, "{decode}");
    }
}
