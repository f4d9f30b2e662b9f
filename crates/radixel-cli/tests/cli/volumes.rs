//! Volumes on the command line.

use std::sync::Arc;

use radixel::{Depth, Desc};
use radixel_io::{Frame, Stack};

use crate::sandbox::Sandbox;

/// Two times of three slices of two channels. A frame's two pixels are its number, and 100 less that.
fn with_hyperstack() -> Sandbox {
    let (sandbox, mut stack) = (Sandbox::new(), Stack::default());
    stack.axes = vec![('T', 2), ('Z', 3), ('C', 2)];
    let frame = |number: u16| {
        let mut frame =
            Frame::new(Desc::new(2, 1, 1, Depth::U16), vec![number, 100 - number]).unwrap();
        frame.header.metadata.stack = Some(Arc::new(stack.clone()));
        frame
    };
    sandbox.write_frames("in.tif", (0..12).map(frame));
    sandbox
}

fn pixels_and_axes(sandbox: &Sandbox) -> (Vec<u16>, Vec<(char, usize)>) {
    let frames = sandbox.frames("out.tif");
    let pixels = frames.iter().flat_map(|frame| frame.values.as_slice::<u16>().unwrap().to_vec());
    (pixels.collect(), frames[0].header.metadata.stack.as_ref().unwrap().axes.clone())
}

#[test]
fn each_time_and_channel_is_a_volume() {
    let sandbox = with_hyperstack();
    sandbox.run("project max in.tif -o out.tif");
    assert_eq!(
        pixels_and_axes(&sandbox),
        (vec![4, 100, 5, 99, 10, 94, 11, 93], vec![('T', 2), ('C', 2)])
    );

    sandbox.write_npy("next.npy", "<f4", &[3, 1, 1], &[1_f32, 0.0, 0.0]);
    sandbox.run("convolve in.tif next.npy --volume -o out.tif");
    let (pixels, axes) = pixels_and_axes(&sandbox);
    assert_eq!(
        Vec::from_iter(pixels.into_iter().step_by(2)),
        [2, 3, 4, 5, 0, 0, 8, 9, 10, 11, 0, 0]
    );
    assert_eq!(axes, [('T', 2), ('Z', 3), ('C', 2)]);

    sandbox.pipeline("gaussian3d 0,0,1000 | project mean", "in.tif -o out.tif");
    assert_eq!(pixels_and_axes(&sandbox).0, [2, 98, 3, 97, 8, 92, 9, 91]);
}

#[test]
fn an_array_is_transformed_as_a_volume() {
    let (sandbox, values) = (Sandbox::new(), Vec::from_iter((0..60).map(|i| (i * i % 7) as f32)));
    sandbox.write_npy("in.npy", "<f4", &[3, 5, 4], &values);
    for (forward, inverse) in [
        ("dft --volume --half-spectrum", "dft --volume --half-spectrum --inverse --scale"),
        (
            "dft --depthwise --half-spectrum",
            "dft --depthwise --half-spectrum --inverse --scale --slices 3",
        ),
        ("dst --volume --type 1", "dst --volume --type 1 --inverse"),
        ("dct --depthwise --type 4", "dct --depthwise --type 4"),
    ] {
        sandbox.run(&format!("{forward} in.npy -o bins.npy"));
        sandbox.run(&format!("{inverse} bins.npy -o out.npy"));
        let (shape, restored) = sandbox.read_npy::<f32>("out.npy");
        assert_eq!(shape, [3, 5, 4]);
        assert!(restored.iter().zip(&values).all(|(a, b)| (a - b).abs() < 1e-5), "{forward}");
    }
    sandbox.pipeline("dft --volume | magnitude | project max", "in.npy -o out.npy");
    let (shape, largest) = sandbox.read_npy::<f32>("out.npy");
    assert_eq!((shape, largest[0]), (vec![5, 4], values.iter().sum()));
}

