//! Hidden files and folders that do not outlive their process for long.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// No user's file is named so by chance.
pub(super) const PREFIX: &str = ".radixel-unfinished-";

/// A hidden file or folder. Dropping it removes whatever is at its path.
///
/// Each is locked while it is in use. So one that a killed process left is known by its free lock, and is
/// removed by the next process that makes one in the same folder.
pub struct Temporary {
    path: PathBuf,
    _lock: Option<File>,
}

struct Registry {
    in_use: BTreeSet<PathBuf>,
    swept_folders: BTreeSet<PathBuf>,
}

fn registry() -> MutexGuard<'static, Registry> {
    static REGISTRY: Mutex<Registry> =
        Mutex::new(Registry { in_use: BTreeSet::new(), swept_folders: BTreeSet::new() });
    REGISTRY.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Removes every [`Temporary`] and ends the process, as a handler of Ctrl-C should.
pub fn exit_without_leftovers(status: i32) -> ! {
    // Holding the lock keeps other threads from making more.
    let registry = registry();
    registry.in_use.iter().for_each(|path| remove(path));
    std::process::exit(status)
}

impl Temporary {
    /// An empty folder.
    pub fn folder_in(folder: &Path) -> io::Result<Self> {
        Self::new(folder, |path| fs::create_dir(path).map(|()| ((), File::open(path).ok())))
            .map(|(this, ())| this)
    }

    /// A file that `options` create.
    pub fn file_in(folder: &Path, options: &fs::OpenOptions) -> io::Result<(Self, File)> {
        Self::new(folder, |path| {
            let file = options.clone().read(true).write(true).create_new(true).open(path)?;
            // On Windows a lock would keep the file's readers out.
            let lock = cfg!(unix).then(|| file.try_clone()).transpose()?;
            Ok((file, lock))
        })
    }

    /// `create` also gives a handle to lock.
    fn new<T>(
        folder: &Path,
        create: impl Fn(&Path) -> io::Result<(T, Option<File>)>,
    ) -> io::Result<(Self, T)> {
        let mut registry = registry();
        if registry.swept_folders.insert(folder.into()) {
            sweep(folder);
        }
        let locked = |path: &Path| {
            let (made, lock) = create(path)?;
            // Where locks do not work, nothing is swept either.
            lock.iter().for_each(|handle| _ = handle.lock());
            // Another process may have swept it just before that. This error asks for another name.
            if path.exists() { Ok((made, lock)) } else { Err(io::ErrorKind::AlreadyExists.into()) }
        };
        let made = tempfile::Builder::new()
            .prefix(PREFIX)
            .disable_cleanup(true)
            .make_in(folder, locked)?;
        let ((made, _lock), path) = made.into_parts();
        registry.in_use.insert(path.to_path_buf());
        Ok((Self { path: path.to_path_buf(), _lock }, made))
    }

    /// Where it is.
    pub fn path(&self) -> &Path {
        &self.path
    }
}

impl Drop for Temporary {
    fn drop(&mut self) {
        remove(&self.path);
        registry().in_use.remove(&self.path);
    }
}

fn sweep(folder: &Path) {
    let is_ours = |entry: &fs::DirEntry| {
        // Opening a pipe would wait for ever.
        entry.file_name().as_encoded_bytes().starts_with(PREFIX.as_bytes())
            && entry.file_type().is_ok_and(|kind| kind.is_file() || kind.is_dir())
    };
    for entry in fs::read_dir(folder).into_iter().flatten().flatten().filter(is_ours) {
        if cfg!(unix)
            && let Ok(handle) = File::open(entry.path())
            && handle.try_lock().is_ok()
        {
            remove(&entry.path());
        }
    }
}

fn remove(path: &Path) {
    _ = fs::remove_file(path).or_else(|_| fs::remove_dir_all(path));
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn only_what_no_process_holds_is_swept() {
        let folder = tempfile::tempdir().unwrap();
        let (held, _) = Temporary::file_in(folder.path(), &File::options()).unwrap();
        let held_folder = Temporary::folder_in(folder.path()).unwrap();
        let [orphan, users] =
            [&format!("{PREFIX}abcdef"), ".radixel-config"].map(|name| folder.path().join(name));
        [&orphan, &users].iter().for_each(|path| fs::write(path, "bytes").unwrap());
        sweep(folder.path());
        assert_eq!(
            [held.path(), held_folder.path(), &users, &orphan].map(Path::exists),
            [true, true, true, false]
        );
    }
}
