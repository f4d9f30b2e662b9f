//! Built programs, kept in memory.

use std::ffi::CString;
use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};
use std::thread;

use lru::LruCache;
use radixel_plan::Program;
use radixel_sys::Status;

use crate::build_log::with_quoted_lines;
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
        let missing = || Error::Arguments {
            kernel: name.into(),
            problem: format!("{} has no kernel of that name", program.name),
        };
        self.with_built(program, |built| match built.kernel(&c_string(name)?) {
            Err(error) if error.status().is_some_and(Status::is_unknown_kernel) => Err(missing()),
            kernel => Ok(kernel?),
        })
    }

    /// Builds all but the first of `programs` on threads of their own, and that one here.
    pub(crate) fn build_side_by_side(&self, programs: &[Program]) -> Result<(), Error> {
        let is_new = |program: &&Program| !lock(&self.0.programs.entries).contains(*program);
        let build = |program| self.with_built(program, |_| Ok(()));
        let mut new = programs.iter().filter(is_new);
        let Some(first) = new.next() else { return Ok(()) };
        thread::scope(|scope| {
            // One whose thread cannot start is built when its kernel is asked for.
            let spawn =
                |program| thread::Builder::new().spawn_scoped(scope, move || build(program)).ok();
            let helpers: Vec<_> = new.filter_map(spawn).collect();
            helpers.into_iter().fold(build(first), |result, helper| {
                result.and(helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
            })
        })
    }

    fn with_built<T>(
        &self,
        program: &Program,
        work: impl FnOnce(&radixel_sys::Program) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let entries = &self.0.programs.entries;
        let entry = Arc::clone(lock(entries).get_or_insert_ref(program, Entry::default));
        let mut entry = lock(&entry);
        work(match &mut *entry {
            Some(built) => built,
            empty => empty.insert(self.build(program)?),
        })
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
                log: with_quoted_lines(
                    &format!("{error}\n{}", built.build_log(device.raw).unwrap_or_default()),
                    &program.source,
                ),
            }),
        }
    }
}

fn c_string(text: &str) -> Result<CString, Error> {
    CString::new(text).map_err(|_| Error::MalformedPlan("its text holds a NUL byte"))
}
