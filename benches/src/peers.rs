//! All the peers of a run, which plan side by side and are timed in turn.

use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;
use std::{fs, thread};

use anyhow::Result;
use serde::Serialize;
use tempfile::TempDir;

use crate::peer::{Library, Peer, SOURCES, Setting};
use crate::problem::{Data, Problem};
use crate::report::Times;

/// A peer's version, or why it is skipped.
#[derive(Clone, Serialize)]
pub(crate) struct Status {
    pub(crate) name: &'static str,
    pub(crate) status: String,
}

pub(crate) struct Peers {
    running: Vec<Peer>,
    status: Vec<Status>,
    /// `None` for a job that failed, or that the peer has no function for.
    measured: HashMap<(&'static str, Problem), Option<Times>>,
    folder: TempDir,
}

/// The jobs that peers are preparing.
pub(crate) struct Pending {
    problem: Problem,
    /// For peers that lack the problem's layout, if they have not yet timed their nearest one.
    stand_in: Option<Data>,
}

impl Peers {
    /// Builds and starts every peer that can be had, and has a job among `problems`.
    pub(crate) fn start(problems: &[Problem], setting: &Setting<'_>) -> Result<Self> {
        let folder = tempfile::tempdir()?;
        for (name, text) in SOURCES {
            fs::write(folder.path().join(name), text)?;
        }
        let has_a_job =
            |library: &Library| problems.iter().any(|&problem| library.job_for(problem).is_some());
        let (libraries, at): (Vec<_>, _) =
            (Library::ALL.into_iter().filter(has_a_job).collect(), folder.path());
        let started: Vec<_> = thread::scope(|scope| {
            let spawn = |&library| scope.spawn(move || Peer::start(library, setting, at));
            let threads: Vec<_> = libraries.iter().map(spawn).collect();
            threads
                .into_iter()
                .map(|thread| thread.join().expect("starting a peer does not panic"))
                .collect()
        });
        let mut peers =
            Self { running: Vec::new(), status: Vec::new(), measured: HashMap::new(), folder };
        for (name, result) in libraries.into_iter().map(Library::name).zip(started) {
            let status = result.map_or_else(
                |error| format!("skipped: {error:#}"),
                |(peer, version)| {
                    peers.running.push(peer);
                    version
                },
            );
            eprintln!("{name}: {status}");
            peers.status.push(Status { name, status });
        }
        Ok(peers)
    }

    pub(crate) fn status(&self) -> &[Status] {
        &self.status
    }

    /// Each peer that has yet to time its job for `problem`: its index, that job and its output.
    fn jobs(&self, problem: Problem) -> Vec<(usize, Problem, PathBuf)> {
        let job = |(index, peer): (usize, &Peer)| {
            let name = peer.library.name();
            let job = peer
                .library
                .job_for(problem)
                .filter(|&job| !self.measured.contains_key(&(name, job)))?;
            Some((index, job, self.folder.path().join(format!("{name}.out"))))
        };
        self.running.iter().enumerate().filter_map(job).collect()
    }

    /// Sets the peers planning, and returns at once.
    pub(crate) fn prepare(&mut self, problem: Problem, data: &Data) -> Result<Pending> {
        let (mut stand_in, mut written) = (None, Vec::new());
        for (index, job, output) in self.jobs(problem) {
            let input = self.folder.path().join(if job == problem { "input" } else { "stand-in" });
            if !written.contains(&job) {
                let data = if job == problem { data } else { stand_in.insert(job.data()?) };
                fs::write(&input, data.peers_input.as_ref().unwrap_or(&data.input))?;
                written.push(job);
            }
            // A peer that has died is reported when its answer is missed.
            let _ = self.running[index].order(&format!(
                "prepare {job}{}\n{}\n{}",
                job.details(),
                input.display(),
                output.display()
            ));
        }
        Ok(Pending { problem, stand_in })
    }

    /// Checks every peer's result, and then times each in turn. One that fails is left out.
    pub(crate) fn finish(
        &mut self,
        pending: Pending,
        data: &Data,
    ) -> BTreeMap<&'static str, Times> {
        let Pending { problem, stand_in } = pending;
        let mut checked = Vec::new();
        for (index, job, output) in self.jobs(problem) {
            let data = stand_in.as_ref().filter(|_| job != problem).unwrap_or(data);
            checked.push((index, job, self.running[index].check(&output, data)));
        }
        for (index, job, error) in checked {
            let peer = &mut self.running[index];
            let times = error.and_then(|error| error.map(|error| peer.time(error)).transpose());
            let name = peer.library.name();
            let times = times.inspect_err(|error| eprintln!("{name} failed on {job}: {error:#}"));
            self.measured.insert((name, job), times.ok().flatten());
        }
        let times = |peer: &Peer| {
            let name = peer.library.name();
            Some((name, self.measured[&(name, peer.library.job_for(problem)?)]?))
        };
        self.running.iter().filter_map(times).collect()
    }
}
