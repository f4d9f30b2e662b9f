//! `radixel spectrum`.

use image::GrayImage;

use crate::sandbox::{Sandbox, has_opencl};

fn grey(sandbox: &Sandbox, name: &str) -> GrayImage {
    image::open(sandbox.path(name)).unwrap().as_luma8().unwrap().clone()
}

#[test]
fn a_wave_shows_as_two_points_about_the_centre() {
    let sandbox = Sandbox::new();
    for (width, height) in [(12, 10), (9, 7)] {
        let turns =
            |i: usize| 2.0 * (i % width) as f64 / width as f64 + (i / width) as f64 / height as f64;
        let wave: Vec<_> =
            (0..width * height).map(|i| (std::f64::consts::TAU * turns(i)).cos()).collect();
        sandbox.write_npy("wave.npy", "<f8", &[height, width], &wave);
        sandbox.run("spectrum wave.npy -o out.png");
        let picture = grey(&sandbox, "out.png");
        let lit: Vec<_> = picture
            .enumerate_pixels()
            .filter(|(.., p)| p[0] > 0)
            .map(|(x, y, p)| (x, y, p[0]))
            .collect();
        let (x, y) = (width as u32 / 2, height as u32 / 2);
        assert_eq!(lit, [(x - 2, y - 1, 255), (x + 2, y + 1, 255)]);
    }
}

#[test]
fn the_photograph_looks_the_same_on_both_back_ends() {
    let sandbox = Sandbox::new();
    sandbox.run("spectrum PHOTO -o native.png");
    let native = grey(&sandbox, "native.png");
    assert_eq!((native.dimensions(), native[(300, 200)][0]), ((600, 400), 255));
    if has_opencl() {
        sandbox.run("spectrum PHOTO -o opencl.png --device opencl");
        let opencl = grey(&sandbox, "opencl.png");
        assert!(native.iter().zip(opencl.iter()).all(|(a, b)| a.abs_diff(*b) <= 1));
    }
}

#[test]
fn black_stays_black_and_nan_is_an_error() {
    let sandbox = Sandbox::new();
    sandbox.write_npy("black.npy", "<f4", &[2, 2], &[0.0_f32; 4]);
    sandbox.run("spectrum black.npy -o out.png");
    assert_eq!(grey(&sandbox, "out.png").into_raw(), [0; 4]);
    sandbox.write_npy("nan.npy", "<f4", &[2], &[1.0, f32::NAN]);
    sandbox.fails("spectrum nan.npy -o x.png", &["nan.npy", "NaN"]);
}
