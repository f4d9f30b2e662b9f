//! Where a transform's time goes.

use anyhow::{Context as _, Result};
use radixel_codegen::dft;
use radixel_plan::Layout;
use radixel_runtime::{Context, ContextOptions};

use crate::Selection;

const RUNS: usize = 21;

pub(crate) fn run(selection: &Selection) -> Result<()> {
    let device =
        radixel::Context::select(&selection.device)?.device().context("profiling needs OpenCL")?;
    let cx = Context::with_options(device, ContextOptions::default().profiling(true))?;
    for problem in selection.transforms()? {
        let transform = problem.transform()?;
        let (from, to) = (transform.input, transform.output);
        // SAFETY: the plan comes unaltered from `radixel-codegen`.
        let plan = unsafe { cx.load(&dft::plan(&transform, cx.target())?) }?;
        let input = cx.upload(&problem.data()?.input)?;
        let mut output = cx.zeros(to.bytes())?;
        let inputs = [input.view(from, Layout::packed(from))?];
        let mut outputs = [output.view_mut(to, Layout::packed(to))?];
        let runs = (0..RUNS)
            .map(|_| plan.run_with_events(&inputs, &mut outputs))
            .collect::<Result<Vec<_>, _>>()?;

        println!("{problem} on {}", device.name());
        for (launch, schedule) in dft::schedules(&transform, cx.target())?.iter().enumerate() {
            let mut times = runs
                .iter()
                .map(|events| events[launch].duration())
                .collect::<Result<Vec<_>, _>>()?;
            times.sort();
            let (kernel, schedule) = (runs[0][launch].kernel(), serde_json::to_string(schedule)?);
            println!("  {:8.1} µs  {kernel}  {schedule}", times[RUNS / 2].as_secs_f64() * 1e6);
        }
    }
    Ok(())
}
