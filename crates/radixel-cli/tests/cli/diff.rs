//! `radixel diff` on two files: metrics, gates and the diff image.

use std::fs;

use approx::assert_abs_diff_eq;
use image::{GrayImage, ImageFormat, Luma, Rgb};
use serde_json::json;

use crate::pictures::{dotted, encoded, photo, png, retouched_photo};
use crate::sandbox::{Sandbox, has_opencl, test_data};

const ALL_METRICS: &str = "--metric exact,pixelmatch,pixelmatch-yiq,perceptual,ssim,psnr";

fn pixelmatch_fixtures_on(device: &str) {
    let Some(data) = test_data("pixelmatch") else { return };
    let (sandbox, table) = (Sandbox::new(), fs::read_to_string(data.join("expected.tsv")).unwrap());
    assert!(table.lines().count() > 10);
    for line in table.lines().skip(1) {
        let cells: Vec<_> = line.split('\t').collect();
        sandbox.write("a.png", fs::read(data.join(cells[0])).unwrap());
        sandbox.write("b.png", fs::read(data.join(cells[1])).unwrap());
        for (flag, columns) in [("", [3, 4, 6]), ("--include-aa", [3, 5, 7])] {
            let metrics = ["exact", "pixelmatch", "pixelmatch-yiq"];
            let arguments = format!(
                "a.png b.png --metric {} --threshold {} {flag} --device {device}",
                metrics.join(","),
                cells[2]
            );
            let found = &sandbox.diff(&arguments, (cells[3] != "0").into())[0]["metrics"];
            let counts = metrics.map(|metric| found[metric]["different_pixels"].to_string());
            assert_eq!(counts, columns.map(|column| cells[column]), "{line} {flag}");
        }
    }
}

#[test]
fn pixelmatch_fixtures_natively() {
    pixelmatch_fixtures_on("native");
}

#[test]
fn pixelmatch_fixtures_on_opencl() {
    if has_opencl() {
        pixelmatch_fixtures_on("opencl");
    }
}

#[test]
fn json_has_the_documented_shape() {
    let sandbox = Sandbox::new();
    sandbox.write("a.png", dotted(10, 4, 0));
    sandbox.write("b.png", dotted(10, 4, 12));
    let exact = json!({"different_pixels": 12, "largest_difference": [190.0, 180.0, 70.0, 0.0], "score": 0.7, "passed": false});
    let expected = json!([{
        "name": "a.png", "status": "different", "width": 10, "height": 4, "metrics": {"exact": exact},
        "bounding_box": {"x": 0, "y": 0, "width": 10, "height": 2},
        "regions": [{"x": 0, "y": 0, "width": 10, "height": 2, "pixels": 12}],
    }]);
    assert_eq!(sandbox.diff("a.png b.png", 1), expected);
    assert_eq!(
        sandbox.prints("diff a.png b.png", 1),
        "different: a.png: exact 12 pixels (30.00%)\n"
    );
    let same = sandbox.diff("a.png a.png --metric ssim --metric psnr", 0);
    assert_eq!(
        same[0]["metrics"],
        json!({"ssim": {"score": 1.0, "passed": true}, "psnr": {"score": null, "passed": true}})
    );

    sandbox.write("one.png", dotted(1, 1, 0));
    sandbox.write("many.png", dotted(106, 106, 0));
    let mismatch = &sandbox.diff("one.png many.png --max-diff 100% -o diff.png", 1)[0];
    assert_eq!(
        (&mismatch["status"], &mismatch["test_size"]),
        (&json!("size_mismatch"), &json!({"width": 106, "height": 106}))
    );
    assert_eq!(
        (&mismatch["baseline_size"]["width"], sandbox.path("diff.png").exists()),
        (&json!(1), true)
    );
}

/// Two PNGs are compared in strips, and anything else whole.
#[test]
fn strips_give_the_results_of_whole_images_and_of_scikit_image() {
    let sandbox = Sandbox::new();
    sandbox.write("a.png", png(photo()));
    sandbox.write("b.png", png(retouched_photo()));
    sandbox.write("b.bmp", encoded(retouched_photo(), ImageFormat::Bmp));
    let scores = &sandbox.diff("a.png b.png --metric ssim,psnr", 1)[0]["metrics"];
    assert_abs_diff_eq!(scores["ssim"]["score"].as_f64().unwrap(), 0.95945953, epsilon = 1e-6);
    assert_abs_diff_eq!(scores["psnr"]["score"].as_f64().unwrap(), 32.8967803, epsilon = 1e-5);

    let [mut strips, mut whole] = ["png", "bmp"].map(|format| {
        sandbox.diff(
            &format!("a.png b.{format} {ALL_METRICS} --ignore 150,285,300,10 -o {format}.png"),
            1,
        )[0]
        .take()
    });
    for metric in ["ssim", "psnr"] {
        let [a, b] = [&mut strips, &mut whole]
            .map(|entry| entry["metrics"][metric].take()["score"].as_f64().unwrap());
        assert_abs_diff_eq!(a, b, epsilon = 1e-6);
    }
    assert_eq!(strips, whole);
    assert_eq!(sandbox.read_picture("png.png"), sandbox.read_picture("bmp.png"));
}

