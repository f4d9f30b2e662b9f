//! Files that have no name until they are whole, so that not even a kill leaves one behind. Only Linux has them.

#[cfg(target_os = "linux")]
pub(super) use linux::{create_in, publish};

#[cfg(not(target_os = "linux"))]
pub(super) fn create_in(_: &std::path::Path) -> Option<std::fs::File> {
    None
}

#[cfg(not(target_os = "linux"))]
pub(super) fn publish(_: &std::fs::File, _: &std::path::Path) -> std::io::Result<()> {
    Err(std::io::ErrorKind::Unsupported.into())
}

#[cfg(target_os = "linux")]
mod linux {
    use std::fs::File;
    use std::io;
    use std::os::fd::AsRawFd;
    use std::path::{Path, PathBuf};

    use rustix::fs::{AtFlags, CWD, Mode, OFlags};

    use crate::fs::temporary::PREFIX;

    /// `None` where the file system has no such files.
    pub(in crate::fs) fn create_in(folder: &Path) -> Option<File> {
        let flags = OFlags::TMPFILE | OFlags::RDWR | OFlags::CLOEXEC;
        let file = File::from(rustix::fs::open(folder, flags, Mode::from(0o666)).ok()?);
        handle_of(&file).exists().then_some(file)
    }

    /// Gives `file` the name `path`, in place of any file that has it.
    pub(in crate::fs) fn publish(file: &File, path: &Path) -> io::Result<()> {
        let link = |to: &Path| {
            Ok(rustix::fs::linkat(CWD, handle_of(file), CWD, to, AtFlags::SYMLINK_FOLLOW)?)
        };
        // A link never replaces a file, as renaming does.
        let named =
            tempfile::Builder::new().prefix(PREFIX).make_in(path.parent().unwrap_or(path), link)?;
        Ok(named.persist(path)?)
    }

    fn handle_of(file: &File) -> PathBuf {
        format!("/proc/self/fd/{}", file.as_raw_fd()).into()
    }
}
