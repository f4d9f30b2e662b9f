//! Checking and timing every case, for radixel and for each peer.

use std::path::PathBuf;
use std::{fs, thread};

use anyhow::{Context as _, Result};
use radixel::{Compiled, Context, Depth, Desc, Image, Layout};

use crate::Selection;
use crate::peer::Setting;
use crate::peers::Peers;
use crate::problem::{Author, Data, Problem, placed};
use crate::report::{Report, Row, Times};
use crate::timing::median_us;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    #[command(flatten)]
    selection: Selection,
    /// Where to write bench.md and bench.json
    #[arg(long, default_value = "target/bench", value_name = "FOLDER")]
    out: PathBuf,
    /// The folder that holds vkFFT.h
    #[arg(long, env = "VKFFT_INCLUDE", value_name = "FOLDER")]
    vkfft: Option<PathBuf>,
    /// A Python that has OpenCV and mkl-fft
    #[arg(long, env = "PYTHON", default_value = "python3")]
    python: PathBuf,
    /// Leave out the native back end, and the peers on the processor
    #[arg(long)]
    no_native: bool,
}

pub(crate) fn run(arguments: &Arguments) -> Result<()> {
    // Some OpenCL loaders cut OCL_ICD_FILENAMES up in place, which would hide drivers from peers.
    let environment: Vec<_> = std::env::vars_os().collect();
    let problems = arguments.selection.problems()?;
    let device =
        Some(Context::select(&arguments.selection.device)?).filter(|cx| cx.device().is_some());
    let native = (!arguments.no_native).then(Context::native);
    let setting = Setting {
        device: device.as_ref().map(|cx| cx.name().trim_end_matches(" (CUDA)")),
        vkfft: arguments.vkfft.as_deref(),
        python: &arguments.python,
        wants_native: native.is_some(),
        environment: &environment,
    };
    let mut peers = Peers::start(&problems, &setting)?;
    let mut report = Report {
        device: device
            .as_ref()
            .and_then(Context::device)
            .map(|d| format!("{}, driver {}", d.name(), d.driver_version())),
        cores: thread::available_parallelism()?.get(),
        copy_gb_per_s: device.as_ref().map(copy_rate).transpose()?,
        peers: peers.status().to_vec(),
        rows: Vec::new(),
    };
    fs::create_dir_all(&arguments.out)?;
    for problem in problems {
        let row =
            measure(problem, device.as_ref(), native.as_ref(), &mut peers).context(problem)?;
        eprintln!("{}", row.progress());
        report.rows.push(row);
        // Written after every case, so that a run that is cut short leaves its figures.
        fs::write(arguments.out.join("bench.json"), serde_json::to_string_pretty(&report)?)?;
        fs::write(arguments.out.join("bench.md"), report.markdown())?;
    }
    print!("{}", report.markdown());
    Ok(())
}

/// Everyone plans and is checked side by side. Only then is each timed, alone.
fn measure(
    problem: Problem,
    device: Option<&Context>,
    native: Option<&Context>,
    peers: &mut Peers,
) -> Result<Row> {
    let data = problem.data()?;
    let pending = peers.prepare(problem, &data)?;
    let prepare = |cx| Prepared::new(cx, problem, &data);
    let (mut on_device, mut natively) =
        (device.map(prepare).transpose()?, native.map(prepare).transpose()?);
    let peers = peers.finish(pending, &data);
    Ok(Row {
        problem,
        bytes: problem.bytes_moved()?,
        device: on_device.as_mut().map(|prepared| prepared.time()).transpose()?,
        native: natively.as_mut().map(|prepared| prepared.time()).transpose()?,
        peers,
    })
}

/// An operation of ours whose result has been checked. Its images are plain bytes.
struct Prepared {
    compiled: Compiled,
    offset: usize,
    input: Image,
    output: Image,
    /// Any further outputs, which are made but not checked.
    others: Vec<Image>,
    host_input: Vec<u8>,
    host_output: Vec<u8>,
    error: f64,
}

impl Prepared {
    fn new(cx: &Context, problem: Problem, data: &Data) -> Result<Self> {
        let (compiled, offset) = (cx.compile(problem.graph(), problem.inputs())?, problem.offset());
        let host_input = [&vec![0; offset], &data.input[..]].concat();
        let host_output = vec![0; offset + compiled.outputs()[0].bytes()];
        let others =
            compiled.outputs()[1..].iter().map(|&desc| cx.zeros(desc)).collect::<Result<_, _>>()?;
        let image = |bytes: &[u8]| cx.zeros(Desc::new(bytes.len(), 1, 1, Depth::U8));
        let (input, output) = (image(&host_input)?, image(&host_output)?);
        let mut this =
            Self { compiled, offset, input, output, others, host_input, host_output, error: 0.0 };
        this.round_trip()?;
        this.error = data.check(&this.host_output[offset..], Author::Radixel).context(cx.name())?;
        Ok(this)
    }

    fn run(&mut self) -> Result<()> {
        let Self { compiled, offset, input, output, others, .. } = self;
        let inputs = placed(compiled.inputs(), *offset)
            .map_while(|(desc, layout)| input.view_as(desc, layout).ok());
        let to = compiled.outputs()[0];
        let first = output.view_mut_as(to, Layout::packed(to).with_offset(*offset))?;
        Ok(compiled
            .run(inputs, [first].into_iter().chain(others.iter_mut().map(Image::view_mut)))?)
    }

    fn round_trip(&mut self) -> Result<()> {
        self.input.view_mut().upload(&self.host_input)?;
        self.run()?;
        Ok(self.output.view().download_into(&mut self.host_output)?)
    }

    fn time(&mut self) -> Result<Times> {
        let cx = self.input.context().clone();
        let wait = || Ok(cx.finish()?);
        let resident_us = median_us(|| self.run(), wait)?;
        let with_transfers_us =
            cx.device().map(|_| median_us(|| self.round_trip(), wait)).transpose()?;
        Ok(Times { resident_us, with_transfers_us, error: self.error })
    }
}

/// Bytes read plus bytes written, in GB/s, for a buffer as large as the batched cases'.
fn copy_rate(cx: &Context) -> Result<f64> {
    const BYTES: usize = 256 << 20;
    let opencl = cx.opencl().context("the native back end has no copy rate")?;
    let noise: Vec<u8> = std::iter::repeat_with(|| fastrand::u8(..)).take(BYTES).collect();
    let (from, mut to) = (opencl.upload(&noise)?, opencl.zeros(BYTES)?);
    let us = median_us(|| Ok(to.copy_from(&from)?), || Ok(cx.finish()?))?;
    Ok(2.0 * BYTES as f64 / us / 1e3)
}
