//! Pairing inputs with outputs, and working through them.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use crate::engine::{self, Engine};
use crate::files::{self, Format, ReadOptions, Reading};
use crate::pipeline::{self, Job, Task};
use crate::{console, parallel};

#[derive(clap::Args)]
pub(crate) struct Files {
    /// Pictures, .npy arrays, raw frames or folders of them; - is standard input
    #[arg(required = true, value_name = "IN")]
    inputs: Vec<PathBuf>,
    /// The output file, or FOLDER/ for a batch; - is standard output
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// The format of a batch's outputs, or of standard output, such as npy
    #[arg(long)]
    ext: Option<String>,
    #[command(flatten)]
    read: ReadOptions,
}

/// A command's own options, and its files.
#[derive(clap::Args)]
#[group(skip)]
pub(crate) struct OnFiles<Options: clap::Args> {
    #[command(flatten)]
    pub(crate) options: Options,
    #[command(flatten)]
    pub(crate) files: Files,
}

impl Files {
    pub(crate) fn writes_standard_output(&self) -> bool {
        files::is_standard_stream(&self.output) || self.output.starts_with("/dev")
    }
}

pub(crate) fn run(job: &impl Job, files: &Files, options: &engine::Options) -> Result<()> {
    let extension = files.ext.as_deref().map(|extension| extension.trim_start_matches('.'));
    let format = extension.map(Format::named).transpose().context("--ext")?;
    let reading = files.read.settle(job.raw_format())?;
    if files::names_folder(&files.output) {
        return run_batch(job, files, &reading, extension, options);
    }
    let output = &files.output;
    let input = match &files.inputs[..] {
        [input] if !input.is_dir() => input,
        inputs => {
            match inputs.iter().find(|input| !input.exists() && !files::is_standard_stream(input)) {
                Some(stray) => bail!("{}: there is no such file", stray.display()),
                None => bail!(
                    "several inputs need a folder to go to: end `-o {}` with /",
                    output.display()
                ),
            }
        }
    };
    let format = match (format, Format::of(output)) {
        (Some(asked), Ok(named)) if asked != named => {
            bail!("{}: --ext names another format", output.display())
        }
        (Some(asked), _) => asked,
        (None, _) if reading.is_raw() && output.extension().is_none() => Format::Raw,
        (None, named) => named?,
    };
    pipeline::run(job, &Task { input, output, format }, &reading, &Engine::new(options, 1)?)
}

fn run_batch(
    job: &impl Job,
    files: &Files,
    reading: &Reading,
    extension: Option<&str>,
    options: &engine::Options,
) -> Result<()> {
    let pairs =
        pair_up(expand_folders(&files.inputs)?, job.other_inputs(), &files.output, extension)?;
    let engine = Engine::new(options, pairs.len())?;
    fs::create_dir_all(&files.output).with_context(|| files.output.display().to_string())?;

    let outcomes = parallel::each(&pairs, parallel::threads().max(2), |_, (input, output), ()| {
        // Raw frames have no usual extension, so whichever they came with stays raw.
        let format = if reading.is_raw() {
            Format::of(output).or(Ok(Format::Raw))
        } else {
            Format::of(output)
        };
        let task = format.map(|format| Task { input, output, format });
        task.and_then(|task| pipeline::run(job, &task, reading, &engine))
            .map_err(|error| console::error(&error))
    });
    let failures = outcomes.into_iter().filter(Result::is_err).count();
    ensure!(failures == 0, "{failures} of {} files failed", pairs.len());
    Ok(())
}

/// A folder stands for the files directly in it, hidden ones apart.
fn expand_folders(inputs: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let mut expanded = Vec::new();
    for input in inputs {
        if !input.is_dir() {
            expanded.push(input.clone());
            continue;
        }
        let list = || {
            fs::read_dir(input)?.map(|entry| Ok(entry?.path())).collect::<std::io::Result<Vec<_>>>()
        };
        let mut paths = list().with_context(|| input.display().to_string())?;
        let is_hidden = |path: &Path| {
            path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
        };
        paths.retain(|path| !path.is_dir() && !is_hidden(path));
        ensure!(!paths.is_empty(), "{}: the folder holds no files", input.display());
        paths.sort();
        expanded.extend(paths);
    }
    Ok(expanded)
}

/// Each input with its output, unless an output would replace another or an input.
fn pair_up(
    inputs: Vec<PathBuf>,
    others: &[PathBuf],
    folder: &Path,
    extension: Option<&str>,
) -> Result<Vec<(PathBuf, PathBuf)>> {
    let real_inputs: HashSet<_> =
        inputs.iter().chain(others).filter_map(|input| input.canonicalize().ok()).collect();
    let mut sources = HashMap::new();
    let mut pairs = Vec::new();
    for input in inputs {
        let name = input.file_name().filter(|_| !files::is_standard_stream(&input));
        let mut output = folder
            .join(name.with_context(|| format!("{}: a batch needs file names", input.display()))?);
        if let Some(extension) = extension {
            output.set_extension(extension);
        }
        // Windows and macOS take names that differ in case for one file.
        let key = if cfg!(target_os = "linux") {
            output.clone().into()
        } else {
            output.as_os_str().to_ascii_lowercase()
        };
        if let Some(other) = sources.insert(key, input.clone()) {
            bail!(
                "{} and {} would both be written to {}",
                other.display(),
                input.display(),
                output.display()
            );
        }
        if output.canonicalize().is_ok_and(|real| real_inputs.contains(&real)) {
            bail!(
                "{} is an input, and would be overwritten: choose another folder or --ext",
                output.display()
            );
        }
        pairs.push((input, output));
    }
    Ok(pairs)
}
