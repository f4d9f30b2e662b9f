//! Another library, as a program of its own that takes orders a line at a time.
//!
//! A peer starts by printing its version. To `prepare CASE DETAILS`, with an input and an output path on
//! the next two lines, it plans the case, runs it from one file to the other and answers `ready`,
//! or `none` if it has no function for it.
//! To `time` it answers with microseconds: resident, and for a device with transfers too. Any
//! answer may be `error: MESSAGE`.

use std::ffi::OsString;
use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};

use anyhow::{Context, Result, bail, ensure};

use crate::problem::dft::{DftProblem, Shape, Spectrum};
use crate::problem::{Author, Data, Problem, spectral};
use crate::report::Times;

pub(crate) const SOURCES: [(&str, &str); 13] = [
    ("peer.hpp", include_str!("../peers/peer.hpp")),
    ("cuda_device.hpp", include_str!("../peers/cuda_device.hpp")),
    ("fft_job.hpp", include_str!("../peers/fft_job.hpp")),
    ("cufft.cu", include_str!("../peers/cufft.cu")),
    ("npp.cpp", include_str!("../peers/npp.cpp")),
    ("npp_vision.hpp", include_str!("../peers/npp_vision.hpp")),
    ("npp_statistics.hpp", include_str!("../peers/npp_statistics.hpp")),
    ("statistics_cases.py", include_str!("../peers/statistics_cases.py")),
    ("vision.py", include_str!("../peers/vision.py")),
    ("vkfft.cpp", include_str!("../peers/vkfft.cpp")),
    ("protocol.py", include_str!("../peers/protocol.py")),
    ("intel_mkl.py", include_str!("../peers/intel_mkl.py")),
    ("opencv.py", include_str!("../peers/opencv.py")),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Library {
    Cufft,
    VkfftCuda,
    VkfftOpenCl,
    Npp,
    OpenCvOpenCl,
    OpenCv,
    Mkl,
}

/// What peers need to start.
pub(crate) struct Setting<'a> {
    /// GPU peers must open the device of this name.
    pub(crate) device: Option<&'a str>,
    pub(crate) vkfft: Option<&'a Path>,
    pub(crate) python: &'a Path,
    pub(crate) wants_native: bool,
    pub(crate) environment: &'a [(OsString, OsString)],
}

impl Library {
    pub(crate) const ALL: [Self; 7] = [
        Self::Cufft,
        Self::VkfftCuda,
        Self::VkfftOpenCl,
        Self::Npp,
        Self::OpenCvOpenCl,
        Self::OpenCv,
        Self::Mkl,
    ];

    pub(crate) fn name(self) -> &'static str {
        ["cuFFT", "VkFFT-CUDA", "VkFFT-OpenCL", "NPP", "OpenCV-OpenCL", "OpenCV", "MKL"]
            [self as usize]
    }

    /// OpenCV has no half spectrum. The other transforms have nothing else, so theirs stands in.
    pub(crate) fn job_for(self, problem: Problem) -> Option<Problem> {
        let is_fft = matches!(self, Self::Cufft | Self::VkfftCuda | Self::VkfftOpenCl | Self::Mkl);
        match problem {
            Problem::Dft(dft) if self == Self::Mkl && dft.shape != Shape::TwoDimensions => None,
            Problem::Diff(_) => None,
            Problem::Spectral(spectral) => {
                let is_circular = spectral.operation == spectral::Operation::Circular;
                (self == if is_circular { Self::Cufft } else { Self::OpenCv }).then_some(problem)
            }
            Problem::Pixels(pixels) => (!is_fft && !pixels.is_unaligned).then_some(problem),
            Problem::Vision(vision) => (!is_fft && vision.has_peers()).then_some(problem),
            Problem::Dft(dft) if self == Self::OpenCv => {
                (dft.spectrum != Spectrum::Half).then_some(problem)
            }
            Problem::Dft(dft) if dft.spectrum == Spectrum::Complex => is_fft.then_some(problem),
            Problem::Dft(dft) => {
                is_fft.then_some(Problem::Dft(DftProblem { spectrum: Spectrum::Half, ..dft }))
            }
        }
    }

    /// Builds it from the sources in `folder`.
    fn command(self, setting: &Setting<'_>, folder: &Path) -> Result<Command> {
        let build = |compilers: &[&str], source: &str, flags: &[&str]| {
            compile(compilers, &folder.join(source), flags, &folder.join(self.name()))
        };
        let vkfft = || {
            Ok::<_, anyhow::Error>(format!(
                "-I{}",
                setting.vkfft.context("--vkfft was not given")?.display()
            ))
        };
        let mut python = Command::new(setting.python);
        python.arg(folder.join(if self == Self::Mkl { "intel_mkl.py" } else { "opencv.py" }));
        if matches!(self, Self::OpenCv | Self::Mkl) {
            ensure!(setting.wants_native, "--no-native was given");
            return Ok(python);
        }
        let device = setting.device.context("there is no device")?;
        let mut command = match self {
            Self::Cufft => build(&["nvcc"], "cufft.cu", &["-arch=native", "-lcufft"])?,
            Self::VkfftCuda => build(
                &["nvcc"],
                "vkfft.cpp",
                &[&vkfft()?, "-DVKFFT_BACKEND=1", "-lcuda", "-lnvrtc"],
            )?,
            Self::VkfftOpenCl => {
                let flags = [&vkfft()?, "-DVKFFT_BACKEND=3", "-Xlinker", "-l:libOpenCL.so.1"];
                build(&["c++", "nvcc"], "vkfft.cpp", &flags)?
            }
            Self::Npp => build(
                &["nvcc"],
                "npp.cpp",
                &["-lnppc", "-lnppicc", "-lnppif", "-lnppist", "-lnppidei", "-lnppig", "-lnppim"],
            )?,
            Self::OpenCvOpenCl | Self::OpenCv | Self::Mkl => python,
        };
        command.arg(device).envs(setting.environment.iter().cloned());
        Ok(command)
    }
}

pub(crate) struct Peer {
    pub(crate) library: Library,
    process: Child,
    answers: BufReader<ChildStdout>,
}

impl Peer {
    /// Returns its version too.
    pub(crate) fn start(
        library: Library,
        setting: &Setting<'_>,
        folder: &Path,
    ) -> Result<(Self, String)> {
        let mut command = library.command(setting, folder)?;
        let mut process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let answers = BufReader::new(process.stdout.take().context("no pipe")?);
        let mut peer = Self { library, process, answers };
        let version = peer.answer()?;
        Ok((peer, version))
    }

    /// The result's error, or `None` if the peer has no function for its job.
    pub(crate) fn check(&mut self, output: &Path, data: &Data) -> Result<Option<f64>> {
        match self.answer()?.as_str() {
            "ready" => data.check(&fs::read(output)?, Author::Peer).map(Some),
            "none" => Ok(None),
            answer => bail!("{answer}"),
        }
    }

    pub(crate) fn time(&mut self, error: f64) -> Result<Times> {
        self.order("time")?;
        let answer = self.answer()?;
        let times: Vec<f64> =
            answer.split(' ').map(str::parse).collect::<Result<_, _>>().context(answer.clone())?;
        Ok(Times { resident_us: times[0], with_transfers_us: times.get(1).copied(), error })
    }

    pub(crate) fn order(&mut self, line: &str) -> Result<()> {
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
fn compile(compilers: &[&str], source: &Path, flags: &[&str], program: &Path) -> Result<Command> {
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
