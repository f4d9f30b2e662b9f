//! `radixel gen-kernels`.

use std::process::Command;

use radixel::{Context, ContextOptions, Device, Layout};
use radixel_plan::PlanFile;

use crate::sandbox::{Sandbox, expect_status, has_opencl, skip};

const EXAMPLE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/c");
const LIST: &str = r#"
targets = ["portable", "nvidia-sm90"]
emit = ["cl", "plan", "rust", "c"]

[[plan]]
name = "tensor"
pipeline = "color YUV2RGB_NV12 | resize 32x32 | convert f16 --alpha 1/255 | planar"
input = "2 frames of 64x48 nv12"
prefix = "my_tensor"

[[plan]]
name = "fft"
pipeline = "dft"
input = "64 cf64"
targets = ["portable-f64"]
"#;

fn plans(sandbox: &Sandbox, name: &str) -> PlanFile {
    PlanFile::from_bytes(&sandbox.read(name)).unwrap()
}

#[test]
fn a_list_becomes_every_form_with_no_driver_and_the_same_each_time() {
    let sandbox = Sandbox::new();
    sandbox.write("plans.toml", format!("\u{feff}{}", LIST.replace('\n', "\r\n")));
    let mut command = sandbox.command("gen-kernels plans.toml --out out");
    expect_status(command.env("RADIXEL_OPENCL_LIBRARY", "none").output().unwrap(), 0);
    let expected =
        "fft fft.c fft.h fft.plan fft.rs my_tensor.c my_tensor.h tensor tensor.plan tensor.rs";
    assert_eq!(sandbox.list("out").join(" "), expected);
    assert_eq!(sandbox.list("out/tensor"), ["nvidia-sm90", "portable"]);
    assert_eq!(sandbox.list("out/fft/portable-f64"), ["fft_multi_radix_rows_64_f64.cl"]);
    let tensor = plans(&sandbox, "out/tensor.plan");
    let images: Vec<_> =
        tensor.inputs().chain(tensor.outputs()).map(|desc| desc.to_string()).collect();
    assert_eq!(images, ["2 frames of 64x72 u8", "6 frames of 32x32 f16"]);

    assert_eq!(sandbox.run("gen-kernels plans.toml --out out"), "");
    sandbox.run("gen-kernels plans.toml --out out --check");
    sandbox.write("out/fft.plan", "old");
    std::fs::remove_file(sandbox.path("out/fft.h")).unwrap();
    sandbox.fails(
        "gen-kernels plans.toml --out out --check",
        &["stale: out/fft.plan", "missing: out/fft.h"],
    );
    sandbox.write("out/fft.c", "/* mine */");
    sandbox.fails("gen-kernels plans.toml --out out", &["fft.c was not generated"]);
    assert_eq!(
        [sandbox.read("out/fft.c"), sandbox.read("out/fft.plan")],
        [&b"/* mine */"[..], b"old"]
    );
}

#[test]
fn one_transform_needs_no_list() {
    let sandbox = Sandbox::new();
    assert!(sandbox.prints("gen-kernels --size 14", 0).contains("fft_multi_radix_rows("));
    sandbox
        .run("gen-kernels --op idft-half --size 45x64 --target nvidia-sm90 --emit cl,plan -o out");
    assert_eq!(sandbox.list("out").len(), 3);
    assert_eq!(plans(&sandbox, "out/plan.plan").outputs().next().unwrap().to_string(), "45x64 f32");
}

#[test]
fn a_bad_list_is_refused_and_nothing_is_written() {
    let sandbox = Sandbox::new();
    for (right, wrong, words) in [
        ("pipeline = \"dft\"", "pipline = \"dft\"", &["line 13", "pipline"][..]),
        ("64 cf64", "64", &["line 14", "an input looks like"]),
        ("64 cf64", "0x4 cf64", &["a size looks like"]),
        ("64 cf64", "64 complex", &["`complex` is no format"]),
        ("64 cf64", "0 frames of 64 cf64", &["plan `fft`", "empty"]),
        ("64 cf64", "64 f32x3", &["plan `fft`", "stage 1 `dft`"]),
        ("48 nv12", "48 yuv420p", &["plan `tensor`", "I420", "NV12"]),
        ("portable-f64", "portable", &["plan `fft`", "take the target portable-f64"]),
        ("portable-f64", "voodoo", &["portable, portable-f64, nvidia-sm90"]),
        ("\"fft\"", "\"../fft\"", &["a name is"]),
        ("\"fft\"", "\"Tensor\"", &["two plans are named"]),
        ("my_tensor", "FFT", &["two plans have the prefix"]),
        (LIST, "", &["no [[plan]]"]),
    ] {
        sandbox.write("plans.toml", LIST.replace(right, wrong));
        sandbox.fails("gen-kernels plans.toml --out out", words);
    }
    sandbox.fails("gen-kernels --size 8 --emit c", &["--out"]);
}

