//! `radixel devices`, and the options that every command has.

use serde_json::Value;

use crate::sandbox::{Sandbox, expect_status, has_opencl, has_pocl, skip};

const NO_LIBRARY: (&str, &str) = ("RADIXEL_OPENCL_LIBRARY", "no-such-library");

#[test]
fn exactly_one_back_end_is_the_default() {
    let output = Sandbox::new().command("devices --json").output().unwrap();
    let listing: Value = serde_json::from_slice(&output.stdout).unwrap();
    let devices = listing["devices"].as_array().unwrap();
    assert_eq!(devices.iter().filter(|device| device["default"] == true).count(), 1);
    assert_eq!(devices.last().unwrap()["name"], "native");
}

#[test]
fn without_opencl_auto_works_and_a_named_device_does_not() {
    let sandbox = Sandbox::new();
    let run = |arguments| sandbox.command(arguments).envs([NO_LIBRARY]).output().unwrap();
    let listing = String::from_utf8(run("devices").stdout).unwrap();
    assert!(listing.contains("(default)") && listing.contains("pocl-opencl-icd"), "{listing}");
    assert!(expect_status(run("spectrum PHOTO -o out.png -v"), 0).contains("running on native: "));
    let said = expect_status(run("spectrum PHOTO -o x.png --device gpu"), 2);
    assert!(said.contains("no-such-library cannot be loaded: "), "{said}");
    assert!(!cfg!(target_os = "linux") || said.contains("No such file"), "{said}");
    assert_eq!(sandbox.list("."), ["out.png"]);
}

#[test]
fn the_flag_outranks_the_variable() {
    let sandbox = Sandbox::new();
    let run =
        |arguments| sandbox.command(arguments).env("RADIXEL_DEVICE", "abacus").output().unwrap();
    assert!(
        expect_status(run("spectrum PHOTO -o out.png"), 2).contains("no device matches `abacus`")
    );
    expect_status(run("--device native spectrum PHOTO -o out.png"), 0);
}

#[test]
fn a_device_answers_to_its_index_and_to_part_of_its_name() {
    if !has_opencl() {
        return;
    }
    let sandbox = Sandbox::new();
    let part: String = radixel::Device::all()[0].name().to_uppercase().chars().skip(1).collect();
    for wanted in ["0", &part] {
        let output =
            sandbox.command("devices --json").arg(format!("--device={wanted}")).output().unwrap();
        let listing: Value = serde_json::from_slice(&output.stdout).unwrap();
        assert_eq!(listing["devices"][0]["default"], true, "{wanted}");
    }
}

#[test]
fn a_named_device_refuses_what_it_cannot_do() {
    if !has_pocl() {
        return;
    }
    let sandbox = Sandbox::new();
    sandbox.write("a.png", crate::pictures::dotted(2, 2, 0));
    sandbox.write("b.png", crate::pictures::dotted(2, 2, 1));
    let mut command = sandbox.command("diff a.png b.png --device portable");
    let said = expect_status(command.env("POCL_MAX_WORK_GROUP_SIZE", "16").output().unwrap(), 2);
    assert!(said.contains("groups of 32") && said.contains("--device native"), "{said}");
}

#[test]
fn time_prints_one_line() {
    let sandbox = Sandbox::new();
    sandbox.write_npy("in.npy", "<f4", &[3, 2, 2], &[1.0_f32; 12]);
    let line = sandbox.run("dft in.npy -o out.npy --stack --time");
    let without_numbers: String = line.chars().filter(|c| !c.is_ascii_digit()).collect();
    assert_eq!(without_numbers, "device=\"native\" plan_us= upload_us= run_us= download_us=\n");
    assert_eq!(sandbox.read_npy::<f32>("out.npy").1, [4.0, 0.0, 0.0, 0.0].repeat(3));
}

#[test]
fn every_shell_gets_completions_and_bash_can_use_them() {
    let sandbox = Sandbox::new();
    for shell in ["zsh", "fish", "elvish", "powershell", "bash"] {
        let script = sandbox.prints(&format!("completions {shell}"), 0);
        assert!(script.contains("gen-kernels") && script.contains("half-spectrum"), "{shell}");
        sandbox.write("script", script);
    }
    let typed = "source ./script; COMP_WORDS=(radixel dft --inv); COMP_CWORD=2; _radixel radixel --inv dft; echo $COMPREPLY";
    match std::process::Command::new("bash")
        .args(["-c", typed])
        .current_dir(sandbox.path("."))
        .output()
    {
        Ok(output) => assert_eq!(output.stdout, b"--inverse\n"),
        Err(_) => skip("there is no bash", "RADIXEL_REQUIRE_BASH"),
    }
}
