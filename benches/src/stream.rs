//! Streams beside bare pinned transfers, and whether memory grows over many runs.

use std::process::Command;
use std::time::Instant;

use anyhow::{Context as _, Result};
use radixel::{Context, Device, Stream};
use radixel_runtime::{Mirrored, TransferQueues};
use rayon::prelude::*;

use crate::Selection;

const FRAMES: usize = 400;
const SOAK_RUNS: usize = 100_000;

pub(crate) fn run(selection: &Selection) -> Result<()> {
    let cx = Context::select(&selection.device)?;
    let device = cx.device().context("streams are timed on OpenCL")?;
    println!(
        "| on {}, in µs a frame | stream | bare upload | bare download | both at once | of the slower's rate |\n|---|--:|--:|--:|--:|--:|",
        cx.name()
    );
    for problem in selection.problems()? {
        let compiled = cx.compile(problem.graph(), problem.inputs())?;
        let (to_device, to_host) = (
            (compiled.inputs()[0].bytes(), TransferQueues::upload as Start),
            (compiled.outputs()[0].bytes(), TransferQueues::download as Start),
        );
        let [up, down, both] =
            [&[to_device][..], &[to_host], &[to_device, to_host]].map(|ways| bare_us(device, ways));
        let (up, down, both) = (up?, down?, both?);
        let mut stream = compiled.stream()?;
        let us = best_us(|| pass_through(&mut stream, FRAMES))?;
        println!(
            "| {problem} | {us:.0} | {up:.0} | {down:.0} | {both:.0} | {:.0}% |",
            100.0 * up.max(down) / us
        );
    }
    Ok(())
}

type Start = fn(&TransferQueues, &mut Mirrored) -> Result<(), radixel_runtime::Error>;

/// Transfers of so many bytes each way, with no kernel. Each way has a context and a thread of its
/// own, so that only the hardware ties one to the other.
fn bare_us(device: &'static Device, ways: &[(usize, Start)]) -> Result<f64> {
    let prepare = |&(bytes, start): &(usize, Start)| {
        let queues = TransferQueues::new(&radixel_runtime::Context::new(device)?)?;
        Ok(([queues.mirrored(bytes)?, queues.mirrored(bytes)?], queues, start))
    };
    let mut ways: Vec<_> = ways.iter().map(prepare).collect::<Result<_>>()?;
    best_us(|| {
        ways.par_iter_mut().try_for_each(|(images, queues, start)| {
            (0..FRAMES).try_for_each(|frame| start(queues, &mut images[frame % 2]))?;
            Ok(images.iter_mut().try_for_each(|image| image.host().map(drop))?)
        })
    })
}

/// The frames are in pinned memory already.
fn pass_through(stream: &mut Stream, frames: usize) -> Result<()> {
    for _ in 0..frames {
        if stream.is_full() {
            stream.receive()?;
        }
        stream.submit()?;
    }
    while stream.receive()?.is_some() {}
    Ok(())
}

fn best_us(mut all_frames: impl FnMut() -> Result<()>) -> Result<f64> {
    (0..3).try_fold(f64::INFINITY, |best, _| {
        let start = Instant::now();
        all_frames().map(|()| best.min(start.elapsed().as_secs_f64() * 1e6 / FRAMES as f64))
    })
}

/// Prints the memory in use after a tenth of the runs, and after all.
pub(crate) fn soak(selection: &Selection) -> Result<()> {
    let cx = Context::select(&selection.device)?;
    for problem in selection.problems()? {
        let compiled = cx.compile(problem.graph(), problem.inputs())?;
        let inputs = problem
            .inputs()
            .into_iter()
            .map(|desc| cx.zeros(desc))
            .collect::<Result<Vec<_>, _>>()?;
        let (mut output, mut stream) = (cx.zeros(compiled.outputs()[0])?, compiled.stream()?);
        let mut done = 0;
        for runs in [SOAK_RUNS / 10, SOAK_RUNS - SOAK_RUNS / 10] {
            (0..runs).try_for_each(|_| {
                compiled.run(inputs.iter().map(|image| image.view()), [output.view_mut()])
            })?;
            pass_through(&mut stream, runs / 10)?;
            done += runs;
            println!(
                "{problem}: after {done} runs and a tenth as many streamed, host {}, device {}",
                host_memory(),
                device_memory()
            );
        }
    }
    Ok(())
}

fn host_memory() -> String {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    status.lines().find_map(|line| line.strip_prefix("VmRSS:")).unwrap_or("unknown").trim().into()
}

fn device_memory() -> String {
    let asked = Command::new("nvidia-smi")
        .args(["--query-gpu=memory.used", "--format=csv,noheader"])
        .output();
    asked.map_or("unknown".into(), |output| String::from_utf8_lossy(&output.stdout).trim().into())
}
