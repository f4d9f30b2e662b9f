//! What channels mean, through a pipeline and into the output.

use image::{GrayAlphaImage, RgbaImage};

use crate::run::run;
use crate::sandbox::{Sandbox, has_opencl};

/// A sandbox whose `in.png` is a row of these pixels.
fn with_row(pixels: &[[u8; 4]]) -> Sandbox {
    let (sandbox, picture) =
        (Sandbox::new(), RgbaImage::from_raw(pixels.len() as u32, 1, pixels.concat()));
    picture.unwrap().save(sandbox.path("in.png")).unwrap();
    sandbox
}

fn pixels(sandbox: &Sandbox, pipeline: &str, input: &str) -> Vec<[u8; 4]> {
    run(sandbox, pipeline, &format!("{input} -o out.png"), 0);
    image::open(sandbox.path("out.png")).unwrap().to_rgba8().as_chunks().0.to_vec()
}

#[test]
fn a_code_of_the_other_order_is_refused_at_any_stage() {
    let sandbox = Sandbox::new();
    sandbox.write("red.raw", [255, 0, 0]);
    let rest = "red.raw --size 1x1 --format rgb24 -o out.npy";
    for pipeline in
        ["color BGR2GRAY", "flip | color BGR2GRAY", "filter --box 3 | flip | color BGR2GRAY"]
    {
        assert!(
            run(&sandbox, pipeline, rest, 2)
                .1
                .contains("the frames are RGB, but the code takes BGR")
        );
    }
    let said = run(&sandbox, "color RGB2BGR | flip | color RGB2GRAY", rest, 2).1;
    assert!(said.contains("stage 3 `color`: an earlier stage gives BGR"), "{said}");
    run(&sandbox, "flip | color RGB2GRAY", rest, 0);
    assert_eq!(sandbox.read_npy::<u8>("out.npy").1, [76]);
}

#[test]
fn raw_colours_stay_true() {
    let (sandbox, red) = (Sandbox::new(), [255, 0, 0, 255]);
    sandbox.write("bgr.raw", [0, 0, 255]);
    let bgr = "bgr.raw --size 1x1 --format bgr24";
    for pipeline in ["filter --gaussian 1", "transpose", "flip | resize 1x1"] {
        assert_eq!(pixels(&sandbox, pipeline, bgr), [red], "{pipeline}");
    }
    run(&sandbox, "flip", &format!("{bgr} -o out.raw"), 0);
    assert_eq!(sandbox.read("out.raw"), [0, 0, 255]);
    run(&sandbox, "flip | dft", &format!("{bgr} -o out.npy"), 0);
    assert_eq!(sandbox.read_npy::<f32>("out.npy").1, [76.0]);

    // A picture's red taps weigh the frame's red.
    image::RgbImage::from_pixel(1, 1, [1, 0, 0].into()).save(sandbox.path("taps.png")).unwrap();
    assert_eq!(pixels(&sandbox, "convolve taps.png --depth u8", bgr), [red]);

    sandbox.write("packed.raw", 0xF800_u16.to_le_bytes());
    let packed = "packed.raw --size 1x1 --format rgb565";
    assert_eq!(pixels(&sandbox, "flip", packed), [[248, 0, 0, 255]]);
    assert!(
        run(&sandbox, "filter --box 3", &format!("{packed} -o out.png"), 2)
            .1
            .contains("`color` first")
    );
}

#[test]
fn padding_is_opaque() {
    let sandbox = Sandbox::new();
    sandbox.write("in.raw", [30, 20, 10, 0]);
    for pipeline in
        ["color BGRA2RGBA", "flip", "filter --box 3", "color BGRA2RGBA | color RGBA2mRGBA"]
    {
        assert_eq!(
            pixels(&sandbox, pipeline, "in.raw --size 1x1 --format bgr0"),
            [[10, 20, 30, 255]],
            "{pipeline}"
        );
    }
    assert_eq!(pixels(&sandbox, "flip", "in.raw --size 1x1 --format bgra"), [[10, 20, 30, 0]]);
    sandbox.write("in.raw", 0x7C00_u16.to_le_bytes());
    for pipeline in ["color BGR5552RGBA", "flip | color BGR5552BGRA"] {
        assert_eq!(
            pixels(&sandbox, pipeline, "in.raw --size 1x1 --format rgb555"),
            [[248, 0, 0, 255]]
        );
    }
}

