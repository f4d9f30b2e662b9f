//! `cvt_color`, against the definitions of its spaces.

use radixel::{ColorCode, Context, CvtColor, Depth, Desc, f16};
use radixel_graph::Operation as _;
use radixel_tests::color::{Triple, YCbCr, hls, hsv, lab, linear, luv, oklab};
use radixel_tests::on_both_back_ends;

use crate::color_cases::converted;

on_both_back_ends!(
    floats_follow_the_formulas,
    halves_are_floats_rounded,
    ycrcb_and_grey_follow_the_standards
);

/// A grid over the cube, finest near black, where the curves bend.
fn colours() -> Vec<Triple> {
    let levels = [0, 1, 2, 5, 10, 11, 20, 37, 64, 90, 128, 129, 171, 200, 233, 254, 255];
    let levels = levels.map(|byte| f64::from(byte as f32 / 255.0));
    (0..17 * 17 * 17).map(|i| [i / 289, i / 17 % 17, i % 17].map(|level| levels[level])).collect()
}

#[track_caller]
fn assert_near(got: impl Iterator<Item = f64>, expected: &[Triple], limits: Triple, what: &str) {
    let got: Vec<_> = got.collect();
    assert_eq!(got.len(), 3 * expected.len(), "{what}");
    for (got, expected) in got.chunks(3).zip(expected) {
        let is_near = |i: usize| (got[i] - expected[i]).abs() <= limits[i];
        assert!((0..3).all(is_near), "{what}: {got:?}, not {expected:?}");
    }
}

fn check_floats(
    cx: &Context,
    conversion: CvtColor,
    from: &[Triple],
    to: &[Triple],
    ranges: Triple,
) {
    let input: Vec<f32> = from.as_flattened().iter().map(|&value| value as f32).collect();
    let result = converted(cx, conversion, &input, 3).into_iter().map(f64::from);
    assert_near(result, to, ranges.map(|range| 1e-4 * range), &format!("{conversion:?}"));
}

fn floats_follow_the_formulas(cx: &Context) {
    use ColorCode::*;
    type Definition = fn(Triple) -> Triple;
    let spaces: [(ColorCode, ColorCode, Definition, Triple); 7] = [
        (Rgb2Hsv, Hsv2Rgb, hsv, [360.0, 1.0, 1.0]),
        (Rgb2Hls, Hls2Rgb, hls, [360.0, 1.0, 1.0]),
        (Rgb2Lab, Lab2Rgb, |rgb| lab(linear(rgb)), [100.0; 3]),
        (LRgb2Lab, Lab2LRgb, lab, [100.0; 3]),
        (Rgb2Luv, Luv2Rgb, |rgb| luv(linear(rgb)), [100.0; 3]),
        (LRgb2Luv, Luv2LRgb, luv, [100.0; 3]),
        (Rgb2Oklab, Oklab2Rgb, |rgb| oklab(linear(rgb)), [1.0, 0.5, 0.5]),
    ];
    let rgb = colours();
    for (forward, inverse, definition, ranges) in spaces {
        let values: Vec<_> = rgb.iter().copied().map(definition).collect();
        check_floats(cx, forward.into(), &rgb, &values, ranges);
        check_floats(cx, inverse.into(), &values, &rgb, [1.0; 3]);
    }
}

fn halves_are_floats_rounded(cx: &Context) {
    let hsv =
        converted(cx, ColorCode::Bgr2Hsv, &[0.25, 0.5, 0.75].map(f16::from_f32).repeat(20), 3);
    assert_eq!(hsv, [30.0, 2.0 / 3.0, 0.75].map(f16::from_f32).repeat(20));
}

fn ycrcb_and_grey_follow_the_standards(cx: &Context) {
    // BT.601 at full range is OpenCV's, whose constants have three digits.
    let standards =
        YCbCr::all(16).enumerate().filter(|&(i, _)| i == 2 || i != 1 && cx.device().is_none());
    for (_, standard) in standards {
        let with = |code| CvtColor::new(code).matrix(standard.matrix).range(standard.range);
        let words: Vec<u16> =
            colours().as_flattened().iter().map(|unit| (unit * 65535.0) as u16).collect();
        let pixels = || words.as_chunks().0.iter().map(|pixel: &[u16; 3]| pixel.map(f64::from));
        let rounded = |levels: Triple| levels.map(|level| level.clamp(0.0, 65535.0).round());
        let run = |code| converted(cx, with(code), &words, 3).into_iter().map(f64::from);

        let encoded = pixels().map(|rgb| standard.encode(rgb.map(|word| word / 65535.0)));
        let encoded: Vec<_> = encoded.map(|[y, cb, cr]| rounded([y, cr, cb])).collect();
        assert_near(run(ColorCode::Rgb2YCrCb), &encoded, [1.0; 3], "RGB2YCrCb");
        assert!(run(ColorCode::Rgb2Gray).eq(run(ColorCode::Rgb2YCrCb).step_by(3)));
        let decoded = pixels().map(|[y, cr, cb]| standard.decode([y, cb, cr]));
        let decoded: Vec<_> = decoded.map(|rgb| rounded(rgb.map(|unit| unit * 65535.0))).collect();
        assert_near(run(ColorCode::YCrCb2Rgb), &decoded, [1.0; 3], "YCrCb2RGB");
    }
}

#[test]
fn floats_of_a_standard_have_the_levels_of_bytes() {
    let standard = YCbCr::all(8).nth(2).unwrap();
    let conversion =
        CvtColor::new(ColorCode::Rgb2YCrCb).matrix(standard.matrix).range(standard.range);
    let in_floats =
        |[y, cb, cr]: Triple| [y / 255.0, (cr - 128.0) / 255.0 + 0.5, (cb - 128.0) / 255.0 + 0.5];
    let expected: Vec<_> =
        colours().into_iter().map(|rgb| in_floats(standard.encode(rgb))).collect();
    check_floats(&Context::native(), conversion, &colours(), &expected, [1.0; 3]);
    assert!(conversion.outputs(&[Desc::new(1, 1, 3, Depth::F16)]).is_ok());
}
