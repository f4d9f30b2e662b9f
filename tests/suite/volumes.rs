//! Operations on volumes, against their definitions. The Python tests hold them to scipy and scikit-image.

use std::f64::consts::PI;

use num_complex::Complex64;
use radixel::*;
use radixel_plan::Target;
use radixel_tests::filter::inside;
use radixel_tests::on_both_back_ends;
use radixel_tests::values::{noise, upload};
use radixel_tests::volume::{Volume, assert_near, result_of};

use crate::errors::assert_says;

on_both_back_ends!(
    transforms_run_along_any_axes,
    cosines_and_sines_are_of_every_type,
    convolutions_are_direct_sums,
    deconvolution_is_its_iteration,
    filters_are_separable,
    projections_fold_the_frames,
    a_shift_is_found_along_three_axes
);

fn floats([width, height, frames]: [usize; 3]) -> Desc {
    Desc::new(width, height, 1, Depth::F32).with_batch(frames)
}

/// Each case costs a device several builds, so it takes only the first so many.
fn cases<T, const N: usize>(
    cx: &Context,
    all: [T; N],
    on_a_device: usize,
) -> impl Iterator<Item = T> {
    let is_quick = cx.device().is_none_or(|device| device.kind().is_gpu());
    all.into_iter().take(if is_quick { N } else { on_a_device })
}

pub(crate) fn transforms_run_along_any_axes(cx: &Context) {
    type Choice = fn(Dft) -> Dft;
    let all: [(Choice, &[usize], [usize; 3], usize); 15] = [
        (Dft::volume, &[0, 1, 2], [64, 12, 5], 2),
        (Dft::volume, &[0, 1, 2], [10, 6, 12], 1),
        (Dft::depthwise, &[2], [5, 3, 37], 2),
        (Dft::depthwise, &[2], [5, 3, 12], 1),
        (Dft::volume, &[0, 1, 2], [20, 18, 64], 2),
        (Dft::volume, &[0, 1, 2], [90, 70, 36], 2),
        (Dft::volume, &[0, 1, 2], [128, 64, 2], 2),
        (Dft::volume, &[0, 1, 2], [7, 5, 3], 1),
        (Dft::volume, &[0, 1, 2], [6, 1, 5], 1),
        (Dft::volume, &[0, 1, 2], [1, 6, 5], 2),
        (Dft::volume, &[0, 1, 2], [6, 4, 1], 1),
        (|dft| dft.rows().volume(), &[0, 2], [8, 3, 9], 1),
        (|dft| dft.columns().volume(), &[1, 2], [3, 8, 9], 1),
        (Dft::depthwise, &[2], [3, 2, 9], 1),
        (Dft::depthwise, &[2], [3, 2, 5000], 2),
    ];
    for (choose, axes, sides, channels) in cases(cx, all, 4) {
        let (desc, length) = (floats(sides).with_channels(channels), sides[axes[0]]);
        let (mut forward, mut inverse) = (choose(Dft::forward()), choose(Dft::inverse().scaled()));
        if channels == 1 {
            let with_length = [Dft::width, Dft::height, Dft::batch][axes[0]];
            (forward, inverse) =
                (forward.half_spectrum(), with_length(inverse.half_spectrum(), length));
        }
        let values = noise(desc);
        let bins =
            |axis| if channels == 1 && axis == axes[0] { length / 2 + 1 } else { sides[axis] };
        let expected =
            axes.iter().fold(Volume::new(desc, &values), |own, &axis| own.dft(axis, bins(axis)));
        assert_near(
            &result_of(cx, forward, &[(desc, &values)]),
            &expected.parts(2),
            4e-7,
            (forward, sides),
        );
        let spectrum = (floats(expected.sides).with_channels(2), &expected.parts(2)[..]);
        assert_near(&result_of(cx, inverse, &[spectrum]), &values, 4e-7, (inverse, sides));
    }
}

#[test]
fn a_small_complex_volume_takes_two_launches() {
    let launches = |sides, target| {
        let plan =
            Graph::from(Dft::forward().volume()).plan(&[floats(sides).with_channels(2)], &target);
        plan.unwrap().launches.len()
    };
    assert_eq!(launches([64, 12, 5], Target::portable()), 2);
    assert_eq!([256, 512].map(|side| launches([side; 3], Target::nvidia_sm90())), [2, 3]);
}

