//! Morphology, contrast and figures on the command line.

use image::{GrayImage, Rgba, RgbaImage};
use serde_json::{Value, json};

use crate::sandbox::{PHOTO, Sandbox};

fn grey(sandbox: &Sandbox, name: &str, values: &[u8]) {
    GrayImage::from_raw(values.len() as u32, 1, values.into())
        .unwrap()
        .save(sandbox.path(name))
        .unwrap();
}

#[test]
fn stages_take_their_options() {
    let sandbox = Sandbox::new();
    grey(&sandbox, "in.png", &[10, 200, 10, 200, 200, 200, 20]);
    sandbox.write("element.txt", "1 0 0\n");
    for (stage, expected) in [
        ("erode 3x1", [10, 10, 10, 10, 200, 20, 20]),
        ("erode element.txt --border-value 5", [5, 10, 200, 10, 200, 200, 200]),
        ("morphology close 3 --shape ellipse", [200; 7]),
        ("median 3", [10, 10, 200, 200, 200, 200, 20]),
        ("threshold otsu --type binary-inv", [255, 0, 255, 0, 0, 0, 255]),
        ("adaptive-threshold 3 --max 1", [0, 1, 0, 1, 0, 1, 0]),
        ("normalize --range 0,19", [0, 19, 0, 19, 19, 19, 1]),
        ("normalize --percentiles 40,90", [0, 255, 0, 255, 255, 255, 0]),
        ("equalize", [0, 255, 0, 255, 255, 255, 51]),
    ] {
        sandbox.run(&format!("{stage} in.png -o out.png"));
        assert_eq!(sandbox.read_picture("out.png").into_bytes(), expected, "{stage}");
    }
    sandbox.fails("erode 3y3 in.png -o out.png", &["no size such as 5"]);
    sandbox.fails("median 4 in.png -o out.png", &["must be odd"]);
}

#[test]
fn alpha_is_kept_and_does_not_count() {
    let sandbox = Sandbox::new();
    let picture = RgbaImage::from_fn(8, 8, |x, y| Rgba([100 + x as u8, 100, 100, (30 * y) as u8]));
    picture.save(sandbox.path("in.png")).unwrap();
    for stage in ["bilateral 30 2", "clahe", "normalize", "dilate 3"] {
        sandbox.run(&format!("{stage} in.png -o out.png"));
        let result = sandbox.read_picture("out.png").to_rgba8();
        assert!(
            result.pixels().zip(picture.pixels()).all(|(own, given)| own[3] == given[3]),
            "{stage}"
        );
        assert_eq!(result[(3, 0)].0[..3], result[(3, 7)].0[..3], "{stage}");
    }
}

#[test]
fn stats_leave_out_nan_and_what_the_mask_hides() {
    let sandbox = Sandbox::new();
    sandbox.write_npy("in.npy", "<f4", &[1, 5], &[f32::NAN, 3.0, 0.0, 6.0, 99.0]);
    grey(&sandbox, "mask.png", &[1, 1, 255, 1, 0]);
    let line: Value = sandbox.prints("stats in.npy --mask mask.png --json", 0).parse().unwrap();
    let expected = json!({
        "channel": "0", "count": 3, "nan": 1, "non_zero": 2, "min": 0.0, "max": 6.0, "mean": 3.0, "std_dev": 6_f64.sqrt(),
        "median": 3.0, "sum": 9.0, "min_at": [2, 0], "max_at": [3, 0],
    });
    assert_eq!(line, json!({ "name": "in.npy", "frame": 0, "channels": [expected] }));
    let table = sandbox.prints(&format!("stats {PHOTO}"), 0);
    let first_words: Vec<_> =
        table.lines().skip(1).flat_map(|line| line.split_whitespace().next()).collect();
    assert_eq!(first_words, ["channel", "red", "green", "blue"]);
}

#[test]
fn a_histogram_is_a_table_an_array_or_a_chart() {
    let sandbox = Sandbox::new();
    grey(&sandbox, "in.png", &[0, 127, 128, 255, 255]);
    assert_eq!(
        sandbox.prints("histogram in.png --bins 2", 0),
        "from,to,gray\n0,128,2\n128,256,3\n"
    );
    sandbox.run("histogram in.png --bins 2 -o counts.npy");
    assert_eq!(sandbox.read_npy::<i32>("counts.npy"), (vec![1, 2], vec![2, 3]));
    sandbox.run("back-project counts.npy --scale 10 in.png -o out.png");
    assert_eq!(sandbox.read_picture("out.png").into_bytes(), [20, 20, 30, 30, 30]);
    sandbox.run("compare-hist counts.npy --method intersection counts.npy -o alike.npy");
    assert_eq!(sandbox.read_npy::<f32>("alike.npy").1, [5.0]);

    sandbox.run("histogram in.png --bins 2 -o chart.png");
    let chart = sandbox.read_picture("chart.png").to_luma8();
    assert_eq!(
        [(9, 9), (9, 300), (700, 9)].map(|place| chart[place][0] == 255),
        [true, false, false]
    );
    sandbox.fails("histogram in.png -o in.png", &["would be overwritten"]);

    // Floats have no range of their own, and the greatest must count.
    sandbox.write_npy("in.npy", "<f4", &[1, 4], &[-5.0_f32, f32::INFINITY, 14.0, 15.0]);
    let table = sandbox.prints("histogram in.npy --bins 2", 0);
    assert_eq!(
        Vec::from_iter(table.lines().flat_map(|line| line.rsplit(',').next())),
        ["0", "1", "2"]
    );
}
