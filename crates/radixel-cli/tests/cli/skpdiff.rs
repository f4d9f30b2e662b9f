//! `radixel skpdiff`.

use serde_json::{Value, json};

use crate::pictures::dotted;
use crate::sandbox::Sandbox;

fn records(sandbox: &Sandbox, name: &str) -> Value {
    serde_json::from_slice::<Value>(&sandbox.read(name)).unwrap()["records"].take()
}

#[test]
fn folders_give_records_scores_and_three_pictures() {
    let sandbox = Sandbox::new();
    sandbox.write_trees();
    let said = sandbox.run("skpdiff -f old new -o out.json --nojsonp --csv out.csv --alphaDir a --rgbDiffDir r --whiteDiffDir w --threads 1");
    assert!(said.contains("old/gone.png has no test file"), "{said}");
    let csv = "key, different_pixels, perceptual\nsame.png, 1.000000, 1.000000\nwider.png, -1.000000, -1.000000\nworst.png, 0.375000, 0.375000\n";
    assert_eq!(String::from_utf8(sandbox.read("out.csv")).unwrap(), csv);
    let (all, path) =
        (records(&sandbox, "out.json"), |name| sandbox.path(name).canonicalize().unwrap());
    let diff = |name| json!({"differName": name, "result": 0.375, "pointsOfInterest": 30});
    let expected = json!({
        "commonName": "worst.png", "differencePath": path("a/worst.png"), "rgbDiffPath": path("r/worst.png"),
        "whiteDiffPath": path("w/worst.png"), "baselinePath": path("old/worst.png"), "testPath": path("new/worst.png"),
        "width": 8, "height": 6, "maxRedDiff": 190, "maxGreenDiff": 180, "maxBlueDiff": 70,
        "diffs": [diff("different_pixels"), diff("perceptual")],
    });
    assert_eq!((&all[2], &all[0]["rgbDiffPath"]), (&expected, &json!("")));
    for (folder, changed, equal) in [
        ("a", [0; 4], [0, 0, 0, 255]),
        ("r", [190, 180, 70, 255], [0, 0, 0, 255]),
        ("w", [255; 4], [0, 0, 0, 255]),
    ] {
        let drawn = sandbox.read_picture(&format!("{folder}/worst.png")).into_rgba8();
        assert_eq!(
            (drawn[(5, 3)].0, drawn[(6, 3)].0, sandbox.list(folder).len()),
            (changed, equal, 1)
        );
    }
}

#[test]
fn patterns_pair_by_position_and_no_name_is_used_twice() {
    let sandbox = Sandbox::new();
    for (name, dots) in
        [("shot_a1.png", 0), ("shot_a2.png", 0), ("shot_b1.png", 1), ("shot_b2.png", 2)]
    {
        sandbox.write(name, dotted(2, 2, dots));
    }
    for (flags, names) in [
        ("--jsonp false", ["shot_.png", "shot_a2_png-vs-shot_b2_png.png"]),
        (
            "--jsonp=false --longnames",
            ["shot_a1_png-vs-shot_b1_png.png", "shot_a2_png-vs-shot_b2_png.png"],
        ),
    ] {
        sandbox.run(&format!("skpdiff -p shot_a* shot_b* -d different_pixels -o out.json {flags}"));
        let all = records(&sandbox, "out.json");
        assert_eq!([&all[0]["commonName"], &all[1]["commonName"]], names);
        assert_eq!(
            all[1]["diffs"],
            json!([{"differName": "different_pixels", "result": 0.5, "pointsOfInterest": 2}])
        );
    }
    sandbox.run("skpdiff --patterns shot_a* shot_b* --output out.js");
    let padded = String::from_utf8(sandbox.read("out.js")).unwrap();
    let json: Value = padded
        .strip_prefix("var SkPDiffRecords = ")
        .unwrap()
        .strip_suffix(";\n")
        .unwrap()
        .parse()
        .unwrap();
    assert_eq!(json["records"][0]["diffs"][1]["differName"], "perceptual");
    sandbox.fails("skpdiff -p shot_a* shot_b1*", &["matches 2 file(s)"]);
}

#[test]
fn differs_are_listed_and_mistakes_explained() {
    let sandbox = Sandbox::new();
    assert_eq!(
        sandbox.prints("skpdiff -l", 0),
        "Available Metrics:\n    different_pixels\n    perceptual\n"
    );
    sandbox.write_trees();
    sandbox.fails("skpdiff -f old new -d fuzzy", &["different_pixels"]);
    sandbox.fails("skpdiff -f old none", &["none"]);
    sandbox.fails("skpdiff -f old new --rgbDiffDir new", &["overwritten"]);
    sandbox.fails("skpdiff -f old new --csv old/same.png", &["overwritten"]);
    sandbox.fails("skpdiff -f old new --csv x -o x", &["share"]);
    sandbox.fails("skpdiff -f old new --rgbDiffDir d --alphaDir d", &["share"]);
    sandbox.write("new/same.png", "damaged");
    assert!(sandbox.prints("skpdiff -f old new", 2).contains("same.png, -1.000000, -1.000000\n"));
}

#[test]
#[cfg(target_os = "linux")]
fn awkward_names_stay_text() {
    let (sandbox, names) = (Sandbox::new(), crate::pictures::awkward_names());
    for (name, _) in &names {
        ["old", "new"].into_iter().for_each(|folder| {
            sandbox.write(std::path::Path::new(folder).join(name), dotted(2, 2, 0))
        });
    }
    let csv =
        sandbox.prints("skpdiff -f old new -d different_pixels -o out.json --nojsonp --csv -", 0);
    for cell in [
        "\"\"\"it's\"\" & more.png\"",
        "\"'=SUM(1,2).png\"",
        "\"two\nlines\u{1b}.png\"",
        "z\\xfe.png",
    ] {
        assert!(csv.contains(&format!("\n{cell}, 1.000000\n")), "{csv}");
    }
    assert_eq!(sandbox.prints("skpdiff -p old/*.png n*/* -d different_pixels", 0), csv);
    let all = records(&sandbox, "out.json");
    assert!(names.iter().enumerate().all(|(i, (_, shown))| all[i]["commonName"] == *shown));
    assert!(!sandbox.read("out.json").contains(&b'<'));
}