#[test]
fn budgets_and_least_scores_decide() {
    let sandbox = Sandbox::new();
    sandbox.write("a.png", dotted(100, 100, 0));
    sandbox.write("b.png", dotted(100, 100, 29));
    let verdicts = [
        ("--max-diff 29", 0),
        ("--max-diff 28", 1),
        ("--max-diff 0.29%", 0),
        ("--max-diff 0.28%", 1),
        ("--max-diff 0.29% --ignore 0,50,100,50", 1),
        ("--metric ssim", 1),
        ("--metric ssim --max-diff 29", 1),
        ("--min-score ssim=0.9", 0),
        ("--min-score psnr=28", 0),
        ("--min-score psnr=30", 1),
        ("--min-score exact=0.997", 0),
        ("--min-score exact=0.997 --max-diff 5", 1),
        ("--min-score ssim=0.9 --metric exact", 1),
        ("--metric pixelmatch --threshold 1", 0),
    ];
    for (flags, status) in verdicts {
        assert_eq!(
            sandbox.diff(&format!("a.png b.png {flags}"), status)[0]["status"] == "match",
            status == 0
        );
    }
}

#[test]
fn a_few_pixels_of_millions_pass_and_are_reported() {
    let sandbox = Sandbox::new();
    sandbox.write("a.png", png(GrayImage::new(4000, 2750)));
    sandbox.write(
        "b.png",
        png(GrayImage::from_fn(4000, 2750, |x, y| Luma([u8::from(y == 2000 && x < 386)]))),
    );
    assert_eq!(
        sandbox.prints("diff a.png b.png --max-diff 0.01%", 0),
        "match: a.png: exact 386 pixels (0.0035%)\n"
    );
}

#[test]
fn rectangles_and_white_mask_pixels_are_ignored() {
    let sandbox = Sandbox::new();
    sandbox.write("a.png", dotted(10, 4, 0));
    sandbox.write("b.png", dotted(10, 4, 20));
    let mask = png(GrayImage::from_fn(10, 4, |x, _| Luma([if x < 3 { 255 } else { 0 }])));
    sandbox.write("mask.png", &mask);
    sandbox.write("masks/a.png", &mask);
    let count = |flags: &str| {
        sandbox.diff(&format!("a.png b.png {flags}"), 1)[0]["metrics"]["exact"].take()
    };
    assert_eq!(
        (&count("--mask mask.png")["different_pixels"], &count("--mask masks")["score"]),
        (&json!(14), &json!(0.5))
    );
    assert_eq!(
        count("--mask mask.png --ignore 2,1,3,900 --ignore 9,0,1,1")["different_pixels"],
        11
    );
    assert!(
        sandbox
            .run("diff a.png b.png --ignore 0,0,99,99")
            .contains("every pixel of a.png is ignored")
    );
    assert_eq!(sandbox.diff("a.png b.png --ignore 0,0,10,2", 0)[0]["ignored_pixels"], 20);
    sandbox.write("small.png", dotted(3, 3, 0));
    for test in ["a.png", "b.png"] {
        sandbox
            .fails(&format!("diff a.png {test} --mask small.png"), &["small.png is 3x3", "10x4"]);
    }
}

#[test]
fn the_diff_image_tells_counted_from_tolerated_and_ignored() {
    let (sandbox, mut test) = (Sandbox::new(), image::RgbImage::from_pixel(9, 9, Rgb([255; 3])));
    sandbox.write("a.png", png(test.clone()));
    [test[(1, 1)], test[(4, 4)], test[(7, 7)]] = [Rgb([0; 3]), Rgb([254; 3]), Rgb([0; 3])];
    sandbox.write("b.png", png(test));
    for name in ["new/diff.png", "diff.bmp"] {
        sandbox.diff(&format!("a.png b.png --metric pixelmatch --ignore 7,7,1,1 -o {name}"), 1);
        let drawn = sandbox.read_picture(name).into_rgb8();
        let colours = [1, 4, 7, 8].map(|i| drawn[(i, i)].0);
        assert_eq!(colours, [[255, 0, 0], [255, 236, 96], [200, 222, 255], [255; 3]]);
    }
    sandbox.diff("a.png a.png -o diff.bmp", 0);
    assert!(sandbox.read_picture("diff.bmp").into_rgb8().iter().all(|&value| value == 255));
}

#[test]
fn bad_arguments_are_explained_and_harm_nothing() {
    let sandbox = Sandbox::new();
    sandbox.write_trees();
    let mistakes: [(&str, &[&str]); 17] = [
        ("old/same.png none.png", &["none.png"]),
        ("none old", &["none"]),
        ("old new/same.png", &["two files or two folders"]),
        ("old new --metric sim", &["ssim"]),
        ("old new --threshold 2", &["0 to 1"]),
        ("old new --max-diff 1.5", &["0.01%"]),
        ("old new --min-score ssim=99", &["above 1"]),
        ("old new --ignore 1,2,3", &["width and height"]),
        ("old new --prune", &["--update"]),
        ("old new -o diff.png", &["need a folder"]),
        ("old new -o new", &["overwritten"]),
        ("old new -o new/deep", &["overwritten"]),
        ("old/worst.png new/worst.png -o old/worst.png", &["overwritten"]),
        ("old/worst.png new/worst.png -o old/", &["overwritten"]),
        ("old new --report r --junit r/index.html", &["share"]),
        ("old/worst.png new/worst.png -o j.png --junit ./j.png", &["share"]),
        ("old new --json --junit -", &["standard output"]),
    ];
    for (arguments, words) in mistakes {
        sandbox.fails(&format!("diff {arguments}"), words);
    }
    assert_eq!(sandbox.read("old/worst.png"), dotted(8, 6, 0));
}
