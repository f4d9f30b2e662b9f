//! What the differ's queue gains by overlapping uploads with kernels.

use std::sync::Arc;

use anyhow::Result;
use radixel::diff::{Differ, Pair, Picture};
use radixel::{Context, Layout};

use crate::Selection;
use crate::problem::Problem;
use crate::timing::median_us;

const PAIRS: usize = 24;

pub(crate) fn run(selection: &Selection) -> Result<()> {
    let cx = Context::select(&selection.device)?;
    println!(
        "| pairs from the host on {}, in µs each | one by one | queued |\n|---|--:|--:|",
        cx.name()
    );
    for problem in selection.problems()? {
        let Problem::Diff(case) = problem else { continue };
        let (pixels, image) = (Arc::<[u8]>::from(case.pixels()), case.image);
        let side = |offset| {
            Picture::from_host(
                Arc::clone(&pixels),
                image,
                Layout::packed(image).with_offset(offset),
            )
        };
        let (pair, differ) =
            (Pair::new(side(0)?, side(image.bytes())?), Differ::new(&cx).metric(case.metric));
        let one_by_one = || Ok((0..PAIRS).try_for_each(|_| differ.compare(&pair).map(drop))?);
        let queued = || {
            let tickets: Vec<_> = (0..PAIRS).map(|_| differ.submit(pair.clone())).collect();
            Ok(tickets.into_iter().try_for_each(|ticket| ticket.wait().map(drop))?)
        };
        let times = [median_us(one_by_one, || Ok(()))?, median_us(queued, || Ok(()))?];
        let [one_by_one, queued] = times.map(|us| us / PAIRS as f64);
        println!("| {problem} | {one_by_one:.0} | {queued:.0} |");
    }
    Ok(())
}
