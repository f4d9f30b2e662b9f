//! What the Python package takes from the command line: all of it as a script, and the verdicts of `diff`.

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::Command;
use std::sync::OnceLock;

use anyhow::{Result, anyhow};
use clap::Parser;
use radixel::Desc;
use radixel::diff::Workspace;
use radixel_io::Values;

use crate::diff::comparer::Comparer;
use crate::diff::entry::Entry;
use crate::diff::{gates, ignoring, source};
use crate::engine::{self, Engine};
use crate::frame::{FileKind, Frame, Origin};

static INTERPRETER: OnceLock<OsString> = OnceLock::new();

/// The command line, within a process of the Python at `interpreter`.
pub fn main(interpreter: OsString, words: Vec<OsString>) -> u8 {
    INTERPRETER.get_or_init(|| interpreter);
    crate::main(words)
}

/// What starts this command line again.
pub(crate) fn own_command() -> Result<Command> {
    let Some(interpreter) = INTERPRETER.get() else {
        return Ok(Command::new(std::env::current_exe()?));
    };
    let mut python = Command::new(interpreter);
    // `-m` would run a `radixel.py` of the working folder.
    python.args(["-c", "import sys; sys.path[:] = filter(None, sys.path); from radixel.__main__ import main; sys.exit(main())"]);
    Ok(python)
}

/// One side of a comparison.
pub enum Picture {
    File(PathBuf),
    /// Grey or RGB, and perhaps alpha.
    Array(Desc, Values),
}

#[derive(Parser)]
#[command(no_binary_name = true)]
struct DiffOptions {
    #[command(flatten)]
    gates: gates::Options,
    #[command(flatten)]
    ignoring: ignoring::Options,
    #[arg(long)]
    ignore_profiles: bool,
    #[command(flatten)]
    engine: engine::Options,
}

impl Picture {
    fn into_frame(self) -> Result<Frame> {
        match self {
            Self::File(path) => source::frame_of(&path, 0),
            Self::Array(desc, values) => {
                Ok(Frame::new(desc, values, Origin::of(FileKind::Picture)))
            }
        }
    }
}

/// The pair's entry in the JSON of `radixel diff` with these `options`. A `mask` stands for `--mask`.
pub fn diff(pair: [Picture; 2], mask: Option<Picture>, options: &[String]) -> Result<String> {
    let options = DiffOptions::try_parse_from(options).map_err(|error| {
        anyhow!(
            "{}",
            error.to_string().trim_start_matches("error: ").lines().next().unwrap_or_default()
        )
    })?;
    options.gates.note_idle(&options.gates);
    let gates = options.gates.gates();
    let metrics: Vec<_> = gates.iter().map(|gate| gate.metric).collect();
    let comparer = Comparer {
        metrics: &metrics,
        heeds_profiles: !options.ignore_profiles,
        engine: &Engine::new(&options.engine, 1)?,
    };
    let (ignored, workspace) = (
        options.ignoring.with_mask(mask.map(Picture::into_frame).transpose()?),
        &mut Workspace::default(),
    );
    let (shape, outcome) = match pair {
        [Picture::File(baseline), Picture::File(test)] => {
            comparer.compare([&baseline, &test], &ignored, workspace, None)?
        }
        [baseline, test] => comparer.compare_frames(
            [baseline.into_frame()?, test.into_frame()?],
            &ignored,
            workspace,
            None,
        )?,
    };
    Ok(serde_json::to_string(&Entry::judged(String::new(), shape, &outcome, &gates))?)
}
