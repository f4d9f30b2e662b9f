//! Where a pair has changed: its regions, and its rows where the sizes differ.

use image::{Rgb, RgbImage};
use serde_json::json;

use crate::pictures::png;
use crate::sandbox::Sandbox;

/// Each row has a colour of its own.
fn page(width: u32, rows: impl IntoIterator<Item = u32>) -> RgbImage {
    let rows = Vec::from_iter(rows);
    RgbImage::from_fn(width, rows.len() as u32, |_, y| {
        Rgb([255, rows[y as usize] as u8, (rows[y as usize] >> 8) as u8])
    })
}

#[test]
fn far_changes_are_regions_of_their_own_and_near_ones_are_one() {
    let (sandbox, before) = (Sandbox::new(), page(1280, 0..1000));
    let mut after = before.clone();
    for place in [(1000, 30), (700, 310), (710, 322), (1279, 999)] {
        after[place] = Rgb([0; 3]);
    }
    after[(5, 5)][0] -= 1;
    sandbox.write("a.png", png(before));
    sandbox.write("b.png", png(after));
    let region = |x, y, width, height, pixels| json!({"x": x, "y": y, "width": width, "height": height, "pixels": pixels});
    let counted =
        [region(1000, 30, 1, 1, 1), region(700, 310, 11, 13, 2), region(1279, 999, 1, 1, 1)];
    assert_eq!(sandbox.diff("a.png b.png --metric pixelmatch", 1)[0]["regions"], json!(counted));
    let tolerated = sandbox.diff("a.png b.png --metric pixelmatch --ignore 600,0,999,1000", 0);
    assert_eq!(tolerated[0]["regions"], json!([region(5, 5, 1, 1, 1)]));
}

#[test]
fn scattered_changes_make_at_most_a_hundred_regions_that_hold_them_all() {
    let sandbox = Sandbox::new();
    sandbox.write("a.png", png(RgbImage::new(800, 800)));
    sandbox.write(
        "b.png",
        png(RgbImage::from_fn(800, 800, |x, y| Rgb([u8::from(x % 40 == 0 && y % 40 == 0); 3]))),
    );
    let entries = sandbox.diff("a.png b.png", 1);
    let regions = entries[0]["regions"].as_array().unwrap();
    assert!(regions.len() <= 100);
    assert_eq!(regions.iter().map(|region| region["pixels"].as_u64().unwrap()).sum::<u64>(), 400);
}

#[test]
fn rows_are_aligned_as_lines_of_text_are() {
    let sandbox = Sandbox::new();
    let mut after = page(50, (0..100).chain(900..903).chain(100..200).chain(202..300));
    after[(7, 260)] = Rgb([0; 3]);
    after[(40, 280)] = Rgb([0; 3]);
    sandbox.write("a.png", png(page(50, 0..300)));
    sandbox.write("b.png", png(after));
    let entry = &sandbox.diff("a.png b.png -o diff.png --ignore 40,279,1,1 --report report", 1)[0];
    let rows = |change, [baseline_y, test_y, y, height]: [u32; 4]| json!({"change": change, "baseline_y": baseline_y, "test_y": test_y, "y": y, "height": height});
    let changes = [
        rows("inserted", [100, 100, 100, 3]),
        rows("removed", [200, 203, 203, 2]),
        rows("changed", [259, 260, 262, 1]),
        rows("changed", [279, 280, 282, 1]),
    ];
    assert_eq!((&entry["status"], &entry["rows"]), (&json!("size_mismatch"), &json!(changes)));
    let tops = entry["regions"].as_array().unwrap().iter().map(|region| &region["y"]);
    assert_eq!(json!(Vec::from_iter(tops)), json!([100, 203, 262]));
    let said = sandbox.prints("diff a.png b.png --report report", 1);
    assert!(said.ends_with("50x301: 3 rows inserted, 2 rows removed, 2 rows changed\n"), "{said}");

    let drawn = sandbox.read_picture("diff.png").into_rgb8();
    let [inserted, removed, counted, ignored, same] =
        [(0, 101), (0, 204), (7, 262), (40, 282), (8, 262)].map(|place| drawn[place].0);
    assert_eq!((drawn.dimensions(), counted), ((50, 303), [255, 0, 0]));
    assert!(
        inserted[1] > inserted[0]
            && removed[0] > removed[1]
            && ignored[2] > ignored[0]
            && same[0] == same[2]
    );
    let baseline = sandbox.read_picture("report/radixel-pictures/0-baseline.png").into_rgba8();
    assert_eq!([baseline[(0, 102)].0, baseline[(0, 103)].0], [[0; 4], [255, 100, 0, 255]]);
}

#[test]
fn columns_that_one_side_lacks_are_drawn_and_unlike_shapes_are_not() {
    let sandbox = Sandbox::new();
    sandbox.write("a.png", png(page(50, 0..9)));
    sandbox.write("b.png", png(page(44, 0..9)));
    let entry = &sandbox.diff("a.png b.png -o diff.png", 1)[0];
    assert_eq!(entry["regions"], json!([{"x": 44, "y": 0, "width": 6, "height": 9, "pixels": 54}]));
    sandbox.write("wide.png", png(page(5000, 0..1)));
    sandbox.write("tall.png", png(page(1, 0..5000)));
    sandbox.diff("wide.png tall.png -o huge.png --report report", 1);
    assert!(!sandbox.path("huge.png").exists());
}
