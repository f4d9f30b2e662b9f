//! The other libraries, each a program of its own that takes orders a line at a time.
//!
//! A peer starts by printing its version. To `prepare CASE`, with an input and an output path on
//! the next two lines, it plans the case, runs it from one file to the other and answers `ready`.
//! To `time` it answers with microseconds: resident, and for a device with transfers too. Any
//! answer may be `error: MESSAGE`.

use std::collections::{BTreeMap, HashMap};
use std::ffi::OsString;
use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};

use anyhow::{Context, Result, bail, ensure};
use serde::Serialize;
use tempfile::TempDir;

use crate::problem::{Data, PEER_LIMIT, Problem, Spectrum};
use crate::report::Times;

pub(crate) const OPENCV: &str = "OpenCV";

const SOURCES: [(&str, &str); 5] = [
    ("peer.hpp", include_str!("../peers/peer.hpp")),
    ("cuda_device.hpp", include_str!("../peers/cuda_device.hpp")),
    ("cufft.cpp", include_str!("../peers/cufft.cpp")),
    ("vkfft.cpp", include_str!("../peers/vkfft.cpp")),
    ("opencv.py", include_str!("../peers/opencv.py")),
];

/// A peer's version, or why it is skipped.
#[derive(Clone, Serialize)]
pub(crate) struct Status {
    pub(crate) name: &'static str,
    pub(crate) status: String,
}

pub(crate) struct Peers {
    running: Vec<Peer>,
    status: Vec<Status>,
    /// `None` for a job that failed.
    measured: HashMap<(&'static str, Problem), Option<Times>>,
    folder: TempDir,
}

/// The jobs that peers are preparing.
pub(crate) struct Pending {
    problem: Problem,
    /// For peers that lack the problem's layout, if they have not yet timed their nearest one.
    stand_in: Option<Data>,
}

struct Peer {
    name: &'static str,
    process: Child,
    answers: BufReader<ChildStdout>,
}

impl Peers {
    /// Builds and starts every peer that can be had. GPU peers must open the device named `device`.
    pub(crate) fn start(
        device: Option<&str>,
        vkfft: Option<&Path>,
        python: Option<&Path>,
        environment: &[(OsString, OsString)],
    ) -> Result<Self> {
        let folder = tempfile::tempdir()?;
        for (name, text) in SOURCES {
            fs::write(folder.path().join(name), text)?;
        }
        let at = folder.path();
        let compiled = |name: &'static str, compilers: &[&str], source: &str, flags: &[&str]| {
            let device = device.context("there is no device")?;
            let mut flags: Vec<String> = flags.iter().map(|&flag| flag.into()).collect();
            if source == "vkfft.cpp" {
                flags.push(format!("-I{}", vkfft.context("--vkfft was not given")?.display()));
            }
            let mut command = compile(compilers, &at.join(source), &flags, &at.join(name))?;
            Peer::start(name, command.arg(device).envs(environment.iter().cloned()))
        };
        let opencv = || {
            let mut command = Command::new(python.context("--no-native was given")?);
            Peer::start(OPENCV, command.arg(at.join("opencv.py")))
        };
        let started = std::thread::scope(|scope| {
            let on_device = [
                ("cuFFT", &["nvcc"][..], "cufft.cpp", &["-lcufft"][..]),
                ("VkFFT-CUDA", &["nvcc"], "vkfft.cpp", &["-DVKFFT_BACKEND=1", "-lcuda", "-lnvrtc"]),
                (
                    "VkFFT-OpenCL",
                    &["c++", "nvcc"],
                    "vkfft.cpp",
                    &["-DVKFFT_BACKEND=3", "-Xlinker", "-l:libOpenCL.so.1"],
                ),
            ];
            let threads = on_device.map(|(name, compilers, source, flags)| {
                (name, scope.spawn(move || compiled(name, compilers, source, flags)))
            });
            let joined = threads.map(|(name, thread)| {
                (name, thread.join().expect("starting a peer does not panic"))
            });
            joined.into_iter().chain([(OPENCV, opencv())])
        });
        let mut peers =
            Self { running: Vec::new(), status: Vec::new(), measured: HashMap::new(), folder };
        for (name, result) in started {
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

    /// Sets the peers planning, and returns at once.
    pub(crate) fn prepare(&mut self, problem: Problem, data: &Data) -> Result<Pending> {
        let (mut stand_in, mut written) = (None, Vec::new());
        for peer in &mut self.running {
            let Some(job) =
                peer.job_for(problem).filter(|&job| !self.measured.contains_key(&(peer.name, job)))
            else {
                continue;
            };
            let input = self.folder.path().join(if job == problem { "input" } else { "stand-in" });
            if !written.contains(&job) {
                let data = if job == problem { data } else { stand_in.insert(job.data()?) };
                fs::write(&input, bytemuck::cast_slice(&data.input))?;
                written.push(job);
            }
            let output = self.folder.path().join(format!("{}.out", peer.name));
            // A peer that has died is reported when its answer is missed.
            let _ =
                peer.order(&format!("prepare {job}\n{}\n{}", input.display(), output.display()));
        }
        Ok(Pending { problem, stand_in })
    }

    /// Checks every peer's result, and then times each in turn. One that fails is left out.
    pub(crate) fn finish(
        &mut self,
        pending: Pending,
        data: &Data,
    ) -> Result<BTreeMap<&'static str, Times>> {
        let Pending { problem, stand_in } = pending;
        let mut checked = Vec::new();
        for peer in &mut self.running {
            if let Some(job) =
                peer.job_for(problem).filter(|&job| !self.measured.contains_key(&(peer.name, job)))
            {
                let data = stand_in.as_ref().filter(|_| job != problem).unwrap_or(data);
                let error =
                    peer.check(&self.folder.path().join(format!("{}.out", peer.name)), data);
                checked.push((peer, job, error));
            }
        }
        for (peer, job, error) in checked {
            let times = error.and_then(|error| peer.time(error));
            let times =
                times.inspect_err(|error| eprintln!("{} failed on {job}: {error:#}", peer.name));
            self.measured.insert((peer.name, job), times.ok());
        }
        let times =
            |peer: &Peer| Some((peer.name, self.measured[&(peer.name, peer.job_for(problem)?)]?));
        Ok(self.running.iter().filter_map(times).collect())
    }
}

impl Peer {
    fn start(name: &'static str, command: &mut Command) -> Result<(Self, String)> {
        let mut process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let answers = BufReader::new(process.stdout.take().context("no pipe")?);
        let mut peer = Self { name, process, answers };
        let version = peer.answer()?;
        Ok((peer, version))
    }

