//! Comparisons that other tools got wrong, odd formats, and bad input.

use approx::assert_abs_diff_eq;
use radixel::diff::{BuiltIn, Comparison, Differ, Pair, Picture, PixelFormat};
use radixel::{Context, Depth, Desc, Element, Layout, Rect};
use radixel_tests::on_both_back_ends;

use crate::diff_metrics::measure;

on_both_back_ends!(
    unequal_sizes_never_match,
    an_ignored_rectangle_hides_only_itself,
    alpha_and_low_bits_and_one_channel_count,
    perceptual_sees_transparency_and_nothing_under_it,
    black_is_black_however_it_is_stored,
    ssim_is_right_on_small_and_flat_images,
    ssim_sees_a_border_that_is_all_there_is,
    alpha_only_and_rgb565,
    nan_equals_only_nan,
    host_rows_may_be_padded,
    bad_input_is_refused,
);

pub(crate) fn flat<T: Element>(width: usize, height: usize, pixel: &[T]) -> Picture<'static> {
    of(pixel.repeat(width * height), width, pixel.len())
}

fn of<T: Element>(values: Vec<T>, width: usize, channels: usize) -> Picture<'static> {
    let desc = Desc::new(width, values.len() / width / channels, channels, T::DEPTH);
    Picture::from_host(values, desc, Layout::packed(desc)).unwrap()
}

fn count(cx: &Context, metric: BuiltIn, baseline: Picture<'_>, test: Picture<'_>) -> u64 {
    measure(cx, metric, &Pair::new(baseline, test).with_masks()).different_pixels
}

fn unequal_sizes_never_match(cx: &Context) {
    for (baseline, test) in [((1, 1), (106, 106)), ((2, 3), (3, 2))] {
        let pair = Pair::new(flat(baseline.0, baseline.1, &[7_u8]), flat(test.0, test.1, &[7_u8]));
        assert_eq!(
            Differ::new(cx).submit(pair).wait().unwrap(),
            Comparison::SizeMismatch { baseline, test }
        );
    }
}

fn an_ignored_rectangle_hides_only_itself(cx: &Context) {
    let (width, height) = (850, 870);
    let mut test = vec![255_u8; 4 * width * height];
    for (x, y) in [(10, 800), (781, 732), (840, 864), (800, 800)] {
        test[4 * (y * width + x)..][..3].fill(0);
    }
    let pair = Pair::new(flat(width, height, &[255_u8; 4]), of(test, width, 4)).with_masks();
    for &metric in BuiltIn::ALL {
        let found = measure(cx, metric, &pair.clone().ignore(Rect::new(781, 732, 60, 133)));
        assert_eq!(
            (found.different_pixels, found.bounds),
            (1, Some(Rect::new(10, 800, 1, 1))),
            "{metric}"
        );
        assert_eq!(found.compared_pixels, 850 * 870 - 60 * 133);
        let all =
            measure(cx, metric, &pair.clone().ignore(Rect::new(0, 0, usize::MAX, usize::MAX)));
        let perfect = if metric == BuiltIn::PSNR { f64::INFINITY } else { 1.0 };
        assert_eq!(
            (all.score, all.different_pixels, all.compared_pixels),
            (perfect, 0, 0),
            "{metric}"
        );
    }
}

fn alpha_and_low_bits_and_one_channel_count(cx: &Context) {
    for metric in [BuiltIn::EXACT, BuiltIn::PIXELMATCH, BuiltIn::PIXELMATCH_YIQ] {
        for transparent in [[0_u8; 4], [255, 255, 255, 0]] {
            assert_eq!(
                count(cx, metric, flat(8, 8, &[255_u8; 4]), flat(8, 8, &transparent)),
                64,
                "{metric}"
            );
        }
    }
    assert_eq!(count(cx, BuiltIn::EXACT, flat(1, 1, &[0x8000_u16]), flat(1, 1, &[0x80FF_u16])), 1);
    let [a, b] = [0xDD_u8, 0xAA].map(|blue| flat(1, 1, &[0x52, 0x91, blue, 255]));
    assert_eq!(count(cx, BuiltIn::PIXELMATCH, a, b), 1);
}

