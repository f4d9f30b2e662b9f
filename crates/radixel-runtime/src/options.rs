//! Choices made when a device is opened.

use std::env;
use std::path::PathBuf;

use etcetera::base_strategy::{BaseStrategy, choose_native_strategy};

const DEFAULT_CACHE_BYTES: u64 = 256 << 20;

/// Choices made when a device is opened.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ContextOptions {
    pub(crate) profiling: bool,
    pub(crate) staging: Option<bool>,
    pub(crate) checks_kernels: Option<bool>,
    pub(crate) cache_folder: Option<PathBuf>,
    pub(crate) cache_bytes: u64,
}

impl Default for ContextOptions {
    fn default() -> Self {
        let named = env::var_os("RADIXEL_CACHE_DIR").filter(|folder| !folder.is_empty());
        let number = |name| env::var(name).ok().and_then(|text| text.trim().parse::<u64>().ok());
        Self {
            profiling: false,
            staging: None,
            checks_kernels: number("RADIXEL_CHECK_KERNELS").map(|flag| flag != 0),
            cache_folder: named
                .map(PathBuf::from)
                .or_else(|| Some(choose_native_strategy().ok()?.cache_dir().join("radixel"))),
            cache_bytes: number("RADIXEL_CACHE_MB")
                .map_or(DEFAULT_CACHE_BYTES, |mb| mb.saturating_mul(1 << 20)),
        }
    }
}

impl ContextOptions {
    /// Makes the events of the context's queue carry times, at some cost to every launch.
    #[must_use]
    pub fn profiling(self, profiling: bool) -> Self {
        Self { profiling, ..self }
    }

    /// Whether large transfers pass through pinned memory. By default they do on a discrete GPU.
    #[must_use]
    pub fn staging(self, staging: bool) -> Self {
        Self { staging: Some(staging), ..self }
    }

    /// Whether `radixel` holds each new kernel against its native code, and whether a crash of the
    /// driver's compiler is remembered.
    ///
    /// The default is `RADIXEL_CHECK_KERNELS`, 0 or 1, or else to do so unless the device
    /// [has a tested driver](crate::Device::has_tested_driver).
    #[must_use]
    pub fn check_kernels(self, checks: bool) -> Self {
        Self { checks_kernels: Some(checks), ..self }
    }

    /// Where built programs and tuned schedules are kept between processes, or `None` for nowhere.
    ///
    /// The default is `RADIXEL_CACHE_DIR`, or else `radixel` in the user's cache folder. Drivers run
    /// what they are given from it, so others must not be able to write there.
    #[must_use]
    pub fn cache_folder(self, cache_folder: Option<PathBuf>) -> Self {
        Self { cache_folder, ..self }
    }

    /// The most that built programs take in that folder; with 0, none is kept or read.
    ///
    /// The default is `RADIXEL_CACHE_MB`, or else 256 MB.
    #[must_use]
    pub fn cache_bytes(self, cache_bytes: u64) -> Self {
        Self { cache_bytes, ..self }
    }
}
