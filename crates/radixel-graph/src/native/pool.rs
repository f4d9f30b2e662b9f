//! Working memory that outlives a run.

use std::sync::{Mutex, MutexGuard, PoisonError};

use bytemuck::Pod;

use super::error::Error;
use super::memory::Aligned;

/// Workspaces of one length.
pub struct Pool<T> {
    kept: usize,
    len: usize,
    idle: Mutex<Vec<Aligned<T>>>,
}

impl<T: Pod> Pool<T> {
    /// Keeps `kept` workspaces of `len` values.
    pub fn new(kept: usize, len: usize) -> Result<Self, Error> {
        let idle = (0..kept).map(|_| Aligned::zeros(len)).collect::<Result<_, _>>()?;
        Ok(Self { kept, len, idle: Mutex::new(idle) })
    }

    /// The memory that it keeps.
    pub fn bytes(&self) -> usize {
        self.kept * self.len * size_of::<T>()
    }

    /// Lends a workspace to `work`. It allocates only when all are in use.
    pub fn lend<R>(&self, work: impl FnOnce(&mut [T]) -> R) -> Result<R, Error> {
        let idle = self.idle().pop();
        let mut workspace = idle.map_or_else(|| Aligned::zeros(self.len), Ok)?;
        let result = work(&mut workspace);
        let mut idle = self.idle();
        if idle.len() < self.kept {
            idle.push(workspace);
        }
        Ok(result)
    }

    /// No panic can leave the list half-changed.
    fn idle(&self) -> MutexGuard<'_, Vec<Aligned<T>>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
