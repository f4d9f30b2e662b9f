//! Outputs that appear whole or not at all.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use anyhow::{Context, Result, ensure};
use tempfile::{Builder, NamedTempFile};

const OPEN_FILES: [&str; 4] = ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc/self/fd"];

/// A temporary file that becomes the output when published, and vanishes if dropped.
pub(crate) struct Draft {
    file: NamedTempFile,
    pub(crate) name: String,
    destination: Destination,
    _listed: Listed,
}

enum Destination {
    File(PathBuf),
    /// A pipe or a device, which cannot be replaced by renaming.
    Stream(Box<dyn Write + Send + Sync>),
}

/// A temporary file's or folder's entry in the list that an interrupt clears up.
pub(crate) struct Listed(PathBuf);

pub(super) fn unfinished() -> MutexGuard<'static, BTreeSet<PathBuf>> {
    static DRAFTS: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());
    DRAFTS.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Draft {
    pub(crate) fn new(path: &Path) -> Result<Self> {
        Self::open(path).with_context(|| super::name_of(path, "standard output"))
    }

    /// Also makes the folders that lead to it.
    pub(crate) fn with_folders(path: &Path) -> Result<Self> {
        if let Some(folder) = path.parent() {
            fs::create_dir_all(folder).with_context(|| folder.display().to_string())?;
        }
        Self::new(path)
    }

    fn open(path: &Path) -> Result<Self> {
        let existing = fs::metadata(path).ok();
        let destination = match &existing {
            _ if super::is_standard_stream(path) => Destination::Stream(Box::new(io::stdout())),
            // These name a file that the shell has opened, perhaps to append to.
            _ if OPEN_FILES.iter().any(|names| path.starts_with(names)) => {
                Destination::Stream(Box::new(File::options().append(true).open(path)?))
            }
            Some(metadata) if !metadata.is_file() => {
                Destination::Stream(Box::new(File::create(path)?))
            }
            Some(metadata) => {
                ensure!(!metadata.permissions().readonly(), "it is read-only");
                // Through a symbolic link, the file is replaced and the link stays.
                Destination::File(path.canonicalize()?)
            }
            None => Destination::File(std::path::absolute(path)?),
        };
        let mut builder = Builder::new();
        builder.prefix(".radixel-");
        let mut drafts = unfinished();
        let file = match &destination {
            Destination::Stream(_) => builder.tempfile()?,
            Destination::File(path) => {
                // An ordinary new file's permissions, where a temporary one's would be private.
                let file = builder
                    .make_in(path.parent().unwrap_or(path), |draft| File::create_new(draft))?;
                existing.map_or(Ok(()), |old| file.as_file().set_permissions(old.permissions()))?;
                file
            }
        };
        drafts.insert(file.path().into());
        let (name, _listed) = (super::name_of(path, "standard output"), Listed(file.path().into()));
        Ok(Self { file, name, destination, _listed })
    }

    pub(crate) fn file(&mut self) -> &mut File {
        self.file.as_file_mut()
    }

    /// For a format that needs no seeking. A pipe gets its bytes at once, and not when published.
    pub(super) fn stream(&mut self) -> &mut dyn Write {
        match &mut self.destination {
            Destination::Stream(stream) => stream,
            Destination::File(_) => self.file.as_file_mut(),
        }
    }

    /// Publishes `bytes` as the whole file.
    pub(crate) fn publish_bytes(mut self, bytes: impl AsRef<[u8]>) -> Result<()> {
        self.file().write_all(bytes.as_ref()).with_context(|| self.name.clone())?;
        self.publish()
    }

    pub(crate) fn publish(self) -> Result<()> {
        let Self { mut file, name, destination, _listed } = self;
        match destination {
            Destination::File(path) => {
                file.persist(path).map(drop).map_err(|failure| failure.error)
            }
            Destination::Stream(mut stream) => file
                .rewind()
                .and_then(|()| io::copy(&mut file, &mut stream))
                .and_then(|_| stream.flush()),
        }
        .context(name)
    }
}

impl Listed {
    pub(crate) fn new(path: &Path) -> Self {
        unfinished().insert(path.into());
        Self(path.into())
    }
}

impl Drop for Listed {
    fn drop(&mut self) {
        unfinished().remove(&self.0);
    }
}
