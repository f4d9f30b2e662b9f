//! Pairing inputs with outputs, and working through them.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::{fs, thread};

use anyhow::{Context, Result, bail, ensure};
use radixel_io::Format;
use rayon::prelude::*;

use crate::console;
use crate::engine::{self, Engine};
use crate::files::{self, Output, ReadOptions, Reading, WriteOptions};
use crate::job::Job;
use crate::one_file;

/// Each file in progress holds a few frames, so memory bounds this more than cores do.
const MAX_FILES_AT_ONCE: usize = 8;

#[derive(clap::Args)]
pub(crate) struct Files {
    /// Pictures, stacks, videos, .npy arrays, raw frames or folders of them; - is standard input
    #[arg(required = true, value_name = "IN")]
    inputs: Vec<PathBuf>,
    /// The output file, f%03d.png for one each frame, or FOLDER/ for a batch; - is standard output
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// The format of a batch's outputs, or of standard output, such as npy
    #[arg(long)]
    ext: Option<String>,
    #[command(flatten)]
    write: WriteOptions,
    #[command(flatten)]
    read: ReadOptions,
}

impl Files {
    pub(crate) fn writes_standard_output(&self) -> bool {
        files::is_standard_stream(&self.output) || self.output.starts_with("/dev")
    }
}

pub(crate) fn run(job: &dyn Job, files: &Files, options: &engine::Options) -> Result<()> {
    let extension = files.ext.as_deref().map(|extension| extension.trim_start_matches('.'));
    let format = extension.map(Format::from_extension).transpose().context("--ext")?;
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
    let format = match (format, files::format_of(output)) {
        (Some(asked), Ok(named)) if asked != named => {
            bail!("{}: --ext names another format", output.display())
        }
        (Some(asked), _) => asked,
        (None, _) if reading.is_raw() && output.extension().is_none() => Format::Raw,
        (None, Err(error)) if output.extension().is_none() => bail!("{error}, or --ext"),
        (None, named) => named?,
    };
    let engine = Engine::new(options, 1)?;
    // A bad output is reported before anything waits on a pipe.
    let inputs = files.inputs.iter().chain(job.other_inputs());
    let output = Output::named(output, format, &files.write, reading.first_frame(), inputs)?;
    one_file::run(job, input, output, &reading, &engine)
}

fn run_batch(
    job: &dyn Job,
    files: &Files,
    reading: &Reading,
    extension: Option<&str>,
    options: &engine::Options,
) -> Result<()> {
    let pairs =
        pair_up(expand_folders(&files.inputs)?, job.other_inputs(), &files.output, extension)?;
    let engine = Engine::new(options, pairs.len())?;
    fs::create_dir_all(&files.output).with_context(|| files.output.display().to_string())?;

    let outcomes = map_files(&pairs, None, |_, (input, output), ()| {
        // Raw frames have no usual extension, so whichever they came with stays raw.
        let format = files::format_of(output)
            .or_else(|error| reading.is_raw().then_some(Format::Raw).ok_or(error));
        let output = format.and_then(|format| Output::file(output, format, &files.write));
        output
            .and_then(|output| one_file::run(job, input, output, reading, &engine))
            .map_err(|error| console::error(&error))
    })?;
    let failures = outcomes.into_iter().filter(Result::is_err).count();
    ensure!(failures == 0, "{failures} of {} files failed", pairs.len());
    Ok(())
}

/// What `work` makes of each item, in order, under a progress bar. It is given the item's index, and a state
/// that is kept from one item to another.
pub(crate) fn map_files<T: Sync, State: Default, R: Send>(
    items: &[T],
    threads: Option<usize>,
    work: impl Fn(usize, &T, &mut State) -> R + Sync,
) -> Result<Vec<R>> {
    // Native operations run on the same threads, so a few files may have every core.
    let cores = thread::available_parallelism().map_or(1, usize::from).max(2);
    let usual = if items.len() > MAX_FILES_AT_ONCE { cores.min(MAX_FILES_AT_ONCE) } else { cores };
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.unwrap_or(usual)).build();
    let progress = console::progress_bar(items.len(), "files");
    // Unlike `par_iter`, a bridge starts no second item on a thread that waits within its first.
    let results =
        items.iter().enumerate().par_bridge().map_init(State::default, |state, (index, item)| {
            let result = work(index, item, state);
            progress.inc(1);
            (index, result)
        });
    let results: BTreeMap<_, _> = pool.context(console::NO_THREAD)?.install(|| results.collect());
    progress.finish_and_clear();
    Ok(results.into_values().collect())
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
