//! `cargo xtask other-drivers`: OpenCL implementations that are unpacked under `target/`, out of the system's sight.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;
use xtask::{built, execute, output_of, workspace_root};

use crate::{drivers, test};

const LIBRARIES: &str = "usr/lib/x86_64-linux-gnu";

/// Why rusticl 22.3 cannot pass some tests, and parts of their names.
const BEYOND_RUSTICL_22: [(&str, &[&str]); 3] = [
    (
        "it allows a kernel only groups of 32, which is too few for a plan with a fixed target",
        &[
            "portable_target",
            "long_lines_take_several_launches",
            "every_load_and_store_works_across_launches",
            "a_program_is_saved_while_another_context_runs_it",
            "a_file_of_format_1_loads_and_runs",
        ],
    ),
    ("it aborts on a damaged binary", &["binaries_spare_the_build"]),
    ("it has no out-of-order queues", &["what_cannot_be_shared_is_refused"]),
];

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// [default: all]
    drivers: Vec<Driver>,
    /// Run `radixel devices --check`, which is one case of each family, in place of the suite
    #[arg(long)]
    families: bool,
    /// Run only the tests whose names hold one of these
    #[arg(last = true)]
    filters: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
enum Driver {
    /// Intel's runtime, from conda-forge. It needs micromamba
    Intel,
    /// Mesa's rusticl on llvmpipe, from Debian 12. It needs that system
    Rusticl22,
    /// The same from Debian 13, with that system's C library
    Rusticl25,
}

pub(crate) fn run(arguments: &Arguments) -> Result<()> {
    let program =
        if arguments.families { built("bin", "radixel")?.get_program().into() } else { suite()? };
    let drivers =
        if arguments.drivers.is_empty() { Driver::value_variants() } else { &arguments.drivers };
    let mut failed = Vec::new();
    for &driver in drivers {
        let folder = workspace_root().join(format!("target/drivers/{driver:?}").to_lowercase());
        driver.fetch_once(&folder)?;
        let program = driver.adapted(&program, &folder)?;
        let skipped = if arguments.families { Vec::new() } else { driver.announce_skipped() };
        let command = || {
            let mut command = Command::new(&program);
            command.args(skipped.iter().flat_map(|name| ["--skip", name]));
            command.envs(test::VARIABLES).envs([("RUSTICL_ENABLE", "llvmpipe"), ("LP_CL", "1")]);
            command
                .env("OCL_ICD_VENDORS", folder.join("etc/OpenCL/vendors"))
                .env_remove("OCL_ICD_FILENAMES");
            command
        };
        let outcome = match arguments.families {
            true => execute(command().args(["devices", "--check"])),
            false => test::in_shares(command, &arguments.filters, true),
        };
        failed.extend(outcome.err().map(|error| format!("{driver:?}: {error}")));
    }
    ensure!(failed.is_empty(), "{}", failed.join("; "));
    Ok(())
}

