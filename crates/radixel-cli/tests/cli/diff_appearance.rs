//! `radixel diff` on files that store, or show, the same picture differently.

use radixel_io::{Alpha, ColorProfile, Depth, Desc, Frame};

use crate::sandbox::Sandbox;

fn tagged(pixel: [u8; 3], profile: Option<moxcms::ColorProfile>) -> [Frame; 1] {
    let mut frame = Frame::new(Desc::new(2, 1, 3, Depth::U8), pixel.repeat(2)).unwrap();
    frame.header.metadata.color_profile =
        profile.map(|profile| ColorProfile::from_icc(&profile.encode().unwrap()));
    [frame]
}

#[test]
fn profiles_that_show_the_values_differently_do_not_match() {
    let sandbox = Sandbox::new();
    // Pure red is at the edge of both gamuts, and grey is the same in both.
    for (pixel, status) in [([255, 0, 0], 1), ([90, 160, 60], 1), ([128; 3], 0)] {
        sandbox.write_frames("plain.png", tagged(pixel, None));
        for extension in ["png", "tif", "webp"] {
            sandbox.write_frames(
                &format!("srgb.{extension}"),
                tagged(pixel, Some(moxcms::ColorProfile::new_srgb())),
            );
            sandbox.write_frames(
                &format!("p3.{extension}"),
                tagged(pixel, Some(moxcms::ColorProfile::new_display_p3())),
            );
            sandbox.diff(&format!("plain.png srgb.{extension}"), 0);
            sandbox.diff(&format!("p3.png p3.{extension}"), 0);
            sandbox.diff(&format!("plain.png p3.{extension}"), status);
            sandbox.diff(&format!("p3.{extension} srgb.png --metric pixelmatch"), status);
        }
    }
    sandbox.write_frames("adobe.png", tagged([20; 3], Some(moxcms::ColorProfile::new_adobe_rgb())));
    sandbox.write_frames("plain.png", tagged([20; 3], None));
    let entry = &sandbox.diff("plain.png adobe.png", 1)[0];
    assert!(
        entry["status"] == "different"
            && entry["color_profiles"]["test"].as_str().unwrap().contains("Adobe")
    );
    assert!(
        sandbox
            .prints("diff plain.png adobe.png --report report", 1)
            .contains("the values are the same, but the colour profiles")
    );
    sandbox.diff("plain.png adobe.png --ignore-profiles", 0);
}

#[test]
fn a_change_in_any_band_is_seen_by_every_metric() {
    let sandbox = Sandbox::with(&["bands.tif"]);
    let banded = |pixel: [u8; 4]| {
        let mut frame = Frame::new(Desc::new(1, 1, 4, Depth::U8), pixel.to_vec()).unwrap();
        frame.header.channels.alpha = Alpha::None;
        [frame]
    };
    // Neither would show if the band were alpha.
    for (first, second) in
        [([0, 0, 0, 0], [255, 255, 255, 0]), ([255, 255, 255, 0], [255, 255, 255, 200])]
    {
        sandbox.write_frames("a.tif", banded(first));
        sandbox.write_frames("b.tif", banded(second));
        for metric in ["exact", "pixelmatch"] {
            sandbox.diff(&format!("a.tif b.tif --metric {metric} -o diff.png"), 1);
            assert_eq!(
                sandbox.read_picture("diff.png").into_rgb8()[(0, 0)].0,
                [255, 0, 0],
                "{metric}"
            );
        }
    }
    let mut bands = sandbox.frames("bands.tif");
    bands[6].values.bytes_mut()[0] ^= 1;
    sandbox.write_frames("changed.tif", bands);
    assert_eq!(sandbox.diff("bands.tif changed.tif", 1)[0]["frames"], 7);
}

#[test]
fn a_picture_matches_however_it_is_stored_but_not_upside_down() {
    let names =
        ["associated-alpha.tif", "white-is-zero-u2.tif", "orientation-3.tif", "late-exif.png"];
    let sandbox = Sandbox::with(&names);
    for name in names {
        sandbox.pipeline("flip | flip", &format!("{name} -o plain.png"));
        sandbox.diff(&format!("{name} plain.png"), 0);
    }
    sandbox.pipeline("flip both", "orientation-3.tif -o stored.png");
    sandbox.diff("orientation-3.tif stored.png", 1);
    sandbox.write_npy(
        "stored.npy",
        "<u2",
        &[3, 5],
        sandbox.frames(names[1])[0].values.as_slice::<u16>().unwrap(),
    );
    sandbox.diff("white-is-zero-u2.tif stored.npy", 1);
}
