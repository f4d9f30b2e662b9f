//! Working memory that outlives a run.

use std::sync::Mutex;

use bytemuck::Pod;

use crate::host_memory::Aligned;
use crate::{Error, lock};

pub(super) struct Pool<T> {
    kept: usize,
    len: usize,
    idle: Mutex<Vec<Aligned<T>>>,
}

impl<T: Pod> Pool<T> {
    /// Keeps `kept` workspaces of `len` values.
    pub(super) fn new(kept: usize, len: usize) -> Result<Self, Error> {
        let idle = (0..kept).map(|_| Aligned::zeros(len)).collect::<Result<_, _>>()?;
        Ok(Self { kept, len, idle: Mutex::new(idle) })
    }

    pub(super) fn bytes(&self) -> usize {
        self.kept * self.len * size_of::<T>()
    }

    /// Lends a workspace to `work`. It allocates only when all are in use.
    pub(super) fn lend<R>(&self, work: impl FnOnce(&mut [T]) -> R) -> Result<R, Error> {
        let idle = lock(&self.idle).pop();
        let mut workspace = idle.map_or_else(|| Aligned::zeros(self.len), Ok)?;
        let result = work(&mut workspace);
        let mut idle = lock(&self.idle);
        if idle.len() < self.kept {
            idle.push(workspace);
        }
        Ok(result)
    }
}
