//! Filters of every kind, depth and border, against the definition.

use radixel::{Border, Context, Depth, Desc, Filter, Graph, Rect};
use radixel_plan::Target;
use radixel_tests::back_ends::{has_f64, opencl_as};
use radixel_tests::filter::{BORDERS, Definition, outer};
use radixel_tests::on_both_back_ends;
use radixel_tests::values::{noise, range, run, upload};

on_both_back_ends!(
    every_kind_follows_the_definition,
    doubles_keep_their_precision,
    a_radius_of_225_is_right
);

const DEPTHS: [Depth; 5] = [Depth::U8, Depth::F32, Depth::U16, Depth::I16, Depth::F16];

/// Of both signs, and summing to about one.
fn random_taps(count: usize) -> Vec<f32> {
    let mut random = fastrand::Rng::with_seed(count as u64);
    (0..count).map(|_| (4.0 * random.f32() - 1.0) / count as f32).collect()
}

/// A filter, its taps and their width, and whether it takes them as an input.
type Kind = (Filter, Vec<f64>, usize, bool);

fn kinds() -> Vec<Kind> {
    let wide = |taps: &[f32]| taps.iter().map(|&tap| f64::from(tap)).collect();
    let full = |taps: &[f32], width| (Filter::filter2d(taps, width), wide(taps), width, false);
    let as_input = |width: usize, height| {
        (Filter::filter2d_of_input(), wide(&random_taps(width * height)), width, true)
    };
    let separable = |width, height| {
        let (row, column) = (random_taps(width), random_taps(height));
        (Filter::sep_filter2d(&row, &column), outer(&row, &column), width, false)
    };
    let mean = |width, height| {
        (
            Filter::box_filter(width, height),
            vec![1.0 / (width * height) as f64; width * height],
            width,
            false,
        )
    };
    let product: Vec<f32> =
        outer(&random_taps(5), &random_taps(4)).iter().map(|&tap| tap as f32).collect();
    vec![
        full(&random_taps(12), 4),
        full(&[0.0, 0.25, 0.0, 0.25, -0.5, 0.25, 0.0, 0.75, 0.0], 3),
        full(&[0.1, 0.2, -0.2, -0.1, 0.3, 0.1, -0.1, -0.3], 4),
        full(&product, 5),
        full(&random_taps(19 * 6), 19),
        full(&[0.5], 1),
        full(&[0.0; 6], 2),
        as_input(3, 2),
        as_input(10, 9),
        separable(6, 3),
        separable(23, 27),
        mean(4, 5),
        mean(37, 6),
        mean(1, 100),
        mean(70, 32),
    ]
}

/// Sizes, borders and views are arguments, so all of this is one program.
fn check(
    cx: &Context,
    (filter, taps, kernel_width, takes_taps): &Kind,
    pixel: Desc,
    depth: Depth,
    turn: usize,
) {
    let kernel = Desc::new(*kernel_width, taps.len() / kernel_width, 1, Depth::F32);
    let taps_image = upload(cx, taps, kernel);
    let anchor =
        [(kernel.width / 2, kernel.height / 2), (0, kernel.height - 1), (kernel.width - 1, 0)]
            [turn % 3];
    let (least, most) = range(pixel.depth);
    let (to_least, to_most) = if depth.is_float() { (f64::MIN, f64::MAX) } else { range(depth) };
    let (scale, delta) =
        (if pixel.depth.is_float() && !depth.is_float() { 100.0 } else { 1.0 }, 0.25);
    let precision = if depth == Depth::F64 { 1e-13 } else { 2e-6 };
    let border_value = [most, least, 0.0, 1.0];

    // The first has tiles that touch no edge.
    let sizes = [(300 / pixel.channels, 70, 1), (1, 1, 1), (2, 3, 2), (37, 2, 1), (5, 9, 1)];
    for (i, (width, height, batch)) in sizes.into_iter().enumerate() {
        let desc = pixel.with_size(width, height).with_batch(batch);
        let values = noise(desc);
        let image = upload(cx, &values, desc);
        for &border in &BORDERS[if i == 0 { turn % 5..turn % 5 + 1 } else { 0..5 }] {
            let filter =
                filter.clone().anchor(anchor.0, anchor.1).scale(scale).offset(delta).depth(depth);
            let filter = filter.border_value(&border_value[..pixel.channels]).border(border);
            let definition = Definition {
                anchor,
                border_value,
                ..Definition::new(taps.clone(), kernel.width, border)
            };
            let whole = Rect::new(0, 0, width, height);
            let rect = if i == 4 { Rect::new(1, 2, 3, 6) } else { whole };
            let inputs = [image.view().crop(rect).unwrap(), taps_image.view()];
            let result = run(cx, filter, &inputs[..1 + usize::from(*takes_taps)]);
            for (j, (got, sum)) in
                result.into_iter().zip(definition.sums(&values, desc, rect)).enumerate()
            {
                let exact = (sum * scale + delta).clamp(to_least, to_most);
                let rounding = match depth {
                    Depth::F32 | Depth::F64 => 0.0,
                    Depth::F16 => exact.abs() / 2048.0,
                    _ => 0.5,
                };
                let limit = rounding + precision * scale * (most - least);
                assert!(
                    (got - exact).abs() <= limit,
                    "{kernel} on {desc} to {depth}, {border:?}, value {j}: {got}, not {exact}"
                );
            }
        }
    }
}

