//! `radixel diff` for a team: its file of settings, the choice of pairs, masks, and what CI reads.

use image::{Rgba, RgbaImage};
use serde_json::Value;

use crate::pictures::{dotted, png};
use crate::sandbox::{Sandbox, expect_status};

/// Five pairs of 8×6, each with its first three pixels changed.
fn shop() -> Sandbox {
    let sandbox = Sandbox::new();
    for name in ["cart/a.png", "cart/b.png", "clock.png", "home.png", "wip/c.png"] {
        sandbox.write(format!("old/{name}"), dotted(8, 6, 0));
        sandbox.write(format!("new/{name}"), dotted(8, 6, 3));
    }
    sandbox
}

/// Of those with that status.
fn names(entries: &Value, status: &str) -> String {
    let own = entries.as_array().unwrap().iter().filter(|entry| entry["status"] == status);
    Vec::from_iter(own.map(|entry| entry["name"].as_str().unwrap())).join(" ")
}

fn painted(colour: [u8; 4]) -> Vec<u8> {
    png(RgbaImage::from_fn(8, 6, |x, _| Rgba(if x < 3 { colour } else { [255, 255, 255, 0] })))
}

fn notes(sandbox: &Sandbox, arguments: &str, status: i32) -> String {
    expect_status(sandbox.command(arguments).output().unwrap(), status)
}

fn text(sandbox: &Sandbox, name: &str) -> String {
    String::from_utf8(sandbox.read(name)).unwrap()
}

#[test]
fn a_file_gives_pairs_their_own_settings_over_the_command_line() {
    let sandbox = shop();
    sandbox.write("ci/b.png", painted([255; 4]));
    let file = r#"
        max-diff = "10%"
        exclude = "wip"
        [[pairs]]
        match = ["cart/*", "clock.png"]
        max_diff = 0
        [[pairs]]
        match = "clock.*"
        ignore = [[0, 0, 2, 1], "2,0,1,1"]
        [[pairs]]
        match = "b.png"
        metric = "pixelmatch"
        min-score = { psnr = 30 }
        mask = "b.png"
    "#;
    let windows = Vec::from_iter(
        format!("\u{FEFF}{}", file.replace('\n', "\r\n")).encode_utf16().flat_map(u16::to_le_bytes),
    );
    for bytes in [file.as_bytes(), &windows] {
        sandbox.write("ci/diff.toml", bytes);
        let entries = sandbox.diff("old new --config ci/diff.toml", 1);
        assert_eq!(
            [names(&entries, "different"), names(&entries, "match")],
            ["cart/a.png", "cart/b.png clock.png home.png"]
        );
        assert_eq!(
            Vec::from_iter(entries[1]["metrics"].as_object().unwrap().keys()),
            ["pixelmatch", "psnr"]
        );
    }
    let failing = |budget| {
        names(
            &sandbox.diff(&format!("old new --config ci/diff.toml --max-diff {budget}"), 1),
            "different",
        )
    };
    assert_eq!([failing(2), failing(99)], ["cart/a.png home.png", "cart/a.png"]);
    sandbox.fails("diff old new --config ci/diff.toml --junit ci/diff.toml", &["is an input"]);
}

#[test]
fn a_mistake_in_the_file_is_named_with_its_line() {
    let sandbox = shop();
    let mistakes: [(_, &[_]); 6] = [
        ("\nmax-dif = 3", &["line 2", "max-dif", "max-diff"]),
        ("max-diff = 0.01", &["line 1", "0.01%"]),
        ("[[pairs]]\nmatch = 'a'\nmetric = 'pixelmach'", &["line 3", "pixelmatch"]),
        ("[[pairs]]\nmax-diff = 1", &["line 1", "needs a `match`"]),
        ("[[pairs]]\nmatch = 'a'\nexclude = 'b'", &["above the first"]),
        ("ignore = [1, 2, 3]", &["line 1", "width and height"]),
    ];
    for (file, words) in mistakes {
        sandbox.write("diff.toml", file);
        sandbox.fails("diff old new --config diff.toml", &[&["diff.toml"], words].concat());
    }
}

