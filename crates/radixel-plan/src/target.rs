//! A device as plain data.

/// What a device can do, so that plans can be made and tested without it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Target {
    /// The family of devices, such as `nvidia-sm90`, which selects tuned schedules.
    pub architecture: String,
    /// Bytes of local memory that one work-group may declare.
    pub local_memory: usize,
    /// The most work-items in one group.
    pub max_group_size: usize,
    /// Whether kernels may use `double`.
    pub fp64: bool,
    /// Whether kernels may hold NVIDIA's inline PTX.
    pub inline_ptx: bool,
}

impl Target {
    /// The names that [`Target::named`] knows.
    pub const NAMES: &[&str] = &["portable", "portable-f64", "nvidia-sm90"];

    /// What every OpenCL 1.2 GPU offers: 32 KB of local memory, groups of 256 and no `double`.
    pub fn portable() -> Self {
        Self {
            architecture: "portable".into(),
            local_memory: 32 << 10,
            max_group_size: 256,
            fp64: false,
            inline_ptx: false,
        }
    }

    /// The same with `double`, which discrete GPUs and processors have.
    pub fn portable_f64() -> Self {
        Self { architecture: "portable-f64".into(), fp64: true, ..Self::portable() }
    }

    /// NVIDIA's H100 and H200.
    ///
    /// Their driver reports 48 KB of local memory but runs kernels that declare more. The runtime
    /// uses the rest only after a probe has shown that it works.
    pub fn nvidia_sm90() -> Self {
        Self {
            architecture: "nvidia-sm90".into(),
            local_memory: 200 << 10,
            max_group_size: 1024,
            fp64: true,
            inline_ptx: true,
        }
    }

    /// The largest power of two up to `wanted` that a group may hold.
    #[doc(hidden)]
    pub fn group_size_up_to(&self, wanted: usize) -> usize {
        1 << wanted.min(self.max_group_size).max(1).ilog2()
    }

    /// The profile of that name, one of [`Target::NAMES`].
    pub fn named(name: &str) -> Option<Self> {
        let profiles = [Self::portable(), Self::portable_f64(), Self::nvidia_sm90()];
        profiles.into_iter().find(|profile| profile.architecture == name)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_listed_name_is_a_profile() {
        assert!(Target::NAMES.iter().all(|name| Target::named(name).is_some()));
        assert_eq!(Target::named("voodoo"), None);
    }
}
