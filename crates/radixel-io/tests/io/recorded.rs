//! Files of other programs, against the values that those read from them.

use std::fs;
use std::io::{Read, Write};
use std::path::Path;

use radixel_io::{Alpha, Desc, Frame, PngRows, ReadOptions, Reader, Result};

use crate::{RECORDED, decode, recorded};

/// A line of `expected.tsv`, after the name.
fn summary(frames: Result<Vec<Frame>>) -> String {
    let frames = match frames {
        Ok(frames) => frames,
        Err(error) => return error.to_string(),
    };
    let mut checksum = crc32fast::Hasher::new();
    frames.iter().for_each(|frame| checksum.update(frame.values.bytes()));
    let Desc { width, height, channels, depth, .. } = frames[0].header.desc;
    format!("{}\t{width}x{height}x{channels}\t{depth}\t{}", frames.len(), checksum.finalize())
}

/// A pipe at its worst.
struct Trickle<'a>(&'a [u8]);

impl Read for Trickle<'_> {
    fn read(&mut self, bytes: &mut [u8]) -> std::io::Result<usize> {
        let len = bytes.len().min(3);
        self.0.read(&mut bytes[..len])
    }
}

fn table_of(folder: &Path) -> Vec<(String, String)> {
    let table = fs::read_to_string(folder.join("expected.tsv")).unwrap();
    let rows = table.lines().map(|line| line.split_once('\t').unwrap());
    rows.map(|(name, expected)| (name.into(), expected.into())).collect()
}

#[test]
fn every_file_has_its_values_from_a_path_from_bytes_and_from_a_pipe() {
    let table = table_of(RECORDED.as_ref());
    assert!(table.len() > 60);
    for (name, expected) in table {
        let (bytes, options) = (recorded(&name), ReadOptions::default());
        let readers = [
            options.open(Path::new(RECORDED).join(&name)),
            options.from_bytes(&bytes),
            options.from_stream(Trickle(&bytes)),
        ];
        for reader in readers {
            assert_eq!(summary(reader.and_then(Iterator::collect)), expected, "{name}");
        }
        let mut reader = Reader::from_bytes(&bytes).unwrap();
        let skipped: Vec<_> = std::iter::from_fn(|| reader.next_header())
            .map(|header| header.unwrap().desc)
            .collect();
        assert!(
            decode(&bytes).unwrap().iter().map(|frame| frame.header.desc).eq(skipped),
            "{name}"
        );
    }
}

#[test]
fn every_outside_file_has_its_values() {
    for set in ["tiff", "pillow"] {
        let folder = std::env::var_os("RADIXEL_TEST_DATA").map(|data| Path::new(&data).join(set));
        let Some(folder) = folder.filter(|folder| folder.join("expected.tsv").exists()) else {
            assert!(
                std::env::var_os("RADIXEL_REQUIRE_TEST_DATA").is_none(),
                "there is no {set}/expected.tsv"
            );
            // Unlike `eprintln!`, this is not captured by the test harness.
            writeln!(
                std::io::stderr(),
                "skipped the outside files of {set}/: RADIXEL_TEST_DATA has no table of them"
            )
            .unwrap();
            continue;
        };
        for (name, expected) in table_of(&folder) {
            assert_eq!(
                summary(Reader::open(folder.join(&name)).and_then(Iterator::collect)),
                expected,
                "{name}"
            );
        }
    }
}

#[test]
fn channels_mean_what_the_file_says() {
    let channels = |name| decode(&recorded(name)).unwrap()[0].header.channels;
    assert_eq!(channels("fourth-band.tif").alpha, Alpha::None);
    assert_eq!(channels("associated-alpha.tif").alpha, Alpha::Premultiplied);
    assert_eq!(channels("12-bits.tif").maximum, Some(4095));
    assert!(
        channels("white-is-zero-u2.tif").white_is_zero
            && !channels("white-is-zero-8.tif").white_is_zero
    );
    assert_eq!(decode(&recorded("ffmpeg-white.tif")).unwrap()[0].values.bytes(), [255; 12]);
}

#[test]
fn what_is_left_out_or_changed_is_named() {
    let cases = [
        ("thumbnail.tif", "1 thumbnail"),
        ("unmarked-pyramid.tif", "pyramid"),
        ("bands.tif", "7 bands"),
        ("cmyk.jpg", "CMYK"),
    ];
    for (name, words) in cases {
        assert!(
            decode(&recorded(name)).unwrap()[0].header.warnings.concat().contains(words),
            "{name}"
        );
    }
    assert!(decode(&recorded("imagej.tif")).unwrap()[0].header.warnings.is_empty());
}

#[test]
fn only_a_lone_upright_png_comes_in_rows() {
    let open = |name| PngRows::open(Path::new(RECORDED).join(name));
    for name in ["late-exif.png", "animated.png", "series.png", "420.jpg"] {
        assert!(open(name).is_none(), "{name}");
    }
    let mut png = open("srgb-300dpi.png").unwrap();
    let mut rows = vec![0; png.header().desc.bytes()];
    png.read(&mut rows).unwrap();
    png.finish().unwrap();
    assert_eq!(rows, decode(&recorded("srgb-300dpi.png")).unwrap()[0].values.bytes());
}

#[test]
fn lab_is_within_a_level_of_what_little_cms_makes_of_it() {
    let [ours, theirs] =
        ["lab.tif", "lab-as-rgb.png"].map(|name| decode(&recorded(name)).unwrap().remove(0).values);
    assert!(
        ours.bytes().len() == theirs.bytes().len()
            && ours.bytes().iter().zip(theirs.bytes()).all(|(a, b)| a.abs_diff(*b) <= 1)
    );
}

#[test]
fn a_bmp_has_its_profile_and_resolution() {
    let header = |name| decode(&recorded(name)).unwrap().remove(0).header.metadata;
    assert_eq!(header("profile.bmp").color_profile, header("srgb-300dpi.png").color_profile);
    assert_eq!(
        header("palette.bmp").resolution.unwrap().per("inch").unwrap().map(f64::round),
        [300.0, 150.0]
    );
}
