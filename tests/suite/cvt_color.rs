//! `cvt_color`, against results recorded from OpenCV by `record/cvt_color.py`.

use std::collections::HashSet;

use radixel::{ColorCode, Context, CvtColor, Depth, Desc, Element, f16};
use radixel_tests::on_both_back_ends;
use radixel_tests::per_pixel::check_layouts;
use serde::Deserialize;

on_both_back_ends!(
    results_are_opencvs,
    alpha_comes_in_and_goes_out_on_request,
    halves_are_floats_rounded,
    a_wild_hue_stays_in_range,
    any_width_at_any_layout,
    #[ignore = "exhaustive: cargo xtask test --exhaustive"]
    every_colour_is_opencvs,
);

#[derive(Deserialize)]
struct Recording {
    cases: Vec<Recorded>,
}

#[derive(Deserialize)]
struct Recorded {
    code: String,
    depth: Depth,
    channels: usize,
    input: Vec<f32>,
    output: Vec<f32>,
    /// Of the result for all 2^24 colours.
    checksum: Option<u64>,
}

impl Recorded {
    fn all() -> Vec<Self> {
        serde_json::from_str::<Recording>(include_str!("../data/opencv-cvt-color.json"))
            .unwrap()
            .cases
    }

    /// Here OpenCV's own vector and scalar code differ by 1.
    fn is_inexact(&self) -> bool {
        self.code.contains("HLS") || self.code.starts_with("HSV")
    }

    fn check<T: Element + Into<f32>>(&self, cx: &Context, narrow: fn(f32) -> T) {
        let input: Vec<T> = self.input.repeat(5).into_iter().map(narrow).collect();
        let result = converted(cx, self.code.parse::<ColorCode>().unwrap(), &input, self.channels);
        assert_eq!(result.len(), 5 * self.output.len(), "{}", self.code);
        for (i, (got, expected)) in result.into_iter().zip(self.output.repeat(5)).enumerate() {
            let is_hue = self.code.contains("2H") && i % 3 == 0;
            let limit = match self.depth {
                Depth::F32 => 1e-4 * if is_hue { 360.0 } else { 1.0 },
                _ => f32::from(self.is_inexact()),
            };
            let got: f32 = got.into();
            assert!(
                (got - expected).abs() <= limit,
                "{} {}, value {i}: {got}, not {expected}",
                self.code,
                self.depth
            );
        }
    }
}

fn converted<T: Element>(
    cx: &Context,
    conversion: impl Into<CvtColor>,
    values: &[T],
    channels: usize,
) -> Vec<T> {
    let image =
        cx.upload(values, Desc::new(values.len() / channels, 1, channels, T::DEPTH)).unwrap();
    image.cvt_color(conversion).unwrap().download().unwrap()
}

/// To spare builds, OpenCL runs each formula once in integers and once in floats, taking channel
/// orders and depths in turn. The exhaustive test has every code.
fn results_are_opencvs(cx: &Context) {
    let mut cases = Recorded::all();
    let codes: HashSet<_> = cases.iter().map(|case| &case.code).collect();
    assert_eq!(codes.len(), ColorCode::ALL.len());
    if cx.device().is_some() {
        fastrand::Rng::with_seed(1).shuffle(&mut cases);
        let mut seen = HashSet::new();
        let family = |code: &str| {
            ["BGRA", "RGBA", "BGR", "RGB", "_FULL"]
                .iter()
                .fold(code.to_owned(), |code, part| code.replace(part, ""))
        };
        cases.retain(|case| seen.insert((family(&case.code), case.depth.is_float())));
    }
    for case in cases {
        match case.depth {
            Depth::U8 => case.check(cx, |value| value as u8),
            Depth::U16 => case.check(cx, |value| value as u16),
            _ => case.check(cx, |value| value),
        }
    }
}

