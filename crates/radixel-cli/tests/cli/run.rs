//! `radixel run`.

use std::process::{Command, Stdio};

use radixel::f16;

use crate::sandbox::{Sandbox, expect_status, has_opencl, skip};

pub(crate) fn run(sandbox: &Sandbox, pipeline: &str, rest: &str, status: i32) -> (String, String) {
    let mut output = sandbox
        .command("run")
        .arg(pipeline)
        .args(sandbox.command(rest).get_args())
        .output()
        .unwrap();
    (String::from_utf8(std::mem::take(&mut output.stdout)).unwrap(), expect_status(output, status))
}

#[test]
fn a_pipeline_gives_what_its_commands_give() {
    let sandbox = Sandbox::new();
    sandbox.write("taps.txt", "1 2\n3 -5");
    for stages in [
        &["filter --gaussian 1.5", "color BGR2GRAY", "transpose", "integral"][..],
        &["transpose", "convolve taps.txt --mode full", "dft --half-spectrum"],
        &["color RGB2GRAY", "spectrum", "column-sum"],
    ] {
        let mut input = "PHOTO".to_owned();
        for (number, stage) in stages.iter().enumerate() {
            let output = if number + 1 == stages.len() {
                "apart.npy".into()
            } else {
                format!("{number}.png")
            };
            sandbox.run(&match stage.strip_prefix("convolve ") {
                Some(rest) => format!("convolve {input} {rest} -o {output}"),
                None => format!("{stage} {input} -o {output}"),
            });
            input = output;
        }
        run(&sandbox, &stages.join(" | "), "PHOTO -o joined.npy", 0);
        assert!(sandbox.read("joined.npy") == sandbox.read("apart.npy"), "{stages:?}");
    }
}

#[test]
fn small_stages_shape_an_array() {
    let sandbox = Sandbox::new();
    sandbox.write_npy("in.npy", "|u1", &[1, 3, 2], &[1_u8, 2, 3, 4, 5, 6]);
    let stages = "crop 1,0,2,1 | flip | resize 2x2 --interp nearest | threshold 3 --type tozero | convert f32 --alpha 1/2,2 --beta -1 | planar";
    run(&sandbox, stages, "in.npy -o out.npy", 0);
    assert_eq!(
        sandbox.read_npy::<f32>("out.npy"),
        (vec![2, 2, 2], vec![1.5, -1.0, 1.5, -1.0, 11.0, 7.0, 11.0, 7.0])
    );
    run(&sandbox, "planar", "in.npy -o pages.tif", 0);
    run(&sandbox, "flip vertical", "pages.tif -o out.npy", 0);
    assert_eq!(sandbox.read_npy::<u8>("out.npy").1, [1, 3, 5, 2, 4, 6]);
}

#[test]
fn every_stage_is_a_command_with_the_same_options() {
    let [program, stages] = radixel_cli::grammars();
    program.clone().debug_assert();
    for stage in stages.get_subcommands() {
        let name = stage.get_name();
        let command = program.find_subcommand(name).expect(name);
        assert!(command.get_about().is_some(), "{stage}");
        for option in stage.get_arguments().filter_map(|option| option.get_long()) {
            assert!(
                command.get_arguments().any(|own| own.get_long() == Some(option)),
                "{stage} --{option}"
            );
        }
    }
}

/// What a stage makes of two rows of three bytes, which its command must make too.
fn of_six_bytes(stage: &str) -> (Vec<u64>, Vec<u8>) {
    let sandbox = Sandbox::new();
    sandbox.write_npy("in.npy", "|u1", &[2, 3], &[1_u8, 2, 3, 4, 5, 6]);
    run(&sandbox, stage, "in.npy -o stage.npy", 0);
    expect_status(sandbox.command(&format!("{stage} in.npy -o command.npy")).output().unwrap(), 0);
    assert_eq!(sandbox.read_npy::<u8>("command.npy"), sandbox.read_npy("stage.npy"), "{stage}");
    sandbox.read_npy("stage.npy")
}

#[test]
fn a_shift_may_keep_to_one_axis() {
    assert_eq!(of_six_bytes("fftshift").1, [6, 4, 5, 3, 1, 2]);
    assert_eq!(of_six_bytes("fftshift --rows").1, [3, 1, 2, 6, 4, 5]);
    assert_eq!(of_six_bytes("fftshift --columns").1, [4, 5, 6, 1, 2, 3]);
}

#[test]
fn small_commands_take_their_own_arguments_before_the_files() {
    assert_eq!(of_six_bytes("resize 3x1 --interp nearest"), (vec![1, 3], vec![1, 2, 3]));
    assert_eq!(of_six_bytes("flip vertical").1, [4, 5, 6, 1, 2, 3]);
    assert_eq!(of_six_bytes("threshold -1 --max 9").1, [9; 6]);
}

#[test]
fn padding_is_opaque_black_unless_told_otherwise() {
    assert_eq!(of_six_bytes("pad 0,1,1,0"), (vec![3, 4], vec![0, 1, 2, 3, 0, 4, 5, 6, 0, 0, 0, 0]));
    assert_eq!(of_six_bytes("pad 1,0,0,0 --border wrap").1, [4, 5, 6, 1, 2, 3, 4, 5, 6]);
    let sandbox = Sandbox::new();
    sandbox.write("in.raw", [10, 20, 30, 40]);
    for (value, expected) in [
        ("", [0, 0, 0, 255]),
        ("--border-value 1,2,3", [1, 2, 3, 255]),
        ("--border-value 1,2,3,4", [1, 2, 3, 4]),
    ] {
        run(
            &sandbox,
            &format!("pad 0,0,0,1 {value}"),
            "in.raw --size 1x1 --format rgba -o out.npy",
            0,
        );
        assert_eq!(sandbox.read_npy::<u8>("out.npy").1, [[10, 20, 30, 40], expected].concat());
    }
}