#[test]
fn a_real_volume_has_a_whole_spectrum_at_any_depth() {
    for (depth, limit) in [(Depth::F16, 1e-3), (Depth::F64, 1e-14)] {
        let (cx, desc) = (Context::native(), floats([6, 5, 4]).with_depth(depth));
        let values = noise(desc);
        let bins = (0..3)
            .fold(Volume::new(desc, &values), |own, axis| own.dft(axis, own.sides[axis]))
            .parts(2);
        assert_near(
            &result_of(&cx, Dft::forward().volume(), &[(desc, &values)]),
            &bins,
            limit,
            depth,
        );
        let inverse = Dft::inverse().volume().scaled().real_output();
        assert_near(
            &result_of(&cx, inverse, &[(desc.with_channels(2), &bins)]),
            &values,
            limit,
            depth,
        );
    }
}

/// Of the orthonormal transform of that type and length.
fn basis(is_sine: bool, number: usize, length: usize) -> impl Fn(usize, usize) -> Complex64 {
    move |k, n| {
        let [k, n] = if number == 3 { [n, k] } else { [k, n] };
        let halved = |i, ends: &[usize]| if ends.contains(&i) { 0.5_f64.sqrt() } else { 1.0 };
        let (last, [a, b, size]) = (length - 1, [k, n, length].map(|own| own as f64));
        let (angle, period, weight) = match (number, is_sine) {
            (1, false) => (a * b, size - 1.0, halved(k, &[0, last]) * halved(n, &[0, last])),
            (1, true) => ((a + 1.0) * (b + 1.0), size + 1.0, 1.0),
            (4, _) => ((a + 0.5) * (b + 0.5), size, 1.0),
            (_, false) => (a * (b + 0.5), size, halved(k, &[0])),
            (_, true) => ((a + 1.0) * (b + 0.5), size, halved(k, &[last])),
        };
        let wave = if is_sine { f64::sin } else { f64::cos };
        (weight * (2.0 / period).sqrt() * wave(PI * angle / period)).into()
    }
}

pub(crate) fn cosines_and_sines_are_of_every_type(cx: &Context) {
    let all = [
        (true, 1),
        (false, 4),
        (false, 1),
        (false, 2),
        (false, 3),
        (true, 2),
        (true, 3),
        (true, 4),
    ];
    for (is_sine, number) in cases(cx, all, 2) {
        let (sides, desc) = ([7, 4, 3], floats([7, 4, 3]));
        let values = noise(desc);
        let along = |own: Volume, axis: usize| {
            own.along(axis, sides[axis], basis(is_sine, number, sides[axis]))
        };
        let expected = (0..3).fold(Volume::new(desc, &values), along).parts(1);
        let [forward, inverse]: [Graph; 2] = match is_sine {
            true => [Dst::forward(), Dst::inverse()].map(|own| own.of_type(number).volume().into()),
            false => {
                [Dct::forward(), Dct::inverse()].map(|own| own.of_type(number).volume().into())
            }
        };
        assert_near(
            &result_of(cx, forward, &[(desc, &values)]),
            &expected,
            4e-7,
            (is_sine, number),
        );
        assert_near(
            &result_of(cx, inverse, &[(desc, &expected)]),
            &values,
            4e-7,
            (is_sine, number),
        );
    }
}

pub(crate) fn convolutions_are_direct_sums(cx: &Context) {
    use ConvolveMode::*;
    let all = [
        (Full, [9, 6, 4], [3, 4, 5]),
        (Same, [9, 6, 5], [4, 3, 2]),
        (Valid, [9, 6, 5], [4, 3, 2]),
        (Same, [4, 3, 2], [9, 6, 7]),
        (Valid, [4, 3, 2], [9, 6, 5]),
        (Same, [1, 1, 9], [1, 1, 3]),
        (Same, [9, 6, 5], [3, 3, 1]),
        (Same, [70, 33, 17], [5, 1, 3]),
    ];
    for (mode, sides, taps) in cases(cx, all, 1) {
        let [image, kernel] = [floats(sides).with_depth(Depth::U8), floats(taps)];
        let (values, weights) = (noise(image), noise(kernel));
        let kept: [_; 3] = std::array::from_fn(|i| match mode {
            Full => sides[i] + taps[i] - 1,
            Valid => sides[i].abs_diff(taps[i]) + 1,
            _ => sides[i],
        });
        let first = std::array::from_fn(|i| (sides[i] + taps[i] - 1 - kept[i]) / 2);
        let expected =
            Volume::new(image, &values).convolved(&Volume::new(kernel, &weights), kept, first);
        let got = result_of(
            cx,
            Convolve::new().volume().mode(mode),
            &[(image, &values), (kernel, &weights)],
        );
        assert_near(&got, &expected.parts(1), 2e-6, (mode, sides, taps));
    }
}

