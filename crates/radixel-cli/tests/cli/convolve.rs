//! `radixel convolve`, `dct` and `register`.

use approx::assert_abs_diff_eq;

use crate::sandbox::{PHOTO, Sandbox, has_opencl};

#[test]
fn a_row_is_convolved_in_every_mode() {
    let sandbox = Sandbox::new();
    sandbox.write_npy("in.npy", "|u1", &[4], &[1_u8, 2, 3, 4]);
    sandbox.write("kernel.txt", "1 10");
    for (options, expected) in [
        ("", &[1.0, 12.0, 23.0, 34.0][..]),
        ("--mode full", &[1.0, 12.0, 23.0, 34.0, 40.0]),
        ("--mode valid --correlate", &[21.0, 32.0, 43.0]),
        ("--mode circular", &[41.0, 12.0, 23.0, 34.0]),
    ] {
        sandbox.run(&format!("convolve in.npy kernel.txt -o out.npy {options}"));
        let (shape, values) = sandbox.read_npy::<f32>("out.npy");
        assert_eq!(shape, [expected.len() as u64]);
        assert_abs_diff_eq!(values[..], expected[..], epsilon = 1e-4);
    }
    sandbox.write_npy("wide.npy", "<f8", &[1], &[0.1]);
    sandbox.run("convolve in.npy wide.npy -o out.npy");
    assert_abs_diff_eq!(sandbox.read_npy::<f64>("out.npy").1[2], 0.3, epsilon = 1e-15);
}

#[test]
fn wide_values_keep_their_digits() {
    let sandbox = Sandbox::new();
    sandbox.write_npy("in.npy", "<i4", &[3], &[2_000_000_001, 16_777_217, 5]);
    sandbox.write("one.txt", "BM3D kernel\n7");
    sandbox.run("convolve in.npy one.txt --normalize --depth i32 -o out.npy");
    assert_eq!(sandbox.read_npy::<i32>("out.npy").1, [2_000_000_001, 16_777_217, 5]);
    sandbox.write("tenth.txt", "0.1");
    sandbox.run("convolve in.npy tenth.txt -o out.npy");
    assert_abs_diff_eq!(sandbox.read_npy::<f64>("out.npy").1[0], 200_000_000.1, epsilon = 1e-6);
}

#[test]
fn a_batch_spares_its_kernel() {
    let sandbox = Sandbox::new();
    ["in/a.npy", "out/a.npy"]
        .iter()
        .for_each(|name| sandbox.write_npy(name, "<f4", &[1], &[2.0_f32]));
    sandbox.fails("convolve in/a.npy out/a.npy -o out/", &["would be overwritten"]);
    sandbox.fails("filter in/a.npy --kernel out/a.npy -o out/", &["would be overwritten"]);
}

#[test]
fn a_picture_keeps_its_depth_on_each_back_end() {
    let sandbox = Sandbox::new();
    image::RgbaImage::from_fn(3, 3, |x, y| {
        if (x, y) == (1, 1) { [200, 200, 200, 255] } else { [0, 0, 0, 255] }.into()
    })
    .save(sandbox.path("dot.png"))
    .unwrap();
    for device in ["native"].into_iter().chain(has_opencl().then_some("opencl")) {
        sandbox.run(&format!("convolve PHOTO dot.png --normalize -o out.png --device {device}"));
        assert!(image::open(sandbox.path("out.png")).unwrap() == image::open(PHOTO).unwrap());
    }
}

