//! Measuring schedules, keeping them, and using them again.

use std::fs;
use std::time::Duration;

use radixel::{Context, ContextOptions, Dft, Flip, Tuning};
use radixel_tests::back_ends::opencl;
use radixel_tests::dft::{Case, Type};

/// Never write it again: it stands for the files that users have stored.
const FORMAT_1: &str = include_str!("../data/tuning-format-1.json");

#[test]
fn data_of_format_1_opens_whole() {
    let tuning = Tuning::from_json(FORMAT_1).unwrap();
    let passes = |json: &str| json.parse::<serde_json::Value>().unwrap()["passes"].take();
    assert_eq!(passes(&tuning.to_json()), passes(FORMAT_1));
}

#[test]
fn winners_are_kept_and_used_and_bad_data_is_not_lost() {
    let Some(device) = opencl().and_then(|cx| cx.device()) else { return };
    let folder = tempfile::tempdir().unwrap();
    let options = ContextOptions::default().cache_folder(Some(folder.path().into())).cache_bytes(0);
    let open = || Context::open_with(device, options.clone()).unwrap();
    let case = Case::new(Type::Forward, 8, 1);
    let tune = |cx: &Context| cx.tune(Dft::forward(), [case.input()], Duration::ZERO);

    let cx = open();
    let report = tune(&cx).unwrap();
    assert_eq!((report.tried, report.rejected), (1, 0));
    assert_eq!(cx.tuning().unwrap().passes().len(), 1);
    assert_eq!(open().tuning().unwrap(), cx.tuning().unwrap());

    // Which schedule won is up to the clock, so one that would never be estimated takes its place.
    let files =
        fs::read_dir(folder.path().join("tuning")).unwrap().map(|file| file.unwrap().path());
    let path = { files }.find(|path| path.extension().unwrap() == "json").unwrap();
    let mut json: serde_json::Value = fs::read_to_string(&path).unwrap().parse().unwrap();
    json["passes"][0]["schedule"] =
        serde_json::json!({"radices": [2, 2, 2], "items": 1, "lines": 1});
    fs::write(&path, json.to_string()).unwrap();
    let cx = open();
    case.check(&cx);
    let opencl = cx.opencl().unwrap();
    let tuned = radixel::Graph::from(Dft::forward()).plan_tuned(
        &[case.input()],
        opencl.target(),
        &cx.tuning().unwrap(),
    );
    let tuned = tuned.unwrap();
    assert!(tuned.sources().all(|(_, source)| source.contains("fft_radix2_B4(v")));
    let builds = opencl.builds();
    // SAFETY: the plan comes unaltered from `radixel-codegen`.
    unsafe { opencl.load(&tuned) }.unwrap();
    assert_eq!(opencl.builds(), builds, "the context compiled another schedule");

    fs::write(&path, r#"{"format": 9}"#).unwrap();
    let cx = open();
    case.check(&cx);
    assert!(tune(&cx).unwrap_err().to_string().contains("format 9"));
    assert_eq!(fs::read_to_string(&path).unwrap(), r#"{"format": 9}"#);
    cx.clear_tuning().unwrap();
    assert!(!path.exists() && cx.tuning().is_ok());

    let no_fft = cx.tune(Flip::both(), [case.input()], Duration::ZERO).unwrap_err();
    assert!(no_fft.to_string().contains("no FFT"));
    assert!(tune(&Context::native()).unwrap_err().to_string().contains("native"));
}