#[test]
fn a_volume_of_several_channels_is_convolved_around_its_edges() {
    let (cx, image) = (Context::native(), floats([4, 3, 5]).with_channels(2));
    let values = noise(image);
    let one_frame_on = (floats([1, 1, 3]), &[0.0, 0.0, 1.0][..]);
    let circular = Convolve::new().volume().mode(ConvolveMode::Circular);
    let mut expected = values.clone();
    expected.rotate_right(4 * 3 * 2);
    assert_near(
        &result_of(&cx, circular, &[(image, &values), one_frame_on]),
        &expected,
        1e-6,
        circular,
    );
}

pub(crate) fn deconvolution_is_its_iteration(cx: &Context) {
    let all = [
        ([9, 6, 4], [3, 4, 5]),
        ([40, 9, 1], [4, 3, 1]),
        ([4, 3, 2], [7, 6, 5]),
        ([8, 6, 3], [3, 3, 1]),
    ];
    for (sides, taps) in cases(cx, all, 2) {
        let [image, psf] = [sides, taps].map(|own| floats(own).with_depth(Depth::U8));
        let (values, weights) = (noise(image), noise(psf));
        let (given, blur) = (Volume::new(image, &values), Volume::new(psf, &weights));
        let mirrored = Volume { values: blur.values.iter().rev().copied().collect(), sides: taps };
        let same =
            |own: &Volume, kernel| own.convolved(kernel, sides, taps.map(|side| (side - 1) / 2));
        let iterate = |estimate: Volume, _| {
            let blurred = same(&estimate, &blur);
            let correction =
                same(&Volume::of(sides, |at| given.at(at) / blurred.at(at)), &mirrored);
            Volume::of(sides, |at| estimate.at(at) * correction.at(at))
        };
        let expected = (0..3).fold(Volume::of(sides, |_| 0.5.into()), iterate).parts(1);
        let inputs = [(image, &values[..]), (psf, &weights)];
        assert_near(
            &result_of(cx, RichardsonLucy::new(3).volume(), &inputs),
            &expected,
            2e-6,
            sides,
        );
        let nothing = [inputs[0], (psf, &vec![0.0; weights.len()])];
        assert!(
            result_of(cx, RichardsonLucy::new(3).volume(), &nothing).iter().all(|&own| own == 0.0)
        );
    }
}

#[test]
fn an_iteration_launches_only_transforms() {
    let inputs = [floats([64, 48, 20]), floats([9; 3])];
    let kernels = |iterations| {
        let plan = Graph::from(RichardsonLucy::new(iterations).volume())
            .plan(&inputs, &Target::portable());
        Vec::from_iter(plan.unwrap().launches.into_iter().map(|launch| launch.kernel))
    };
    let (one, four) = (kernels(1), kernels(4));
    assert_eq!(four.len() - one.len(), 3 * 10);
    let others = |all: &[String]| all.iter().filter(|name| !name.starts_with("fft_")).count();
    assert_eq!(others(&four), others(&one));
}

pub(crate) fn filters_are_separable(cx: &Context) {
    let long: Vec<_> = (0..61).map(|i| f64::from(i % 7) / 128.0).collect();
    let all: [(Border, &[f64]); 3] = [
        (Border::Constant, &[0.5, -1.0, 0.25, 2.0]),
        (Border::Wrap, &long),
        (Border::Replicate, &[1.0]),
    ];
    for (border, deep) in cases(cx, all, 2) {
        let (desc, taps) =
            (floats([9, 5, 19]).with_depth(Depth::I16), [&[1.0, 2.0, 0.5], &[0.25, 1.0][..], deep]);
        let values = noise(desc);
        let along = |own: Volume, axis: usize| {
            let side = own.sides[axis] as isize;
            let weight = |k: usize, n: usize| {
                let under = (k as isize - taps[axis].len() as isize / 2..).zip(taps[axis]);
                under
                    .filter(|&(at, _)| inside(border, at, side) == Some(n))
                    .map(|(_, &tap)| Complex64::from(tap))
                    .sum()
            };
            own.along(axis, side as usize, weight)
        };
        // Less the border's value, the border is zero.
        let (lowered, gain) = (
            Vec::from_iter(values.iter().map(|own| own - 700.5)),
            3.5 * 1.25 * deep.iter().sum::<f64>(),
        );
        let expected = (0..3).fold(Volume::new(desc, &lowered), along).parts(1);
        let expected = Vec::from_iter(expected.iter().map(|own| own + 700.5 * gain));
        let filter =
            VolumeFilter::separable(taps).border_value(700.5).border(border).depth(Depth::F32);
        assert_near(&result_of(cx, filter, &[(desc, &values)]), &expected, 4e-7, border);
    }
}

