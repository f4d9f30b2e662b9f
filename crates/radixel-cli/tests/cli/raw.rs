//! Raw frames, in files and pipes.

use std::io::{Read, Write};
use std::process::Stdio;

use crate::sandbox::{Sandbox, expect_status, has_opencl};

fn values(count: usize) -> Vec<u8> {
    (0..count).map(|i| (i * 37 % 251) as u8).collect()
}

/// Rows of `width` bytes at `stride`, and `rows` of them in all.
fn padded(plane: &[u8], width: usize, stride: usize, rows: usize) -> Vec<u8> {
    let mut bytes = vec![0xEE; stride * rows];
    bytes
        .chunks_mut(stride)
        .zip(plane.chunks(width))
        .for_each(|(to, row)| to[..width].copy_from_slice(row));
    bytes
}

#[test]
fn padded_frames_give_what_packed_ones_do() {
    let (sandbox, frames) = (Sandbox::new(), values(2 * 36));
    sandbox.write("packed.yuv", &frames);
    for (layout, planes) in [("NV12", 1), ("I420", 2)] {
        let convert = |input: &str| {
            sandbox.run(&format!("color YUV2RGB_{layout} {input} --size 6x4 -o out.raw"));
            sandbox.read("out.raw")
        };
        let expected = convert("packed.yuv");
        assert_eq!(expected.len(), 2 * 6 * 4 * 3);
        let paddings = [
            (4, 2, ""),
            (8, 2, "--plane-offset 128"),
            (8, 4, "--plane-offset 128"),
            (8, 4, "--plane-offset 128 --frame-bytes 192"),
        ];
        for (luma_rows, chroma_rows, options) in paddings {
            let pad = |frame: &[u8]| {
                let chroma = frame[24..]
                    .chunks(12 / planes)
                    .flat_map(|plane| padded(plane, 6 / planes, 16 / planes, chroma_rows));
                padded(&frame[..24], 6, 16, luma_rows).into_iter().chain(chroma).collect::<Vec<_>>()
            };
            sandbox.write("padded.yuv", frames.chunks(36).flat_map(pad).collect::<Vec<_>>());
            assert_eq!(
                convert(&format!("padded.yuv --stride 16 {options}")),
                expected,
                "{layout} {options}"
            );
        }
    }
}

#[test]
fn padding_that_could_be_of_two_kinds_is_settled_by_the_frame_bytes() {
    let sandbox = Sandbox::new();
    let command = "color YUV2RGB_I420 in.yuv --size 2x2 --plane-offset 8 -o out.raw";
    sandbox.write("in.yuv", [0; 60]);
    sandbox.fails(command, &["two layouts", "--frame-bytes", "10 bytes, or 12"]);

    sandbox.write("in.yuv", [81, 81, 81, 81, 90, 240, 0xEE, 0xEE].repeat(5));
    sandbox.run("color YUV2RGB_I420 in.yuv --size 2x2 --frame-bytes 8 -o out.raw");
    assert_eq!(sandbox.read("out.raw"), [254, 0, 0].repeat(20));
}

#[test]
fn formats_set_the_depth_and_channels() {
    let sandbox = Sandbox::new();
    let white = [940_u16, 940, 940, 940, 512, 512].map(|level| (level << 6).to_le_bytes());
    sandbox.write("white.yuv", white.as_flattened());
    sandbox.run(
        "color YUV2RGB_NV12 white.yuv --size 2x2 --format p010le --matrix bt2020 -o white.npy",
    );
    assert_eq!(sandbox.read_npy::<u16>("white.npy"), (vec![2, 2, 3], vec![65535; 12]));

    sandbox.write("signal.raw", bytemuck::cast_slice(&[1.0_f32, 0.0, 0.0, 2.0]));
    sandbox.run("dft signal.raw --size 2x1 --format cf32 -o bins.raw");
    assert_eq!(sandbox.read("bins.raw"), bytemuck::cast_slice::<_, u8>(&[1.0_f32, 2.0, 1.0, -2.0]));
}

#[test]
fn a_device_streams_frames_in_order() {
    if !has_opencl() {
        return;
    }
    let (sandbox, frames) = (Sandbox::new(), values(37 * 8));
    sandbox.write("in.raw", &frames);
    sandbox.run("color GRAY2RGB in.raw --size 4x2 -o out.raw --device opencl");
    assert_eq!(
        sandbox.read("out.raw"),
        frames.iter().flat_map(|&level| [level; 3]).collect::<Vec<_>>()
    );
}

#[test]
fn a_pipe_gets_each_frame_before_the_next_is_sent() {
    ["native"].into_iter().chain(has_opencl().then_some("opencl")).for_each(check_pipe);
}

fn check_pipe(device: &str) {
    let mut command =
        Sandbox::new().command(&format!("color GRAY2RGB - --size 4x2 -o - --device {device}"));
    command.current_dir(".").stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    let (mut input, mut output) = (child.stdin.take().unwrap(), child.stdout.take().unwrap());
    for level in 1..=3 {
        let mut frame = [0; 24];
        input.write_all(&[level; 8]).unwrap();
        output.read_exact(&mut frame).unwrap();
        assert_eq!(frame, [level; 24]);
    }
    input.write_all(&[0; 5]).unwrap();
    drop(input);
    let message = expect_status(child.wait_with_output().unwrap(), 2);
    assert!(message.contains("standard input: 5 bytes remain after 3 frame(s)"), "{message}");
}

#[test]
fn a_wrong_geometry_is_named() {
    let sandbox = Sandbox::new();
    sandbox.write("in.yuv", values(40));
    let fails = |options: &str, words: &[&str]| {
        sandbox.fails(&format!("color YUV2RGB_NV12 in.yuv -o out.raw {options}"), words)
    };
    fails("", &["in.yuv", "--size"]);
    fails("--size 6x4", &["4 bytes remain after 1 frame(s)", "6x4 NV12 frame is 36 bytes"]);
    fails("--size 6", &["1920x1080"]);
    fails("--size 6x4 --stride 5", &["--stride", "6 bytes, not 5"]);
    fails("--size 6x4 --plane-offset 20", &["--plane-offset", "24 bytes, not 20"]);
    fails("--size 6x4 --stride 18446744073709551615", &["too large"]);
    fails("--size 6x4 --format yuv420p", &["I420", "takes NV12"]);
    fails("--size 6x4 --format mjpeg", &["nv12", "f32x3"]);
    for (code, format) in [("RGB2GRAY", "bgr24"), ("BGR5552RGB", "rgb565le")] {
        sandbox.fails(
            &format!("color {code} in.yuv --size 2x2 --format {format} -o out.raw"),
            &["the code takes"],
        );
    }
    fails("--size 6x4 --format yuvj420p", &["--range full"]);
    sandbox.fails("color YUV2RGB_YUY2 in.yuv --size 5x4 -o out.raw", &["even width"]);
    sandbox.fails("dft in.yuv --size 8x5 -o out.npy", &["--format"]);
    sandbox.fails("color RGB2GRAY PHOTO --size 2x2 -o out.png", &["it is PNG"]);
}
