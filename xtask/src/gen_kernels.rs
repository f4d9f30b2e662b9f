//! `cargo xtask gen-kernels`.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use clap::ValueEnum;
use clap::builder::PossibleValuesParser;
use radixel_codegen::{Dft, Graph};
use radixel_plan::{Depth, Desc, Plan, Target};

use crate::snapshots;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// Write nothing, and fail if a snapshot is stale, missing or orphaned
    #[arg(long, conflicts_with_all = ["op", "size", "target", "depth", "rows", "out"])]
    check: bool,
    /// The operation [default: dft]
    #[arg(long, requires = "size")]
    op: Option<Op>,
    /// The signal's size: WIDTHxHEIGHT, or one length
    #[arg(long, value_parser = parse_size)]
    size: Option<(usize, usize)>,
    /// The device to generate for [default: portable]
    #[arg(long, requires = "size", value_parser = PossibleValuesParser::new(Target::NAMES))]
    target: Option<String>,
    /// The depth [default: f32]
    #[arg(long, requires = "size", value_parser = ["f32", "f64"])]
    depth: Option<String>,
    /// Transform each row by itself
    #[arg(long, requires = "size")]
    rows: bool,
    /// The folder to write to [default: standard output, or the snapshots' own folder]
    #[arg(long, value_name = "FOLDER")]
    out: Option<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum Op {
    /// Complex to complex, forward
    #[value(alias = "fft")]
    Dft,
    /// Complex to complex, inverse
    #[value(alias = "ifft")]
    Idft,
    /// Real to CCS
    DftCcs,
    /// CCS to real
    IdftCcs,
    /// Real to half spectrum
    DftHalf,
    /// Half spectrum to real
    IdftHalf,
    /// Real to whole spectrum
    DftFull,
    /// Whole spectrum to real
    IdftFull,
}

/// One plan whose sources are wanted.
#[derive(Clone, Copy)]
pub(crate) struct Request<'a> {
    pub(crate) op: Op,
    pub(crate) size: (usize, usize),
    pub(crate) depth: Depth,
    pub(crate) rows: bool,
    pub(crate) target: &'a str,
}

/// Text by relative path.
pub(crate) type Files = BTreeMap<PathBuf, String>;

pub(crate) fn run(arguments: &Arguments) -> Result<()> {
    let files = match arguments.size {
        Some(size) => sources(Request {
            op: arguments.op.unwrap_or(Op::Dft),
            size,
            depth: if arguments.depth.as_deref() == Some("f64") { Depth::F64 } else { Depth::F32 },
            rows: arguments.rows,
            target: arguments.target.as_deref().unwrap_or("portable"),
        })?,
        None if arguments.out.is_some() => snapshots::generate()?,
        None => return snapshots::refresh_or_check(arguments.check),
    };
    for (name, text) in files {
        match &arguments.out {
            Some(folder) => write(&folder.join(name), &text)?,
            None => std::io::Write::write_all(&mut std::io::stdout(), text.as_bytes())?,
        }
    }
    Ok(())
}

pub(crate) fn sources(request: Request<'_>) -> Result<Files> {
    let Request { op, size: (width, height), depth, rows, target } = request;
    let (dft, input_width, channels) = match op {
        Op::Dft => (Dft::forward(), width, 2),
        Op::Idft => (Dft::inverse(), width, 2),
        Op::DftCcs => (Dft::forward(), width, 1),
        Op::IdftCcs => (Dft::inverse(), width, 1),
        Op::DftHalf => (Dft::forward().half_spectrum(), width, 1),
        Op::IdftHalf => (Dft::inverse().half_spectrum().width(width), width / 2 + 1, 2),
        Op::DftFull => (Dft::forward().complex_output(), width, 1),
        Op::IdftFull => (Dft::inverse().real_output(), width, 2),
    };
    let graph = Graph::from(if rows { dft.rows() } else { dft });
    let profile = Target::named(target).with_context(|| format!("there is no target {target}"))?;
    let plan = graph.plan(&[Desc::new(input_width, height, channels, depth)], &profile);
    let plan = plan.with_context(|| format!("cannot generate for {target}"))?;
    Ok(files_of(&plan))
}

pub(crate) fn files_of(plan: &Plan) -> Files {
    plan.sources().map(|(name, text)| (format!("{name}.cl").into(), text.into())).collect()
}

pub(crate) fn write(path: &std::path::Path, text: &str) -> Result<()> {
    let written =
        path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::write(path, text));
    written.with_context(|| format!("cannot write {}", path.display()))?;
    eprintln!("wrote {}", path.display());
    Ok(())
}

fn parse_size(text: &str) -> Result<(usize, usize)> {
    let (width, height) = text.split_once(['x', 'X', '×']).unwrap_or((text, "1"));
    let (Ok(width), Ok(height)) = (width.trim().parse(), height.trim().parse()) else {
        bail!("a size looks like 1920x1080, or 1024");
    };
    ensure!(width > 0 && height > 0, "a size is at least 1x1");
    Ok((width, height))
}