pub(crate) fn projections_fold_the_frames(cx: &Context) {
    let line = |depth, values: &[f64], projection| {
        let desc = Desc::new(1, 1, 2, depth).with_batch(values.len() / 2);
        result_of(cx, projection, &[(desc, values)])
    };
    assert_eq!(line(Depth::I16, &[-5.0, 3.0, -9.0, 7.0, -6.0, 1.0], Project::max()), [-5.0, 7.0]);
    assert_eq!(line(Depth::F16, &[f64::NAN, 3.0, 2.0, f64::NAN], Project::min()), [2.0, 3.0]);
    assert_eq!(
        line(Depth::U8, &[255.0, 1.0, 254.0, 2.0], Project::mean().depth(Depth::U8)),
        [254.0, 2.0]
    );
    assert_eq!(
        line(Depth::F32, &[1e8, f64::INFINITY, 1.0, 1.0, -1e8, 1.0], Project::sum()),
        [1.0, f64::INFINITY]
    );
}

pub(crate) fn a_shift_is_found_along_three_axes(cx: &Context) {
    let (sides, mut random) = ([40, 32, 24], fastrand::Rng::with_seed(1));
    let spots: Vec<_> =
        (0..150).map(|_| sides.map(|side| random.f64() * (side as f64 + 12.0) - 6.0)).collect();
    let scene = |shift: [f64; 3]| {
        let spot = |at: [usize; 3], centre: &[f64; 3]| {
            (-(0..3).map(|i| (at[i] as f64 - centre[i] - shift[i]).powi(2)).sum::<f64>() / 4.0)
                .exp()
        };
        let values =
            Volume::of(sides, |at| spots.iter().map(|own| spot(at, own)).sum::<f64>().into());
        upload(cx, &values.parts(1), floats(sides))
    };
    let (still, options) = (scene([0.0; 3]), PhaseCorrelate::new().volume());
    for shift in [[3.3, -2.0, 1.6], [-0.45, 0.1, -2.75], [0.0; 3]] {
        let [found] = still.phase_correlate(&scene(shift), options).unwrap()[..] else {
            panic!("not one result")
        };
        let error = [found.dx - shift[0], found.dy - shift[1], found.dz - shift[2]];
        assert!(
            error.iter().all(|own| own.abs() < 0.03) && found.response > 0.7,
            "{found:?} for {shift:?}"
        );
    }
    let flat = cx.zeros(floats(sides)).unwrap();
    let found = flat.phase_correlate(&flat, options).unwrap()[0];
    assert_eq!([found.dx, found.dy, found.dz, found.response], [0.0; 4]);
}

#[test]
fn a_stack_transforms_its_reference_once() {
    let (frame, target) = (floats([64, 48, 1]), Target::portable());
    let plan =
        Graph::from(PhaseCorrelate::new()).plan(&[frame, frame.with_batch(20)], &target).unwrap();
    let first_fft = plan.launches.iter().find(|launch| launch.kernel.starts_with("fft_")).unwrap();
    assert_eq!(first_fft.global_size[1], 21);
}

#[test]
fn bad_inputs_are_named() {
    let (volume, bins) = (floats([8, 6, 4]), floats([8, 6, 4]).with_channels(2));
    let error = |graph: Graph, inputs: &[Desc]| graph.outputs(inputs).map_err(Error::from);
    assert_says(error(Dft::inverse().volume().into(), &[volume]), "2 channels");
    assert_says(error(Dft::forward().depthwise().rows().into(), &[volume]), "frames alone");
    assert_says(error(Dft::inverse().batch(6).into(), &[bins]), "a batch is only");
    assert_says(error(Dct::forward().of_type(5).into(), &[volume]), "not 5");
    assert_says(
        error(Dct::forward().of_type(1).rows().into(), &[volume.with_size(1, 6)]),
        "at least 2",
    );
    assert_says(error(Convolve::new().volume().into(), &[bins, bins]), "1 channel");
    let circular = Convolve::new().volume().mode(ConvolveMode::Circular);
    assert_says(error(circular.into(), &[volume.with_batch(17), volume]), "prime factor");
    assert_says(
        error(RichardsonLucy::new(201).into(), &[volume, volume.with_batch(1)]),
        "in a loop",
    );
    assert_says(error(VolumeFilter::gaussian([1.0, f64::NAN, 1.0]).into(), &[volume]), "a sigma");
    assert_says(error(Project::max().depth(Depth::U8).into(), &[volume]), "depth of its input");
    assert_says(
        error(PhaseCorrelate::new().volume().into(), &[volume.with_batch(1), volume]),
        "the size",
    );
}
