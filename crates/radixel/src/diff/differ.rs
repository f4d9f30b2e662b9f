//! Running metrics on pairs, at once or from a queue.

use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex};

use super::queue::Queue;
use super::{BuiltIn, Measurement, Metric, Operands, Pair, Ticket, Workspace};
use crate::{Context, Error, lock};

const DEFAULT_MEMORY_LIMIT: usize = 1 << 30;
/// On a GPU one pair uploads while another computes and a third reads its results. Natively each
/// pair spreads over the cores by itself.
const THREADS: usize = 3;

/// Compares pairs of images by some metrics, in one context.
///
/// Dropping it waits for the pairs whose tickets are still held.
pub struct Differ {
    bench: Arc<Bench>,
    queue: Queue,
}

/// What the queue's threads share.
struct Bench {
    context: Context,
    metrics: Vec<Arc<dyn Metric>>,
    idle_workspaces: Mutex<Vec<Workspace>>,
}

/// The result for one pair.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Comparison {
    /// Each metric's name and measurement, in the order that they were added.
    Measured(Vec<(String, Measurement)>),
    /// The images cannot be compared, and do not match.
    SizeMismatch {
        /// Its width and height.
        baseline: (usize, usize),
        /// Its width and height.
        test: (usize, usize),
    },
}

impl Comparison {
    /// That of the first metric called `name`. There is none if the sizes differ.
    pub fn measurement(&self, name: &str) -> Option<&Measurement> {
        let Self::Measured(all) = self else { return None };
        all.iter().find_map(|(own, measurement)| (own == name).then_some(measurement))
    }
}

impl Differ {
    /// Until a metric is added it measures [`BuiltIn::EXACT`].
    pub fn new(context: &Context) -> Self {
        Self {
            bench: Bench::new(context, Vec::new()),
            queue: Queue::new(THREADS, DEFAULT_MEMORY_LIMIT),
        }
    }

    /// Adds a metric, for the pairs that are submitted from now on.
    #[must_use]
    pub fn metric(self, metric: impl Metric + 'static) -> Self {
        let metrics = [&self.bench.metrics[..], &[Arc::new(metric)]].concat();
        Self { bench: Bench::new(&self.bench.context, metrics), ..self }
    }

    /// The bytes of pixels that unfinished pairs may hold, 1 GiB by default. A larger pair runs alone.
    #[must_use]
    pub fn memory_limit(mut self, bytes: usize) -> Self {
        self.queue.set_limit(bytes);
        self
    }

    /// Queues a pair. It blocks only while that would pass the [memory limit](Self::memory_limit).
    pub fn submit(&self, pair: Pair<'static>) -> Ticket {
        let bench = Arc::clone(&self.bench);
        self.queue.submit(pair.bytes(), move || bench.compare(&pair))
    }

    /// Compares a pair on this thread, so its pixels may be borrowed.
    pub fn compare(&self, pair: &Pair<'_>) -> Result<Comparison, Error> {
        self.bench.compare(pair)
    }
}

impl Bench {
    fn new(context: &Context, metrics: Vec<Arc<dyn Metric>>) -> Arc<Self> {
        Arc::new(Self { context: context.clone(), metrics, idle_workspaces: Mutex::default() })
    }

    fn compare(&self, pair: &Pair<'_>) -> Result<Comparison, Error> {
        let [baseline, test] = pair.pictures.each_ref().map(|picture| picture.size());
        if baseline != test {
            return Ok(Comparison::SizeMismatch { baseline, test });
        }
        let mut workspace = lock(&self.idle_workspaces).pop().unwrap_or_default();
        let measurements =
            workspace.with(&self.context, pair, |operands| match &self.metrics[..] {
                [] => Ok(vec![measure(&BuiltIn::EXACT, operands)?]),
                metrics => metrics.iter().map(|metric| measure(&**metric, operands)).collect(),
            });
        let mut idle = lock(&self.idle_workspaces);
        if idle.len() < THREADS {
            idle.push(workspace);
        }
        measurements.map(Comparison::Measured)
    }
}

fn measure(metric: &dyn Metric, operands: &Operands<'_>) -> Result<(String, Measurement), Error> {
    let name = metric.name().to_owned();
    let cause = match catch_unwind(AssertUnwindSafe(|| metric.measure(operands))) {
        Ok(Ok(measurement)) => return Ok((name, measurement)),
        Ok(Err(error)) => match error.downcast::<Error>() {
            Ok(own) => return Err(*own),
            Err(foreign) => foreign.to_string(),
        },
        Err(_) => "it panicked".into(),
    };
    Err(Error::Metric { name, cause })
}

impl fmt::Debug for Differ {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names: Vec<_> = self.bench.metrics.iter().map(|metric| metric.name()).collect();
        f.debug_struct("Differ")
            .field("context", &self.bench.context)
            .field("metrics", &names)
            .finish()
    }
}
