//! Choosing a back end, and running operations on frames.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};
use radixel::{Context, Desc, DeviceError};

use crate::chain::Chain;
use crate::console;
use crate::frame::{Frame, Shape};
use crate::job::Job;
use crate::resident::{Explain, Resident, timed};
use crate::workload::Workload;

/// Finding a GPU, opening it and building a plan's kernels.
const GPU_START_SECONDS: f64 = 0.7;
/// To and from a GPU, from ordinary memory.
const TRANSFER_BYTES_PER_SECOND: f64 = 1e10;

#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Every command")]
pub(crate) struct Options {
    /// auto, native, opencl, gpu, cuda, or a device's index or part of its name
    #[arg(long, global = true, env = "RADIXEL_DEVICE", default_value = "auto")]
    pub(crate) device: String,
    /// Say what ran, and why
    #[arg(short, long, global = true)]
    pub(crate) verbose: bool,
    /// Print the first frame's times to standard error
    #[arg(long, global = true)]
    pub(crate) time: bool,
    /// In what form to explain the first graph, and whether to standard error.
    #[arg(skip)]
    pub(crate) explain: Option<(Explain, bool)>,
    #[arg(skip)]
    pub(crate) no_fuse: bool,
}

impl Options {
    /// The back end that was asked for by name, if any was.
    pub(crate) fn named_context(&self) -> Result<Option<Context>> {
        let is_auto = ["", "auto"].contains(&self.device.trim().to_lowercase().as_str());
        Ok((!is_auto).then(|| Context::select(&self.device).map(noting_bad_tuning)).transpose()?)
    }
}

fn noting_bad_tuning(context: Context) -> Context {
    if let Err(error) = context.tuning() {
        console::notice(&format!("{error}; `radixel tune --clear` removes it"));
    }
    context
}

/// What all files of one command share.
pub(crate) struct Engine<'a> {
    options: &'a Options,
    files: usize,
    is_auto: bool,
    has_driver_failed: AtomicBool,
    state: Mutex<State>,
}

struct State {
    /// With `auto`, empty until the first frame shows how large the job is.
    context: Option<Context>,
    wants_times: bool,
    has_explained: bool,
}

impl<'a> Engine<'a> {
    pub(crate) fn new(options: &'a Options, files: usize) -> Result<Self> {
        let context = options.named_context()?;
        if let Some(context) = context.as_ref().filter(|_| options.verbose) {
            console::notice(&format!(
                "running on {}, as asked by `{}`",
                context.name(),
                options.device
            ));
        }
        let is_auto = context.is_none();
        Ok(Self {
            options,
            files,
            is_auto,
            has_driver_failed: AtomicBool::new(false),
            state: Mutex::new(State { context, wants_times: options.time, has_explained: false }),
        })
    }

    pub(crate) fn run_job(
        &self,
        job: &impl Job,
        input: &Frame,
        resident: &mut Option<Resident>,
    ) -> Result<Frame> {
        let (work, shape) = self.work_for(job, input)?;
        Ok(self.run(work, input, resident)?.described_by(shape))
    }

    /// The graph for such a frame, and what its result is.
    pub(crate) fn work_for(&self, job: &impl Job, input: &Frame) -> Result<(Workload, Shape)> {
        let (mut work, shape) = Chain::of(job, &input.shape())?;
        if self.options.no_fuse {
            work.graph = work.graph.unfused();
        }
        Ok((work, shape))
    }

