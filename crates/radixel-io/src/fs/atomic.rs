//! Outputs that appear whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use super::{Temporary, unnamed};

/// These name a file that the shell has opened, perhaps to append to.
const OPEN_FILES: [&str; 4] = ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc/self/fd"];

/// A temporary file that becomes the output when committed, and vanishes if dropped.
///
/// A file that it replaces keeps its permissions, and symbolic links to it. A pipe or a device gets its
/// bytes at the commit.
pub struct AtomicFile {
    file: BufWriter<File>,
    destination: Destination,
    /// Where the file is meanwhile, if it needs a name.
    temporary: Option<Temporary>,
    is_passing_through: bool,
}

enum Destination {
    File(PathBuf),
    /// A pipe or a device, which cannot be replaced by renaming.
    Stream(Box<dyn Write + Send + Sync>),
}

impl AtomicFile {
    /// Fails at once if `path` cannot be written.
    pub fn create(path: impl AsRef<Path>) -> io::Result<Self> {
        let path = path.as_ref();
        let existing = fs::metadata(path).ok();
        let path = match &existing {
            _ if OPEN_FILES.iter().any(|names| path.starts_with(names)) => {
                return Self::for_stream(File::options().append(true).open(path)?);
            }
            Some(old) if !old.is_file() => return Self::for_stream(File::create(path)?),
            Some(old) if old.permissions().readonly() => {
                return Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is read-only"));
            }
            Some(_) => path.canonicalize()?,
            None => std::path::absolute(path)?,
        };
        let folder = path.parent().unwrap_or(&path);
        let named =
            || Temporary::file_in(folder, &File::options()).map(|(name, file)| (file, Some(name)));
        let (file, temporary) =
            unnamed::create_in(folder).map_or_else(named, |file| Ok((file, None)))?;
        existing.map_or(Ok(()), |old| file.set_permissions(old.permissions()))?;
        Ok(Self::new(file, Destination::File(path), temporary))
    }

    /// For standard output, or any other stream.
    #[doc(hidden)]
    pub fn for_stream(stream: impl Write + Send + Sync + 'static) -> io::Result<Self> {
        Ok(Self::new(tempfile::tempfile()?, Destination::Stream(Box::new(stream)), None))
    }

    fn new(file: File, destination: Destination, temporary: Option<Temporary>) -> Self {
        Self { file: BufWriter::new(file), destination, temporary, is_passing_through: false }
    }

    /// Lets a pipe or a device have each byte at once. Call it before writing, and do not seek.
    pub fn pass_through(&mut self) {
        self.is_passing_through = true;
    }

    /// Gives the file its name, or the stream its bytes.
    pub fn commit(self) -> io::Result<()> {
        let mut file = self.file.into_inner()?;
        match self.destination {
            Destination::File(path) => {
                // Otherwise a power cut could leave neither the old file nor the new.
                if path.exists() {
                    file.sync_all()?;
                }
                match &self.temporary {
                    Some(temporary) => fs::rename(temporary.path(), path),
                    None => unnamed::publish(&file, &path),
                }
            }
            Destination::Stream(mut stream) => {
                file.rewind()?;
                io::copy(&mut file, &mut stream)?;
                stream.flush()
            }
        }
    }

    fn target(&mut self) -> &mut dyn Write {
        match &mut self.destination {
            Destination::Stream(stream) if self.is_passing_through => stream,
            _ => &mut self.file,
        }
    }
}

impl Write for AtomicFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.target().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.target().flush()
    }
}

impl Seek for AtomicFile {
    fn seek(&mut self, position: SeekFrom) -> io::Result<u64> {
        match self.destination {
            Destination::Stream(_) if self.is_passing_through => {
                Err(io::ErrorKind::NotSeekable.into())
            }
            _ => self.file.seek(position),
        }
    }
}
