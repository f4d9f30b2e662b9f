//! Working through files on several threads.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::{panic, thread};

use anyhow::{Context, Result};

use crate::console;

pub(crate) const NO_THREAD: &str =
    "cannot start a thread: the system is out of memory or of threads";

/// Each file in progress holds a few frames, so memory bounds this more than cores do.
const MAX_FILES_AT_ONCE: usize = 8;

pub(crate) fn threads() -> usize {
    thread::available_parallelism().map_or(1, usize::from).min(MAX_FILES_AT_ONCE)
}

/// What `work` makes of each item, in order, under a progress bar. It is given the item's index, and
/// a state that its thread keeps.
pub(crate) fn each<T: Sync, State: Default, R: Send>(
    items: &[T],
    threads: usize,
    work: impl Fn(usize, &T, &mut State) -> R + Sync,
) -> Vec<R> {
    let (next, progress) = (AtomicUsize::new(0), console::progress_bar(items.len()));
    let worker = || {
        let mut state = State::default();
        let claim = || {
            let index = next.fetch_add(1, Ordering::Relaxed);
            let result = work(index, items.get(index)?, &mut state);
            progress.inc(1);
            Some((index, result))
        };
        std::iter::from_fn(claim).collect::<Vec<_>>()
    };
    let mut results: Vec<_> = thread::scope(|scope| {
        // A helper that cannot start only leaves more items to the others.
        let helpers: Vec<_> =
            (1..threads.min(items.len())).flat_map(|_| spawn(scope, worker)).collect();
        worker().into_iter().chain(helpers.into_iter().flat_map(joined)).collect()
    });
    progress.finish_and_clear();
    results.sort_by_key(|&(index, _)| index);
    results.into_iter().map(|(_, result)| result).collect()
}

/// `scope.spawn`, with an error where that would panic.
pub(crate) fn spawn<'scope, T: Send + 'scope>(
    scope: &'scope thread::Scope<'scope, '_>,
    work: impl FnOnce() -> T + Send + 'scope,
) -> Result<thread::ScopedJoinHandle<'scope, T>> {
    thread::Builder::new().spawn_scoped(scope, work).context(NO_THREAD)
}

fn joined<T>(thread: thread::ScopedJoinHandle<'_, T>) -> T {
    thread.join().unwrap_or_else(|panic| panic::resume_unwind(panic))
}
