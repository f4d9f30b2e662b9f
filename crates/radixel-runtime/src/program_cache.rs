//! Built programs, kept in memory.

use std::ffi::CString;
use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};

use lru::LruCache;
use radixel_plan::Program;

use crate::{Context, Error, lock};

const CAPACITY: NonZeroUsize = NonZeroUsize::new(256).unwrap();

/// Empty until built. Its lock makes threads that want the same program wait for one build, while
/// different programs build side by side.
type Entry = Arc<Mutex<Option<radixel_sys::Program>>>;

pub(crate) struct ProgramCache {
    entries: Mutex<LruCache<Program, Entry>>,
    builds: AtomicU64,
}

impl ProgramCache {
    pub(crate) fn new() -> Self {
        Self { entries: Mutex::new(LruCache::new(CAPACITY)), builds: AtomicU64::new(0) }
    }

    pub(crate) fn builds(&self) -> u64 {
        self.builds.load(Ordering::Relaxed)
    }
}

impl Context {
    /// A fresh kernel of `program`, which is built unless it is in the cache.
    pub(crate) fn kernel(
        &self,
        program: &Program,
        name: &str,
    ) -> Result<radixel_sys::Kernel, Error> {
        let entries = &self.0.programs.entries;
        let entry = Arc::clone(lock(entries).get_or_insert_ref(program, Entry::default));
        let mut entry = lock(&entry);
        let built = match &mut *entry {
            Some(built) => built,
            empty => empty.insert(self.build(program)?),
        };
        Ok(built.kernel(&c_string(name)?)?)
    }

    fn build(&self, program: &Program) -> Result<radixel_sys::Program, Error> {
        self.0.programs.builds.fetch_add(1, Ordering::Relaxed);
        let device = self.device();
        let mut built = self.0.raw.program(&c_string(&program.source)?)?;
        match built.build(device.raw, &c_string(&program.options)?) {
            Ok(()) => Ok(built),
            Err(error) => Err(Error::Build {
                device: device.name().into(),
                program: program.name.clone(),
                log: format!("{error}\n{}", built.build_log(device.raw).unwrap_or_default()),
            }),
        }
    }
}

fn c_string(text: &str) -> Result<CString, Error> {
    CString::new(text).map_err(|_| Error::MalformedPlan("its text holds a NUL byte"))
}
