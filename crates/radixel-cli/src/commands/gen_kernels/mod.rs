//! `radixel gen-kernels`.

mod emit;
mod list;
mod transform;

use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, ensure};
use radixel::{Context, Tuning};
use radixel_plan::{PlanFile, Target};

use self::emit::{Emit, Files};
use self::list::{List, Name, TargetName, Wanted};
use crate::described::{Described, INPUT_HELP, Input};
use crate::engine;

#[derive(clap::Args)]
#[command(
    group = clap::ArgGroup::new("job").args(["list", "pipeline", "size"]).required(true),
    after_help = "With an OpenCL --device, each file also gets that device's own plan, and its binaries."
)]
pub(crate) struct Arguments {
    #[arg(
        value_name = "LIST",
        help = "A TOML file with a [[plan]] table for each plan: its name, pipeline and input"
    )]
    list: Option<PathBuf>,
    /// Or one plan: stages as for `radixel run`
    #[arg(long, requires = "input")]
    pipeline: Option<String>,
    #[arg(long, help = INPUT_HELP, requires = "pipeline", conflicts_with_all = ["list", "size"])]
    input: Option<Input>,
    /// That plan's name, for its files and as its prefix in C
    #[arg(long, default_value = "plan", conflicts_with = "list")]
    name: Name,
    /// portable, portable-f64 or nvidia-sm90, where a list does not say [default: portable]
    #[arg(long, value_delimiter = ',')]
    target: Vec<TargetName>,
    /// What to write, in place of what a list says [default: cl]
    #[arg(long, value_delimiter = ',', ignore_case = true)]
    emit: Vec<Emit>,
    /// Schedules from `radixel tune --out`
    #[arg(long, value_name = "FILE")]
    tuning: Option<PathBuf>,
    /// The folder to write to [default: standard output, for cl]
    #[arg(short, long, value_name = "FOLDER")]
    out: Option<PathBuf>,
    /// Write nothing, and fail if a file there is stale or missing
    #[arg(long, requires = "out")]
    check: bool,
    #[command(flatten)]
    transform: transform::Arguments,
}

pub(crate) fn run(arguments: &Arguments, engine: &engine::Options) -> Result<()> {
    let list = arguments.wanted()?;
    let given = [&arguments.emit[..], &list.emit, &[Emit::Cl]];
    let forms = given.into_iter().find(|forms| !forms.is_empty()).unwrap_or_default();
    ensure!(
        arguments.out.is_some() || forms == [Emit::Cl],
        "only cl can go to standard output: name a folder with --out"
    );
    let tuning =
        arguments.tuning.as_deref().map(super::tune::read).transpose()?.unwrap_or_default();
    let device = engine.named_context()?;

    // Every plan is made before anything is written.
    let mut files = Files::default();
    for wanted in &list.plans {
        let given = [&wanted.targets[..], &list.targets, &arguments.target];
        let targets = given.into_iter().find(|targets| !targets.is_empty()).unwrap_or_default();
        let made = described(wanted, arguments.list.as_deref())
            .and_then(|job| plans(&job, targets, &tuning, device.as_ref()))
            .and_then(|plans| files.add(wanted, &plans, forms, arguments.list.is_some()));
        match &arguments.list {
            Some(path) => {
                made.with_context(|| format!("{}: plan `{}`", path.display(), wanted.name))?
            }
            None => made?,
        }
    }
    match &arguments.out {
        None => files.print(),
        Some(folder) if arguments.check => files.check(folder),
        Some(folder) => files.write(folder),
    }
}

impl Arguments {
    fn wanted(&self) -> Result<List> {
        let (pipeline, input) = match (&self.list, self.pipeline.clone().zip(self.input.clone())) {
            (Some(path), _) => return List::read(path).with_context(|| path.display().to_string()),
            (None, Some(job)) => job,
            (None, None) => self.transform.job()?,
        };
        let wanted =
            Wanted { name: self.name.clone(), pipeline, input, targets: Vec::new(), prefix: None };
        Ok(List { plans: vec![wanted], ..List::default() })
    }
}

/// The files that a list's pipelines name are found from the list's own folder.
fn described(wanted: &Wanted, list: Option<&Path>) -> Result<Described> {
    let Some(folder) = list.and_then(Path::parent).filter(|folder| folder.is_dir()) else {
        return Described::new(&wanted.pipeline, &wanted.input);
    };
    let back = std::env::current_dir()?;
    std::env::set_current_dir(folder)?;
    let job = Described::new(&wanted.pipeline, &wanted.input);
    std::env::set_current_dir(back)?;
    job
}

fn plans(
    job: &Described,
    targets: &[TargetName],
    tuning: &Tuning,
    device: Option<&Context>,
) -> Result<PlanFile> {
    let default = [TargetName(Target::portable())];
    let mut plans = Vec::new();
    for TargetName(target) in if targets.is_empty() { &default } else { targets } {
        let lacks_only_f64 = || !target.fp64 && job.plan(&Target::portable_f64(), tuning).is_ok();
        plans.push(job.plan(target, tuning).with_context(|| match lacks_only_f64() {
            true => "portable has no f64, so take the target portable-f64".into(),
            false => format!("cannot generate for {}", target.architecture),
        })?);
    }
    if let Some((context, opencl)) = device.zip(device.and_then(Context::opencl)) {
        let mut own = context.tuning().unwrap_or_default();
        own.merge(tuning);
        plans.push(opencl.with_binaries(job.plan(opencl.target(), &own)?)?);
    }
    Ok(PlanFile::new(plans)?)
}
