//! `radixel diff` on folder trees: statuses, JUnit and `--update`.

use quick_xml::events::Event;
use quick_xml::{Reader, XmlVersion};
use serde_json::Value;

use crate::pictures::dotted;
use crate::sandbox::Sandbox;

fn statuses(entries: &Value) -> Vec<String> {
    let line = |entry: &Value| {
        format!("{} {}", entry["name"].as_str().unwrap(), entry["status"].as_str().unwrap())
    };
    entries.as_array().unwrap().iter().map(line).collect()
}

/// Each element, with the value of its attribute `name`.
fn elements(xml: &[u8], name: &str) -> Vec<(String, Option<String>)> {
    let (mut reader, mut all) = (Reader::from_str(str::from_utf8(xml).unwrap()), Vec::new());
    loop {
        match reader.read_event().unwrap() {
            Event::Start(tag) | Event::Empty(tag) => {
                let value = tag.try_get_attribute(name).unwrap();
                let value = value
                    .map(|value| value.normalized_value(XmlVersion::Explicit1_0).unwrap().into());
                all.push((tag.name().as_ref().to_owned(), value));
            }
            Event::Eof => return all,
            _ => {}
        }
    }
}

#[test]
fn every_status_is_reported() {
    let sandbox = Sandbox::new();
    sandbox.write_trees();
    sandbox.write("new/notes.txt", "not a picture");
    sandbox.write("new/.cache/hidden.png", dotted(1, 1, 0));
    let expected = [
        "added/fresh.png new",
        "deep/er/slight.png different",
        "gone.png missing",
        "same.png match",
        "wider.png size_mismatch",
        "worst.png different",
    ];
    // The second run must not take the first one's outputs for new pictures.
    for _ in 0..2 {
        assert_eq!(
            statuses(&sandbox.diff("old new -o new/diffs --report new/report", 1)),
            expected
        );
    }
    assert_eq!(
        (sandbox.list("new/diffs"), sandbox.list("new/diffs/deep/er")),
        (vec!["deep".into(), "wider.png".into(), "worst.png".into()], vec!["slight.png".into()])
    );
    let summary = sandbox.prints("diff old new -o new/diffs", 1);
    assert!(
        summary.ends_with("6 pair(s): 1 match, 1 new, 1 missing, 2 different, 1 size_mismatch\n"),
        "{summary}"
    );
}

#[test]
fn new_and_missing_pictures_fail_unless_allowed() {
    let sandbox = Sandbox::new();
    sandbox.write("old/gone.png", dotted(2, 2, 0));
    sandbox.write("new/fresh.png", dotted(2, 2, 0));
    for (flags, status) in
        [("", 1), ("--allow-new", 1), ("--allow-missing", 1), ("--allow-new --allow-missing", 0)]
    {
        assert_eq!(
            statuses(&sandbox.diff(&format!("old new {flags}"), status)),
            ["fresh.png new", "gone.png missing"]
        );
    }
    sandbox.write("empty/readme.txt", "");
    sandbox.fails("diff empty empty", &["no pictures"]);
    sandbox.fails("diff old empty --update --prune", &["every baseline"]);
}

#[test]
fn junit_has_a_case_for_each_pair() {
    let sandbox = Sandbox::new();
    sandbox.write_trees();
    sandbox.write("new/zz.png", "damaged");
    sandbox.diff("old new --allow-new --junit out/results.xml", 2);
    let xml = sandbox.read("out/results.xml");
    let tags: Vec<_> =
        elements(&xml, "type").into_iter().map(|(tag, kind)| kind.unwrap_or(tag)).collect();
    let expected = "testsuites testsuite testcase skipped testcase different system-out \
                    testcase missing system-out testcase testcase size_mismatch system-out \
                    testcase different system-out testcase error system-out";
    assert_eq!(tags.join(" "), expected);
    let totals = ["tests", "failures", "errors", "skipped"]
        .map(|name| elements(&xml, name)[1].1.clone().unwrap());
    assert_eq!(totals, ["7", "4", "1", "1"]);
}

#[test]
fn update_accepts_the_tests_and_deletes_only_with_prune() {
    let sandbox = Sandbox::new();
    sandbox.write_trees();
    let listed = sandbox.prints("diff old new --update --max-diff 1", 0);
    assert!(
        listed
            .ends_with("added old/added/fresh.png\nupdated old/wider.png\nupdated old/worst.png\n"),
        "{listed}"
    );
    assert_eq!(
        (sandbox.read("old/worst.png"), sandbox.read("old/deep/er/slight.png")),
        (dotted(8, 6, 30), dotted(8, 6, 0))
    );
    sandbox.diff("old new --max-diff 1 --allow-missing", 0);
    assert_eq!(sandbox.diff("old new --update --prune", 0)[2]["updated"], true);
    assert_eq!(statuses(&sandbox.diff("old new", 0)).len(), 5);

    sandbox.prints("diff first/a.png new/worst.png --update", 0);
    assert_eq!(sandbox.read("first/a.png"), dotted(8, 6, 30));
}

#[test]
#[cfg(unix)]
fn update_changes_nothing_through_a_link() {
    let sandbox = Sandbox::new();
    let link = |target, name| std::os::unix::fs::symlink(target, sandbox.path(name)).unwrap();
    for (name, dots) in [("shared/a.png", 0), ("old/sub/b.png", 0), ("new/a.png", 1)] {
        sandbox.write(name, dotted(2, 2, dots));
    }
    link("../shared/a.png", "old/a.png");
    link("../unmounted", "new/sub");
    sandbox.fails(
        "diff old new --update --prune",
        &["old/a.png is a link", "new/sub", "nothing is pruned"],
    );
    assert_eq!(
        [sandbox.read("shared/a.png"), sandbox.read("old/sub/b.png")],
        [0, 0].map(|dots| dotted(2, 2, dots))
    );
}

#[test]
#[cfg(target_os = "linux")]
fn awkward_names_stay_text() {
    let (sandbox, names) = (Sandbox::new(), crate::pictures::awkward_names());
    for (name, _) in &names {
        sandbox.write(std::path::Path::new("old").join(name), dotted(2, 2, 0));
        sandbox.write(std::path::Path::new("new").join(name), dotted(2, 2, 1));
    }
    let expected: Vec<_> = names.iter().map(|(_, shown)| format!("{shown} different")).collect();
    assert_eq!(statuses(&sandbox.diff("old new --junit out.xml -o diffs", 1)), expected);
    assert!(names.iter().all(|(name, _)| sandbox.path("diffs").join(name).exists()));

    let cases =
        elements(&sandbox.read("out.xml"), "name").into_iter().filter(|(tag, _)| tag == "testcase");
    let printable =
        names.iter().map(|(_, shown)| shown.replace('\n', "\\n").replace('\u{1b}', "\\u{1b}"));
    assert!(cases.map(|(_, name)| name.unwrap()).eq(printable));
    assert_eq!(sandbox.prints("diff old new", 1).lines().count(), names.len() + 1);
}
