//! Installing an OpenCL driver for the processor, its headers, a checker for kernels, two browsers, ffmpeg and Python.

use std::process::Command;

use anyhow::Result;
use xtask::{execute, output_of};

const PACKAGES: [&str; 10] = [
    "ocl-icd-libopencl1",
    "pocl-opencl-icd",
    "opencl-c-headers",
    "g++",
    "oclgrind",
    "chromium",
    "chromium-driver",
    "firefox-esr",
    "ffmpeg",
    "python3-venv",
];

/// Returns whether the packages are now there. Without apt it only says what to install.
pub(crate) fn install() -> Result<bool> {
    if answer_of("apt-get", &["--version"]).is_none() {
        eprintln!(
            "There is no apt here. Unless you have them already, install an OpenCL loader and a \
             driver (your GPU's, or PoCL: portablecl.org), for the race checks Oclgrind, and for the \
             report's page Chromium with its driver, and Firefox. One test pipes from ffmpeg, and \
             those of the C export need the OpenCL headers and a C++ compiler."
        );
        return Ok(false);
    }
    install_packages(&PACKAGES).map(|()| true)
}

pub(crate) fn install_packages(packages: &[&str]) -> Result<()> {
    if !packages.iter().all(|package| is_installed(package)) {
        execute(apt_get().arg("update"))?;
        execute(apt_get().args(["install", "--yes", "--no-install-recommends"]).args(packages))?;
    }
    Ok(())
}

fn is_installed(package: &str) -> bool {
    let status = answer_of("dpkg-query", &["--show", "--showformat=${db:Status-Status}", package]);
    status.as_deref() == Some("installed")
}

fn apt_get() -> Command {
    let is_root = answer_of("id", &["-u"]).as_deref() == Some("0");
    let mut command = Command::new(if is_root { "env" } else { "sudo" });
    command.args(["DEBIAN_FRONTEND=noninteractive", "apt-get", "--quiet"]);
    command
}

fn answer_of(program: &str, arguments: &[&str]) -> Option<String> {
    output_of(Command::new(program).args(arguments)).ok().map(|text| text.trim().to_owned())
}