#[test]
fn a_blur_through_the_frames_is_undone() {
    let sandbox = Sandbox::new();
    sandbox.write_npy("in.npy", "|u1", &[7, 1, 1], &[0_u8, 0, 25, 50, 25, 0, 0]);
    sandbox.write_npy("psf.npy", "|u1", &[3, 1, 1], &[1_u8, 2, 1]);
    sandbox.run("deconvolve in.npy psf.npy --iterations 300 -o out.npy");
    let (shape, sharp) = sandbox.read_npy::<f32>("out.npy");
    assert!(shape == [7, 1, 1] && sharp[3] > 99.0 && sharp[2] < 0.5, "{sharp:?}");

    sandbox.write_npy("none.npy", "|u1", &[3, 1, 1], &[0_u8; 3]);
    sandbox.fails("deconvolve in.npy none.npy -o bad.npy", &["none.npy", "positive sum"]);
    image::GrayImage::new(4, 4).save(sandbox.path("flat.png")).unwrap();
    sandbox.fails("deconvolve flat.png psf.npy -o bad.png", &["one frame", "a volume of 3"]);
}

#[test]
fn a_picture_keeps_its_depth_and_its_alpha() {
    let sandbox = Sandbox::new();
    let pixels = vec![0, 9, 25, 8, 50, 7, 25, 6, 0, 5];
    image::GrayAlphaImage::from_raw(5, 1, pixels).unwrap().save(sandbox.path("in.png")).unwrap();
    sandbox.write("psf.txt", "1 2 1\n");
    sandbox.run("deconvolve in.png psf.txt --iterations 300 -o out.png");
    assert_eq!(sandbox.read_picture("out.png").into_bytes(), [0, 9, 0, 8, 100, 7, 0, 6, 0, 5]);

    image::GrayImage::from_raw(3, 1, vec![25, 50, 25])
        .unwrap()
        .save(sandbox.path("grey.png"))
        .unwrap();
    sandbox.run("deconvolve grey.png psf.txt -o out.y4m");
    assert!(sandbox.prints("info out.y4m", 0).contains("u8"));
}

#[test]
fn a_volume_is_registered_and_moved_back() {
    let (sandbox, mut random) = (Sandbox::new(), fastrand::Rng::with_seed(1));
    let scene = Vec::from_iter((0..20 * 20 * 20).map(|_| random.u8(..)));
    let part = |[x, y, z]: [usize; 3]| {
        Vec::from_iter(
            (0..4096).map(|i| scene[((i / 256 + z) * 20 + i / 16 % 16 + y) * 20 + i % 16 + x]),
        )
    };
    sandbox.write_npy("a.npy", "|u1", &[16; 3], &part([2, 2, 2]));
    sandbox.write_npy("b.npy", "|u1", &[16; 3], &part([1, 4, 0]));
    let line = sandbox.prints("register --volume a.npy b.npy --json -o out.npy", 0);
    let found: serde_json::Value = line.parse().unwrap();
    for (name, shift) in [("dx", 1.0), ("dy", -2.0), ("dz", 2.0)] {
        assert!((found[name].as_f64().unwrap() - shift).abs() < 0.01, "{line}");
    }
    let (moved, still) = (sandbox.read_npy::<u8>("out.npy").1, part([2; 3]));
    let middle = (8 * 16 + 8) * 16;
    assert!((middle..middle + 12).all(|i| moved[i].abs_diff(still[i]) <= 2));
}

/// A Gaussian of 12×12×8 voxels about `center`, on a `ground`.
fn bead(center: [i32; 3], ground: f32) -> Vec<f32> {
    let distance = |i: i32| {
        (0..3).map(|axis| ([i % 12, i / 12 % 12, i / 144][axis] - center[axis]).pow(2)).sum::<i32>()
    };
    (0..12 * 12 * 8)
        .map(|i| (1000.0 * (-distance(i) as f32 / 2.0).exp()).round() + ground)
        .collect()
}

