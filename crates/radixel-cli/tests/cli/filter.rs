//! `radixel filter`.

use crate::sandbox::{Sandbox, has_opencl};

/// One bright pixel in 7×7.
fn with_an_impulse() -> Sandbox {
    let (sandbox, mut values) = (Sandbox::new(), [0_u8; 49]);
    values[24] = 160;
    sandbox.write_npy("in.npy", "|u1", &[7, 7], &values);
    sandbox
}

fn middle_row<T: npyz::Deserialize + Clone>(sandbox: &Sandbox, options: &str) -> Vec<T> {
    sandbox.run(&format!("filter in.npy -o out.npy {options}"));
    sandbox.read_npy::<T>("out.npy").1[21..28].into()
}

#[test]
fn each_filter_has_its_own_response() {
    let sandbox = with_an_impulse();
    assert_eq!(middle_row::<u8>(&sandbox, "--gaussian 0 --ksize 3"), [0, 0, 20, 40, 20, 0, 0]);
    assert_eq!(middle_row::<u8>(&sandbox, "--box 4x2 --anchor 0,0"), [20, 20, 20, 20, 0, 0, 20]);
    assert_eq!(
        middle_row::<i16>(&sandbox, "--sobel x --delta -1"),
        [-1, -1, 319, -1, -321, -1, -1]
    );
    let symm = "--symm7x7 -8,4,0,2,0,0,1,0,0,0 --shift 3 --depth f32";
    assert_eq!(middle_row::<f32>(&sandbox, symm), [20.0, 40.0, 80.0, -160.0, 80.0, 40.0, 20.0]);
    assert_eq!(
        middle_row::<u8>(&sandbox, "--box 3x1 --scale 3 --border-value 9"),
        [9, 0, 160, 160, 160, 0, 9]
    );
}

#[test]
fn a_kernel_is_an_array_or_a_table_and_correlates() {
    let sandbox = with_an_impulse();
    sandbox.write_npy("taps.npy", "<i8", &[3], &[1_i64, 0, 2]);
    sandbox.write("taps.csv", "Taps\r\n1,0;0;4/2\r\n");
    for device in
        ["native", "opencl"].into_iter().filter(|&device| device == "native" || has_opencl())
    {
        for kernel in ["taps.npy", "taps.csv"] {
            let options = format!("--kernel {kernel} --depth u16 --device {device}");
            assert_eq!(middle_row::<u16>(&sandbox, &options), [0, 0, 320, 0, 160, 0, 0]);
        }
    }
}

#[test]
fn doubles_and_wide_integers_keep_their_values() {
    let sandbox = Sandbox::new();
    sandbox.write_npy("in.npy", "<f8", &[3], &[1e300, 1.0 + f64::EPSILON, -1e-300]);
    sandbox.write("tenth.txt", "0.1");
    sandbox.run("filter in.npy -o out.npy --kernel tenth.txt");
    assert_eq!(
        sandbox.read_npy::<f64>("out.npy").1,
        [1e300 * 0.1, (1.0 + f64::EPSILON) * 0.1, -1e-300 * 0.1]
    );
    sandbox.write_npy("in.npy", "<i4", &[2], &[i32::MAX, i32::MAX - 2]);
    assert!(
        sandbox.run("filter in.npy -o out.npy --box 2x1").contains("i32 values are taken as f64")
    );
    assert_eq!(sandbox.read_npy::<f64>("out.npy").1, [f64::from(i32::MAX - 1); 2]);
}

#[test]
fn refusals_name_the_cause() {
    let sandbox = with_an_impulse();
    sandbox.write("ragged.txt", "1 2\n3\n");
    sandbox.write_npy("nan.npy", "<f4", &[1], &[f32::NAN]);
    let fails = |options: &str, words: &[&str]| {
        sandbox.fails(&format!("filter in.npy -o out.png {options}"), words)
    };
    fails("", &["--kernel", "--sobel"]);
    fails("--box 3 --gaussian 1", &["cannot be used with"]);
    fails("--box 3 --shift 1", &["cannot be used with"]);
    fails("--kernel ragged.txt", &["ragged.txt", "line 2 has 1 taps"]);
    fails("--kernel nan.npy", &["nan.npy", "NaN"]);
    fails("--kernel PHOTO", &["coffee.png", "UTF-8"]);
    fails("--symm7x7 1,2,3 --shift 1", &["10 numbers, not 3"]);
    fails("--box 0", &["empty"]);
    fails("--gaussian -1", &["sigma"]);
    fails("--box 3 --anchor 3,0", &["outside"]);
    fails("--box 3 --border wrap --border-value 1", &["--border constant"]);
    fails("--sobel y", &["i16", ".npy"]);
}
