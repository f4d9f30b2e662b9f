//! From a checked graph to a plan on a context's device.

use std::sync::Arc;

use radixel_graph::Flat;
use radixel_runtime::LoadedPlan;

use crate::{DeviceError, Error, Explanation, Plan, Target, Tuning, self_check};

/// No GPU runs fewer work-items side by side.
const LEAST_GROUP_SIZE: usize = 32;

pub(crate) struct Planner<'a> {
    pub(crate) opencl: &'a radixel_runtime::Context,
    /// Stands in for the device's own.
    pub(crate) target: Option<&'a Target>,
    pub(crate) tuning: Arc<Tuning>,
}

impl Planner<'_> {
    pub(crate) fn plan(&self, flat: &Flat, explanation: &mut Explanation) -> Result<Plan, Error> {
        self.plan_for(self.verified_target(), flat, explanation)
    }

    pub(crate) fn load(
        &self,
        flat: &Flat,
        explanation: &mut Explanation,
    ) -> Result<LoadedPlan, Error> {
        let mut told = explanation.clone();
        let plan_for = |target: &Target| {
            told = explanation.clone();
            self.plan_for(target, flat, &mut told)
        };
        // SAFETY: the plan comes unaltered from `radixel-graph`, and whoever made a custom node
        // vouched for it.
        let (target, plan, loaded) =
            unsafe { self.load_fitted(plan_for, flat.has_custom_nodes()) }?;
        let plan_of = |flat: &Flat| self.plan_for(&target, flat, &mut Explanation::of(flat));
        self_check::check(self.opencl, flat, &plan, &plan_of)?;
        *explanation = told;
        Ok(loaded)
    }

    /// A device may prove to have less local memory than was hoped, or to run a kernel only in
    /// smaller groups than it runs others. The work is then planned again for less.
    ///
    /// # Safety
    ///
    /// As for [`radixel_runtime::Context::load`], of every plan that `plan_for` makes.
    pub(crate) unsafe fn load_fitted(
        &self,
        mut plan_for: impl FnMut(&Target) -> Result<Plan, Error>,
        has_custom_code: bool,
    ) -> Result<(Target, Plan, LoadedPlan), Error> {
        let mut target = self.target.cloned().unwrap_or_else(|| self.opencl.unverified_target());
        loop {
            let plan = plan_for(&target)?;
            // SAFETY: the caller vouches for the plan.
            match unsafe { self.opencl.load(&plan) } {
                Err(DeviceError::Unsupported { .. })
                    if target.local_memory > self.verified_target().local_memory =>
                {
                    target.local_memory = self.verified_target().local_memory;
                }
                Err(DeviceError::Unsupported { .. })
                    if self.target.is_none() && plan.requirements.group_size > LEAST_GROUP_SIZE =>
                {
                    target.max_group_size = plan.requirements.group_size.next_power_of_two() / 2;
                }
                Err(DeviceError::Build { program, log, .. }) if !has_custom_code => {
                    let fault = format!("does not build:\n{log}");
                    return Err(self.opencl.driver_fault(&program, fault).into());
                }
                loaded => return Ok((target, plan, loaded?)),
            }
        }
    }

    fn plan_for(
        &self,
        target: &Target,
        flat: &Flat,
        explanation: &mut Explanation,
    ) -> Result<Plan, Error> {
        Ok(flat.lower(target, Some(&self.tuning), explanation)?)
    }

    fn verified_target(&self) -> &Target {
        self.target.unwrap_or_else(|| self.opencl.target())
    }
}