    /// OpenCV has no half spectrum. The others have nothing else, so theirs stands in.
    fn job_for(&self, problem: Problem) -> Option<Problem> {
        match (self.name == OPENCV, problem.spectrum) {
            (true, Spectrum::Half) => None,
            (true, _) | (false, Spectrum::Complex) => Some(problem),
            (false, _) => Some(Problem { spectrum: Spectrum::Half, ..problem }),
        }
    }

    fn check(&mut self, output: &Path, data: &Data) -> Result<f64> {
        let answer = self.answer()?;
        ensure!(answer == "ready", "{answer}");
        data.check(&bytemuck::pod_collect_to_vec(&fs::read(output)?), PEER_LIMIT)
    }

    fn time(&mut self, error: f64) -> Result<Times> {
        self.order("time")?;
        let answer = self.answer()?;
        let times: Vec<f64> =
            answer.split(' ').map(str::parse).collect::<Result<_, _>>().context(answer.clone())?;
        Ok(Times { resident_us: times[0], with_transfers_us: times.get(1).copied(), error })
    }

    fn order(&mut self, line: &str) -> Result<()> {
        Ok(writeln!(self.process.stdin.as_mut().context("no pipe")?, "{line}")?)
    }

    fn answer(&mut self) -> Result<String> {
        let mut line = String::new();
        ensure!(self.answers.read_line(&mut line)? > 0, "it has stopped");
        match line.trim().strip_prefix("error: ") {
            Some(message) => bail!("{message}"),
            None => Ok(line.trim().into()),
        }
    }
}

impl Drop for Peer {
    fn drop(&mut self) {
        // Waiting closes its input first, which is the order to leave.
        let _ = self.process.wait();
    }
}

/// Builds `source` with the first of `compilers` that can, and returns the command to run it.
fn compile(compilers: &[&str], source: &Path, flags: &[String], program: &Path) -> Result<Command> {
    let mut failure = String::new();
    for compiler in compilers {
        let mut command = Command::new(compiler);
        command.args(["-O1", "-std=c++17", "-w", "-o"]).arg(program).arg(source).args(flags);
        failure = match command.output() {
            Ok(output) if output.status.success() => return Ok(Command::new(program)),
            Ok(output) => {
                let log = String::from_utf8_lossy(&output.stderr).into_owned();
                log.lines()
                    .find(|line| line.contains("error"))
                    .unwrap_or("it does not build")
                    .into()
            }
            Err(_) if failure.is_empty() => format!("there is no {compiler}"),
            Err(_) => failure,
        };
    }
    bail!(failure)
}
