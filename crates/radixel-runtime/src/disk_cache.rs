//! Program binaries, and the verdicts on them, kept between processes.
//!
//! An entry is written under another name and then renamed, and is checked whole before a driver
//! sees it. So there are no locks, and no failure here costs more than a build.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use radixel_plan::{Program, envelope};
use sha2::{Digest, Sha256};

const MAGIC: &[u8; 8] = b"RADIXBIN";
const VERSION: u32 = 1;
/// Of entries and their drafts. No other file is ever removed.
const EXTENSION: &str = "radixel-binary";

#[derive(Clone)]
pub(crate) struct DiskCache {
    folder: PathBuf,
    limit: u64,
}

/// Stands for a program on one driver.
#[derive(PartialEq, Eq, Hash)]
pub(crate) struct Key([u8; 32]);

impl Key {
    /// `None` for a program whose binary would not stand in for its source.
    pub(crate) fn of(program: &Program, driver: &str) -> Option<Self> {
        // An included file may have changed, and a binary does not tell its parameters.
        let includes = |line: &str| {
            let directive = line.trim_start().strip_prefix('#');
            directive.is_some_and(|directive| directive.trim_start().starts_with("include"))
        };
        if program.options.contains(Program::CHECKS_ARGUMENTS)
            || program.source.lines().any(includes)
        {
            return None;
        }
        let mut hash = Sha256::new();
        for part in [driver, &program.options, &program.source] {
            hash.update((part.len() as u64).to_le_bytes());
            hash.update(part);
        }
        Some(Self(hash.finalize().into()))
    }
}

impl DiskCache {
    pub(crate) fn new(root: &Path, limit: u64) -> Self {
        Self { folder: root.join("programs"), limit }
    }

    pub(crate) fn get(&self, key: &Key) -> Option<Vec<u8>> {
        let path = self.path(key);
        // Opening a pipe would wait for ever.
        fs::metadata(&path).ok().filter(fs::Metadata::is_file)?;
        let file = File::open(&path).ok()?;
        file.metadata().ok().filter(is_trusted)?;
        let mut bytes = Vec::new();
        (&file).take(self.limit).read_to_end(&mut bytes).ok()?;
        let (VERSION, payload) = envelope::open(MAGIC, &bytes).ok()? else { return None };
        let binary = payload.strip_prefix(&key.0)?.to_vec();
        // Windows sets times only through a handle that can write.
        _ = File::options()
            .append(true)
            .open(path)
            .and_then(|file| file.set_modified(SystemTime::now()));
        Some(binary)
    }

    /// Whether an entry could be written. Some drivers take long to hand a binary over.
    pub(crate) fn is_writable(&self) -> bool {
        self.draft().is_ok()
    }

    pub(crate) fn put(&self, key: &Key, binary: &[u8]) -> io::Result<()> {
        let bytes = sealed(key, binary);
        if bytes.len() as u64 > self.limit {
            return Ok(());
        }
        let mut draft = self.draft()?;
        draft.write_all(&bytes)?;
        draft.persist(self.path(key))?;
        self.trim()
    }

    /// The path and bytes of an entry, for code that can do no more than write them.
    pub(crate) fn prepared(&self, key: &Key, payload: &[u8]) -> io::Result<(PathBuf, Vec<u8>)> {
        fs::create_dir_all(&self.folder)?;
        Ok((self.path(key), sealed(key, payload)))
    }

    fn draft(&self) -> io::Result<tempfile::NamedTempFile> {
        fs::create_dir_all(&self.folder)?;
        tempfile::Builder::new().suffix(&format!(".{EXTENSION}")).tempfile_in(&self.folder)
    }

    /// Removes what was used longest ago, and with it in time the drafts of killed processes.
    fn trim(&self) -> io::Result<()> {
        let described = |entry: fs::DirEntry| {
            let path = Some(entry.path()).filter(|p| p.extension() == Some(EXTENSION.as_ref()))?;
            let metadata = entry.metadata().ok()?;
            Some((metadata.modified().ok()?, metadata.len(), path))
        };
        let mut files: Vec<_> =
            fs::read_dir(&self.folder)?.flatten().filter_map(described).collect();
        files.sort_unstable();
        let mut kept = 0_u64;
        for (_, bytes, path) in files.into_iter().rev() {
            kept = kept.saturating_add(bytes);
            if kept > self.limit {
                // Another process may have been first.
                _ = fs::remove_file(path);
            }
        }
        Ok(())
    }

    fn path(&self, key: &Key) -> PathBuf {
        let name: String = key.0.iter().map(|byte| format!("{byte:02x}")).collect();
        self.folder.join(name).with_extension(EXTENSION)
    }
}

fn sealed(key: &Key, payload: &[u8]) -> Vec<u8> {
    envelope::seal(MAGIC, VERSION, &[&key.0, payload].concat())
}

/// A binary is code, so only the user's own and root's are taken.
#[cfg(unix)]
fn is_trusted(metadata: &fs::Metadata) -> bool {
    use std::os::unix::fs::MetadataExt;
    const WRITABLE_BY_OTHERS: u32 = 0o022;
    // SAFETY: it has no preconditions, and cannot fail.
    let user = unsafe { libc::geteuid() };
    [0, user].contains(&metadata.uid()) && metadata.mode() & WRITABLE_BY_OTHERS == 0
}

