//! Choosing, splitting and registering the frames of a stack.

use radixel_io::{Depth, Desc, Frame};

use crate::pictures::photo;
use crate::sandbox::Sandbox;

#[test]
fn frames_are_chosen_and_split_under_their_own_numbers() {
    let sandbox = Sandbox::with(&["imagej.tif"]);
    let all = sandbox.frames("imagej.tif");
    sandbox.pipeline("flip | flip", "imagej.tif --frames 3:5 -o f%03d.png");
    assert_eq!(sandbox.list("."), ["f003.png", "f004.png", "imagej.tif"]);
    assert_eq!(sandbox.frames("f004.png")[0].values, all[4].values);
    for (frames, count) in [("4:", 2), (":1", 1), ("5", 1), ("1:99", 5)] {
        sandbox.run(&format!("transpose imagej.tif --frames {frames} -o out.npy"));
        assert_eq!(sandbox.read_npy::<u16>("out.npy").0, [count, 5, 4], "{frames}");
    }
    sandbox.run("transpose imagej.tif --frames 1 -o %d.npy");
    assert_eq!(sandbox.read_npy::<u16>("1.npy").0, [5, 4]);
    sandbox.fails("transpose imagej.tif --frames 6: -o x.tif", &["--frames", "6 frame(s)"]);
    sandbox.fails("transpose imagej.tif --frames 2:2 -o x.tif", &["no frames"]);
    sandbox.fails("transpose f003.png --frames 0 -o f003%d%d.png", &["more than one"]);
    sandbox.write("f0.png", sandbox.read("f003.png"));
    sandbox.fails("transpose f0.png -o f%d.png", &["f0.png is an input"]);
}

#[test]
fn with_stack_one_raw_frame_has_the_rank_of_many() {
    let sandbox = Sandbox::new();
    for (frames, option, shape) in
        [(1, "", &[3, 2][..]), (1, "--stack", &[1, 3, 2]), (2, "--stack", &[2, 3, 2])]
    {
        sandbox.write("in.raw", vec![0; 6 * frames]);
        sandbox.run(&format!("transpose in.raw --size 3x2 --format gray {option} -o out.npy"));
        assert_eq!(sandbox.read_npy::<u8>("out.npy").0, shape);
    }
}

#[test]
fn our_planar_output_is_read_back() {
    let sandbox = Sandbox::with(&["420.jpg", "series.png"]);
    for (input, shape) in [("420.jpg", &[3, 11, 13][..]), ("series.png", &[3, 3, 11, 13])] {
        sandbox.pipeline("planar", &format!("{input} -o planes.npy"));
        sandbox.pipeline("flip | flip", "planes.npy --stack -o again.npy");
        assert_eq!(sandbox.read_npy::<u8>("again.npy").0, shape);
        sandbox.diff("planes.npy again.npy", 0);
        sandbox.pipeline("planar", &format!("{input} -o planes.raw"));
        for planes in ["planes.npy", "planes.raw --size 13x11 --format rgb24"] {
            sandbox.pipeline("flip | flip", &format!("{planes} --planar -o back.tif"));
            sandbox.diff(&format!("{input} back.tif"), 0);
        }
        sandbox.fails("transpose planes.npy -o x.npy", &["--stack", "--planar"]);
    }
}

/// Grey views of the photograph, whose content has moved by each of `shifts`.
fn views(shifts: &[(i32, i32)], channel: usize) -> Vec<Frame> {
    let photo = photo();
    let view = |&(dx, dy): &(i32, i32)| {
        let pixel =
            |i: i32| photo[((200 + i % 64 - dx) as u32, (100 + i / 64 - dy) as u32)][channel];
        Frame::new(Desc::new(64, 48, 1, Depth::U8), (0..64 * 48).map(pixel).collect::<Vec<_>>())
            .unwrap()
    };
    shifts.iter().map(view).collect()
}

/// The frame and the whole shift on each line.
fn shifts_in(lines: &str) -> Vec<[i32; 3]> {
    let number =
        |word: &str| word.split_once('=').unwrap().1.parse::<f32>().unwrap().round() as i32;
    lines
        .lines()
        .map(|line| std::array::from_fn(|i| number(line.split(' ').nth(i).unwrap())))
        .collect()
}

#[test]
fn a_stack_is_registered_to_its_first_frame_and_moves_another() {
    let (sandbox, shifts) = (Sandbox::new(), [(0, 0), (3, -2), (-4, 1)]);
    sandbox.write_frames("green.tif", views(&shifts, 1));
    sandbox.write_frames("red.tif", views(&shifts, 0));
    let lines = sandbox.prints("register green.tif --apply red.tif -o aligned.tif", 0);
    assert!(lines.starts_with("frame=0 "));
    assert_eq!(shifts_in(&lines), [[0, 0, 0], [1, 3, -2], [2, -4, 1]]);
    let still = views(&[(0, 0)], 0).remove(0);
    for frame in sandbox.frames("aligned.tif") {
        let inner = (10..38).flat_map(|y| (10..54).map(move |x| 64 * y + x));
        let error: usize = inner
            .map(|i| usize::from(frame.values.bytes()[i].abs_diff(still.values.bytes()[i])))
            .sum();
        assert!(error < 28 * 44, "{error}");
    }
    assert_eq!(
        shifts_in(&sandbox.prints("register green.tif --frames 1:", 0)),
        [[1, 0, 0], [2, -7, 3]]
    );

    sandbox.write_frames("short.tif", views(&shifts[..2], 0));
    sandbox.fails("register green.tif --apply short.tif -o x.tif", &["as many frames"]);
    sandbox.fails("register short.tif --apply green.tif -o x.tif", &["as many frames"]);
    sandbox.fails("register PHOTO -o x.tif", &["one frame"]);
}

#[test]
fn the_channels_of_one_time_move_together() {
    let sandbox = Sandbox::with(&["imagej.tif"]);
    let stack = sandbox.frames("imagej.tif").remove(0).header.metadata;
    let mut frames = views(&[(0, 0), (5, 5), (2, 1), (7, 6), (-3, 0), (2, 5)], 1);
    frames.iter_mut().for_each(|frame| frame.header.metadata = stack.clone());
    sandbox.write_frames("in.tif", frames);
    let found = shifts_in(&sandbox.prints("register in.tif -o out.tif", 0));
    assert_eq!(found[2..], [[2, 2, 1], [3, 2, 1], [4, -3, 0], [5, -3, 0]]);
    assert_eq!(sandbox.info("out.tif")["axes"], sandbox.info("imagej.tif")["axes"]);
}
