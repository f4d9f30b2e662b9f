//! Installing an OpenCL driver for the processor, a checker for kernels, a browser and ffmpeg.

use std::process::Command;

use anyhow::Result;

use crate::execute;

const PACKAGES: [&str; 5] =
    ["ocl-icd-libopencl1", "pocl-opencl-icd", "oclgrind", "chromium", "ffmpeg"];

/// Returns whether the packages are now there. Without apt it only says what to install.
pub(crate) fn install() -> Result<bool> {
    if output_of("apt-get", &["--version"]).is_none() {
        eprintln!(
            "There is no apt here. Unless you have them already, install an OpenCL loader and a \
             driver (your GPU's, or PoCL: portablecl.org), for the race checks Oclgrind, and for the \
             report's page Chromium. One test pipes from ffmpeg."
        );
        return Ok(false);
    }
    if !PACKAGES.into_iter().all(is_installed) {
        execute(apt_get().arg("update"))?;
        execute(apt_get().args(["install", "--yes", "--no-install-recommends"]).args(PACKAGES))?;
    }
    Ok(true)
}

fn is_installed(package: &str) -> bool {
    let status = output_of("dpkg-query", &["--show", "--showformat=${db:Status-Status}", package]);
    status.as_deref() == Some("installed")
}

fn apt_get() -> Command {
    let is_root = output_of("id", &["-u"]).as_deref() == Some("0");
    let mut command = Command::new(if is_root { "env" } else { "sudo" });
    command.args(["DEBIAN_FRONTEND=noninteractive", "apt-get", "--quiet"]);
    command
}

fn output_of(program: &str, arguments: &[&str]) -> Option<String> {
    let output = Command::new(program).args(arguments).output().ok()?;
    output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim().to_owned())
}
