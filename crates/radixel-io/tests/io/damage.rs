//! Files that are cut short, damaged or odd at their ends.

use std::fs;

use radixel_io::{Error, Format, Frame};

use crate::{RECORDED, decode, recorded};

fn all_files() -> impl Iterator<Item = (String, Vec<u8>)> {
    let names = fs::read_dir(RECORDED)
        .unwrap()
        .map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let mut names: Vec<_> = names
        .filter(|name| !["expected.tsv", "enough-for-threads.tif"].contains(&name.as_str()))
        .collect();
    names.sort();
    names.into_iter().map(|name| (name.clone(), recorded(&name)))
}

fn values_of(frames: &[Frame]) -> Vec<&[u8]> {
    frames.iter().map(|frame| frame.values.bytes()).collect()
}

#[test]
fn a_file_that_is_cut_never_gives_other_values() {
    for (name, bytes) in all_files() {
        let whole = decode(&bytes).unwrap();
        for kept in 0..bytes.len() {
            let Ok(frames) = decode(&bytes[..kept]) else { continue };
            // A series has no count, so one that ends between two pictures is whole.
            let expected = if name.starts_with("series") { &whole[..frames.len()] } else { &whole };
            assert!(values_of(&frames) == values_of(expected), "{name} cut to {kept}");
        }
    }
}

#[test]
fn damaged_files_are_refused_or_read_whole() {
    let (mut random, mut refused) = (fastrand::Rng::with_seed(1), 0);
    for (name, bytes) in all_files() {
        for _ in 0..20 {
            let mut damaged = bytes.clone();
            damaged[random.usize(..bytes.len())] ^= 1 << random.u8(..8);
            match decode(&damaged) {
                Ok(frames) => assert!(
                    frames
                        .iter()
                        .all(|frame| frame.values.bytes().len() == frame.header.desc.bytes()),
                    "{name}"
                ),
                Err(error) => {
                    assert!(!error.to_string().contains("its decoder failed"), "{name}");
                    refused += 1;
                }
            }
        }
    }
    assert!(refused > 200);
}

#[test]
fn a_trailer_may_stand_in_place_of_a_jpegs_end() {
    let trailers: [&[u8]; 3] = [
        b"",
        b"\0\0\x01\nImage_UTC_Data1600000000000SEFHk\0\0\0SEFT",
        b"\0\0\xff\xe1\xff\xffftypmp42",
    ];
    for name in ["420.jpg", "progressive.jpg"] {
        let bytes = recorded(name);
        let (whole, endless) = (decode(&bytes).unwrap(), &bytes[..bytes.len() - 2]);
        for trailer in trailers {
            assert!(
                values_of(&decode(&[endless, trailer].concat()).unwrap()) == values_of(&whole),
                "{name}"
            );
        }
        let last_scan = bytes.windows(2).rposition(|marker| marker == [0xFF, 0xDA]).unwrap();
        for cut in [&bytes[..last_scan], &endless[..endless.len() - 12]] {
            assert!(matches!(decode(cut), Err(Error::Truncated)), "{name}");
        }
        assert!(
            decode(&[&endless[..endless.len() - 12], &[0xFF, 0xD9]].concat()).is_err(),
            "{name}"
        );
    }
}

#[test]
fn a_stack_in_one_page_that_is_cut_is_an_error() {
    let bytes = recorded("imagej-one-page.tif");
    assert!(matches!(decode(&bytes[..bytes.len() - 1]), Err(Error::Truncated)));
}

#[test]
fn a_huge_claim_is_refused_unread() {
    let mut tiff = recorded("flat-tiles.tif");
    // The values of its first two tags, the width and the height.
    [18, 30]
        .into_iter()
        .for_each(|at| tiff[at..at + 4].copy_from_slice(&100_000_u32.to_le_bytes()));
    let mut gif = recorded("animated.gif");
    gif[6..10].fill(0xFF);
    for bytes in [
        &tiff[..],
        &gif,
        b"P5 100000 100000 255\n",
        b"Pf 100000 100000 -1\n",
        b"YUV4MPEG2 W100000 H100000\nFRAME\n",
    ] {
        assert!(
            matches!(decode(bytes), Err(Error::Damaged(_) | Error::Truncated)),
            "{:?}",
            Format::detect(bytes)
        );
    }
}

#[test]
fn text_that_starts_as_a_picture_does_is_none() {
    for text in ["BMP kernel, 3 by 3\n1 2 1\n", "P1 weights\n1 2 1\n", "P50\n1 2 1", "Pfeil\n1 2 1"]
    {
        assert_eq!(Format::detect(text.as_bytes()), None, "{text}");
    }
}

#[test]
fn a_file_that_follows_another_is_read_or_refused() {
    // Nothing marks where a stack in one page ends.
    for (name, bytes) in all_files().filter(|(name, _)| !name.contains("one-page")) {
        let frames = decode(&bytes).unwrap().len();
        match decode(&bytes.repeat(2)) {
            Ok(twice) => assert_eq!(twice.len(), 2 * frames, "{name}"),
            Err(error) => assert!(error.to_string().contains("follows it"), "{name}: {error}"),
        }
    }
}

#[test]
fn a_jpeg_in_a_tiff_may_not_claim_to_be_huge() {
    let mut tiff = recorded("jpeg-420.tif");
    let frame = tiff.windows(2).position(|marker| marker == [0xFF, 0xC0]).unwrap();
    tiff[frame + 5..frame + 9].fill(0xF0);
    assert!(matches!(decode(&tiff), Err(Error::Damaged(_))));
}
