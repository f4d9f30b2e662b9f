//! Edges, components and distances, against their definitions. The Python tests hold them to OpenCV.

use radixel::*;
use radixel_tests::back_ends::opencl;
use radixel_tests::on_both_back_ends;
use radixel_tests::values::{assert_as_natively, download, noise, run, upload};

use crate::errors::assert_says;

on_both_back_ends!(
    labels_are_those_of_a_flood,
    small_objects_go_and_holes_fill,
    labels_are_measured,
    distances_are_the_least_of_all,
    hysteresis_follows_a_spiral_to_its_end
);

fn speckles(desc: Desc, share: f64) -> Vec<f64> {
    noise(desc)
        .iter()
        .map(|&value| if value < 256.0 * share { value.max(1.0) } else { 0.0 })
        .collect()
}

/// One line that winds inwards from the top left corner, with a gap of a pixel.
fn spiral(side: usize) -> Vec<f64> {
    let is_set = |x: usize, y: usize| {
        let ring = x.min(y).min(side - 1 - x).min(side - 1 - y);
        ring.is_multiple_of(2) != (x == ring && y == ring + 1)
    };
    (0..side * side).map(|index| is_set(index % side, index / side).into()).collect()
}

/// Rows of several words and of less than one, and the masks that are hardest on a union-find.
fn masks() -> Vec<(Desc, Vec<f64>)> {
    let plane = |width, height| Desc::new(width, height, 1, Depth::U8);
    let speckled = [
        (plane(131, 67), 0.42),
        (plane(64, 90).with_batch(2), 0.6),
        (plane(200, 1), 0.5),
        (plane(1, 9), 0.5),
    ];
    let chessboard = (0..65 * 9).map(|index| f64::from(index % 2)).collect();
    let made = [
        (plane(71, 71), spiral(71)),
        (plane(65, 9), chessboard),
        (plane(33, 3), vec![7.0; 99]),
        (plane(5, 4), vec![0.0; 20]),
    ];
    speckled.map(|(desc, share)| (desc, speckles(desc, share))).into_iter().chain(made).collect()
}

/// The pixels of each region of one frame, in raster order of their first.
fn flood(is_set: &[bool], width: usize, connectivity: Connectivity) -> Vec<Vec<usize>> {
    let (mut is_left, mut regions) = (is_set.to_vec(), Vec::new());
    for first in 0..is_set.len() {
        let (mut region, mut waiting) = (Vec::new(), vec![first]);
        while let Some(at) = waiting.pop() {
            if !std::mem::take(&mut is_left[at]) {
                continue;
            }
            region.push(at);
            for (across, down) in (0..9).map(|index| (index % 3 - 1, index / 3 - 1)) {
                let (x, y) = (
                    (at % width).wrapping_add_signed(across),
                    (at / width).wrapping_add_signed(down),
                );
                if x < width
                    && y < is_set.len() / width
                    && (connectivity == Connectivity::Eight || across * down == 0)
                {
                    waiting.push(y * width + x);
                }
            }
        }
        regions.extend((!region.is_empty()).then_some(region));
    }
    regions
}

fn by_frames(desc: Desc, values: &[f64], result_of: impl Fn(&[bool]) -> Vec<f64>) -> Vec<f64> {
    let is_set: Vec<_> = values.iter().map(|&value| value != 0.0).collect();
    is_set.chunks(desc.width * desc.height).flat_map(result_of).collect()
}

pub(crate) fn labels_are_those_of_a_flood(cx: &Context) {
    use Connectivity::*;
    let kinds = [
        (Label::new(Four), Four, 1),
        (Label::new(Eight), Eight, 2),
        (Label::new(Eight).in_raster_order(), Eight, 1),
    ];
    for (components, connectivity, block) in &kinds[..if cx.device().is_some() { 2 } else { 3 }] {
        for (desc @ Desc { width, height, .. }, values) in masks() {
            let expected = by_frames(desc, &values, |is_set| {
                let (mut regions, mut labels) =
                    (flood(is_set, width, *connectivity), vec![0.0; is_set.len()]);
                regions.sort_by_key(|region| {
                    region.iter().map(|at| (at / width / block, at % width / block)).min()
                });
                regions.iter().zip(1..).for_each(|(region, label)| {
                    region.iter().for_each(|&at| labels[at] = label.into())
                });
                labels
            });
            let outputs = cx.apply(*components, [&upload(cx, &values, desc)]).unwrap();
            assert!(download(&outputs[0]) == expected, "{components:?} of {desc}");
            let lasts = expected
                .chunks(width * height)
                .map(|frame| frame.iter().copied().fold(0.0, f64::max));
            assert_eq!(download(&outputs[1]), Vec::from_iter(lasts));
        }
    }
}

