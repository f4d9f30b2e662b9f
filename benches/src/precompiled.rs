//! A plan that was made with no device, beside one made on it.

use anyhow::{Context as _, Result};
use radixel_plan::{Layout, PlanFile, Target};

use crate::Selection;
use crate::problem::{Author, placed};
use crate::timing::median_us;

pub(crate) fn run(selection: &Selection) -> Result<()> {
    let context = radixel::Context::select(&selection.device)?;
    let cx = context.opencl().context("plans run on OpenCL")?;
    let targets: Vec<_> = Target::NAMES.iter().filter_map(|name| Target::named(name)).collect();
    println!("On {}, in µs:", context.name());
    for problem in selection.problems()? {
        let (graph, from, data) = (problem.graph(), problem.inputs(), problem.data()?);
        let portable = graph.precompile(&from, &targets[..1])?;
        let all = PlanFile::from_bytes(&graph.precompile(&from, &targets)?.to_bytes())?;
        let here = PlanFile::new([graph.plan_tuned(&from, cx.target(), &context.tuning()?)?])?;

        let (input, to) = (cx.upload(&data.input)?, graph.outputs(&from)?[0]);
        let inputs = placed(&from, 0).map(|(desc, layout)| input.view(desc, layout));
        let inputs = inputs.collect::<Result<Vec<_>, _>>()?;
        print!("{problem}:");
        for (name, file) in
            [("planned here", here), ("from a file", all), ("from a file", portable)]
        {
            // SAFETY: the plans come unaltered from `radixel-codegen`.
            let plan = unsafe { cx.load_file(&file) }?;
            let (mut output, mut result) = (cx.zeros(to.bytes())?, vec![0; to.bytes()]);
            let mut outputs = [output.view_mut(to, Layout::packed(to))?];
            let us = median_us(|| Ok(plan.run(&inputs, &mut outputs)?), || Ok(cx.finish()?))?;
            outputs[0].reborrow().into_view().read(&mut result)?;
            data.check(&result, Author::Radixel)?;
            print!("  {us:.1} {name} ({})", plan.architecture());
        }
        println!();
    }
    Ok(())
}
