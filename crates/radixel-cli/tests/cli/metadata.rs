//! What an output keeps of all that its input said.

use serde_json::{Value, json};

use crate::sandbox::Sandbox;

/// What `info` tells of the result.
fn after(sandbox: &Sandbox, stages: &str, input: &str, output: &str) -> Value {
    sandbox.pipeline(stages, &format!("{input} -o {output}"));
    sandbox.info(output)
}

#[test]
fn a_stack_keeps_its_axes_and_its_pixels_change_size_with_it() {
    let sandbox = Sandbox::with(&["imagej-one-page.tif", "ome.tif"]);
    let cases = [
        ("filter --gaussian 1 | convert f32", json!({"x": 4.0, "y": 2.0, "unit": "um"})),
        ("resize 10x2", json!({"x": 8.0, "y": 1.0, "unit": "um"})),
        ("transpose | crop 1,1,2,2", json!({"x": 2.0, "y": 4.0, "unit": "um"})),
        ("dft", Value::Null),
    ];
    let before = sandbox.info("imagej-one-page.tif");
    for (stages, resolution) in cases {
        let info = after(&sandbox, stages, "imagej-one-page.tif", "out.tif");
        assert_eq!(
            [&info["axes"], &info["interval"], &info["resolution"]],
            [&before["axes"], &before["interval"], &resolution],
            "{stages}"
        );
    }
    let info = after(&sandbox, "flip", "ome.tif --frames 2:6", "out.tif");
    assert_eq!(
        [&info["axes"][0]["length"], &info["channel_names"]],
        [&json!(2), &json!(["GFP", "é"])]
    );
    assert_eq!(info["slice_spacing"], json!({"value": 2.0, "unit": "µm"}));
    assert!(sandbox.pipeline("flip", "ome.tif --frames 1:4 -o out.tif").contains("axes"));
    assert_eq!(sandbox.info("out.tif")["axes"], Value::Null);
}

#[test]
fn a_profile_lasts_while_the_values_are_light() {
    let sandbox = Sandbox::with(&["srgb-300dpi.png"]);
    let cases = [
        ("filter --box 3 | resize 5x5", true),
        ("color RGB2GRAY", true),
        ("color RGB2HSV | color HSV2RGB", true),
        ("color RGB2HSV", false),
        ("integral", false),
        ("spectrum", false),
    ];
    for (stages, lasts) in cases {
        assert_eq!(
            after(&sandbox, stages, "srgb-300dpi.png", "out.tif")["color_profile"].is_string(),
            lasts,
            "{stages}"
        );
    }
    assert!(
        sandbox
            .pipeline("flip", "srgb-300dpi.png -o out.bmp")
            .contains("out.bmp: BMP cannot hold the colour profile")
    );
}

#[test]
fn a_pnm_keeps_its_maximum_while_its_scale_is_the_same() {
    let (sandbox, pgm) = (Sandbox::new(), b"P5\n2 1\n1023\n\x03\xff\x01\x00");
    sandbox.write("in.pgm", pgm);
    sandbox.pipeline("flip", "in.pgm -o once.tif");
    sandbox.pipeline("flip", "once.tif -o twice.pgm");
    assert_eq!(sandbox.read("twice.pgm"), pgm);
    let cases = [
        ("filter --gaussian 1", json!(1023)),
        ("color GRAY2RGBA", json!(1023)),
        ("planar", json!(1023)),
        ("color GRAY2RGB | color RGB2YCrCb | color YCrCb2RGB", json!(1023)),
        ("color GRAY2RGB | color RGB2YCrCb", Value::Null),
        ("convert u16 --alpha 64", Value::Null),
        ("filter --box 3 --scale 4", Value::Null),
        ("threshold 500", Value::Null),
    ];
    for (stages, maximum) in cases {
        assert_eq!(after(&sandbox, stages, "in.pgm", "out.pnm")["maximum"], maximum, "{stages}");
    }
    sandbox.pipeline("color GRAY2RGBA", "in.pgm -o out.pam");
    assert_eq!(sandbox.diff("in.pgm out.pam", 0)[0]["status"], "match");
    sandbox.write("sharpen.txt", "-1 3 -1");
    assert!(sandbox.run("filter in.pgm --kernel sharpen.txt -o out.pgm").contains("cut to that"));
    assert_eq!(sandbox.read("out.pgm"), b"P5\n2 1\n1023\n\x03\xff\x00\x00");
}

#[test]
fn a_tiff_looks_the_same_afterwards() {
    for name in [
        "associated-alpha.tif",
        "white-is-zero-u2.tif",
        "white-is-zero-f4.tif",
        "fourth-band.tif",
        "12-bits.tif",
    ] {
        let sandbox = Sandbox::with(&[name]);
        sandbox.pipeline("flip | flip", &format!("{name} -o out.tif"));
        let [before, after] = [name, "out.tif"].map(|name| sandbox.frames(name).remove(0));
        assert_eq!(
            (before.header.channels, before.values),
            (after.header.channels, after.values),
            "{name}"
        );
    }
}

#[test]
fn color_takes_associated_alpha_as_the_picture_that_it_shows() {
    let sandbox = Sandbox::with(&["associated-alpha.tif"]);
    let cases: [(_, &[u8]); 4] = [
        ("RGBA2RGB", &[199, 100, 40]),
        ("RGBA2mRGBA", &[100, 50, 20, 128]),
        ("mRGBA2RGBA", &[199, 100, 40, 128]),
        ("RGBA2BGRA", &[20, 50, 100, 128]),
    ];
    for (code, pixel) in cases {
        sandbox.run(&format!("color {code} associated-alpha.tif -o out.raw"));
        assert_eq!(sandbox.read("out.raw"), pixel.repeat(4), "{code}");
    }
}
