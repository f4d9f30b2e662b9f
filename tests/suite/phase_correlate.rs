//! Finding shifts, and applying them.

use std::f64::consts::TAU;

use radixel::{
    Border, Complex, Context, Depth, Desc, Dft, Filter, Image, PhaseCorrelate, Rect, Registration,
    Window,
};
use radixel_tests::filter::inside;
use radixel_tests::on_both_back_ends;
use radixel_tests::values::{download, noise, upload};

on_both_back_ends!(
    shifts_of_a_photograph_are_recovered,
    a_soft_picture_is_not_lost_in_its_rounding,
    the_sensor_is_not_taken_for_the_scene,
    a_lone_dot_is_no_defect,
    images_with_nothing_to_find,
    a_roll_is_found_and_undone
);

/// The green of the sample photograph.
fn photograph() -> (Vec<f64>, Desc) {
    let file = std::io::Cursor::new(include_bytes!("../../samples/coffee.png"));
    let mut reader = png::Decoder::new(file).read_info().unwrap();
    let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
    let info = reader.next_frame(&mut bytes).unwrap();
    let green = bytes.chunks(info.color_type.samples()).map(|pixel| pixel[1].into()).collect();
    (green, Desc::new(info.width as usize, info.height as usize, 1, Depth::F64))
}

fn fourier_shifted(values: &[f64], desc: Desc, [dx, dy]: [f64; 2]) -> Vec<f64> {
    let cx = Context::native();
    let spectrum = cx.upload(values, desc).unwrap().dft(Dft::forward().complex_output()).unwrap();
    let mut bins: Vec<Complex<f64>> = spectrum.download().unwrap();
    let cycles = |k: usize, side: usize| k as f64 / side as f64 - f64::from(2 * k > side);
    for (i, bin) in bins.iter_mut().enumerate() {
        *bin *= Complex::cis(
            -TAU * (dx * cycles(i % desc.width, desc.width)
                + dy * cycles(i / desc.width, desc.height)),
        );
    }
    let moved = cx.upload(&bins, spectrum.desc()).unwrap().dft(Dft::inverse().scaled()).unwrap();
    download(&moved).into_iter().step_by(2).collect()
}

fn shifts_of_a_photograph_are_recovered(cx: &Context) {
    let (values, desc) = photograph();
    let mut random = fastrand::Rng::with_seed(1);
    let shifts: Vec<_> = (0..12).map(|_| [(); 2].map(|()| 40.0 * random.f64() - 20.0)).collect();
    let frames: Vec<_> = shifts.iter().flat_map(|&by| fourier_shifted(&values, desc, by)).collect();
    let floats = desc.with_depth(Depth::F32);
    let (still, moved) = (upload(cx, &values, floats), upload(cx, &frames, floats.with_batch(12)));
    for rect in [Rect::new(60, 50, 256, 256), Rect::new(40, 30, 501, 333)] {
        let [still, moved] = [&still, &moved].map(|image| image.view().crop(rect).unwrap());
        let found = still.phase_correlate(moved, PhaseCorrelate::new()).unwrap();
        assert_eq!(found.len(), shifts.len());
        for (found, [dx, dy]) in found.into_iter().zip(&shifts) {
            let error = (found.dx - dx).hypot(found.dy - dy);
            assert!(error < 0.05 && found.response > 0.5, "{found:?} for ({dx}, {dy})");
        }
    }
}

fn a_soft_picture_is_not_lost_in_its_rounding(cx: &Context) {
    let (values, desc) = photograph();
    let soft = upload(&Context::native(), &values, desc.with_depth(Depth::F32));
    let soft = download(&soft.filter(Filter::gaussian_blur(0, 0, 2.0, 0.0)).unwrap());
    let images = [[0.0; 2], [9.4, -7.3]]
        .map(|by| upload(cx, &fourier_shifted(&soft, desc, by), desc.with_depth(Depth::U8)));
    let [still, moved] =
        images.each_ref().map(|image| image.view().crop(Rect::new(170, 70, 256, 256)).unwrap());
    let found = still.phase_correlate(moved, PhaseCorrelate::new()).unwrap()[0];
    assert!((found.dx - 9.4).hypot(found.dy + 7.3) < 0.1 && found.response > 0.7, "{found:?}");
}

fn the_sensor_is_not_taken_for_the_scene(cx: &Context) {
    let ((values, desc), rect) = (photograph(), Rect::new(60, 50, 256, 256));
    let mut random = fastrand::Rng::with_seed(2);
    let mut noise_of = |deviation: f64| -> Vec<f64> {
        values
            .iter()
            .map(|_| deviation * ((0..12).map(|_| random.f64()).sum::<f64>() - 6.0))
            .collect()
    };
    for (hot_pixels, level, pattern) in
        [(1, 65535.0, 0.0), (20, 255.0, 1.0), (20, 4095.0, 2.0), (20, 0.0, 2.0)]
    {
        let (pattern, grains) = (noise_of(pattern), [noise_of(2.0), noise_of(2.0)]);
        let frame = |by, grain: &[f64]| {
            let scene = fourier_shifted(&values, desc, by);
            let mut frame: Vec<_> =
                (0..scene.len()).map(|i| 100.0 + scene[i] / 10.0 + pattern[i] + grain[i]).collect();
            (0..hot_pixels)
                .for_each(|i| frame[(170 + i * 37 % 90) * desc.width + 180 - i * 53 % 100] = level);
            upload(cx, &frame, desc.with_depth(Depth::F32))
        };
        for [dx, dy] in [[12.0, -9.0], [0.0, 0.0]] {
            let frames = [frame([0.0; 2], &grains[0]), frame([dx, dy], &grains[1])];
            let [still, moved] = frames.each_ref().map(|image| image.view().crop(rect).unwrap());
            let found = still.phase_correlate(moved, PhaseCorrelate::new()).unwrap()[0];
            let error = (found.dx - dx).hypot(found.dy - dy);
            assert!(error < 0.25 && found.response > 0.5, "{found:?} with {hot_pixels} of {level}");
        }
    }
}