#[test]
fn bad_kernels_are_named() {
    let sandbox = Sandbox::new();
    sandbox.write("edges.txt", "-1 1");
    sandbox.write_npy("nan.npy", "<f4", &[1], &[f32::NAN]);
    sandbox.write_npy("complex.npy", "<c8", &[1], &[1.0_f32, 2.0]);
    sandbox.write_npy("two.npy", "<f4", &[1, 1, 2], &[1.0_f32, 2.0]);
    sandbox
        .fails("convolve PHOTO edges.txt --normalize -o out.png", &["edges.txt", "sums to zero"]);
    sandbox.fails("convolve PHOTO nan.npy -o out.png", &["nan.npy", "NaN"]);
    sandbox.fails("convolve PHOTO complex.npy -o out.png", &["complex.npy", "must be real"]);
    sandbox.fails("convolve PHOTO two.npy -o out.png", &["1 channel or as many"]);
}

#[test]
fn the_cosine_transform_comes_back() {
    let sandbox = Sandbox::new();
    let values = [1.0_f32, 2.0, 6.0, 3.0, 3.0, 3.0];
    sandbox.write_npy("in.npy", "<f4", &[2, 3], &values);
    sandbox.run("dct in.npy -o rows.npy --rows");
    assert_abs_diff_eq!(
        sandbox.read_npy::<f32>("rows.npy").1[3..],
        [27_f32.sqrt(), 0.0, 0.0][..],
        epsilon = 1e-5
    );
    sandbox.run("dct in.npy -o terms.npy");
    sandbox.run("dct terms.npy -o back.npy --inverse");
    assert_abs_diff_eq!(sandbox.read_npy::<f32>("back.npy").1[..], values[..], epsilon = 1e-5);
}

#[test]
fn a_picture_moved_right_and_up_is_found_and_aligned() {
    let (sandbox, photo) = (Sandbox::new(), image::open(PHOTO).unwrap().into_rgb8());
    let (width, height) = photo.dimensions();
    let rolled = image::RgbImage::from_fn(width, height, |x, y| {
        photo[((x + width - 7) % width, (y + 3) % height)]
    });
    rolled.save(sandbox.path("moved.png")).unwrap();
    let json: serde_json::Value =
        sandbox.prints("register PHOTO moved.png --json", 0).parse().unwrap();
    assert_abs_diff_eq!(
        ["dx", "dy"].map(|key| json[key].as_f64().unwrap())[..],
        [7.0, -3.0][..],
        epsilon = 0.01
    );
    let line =
        sandbox.prints("register PHOTO moved.png --window none -o back.png --border wrap", 0);
    assert_eq!(line, "dx=7.000 dy=-3.000 response=1.000\n");
    assert!(image::open(sandbox.path("back.png")).unwrap().into_rgb8() == photo);

    sandbox.run("register PHOTO moved.png --window none -o back.png");
    let back = image::open(sandbox.path("back.png")).unwrap().into_rgb8();
    let expected = |x, y| if x >= width - 7 || y < 3 { [0; 3].into() } else { photo[(x, y)] };
    assert!(back.enumerate_pixels().all(|(x, y, &pixel)| pixel == expected(x, y)));
}

#[test]
fn every_frame_is_registered() {
    let sandbox = Sandbox::new();
    let frames = |dots: &[usize]| {
        dots.iter().flat_map(|&dot| (0..8).map(move |i| u8::from(i == dot))).collect::<Vec<_>>()
    };
    for (name, dots) in [("one.npy", &[2][..]), ("two.npy", &[3, 0]), ("three.npy", &[0, 1, 2])] {
        sandbox.write_npy(name, "|u1", &[dots.len(), 1, 8], &frames(dots));
    }
    let lines = sandbox.prints("register one.npy two.npy --stack --window none -o out.npy", 0);
    assert_eq!(lines, "dx=1.000 dy=0.000 response=1.000\ndx=-2.000 dy=0.000 response=1.000\n");
    assert_eq!(sandbox.read_npy::<u8>("out.npy").1, frames(&[2, 2]));
    for pair in ["two.npy three.npy", "three.npy two.npy"] {
        sandbox.fails(&format!("register {pair} --stack -o no.npy"), &["one frame, or as many"]);
    }
    sandbox.fails("register PHOTO one.npy --stack", &["one.npy against", "the size of the first"]);
}
