//! What each format keeps of a frame.

use radixel_io::{Alpha, Color, Depth, Desc, Format, Frame, ProfileDifference, Resolution, Writer};

use crate::{decode, encode, recorded};

/// Its first frame after a file of that format, and the warnings.
fn through(format: Format, frames: Vec<Frame>) -> (Frame, String) {
    let (bytes, warnings) = encode(format, frames).unwrap();
    (decode(&bytes).unwrap().remove(0), warnings.concat())
}

#[test]
fn a_tiff_keeps_values_meaning_and_stack() {
    let names = [
        "fourth-band",
        "associated-alpha",
        "12-bits",
        "white-is-zero-u2",
        "white-is-zero-f4",
        "complex",
        "f2",
        "i1",
        "imagej",
        "one-page",
        "ome",
        "bands",
        "half-size-page",
    ];
    for name in names {
        let frames = decode(&recorded(&format!("{name}.tif"))).unwrap();
        let (bytes, warnings) = encode(Format::Tiff, frames.clone()).unwrap();
        let back = decode(&bytes).unwrap();
        assert!(warnings.is_empty() != (name == "12-bits") && back.len() == frames.len(), "{name}");
        for (Frame { header: a, values, .. }, Frame { header: b, values: again, .. }) in
            frames.iter().zip(&back)
        {
            assert_eq!(
                (a.desc, a.channels, values.bytes()),
                (b.desc, b.channels, again.bytes()),
                "{name}"
            );
            assert_eq!(
                (&a.metadata.stack, &a.metadata.resolution),
                (&b.metadata.stack, &b.metadata.resolution),
                "{name}"
            );
        }
    }
}

#[test]
fn axes_that_do_not_fit_the_frames_are_not_written() {
    for name in ["imagej.tif", "ome.tif"] {
        let mut frames = decode(&recorded(name)).unwrap();
        let metadata = frames.pop().unwrap().header.metadata;
        let back = through(Format::Tiff, frames).0.header.metadata;
        let stack = back.stack.unwrap();
        assert!(stack.axes.is_empty() && stack.interval == metadata.stack.unwrap().interval);
        let [kept, given] =
            [back.resolution, metadata.resolution].map(|own| own.unwrap().per("nm").unwrap());
        assert!((kept[1] / given[1] - 1.0).abs() < 1e-9);
    }
}

#[test]
fn profile_and_resolution_are_kept_or_named() {
    let frames = decode(&recorded("srgb-300dpi.png")).unwrap();
    let profile = frames[0].header.metadata.color_profile.clone();
    assert!(profile.is_some() && ProfileDifference::between(profile.as_ref(), None).is_none());
    let formats = [
        (Format::Png, true, true),
        (Format::Tiff, true, true),
        (Format::Jpeg, true, true),
        (Format::WebP, true, false),
        (Format::Bmp, false, true),
        (Format::Ppm, false, false),
    ];
    for (format, has_profile, has_resolution) in formats {
        let (back, warnings) = through(format, frames.clone());
        let metadata = back.header.metadata;
        assert_eq!(
            (metadata.color_profile == profile, !warnings.contains("profile")),
            (has_profile, has_profile),
            "{format}"
        );
        let dpi = metadata.resolution.map(|own| own.per("inch").unwrap().map(f64::round));
        assert_eq!(
            (dpi == Some([300.0; 2]), !warnings.contains("resolution")),
            (has_resolution, has_resolution),
            "{format}"
        );
    }
}

#[test]
fn a_turned_picture_has_its_resolution_turned_too() {
    let mut frame = Frame::new(Desc::new(2, 1, 1, Depth::U8), vec![1_u8, 2]).unwrap();
    frame.header.metadata.resolution = Resolution::new(100.0, 200.0, Some("m"));
    let (png, _) = encode(Format::Png, [frame]).unwrap();
    let late = recorded("late-exif.png");
    let exif = late.windows(4).position(|name| name == b"eXIf").unwrap() - 4;
    let turned =
        decode(&[&png[..png.len() - 12], &late[exif..]].concat()).unwrap().remove(0).header;
    assert_eq!(
        (turned.size(), turned.metadata.resolution),
        ((1, 2), Resolution::new(200.0, 100.0, Some("m")))
    );
}

