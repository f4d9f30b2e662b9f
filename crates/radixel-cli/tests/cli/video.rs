//! Y4M, in and out.

use std::process::Command;

use serde_json::json;

use crate::sandbox::{PHOTO, Sandbox, expect_status, skip};

/// One flat 4x2 frame of 4:2:0.
fn flat(range: &str, [y, cb, cr]: [u8; 3]) -> Vec<u8> {
    let line =
        format!("YUV4MPEG2 W4 H2 F30000:1001 Ip A1:1 C420mpeg2 XCOLORRANGE={range}\nFRAME\n");
    [line.as_bytes(), &[y; 8], &[cb; 2], &[cr; 2]].concat()
}

#[test]
fn the_files_range_decodes_it_and_comes_out_again() {
    let sandbox = Sandbox::new();
    for (range, level) in [("LIMITED", 255), ("FULL", 235)] {
        sandbox.write("in.y4m", flat(range, [235, 128, 128]));
        for stages in ["flip", "color YUV2RGB_I420", "color YCrCb2BGR", "color BGR2GRAY"] {
            sandbox.pipeline(stages, "in.y4m -o out.raw");
            assert!(
                sandbox.read("out.raw").iter().all(|&value| value == level),
                "{range} {stages}"
            );
        }
        for stages in ["filter --box 3", "color YUV2RGB_I420 | flip | color RGB2YUV_I420"] {
            sandbox.pipeline(stages, "in.y4m -o out.y4m");
            assert_eq!(sandbox.read("out.y4m"), sandbox.read("in.y4m"), "{range} {stages}");
        }
    }
    sandbox.fails("color YUV2RGB_NV12 in.y4m -o out.png", &["I420", "NV12"]);
    sandbox.fails("color YUV2RGB in.y4m -o out.png", &["YUV2RGB_I420 or YCrCb2RGB"]);
    sandbox.run("color YUV2GRAY_420 in.y4m -o out.raw");
    assert_eq!(sandbox.read("out.raw"), [235; 8]);
}

#[test]
fn deep_grey_of_limited_range_stays_so() {
    let sandbox = Sandbox::new();
    let file = b"YUV4MPEG2 W2 H1 F25:1 Ip A1:1 Cmono10 XCOLORRANGE=LIMITED\nFRAME\n\x40\0\xac\x03";
    sandbox.write("in.y4m", file);
    sandbox.run("filter --box 1 in.y4m -o out.y4m");
    assert_eq!(sandbox.read("out.y4m"), file);
    sandbox.run("filter --box 1 in.y4m -o out.npy");
    assert_eq!(sandbox.read_npy::<u16>("out.npy").1, [0, 65535]);
}

#[test]
fn moving_pixels_changes_no_value_and_diff_sees_what_rgb_would_clip() {
    let sandbox = Sandbox::new();
    sandbox.write("a.y4m", flat("LIMITED", [250, 20, 240]));
    sandbox.pipeline("flip | transpose | transpose", "a.y4m -o out.y4m");
    assert_eq!(sandbox.read("out.y4m"), sandbox.read("a.y4m"));
    sandbox.pipeline("flip", "a.y4m -o out.png");
    sandbox.diff("a.y4m out.png", 0);

    for (name, range, luma) in [("a", "LIMITED", 250), ("b", "LIMITED", 251), ("c", "FULL", 250)] {
        sandbox.write(format!("{name}.y4m"), flat(range, [luma, 128, 128]));
    }
    sandbox.diff("a.y4m b.y4m", 1);
    sandbox.diff("a.y4m c.y4m", 1);
}

#[test]
fn pictures_become_video_at_their_own_rate_or_a_given_one() {
    let sandbox = Sandbox::with(&["animated.gif", "associated-alpha.tif"]);
    for (option, rate) in [("", [25, 1]), ("--rate 24000/1001", [24000, 1001])] {
        sandbox.run(&format!("filter --box 1 animated.gif {option} -o out.y4m"));
        assert_eq!(sandbox.info("out.y4m")["frame_rate"], json!(rate));
    }
    sandbox.diff("animated.gif out.y4m --min-score psnr=48", 0);
    sandbox.fails("transpose associated-alpha.tif -o x.y4m", &["alpha"]);
    sandbox.fails("transpose animated.gif --rate 5 -o x.tif", &["--rate"]);
    sandbox.fails("dft animated.gif -o x.y4m", &["x.y4m", "f32"]);
}

#[test]
fn ffmpeg_and_we_see_the_same_in_each_others_files() {
    let sandbox = Sandbox::new();
    let ffmpeg = |input: &str, rest: &str| {
        let mut command = Command::new("ffmpeg");
        command
            .args(["-v", "error", "-y", "-i", input])
            .args(rest.split(' '))
            .current_dir(sandbox.path("."));
        command.output().map(|output| expect_status(output, 0))
    };
    if ffmpeg(PHOTO, "-vf scale=64:40,gblur=sigma=3 soft.png").is_err() {
        return skip("ffmpeg is not installed", "RADIXEL_REQUIRE_FFMPEG");
    }
    for layout in ["yuv420p", "yuvj422p", "yuv444p10le", "yuva444p", "gray", "gray12le"] {
        ffmpeg("soft.png", &format!("-pix_fmt {layout} -strict -1 in.y4m")).unwrap();
        sandbox.pipeline(
            if layout == "yuva444p" { "color RGBA2RGB" } else { "filter --box 1" },
            "in.y4m -o out.y4m",
        );
        for name in ["in", "out"] {
            ffmpeg(
                &format!("{name}.y4m"),
                "-pix_fmt rgb24 -sws_flags neighbor+accurate_rnd+full_chroma_int theirs.png",
            )
            .unwrap();
            let entry =
                &sandbox.diff("theirs.png in.y4m --min-score psnr=42 --ignore-profiles", 0)[0];
            assert_eq!(entry["width"], 64, "{layout} {name}");
        }
    }
}

#[test]
fn hd_video_is_told_that_its_matrix_is_assumed() {
    let sandbox = Sandbox::new();
    sandbox.write("in.y4m", [b"YUV4MPEG2 W1280 H1 C444\nFRAME\n", &[99; 3 * 1280][..]].concat());
    assert!(sandbox.run("flip horizontal in.y4m -o out.png").contains("--matrix bt709"));
    assert!(!sandbox.run("color YCrCb2RGB --matrix bt709 in.y4m -o out.png").contains("BT.601"));
}
