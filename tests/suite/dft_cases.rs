//! Faults that users have met in other FFT libraries.

use approx::assert_abs_diff_eq;
use radixel::{Complex, Context, Depth, Desc, Dft, Layout, Rect, View, ViewMut};
use radixel_tests::dft::{Case, Type};
use radixel_tests::on_both_back_ends;

on_both_back_ends!(
    repeated_runs_give_the_same_bits,
    tiny_sizes,
    inverse_of_a_half_spectrum,
    ignored_flags_are_ignored,
    rows_do_not_spoil_each_other,
    a_crop_transforms_as_a_copy_of_it,
    more_frames_than_a_grid_dimension_holds,
);

fn noise(case: &Case) -> Vec<f32> {
    case.noise().into_iter().map(|value| value as f32).collect()
}

fn repeated_runs_give_the_same_bits(cx: &Context) {
    let case = Case::new(Type::Forward, 1280, 768);
    let input = cx.upload(&noise(&case), case.input()).unwrap();
    let run = || input.dft(case.dft()).unwrap().download::<f32>().unwrap();
    let first = run();
    for _ in 1..100 {
        assert!(
            bytemuck::cast_slice::<f32, u32>(&run()) == bytemuck::cast_slice::<f32, u32>(&first)
        );
    }
}

fn tiny_sizes(cx: &Context) {
    Case { rows: true, scale: true, ..Case::new(Type::Inverse, 3, 3) }.check(cx);
    for (width, height) in [(8, 1), (2, 4), (4, 4), (9, 9), (1, 1), (1, 4), (2, 1), (2, 2)] {
        for kind in [Type::Forward, Type::RealToCcs, Type::CcsToReal] {
            Case::new(kind, width, height).check(cx);
        }
    }
}

fn inverse_of_a_half_spectrum(cx: &Context) {
    let bins = [0.0, 1.0, 2.0, 3.0, 4.0].map(|im| Complex::new(0.0_f32, im));
    let spectrum = cx.upload(&bins, Desc::new(5, 1, 2, Depth::F32)).unwrap();
    let signal = spectrum.dft(Dft::inverse().half_spectrum().scaled()).unwrap();
    let expected = [0.0, -1.207, 0.5, -0.207, 0.0, 0.207, -0.5, 1.207];
    assert_abs_diff_eq!(signal.download::<f32>().unwrap()[..], expected[..], epsilon = 1e-3);
    assert_eq!(spectrum.download::<Complex<f32>>().unwrap(), bins);
}

fn ignored_flags_are_ignored(cx: &Context) {
    let same = |kind, flagged: Dft| {
        let case = Case::new(kind, 4, 4);
        let input = cx.upload(&noise(&case), case.input()).unwrap();
        let run = |dft| input.dft(dft).unwrap().download::<f32>().unwrap();
        assert_eq!(run(flagged), run(case.dft()));
    };
    same(Type::Forward, Dft::forward().real_output());
    same(Type::CcsToReal, Dft::inverse().complex_output());
    same(Type::Forward, Dft::forward().nonzero_rows(5));
}

fn rows_do_not_spoil_each_other(cx: &Context) {
    for width in [3, 4] {
        let case = Case { rows: true, ..Case::new(Type::RealToCcs, width, 3) };
        let mut values = noise(&case);
        values[width] = f32::NAN;
        let spectrum = cx.upload(&values, case.input()).unwrap().dft(case.dft()).unwrap();
        let spectrum = spectrum.download::<f32>().unwrap();
        let spoilt: Vec<_> =
            spectrum.chunks(width).map(|row| row.iter().any(|v| v.is_nan())).collect();
        assert_eq!(spoilt, [false, true, false]);
    }
}

fn a_crop_transforms_as_a_copy_of_it(cx: &Context) {
    let whole = Case { batch: 2, ..Case::new(Type::RealToCcs, 37, 29) };
    let image = cx.upload(&noise(&whole), whole.input()).unwrap();
    let crop = image.view().frame(1).unwrap().crop(Rect::new(3, 5, 30, 20)).unwrap();
    let copy = cx.upload(&crop.download::<f32>().unwrap(), crop.desc()).unwrap();
    assert_eq!(copy.download::<f32>().unwrap()[0], noise(&whole)[37 * 29 + 5 * 37 + 3]);
    let spectrum = |view: View<'_>| view.dft(Dft::forward()).unwrap().download::<f32>().unwrap();
    assert_eq!(spectrum(crop), spectrum(copy.view()));
}

/// CUDA's grids hold 65,535 groups in their second dimension.
fn more_frames_than_a_grid_dimension_holds(cx: &Context) {
    Case { batch: 70_000, ..Case::new(Type::Forward, 2, 1) }.check(cx);
}

#[test]
fn the_native_back_end_takes_any_length() {
    for kind in Type::ALL {
        Case { depth: Depth::F64, ..Case::new(kind, 168, 134) }.check(&Context::native());
    }
    Case::new(Type::RealToHalf, 8192, 1).check(&Context::native());
}

#[test]
fn native_columns_take_every_radix_and_any_part_of_a_vector() {
    for (i, height) in [1, 2, 3, 4, 5, 8, 16, 45, 360, 1024, 2000].into_iter().enumerate() {
        for (j, kind) in Type::ALL.into_iter().enumerate() {
            Case::new(kind, [8, 19, 32, 67, 150][(i + j) % 5], height).check(&Context::native());
        }
    }
}

#[test]
fn the_native_back_end_works_on_the_callers_slices() {
    let desc = Desc::new(2, 2, 1, Depth::F64);
    let padded = Layout::strided(desc, 3 * size_of::<f64>());
    let (input, mut output) = ([1.0, 2.0, -7.0, 3.0, 5.0], [9.0; 5]);
    let dft = Context::native().compile(Dft::forward(), [desc]).unwrap();
    let from = View::from_slice(&input, desc, padded).unwrap();
    dft.run([from], [ViewMut::from_slice(&mut output, desc, padded).unwrap()]).unwrap();
    assert_eq!(output, [11.0, -3.0, 9.0, -5.0, 1.0]);
}
