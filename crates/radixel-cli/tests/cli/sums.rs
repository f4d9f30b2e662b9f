//! `radixel column-sum`, `integral` and `transpose`.

use crate::sandbox::Sandbox;

#[test]
fn sums_take_a_depth_that_holds_them() {
    let sandbox = Sandbox::new();
    sandbox.write_npy("in.npy", "|u1", &[2, 2], &[1_u8, 2, 3, 255]);
    sandbox.run("column-sum in.npy -o out.npy");
    assert_eq!(sandbox.read_npy::<i32>("out.npy"), (vec![2, 2], vec![1, 2, 4, 257]));
    sandbox.run("integral in.npy -o out.npy --depth i64");
    assert_eq!(sandbox.read_npy::<i64>("out.npy"), (vec![3, 3], vec![0, 0, 0, 0, 1, 3, 0, 4, 261]));
    sandbox.run("integral in.npy -o out.npy --squared");
    assert_eq!(sandbox.read_npy::<f64>("out.npy").1[8], 65039.0);
    sandbox.write_npy("wide.npy", "<i8", &[2, 1], &[1_i64, 2]);
    sandbox.run("column-sum wide.npy -o out.npy");
    assert_eq!(sandbox.read_npy::<i64>("out.npy").1, [1, 3]);
    sandbox.fails("column-sum wide.npy -o other.npy --depth i32", &["i64", "overflow"]);
}

#[test]
fn a_transpose_keeps_what_the_values_are() {
    let sandbox = Sandbox::new();
    sandbox.write_npy("in.npy", "<c8", &[2], &[1.0_f32, 2.0, 3.0, 4.0]);
    sandbox.run("transpose in.npy -o out.npy");
    let (shape, values) = sandbox.read_npy::<radixel::Complex<f32>>("out.npy");
    assert_eq!((shape, values[1]), (vec![2, 1], radixel::Complex::new(3.0, 4.0)));

    sandbox.run("transpose PHOTO -o turned.png");
    let open = |path| image::open(path).unwrap().into_rgb8();
    let (photo, turned) = (open(crate::sandbox::PHOTO.into()), open(sandbox.path("turned.png")));
    assert!(photo.enumerate_pixels().all(|(x, y, pixel)| turned.get_pixel(y, x) == pixel));
}