/// Where OpenCV is inexact, the back ends are held to within 1 of each other.
fn every_colour_is_opencvs(cx: &Context) {
    for case in Recorded::all() {
        let Some(checksum) = case.checksum else { continue };
        let pixel = |[a, b, c, _]: [u8; 4]| [a, b, c, a ^ c].into_iter().take(case.channels);
        let input: Vec<_> = (0..1_u32 << 24).map(u32::to_le_bytes).flat_map(pixel).collect();
        let run =
            |cx| converted(cx, case.code.parse::<ColorCode>().unwrap(), &input, case.channels);
        let (result, native) = (run(cx), Context::native());
        if case.is_inexact() {
            assert!(
                result.iter().zip(run(&native)).all(|(a, b)| a.abs_diff(b) <= 1),
                "{}",
                case.code
            );
        } else {
            let sum = (1_u64..)
                .zip(result)
                .fold(0_u64, |sum, (place, byte)| sum.wrapping_add(place * u64::from(byte)));
            assert_eq!(sum, checksum, "{}", case.code);
        }
    }
}

fn alpha_comes_in_and_goes_out_on_request(cx: &Context) {
    let four = |code| CvtColor::new(code).channels(4);
    assert_eq!(converted(cx, ColorCode::Rgb2Yuv, &[255_u8, 0, 0, 9], 4), [76, 91, 255]);
    assert_eq!(converted(cx, four(ColorCode::YCrCb2Bgr), &[76_u8, 255, 85], 3), [0, 0, 254, 255]);
    assert_eq!(converted(cx, four(ColorCode::Bgr2Rgb), &[1_u8, 2, 3, 4], 4), [3, 2, 1, 4]);
}

fn halves_are_floats_rounded(cx: &Context) {
    let hsv =
        converted(cx, ColorCode::Bgr2Hsv, &[0.25, 0.5, 0.75].map(f16::from_f32).repeat(20), 3);
    assert_eq!(hsv, [30.0, 2.0 / 3.0, 0.75].map(f16::from_f32).repeat(20));
}

fn a_wild_hue_stays_in_range(cx: &Context) {
    let colours = converted(cx, ColorCode::Hsv2Rgb, &[1e30_f32, 1.0, 1.0, -240.0, 1.0, 1.0], 3);
    assert!(colours.iter().all(|value| (0.0..=1.0).contains(value)), "{colours:?}");
    approx::assert_abs_diff_eq!(colours[3..], [0.0, 1.0, 0.0][..], epsilon = 1e-5);
}

pub(crate) fn any_width_at_any_layout(cx: &Context) {
    check_layouts(cx, &ColorCode::Bgr2Gray.into(), Desc::new(1, 1, 3, Depth::U8), |bgr| {
        let weighed =
            bgr.iter().zip([3735, 19235, 9798]).map(|(&byte, weight)| u32::from(byte) * weight);
        vec![((weighed.sum::<u32>() + (1 << 14)) >> 15) as u8]
    });
}

#[test]
fn refusals_name_what_the_code_needs() {
    let refuses = |conversion: CvtColor, channels, depth, words: &str| {
        let message = conversion.output(Desc::new(4, 4, channels, depth)).unwrap_err().to_string();
        assert!(message.contains(words), "{message}");
    };
    refuses(ColorCode::Rgb2Gray.into(), 1, Depth::U8, "3 or 4 channel(s) for RGB2GRAY");
    refuses(ColorCode::Rgb2Hsv.into(), 3, Depth::U16, "u8 or f16 or f32 values for RGB2HSV");
    refuses(ColorCode::Rgba2MRgba.into(), 3, Depth::U8, "needs 4 channel(s)");
    refuses(
        CvtColor::new(ColorCode::Rgb2Gray).channels(3),
        3,
        Depth::U8,
        "1 output channel(s), not 3",
    );
}

#[test]
fn codes_parse_in_any_spelling_and_a_wrong_one_gets_suggestions() {
    for name in ["COLOR_BGR2YCrCb", "bgr2ycr_cb", " Color_Bgr2YCRCB "] {
        assert_eq!(name.parse(), Ok(ColorCode::Bgr2YCrCb));
    }
    let message = "RGB2GREY".parse::<ColorCode>().unwrap_err().to_string();
    assert!(message.contains("the nearest are RGB2GRAY, "), "{message}");
}
