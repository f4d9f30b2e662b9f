//! Choosing frames, and saying what an array's axes are.

use radixel_io::{ArrayShape, Depth, Desc, Error, Format, Frame, RawLayout, ReadOptions, Reader};

use crate::{decode, encode, recorded};

#[test]
fn frames_are_chosen_in_every_kind_of_file() {
    let stack = decode(&recorded("imagej.tif")).unwrap();
    let written = [Format::Npy, Format::Y4m].map(|format| encode(format, stack.clone()).unwrap().0);
    let names = [
        "imagej.tif",
        "one-page.tif",
        "bands.tif",
        "planar-bands.tif",
        "animated.gif",
        "series.png",
    ];
    for bytes in names.map(recorded).into_iter().chain(written) {
        let mut options = ReadOptions::default();
        options.array_shape = ArrayShape::Stack;
        let mut read = |frames| {
            options.frames = frames;
            options
                .from_bytes(&bytes)?
                .map(|frame| Ok(frame?.values))
                .collect::<Result<Vec<_>, Error>>()
        };
        let all = read(None).unwrap();
        assert_eq!(read(Some(1..2)).unwrap(), all[1..2]);
        assert_eq!(read(Some(2..99)).unwrap(), all[2..]);
        for beyond in [all.len(), 50] {
            let message = read(Some(beyond..99)).unwrap_err().to_string();
            assert!(message.contains(&format!("it has {} frame(s)", all.len())), "{message}");
        }
    }
}

#[test]
fn one_frame_is_not_taken_from_several() {
    assert!(Reader::from_bytes(&recorded("420.jpg")).unwrap().into_only_frame().is_ok());
    assert!(Reader::from_bytes(&recorded("series.png")).unwrap().into_only_frame().is_err());
}

#[test]
fn planes_become_channels() {
    let mut planes =
        Frame::new(Desc::new(5, 1, 1, Depth::U8).with_batch(2), (0..10).collect::<Vec<u8>>())
            .unwrap();
    planes.header.axes.planes = true;
    let mut options = ReadOptions::default();
    options.array_shape = ArrayShape::Planar;
    for format in [Format::Npy, Format::Raw] {
        options.raw =
            (format == Format::Raw).then(|| RawLayout::new((5, 1), "u8x2".parse().unwrap()));
        for count in [1, 3] {
            let (bytes, _) = encode(format, vec![planes.clone(); count]).unwrap();
            let frames: Vec<_> =
                options.from_bytes(&bytes).unwrap().map(|frame| frame.unwrap().values).collect();
            assert_eq!(frames, vec![vec![0_u8, 5, 1, 6, 2, 7, 3, 8, 4, 9].into(); count]);
        }
    }
}

#[test]
fn many_pages_are_read_back() {
    let page = |number: u16| Frame::new(Desc::new(1, 1, 1, Depth::U16), vec![number]).unwrap();
    let (bytes, _) = encode(Format::Tiff, (0..3000).map(page)).unwrap();
    assert!(
        decode(&bytes)
            .unwrap()
            .into_iter()
            .map(|frame| frame.values)
            .eq((0..3000).map(|number| page(number).values))
    );
}
