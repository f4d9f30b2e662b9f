//! Reading and writing. A row transform of width 1 is the identity, so it shows what was read.

use std::fs::File;

use image::{GrayImage, ImageBuffer, ImageFormat, Luma};
use radixel_io::{Depth, Desc, Frame};

use crate::sandbox::{PHOTO, Sandbox, expect_status, npy};

fn values_read(sandbox: &Sandbox, input: &str) -> (Vec<u64>, Vec<f32>) {
    sandbox.run(&format!("dft --rows -o read.npy {input}"));
    sandbox.read_npy("read.npy")
}

fn write_pages(sandbox: &Sandbox, name: &str, pages: &[&[u16]]) {
    let page = |values: &&[u16]| {
        Frame::new(Desc::new(1, values.len(), 1, Depth::U16), values.to_vec()).unwrap()
    };
    sandbox.write_frames(name, pages.iter().map(page));
}

#[test]
fn arrays_of_every_type_and_byte_order() {
    let sandbox = Sandbox::new();
    let cases: [(&str, &[u8], f32); 9] = [
        ("|b1", &[1], 1.0),
        ("|i1", &[0xFE], -2.0),
        (">u2", &[1, 2], 258.0),
        ("<i2", &[0xFE, 0xFF], -2.0),
        (">u4", &[0x80, 0, 0, 0], 2_147_483_648.0),
        (">i8", &[0, 0, 0, 0, 0, 0, 1, 2], 258.0),
        ("<u8", &[2, 1, 0, 0, 0, 0, 0, 0], 258.0),
        ("<f2", &[0, 0x3E], 1.5),
        (">f4", &[0x3F, 0xC0, 0, 0], 1.5),
    ];
    for (descr, bytes, value) in cases {
        sandbox.write("in.npy", npy(descr, false, &[1], bytes));
        assert_eq!(values_read(&sandbox, "in.npy").1, [value], "{descr}");
    }
}

#[test]
fn a_stack_in_fortran_order() {
    let sandbox = Sandbox::new();
    sandbox.write("in.npy", npy("|u1", true, &[2, 3, 1], &[1, 4, 2, 5, 3, 6]));
    assert_eq!(
        values_read(&sandbox, "in.npy --stack"),
        (vec![2, 3, 1], vec![1.0, 2.0, 3.0, 4.0, 5.0, 6.0])
    );
}

#[test]
fn bad_arrays_say_why() {
    let sandbox = Sandbox::new();
    let cases: [(&str, &[usize], &[u8], &str); 9] = [
        ("|u1", &[2, 2, 5], &[0; 20], "--stack"),
        ("|u1", &[1, 1, 1, 1], &[0], "--stack"),
        ("|u1", &[1, 1, 3], &[0; 3], "1 channel (real) or 2"),
        ("|u1", &[0, 4], &[], "empty"),
        ("|u1", &[], &[0], "one axis"),
        ("<f4", &[100_000, 100_000], &[0; 8], "cut short"),
        ("|u1", &[2], &[0; 3], "follow the array"),
        ("<U1", &[1], &[0; 4], "<U1"),
        ("<u8", &[1], &[0xFF; 8], "2^63"),
    ];
    for (descr, shape, bytes, words) in cases {
        sandbox.write("in.npy", npy(descr, false, shape, bytes));
        sandbox.fails("dft in.npy -o out.npy", &["in.npy", words]);
    }
}

#[test]
fn pictures_are_known_by_content_and_keep_their_depth() {
    let sandbox = Sandbox::new();
    let deep = ImageBuffer::<Luma<u16>, _>::from_raw(1, 2, vec![258, 65535]).unwrap();
    for format in [ImageFormat::Png, ImageFormat::Pnm] {
        deep.save_with_format(sandbox.path("picture.dat"), format).unwrap();
        assert_eq!(values_read(&sandbox, "picture.dat").1, [258.0, 65535.0], "{format:?}");
    }
    for format in [ImageFormat::Bmp, ImageFormat::WebP, ImageFormat::Jpeg] {
        GrayImage::from_pixel(1, 2, [128].into())
            .save_with_format(sandbox.path("picture.png"), format)
            .unwrap();
        assert_eq!(values_read(&sandbox, "picture.png").1, [128.0; 2], "{format:?}");
    }
}

#[test]
fn outputs_go_by_extension_in_any_case() {
    let sandbox = Sandbox::new();
    sandbox.write_npy("in.npy", "|u1", &[3, 1], &[7_u8; 3]);
    for extension in ["PNG", "Bmp", "webp", "pgm", "ppm", "pam", "pnm", "tif"] {
        sandbox.run(&format!("spectrum in.npy -o out.{extension}"));
        assert_eq!(
            values_read(&sandbox, &format!("out.{extension}")).1,
            [0.0, 255.0, 0.0],
            "{extension}"
        );
    }
    sandbox.fails("spectrum in.npy -o out.gif", &["out.gif", "npy"]);
    sandbox.fails("spectrum in.npy -o out", &["extension"]);
    sandbox.fails("dft in.npy -o floats.png", &["floats.png", "f32", ".npy"]);
}

