//! A plan that was made with no device, beside one made on it.

use anyhow::{Context as _, Result};
use radixel_plan::{Layout, PlanFile, Target};

use crate::Selection;
use crate::problem::{Author, placed};
use crate::timing::median_us;

const TURNS: usize = 5;

pub(crate) fn run(selection: &Selection) -> Result<()> {
    let context = radixel::Context::select(&selection.device)?;
    let cx = context.opencl().context("plans run on OpenCL")?;
    let targets: Vec<_> = Target::NAMES.iter().filter_map(|name| Target::named(name)).collect();
    println!("On {}, in µs:", context.name());
    for problem in selection.problems()?.into_iter().filter(|problem| problem.offset() == 0) {
        let (graph, from, data) = (problem.graph(), problem.inputs(), problem.data()?);
        let portable = graph.precompile(&from, &targets[..1])?;
        let all = PlanFile::from_bytes(&graph.precompile(&from, &targets)?.to_bytes())?;
        let here = PlanFile::new([graph.plan_tuned(&from, cx.target(), &context.tuning()?)?])?;

        let (input, to) = (cx.upload(&data.input)?, graph.outputs(&from)?[0]);
        let inputs = placed(&from, 0).map(|(desc, layout)| input.view(desc, layout));
        let inputs = inputs.collect::<Result<Vec<_>, _>>()?;
        // All are built and checked before any is timed.
        let mut output = cx.zeros(to.bytes())?;
        let mut outputs = [output.view_mut(to, Layout::packed(to))?];
        let mut plans = Vec::new();
        for (name, file) in
            [("planned here", here), ("from a file", all), ("from a file", portable)]
        {
            // SAFETY: the plans come unaltered from `radixel-codegen`.
            let (plan, mut result) = (unsafe { cx.load_file(&file) }?, vec![0; to.bytes()]);
            outputs[0].write(&result)?;
            plan.run(&inputs, &mut outputs)?;
            outputs[0].reborrow().into_view().read(&mut result)?;
            data.check(&result, Author::Radixel)?;
            plans.push((name, plan, Vec::new()));
        }
        for _ in 0..TURNS {
            for (_, plan, times) in &mut plans {
                times
                    .push(median_us(|| Ok(plan.run(&inputs, &mut outputs)?), || Ok(cx.finish()?))?);
            }
        }
        print!("{problem}:");
        for (name, plan, times) in &mut plans {
            times.sort_by(f64::total_cmp);
            print!("  {:.1} {name} ({})", times[TURNS / 2], plan.architecture());
        }
        println!();
    }
    Ok(())
}
