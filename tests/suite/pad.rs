//! Borders around an image.

use radixel::{Border, ColorCode, Context, Depth, Desc, Filter, Graph, Pad};
use radixel_tests::filter::BORDERS;
use radixel_tests::graphs::Recipe;
use radixel_tests::on_both_back_ends;
use radixel_tests::values::{run, upload};

on_both_back_ends!(
    each_border_is_opencvs,
    a_constant_is_rounded_and_saturated,
    it_fuses_on_both_sides
);

/// The margins are longer than the image, so reflections repeat.
fn each_border_is_opencvs(cx: &Context) {
    // From `copyMakeBorder([[1, 2, 3]], 0, 0, 5, 4, border)`.
    for (border, expected) in [
        (Border::Constant, [0, 0, 0, 0, 0, 1, 2, 3, 0, 0, 0, 0]),
        (Border::Replicate, [1, 1, 1, 1, 1, 1, 2, 3, 3, 3, 3, 3]),
        (Border::Reflect, [2, 3, 3, 2, 1, 1, 2, 3, 3, 2, 1, 1]),
        (Border::Reflect101, [2, 1, 2, 3, 2, 1, 2, 3, 2, 1, 2, 3]),
        (Border::Wrap, [2, 3, 1, 2, 3, 1, 2, 3, 1, 2, 3, 1]),
    ] {
        for (pad, size) in [(Pad::by(0, 0, 5, 4), (3, 1)), (Pad::by(5, 4, 0, 0), (1, 3))] {
            let line = upload(cx, &[1.0, 2.0, 3.0], Desc::new(size.0, size.1, 1, Depth::U8));
            assert_eq!(
                run(cx, pad.border(border), &[line.view()]),
                expected.map(f64::from),
                "{border:?}"
            );
        }
    }
}

fn a_constant_is_rounded_and_saturated(cx: &Context) {
    let pad = Pad::by(1, 0, 0, 1).border_value([2.5, 4e4, -7.0]);
    for (depth, fill) in [(Depth::U8, [2.0, 255.0, 0.0]), (Depth::F16, [2.5, 4e4, -7.0])] {
        let pixel = upload(cx, &[1.0; 3], Desc::new(1, 1, 3, depth));
        assert_eq!(run(cx, pad.clone(), &[pixel.view()]), [fill, fill, [1.0; 3], fill].concat());
    }
}

fn it_fuses_on_both_sides(cx: &Context) {
    for border in BORDERS {
        let pad = Pad::by(3, 70, 40, 2).border(border);
        let stages = [ColorCode::Rgb2Gray.into(), pad.into(), Filter::box_filter(3, 3).into()];
        Recipe::chain(Desc::new(37, 50, 3, Depth::U8).with_batch(2), stages).check(cx);
    }
}

#[test]
fn refusals_name_the_cause() {
    let image = Desc::new(4, 4, 3, Depth::U8);
    for (pad, words) in [
        (Pad::by(usize::MAX, 1, 0, 0), "at most"),
        (Pad::by(1, 1, 1, 1).border_value([1.0, 2.0]), "2 border values"),
    ] {
        let message = Graph::from(pad).outputs(&[image]).unwrap_err().to_string();
        assert!(message.contains(words), "{message}");
    }
}