#[test]
fn grey_with_alpha_is_never_complex() {
    let sandbox = Sandbox::new();
    let grey = GrayAlphaImage::from_raw(2, 2, vec![10, 255, 20, 255, 30, 255, 40, 255]).unwrap();
    grey.save(sandbox.path("in.png")).unwrap();
    for start in ["flip | flip", "convert f32"] {
        run(
            &sandbox,
            &format!("{start} | dft --complex-output | magnitude"),
            "in.png -o out.npy",
            0,
        );
        assert_eq!(sandbox.read_npy::<f32>("out.npy").1, [100.0, 20.0, 40.0, 0.0]);
    }
    assert!(run(&sandbox, "convert f32 | magnitude", "in.png -o out.npy", 2).1.contains("alpha"));
    run(
        &sandbox,
        "dft --complex-output | convert f16 | dft --inverse --scale | magnitude",
        "in.png -o out.npy",
        0,
    );
    assert_eq!(sandbox.read_npy::<f32>("out.npy").1, [10.0, 20.0, 30.0, 40.0]);
}

#[test]
fn work_on_colours_leaves_alpha_alone() {
    for alphas in [[255; 3], [255, 100, 0]] {
        let sandbox = with_row(&[0, 1, 2].map(|i| [[90, 20, 90][i], 200, 0, alphas[i]]));
        sandbox.write("laplace.txt", "0 1 0\n1 -4 1\n0 1 0");
        for (pipeline, middle) in [
            ("filter --kernel laplace.txt", [140, 0, 0]),
            ("convolve laplace.txt", [100, 0, 0]),
            ("threshold 100 --type binary-inv", [255, 0, 255]),
            ("convert u8 --alpha -1 --beta 255", [235, 55, 255]),
            ("convert f32 --alpha 1/255 | convert u8 --alpha 127.5", [10, 100, 0]),
            ("filter --sobel x | convert u8 --beta 128", [128; 3]),
            ("convert u16", [0, 1, 0]),
        ] {
            let found = pixels(&sandbox, pipeline, "in.png");
            assert_eq!(
                found.iter().map(|pixel| pixel[3]).collect::<Vec<_>>(),
                alphas,
                "{pipeline}"
            );
            assert_eq!(found[1][..3], middle, "{pipeline}");
        }
        assert_eq!(pixels(&sandbox, "convert u8 --alpha 1,1,1,0.2", "in.png")[0][3], 51);
        run(&sandbox, "convert f32", "in.png -o out.npy", 0);
        assert_eq!(sandbox.read_npy::<f32>("out.npy").1[..4], [90.0, 200.0, 0.0, 255.0]);
    }
}

#[test]
fn an_average_weighs_colours_by_their_alpha() {
    let sandbox = with_row(&[[255; 4], [0; 4]]);
    sandbox.write("pair.txt", "1 1");
    let white = [255, 255, 255, 128];
    for device in ["native"].into_iter().chain(has_opencl().then_some("opencl")) {
        assert_eq!(pixels(&sandbox, "resize 1x1", &format!("in.png --device {device}")), [white]);
    }
    assert_eq!(pixels(&sandbox, "filter --box 2x1 --border wrap", "in.png"), [white; 2]);
    assert_eq!(
        pixels(&sandbox, "filter --gaussian 0 --ksize 3 --scale 0.2 --delta 9", "in.png"),
        [[60, 60, 60, 128]; 2]
    );
    assert_eq!(pixels(&sandbox, "convolve pair.txt --normalize --mode valid", "in.png"), [white]);
    assert_eq!(
        pixels(&sandbox, "filter --box 3x1 --border-value 0", "in.png")[0],
        [128, 128, 128, 170]
    );
    assert_eq!(
        pixels(&sandbox, "filter --box 3x1 --border-value 9,9,9,0", "in.png")[0],
        [255, 255, 255, 85]
    );
    assert_eq!(pixels(&sandbox, "color RGBA2mRGBA | resize 1x1", "in.png"), [[128; 4]]);
    // Where all is transparent, the colours are still those of the picture.
    assert_eq!(
        pixels(&with_row(&[[10, 20, 30, 0], [30, 40, 50, 0]]), "resize 1x1", "in.png"),
        [[20, 30, 40, 0]]
    );
}

#[test]
fn an_arrays_channels_are_all_alike() {
    let sandbox = Sandbox::new();
    sandbox.write_npy("in.npy", "|u1", &[1, 2, 4], &[255_u8, 255, 255, 255, 0, 0, 0, 0]);
    assert_eq!(pixels(&sandbox, "resize 1x1", "in.npy"), [[128; 4]]);
    assert_eq!(pixels(&sandbox, "convert u8 --alpha -1 --beta 255", "in.npy"), [[0; 4], [255; 4]]);
}
