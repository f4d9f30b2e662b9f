//! Tuning every pass of the chosen cases, and keeping the winners in a table.
//!
//! Building takes far longer than timing, and drivers build one program at a time. So each pass is
//! tuned by a process of its own, and they take [`Turns`](crate::turns::Turns) at timing.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Mutex;
use std::{env, fs, thread};

use anyhow::{Context, Result, ensure};
use radixel_codegen::dft::Tuned;
use radixel_plan::Target;

use crate::Selection;
use crate::problem::Problem;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    #[command(flatten)]
    selection: Selection,
    /// The table to merge the winners into, such as crates/radixel-codegen/tuned/nvidia-sm90.json
    #[arg(long)]
    table: PathBuf,
    /// How many shapes of kernel to start each search from; 0 keeps the table's and retunes the hints
    #[arg(long, default_value_t = 16)]
    shapes: usize,
}

pub(crate) fn run(arguments: &Arguments) -> Result<()> {
    let table = read_table(&arguments.table)?;
    let (table, passes) =
        (Mutex::new(table), Mutex::new(distinct_passes(&arguments.selection)?.into_iter()));
    let turns = tempfile::tempdir()?;
    let next_pass = || passes.lock().expect("no holder panics").next();
    let worker = || {
        for (problem, pass) in std::iter::from_fn(next_pass) {
            let merged = tune_in_child(arguments, problem, pass, turns.path()).and_then(|winner| {
                merge(&mut table.lock().expect("no holder panics"), winner, &arguments.table)
            });
            if let Err(error) = merged {
                eprintln!("{problem}, pass {pass}: {error:#}");
            }
        }
    };
    let workers = thread::available_parallelism()?.get();
    thread::scope(|scope| (0..workers).for_each(|_| _ = scope.spawn(worker)));
    Ok(())
}

pub(crate) fn read_table(path: &Path) -> Result<Vec<Tuned>> {
    match fs::read_to_string(path) {
        Err(error) if error.kind() == std::io::ErrorKind::NotFound => Ok(Vec::new()),
        text => serde_json::from_str(&text?).context("the table is malformed"),
    }
}

/// Each pass that would have a table entry of its own, with the first case that has it.
fn distinct_passes(selection: &Selection) -> Result<Vec<(Problem, usize)>> {
    let (mut seen, mut distinct) = (Vec::<Tuned>::new(), Vec::new());
    for problem in selection.problems()? {
        for (index, (pass, schedule)) in
            problem.passes(&Target::nvidia_sm90())?.into_iter().enumerate()
        {
            let entry = Tuned::new(&pass, schedule);
            if !seen.iter().any(|other| other.same_pass(&entry)) {
                seen.push(entry);
                distinct.push((problem, index));
            }
        }
    }
    Ok(distinct)
}

fn tune_in_child(
    arguments: &Arguments,
    problem: Problem,
    pass: usize,
    turns: &Path,
) -> Result<Tuned> {
    let output = Command::new(env::current_exe()?)
        .args(["tune-pass", &problem.to_string(), "--device", &arguments.selection.device])
        .args(["--pass", &pass.to_string(), "--shapes", &arguments.shapes.to_string(), "--turns"])
        .args([turns, Path::new("--table"), &arguments.table])
        .env("RAYON_NUM_THREADS", "1")
        .stderr(Stdio::inherit())
        .output()?;
    ensure!(output.status.success(), "the search ended with {}", output.status);
    Ok(serde_json::from_slice(&output.stdout)?)
}

/// The file has one entry a line, in a fixed order, so that a retuning makes a readable diff.
fn merge(table: &mut Vec<Tuned>, winner: Tuned, path: &Path) -> Result<()> {
    table.retain(|entry| !entry.same_pass(&winner));
    table.push(winner);
    table.sort_by_key(|entry| {
        (entry.axis, entry.length, entry.load, entry.store, entry.lines, entry.leg)
    });
    let lines = table.iter().map(serde_json::to_string).collect::<Result<Vec<_>, _>>()?;
    // Other searches read the table meanwhile, and must not see half of it.
    let draft = path.with_extension("draft");
    fs::write(&draft, format!("[\n{}\n]\n", lines.join(",\n")))?;
    Ok(fs::rename(draft, path)?)
}
