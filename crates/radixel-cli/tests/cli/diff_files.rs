//! What `radixel diff` makes of the ways that a picture can be stored.

use std::fs;
use std::io::Write;
use std::process::Stdio;

use image::codecs::jpeg::JpegEncoder;
use image::{DynamicImage, GrayImage, ImageEncoder, ImageFormat, Luma};

use crate::pictures::{dotted, encoded, photo, png};
use crate::sandbox::{Sandbox, expect_status, test_data};

#[test]
fn every_pngsuite_file_is_read_right() {
    let Some(data) = test_data("pngsuite") else { return };
    let (sandbox, table) = (Sandbox::new(), fs::read_to_string(data.join("expected.tsv")).unwrap());
    for cells in table.lines().skip(1).map(|line| line.split('\t').collect::<Vec<_>>()) {
        let (name, bytes) = (cells[0], fs::read(data.join(cells[0])).unwrap());
        // The suite's own checksum vouches for the copy that the file is compared with.
        let plain = image::load_from_memory(&bytes).unwrap().into_rgba16();
        let high_bytes: Vec<_> = plain.iter().map(|value| (value >> 8) as u8).collect();
        assert_eq!(crc32fast::hash(&high_bytes).to_string(), cells[6], "{name}");
        sandbox.write(format!("suite/{name}"), bytes);
        sandbox.write(format!("strips/{name}"), png(plain.clone()));
        let values: Vec<u16> = plain.to_vec();
        sandbox.write_npy(
            &format!("whole/{name}"),
            "<u2",
            &[plain.height() as usize, plain.width() as usize, 4],
            &values,
        );
    }
    // Most have a gamma of 1, and their copies none.
    for copies in ["strips --ignore-profiles", "whole"] {
        assert_eq!(sandbox.diff(&format!("suite {copies}"), 0).as_array().unwrap().len(), 161);
    }

    let twins = fs::read_to_string(data.join("equal_pairs.tsv")).unwrap();
    for (i, cells) in
        twins.lines().skip(1).map(|line| line.split('\t').collect::<Vec<_>>()).enumerate()
    {
        (0..2).for_each(|side| {
            sandbox.write(format!("{side}/{i}.png"), fs::read(data.join(cells[side])).unwrap())
        });
    }
    // These are equal once cut to 8 bits. Three set 16 bits against 8, and differ below that.
    let entries = sandbox.diff("0 1", 1);
    let largest = entries.as_array().unwrap().iter().map(|entry| {
        let channels = entry["metrics"]["exact"]["largest_difference"].as_array().unwrap();
        channels.iter().map(|channel| channel.as_f64().unwrap()).fold(0.0, f64::max)
    });
    let (equal, deeper): (Vec<_>, Vec<_>) = largest.partition(|&largest| largest == 0.0);
    assert!(
        equal.len() == 70 && deeper.len() == 3 && deeper.iter().all(|&largest| largest < 256.0)
    );
}

#[test]
fn the_same_pixels_saved_differently_match() {
    let sandbox = Sandbox::new();
    let grey = DynamicImage::from(GrayImage::from_fn(16, 16, |x, y| Luma([(16 * y + x) as u8])));
    let mut with_palette = Vec::new();
    let mut encoder = png::Encoder::new(&mut with_palette, 16, 16);
    encoder.set_color(png::ColorType::Indexed);
    encoder.set_palette((0..=255).rev().flat_map(|level| [level; 3]).collect::<Vec<u8>>());
    encoder
        .write_header()
        .unwrap()
        .write_image_data(&(0..=255).rev().collect::<Vec<u8>>())
        .unwrap();
    let floats: Vec<_> = (0..=255_u8).map(|level| f32::from(level) / 255.0).collect();
    sandbox.write_npy("new/floats.png", "<f4", &[16, 16], &floats);
    sandbox.write("old/floats.png", png(grey.clone()));
    let copies = [
        ("palette.png", with_palette),
        ("rgb.png", png(grey.to_rgb8())),
        ("alpha.png", png(grey.to_luma_alpha8())),
        ("deep.png", png(grey.to_rgba16())),
        ("shouted.PNG", png(grey.to_rgba8())),
        ("mislabelled.jpg", encoded(grey.clone(), ImageFormat::Bmp)),
        ("no-extension", encoded(grey.to_rgb8(), ImageFormat::WebP)),
    ];
    for (name, bytes) in copies {
        sandbox.write(format!("old/{}", name.to_lowercase()), png(grey.clone()));
        sandbox.write(format!("new/{name}"), bytes);
    }
    assert_eq!(
        sandbox.diff("old new --metric exact,ssim,perceptual", 0).as_array().unwrap().len(),
        8
    );

    let deep = |level: u16| png(image::ImageBuffer::from_pixel(1, 1, Luma([level])));
    sandbox.write("a.png", deep(0x8000));
    sandbox.write("b.png", deep(0x80FF));
    assert_eq!(
        sandbox.diff("a.png b.png", 1)[0]["metrics"]["exact"]["largest_difference"][0],
        255.0
    );
}