/// The conformance suite's program.
fn suite() -> Result<PathBuf> {
    let mut build = test::build(&["--test", "suite", "--message-format=json-render-diagnostics"]);
    let messages = output_of(build.stderr(Stdio::inherit()))?;
    let paths =
        messages.split(r#""executable":""#).skip(1).filter_map(|rest| rest.split('"').next());
    paths
        .into_iter()
        .find(|path| path.contains("/suite-"))
        .map(PathBuf::from)
        .context("Cargo named no suite")
}

impl Driver {
    /// Says which tests the driver cannot pass, and returns parts of their names.
    fn announce_skipped(self) -> Vec<&'static str> {
        let limits: &[_] = if self == Self::Rusticl22 { &BEYOND_RUSTICL_22 } else { &[] };
        for (reason, names) in limits {
            eprintln!("skipped {} on {self:?}: {reason}", names.join(", "));
        }
        limits.iter().flat_map(|(_, names)| *names).copied().collect()
    }

    fn fetch_once(self, folder: &Path) -> Result<()> {
        let mark = folder.join("fetched");
        if mark.exists() {
            return Ok(());
        }
        if folder.exists() {
            fs::remove_dir_all(folder)?;
        }
        match self {
            Self::Intel => {
                let words = [
                    "create",
                    "--quiet",
                    "--yes",
                    "--channel=conda-forge",
                    "intel-opencl-rt=2026.2",
                    "--prefix",
                ];
                execute(Command::new("micromamba").args(words).arg(folder))?;
            }
            Self::Rusticl22 => unpack_mesa(folder, "bookworm", &["download", "mesa-opencl-icd"])?,
            Self::Rusticl25 => {
                let words = [
                    "install",
                    "--yes",
                    "--download-only",
                    "--no-install-recommends",
                    "mesa-opencl-icd",
                ];
                unpack_mesa(folder, "trixie", &words)?;
                // Mesa looks for clang's headers beside this library.
                let [from, to] = [LIBRARIES, "usr/lib/llvm-19/lib"]
                    .map(|place| folder.join(place).join("libclang-cpp.so.19.1"));
                fs::rename(&from, &to)?;
                execute(Command::new("ln").arg("-s").args([to, from]))?;
            }
        }
        Ok(fs::write(mark, "")?)
    }

    /// `program`, or a copy of it that runs on the driver's C library.
    fn adapted(self, program: &Path, folder: &Path) -> Result<PathBuf> {
        if self != Self::Rusticl25 {
            return Ok(program.into());
        }
        let (libraries, copy) = (folder.join(LIBRARIES), folder.join("program"));
        let mut patchelf = Command::new("patchelf");
        patchelf.arg("--set-interpreter").arg(libraries.join("ld-linux-x86-64.so.2"));
        execute(
            patchelf
                .args(["--force-rpath", "--set-rpath"])
                .arg(libraries)
                .arg("--output")
                .arg(&copy)
                .arg(program),
        )?;
        Ok(copy)
    }
}

/// Unpacks what `apt-get` fetches for these `words` from a `release` of Debian, on the system's own mirror.
fn unpack_mesa(folder: &Path, release: &str, words: &[&str]) -> Result<()> {
    // Mesa reads libclc from the system, whichever release it is from.
    drivers::install_packages(&["libclc-15", "libllvmspirvlib15", "patchelf"])?;
    let mirrors = output_of(Command::new("apt-get").args([
        "indextargets",
        "--format=$(REPO_URI)",
        "Label: Debian",
    ]))?;
    let mirror = mirrors.lines().next().context("apt knows no mirror of Debian")?;
    let (state, keyring) = (folder.join("apt"), "/usr/share/keyrings/debian-archive-keyring.gpg");
    ["lists/partial", "partial"]
        .iter()
        .try_for_each(|part| fs::create_dir_all(state.join(part)))?;
    fs::write(
        state.join("sources.list"),
        format!("deb [signed-by={keyring}] {mirror} {release} main\n"),
    )?;
    fs::write(state.join("status"), "")?;
    let places = [
        ("Etc::SourceList", "sources.list"),
        ("Etc::SourceParts", "none"),
        ("State::Lists", "lists"),
        ("State::status", "status"),
        ("Cache", "."),
        ("Cache::Archives", "."),
    ];
    for words in [&["update"], words] {
        let options =
            places.map(|(name, place)| format!("-oDir::{name}={}", state.join(place).display()));
        execute(
            Command::new("apt-get").current_dir(&state).arg("--quiet").args(options).args(words),
        )?;
    }
    for entry in fs::read_dir(&state)? {
        let package = entry?.path();
        if package.extension().is_some_and(|extension| extension == "deb") {
            output_of(Command::new("dpkg").arg("--extract").arg(package).arg(folder))?;
        }
    }
    // The package also lists Clover, which has only OpenCL 1.1.
    let vendors = folder.join("etc/OpenCL/vendors");
    fs::remove_file(vendors.join("mesa.icd"))?;
    let library = folder.join(LIBRARIES).join("libRusticlOpenCL.so.1");
    Ok(fs::write(vendors.join("rusticl.icd"), library.as_os_str().as_encoded_bytes())?)
}
