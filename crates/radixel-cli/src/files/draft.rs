//! Outputs that appear whole or not at all.

use std::fs::{self, File};
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::{Temporary, unnamed};

const OPEN_FILES: [&str; 4] = ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc/self/fd"];

/// A temporary file that becomes the output when published, and vanishes if dropped.
pub(crate) struct Draft {
    file: File,
    pub(crate) name: String,
    destination: Destination,
    /// Where the file is meanwhile, if it needs a name.
    temporary: Option<Temporary>,
}

enum Destination {
    File(PathBuf),
    /// A pipe or a device, which cannot be replaced by renaming.
    Stream(Box<dyn Write + Send + Sync>),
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
        let (file, temporary) = match &destination {
            Destination::Stream(_) => (tempfile::tempfile()?, None),
            Destination::File(path) => {
                let folder = path.parent().unwrap_or(path);
                let named = || {
                    Temporary::file_in(folder, &File::options())
                        .map(|(name, file)| (file, Some(name)))
                };
                let (file, temporary) =
                    unnamed::create_in(folder).map_or_else(named, |file| Ok((file, None)))?;
                existing.map_or(Ok(()), |old| file.set_permissions(old.permissions()))?;
                (file, temporary)
            }
        };
        Ok(Self { file, name: super::name_of(path, "standard output"), destination, temporary })
    }

    pub(crate) fn file(&mut self) -> &mut File {
        &mut self.file
    }

    /// For a format that needs no seeking. A pipe gets its bytes at once, and not when published.
    pub(super) fn stream(&mut self) -> &mut dyn Write {
        match &mut self.destination {
            Destination::Stream(stream) => stream,
            Destination::File(_) => &mut self.file,
        }
    }

    /// Publishes `bytes` as the whole file.
    pub(crate) fn publish_bytes(mut self, bytes: impl AsRef<[u8]>) -> Result<()> {
        self.file().write_all(bytes.as_ref()).with_context(|| self.name.clone())?;
        self.publish()
    }

    pub(crate) fn publish(self) -> Result<()> {
        let Self { mut file, name, destination, temporary } = self;
        let publish = || match destination {
            Destination::File(path) => {
                // Otherwise a power cut could leave neither the old file nor the new.
                if path.exists() {
                    file.sync_all()?;
                }
                match &temporary {
                    Some(temporary) => fs::rename(temporary.path(), path),
                    None => unnamed::publish(&file, &path),
                }
            }
            Destination::Stream(mut stream) => {
                file.rewind()?;
                io::copy(&mut file, &mut stream)?;
                stream.flush()
            }
        };
        publish().context(name)
    }
}