    pub(crate) fn run(
        &self,
        work: Workload,
        input: &Frame,
        resident: &mut Option<Resident>,
    ) -> Result<Frame> {
        let context = self.context(work.nanoseconds_per_pixel, input.desc, input.origin.frames)?;
        let explain = self.options.explain.filter(|_| {
            self.state().is_ok_and(|mut state| !std::mem::replace(&mut state.has_explained, true))
        });
        // Whoever times keeps the lock, and so has the back end alone.
        let timing = Some(self.state()?).filter(|state| state.wants_times);

        let (start, descs) = (Instant::now(), input.descs());
        let resident = match resident.take().filter(|kept| kept.is_for(&work.graph, &descs)) {
            Some(kept) => resident.insert(kept),
            None => resident.insert(
                self.with_fallback(&context, |context| Resident::new(&work, &descs, context))?,
            ),
        };
        let planning = start.elapsed();
        match explain {
            Some((form, true)) => console::say(resident.explanation(form).trim_end()),
            Some((form, false)) => console::print(&resident.explanation(form))?,
            None => {}
        }
        let mut output = Frame::of_planes(resident.outputs(), input.origin)?;
        let upload = timed(|| resident.upload(input))?;
        resident.run(input, &mut output)?;
        resident.context.finish()?;
        let download = timed(|| resident.download(&mut output))?;

        if let Some(mut state) = timing {
            let run = resident.time_runs(input, &mut output)?;
            let [plan, upload, run, download] =
                [planning, upload, run.max(Duration::from_micros(1)), download]
                    .map(|time| (time.as_nanos() + 500) / 1000);
            let device = resident.context.name();
            console::say(&format!(
                "device={device:?} plan_us={plan} upload_us={upload} run_us={run} download_us={download}"
            ));
            state.wants_times = false;
        }
        Ok(output)
    }

    /// With `auto`, the first call chooses it.
    pub(crate) fn context(
        &self,
        nanoseconds_per_pixel: f64,
        first: Desc,
        frames: usize,
    ) -> Result<Context> {
        if self.has_driver_failed.load(Ordering::Relaxed) {
            return Ok(Context::native());
        }
        let mut state = self.state()?;
        Ok(state
            .context
            .get_or_insert_with(|| self.choose(nanoseconds_per_pixel, first, frames))
            .clone())
    }

    pub(crate) fn wants_times(&self) -> bool {
        self.options.time
    }

    /// Does `action` on `context`. With `auto`, what the device cannot do is done natively.
    pub(crate) fn with_fallback<T>(
        &self,
        context: &Context,
        mut action: impl FnMut(&Context) -> Result<T, radixel::Error>,
    ) -> Result<T> {
        match action(context) {
            Err(error) if error.is_unsupported_on_device() && self.is_auto => {
                console::notice(&format!("running on native: {error}"));
                // A build that fails would fail again for every file.
                if matches!(error, radixel::Error::Device(DeviceError::DriverFault { .. })) {
                    self.has_driver_failed.store(true, Ordering::Relaxed);
                }
                Ok(action(&Context::native())?)
            }
            Err(error) if error.is_unsupported_on_device() => {
                Err(anyhow!("{error} (--device native)"))
            }
            result => Ok(result?),
        }
    }

    fn state(&self) -> Result<MutexGuard<'_, State>> {
        self.state.lock().map_err(|_| anyhow!("another file's thread failed"))
    }

    /// Supposes that every frame and file is like the first.
    fn choose(&self, nanoseconds_per_pixel: f64, first: Desc, frames: usize) -> Context {
        let frames = self.files as f64 * frames as f64;
        let cores = thread::available_parallelism().map_or(1, usize::from) as f64;
        let pixels = frames * first.batch as f64 * first.width as f64 * first.height as f64;
        let native = pixels * nanoseconds_per_pixel * 1e-9 / cores;
        let gpu =
            GPU_START_SECONDS + frames * 2.0 * first.bytes() as f64 / TRANSFER_BYTES_PER_SECOND;
        // `Context::auto` would fall back by way of the GPU's memory.
        let opened = (native > gpu).then(|| Context::select("gpu").ok()).flatten();
        let context = opened.map_or_else(Context::native, noting_bad_tuning);
        if self.options.verbose {
            let reason = match context.device() {
                Some(_) => "the job is large enough to repay starting a GPU",
                None if native > gpu => "no GPU could be opened",
                None => "starting a GPU would cost more than it saves",
            };
            console::notice(&format!("running on {}: {reason}", context.name()));
        }
        context
    }
}