fn a_lone_dot_is_no_defect(cx: &Context) {
    let dot_at = |x: usize, y: usize| {
        let values: Vec<_> = (0..45 * 45).map(|i| f64::from(i == y * 45 + x)).collect();
        upload(cx, &values, Desc::new(45, 45, 1, Depth::F32))
    };
    for (dx, dy) in [(3, 2), (0, 0)] {
        let found = dot_at(20, 18)
            .phase_correlate(&dot_at(20 + dx, 18 + dy), PhaseCorrelate::new())
            .unwrap()[0];
        approx::assert_abs_diff_eq!(
            [found.dx, found.dy, found.response][..],
            [dx as f64, dy as f64, 1.0][..],
            epsilon = 1e-3
        );
    }
}

pub(crate) fn images_with_nothing_to_find(cx: &Context) {
    let desc = Desc::new(45, 45, 1, Depth::F32);
    let between = |a: &[f64], b: &[f64], window| -> Registration {
        let correlate = PhaseCorrelate::new().window(window);
        upload(cx, a, desc).phase_correlate(upload(cx, b, desc).view(), correlate).unwrap()[0]
    };
    for window in [Window::Hann, Window::None] {
        let same = between(&noise(desc), &noise(desc), window);
        approx::assert_abs_diff_eq!(
            [same.dx, same.dy, same.response][..],
            [0.0, 0.0, 1.0][..],
            epsilon = 1e-4
        );
        for level in [0.0, 0.1, 255.0, f64::NAN] {
            let flat = between(&[level; 2025], &[level; 2025], window);
            assert!(flat.dx.is_finite() && flat.dy.is_finite() && flat.response < 0.05, "{flat:?}");
        }
    }
}

fn a_roll_is_found_and_undone(cx: &Context) {
    for (desc, [dx, dy]) in [
        (Desc::new(45, 45, 1, Depth::U8), [-22.0, 7.0]),
        (Desc::new(2500, 1, 1, Depth::U8), [1100.0, 0.0]),
    ] {
        let still = upload(cx, &noise(desc), desc);
        let moved = still.filter(Filter::shift(dx, dy).border(Border::Wrap)).unwrap();
        let at =
            |x: f64, y: f64| (y.rem_euclid(45.0) * 45.0 + x.rem_euclid(desc.width as f64)) as usize;
        assert_eq!(download(&moved)[at(dx, dy)], noise(desc)[0]);
        let found = still
            .phase_correlate(moved.view(), PhaseCorrelate::new().window(Window::None))
            .unwrap()[0];
        approx::assert_abs_diff_eq!(
            [found.dx, found.dy, found.response][..],
            [dx, dy, 1.0][..],
            epsilon = 2e-4
        );
        assert_eq!(
            download(&moved.filter(found.alignment().border(Border::Wrap)).unwrap()),
            noise(desc)
        );
    }
}

#[test]
fn a_shift_may_reach_far_beyond_the_image_natively() {
    let cx = Context::native();
    let sizes = [(6, 4, 1), (2500, 2, 1), (900, 3, 3)];
    let shifts = [[-1100, 0], [1100, 1], [-22, 7], [3000, -9], [-3000, 0]];
    for depth in [Depth::U8, Depth::I16, Depth::F32, Depth::F64] {
        for desc in sizes.map(|(width, height, channels)| Desc::new(width, height, channels, depth))
        {
            let (values, row) = (noise(desc), desc.width * desc.channels);
            let image = upload(&cx, &values, desc);
            for [dx, dy] in shifts {
                let shift = |part: f64| Filter::shift(dx as f64 + part, dy as f64);
                for border in [Border::Wrap, Border::Replicate, Border::Constant] {
                    let locate = |at: isize, length: usize| inside(border, at, length as isize);
                    let moved = |at: usize| {
                        let x = locate((at % row / desc.channels) as isize - dx, desc.width)?;
                        let y = locate((at / row) as isize - dy, desc.height)?;
                        Some(values[y * row + x * desc.channels + at % desc.channels])
                    };
                    let expected = (0..values.len()).map(|at| moved(at).unwrap_or(0.0));
                    let got = download(&image.filter(shift(0.0).border(border)).unwrap());
                    assert!(expected.eq(got), "{desc} by {dx}, {dy} with {border:?}");
                }
                let wrapped =
                    |image: &Image, by: Filter| image.filter(by.border(Border::Wrap)).unwrap();
                let in_two = wrapped(&wrapped(&image, shift(0.0)), Filter::shift(0.25, 0.0));
                assert!(
                    download(&wrapped(&image, shift(0.25))) == download(&in_two),
                    "{desc} {dx}"
                );
            }
        }
    }
}
