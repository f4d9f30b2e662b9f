//! `convert`, and through it the per-pixel skeleton.

use radixel::{Context, Convert, Depth, Desc, Element, f16};
use radixel_tests::layouts::{check_layouts, each_pixel, widths};
use radixel_tests::on_both_back_ends;

on_both_back_ends!(
    any_width_at_any_layout,
    floats_round_half_to_even_and_saturate,
    integers_saturate_and_stay_exact,
    halves_round_to_nearest,
    each_channel_has_its_own_scale_and_offset,
    wide_depths_scale_in_f64,
    a_large_image_is_converted_throughout,
    the_scales_must_match_the_channels,
);

fn convert<A: Element, B: Element>(
    cx: &Context,
    values: &[A],
    options: fn(Convert) -> Convert,
) -> Vec<B> {
    // Enough copies for both whole runs and single pixels.
    let image = cx.upload(&values.repeat(7), Desc::new(7 * values.len(), 1, 1, A::DEPTH)).unwrap();
    let result: Vec<B> = image.convert(options(Convert::to(B::DEPTH))).unwrap().download().unwrap();
    let first = result[..values.len()].to_vec();
    assert_eq!(
        bytemuck::cast_slice::<B, u8>(&result),
        bytemuck::cast_slice::<B, u8>(&first.repeat(7))
    );
    first
}

fn plain<A: Element, B: Element>(cx: &Context, values: &[A]) -> Vec<B> {
    convert(cx, values, |convert| convert)
}

pub(crate) fn any_width_at_any_layout(cx: &Context) {
    for width in widths() {
        let check = |convert: Convert, channels, depth, function: fn(&[u8]) -> Vec<u8>| {
            let input = Desc::new(width, 5, channels, depth).with_batch(1 + width % 2);
            check_layouts(cx, &convert.into(), &[input], each_pixel(function));
        };
        for channels in [1, 3, 4] {
            let invert = Convert::to(Depth::U8).scale(-1.0).offset(255.0);
            check(invert, channels, Depth::U8, |bytes| bytes.iter().map(|byte| !byte).collect());
        }
        check(Convert::to(Depth::F32), 3, Depth::U8, |bytes| {
            bytes.iter().flat_map(|&byte| f32::from(byte).to_ne_bytes()).collect()
        });
        check(Convert::to(Depth::I16), 3, Depth::I32, |bytes| {
            let narrow = |value: &[u8; 4]| i32::from_ne_bytes(*value).clamp(-32768, 32767) as i16;
            bytes.as_chunks().0.iter().map(narrow).flat_map(i16::to_ne_bytes).collect()
        });
    }
}

fn floats_round_half_to_even_and_saturate(cx: &Context) {
    let values = [0.5_f32, 1.5, 2.5, -2.5, 254.5, 1e20, f32::NEG_INFINITY, f32::NAN];
    assert_eq!(plain::<_, u8>(cx, &values), [0, 2, 2, 0, 254, 255, 0, 0]);
    assert_eq!(plain::<_, i8>(cx, &values), [0, 2, 2, -2, 127, 127, -128, 0]);
    assert_eq!(plain::<_, u16>(cx, &values), [0, 2, 2, 0, 254, u16::MAX, 0, 0]);
    assert_eq!(plain::<_, i16>(cx, &values), [0, 2, 2, -2, 254, i16::MAX, i16::MIN, 0]);
    assert_eq!(plain::<_, i32>(cx, &values), [0, 2, 2, -2, 254, i32::MAX, i32::MIN, 0]);
    assert_eq!(plain::<_, i64>(cx, &values), [0, 2, 2, -2, 254, i64::MAX, i64::MIN, 0]);
}

fn integers_saturate_and_stay_exact(cx: &Context) {
    let values = [i64::MIN, -1, 16_777_217, i64::MAX - 1];
    assert_eq!(plain::<_, i64>(cx, &values), values);
    assert_eq!(plain::<_, i32>(cx, &values), [i32::MIN, -1, 16_777_217, i32::MAX]);
    assert_eq!(plain::<_, i64>(cx, &[i32::MAX, -16_777_217]), [i64::from(i32::MAX), -16_777_217]);
    assert_eq!(plain::<_, u16>(cx, &[-128_i8, 127]), [0, 127]);
    assert_eq!(plain::<_, i16>(cx, &[65535_u16, 7]), [32767, 7]);
}

fn halves_round_to_nearest(cx: &Context) {
    let halves = plain::<_, f16>(cx, &[2049.0_f32, 2051.0, -0.375, 1e6]);
    assert_eq!(halves, [2048.0, 2052.0, -0.375, f32::INFINITY].map(f16::from_f32));
    assert_eq!(
        convert::<_, i16>(cx, &halves, |convert| convert.scale(4.0)),
        [8192, 8208, -2, i16::MAX]
    );
}

fn each_channel_has_its_own_scale_and_offset(cx: &Context) {
    let image = cx.upload(&[10_u8, 20, 30].repeat(2000), Desc::new(2000, 1, 3, Depth::U8)).unwrap();
    let result =
        image.convert(Convert::to(Depth::F32).scale([0.5, 1.0, -2.0]).offset([1.0, 2.0, 3.0]));
    assert_eq!(result.unwrap().download::<f32>().unwrap(), [6.0, 22.0, -57.0].repeat(2000));
}

fn wide_depths_scale_in_f64(cx: &Context) {
    if cx.device().is_some_and(|device| !device.has_fp64()) {
        return radixel_tests::back_ends::skip("the device has no f64", None);
    }
    assert_eq!(
        convert::<_, i32>(cx, &[1_000_000_001], |convert| convert.scale(2.0)),
        [2_000_000_002]
    );
    assert_eq!(convert::<_, f64>(cx, &[3_u8], |convert| convert.scale(0.1)), [3.0 * 0.1]);
    assert_eq!(plain::<_, u8>(cx, &[2.500_000_000_1_f64, f64::NAN, 3.5]), [3, 0, 4]);
}

/// The last two are more groups than one dimension of a CUDA grid holds.
fn a_large_image_is_converted_throughout(cx: &Context) {
    for (width, height, batch) in [(2501, 203, 1), (1, 600_000, 1), (1, 1, 70_000)] {
        let desc = Desc::new(width, height, 3, Depth::U8).with_batch(batch);
        let values: Vec<u8> = (0..desc.bytes()).map(|i| (i % 251) as u8).collect();
        let floats = cx.upload(&values, desc).unwrap().convert(Convert::to(Depth::F32)).unwrap();
        assert!(
            floats.download::<f32>().unwrap().into_iter().eq(values.into_iter().map(f32::from))
        );
    }
}

fn the_scales_must_match_the_channels(cx: &Context) {
    for scales in [&[][..], &[1.0, 2.0]] {
        let error = cx
            .compile(Convert::to(Depth::F32).scale(scales), [Desc::new(4, 4, 3, Depth::U8)])
            .unwrap_err();
        assert!(
            error.to_string().contains(&format!("each of its {} scales", scales.len())),
            "{error}"
        );
    }
}