#[test]
fn a_rotation_is_clockwise() {
    assert_eq!(of_six_bytes("rotate 90"), (vec![3, 2], vec![4, 1, 5, 2, 6, 3]));
    assert_eq!(of_six_bytes("rotate -90").1, [3, 6, 2, 5, 1, 4]);
}

#[test]
fn interleaving_undoes_planar() {
    let sandbox = Sandbox::new();
    let pixels = (vec![1, 3, 2], vec![1_u8, 2, 3, 4, 5, 6]);
    sandbox.write_npy("in.npy", "|u1", &[1, 3, 2], &pixels.1);
    run(&sandbox, "planar", "in.npy -o planes.npy", 0);
    for (stages, input) in
        [("planar | interleave", "in.npy"), ("interleave", "planes.npy --planar")]
    {
        run(&sandbox, stages, &format!("{input} -o out.npy"), 0);
        assert_eq!(sandbox.read_npy("out.npy"), pixels, "{stages}");
    }
    assert!(run(&sandbox, "interleave", "planes.npy --stack -o out.npy", 2).1.contains("--planar"));
}

#[test]
fn video_is_decoded_before_anything_else() {
    let sandbox = Sandbox::new();
    sandbox.write("in.yuv", [128; 6]);
    let rest = "in.yuv --size 2x2 --format nv12 -o out.npy";
    assert!(run(&sandbox, "flip | color YUV2RGB_NV12", rest, 2).1.contains("until it is decoded"));
    sandbox.fails(&format!("transpose {rest}"), &["until it is decoded"]);
    run(&sandbox, "color YUV2RGB_NV12 | threshold -1e-3 --max 9 | spectrum", rest, 0);
}

#[test]
fn colours_stay_true_unless_a_swap_is_all_that_is_asked() {
    let sandbox = Sandbox::new();
    image::RgbImage::from_pixel(1, 1, [200, 50, 10].into()).save(sandbox.path("red.png")).unwrap();
    for (stages, expected) in
        [("color BGR2RGB | color RGB2BGR", [200, 50, 10]), ("flip | color BGR2RGB", [10, 50, 200])]
    {
        run(&sandbox, stages, "red.png -o out.png", 0);
        assert_eq!(image::open(sandbox.path("out.png")).unwrap().as_bytes(), expected, "{stages}");
    }
}

#[test]
fn it_explains_what_is_fused() {
    let (sandbox, stages) = (Sandbox::new(), "color RGB2GRAY | convert f32");
    for device in ["native"].into_iter().chain(has_opencl().then_some("opencl")) {
        let explain = |flags: &str| {
            run(&sandbox, stages, &format!("PHOTO -o out.npy --device {device} {flags}"), 0).0
        };
        assert!(explain("--explain").contains("launches: 1,"));
        assert!(explain("--explain --no-fuse").contains("launches: 2,"));
        assert!(explain("--explain=dot").starts_with("digraph"));
    }
}

#[test]
fn a_faulty_stage_is_named() {
    let sandbox = Sandbox::new();
    for (stages, words) in [
        ("flip | blur", "stage 2 `blur`"),
        ("flip | resize 0x4 | flip", "stage 2 `resize`: resize: the image is empty"),
        ("color RGB2GRAY | color RGB2HSV", "stage 2 `color`: cvt_color got 600x400 u8"),
        ("color RGB2YUV_I420 | flip", "stage 2 `flip`: subsampled video"),
        ("flip |", "stage 2 of the pipeline is empty"),
    ] {
        let message = run(&sandbox, stages, "PHOTO -o out.npy", 2).1;
        assert!(message.contains(words) && sandbox.list(".").is_empty(), "{message}");
    }
}

#[test]
fn video_from_ffmpeg_becomes_tensors() {
    let source = "-v error -f lavfi -i color=white:320x180 -frames:v 3 -pix_fmt nv12 -f rawvideo -";
    let Ok(mut ffmpeg) = Command::new("ffmpeg")
        .args(source.split(' '))
        .stdin(Stdio::null())
        .stdout(Stdio::piped())
        .spawn()
    else {
        return skip("ffmpeg is not installed", "RADIXEL_REQUIRE_FFMPEG");
    };
    let stages = "color YUV2RGB_NV12 | resize 64x36 | convert f16 --alpha 1/58.4,1/57.1,1/57.4 --beta -2.118,-2.036,-1.804 | planar";
    let device = if has_opencl() { "opencl" } else { "native" };
    let output = Sandbox::new()
        .command("run")
        .args([stages, "-", "--size", "320x180", "-o", "-", "--device", device])
        .current_dir(".")
        .stdin(ffmpeg.stdout.take().unwrap())
        .output()
        .unwrap();
    assert!(ffmpeg.wait().unwrap().success());
    let tensors: Vec<f16> = bytemuck::pod_collect_to_vec(&output.stdout);
    expect_status(output, 0);
    assert_eq!(tensors.len(), 3 * 3 * 36 * 64);
    for (plane, white) in tensors.chunks(36 * 64).zip([2.249, 2.429, 2.640].into_iter().cycle()) {
        assert!(plane.iter().all(|value| (value.to_f64() - white).abs() < 0.01), "{:?}", plane[0]);
    }
}
