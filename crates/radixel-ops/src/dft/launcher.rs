//! Adding passes to a plan, with the tables and the working memory that they need.

use std::collections::HashMap;

use radixel_graph::Error;
use radixel_graph::kernel::{
    Bound, Lowering, PlanBuilder, Schedules, arguments_of, int4, work_scalar,
};
use radixel_plan::{Argument, Depth, Desc, Slot, Target};

use super::pass::Place;
use super::{NAME, Pass, Schedule, Transform, chirp, kernel, search, tuned, twiddles, unsupported};

/// Adds one operation's passes to a plan.
pub(crate) struct Launcher<'a> {
    pub(crate) builder: &'a mut PlanBuilder,
    pub(crate) target: &'a Target,
    schedules: Option<&'a dyn Schedules>,
    /// All of an operation's long lines share these.
    work: [Option<Bound>; 2],
    chirps: HashMap<(usize, Depth), [usize; 2]>,
}

/// A pass's images, and the arguments that its kind of load, product and store take.
pub(crate) struct Wiring {
    pub(crate) from: Bound,
    pub(crate) to: Bound,
    pub(crate) load: Vec<Argument>,
    pub(crate) product: Vec<Argument>,
    pub(crate) store: Vec<Argument>,
}

impl Wiring {
    pub(crate) fn new(from: Bound, to: Bound) -> Self {
        Self { from, to, load: Vec::new(), product: Vec::new(), store: Vec::new() }
    }
}

impl<'a> Launcher<'a> {
    pub(crate) fn new(Lowering { builder, target, schedules }: Lowering<'a>) -> Self {
        Self { builder, target, schedules, work: [None; 2], chirps: HashMap::new() }
    }

    pub(crate) fn transform(
        &mut self,
        transform: &Transform,
        from: Bound,
        to: Bound,
    ) -> Result<(), Error> {
        let transform =
            Transform { reuses_output: transform.reuses_output && !to.is_fused, ..*transform };
        let scratch = transform.scratch().map_or(to, |desc| self.builder.scratch(desc));
        let image = |place| match place {
            Place::Input => from,
            Place::Output => to,
            _ => scratch,
        };
        for pass in transform.whole_passes(self.target) {
            self.pass(pass, Wiring::new(image(pass.from), image(pass.to)))?;
        }
        Ok(())
    }

    /// Adds as many launches as the pass's lines take.
    pub(crate) fn pass(&mut self, pass: Pass, wiring: Wiring) -> Result<(), Error> {
        if pass.depth == Depth::F64 && !self.target.fp64 {
            return Err(Error::no_f64(NAME));
        }
        pass.legs(self.target).iter().try_for_each(|leg| self.launch(leg, &wiring))
    }

    fn launch(&mut self, pass: &Pass, wiring: &Wiring) -> Result<(), Error> {
        let ffts = pass.lines * pass.parts();
        if ffts > i32::MAX as usize {
            return Err(unsupported(format!(
                "{} has too many values in a frame",
                wiring.from.desc
            )));
        }
        let schedule = self.schedule(pass)?;
        let images =
            [(pass.from, wiring.from), (pass.to, wiring.to)].map(|(place, own)| match place {
                Place::Work(index) => self.work_image(index, pass.work_image()),
                _ => own,
            });
        let mut arguments = arguments_of(images);
        arguments.push(self.builder.table(twiddles::table(pass, &schedule)));
        arguments.push(int4([ffts, pass.breadth, pass.nonzero_rows, pass.lines]));
        arguments.push(Argument::Constant(work_scalar(pass.scale, pass.depth == Depth::F64)));
        if pass.uses_chirp() {
            arguments.extend(self.chirp_tables(pass)?.map(Argument::Buffer));
        }
        if pass.leg.span > 1 {
            arguments.push(self.builder.table(twiddles::between_launches(pass)));
        }
        for (own, is_due) in [
            (&wiring.load, pass.reads_signal()),
            (&wiring.product, pass.is_fused()),
            (&wiring.store, pass.writes_signal()),
        ] {
            arguments.extend(own.iter().filter(|_| is_due));
        }
        let (descs, fused) =
            (images.map(|image| image.desc), self.builder.fusing(images[0], images[1]));
        self.builder
            .launch(kernel::generate(pass, &schedule, descs, fused, self.target)?, arguments);
        Ok(())
    }

    /// By default a measured winner if there is one, else the best by estimate.
    fn schedule(&self, pass: &Pass) -> Result<Schedule, Error> {
        let mut chosen =
            tuned::schedule(pass, self.target, &[]).or_else(|| search::best(pass, self.target));
        if let Some((schedules, schedule)) = self.schedules.zip(chosen.as_mut()) {
            schedules.choose(pass, schedule, self.target);
        }
        chosen.filter(|schedule| schedule.fits(pass, self.target)).ok_or_else(|| {
            unsupported(format!("length {} does not fit its local memory and groups", pass.length))
        })
    }

    fn work_image(&mut self, index: usize, needed: Desc) -> Bound {
        let image = self.work[index].get_or_insert_with(|| self.builder.scratch(needed));
        image.desc.height = image.desc.height.max(needed.height);
        image.desc.batch = image.desc.batch.max(needed.batch);
        self.builder.resize_scratch(*image);
        *image
    }

    fn chirp_tables(&mut self, pass: &Pass) -> Result<[usize; 2], Error> {
        let key = (pass.leg.signal, pass.depth);
        if !self.chirps.contains_key(&key) {
            let slot = |table: Vec<_>| {
                self.builder.slot(Slot::Table(twiddles::bytes_of(&table, pass.depth)))
            };
            self.chirps.insert(key, chirp::tables(pass.leg)?.map(slot));
        }
        Ok(self.chirps[&key])
    }
}
