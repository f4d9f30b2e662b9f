//! Plans that were made elsewhere, or will run elsewhere.

use radixel_plan::{Binaries, Plan, PlanFile};

use crate::{Context, Error, LoadedPlan};

impl Context {
    /// Loads the best plan of `file` that this device can run: one with this driver's binaries,
    /// else one for its architecture, else a portable one, else any.
    ///
    /// # Safety
    /// As for [`Context::load`], for each of the plans. Unaltered files from radixel are sound.
    pub unsafe fn load_file(&self, file: &PlanFile) -> Result<LoadedPlan, Error> {
        let architecture = self.device().reported_target().architecture;
        let mut plans: Vec<_> = file.plans().iter().collect();
        plans.sort_by_key(|plan| {
            (
                self.binaries_in(plan).is_none(),
                plan.architecture != architecture,
                !plan.is_portable(),
            )
        });
        let fitting = plans.iter().find(|plan| self.check_fit(plan).is_ok());
        // SAFETY: the caller vouches for it. If none fits, the best says what the device lacks.
        unsafe { self.load(fitting.unwrap_or(&plans[0])) }
    }

    /// The same plan with what this driver makes of its sources. Loading it on the same kind of
    /// device and version of the driver then compiles nothing; elsewhere the sources serve.
    pub fn with_binaries(&self, mut plan: Plan) -> Result<Plan, Error> {
        self.check_fit(&plan)?;
        let programs = plan.programs.iter().map(|program| self.binary(program));
        let programs = programs.collect::<Result<_, _>>()?;
        plan.add_binaries(Binaries { driver: self.device().driver_identity(), programs });
        Ok(plan)
    }

    pub(crate) fn binaries_in<'p>(&self, plan: &'p Plan) -> Option<&'p [Vec<u8>]> {
        let own =
            plan.binaries.iter().find(|built| built.driver == self.device().driver_identity());
        own.map(|built| &built.programs[..])
    }

    pub(crate) fn check_fit(&self, plan: &Plan) -> Result<(), Error> {
        let (device, needs) = (self.device(), plan.requirements);
        // The probe is a build. It is spared where it cannot matter, or has passed on this driver.
        let is_known_to_fit =
            needs.unmet_by(&device.reported_target()).is_none() || self.binaries_in(plan).is_some();
        if !is_known_to_fit && let Some(need) = needs.unmet_by(self.target()) {
            return Err(Error::Unsupported { device: device.name().into(), need });
        }
        let mut groups = plan.launches.iter().map(|launch| launch.group_size);
        let limits = &device.properties.max_item_sizes;
        if let Some([x, y, z]) =
            groups.find(|group| group.iter().zip(limits).any(|(own, most)| own > most))
        {
            let need = format!("groups of {x}x{y}x{z} work-items");
            return Err(Error::Unsupported { device: device.name().into(), need });
        }
        let (needed, available) = (plan.least_memory() as u64, device.memory());
        if needed > available {
            return Err(Error::DoesNotFit { device: device.name().into(), needed, available });
        }
        plan.inputs()
            .chain(plan.outputs())
            .try_for_each(|image| self.check_buffer_size(image.bytes()))
    }
}
