//! `radixel dft`.

use approx::assert_abs_diff_eq;
use radixel::Complex;

use crate::sandbox::{Sandbox, has_opencl};

const SIGNAL: [f32; 12] = [1.0, 2.0, 4.0, 8.0, 3.0, 1.0, 0.0, 5.0, 2.0, 7.0, 1.0, 1.0];

fn with_signal() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write_npy("in.npy", "<f4", &[3, 4], &SIGNAL);
    sandbox
}

fn packs_as_opencv_does(device: &str) {
    let sandbox = with_signal();
    sandbox.run(&format!("dft in.npy -o out.npy --device {device}"));
    let (shape, ccs) = sandbox.read_npy::<f32>("out.npy");
    let expected = [35.0, 1.0, 4.0, -13.0, 5.0, 3.660, 5.268, -1.0, 1.732, -13.660, 8.732, -1.732];
    assert_eq!(shape, [3, 4]);
    assert_abs_diff_eq!(ccs[..], expected[..], epsilon = 1e-3);
}

#[test]
fn ccs_natively() {
    packs_as_opencv_does("native");
}

#[test]
fn ccs_on_opencl() {
    if has_opencl() {
        packs_as_opencv_does("opencl");
    }
}

#[test]
fn every_layout_comes_back() {
    let sandbox = with_signal();
    for (forward, inverse, file) in [
        ("", "", "ccs.npy"),
        ("--rows", "--rows", "rows.tif"),
        ("--half-spectrum", "--half-spectrum", "half.npy"),
        ("--complex-output", "--real-output", "full.TIFF"),
    ] {
        sandbox.run(&format!("dft in.npy -o {file} {forward}"));
        sandbox.run(&format!("dft {file} -o back.npy --inverse --scale {inverse}"));
        assert_abs_diff_eq!(sandbox.read_npy::<f32>("back.npy").1[..], SIGNAL[..], epsilon = 1e-5);
    }
    assert_eq!(sandbox.read_npy::<Complex<f32>>("half.npy").0, [3, 3]);
    sandbox.run("dft half.npy -o odd.npy --inverse --half-spectrum --width 5");
    assert_eq!(sandbox.read_npy::<f32>("odd.npy").0, [3, 5]);
    sandbox.fails(
        "dft half.npy -o x.npy --inverse --half-spectrum --width 9",
        &["half.npy", "width of 9"],
    );
}

#[test]
fn nonzero_rows_leaves_the_others_out() {
    let sandbox = with_signal();
    sandbox.run("dft in.npy -o out.npy --nonzero-rows 1");
    assert_eq!(sandbox.read_npy::<f32>("out.npy").1[0], 15.0);
}

#[test]
fn one_axis_stays_one_axis_and_f64_stays_f64() {
    let sandbox = Sandbox::new();
    sandbox.write_npy("in.npy", "<c16", &[2], &[1.0, 2.0, 0.5, 0.25]);
    sandbox.run("dft in.npy -o out.npy");
    let expected = vec![Complex::new(1.5, 2.25), Complex::new(0.5, 1.75)];
    assert_eq!(sandbox.read_npy::<Complex<f64>>("out.npy"), (vec![2], expected));
}

#[test]
fn a_picture_is_taken_as_grey_with_a_notice() {
    let sandbox = Sandbox::new();
    image::RgbImage::from_pixel(2, 1, [255, 0, 0].into()).save(sandbox.path("red.png")).unwrap();
    assert!(sandbox.run("dft red.png -o out.npy").contains("taken as grey"));
    assert_eq!(sandbox.read_npy::<f32>("out.npy").1, [2.0 * 76.0, 0.0]);
}

#[test]
fn a_prime_length_runs_on_a_named_device() {
    if has_opencl() {
        let sandbox = Sandbox::new();
        sandbox.write_npy("in.npy", "|u1", &[67], &[1_u8; 67]);
        sandbox.run("dft in.npy -o out.npy --device opencl");
        assert_abs_diff_eq!(sandbox.read_npy::<f32>("out.npy").1[0], 67.0, epsilon = 1e-4);
    }
}
