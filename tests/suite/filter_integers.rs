//! The quicker ways to filter integers, each of which must give just the plain way's results.

use radixel::{Border, ColorCode, Context, Depth, Desc, Filter, Graph, Rect};
use radixel_ops::filter::Filtering;
use radixel_plan::Target;
use radixel_tests::back_ends::opencl_as;
use radixel_tests::filter::{BORDERS, Definition};
use radixel_tests::values::{assert_as_natively, noise, range, run, upload};

#[test]
fn dot_products_give_the_native_results() {
    let Some(cx) = opencl_as(Target::nvidia_sm90()) else { return };
    let signed =
        [1.0, -128.0, 0.0, 127.0, 0.0, 0.0, 0.0, 0.0, 5.0, 6.0, -7.0, 8.0, 1.0, -128.0, 0.0, 127.0];
    let cases: [(Graph, _); 4] = [
        (Filter::gaussian_blur(7, 5, 1.3, 0.0).into(), 3),
        (
            Filter::filter2d(&signed, 4)
                .depth(Depth::I32)
                .border_value(200.0)
                .border(Border::Constant)
                .into(),
            1,
        ),
        (Filter::sep_filter2d(&[255.0, 0.0, 3.0], &[0.5, 0.25]).scale(1.0 / 256.0).into(), 2),
        (Graph::from(ColorCode::Rgb2Gray).then(Filter::sobel(1, 0, 3)), 3),
    ];
    for (graph, channels) in cases {
        // The first has tiles that touch no edge.
        for (width, height) in [(400 / channels, 140), (1, 1), (37, 2)] {
            let desc = Desc::new(width, height, channels, Depth::U8);
            let plan = graph.plan(&[desc], &Target::nvidia_sm90()).unwrap();
            assert!(
                plan.programs.iter().any(|program| program.source.contains("dp4a")),
                "{graph:?}"
            );
            let values = noise(desc);
            let [got, expected] = [&cx, &Context::native()]
                .map(|cx| run(cx, graph.clone(), &[upload(cx, &values, desc).view()]));
            assert!(got == expected, "{graph:?} on {desc}");
        }
        assert_as_natively(&cx, graph, &[(Desc::new(150, 20, channels, Depth::U8), None)]);
    }
}

#[test]
fn a_sliding_box_is_the_rounded_exact_mean() {
    let cx = Context::native();
    for (i, (across, down)) in [(12, 11), (24, 1), (1, 30), (31, 64)].into_iter().enumerate() {
        // It is cut into tiles both ways.
        let desc = Desc::new(
            2100 / (i + 1),
            140,
            i + 1,
            [Depth::U8, Depth::I16, Depth::U16, Depth::U8][i],
        );
        let (image, scale) = (upload(&cx, &noise(desc), desc), 1.0 / (across * down) as f32);
        let sums = Filter::sep_filter2d(&vec![1.0; across], &vec![1.0; down]).depth(Depth::F64);
        let expected = run(&cx, sums.border(BORDERS[i]), &[image.view()]);
        let got = run(&cx, Filter::box_filter(across, down).border(BORDERS[i]), &[image.view()]);
        let mean = |sum: &f64| f64::from((*sum as f32 * scale).round_ties_even());
        assert!(got.into_iter().eq(expected.iter().map(mean)), "{across}x{down} on {desc}");
    }
}

#[test]
fn a_large_kernel_goes_by_fft_and_gives_each_tile_the_same_results() {
    let (cx, side) = (Context::native(), 33);
    // With two levels, the first makes a tie of many sums.
    let dyadic: Vec<_> =
        (0..side * side).map(|i| f64::from(1 + u8::from(i % 7 == 0)) / 2048.0).collect();
    let awkward: Vec<_> =
        (0..side * side).map(|i| (i * i % 101) as f64 / 40_000.0 - 4e-4).collect();
    for (taps, desc) in
        [(dyadic, Desc::new(150, 130, 3, Depth::U8)), (awkward, Desc::new(190, 160, 1, Depth::U16))]
    {
        let middle = (range(desc.depth).1 + 1.0) / 2.0;
        let values: Vec<_> =
            noise(desc).iter().map(|value| (value / middle).floor() * middle).collect();
        let (filter, image) = (Filter::filter2d_f64(&taps, side), upload(&cx, &values, desc));
        let goes_by_fft =
            |desc| Filtering::of(&filter, &[desc]).unwrap().with_exact_sums().by_fft().is_some();
        let whole = run(&cx, filter.clone(), &[image.view()]);
        let sums = Definition::new(taps.clone(), side, Border::Reflect101).sums(
            &values,
            desc,
            Rect::new(0, 0, desc.width, desc.height),
        );
        for (got, sum) in whole.iter().zip(sums) {
            match desc.depth {
                Depth::U8 => assert_eq!(*got, sum.round_ties_even()),
                _ => assert!((got - sum.max(0.0)).abs() <= 0.52, "{got} is not {sum}"),
            }
        }
        for (rect, is_by_fft) in
            [(Rect::new(40, 3, 100, 120), true), (Rect::new(7, 60, 3, 2), false)]
        {
            let view = image.view().crop(rect).unwrap();
            assert_eq!([goes_by_fft(desc), goes_by_fft(view.desc())], [true, is_by_fft]);
            let rows = whole.chunks(desc.width * desc.channels).skip(rect.y).take(rect.height);
            let part =
                rows.flat_map(|row| &row[rect.x * desc.channels..][..rect.width * desc.channels]);
            assert!(run(&cx, filter.clone(), &[view]).iter().eq(part), "{rect:?} of {desc}");
        }
    }
}