pub(crate) fn small_objects_go_and_holes_fill(cx: &Context) {
    for (desc @ Desc { width, height, .. }, values) in masks() {
        let without =
            |is_set: &[bool], connectivity, goes: &dyn Fn(&[usize]) -> bool, start: &[bool]| {
                let mut result: Vec<_> = start.iter().map(|&own| 255.0 * f64::from(own)).collect();
                flood(is_set, width, connectivity)
                    .iter()
                    .filter(|region| goes(region))
                    .flatten()
                    .for_each(|&at| result[at] = 0.0);
                result
            };
        let large = by_frames(desc, &values, |is_set| {
            without(is_set, Connectivity::Eight, &|region| region.len() < 5, is_set)
        });
        let is_at_edge = |at: &usize| {
            [0, width - 1].contains(&(at % width)) || [0, height - 1].contains(&(at / width))
        };
        let filled = by_frames(desc, &values, |is_set| {
            let is_zero: Vec<_> = is_set.iter().map(|own| !own).collect();
            without(
                &is_zero,
                Connectivity::Four,
                &|region| region.iter().any(is_at_edge),
                &vec![true; is_set.len()],
            )
        });
        let mask = upload(cx, &values, desc);
        assert!(
            run(cx, RemoveSmall::below(5, Connectivity::Eight), &[mask.view()]) == large,
            "{desc}"
        );
        assert!(run(cx, FillHoles::of(Connectivity::Eight), &[mask.view()]) == filled, "{desc}");
    }
}

/// Labels meet in a group's slots, some lie beyond the table, and the first one's sum passes 32 bits.
pub(crate) fn labels_are_measured(cx: &Context) {
    let (desc, last) = (Desc::new(300, 400, 1, Depth::U16), 300);
    let values: Vec<_> = noise(desc).iter().map(|value| value.max(50_000.0)).collect();
    let label_of =
        |(at, own): (usize, &f64)| if at / 300 > 40 { 0.0 } else { (own % 310.0 - 2.0).floor() };
    let labels: Vec<_> = noise(desc)
        .iter()
        .enumerate()
        .map(label_of)
        .map(|own| if own == 7.0 { 8.0 } else { own })
        .collect();
    let none = f64::from(i32::MAX);
    let mut expected = vec![[0.0, none, 0.0, 0.0, none, 0.0, 0.0, none, 0.0, 0.0]; last + 1];
    for (at, &label) in
        labels.iter().enumerate().filter(|&(_, label)| (0.0..=last as f64).contains(label))
    {
        let [area, figures @ ..] = &mut expected[label as usize];
        *area += 1.0;
        for (all, own) in figures.as_chunks_mut().0.iter_mut().zip([
            (at % 300) as f64,
            (at / 300) as f64,
            values[at],
        ]) {
            let [least, most, sum] = *all;
            *all = [least.min(own), most.max(own), sum + own];
        }
    }
    assert!(expected[0][9] > u32::MAX.into());
    let inputs = [upload(cx, &labels, desc.with_depth(Depth::I32)), upload(cx, &values, desc)];
    assert!(
        run(cx, MeasureLabels::up_to(last).with_values(), &inputs.each_ref().map(Image::view))
            == expected.as_flattened()
    );
}

pub(crate) fn distances_are_the_least_of_all(cx: &Context) {
    type Norm = fn(f64, f64) -> f64;
    let metrics: [(_, Norm); 5] = [
        (Distance::Euclidean, f64::hypot),
        (Distance::Manhattan, |long, short| long + short),
        (Distance::Chessboard, |long, _| long),
        (Distance::Chamfer3, |long, short| 0.955 * (long - short) + 1.3693 * short),
        (Distance::Chamfer5, |long, short| {
            (long + 0.1969 * short).max(0.7969 * long + 0.6031 * short)
        }),
    ];
    for ([width, height, frames], share) in [
        ([300, 21, 1], 0.995),
        ([33, 40, 2], 0.9),
        ([1, 9, 1], 0.7),
        ([64, 1, 1], 0.9),
        ([5, 4, 1], 1.0),
    ] {
        let desc = Desc::new(width, height, 1, Depth::U8).with_batch(frames);
        let values = speckles(desc, share);
        for (metric, norm) in metrics {
            let expected = by_frames(desc, &values, |is_set| {
                let zeros: Vec<_> = (0..is_set.len()).filter(|&at| !is_set[at]).collect();
                let between = |a: usize, b: usize| {
                    let [x, y] = [(a % width).abs_diff(b % width), (a / width).abs_diff(b / width)]
                        .map(|own| own as f64);
                    norm(x.max(y), x.min(y))
                };
                (0..is_set.len())
                    .map(|at| zeros.iter().map(|&zero| between(at, zero)).fold(65535.0, f64::min))
                    .collect()
            });
            let got = run(cx, metric, &[upload(cx, &values, desc).view()]);
            assert!(
                got.iter().zip(expected).all(|(got, own)| (got - own).abs() <= 1e-5 * own),
                "{metric:?} of {desc}"
            );
        }
    }
}

