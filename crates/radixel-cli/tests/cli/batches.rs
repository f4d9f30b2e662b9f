//! Many files at once.

use crate::sandbox::{Sandbox, expect_status};

fn with_inputs() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write_npy("in/a.npy", "<f4", &[2], &[3.0_f32, 1.0]);
    sandbox.write_npy("in/b.npy", "<f4", &[1, 1], &[5.0_f32]);
    sandbox
}

#[test]
fn outputs_keep_their_inputs_names() {
    let sandbox = with_inputs();
    sandbox.run("dft in/a.npy in/b.npy -o new/out/");
    assert_eq!(sandbox.read_npy::<f32>("new/out/a.npy").1, [4.0, 2.0]);
    assert_eq!(sandbox.read_npy::<f32>("new/out/b.npy").1, [5.0]);
    sandbox.run("spectrum in -o new/out --ext .png");
    assert_eq!(sandbox.list("new/out"), ["a.npy", "a.png", "b.npy", "b.png"]);
}

#[test]
fn one_bad_file_does_not_stop_the_rest() {
    let sandbox = with_inputs();
    sandbox.write("in/0.npy", "not an array");
    let errors = expect_status(sandbox.command("dft in -o out/").output().unwrap(), 2);
    assert!(errors.contains("0.npy") && errors.contains("1 of 3 files failed"), "{errors}");
    assert_eq!(sandbox.list("out"), ["a.npy", "b.npy"]);
}

#[test]
fn collisions_are_found_before_any_work() {
    let sandbox = with_inputs();
    sandbox.write("a.tif", "never read");
    sandbox.fails("dft in a.tif -o out/ --ext npy", &["a.tif", "would both be written"]);
    sandbox.fails("dft in -o ./in/", &["would be overwritten"]);
    sandbox.fails("dft in/a.npy in/b.npy -o out.npy", &["several inputs"]);
}