#[test]
fn a_measured_psf_gives_what_a_clean_one_does() {
    let sandbox = Sandbox::new();
    for (name, center, ground) in [
        ("in", [7, 4, 4], 0.0),
        ("raised", [7, 4, 4], 100.0),
        ("lowered", [7, 4, 4], -3.0),
        ("nan", [7, 4, 4], f32::NAN),
        ("clean", [5, 5, 3], 0.0),
        ("measured", [6, 4, 4], 100.0),
    ] {
        sandbox.write_npy(&format!("{name}.npy"), "<f4", &[8, 12, 12], &bead(center, ground));
    }
    let sharpened = |arguments: &str| {
        let notes = sandbox.run(&format!("deconvolve {arguments} --iterations 20 -o out.npy"));
        (sandbox.read_npy::<f32>("out.npy").1, notes)
    };
    let (expected, notes) = sharpened("in.npy clean.npy");
    let peak = (4 * 12 + 4) * 12 + 7;
    assert!(notes.is_empty() && expected[peak] > 3000.0, "{notes}");
    for arguments in ["in.npy measured.npy --center-psf", "raised.npy clean.npy --offset 100"] {
        let (found, _) = sharpened(arguments);
        let worst = found.iter().zip(&expected).fold(0.0, |most, (a, b)| (a - b).abs().max(most));
        assert!(worst < 0.01 * expected[peak], "{arguments}: {worst}");
    }
    let (clipped, notes) = sharpened("lowered.npy clean.npy");
    assert!(clipped == sharpened("in.npy clean.npy --offset 3").0 && notes.contains("negative"));
    assert!(clipped.iter().all(|value| (-1.0..1e5).contains(value)));
    let (_, notes) = sharpened("in.npy measured.npy");
    assert!(notes.contains("ground of 100") && notes.contains("1,-1,1 off"), "{notes}");

    // A halo is no offset, and a ring has no peak to one side.
    let halo = |squared: f32| (-squared / 2.0).exp() + 0.05 * (-squared / 200.0).exp();
    let ring = |squared: f32| (-(squared.sqrt() - 3.0).powi(2)).exp();
    for shape in [halo as fn(f32) -> f32, ring] {
        let values =
            (0..225_i32).map(|i| shape(((i % 15 - 7).pow(2) + (i / 15 - 7).pow(2)) as f32));
        sandbox.write_npy("flat.npy", "<f4", &[15, 15], &Vec::from_iter(values));
        assert_eq!(sandbox.run("deconvolve flat.npy flat.npy --iterations 1 -o out.npy"), "");
    }
    sandbox.fails("deconvolve nan.npy clean.npy -o bad.npy", &["nan.npy", "NaN"]);
}

#[test]
fn channels_are_never_taken_for_slices() {
    let sandbox = with_hyperstack();
    let write = |name: &str, axes: &[(char, usize)], values: &[u16]| {
        let mut stack = Stack::default();
        stack.axes = axes.into();
        let frame = |&value: &u16| {
            let mut frame = Frame::new(Desc::new(1, 1, 1, Depth::U16), vec![value]).unwrap();
            frame.header.metadata.stack = Some(Arc::new(stack.clone()));
            frame
        };
        sandbox.write_frames(name, values.iter().map(frame));
    };
    write("flat.tif", &[('C', 2)], &[1, 2]);
    sandbox.fails("project max flat.tif -o bad.tif", &["frames are channels"]);
    sandbox.run("project max flat.tif --frames 0: -o out.tif");
    sandbox.run("deconvolve flat.tif flat.tif --depth u16 -o out.tif");
    assert_eq!(pixels_and_axes(&sandbox), (vec![1, 2], vec![('C', 2)]));
    sandbox.fails("project max in.tif --frames 0:5 -o bad.tif", &["cuts across"]);

    write("wide.tif", &[('Z', 3)], &[1, 2, 1]);
    write("both.tif", &[('Z', 3), ('C', 2)], &[0, 1, 9, 2, 0, 1]);
    let [wide, both] = ["wide", "both"].map(|psf| {
        sandbox.run(&format!("deconvolve in.tif {psf}.tif --iterations 3 --depth u16 -o out.tif"));
        Vec::from_iter(pixels_and_axes(&sandbox).0.into_iter().skip(1).step_by(2))
    });
    // The first channel's function blurs nothing.
    let expected =
        (0..12).map(|frame| if frame % 2 == 0 { 100 - frame as u16 } else { wide[frame] });
    assert!(both == Vec::from_iter(expected) && both != wide, "{both:?}");
}