#[cfg(not(unix))]
fn is_trusted(_: &fs::Metadata) -> bool {
    true
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    fn program(source: &str, options: &str) -> Program {
        Program { name: "test".into(), source: source.into(), options: options.into() }
    }

    fn key(source: &str) -> Key {
        Key::of(&program(source, ""), "driver").unwrap()
    }

    fn cache(limit: u64) -> (tempfile::TempDir, DiskCache) {
        let root = tempfile::tempdir().unwrap();
        let cache = DiskCache::new(&root.path().join("not/yet/there"), limit);
        (root, cache)
    }

    #[test]
    fn source_options_and_driver_each_make_the_key() {
        let (_root, cache) = cache(1000);
        cache.put(&key("ab"), b"binary").unwrap();
        assert_eq!(cache.get(&key("ab")).unwrap(), b"binary");
        for (source, options, driver) in
            [("a", "", "driver"), ("ab", "-w", "driver"), ("ab", "", "newer"), ("b", "a", "driver")]
        {
            assert_eq!(cache.get(&Key::of(&program(source, options), driver).unwrap()), None);
        }
        assert!(Key::of(&program("int a;\n # include \"mine.h\"", ""), "driver").is_none());
    }

    #[test]
    fn a_damaged_or_misplaced_entry_is_a_miss() {
        let (_root, cache) = cache(1000);
        cache.put(&key("a"), b"binary").unwrap();
        let whole = fs::read(cache.path(&key("a"))).unwrap();
        fs::write(cache.path(&key("b")), &whole).unwrap();
        assert_eq!(cache.get(&key("b")), None);
        for at in 0..whole.len() {
            let mut flipped = whole.clone();
            flipped[at] ^= 4;
            for bytes in [&whole[..at], &flipped] {
                fs::write(cache.path(&key("a")), bytes).unwrap();
                assert_eq!(cache.get(&key("a")), None);
            }
        }
    }

    #[test]
    fn the_least_recently_used_go_and_other_files_stay() {
        let (_root, cache) = cache(3500);
        let age = |path: PathBuf, seconds| {
            let file = File::options().write(true).open(path).unwrap();
            file.set_modified(SystemTime::now() - Duration::from_secs(seconds)).unwrap();
        };
        for (source, seconds) in [("a", 30), ("b", 20), ("c", 10)] {
            cache.put(&key(source), &[0; 1000]).unwrap();
            age(cache.path(&key(source)), seconds);
        }
        let (notes, orphan) =
            (cache.folder.join("notes"), cache.draft().unwrap().keep().unwrap().1);
        for path in [&notes, &orphan] {
            fs::write(path, [0; 5000]).unwrap();
            age(path.clone(), 99);
        }
        cache.get(&key("a")).unwrap();
        cache.put(&key("d"), &[0; 1000]).unwrap();
        cache.put(&key("e"), &[0; 4000]).unwrap();
        let kept = ["a", "b", "c", "d", "e"].map(|source| cache.get(&key(source)).is_some());
        assert_eq!(kept, [true, false, true, true, false]);
        assert!(notes.exists() && !orphan.exists());
    }

    #[test]
    fn a_process_killed_as_it_writes_leaves_the_cache_usable() {
        const FOLDER: &str = "RADIXEL_WRITE_FOR_EVER_IN";
        let binary = vec![7; 8 << 20];
        if let Some(root) = std::env::var_os(FOLDER) {
            let cache = DiskCache::new(root.as_ref(), u64::MAX);
            return (0..10_000).for_each(|_| cache.put(&key("a"), &binary).unwrap());
        }
        let root = tempfile::tempdir().unwrap();
        let cache = DiskCache::new(root.path(), u64::MAX);
        cache.put(&key("a"), &binary).unwrap();
        let has_draft = || fs::read_dir(&cache.folder).unwrap().count() > 1;
        // A draft that outlives its writer shows that the kill came in the midst of a write.
        while !has_draft() {
            let mut writer = std::process::Command::new(std::env::current_exe().unwrap())
                .args(["--exact", std::thread::current().name().unwrap()])
                .env(FOLDER, root.path())
                .stdout(std::process::Stdio::null())
                .spawn()
                .unwrap();
            while !has_draft() {
                assert_eq!(writer.try_wait().unwrap(), None);
            }
            writer.kill().and_then(|()| writer.wait()).unwrap();
            assert!(cache.get(&key("a")).unwrap() == binary);
        }
        cache.put(&key("b"), b"other").unwrap();
        assert_eq!(cache.get(&key("b")).unwrap(), b"other");
    }

    #[test]
    #[cfg(unix)]
    fn an_entry_that_others_could_have_written_is_a_miss() {
        use std::os::unix::fs::PermissionsExt;
        let (_root, cache) = cache(1000);
        cache.put(&key("a"), b"binary").unwrap();
        fs::set_permissions(cache.path(&key("a")), fs::Permissions::from_mode(0o660)).unwrap();
        assert_eq!(cache.get(&key("a")), None);
    }
}
