//! From a checked graph to a plan on a context's device.

use std::sync::Arc;

use radixel_codegen::graph::Flat;
use radixel_plan::{Plan, Target};
use radixel_runtime::LoadedPlan;

use crate::{Error, Explanation, Tuning};

pub(crate) struct Planner<'a> {
    pub(crate) opencl: &'a radixel_runtime::Context,
    pub(crate) target: &'a Target,
    pub(crate) tuning: Arc<Tuning>,
}

impl Planner<'_> {
    pub(crate) fn plan(&self, flat: &Flat, explanation: &mut Explanation) -> Result<Plan, Error> {
        Ok(flat.lower(self.target, &mut self.tuning.chooser(self.target), explanation)?)
    }

    pub(crate) fn load(
        &self,
        flat: &Flat,
        explanation: &mut Explanation,
    ) -> Result<LoadedPlan, Error> {
        let plan = self.plan(flat, explanation)?;
        // SAFETY: the plan comes unaltered from `radixel-codegen`, and whoever made a custom node
        // vouched for it.
        Ok(unsafe { self.opencl.load(&plan) }?)
    }
}
