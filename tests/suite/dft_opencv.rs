//! Layouts and flags, against results recorded from OpenCV by `opencv/record_dft.py`.

use radixel::Context;
use radixel_tests::dft::{Case, Type, relative_error};
use radixel_tests::on_both_back_ends;
use serde::Deserialize;

on_both_back_ends!(results_are_opencvs);

#[derive(Deserialize)]
struct Recording {
    cases: Vec<Recorded>,
}

#[derive(Deserialize)]
struct Recorded {
    kind: String,
    width: usize,
    height: usize,
    rows: bool,
    scale: bool,
    nonzero_rows: usize,
    input: Vec<f64>,
    output: Vec<f64>,
}

fn recorded() -> Vec<(Case, Recorded)> {
    let recording: Recording =
        serde_json::from_str(include_str!("../data/opencv-dft.json")).unwrap();
    assert!(!recording.cases.is_empty());
    let with_case = |recorded: Recorded| {
        let Recorded { width, height, rows, scale, nonzero_rows, .. } = recorded;
        let kind = Type::ALL.into_iter().find(|kind| format!("{kind:?}") == recorded.kind).unwrap();
        (Case { rows, scale, nonzero_rows, ..Case::new(kind, width, height) }, recorded)
    };
    recording.cases.into_iter().map(with_case).collect()
}

fn results_are_opencvs(cx: &Context) {
    for (case, recorded) in recorded() {
        case.check_against(cx, &recorded.input, &recorded.output);
    }
}

#[test]
fn the_reference_agrees_with_opencv() {
    for (case, recorded) in recorded() {
        let error = relative_error(&case.expected(&recorded.input), &recorded.output);
        assert!(error < 1e-9, "{error} in {case:?}");
    }
}