#[test]
fn only_and_exclude_choose_what_is_compared_updated_and_pruned() {
    let sandbox = shop();
    sandbox.write("old/cart/gone.png", dotted(8, 6, 0));
    sandbox.write("old/gone.png", dotted(8, 6, 0));
    sandbox.prints("diff old new --only cart --only home.png --exclude b.png --update --prune", 0);
    let entries = sandbox.diff("old new", 1);
    assert_eq!(
        [names(&entries, "match"), names(&entries, "missing")],
        ["cart/a.png home.png", "gone.png"]
    );
    sandbox.fails("diff old new --only crat", &["`crat`", "leave no pair"]);
    sandbox.fails("diff old new --only home.png --junit old/clock.png", &["is an input"]);
}

#[test]
fn a_mask_in_any_colour_works_and_what_ignores_nothing_is_said() {
    let sandbox = shop();
    sandbox.write("masks/home.PNG", painted([255, 0, 255, 255]));
    sandbox.write("masks/clock.png", painted([0, 0, 0, 255]));
    sandbox.write("masks/hmoe.png", painted([255; 4]));
    assert_eq!(names(&sandbox.diff("old new --mask masks", 1), "match"), "home.png");
    let said = notes(&sandbox, "diff old new --mask masks --ignore 8,0,5,5", 1);
    let expected = [
        "masks/clock.png ignores nothing",
        "match no pair, such as masks/hmoe.png",
        "8,0,5,5 lies outside",
    ];
    assert!(expected.iter().all(|words| said.contains(words)), "{said}");
}

#[test]
fn junit_links_pictures_and_agrees_with_the_exit_status() {
    let sandbox = shop();
    sandbox.write("old/gone.png", dotted(8, 6, 0));
    for (options, picture) in [
        ("-o diffs/", "diffs/home.png"),
        ("--report r", "r/radixel-pictures/4-highlight.png"),
        ("", "new/home.png"),
    ] {
        sandbox.prints(&format!("diff old new --junit j.xml {options}"), 1);
        assert!(
            text(&sandbox, "j.xml").contains(&format!("<system-out>[[ATTACHMENT|{picture}]]")),
            "{options}"
        );
    }
    sandbox.prints("diff old new --junit j.xml --markdown m.md --update", 0);
    assert!(text(&sandbox, "j.xml").contains(r#"tests="6" failures="0" errors="0" skipped="6""#));
    assert!(text(&sandbox, "m.md").starts_with("### radixel diff passed"));
}

#[test]
#[cfg(unix)]
fn markdown_keeps_names_as_text() {
    let sandbox = Sandbox::new();
    sandbox.write("old/same.png", dotted(8, 6, 0));
    sandbox.write("new/same.png", dotted(8, 6, 0));
    sandbox.write("new/<b>|[a](b)`@c_\n.png", dotted(8, 6, 0));
    let expected = "### radixel diff failed\n\n2 pair(s): 1 match, 1 new\n\n| status | name | details |\n|---|---|---|\n\
        | new | <code>&#60;b&#62;&#124;&#91;a&#93;(b)&#96;&#64;c&#95;&#92;n.png</code> | <code>there is no baseline</code> |\n";
    assert_eq!(sandbox.prints("diff old new --markdown -", 1), expected);
}

#[test]
fn a_pair_that_now_matches_loses_its_diff_image_and_nothing_else_goes() {
    let sandbox = shop();
    sandbox.prints("diff old new -o diffs/ --update", 0);
    sandbox.write("diffs/clock.png", dotted(1, 1, 0));
    sandbox.prints("diff old new -o diffs/ --exclude wip", 0);
    let kept = ["home.png", "cart/a.png", "clock.png", "wip/c.png"]
        .map(|name| sandbox.path("diffs").join(name).exists());
    assert_eq!(kept, [false, false, true, true]);
}
