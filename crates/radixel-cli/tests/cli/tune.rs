//! `radixel tune`.

use radixel::Tuning;

use crate::sandbox::{Sandbox, expect_status, has_opencl};

#[test]
fn winners_are_stored_exported_and_cleared() {
    let sandbox = Sandbox::new();
    sandbox.fails("tune --device native", &["native"]);
    if !has_opencl() {
        return;
    }
    let tune = |out: &str, status| {
        let mut command = sandbox.command("tune dft --device opencl --seconds 0 --input");
        expect_status(command.args(["8 cf32", "--out", out]).output().unwrap(), status)
    };
    sandbox.write("notes.txt", "mine");
    assert!(tune("notes.txt", 2).contains("notes.txt") && sandbox.read("notes.txt") == b"mine");
    let said = tune("winners.json", 0);
    assert!(said.contains("1 schedules tried, 0 rejected"), "{said}");
    let json = String::from_utf8(sandbox.read("winners.json")).unwrap();
    assert_eq!(Tuning::from_json(&json).unwrap().passes().len(), 1);

    let (entry, _) = json.split_once(r#""schedule""#).unwrap();
    sandbox.write(
        "winners.json",
        format!(r#"{entry}"schedule":{{"radices":[2,2,2],"items":1,"lines":1}}}}]}}"#),
    );
    assert!(
        sandbox.prints("gen-kernels --size 8 --tuning winners.json", 0).contains("fft_radix2_B4(v")
    );

    let stored = format!("cache/tuning/{}", sandbox.list("cache/tuning")[0]);
    assert_eq!(sandbox.read(&stored), json.as_bytes());
    sandbox.write(&stored, "{");
    assert!(sandbox.run("devices --device opencl").contains("radixel tune --clear"));
    sandbox.run("tune --clear --device opencl");
    assert!(!sandbox.path(&stored).exists());
}
