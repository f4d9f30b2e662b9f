//! Convolution by FFT, against the direct sum.

use radixel::{Border, Context, Convolve, ConvolveMode, Depth, Desc, Filter, Graph, Rect};
use radixel_ops::filter::Filtering;
use radixel_plan::Target;
use radixel_tests::back_ends::{has_f64, opencl};
use radixel_tests::dft::relative_error;
use radixel_tests::filter::{BORDERS, Definition};
use radixel_tests::on_both_back_ends;
use radixel_tests::values::{download, noise, run, upload};

on_both_back_ends!(
    shapes_of_every_kind,
    a_spectrum_is_made_once_and_reused,
    large_filters_go_by_fft,
    #[ignore = "exhaustive: cargo xtask test --exhaustive"]
    seeded_cases,
);

const MODES: [ConvolveMode; 4] =
    [ConvolveMode::Same, ConvolveMode::Full, ConvolveMode::Valid, ConvolveMode::Circular];

fn real(width: usize, height: usize) -> Desc {
    Desc::new(width, height, 1, Depth::F32)
}

/// A convolution, from its definition. Each mode is a window on the full result.
fn direct(
    mode: ConvolveMode,
    (values, image): (&[f64], Desc),
    (taps, kernel): (&[f64], Desc),
) -> Vec<f64> {
    let [(left, width), (top, height)] =
        [(image.width, kernel.width), (image.height, kernel.height)].map(|(n, k)| match mode {
            ConvolveMode::Full => (0, n + k - 1),
            ConvolveMode::Valid => (n.min(k) - 1, n.abs_diff(k) + 1),
            _ => ((k - 1) / 2, n),
        });
    let inside = |at: usize, back: usize, side: usize| match mode {
        ConvolveMode::Circular => Some((at + side - back % side) % side),
        _ => at.checked_sub(back).filter(|&at| at < side),
    };
    let sum = |i: usize| {
        let (channel, x, row) =
            (i % image.channels, i / image.channels % width, i / image.channels / width);
        let own_taps = taps[channel % kernel.channels..].iter().step_by(kernel.channels);
        let product = |(k, tap): (usize, &f64)| {
            let x = inside(left + x, k % kernel.width, image.width)?;
            let y = inside(top + row % height, k / kernel.width, image.height)?;
            Some(
                tap * values[((row / height * image.height + y) * image.width + x)
                    * image.channels
                    + channel],
            )
        };
        own_taps.enumerate().filter_map(product).sum()
    };
    (0..width * height * image.channels * image.batch).map(sum).collect()
}

/// The image is a view, whose parent must not be read.
fn check(cx: &Context, mode: ConvolveMode, correlates: bool, image: Desc, kernel: Desc) {
    let parent = upload(
        cx,
        &noise(image.with_size(image.width + 3, image.height + 2)),
        image.with_size(image.width + 3, image.height + 2),
    );
    let view = parent.view().crop(Rect::new(1, 1, image.width, image.height)).unwrap();
    let inside = |(i, _): &(usize, f64)| {
        let (x, y) = (
            i / image.channels % (image.width + 3),
            i / image.channels / (image.width + 3) % (image.height + 2),
        );
        (1..=image.width).contains(&x) && (1..=image.height).contains(&y)
    };
    let values: Vec<_> =
        download(&parent).into_iter().enumerate().filter(inside).map(|(_, value)| value).collect();
    let mut taps = noise(kernel);
    let convolve = if correlates { Convolve::correlate() } else { Convolve::new() };
    let result = view.convolve(upload(cx, &taps, kernel).view(), convolve.mode(mode)).unwrap();
    if correlates {
        taps = taps.chunks(kernel.channels).rev().flatten().copied().collect();
    }
    let expected = direct(mode, (&values, image), (&taps, kernel));
    // A few sums can be small by chance, and their errors are not.
    let chance = if expected.len() < 100 { 10.0 } else { 1.0 };
    let limit = match result.desc().depth {
        Depth::F64 => 4e-15,
        Depth::F16 => 5e-4,
        _ => 8e-7,
    };
    let error = relative_error(&download(&result), &expected);
    assert!(
        error <= chance * limit,
        "{error:e} for {mode:?} of {image} and {kernel}, correlates: {correlates}"
    );
}

fn shapes_of_every_kind(cx: &Context) {
    use ConvolveMode::{Circular, Full, Same};
    check(cx, Circular, false, real(449, 1), real(449, 1));
    check(cx, Circular, true, real(30, 20), real(30, 20));
    check(cx, Circular, false, real(3, 2), real(8, 7));
    check(
        cx,
        Full,
        true,
        real(700, 170).with_channels(3).with_depth(Depth::U8).with_batch(2),
        real(4, 3).with_channels(3),
    );
    if has_f64(cx) {
        check(
            cx,
            Same,
            false,
            real(90, 50).with_depth(Depth::F16),
            real(40, 30).with_depth(Depth::F64),
        );
    }
}

fn seeded_cases(cx: &Context) {
    let cases = if cx.device().is_some() { 60 } else { 1500 };
    for mut random in (0..cases).map(fastrand::Rng::with_seed) {
        let mode = MODES[random.usize(..4)];
        let mut side = |most: f64| most.powf(random.f64()) as usize;
        let (image, kernel) = (real(side(900.0), side(300.0)), real(side(40.0), side(40.0)));
        let depth = [Depth::F32, Depth::U8, Depth::I16, Depth::F16, Depth::F64][random.usize(..5)];
        let image = image
            .with_channels(random.usize(1..5))
            .with_batch(random.usize(1..3))
            .with_depth(depth);
        let kernel = kernel.with_channels(if random.bool() { 1 } else { image.channels });
        if Graph::from(Convolve::new().mode(mode)).outputs(&[image, kernel]).is_ok() {
            check(cx, mode, random.bool(), image, kernel);
        }
    }
}

