//! `radixel info`.

use serde_json::json;

use crate::sandbox::Sandbox;

#[test]
fn a_stack_is_told_with_its_axes_and_sizes() {
    let sandbox = Sandbox::with(&["imagej.tif"]);
    let expected = json!({
        "name": "imagej.tif", "format": "tiff", "frames": 6, "width": 5, "height": 4, "channels": 1, "depth": "u16",
        "color": "gray", "alpha": null, "maximum": null, "white_is_zero": false, "sizes": null, "color_profile": null,
        "resolution": {"x": 4.0, "y": 2.0, "unit": "um"},
        "axes": [{"name": "T", "length": 3}, {"name": "C", "length": 2}],
        "channel_names": null, "slice_spacing": null, "interval": {"value": 1.5, "unit": "sec"},
        "frame_rate": null, "range": null, "notes": [],
    });
    assert_eq!(sandbox.info("imagej.tif"), expected);
    let text = sandbox.prints("info imagej.tif", 0);
    assert!(
        ["5x4 u16x1", "T=3 C=2", "0.25 by 0.5 um"].iter().all(|words| text.contains(words)),
        "{text}"
    );
}

#[test]
fn any_kind_of_input_is_told() {
    let sandbox = Sandbox::with(&["half-size-page.tif", "animated.gif", "thumbnail.tif"]);
    assert_eq!(sandbox.info("half-size-page.tif")["sizes"][1]["width"], 12);
    assert_eq!(sandbox.info("animated.gif")["frame_rate"], json!([25, 1]));
    assert!(sandbox.info("thumbnail.tif")["notes"][0].as_str().unwrap().contains("thumbnail"));
    sandbox.write_npy("stack.npy", "|u1", &[2, 3, 5], &[0_u8; 30]);
    assert_eq!(sandbox.info("stack.npy")["frames"], 2);
    sandbox.write("in.yuv", [0; 18]);
    let raw = sandbox.info("in.yuv --size 2x2 --format nv12");
    assert_eq!(
        [&raw["frames"], &raw["height"], &raw["color"]],
        [&json!(3), &json!(2), &json!("nv12")]
    );
}

#[test]
fn a_bad_file_does_not_stop_the_rest() {
    let sandbox = Sandbox::with(&["420.jpg"]);
    assert!(sandbox.prints("info missing.png 420.jpg", 2).contains("13x11"));
}