/// To spare builds, OpenCL gives each kind two of the depths.
fn every_kind_follows_the_definition(cx: &Context) {
    for (i, kind) in kinds().iter().enumerate() {
        for turn in i..i + if cx.device().is_some() { 2 } else { 10 } {
            let pixel = Desc::new(1, 1, 1 + turn % 4, DEPTHS[turn % 5]);
            let other = [Depth::F32, Depth::U8, Depth::I32, Depth::U16][i % 4];
            check(cx, kind, pixel, if (turn - i) % 2 == 0 { pixel.depth } else { other }, turn);
        }
    }
}

/// On OpenCL: unrolled taps, an input's in chunks, two passes, and a box.
fn doubles_keep_their_precision(cx: &Context) {
    if !has_f64(cx) {
        return;
    }
    for (i, kind) in kinds()
        .iter()
        .enumerate()
        .filter(|(i, _)| cx.device().is_none() || [0, 8, 10, 14].contains(i))
    {
        let pixel = Desc::new(1, 1, 1 + i % 4, if i % 4 == 0 { Depth::U8 } else { Depth::F64 });
        check(cx, kind, pixel, Depth::F64, i);
    }
}

#[test]
fn the_widest_tiles_fit_the_portable_target() {
    let Some(cx) = opencl_as(Target::portable()) else { return };
    let taps = random_taps(21);
    let kind = (Filter::sep_filter2d(&taps, &taps), outer(&taps, &taps), 21, false);
    check(&cx, &kind, Desc::new(1, 1, 4, Depth::U8), Depth::U8, 0);

    for [width, height] in [[15, 15], [21, 21], [25, 3], [3, 25], [9, 9], [99, 99]] {
        let (row, column) = (random_taps(width), random_taps(height));
        let full = Filter::filter2d(&random_taps(width * height), width);
        for filter in [full, Filter::sep_filter2d(&row, &column), Filter::box_filter(width, height)]
        {
            Graph::from(filter)
                .plan(&[Desc::new(300, 200, 4, Depth::F64)], &Target::portable_f64())
                .unwrap();
        }
    }
}

fn a_radius_of_225_is_right(cx: &Context) {
    let (desc, taps) = (Desc::new(500, 470, 1, Depth::F32), random_taps(451));
    let (values, whole) = (noise(desc), Rect::new(0, 0, 500, 470));
    let image = upload(cx, &values, desc);
    let ones = [1.0 / 451.0; 451];
    for (filter, taps) in
        [(Filter::sep_filter2d(&taps, &taps), &taps[..]), (Filter::box_filter(451, 451), &ones)]
    {
        let along = |width, values| {
            Definition::new(outer(taps, &[1.0]), width, Border::Reflect101)
                .sums(values, desc, whole)
        };
        let rows = along(451, &values);
        let result = run(cx, filter, &[image.view()]);
        approx::assert_abs_diff_eq!(result[..], along(1, &rows)[..], epsilon = 1e-6);
    }
}
