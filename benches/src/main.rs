//! radixel beside its peers, in one run. `docs/performance.md` has the method.

mod compare;
mod peer;
mod peers;
mod precompiled;
mod problem;
mod profile;
mod queue;
mod report;
mod stream;
mod timing;

use anyhow::{Result, ensure};
use clap::Parser;

use crate::problem::Problem;

#[derive(Parser)]
#[command(about = "radixel beside its peers", args_conflicts_with_subcommands = true)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    compare: compare::Arguments,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Time plans that were made with no device, beside those made on it
    Precompiled(Selection),
    /// Show each launch's time by the device's clock
    Profile(Selection),
    /// Time comparisons through the queue, beside one by one
    Queue(Selection),
    /// Show the memory in use over 100,000 runs
    Soak(Selection),
    /// Time frames through a stream, beside bare pinned transfers
    Stream(Selection),
}

/// What to run, and where.
#[derive(clap::Args)]
struct Selection {
    /// Run the cases whose names hold every word of one of these, such as '2d ccs', color or 1920x1080
    filters: Vec<String>,
    /// The OpenCL device, or `native` for none
    #[arg(long, default_value = "gpu")]
    device: String,
}

impl Selection {
    fn problems(&self) -> Result<Vec<Problem>> {
        let mut problems = Problem::all();
        problems.retain(|problem| {
            let name = problem.to_string();
            let matches = |filter: &String| {
                filter.split(' ').all(|word| name.split(' ').any(|own| own == word))
            };
            self.filters.is_empty() || self.filters.iter().any(matches)
        });
        ensure!(!problems.is_empty(), "no case matches; names look like `{}`", Problem::all()[0]);
        Ok(problems)
    }
}

fn main() -> Result<()> {
    let arguments = Arguments::parse();
    match arguments.command {
        None => compare::run(&arguments.compare),
        Some(Command::Precompiled(selection)) => precompiled::run(&selection),
        Some(Command::Profile(selection)) => profile::run(&selection),
        Some(Command::Queue(selection)) => queue::run(&selection),
        Some(Command::Soak(selection)) => stream::soak(&selection),
        Some(Command::Stream(selection)) => stream::run(&selection),
    }
}
