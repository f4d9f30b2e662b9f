//! Transposes of every pixel size and shape.

use radixel::{Context, Depth, Desc, Rotate, Transpose};
use radixel_tests::layouts::{Packed, check_layouts, run_packed};
use radixel_tests::on_both_back_ends;

use crate::color_video::noise;

on_both_back_ends!(quarter_turns_are_opencvs, every_pixel_size_and_shape, any_layout_and_in_place);

fn transposed(inputs: &[Packed]) -> Vec<Vec<u8>> {
    let (desc @ Desc { width, height, batch, .. }, bytes) = &inputs[0];
    let source =
        |i: usize| i / (width * height) * width * height + i % height * width + i / height % width;
    let pixel = |i| &bytes[source(i) * desc.pixel_bytes()..][..desc.pixel_bytes()];
    vec![(0..width * height * batch).flat_map(pixel).copied().collect()]
}

/// Packed sides that are multiples of 4 let whole tiles move as words.
fn every_pixel_size_and_shape(cx: &Context) {
    use Depth::{F32, F64, U8, U16};
    let pixels = [
        (1, U8),
        (2, U8),
        (3, U8),
        (1, F32),
        (3, U16),
        (1, F64),
        (3, F32),
        (4, F32),
        (3, F64),
        (4, F64),
    ];
    let sizes = [(260, 132), (256, 256), (4, 5000), (5000, 4), (1, 70), (131, 3)];
    for (i, (channels, depth)) in pixels.into_iter().enumerate() {
        // To spare builds, OpenCL gives each pixel two of the shapes.
        let is_wanted = |&(j, _): &(usize, _)| cx.device().is_none() || j == 0 || j == 1 + i % 3;
        for (_, (width, height)) in sizes.into_iter().enumerate().filter(is_wanted) {
            let input = [noise(Desc::new(width, height, channels, depth))];
            assert!(
                run_packed(cx, Transpose::new(), &input)[0].1 == transposed(&input)[0],
                "{}",
                input[0].0
            );
        }
    }
}

pub(crate) fn any_layout_and_in_place(cx: &Context) {
    let squares = [21, 1, 129].map(|side| Desc::new(side, side, 1, Depth::U8));
    let others =
        [Desc::new(130, 130, 1, Depth::I32), Desc::new(70, 65, 3, Depth::U8).with_batch(2)];
    for desc in squares.into_iter().chain(others) {
        check_layouts(cx, &Transpose::new().into(), &[desc], transposed);
    }
}

fn quarter_turns_are_opencvs(cx: &Context) {
    let image = cx.upload(&[1_u8, 2, 3, 4, 5, 6], Desc::new(3, 2, 1, Depth::U8)).unwrap();
    for (turn, width, expected) in [
        (Rotate::Clockwise, 2, [4, 1, 5, 2, 6, 3]),
        (Rotate::Half, 3, [6, 5, 4, 3, 2, 1]),
        (Rotate::Counterclockwise, 2, [3, 6, 2, 5, 1, 4]),
    ] {
        let turned = image.apply(turn).unwrap();
        assert_eq!(
            (turned.desc().width, turned.download::<u8>().unwrap()),
            (width, expected.into())
        );
    }
}