#[test]
fn a_format_without_the_tag_gets_values_that_look_the_same() {
    let (straight, _) = through(Format::Png, decode(&recorded("associated-alpha.tif")).unwrap());
    assert_eq!(straight.values.bytes()[..4], [199, 100, 40, 128]);

    let negative = decode(&recorded("white-is-zero-u2.tif")).unwrap();
    let expected: Vec<_> =
        negative[0].values.as_slice::<u16>().unwrap().iter().map(|value| !value).collect();
    assert_eq!(through(Format::Png, negative).0.values, expected.into());

    let mut padded = Frame::new(Desc::new(1, 1, 4, Depth::U8), vec![1_u8, 2, 3, 0]).unwrap();
    (padded.header.channels.color, padded.header.channels.alpha) = (Color::Bgr, Alpha::Padding);
    assert_eq!(through(Format::Png, vec![padded]).0.values.bytes(), [3, 2, 1, 255]);
}

#[test]
fn a_maximum_is_kept_or_named() {
    let pam = b"P7\nWIDTH 1\nHEIGHT 1\nDEPTH 2\nMAXVAL 1023\nTUPLTYPE GRAYSCALE_ALPHA\nENDHDR\n\x01\x00\x03\xff";
    let frames = decode(pam).unwrap();
    assert_eq!(encode(Format::Pam, frames.clone()).unwrap().0, pam);
    let (png, warnings) = through(Format::Png, frames);
    assert!(png.values == vec![256_u16, 65535].into() && warnings.contains("1023"));
    assert_eq!(through(Format::Tiff, decode(pam).unwrap()).0.values, png.values);
}

#[test]
fn only_opaque_alpha_is_dropped_for_a_format_without_any() {
    let pixel =
        |alpha: u8| Frame::new(Desc::new(1, 1, 4, Depth::U8), vec![1, 2, 3, alpha]).unwrap();
    assert_eq!(through(Format::Ppm, vec![pixel(255)]).0.values.bytes(), [1, 2, 3]);
    assert!(encode(Format::Ppm, [pixel(254)]).is_err());
}

#[test]
fn floats_with_alpha_do_not_become_complex() {
    let frame = Frame::new(Desc::new(1, 1, 2, Depth::F32), vec![0.5_f32, 1.0]).unwrap();
    assert_eq!(through(Format::Tiff, vec![frame]).0.header.channels.alpha, Alpha::Straight);
}

#[test]
fn every_kind_of_y4m_comes_back_byte_for_byte() {
    let spaces = [
        ("420jpeg", 15 + 2 * 6),
        ("420mpeg2", 27),
        ("422", 15 + 2 * 9),
        ("411", 27),
        ("444", 45),
        ("444alpha", 60),
        ("mono", 15),
        ("mono12", 30),
        ("420p10", 54),
        ("422p12", 66),
        ("444p16", 90),
    ];
    for (space, bytes) in spaces {
        let line = format!("YUV4MPEG2 W5 H3 F30000:1001 It A16:15 C{space} XCOLORRANGE=FULL\n");
        // Every second byte is small enough to be the high one of 10 bits.
        let frame = |seed: usize| {
            b"FRAME\n"
                .iter()
                .copied()
                .chain((0..bytes).map(move |i| ((i * 37 + seed) % [251, 4][i % 2]) as u8))
        };
        let file: Vec<_> = line.bytes().chain(frame(0)).chain(frame(9)).collect();
        let frames = decode(&file).unwrap();
        assert!(encode(Format::Y4m, frames.clone()).unwrap().0 == file, "{space}");
        let pixels = frames.into_iter().map(|frame| frame.into_ycrcb().unwrap());
        assert!(encode(Format::Y4m, pixels).unwrap().0 == file, "{space}");
    }
}

#[test]
fn a_file_appears_only_when_it_is_committed() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("out.tif");
    let frame = Frame::new(Desc::new(1, 1, 1, Depth::U8), vec![7_u8]).unwrap();
    for commits in [false, true] {
        let mut writer = Writer::create(&path).unwrap();
        writer.write(frame.clone()).unwrap();
        if commits {
            writer.commit().unwrap()
        } else {
            drop(writer)
        }
        assert_eq!(folder.path().read_dir().unwrap().count(), usize::from(commits));
    }
}

#[test]
fn values_that_do_not_fit_their_header_are_refused() {
    let desc = Desc::new(2, 2, 1, Depth::U8);
    assert!(Frame::new(desc, vec![0_u8; 3]).is_err() && Frame::new(desc, vec![0_i8; 4]).is_err());
    let mut frame = Frame::new(desc, vec![0_u8; 4]).unwrap();
    frame.header.channels.color = Color::Rgb;
    assert!(encode(Format::Png, [frame]).is_err() && encode(Format::Png, []).is_err());
}