fn a_spectrum_is_made_once_and_reused(cx: &Context) {
    let (image, convolve) = (real(30, 20), Convolve::correlate().mode(ConvolveMode::Circular));
    let (frame, kernel) = (upload(cx, &noise(image), image), upload(cx, &noise(image), image));
    let spectrum = kernel.kernel_spectrum(convolve, image).unwrap();
    let reused = frame.convolve(spectrum.view(), convolve.by_spectrum(image)).unwrap();
    assert_eq!(download(&reused), download(&frame.convolve(kernel.view(), convolve).unwrap()));
}

#[test]
fn a_convolution_is_three_launches() {
    for target in [Target::portable(), Target::nvidia_sm90()] {
        for (mode, kernel) in
            [(ConvolveMode::Circular, real(3840, 2160)), (ConvolveMode::Same, real(101, 101))]
        {
            let (image, convolve) = (real(3840, 2160), Convolve::new().mode(mode));
            let spectrum = convolve.kernel_spectrum(image).outputs(&[kernel]).unwrap()[0];
            let plan = Graph::from(convolve.by_spectrum(kernel)).plan(&[image, spectrum], &target);
            assert_eq!(plan.unwrap().launches.len(), 3);
        }
    }
}

fn goes_by_fft(filter: &Filter, inputs: &[Desc]) -> bool {
    Filtering::of(filter, inputs).unwrap().by_fft().is_some()
}

/// Filters a view that touches its parent's left edge and is near its top.
fn check_filter(cx: &Context, size: Desc, kernel: Desc, borders: &[Border]) {
    let desc = size.with_size(size.width + 40, size.height + 5);
    let (values, rect) = (noise(desc), Rect::new(0, 3, size.width, size.height));
    let taps: Vec<_> = noise(kernel).iter().map(|tap| tap / 64.0).collect();
    let image = upload(cx, &values, desc);
    for &border in borders {
        let (anchor, border_value) = ((kernel.width - 2, 7), [9.0, 200.0, 0.0, 0.0]);
        let filter =
            Filter::filter2d(&taps.iter().map(|&tap| tap as f32).collect::<Vec<_>>(), kernel.width);
        let filter = filter.anchor(anchor.0, anchor.1).scale(0.5).offset(100.0).allow_fft(true);
        let filter = filter.border_value(&border_value[..size.channels]).border(border);
        assert!(goes_by_fft(&filter, &[size]));
        let definition = Definition {
            anchor,
            border_value,
            ..Definition::new(taps.clone(), kernel.width, border)
        };
        let result = run(cx, filter, &[image.view().crop(rect).unwrap()]);
        for (got, sum) in result.into_iter().zip(definition.sums(&values, desc, rect)) {
            let exact = (sum / 2.0 + 100.0).clamp(0.0, 255.0);
            assert!((got - exact).abs() <= 0.5001, "{border:?}: {got}, not {exact}");
        }
    }
}

fn large_filters_go_by_fft(cx: &Context) {
    let bytes = |width, height, channels| Desc::new(width, height, channels, Depth::U8);
    check_filter(cx, bytes(150, 90, 2), real(31, 27), &BORDERS);
    check_filter(cx, bytes(20, 40, 1), real(71, 50), &BORDERS);

    let (of_input, large) = (Filter::filter2d_of_input(), real(31, 31));
    assert!(goes_by_fft(&of_input, &[real(640, 480), large]));
    assert!(!goes_by_fft(&of_input, &[real(640, 480), real(9, 9)]));
    assert!(!goes_by_fft(&of_input, &[bytes(640, 480, 1), large]));
    assert!(!goes_by_fft(&of_input.clone().allow_fft(false), &[real(640, 480), large]));
    let (image, kernel) = (
        upload(cx, &noise(real(30, 20)), real(30, 20)),
        upload(cx, &noise(real(61, 41)), real(61, 41)),
    );
    assert!(goes_by_fft(&of_input, &[image.desc(), kernel.desc()]));
    let definition = Definition::new(download(&kernel), 61, Border::Reflect101);
    let expected = definition.sums(&download(&image), image.desc(), Rect::new(0, 0, 30, 20));
    assert!(relative_error(&run(cx, of_input, &[image.view(), kernel.view()]), &expected) < 8e-7);
}

/// With so little local memory, short lines take several launches.
pub(crate) fn several_launches(cx: &Context) {
    let mut cramped = Target::portable();
    cramped.local_memory = 100;
    let cx = Context::with_target(cx.opencl().unwrap().clone(), cramped);
    check(&cx, ConvolveMode::Same, false, real(60, 40).with_channels(2), real(50, 35));
}

#[test]
fn long_lines_take_several_launches() {
    opencl().inspect(several_launches).inspect(crate::spectra::several_launches);
}

/// Few enough pixels for Oclgrind, in several tiles and bands.
pub(crate) fn small_cases(cx: &Context) {
    for (i, mode) in MODES.into_iter().enumerate() {
        check(cx, mode, i % 2 == 0, real(70, 50).with_channels(1 + i % 2), real(2, 3));
    }
    check_filter(cx, Desc::new(40, 30, 2, Depth::U8), real(31, 27), &BORDERS);
    several_launches(cx);
    crate::filter_guard::small_case(cx);
}