#[test]
fn no_frame_is_dropped() {
    let sandbox = Sandbox::new();
    write_pages(&sandbox, "even.tif", &[&[1, 2], &[3, 4], &[5, 6]]);
    assert_eq!(
        values_read(&sandbox, "even.tif"),
        (vec![3, 2, 1], vec![1.0, 2.0, 3.0, 4.0, 5.0, 6.0])
    );
    sandbox.fails("spectrum even.tif -o out.png", &["out.png", "one frame"]);

    write_pages(&sandbox, "uneven.tif", &[&[1, 2], &[3]]);
    sandbox.run("dft uneven.tif -o out.tif");
    sandbox.fails("dft out.tif -o out.npy", &["frame 1 is 1x1"]);

    sandbox.write("two.pgm", b"P5 1 1 255\n\x07P5 1 1 255\n\x09");
    assert_eq!(values_read(&sandbox, "two.pgm"), (vec![2, 1, 1], vec![7.0, 9.0]));
}

#[test]
fn a_failure_leaves_an_existing_output_as_it_was() {
    let sandbox = Sandbox::new();
    sandbox.write("out.npy", "precious");
    sandbox.write("empty.png", "");
    sandbox.write("text.png", "hello");
    sandbox.write("cut.png", &std::fs::read(crate::sandbox::PHOTO).unwrap()[..5000]);
    sandbox.write("huge.pgm", "P5 100000 100000 255\n");
    sandbox.write("late.pgm", b"P5 1 1 255\n\x07P5 9 9 255\n\x09");
    for input in ["missing.png", "empty.png", "text.png", "cut.png", "huge.pgm", "late.pgm"] {
        sandbox.fails(&format!("dft {input} -o out.npy"), &[input]);
        assert_eq!(sandbox.read("out.npy"), b"precious");
    }
    sandbox.fails("dft PHOTO -o nowhere/out.npy", &["nowhere/out.npy"]);
}

#[test]
fn standard_input_to_standard_output() {
    let sandbox = Sandbox::new();
    sandbox.write_npy("in.npy", "<f4", &[2], &[3.0_f32, 1.0]);
    let input = File::open(sandbox.path("in.npy")).unwrap();
    let output = sandbox.command("dft - -o - --ext npy").stdin(input).output().unwrap();
    sandbox.write("out.npy", &output.stdout);
    expect_status(output, 0);
    assert_eq!(sandbox.read_npy::<f32>("out.npy").1, [4.0, 2.0]);
}

#[test]
#[cfg(unix)]
fn replacing_a_file_keeps_its_permissions_and_its_links() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let sandbox = Sandbox::new();
    sandbox.write("real.png", "old");
    std::fs::set_permissions(sandbox.path("real.png"), PermissionsExt::from_mode(0o640)).unwrap();
    symlink("real.png", sandbox.path("link.png")).unwrap();
    sandbox.run("spectrum PHOTO -o link.png");
    assert!(
        sandbox.path("link.png").is_symlink() && sandbox.read("real.png").starts_with(b"\x89PNG")
    );
    assert_eq!(sandbox.path("real.png").metadata().unwrap().permissions().mode() & 0o777, 0o640);
}

#[test]
fn a_jpeg_that_is_cut_short_is_an_error() {
    let sandbox = Sandbox::new();
    sandbox.run("spectrum PHOTO -o whole.jpg");
    let whole = sandbox.read("whole.jpg");
    for kept in [100, 1000, whole.len() / 2, whole.len() - 3] {
        sandbox.write("cut.jpg", &whole[..kept]);
        sandbox.fails("dft cut.jpg -o out.npy", &["cut.jpg", "cut short"]);
    }
    sandbox.run("transpose whole.jpg -o preview.jpg");
    sandbox.write("two.jpg", [whole, sandbox.read("preview.jpg")].concat());
    assert!(sandbox.run("dft two.jpg -o out.npy").contains("further pictures"));
}

#[test]
fn a_pnm_keeps_its_own_values() {
    let sandbox = Sandbox::new();
    for max in [2_u16, 100, 254, 256, 1023, 4095, 65534] {
        let samples: String = (0..=max).map(|value| format!("{value}\n")).collect();
        sandbox.write("in.pgm", format!("P2 1 {} {max}\n{samples}", u32::from(max) + 1));
        assert!(
            values_read(&sandbox, "in.pgm").1.into_iter().eq((0..=max).map(f32::from)),
            "{max}"
        );
    }
}

#[test]
#[cfg(unix)]
fn a_file_that_the_shell_opened_is_appended_to() {
    let sandbox = Sandbox::new();
    sandbox.write("log", "precious");
    let log = File::options().append(true).open(sandbox.path("log")).unwrap();
    expect_status(
        sandbox.command("spectrum PHOTO -o /dev/stdout --ext png").stdout(log).output().unwrap(),
        0,
    );
    assert!(sandbox.read("log").starts_with(b"precious\x89PNG"));
}

#[test]
#[cfg(unix)]
fn a_signal_clears_temporary_files_away_under_nohup_too() {
    use std::process::{Command, Stdio};
    let sandbox = Sandbox::new();
    // It waits for input, with the start of a copy of it open.
    let mut child = Command::new("nohup")
        .args([env!("CARGO_BIN_EXE_radixel"), "diff", "-", PHOTO])
        .env("TMPDIR", sandbox.path("."))
        .current_dir(sandbox.path("."))
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .spawn()
        .unwrap();
    let _input = child.stdin.take();
    while sandbox.list(".").is_empty() && child.try_wait().unwrap().is_none() {
        std::thread::yield_now();
    }
    // SAFETY: it only sends a signal, to a child that has not been reaped.
    unsafe { libc::kill(child.id().cast_signed(), libc::SIGTERM) };
    assert_eq!((child.wait().unwrap().code(), sandbox.list(".")), (Some(130), Vec::new()));
}