#[test]
fn a_pnm_is_white_at_its_own_maximum() {
    let sandbox = Sandbox::new();
    for (name, bytes) in [
        ("ten.pgm", &b"P5 1 1 1023\n\x03\xff"[..]),
        ("four.pgm", b"P5 1 1 15\n\x0f"),
        ("dark.pgm", b"P5 1 1 255\n\x0f"),
    ] {
        sandbox.write(name, bytes);
    }
    assert_eq!(sandbox.diff("ten.pgm four.pgm", 0)[0]["status"], "match");
    assert_eq!(sandbox.diff("dark.pgm four.pgm", 1)[0]["status"], "different");
}

#[test]
fn orientation_is_applied() {
    const QUARTER_TURN: &[u8] = b"II*\0\x08\0\0\0\x01\0\x12\x01\x03\0\x01\0\0\0\x06\0\0\0\0\0\0\0";
    fn turned(mut encoder: impl ImageEncoder) {
        encoder.set_exif_metadata(QUARTER_TURN.to_vec()).unwrap();
        photo().write_with_encoder(encoder).unwrap();
    }
    let (sandbox, mut jpeg, mut lossless) = (Sandbox::new(), Vec::new(), Vec::new());
    turned(JpegEncoder::new(&mut jpeg));
    turned(image::codecs::png::PngEncoder::new(&mut lossless));
    for bytes in [jpeg, lossless] {
        sandbox.write("upright.png", png(image::load_from_memory(&bytes).unwrap().rotate90()));
        sandbox.write("turned", bytes);
        assert_eq!(sandbox.diff("upright.png turned", 0)[0]["width"], photo().height());
    }
}

#[test]
fn every_frame_is_compared() {
    let sandbox = Sandbox::new();
    let frames = |levels: &[u8]| -> Vec<u8> {
        levels.iter().flat_map(|&level| [&b"P5 2 1 255\n"[..], &[9, level]].concat()).collect()
    };
    for (name, levels) in
        [("a.pgm", &[1, 2, 3][..]), ("b.pgm", &[1, 2, 200]), ("short.pgm", &[1, 2])]
    {
        sandbox.write(name, frames(levels));
    }
    let entry = &sandbox.diff("a.pgm b.pgm -o diff.png", 1)[0];
    assert_eq!(
        (entry["frames"].as_u64(), entry["metrics"]["exact"]["score"].as_f64()),
        (Some(3), Some(1.0 - 1.0 / 6.0))
    );
    assert_eq!(sandbox.read_picture("diff.png").into_rgb8()[(1, 0)].0, [255, 0, 0]);
    for pair in ["a.pgm short.pgm", "short.pgm a.pgm"] {
        assert_eq!(sandbox.diff(pair, 1)[0]["status"], "size_mismatch");
    }
}

#[test]
fn damage_is_an_error_for_its_own_pair() {
    let (sandbox, whole) = (Sandbox::new(), png(photo()));
    let mut flipped = whole.clone();
    flipped[whole.len() / 2] ^= 1;
    let [jpeg, bitmap] =
        [ImageFormat::Jpeg, ImageFormat::Bmp].map(|format| encoded(photo(), format));
    let damaged: [(&str, &[u8], &str); 8] = [
        ("bits.bmp", &bitmap[..9000], "truncated"),
        ("cut.png", &whole[..whole.len() / 2], "truncated"),
        ("empty.png", b"", "empty"),
        ("endless.png", &whole[..whole.len() - 12], "truncated"),
        ("flipped.png", &flipped, "damaged"),
        ("half.jpg", &jpeg[..jpeg.len() / 2], "cut short"),
        ("moving.gif", b"GIF89a", "truncated"),
        ("text.png", b"<html>404</html>", "not PNG"),
    ];
    for (name, bytes, _) in damaged {
        for (folder, bytes) in
            [("old", &whole[..]), ("small", &dotted(1, 1, 0)), ("new", bytes), ("twin", bytes)]
        {
            sandbox.write(format!("{folder}/{name}"), bytes);
            sandbox.write(format!("{folder}/well.png"), &whole);
        }
    }
    // Against a sound file, one of another size, its own bytes, and nothing.
    for pair in ["old new", "new old", "small new", "new twin", "none new --update"] {
        let entries = sandbox.diff(pair, 2);
        for (i, (name, _, cause)) in damaged.iter().enumerate() {
            let message = entries[i]["error"].as_str().unwrap();
            assert!(
                entries[i]["status"] == "error"
                    && message.contains(&format!("new/{name}"))
                    && message.contains(cause),
                "{message}"
            );
        }
        assert_ne!(entries[damaged.len()]["status"], "error");
    }
    assert_eq!(sandbox.list("none"), ["well.png"]);
    sandbox.fails("diff old/cut.png new/cut.png -o diff.png", &["new/cut.png", "truncated"]);
}

#[test]
fn a_picture_may_come_through_a_pipe() {
    let sandbox = Sandbox::new();
    sandbox.write("a.png", dotted(4, 4, 0));
    for (bytes, status, said) in
        [(dotted(4, 4, 0), 0, ""), (dotted(4, 4, 1), 1, ""), (b"junk".into(), 2, "standard input")]
    {
        let mut command = sandbox.command("diff - a.png");
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        child.stdin.take().unwrap().write_all(&bytes).unwrap();
        assert!(expect_status(child.wait_with_output().unwrap(), status).contains(said));
    }
}