fn perceptual_sees_transparency_and_nothing_under_it(cx: &Context) {
    let between =
        |a: [u8; 4], b: [u8; 4]| count(cx, BuiltIn::PERCEPTUAL, flat(8, 8, &a), flat(8, 8, &b));
    for level in [0, 119, 255] {
        let with_alpha = |alpha| [level, level, level, alpha];
        assert_eq!(
            [0, 128].map(|alpha| between(with_alpha(255), with_alpha(alpha))),
            [64; 2],
            "{level}"
        );
    }
    assert_eq!(between([255, 0, 0, 0], [0, 0, 255, 0]), 0);
    assert_eq!(between([200, 200, 200, 255], [200, 200, 200, 254]), 0);
}

fn black_is_black_however_it_is_stored(cx: &Context) {
    assert_eq!(count(cx, BuiltIn::EXACT, flat(9, 2, &[0_u8; 3]), flat(9, 2, &[0_u8])), 0);
    let floats = || (0..=u16::MAX).map(|value| f32::from(value) / 65535.0).collect::<Vec<_>>();
    assert_eq!(
        count(cx, BuiltIn::EXACT, of((0..=u16::MAX).collect(), 256, 1), of(floats(), 256, 1)),
        0
    );
    let every_257th = floats().into_iter().step_by(257).collect();
    assert_eq!(
        count(cx, BuiltIn::EXACT, of((0..=u8::MAX).collect(), 16, 1), of(every_257th, 16, 1)),
        0
    );
}

fn ssim_is_right_on_small_and_flat_images(cx: &Context) {
    for (side, a, b) in [(5, 10_u8, 200_u8), (64, 255, 254), (64, 255, 80), (64, 0, 255)] {
        let pair = Pair::new(flat(side, side, &[a]), flat(side, side, &[b])).with_masks();
        let (a, b, c1) = (f64::from(a), f64::from(b), 2.55 * 2.55);
        let expected = (2.0 * a * b + c1) / (a * a + b * b + c1);
        assert_abs_diff_eq!(measure(cx, BuiltIn::SSIM, &pair).score, expected, epsilon = 2e-6);
    }
}

fn ssim_sees_a_border_that_is_all_there_is(cx: &Context) {
    let pair = Pair::new(flat(20, 20, &[0_u8; 4]), flat(20, 20, &[255_u8; 4])).with_masks();
    assert_eq!(measure(cx, BuiltIn::SSIM, &pair.ignore(Rect::new(5, 5, 10, 10))).score, 0.0);
}

fn alpha_only_and_rgb565(cx: &Context) {
    let alpha = |value: u8| flat(12, 12, &[value]).format(PixelFormat::Alpha);
    let found = measure(cx, BuiltIn::EXACT, &Pair::new(alpha(10), alpha(200)));
    assert_eq!((found.different_pixels, found.largest_difference), (144, [0.0, 0.0, 0.0, 190.0]));
    assert_eq!(count(cx, BuiltIn::EXACT, alpha(10), flat(12, 12, &[0_u8, 0, 0, 10])), 0);
    for metric in [BuiltIn::PERCEPTUAL, BuiltIn::SSIM, BuiltIn::PSNR] {
        let as_grey = Pair::new(flat(12, 12, &[10_u8]), flat(12, 12, &[200_u8])).with_masks();
        assert_eq!(
            measure(cx, metric, &Pair::new(alpha(10), alpha(200)).with_masks()),
            measure(cx, metric, &as_grey)
        );
    }

    let packed =
        of(vec![0xF800_u16, 0x07E0, 0x001F, 0x8410, 0x0841], 5, 1).format(PixelFormat::Rgb565);
    let rgb = of(vec![255_u8, 0, 0, 0, 255, 0, 0, 0, 255, 132, 130, 132, 8, 8, 9], 5, 3);
    let found = measure(cx, BuiltIn::EXACT, &Pair::new(packed.clone(), rgb));
    assert_eq!(
        (found.bounds, found.largest_difference),
        (Some(Rect::new(4, 0, 1, 1)), [0.0, 0.0, 1.0, 0.0])
    );
    let bytes = of(vec![0_u8, 0xF8, 0xE0, 0x07, 0x1F, 0, 0x11, 0x84, 0x41, 0x08], 5, 2);
    assert_eq!(count(cx, BuiltIn::EXACT, packed, bytes.format(PixelFormat::Rgb565)), 1);
}

