//! Pairs that wait for a thread, bounded by their memory.

use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError, Weak};
use std::thread::{self, JoinHandle};

use super::Comparison;
use crate::{Error, lock};

/// What a pair is charged at least, so that tiny ones cannot queue without bound.
const BOOKKEEPING_BYTES: usize = 1024;

type Outcome = Result<Comparison, Error>;

/// A submitted pair's result, to come. Dropping it cancels the pair unless that has begun.
#[derive(Debug)]
#[must_use = "dropping a ticket cancels its pair"]
pub struct Ticket(Arc<Slot>);

#[derive(Debug, Default)]
struct Slot {
    outcome: Mutex<Option<Outcome>>,
    filled: Condvar,
}

impl Ticket {
    /// Whether [`Ticket::wait`] would return at once.
    pub fn is_finished(&self) -> bool {
        lock(&self.0.outcome).is_some()
    }

    /// Blocks until the pair has been compared, or has failed.
    pub fn wait(self) -> Result<Comparison, Error> {
        let mut outcome = lock(&self.0.outcome);
        loop {
            match outcome.take() {
                Some(outcome) => return outcome,
                None => {
                    outcome = self.0.filled.wait(outcome).unwrap_or_else(PoisonError::into_inner)
                }
            }
        }
    }
}

pub(super) struct Queue {
    shared: Arc<Shared>,
    /// They start as pairs arrive.
    threads: Mutex<Vec<JoinHandle<()>>>,
    max_threads: usize,
    limit: usize,
}

#[derive(Default)]
struct Shared {
    state: Mutex<State>,
    changed: Condvar,
}

#[derive(Default)]
struct State {
    waiting: VecDeque<Job>,
    /// Of the jobs that wait or run.
    bytes: usize,
    is_closed: bool,
}

struct Job {
    work: Box<dyn FnOnce() -> Outcome + Send>,
    bytes: usize,
    slot: Weak<Slot>,
}

impl Queue {
    pub(super) fn new(max_threads: usize, limit: usize) -> Self {
        Self { shared: Arc::default(), threads: Mutex::default(), max_threads, limit }
    }

    pub(super) fn set_limit(&mut self, bytes: usize) {
        self.limit = bytes;
    }

    pub(super) fn submit(
        &self,
        bytes: usize,
        work: impl FnOnce() -> Outcome + Send + 'static,
    ) -> Ticket {
        let (ticket, bytes) = (Ticket(Arc::default()), bytes.max(BOOKKEEPING_BYTES));
        let job = Job { work: Box::new(work), bytes, slot: Arc::downgrade(&ticket.0) };
        let mut state = self
            .shared
            .when(|state| state.bytes == 0 || state.bytes.saturating_add(bytes) <= self.limit);
        state.bytes += bytes;
        if self.has_thread() {
            state.waiting.push_back(job);
            self.shared.changed.notify_all();
        } else {
            drop(state);
            self.shared.run(job);
        }
        ticket
    }

    /// Starts another if there may be more. False only if the system grants none at all.
    fn has_thread(&self) -> bool {
        let mut threads = lock(&self.threads);
        if threads.len() < self.max_threads {
            let shared = Arc::clone(&self.shared);
            threads.extend(
                thread::Builder::new().name("radixel-diff".into()).spawn(move || shared.serve()),
            );
        }
        !threads.is_empty()
    }
}

impl Shared {
    fn when(&self, holds: impl Fn(&State) -> bool) -> MutexGuard<'_, State> {
        self.changed
            .wait_while(lock(&self.state), |state| !holds(state))
            .unwrap_or_else(PoisonError::into_inner)
    }

    fn serve(&self) {
        let next =
            || self.when(|state| state.is_closed || !state.waiting.is_empty()).waiting.pop_front();
        std::iter::from_fn(next).for_each(|job| self.run(job));
    }

    fn run(&self, Job { work, bytes, slot }: Job) {
        // Either way the pair's pixels are let go before its bytes are.
        let outcome = catch_unwind(AssertUnwindSafe(|| (slot.strong_count() > 0).then(work)));
        lock(&self.state).bytes -= bytes;
        self.changed.notify_all();
        if let Some(slot) = slot.upgrade() {
            *lock(&slot.outcome) = outcome.unwrap_or(Some(Err(Error::Panicked)));
            slot.filled.notify_all();
        }
    }
}

impl Drop for Queue {
    /// Some drivers crash if the process exits while a kernel runs.
    fn drop(&mut self) {
        lock(&self.shared.state).is_closed = true;
        self.shared.changed.notify_all();
        lock(&self.threads).drain(..).for_each(|thread| _ = thread.join());
    }
}
