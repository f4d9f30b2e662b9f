//! Letting processes build side by side, and time alone.

use std::fs::File;
use std::io;
use std::path::Path;

/// A readers-writer lock between processes. Everyone passes a gate first, and a writer holds it,
/// so that a stream of readers cannot keep a writer waiting.
pub(crate) struct Turns {
    gate: File,
    machine: File,
}

/// Ends the turn when dropped.
pub(crate) struct Turn<'a>(&'a Turns);

impl Turns {
    pub(crate) fn open(folder: &Path) -> io::Result<Self> {
        Ok(Self {
            gate: File::create(folder.join("gate"))?,
            machine: File::create(folder.join("machine"))?,
        })
    }

    pub(crate) fn shared(&self) -> io::Result<Turn<'_>> {
        self.gate.lock()?;
        self.machine.lock_shared()?;
        self.gate.unlock()?;
        Ok(Turn(self))
    }

    pub(crate) fn exclusive(&self) -> io::Result<Turn<'_>> {
        self.gate.lock()?;
        self.machine.lock()?;
        Ok(Turn(self))
    }
}

impl Drop for Turn<'_> {
    fn drop(&mut self) {
        let _ = self.0.machine.unlock().and(self.0.gate.unlock());
    }
}