fn nan_equals_only_nan(cx: &Context) {
    let baseline = || of(vec![f32::NAN, f32::INFINITY, 0.0, 0.5, 1e30, f32::NAN], 6, 1);
    let same = of(vec![-f32::NAN, f32::INFINITY, -0.0, 0.5, 1e30, f32::NAN], 6, 1);
    assert_eq!(count(cx, BuiltIn::EXACT, baseline(), same), 0);
    let other = Pair::new(
        baseline(),
        of(vec![1.0, f32::NEG_INFINITY, 0.0, f32::NAN, -1e30, f32::NAN], 6, 1),
    )
    .with_masks();
    for &metric in BuiltIn::ALL {
        let found = measure(cx, metric, &other);
        assert!(found.score.is_finite(), "{metric}");
        assert_eq!(
            (found.different_pixels, found.largest_difference[0]),
            (4, f32::INFINITY),
            "{metric}"
        );
    }
}

fn host_rows_may_be_padded(cx: &Context) {
    let desc = Desc::new(2, 2, 1, Depth::U8);
    let layout = Layout::strided(desc, 5).with_offset(1);
    let on_host = Picture::from_host([9_u8, 1, 2, 9, 9, 9, 3, 4], desc, layout).unwrap();
    let bytes = cx.upload(&[8_u8, 1, 2, 8, 8, 8, 3, 5], Desc::new(8, 1, 1, Depth::U8)).unwrap();
    let pair = Pair::new(on_host, Picture::from_image(bytes, desc, layout).unwrap()).with_masks();
    assert_eq!(measure(cx, BuiltIn::EXACT, &pair).mask.unwrap(), [0, 0, 0, 255]);
}

fn bad_input_is_refused(cx: &Context) {
    let grey = || flat(2, 2, &[0_u8]);
    let refuses = |metric, pair: Pair<'_>, words: &str| {
        let message = Differ::new(cx).metric(metric).compare(&pair).unwrap_err().to_string();
        assert!(message.contains(words), "{message}");
    };
    refuses(BuiltIn::EXACT, Pair::new(grey(), flat(2, 2, &[0_i32])), "u8, u16 or f32");
    refuses(BuiltIn::EXACT, Pair::new(grey().format(PixelFormat::Rgb565), grey()), "RGB565");
    refuses(BuiltIn::EXACT, Pair::new(grey(), grey()).ignore_mask(flat(3, 2, &[0_u8])), "2x2 u8");
    refuses(
        BuiltIn::EXACT,
        Pair::new(grey(), cx.zeros(grey().desc().with_batch(2)).unwrap()),
        "one frame",
    );
    for threshold in [-0.1, 1.5, f64::NAN] {
        refuses(BuiltIn::PIXELMATCH.threshold(threshold), Pair::new(grey(), grey()), "0 to 1");
    }
    let desc = Desc::new(2, 2, 1, Depth::U8);
    assert!(Picture::from_host(vec![0_u8; 3], desc, Layout::packed(desc)).is_err());
    assert!("sim".parse::<BuiltIn>().unwrap_err().to_string().contains("are ssim"));
}
