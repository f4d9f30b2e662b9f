//! Column sums and integrals, against plain loops.

use radixel::{ColumnSum, Context, Depth, Desc, Graph, Integral};
use radixel_graph::Operation as _;
use radixel_tests::back_ends::has_f64;
use radixel_tests::layouts::{check_layouts, run_packed};
use radixel_tests::on_both_back_ends;
use radixel_tests::values::{download, noise, run, upload};

on_both_back_ends!(
    column_sums_are_exact_in_any_shape,
    float_column_sums_do_not_drift,
    an_infinity_stays_one,
    integrals_are_exact_in_any_shape,
    a_large_white_image_does_not_wrap,
    any_layout,
);

fn column_sums(values: &[f64], desc: Desc) -> Vec<f64> {
    let (mut sums, row) = (values.to_vec(), desc.width * desc.channels);
    (0..sums.len()).filter(|i| i / row % desc.height > 0).for_each(|i| sums[i] += sums[i - row]);
    sums
}

fn integral(values: &[f64], desc: Desc) -> Vec<f64> {
    let (row, channels) = (desc.width * desc.channels, desc.channels);
    let mut sums = Vec::new();
    for frame in column_sums(values, desc).chunks(row * desc.height) {
        sums.extend(vec![0.0; row + channels]);
        for columns in frame.chunks(row) {
            sums.extend(vec![0.0; channels]);
            columns.iter().for_each(|column| sums.push(sums[sums.len() - channels] + column));
        }
    }
    sums
}

fn column_sums_are_exact_in_any_shape(cx: &Context) {
    let cases = [
        (Desc::new(1, 1, 1, Depth::U8), Depth::I32),
        (Desc::new(37, 300, 3, Depth::I16).with_batch(2), Depth::I32),
        (Desc::new(3, 40_000, 1, Depth::U16), Depth::I64),
        (Desc::new(9000, 3, 2, Depth::I32), Depth::I64),
        (Desc::new(20, 300, 1, Depth::F16), Depth::F32),
        (Desc::new(20, 300, 1, Depth::F64), Depth::F64),
    ];
    for (desc, depth) in cases.into_iter().filter(|case| case.1 != Depth::F64 || has_f64(cx)) {
        let values = noise(desc);
        let sums = upload(cx, &values, desc).column_sum(ColumnSum::new()).unwrap();
        assert_eq!(sums.desc().depth, depth);
        assert!(download(&sums) == column_sums(&values, desc), "{desc}");
    }
}

/// Each limit is 4e-7 of the last sum.
fn float_column_sums_do_not_drift(cx: &Context) {
    let mut random = fastrand::Rng::with_seed(5);
    for (width, height, limit) in
        [(1000, 1000, 0.05), (2000, 2000, 0.1), (4000, 4000, 0.2), (20, 100_000, 5.0)]
    {
        let desc = Desc::new(width, height, 1, Depth::F32);
        let values: Vec<f64> = (0..width * height).map(|_| (256.0 * random.f32()).into()).collect();
        let mut image = upload(cx, &values, desc);
        let result = run(cx, ColumnSum::new(), &[image.view()]);
        let errors =
            result.iter().zip(column_sums(&values, desc)).map(|(got, exact)| (got - exact).abs());
        assert!(errors.into_iter().all(|error| error <= limit), "{desc}");
        cx.compile(ColumnSum::new(), [desc]).unwrap().run_in_place(image.view_mut()).unwrap();
        assert!(download(&image) == result, "{desc} has other bits the second time");
    }
}

fn an_infinity_stays_one(cx: &Context) {
    let desc = Desc::new(20, 1000, 1, Depth::F32);
    let mut values = vec![1.0; 20_000];
    values[105] = f64::INFINITY;
    assert!(
        run(cx, ColumnSum::new(), &[upload(cx, &values, desc).view()])
            == column_sums(&values, desc)
    );
}

fn integrals_are_exact_in_any_shape(cx: &Context) {
    let cases = [
        (Desc::new(1, 1, 1, Depth::U8), Integral::new()),
        (Desc::new(7, 30_000, 3, Depth::U8), Integral::new()),
        (Desc::new(1700, 333, 1, Depth::U8).with_batch(2), Integral::new()),
        (Desc::new(3, 20_000, 2, Depth::I16), Integral::new().depth(Depth::I64)),
        (Desc::new(20_000, 3, 2, Depth::I16), Integral::new().depth(Depth::I64)),
        (Desc::new(301, 40, 4, Depth::F32), Integral::new()),
    ];
    let can_run = |case: &(Desc, _)| case.0.depth != Depth::F32 || has_f64(cx);
    for (desc, operation) in cases.into_iter().filter(can_run) {
        let values = noise(desc);
        assert!(
            run(cx, operation, &[upload(cx, &values, desc).view()]) == integral(&values, desc),
            "{desc}"
        );
    }
}

fn a_large_white_image_does_not_wrap(cx: &Context) {
    let white = cx.upload(&vec![255_u8; 4096 * 2160], Desc::new(4096, 2160, 1, Depth::U8)).unwrap();
    let sums = white.integral(Integral::new()).unwrap().download::<i64>().unwrap();
    assert_eq!(sums.last(), Some(&(255 * 4096 * 2160)));
}

/// The tests above judge the native result of a packed image.
pub(crate) fn any_layout(cx: &Context) {
    let cases: [(Graph, _); 4] = [
        (ColumnSum::new().into(), Desc::new(7, 300, 3, Depth::I16).with_batch(2)),
        (ColumnSum::new().into(), Desc::new(1, 2100, 1, Depth::U8)),
        (Integral::new().into(), Desc::new(150, 35, 3, Depth::U8).with_batch(2)),
        (Integral::new().into(), Desc::new(1, 1, 1, Depth::U8)),
    ];
    for (graph, desc) in cases {
        check_layouts(cx, &graph, &[desc], |inputs| {
            vec![run_packed(&Context::native(), graph.clone(), inputs).remove(0).1]
        });
    }
}

#[test]
fn a_depth_that_could_overflow_is_refused_by_naming_a_wider_one() {
    let bytes = |width, height| Desc::new(width, height, 1, Depth::U8);
    let in_i32 = Integral::new().depth(Depth::I32);
    assert_eq!(Integral::new().outputs(&[bytes(8_421_504, 1)]).unwrap()[0].depth, Depth::I32);
    let refusals = [
        (
            in_i32.outputs(&[bytes(8_421_505, 1)]),
            "the depth i64 for its sums, since i32 could overflow",
        ),
        (in_i32.squared().outputs(&[bytes(200, 200)]), "the depth i64"),
        (in_i32.outputs(&[bytes(2, 2).with_depth(Depth::F32)]), "sums of f32 or f64"),
        (ColumnSum::new().outputs(&[bytes(2, 2).with_depth(Depth::I64)]), "the depth f64"),
        (ColumnSum::new().depth(Depth::U8).outputs(&[bytes(2, 2)]), "not u8"),
        (Integral::new().outputs(&[bytes(usize::MAX, usize::MAX)]), "too large"),
    ];
    for (result, words) in refusals {
        let message = result.unwrap_err().to_string();
        assert!(message.contains(words), "{message}");
    }
}