/// Each pixel of the spiral is a weak ridge, and its outer end alone is strong.
pub(crate) fn hysteresis_follows_a_spiral_to_its_end(cx: &Context) {
    let side = if cx.device().is_some() { 101 } else { 1001 };
    let (desc, line) = (Desc::new(side, side, 1, Depth::I16), spiral(side));
    // Across the line, or diagonal where it turns.
    let is_set = |at: usize| line.get(at) == Some(&1.0);
    let (mut across, mut down) = (vec![0.0; line.len()], vec![0.0; line.len()]);
    for at in (0..line.len()).filter(|&at| is_set(at)) {
        let is_upright = is_set(at + side) || is_set(at.wrapping_sub(side));
        let is_level =
            (at % side > 0 && is_set(at - 1)) || (at % side < side - 1 && is_set(at + 1));
        (across[at], down[at]) = if is_upright && is_level {
            (10.0, 10.0)
        } else if is_upright {
            (20.0, 0.0)
        } else {
            (0.0, 20.0)
        };
    }
    let edges = |high| {
        run(
            cx,
            Canny::new(10.0, high).of_gradients(),
            &[upload(cx, &across, desc).view(), upload(cx, &down, desc).view()],
        )
    };
    let (ridges, none) = (edges(10.0), edges(30.0));
    assert!(
        ridges.iter().filter(|&&own| own > 0.0).count() > side * side * 2 / 5
            && none.iter().all(|&own| own == 0.0)
    );
    down[0] = 40.0;
    assert!(
        run(
            cx,
            Canny::new(10.0, 30.0).of_gradients(),
            &[upload(cx, &across, desc).view(), upload(cx, &down, desc).view()]
        ) == ridges
    );
}

#[test]
fn kernels_give_the_native_results() {
    let Some(cx) = opencl() else { return };
    let plane = Desc::new(75, 41, 1, Depth::U8);
    assert_as_natively(&cx, Canny::new(300.0, 700.0), &[(plane.with_batch(2), None)]);
    // Few seeds, so that edges wind on through many tiles.
    let (large, rare) = (plane.with_size(200, 150), Canny::new(100.0, 900.0).euclidean());
    assert_as_natively(&cx, rare, &[(large, None)]);
    assert_as_natively(
        &cx,
        Canny::new(2e4, 1e5).aperture(7).euclidean(),
        &[(plane.with_channels(3), None)],
    );
    let bright = Graph::from(Threshold::binary(140.0, 1.0));
    assert_as_natively(
        &cx,
        bright.then(Label::new(Connectivity::Eight).in_raster_order()),
        &[(plane, None)],
    );
}

#[test]
fn the_table_grows_to_hold_every_object() {
    let desc = Desc::new(101, 99, 1, Depth::U8).with_batch(2);
    let chessboard: Vec<u8> = (0..desc.bytes()).map(|index| index as u8 % 2).collect();
    let mask = Context::native().upload(&chessboard, desc).unwrap();
    let (_, objects) = mask.objects(Label::new(Connectivity::Four)).unwrap();
    let last = objects[objects.len() - 1];
    assert_eq!((objects.len(), last.frame, last.label, last.area), (9999, 1, 5000, 1));
    assert_eq!((last.bounds, last.centroid), (Rect::new(100, 98, 1, 1), [100.0, 98.0]));
}

#[test]
fn bad_inputs_are_named() {
    let plane = Desc::new(8, 8, 1, Depth::U8);
    let error = |graph: Graph, input: Desc| graph.outputs(&[input]).map_err(Error::from);
    assert_says(
        error(Label::new(Connectivity::Four).into(), plane.with_channels(3)),
        "one channel of u8",
    );
    assert_says(
        error(FillHoles::of(Connectivity::Four).into(), plane.with_size(1, 1 << 26)),
        "at most 1073741824 pixels",
    );
    assert_says(error(MeasureLabels::up_to(3).into(), plane), "i32");
    assert_says(error(Canny::new(1.0, 2.0).aperture(4).into(), plane), "3, 5 or 7");
}