#[test]
fn a_convolutions_kernel_travels_in_its_plan() {
    if !has_opencl() {
        return;
    }
    let sandbox = Sandbox::new();
    sandbox.write("job/taps.txt", "1 2 3\n4 5 -6\n0 1 0");
    let plan = "name = 'blur'\npipeline = 'convolve taps.txt'\ninput = '20x12 f32'";
    sandbox.write("job/plans.toml", format!("[[plan]]\n{plan}"));
    sandbox.run("gen-kernels job/plans.toml --emit plan --out .");
    let values: Vec<f32> = (0..240_u16).map(|i| f32::from(i * 37 % 11)).collect();
    sandbox.write_npy("in.npy", "<f4", &[12, 20], &values);
    sandbox.run("convolve in.npy job/taps.txt -o out.npy --device native");

    let options = ContextOptions::default().cache_folder(None);
    let cx = Context::open_with(Device::best().unwrap(), options).unwrap();
    let cx = cx.opencl().unwrap();
    // SAFETY: radixel generated it.
    let plan = unsafe { cx.load_file(&plans(&sandbox, "blur.plan")) }.unwrap();
    let (desc, mut found) = (plan.inputs()[0], [0.0_f32; 240]);
    let (input, mut output) =
        (cx.upload(bytemuck::cast_slice(&values)).unwrap(), cx.zeros(960).unwrap());
    let layout = Layout::packed(desc);
    plan.run(&[input.view(desc, layout).unwrap()], &mut [output.view_mut(desc, layout).unwrap()])
        .unwrap();
    output.view(desc, layout).unwrap().read(bytemuck::cast_slice_mut(&mut found)).unwrap();
    approx::assert_abs_diff_eq!(
        found[..],
        sandbox.read_npy::<f32>("out.npy").1[..],
        epsilon = 1e-3
    );
}

#[test]
fn a_header_names_its_pipeline_and_its_input() {
    let sandbox = Sandbox::new();
    let pipeline = "color YUV2RGB_NV12 --matrix bt709";
    sandbox.write(
        "plans.toml",
        format!("[[plan]]\nname = 'video'\npipeline = '{pipeline}'\ninput = '64x48 NV12'"),
    );
    expect_status(sandbox.command("gen-kernels plans.toml --emit c -o .").output().unwrap(), 0);
    let header = String::from_utf8(sandbox.read("video.h")).unwrap();
    assert_eq!(header.lines().nth(2).unwrap(), format!(" * It runs `{pipeline}` on 64x48 nv12."));
}

#[test]
fn with_a_device_c_and_rust_hold_its_binaries() {
    if !has_opencl() {
        return;
    }
    let sandbox = Sandbox::new();
    sandbox.write("plans.toml", std::fs::read(format!("{EXAMPLE}/plans.toml")).unwrap());
    // The example takes the first device.
    for check in ["", "--check"] {
        let mut command = sandbox
            .command(&format!("gen-kernels plans.toml --device 0 --emit plan,rust,c -o . {check}"));
        expect_status(command.env("RADIXEL_CACHE_MB", "10").output().unwrap(), 0);
    }
    let file = plans(&sandbox, "fft.plan");
    assert_eq!(file.plans().iter().filter(|plan| !plan.binaries.is_empty()).count(), 1);
    assert!(sandbox.read("fft.rs") == radixel_codegen::export::rust(&file).unwrap().as_bytes());

    if !std::path::Path::new("/usr/include/CL/cl.h").exists() {
        return skip("there are no OpenCL headers", "RADIXEL_REQUIRE_HEADERS");
    }
    let source = String::from_utf8(sandbox.read("fft.c")).unwrap();
    let driver = Device::all()[0].driver_version();
    for (source, builds) in
        [(source.clone(), 0), (source.replace(&format!("{driver}\", BUILT"), "0\", BUILT"), 1)]
    {
        sandbox.write("fft.c", source);
        let mut compiler = Command::new("cc");
        compiler.current_dir(sandbox.path(".")).args([
            "-std=c99",
            "-O2",
            "-Wall",
            "-Wextra",
            "-pedantic",
            "-Werror",
            "-I.",
        ]);
        compiler.args([
            &format!("{EXAMPLE}/main.c"),
            "fft.c",
            "-l:libOpenCL.so.1",
            "-o",
            "example",
        ]);
        expect_status(compiler.output().unwrap(), 0);
        let printed =
            String::from_utf8(Command::new(sandbox.path("example")).output().unwrap().stdout);
        assert_eq!(
            printed.unwrap(),
            format!("first bin 128.0, last bin 64.0, {builds} compiled from source\n")
        );
    }
}
