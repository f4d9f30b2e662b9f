//! A file that is written only if the process crashes.
//!
//! A mark that is set before a build and cleared after it would also outlive Ctrl-C or a kill, and
//! so condemn a sound kernel. Only a signal handler can tell those from a crash.

#[cfg(unix)]
pub(crate) use unix::CrashNote;

#[cfg(not(unix))]
pub(crate) enum CrashNote {}

#[cfg(not(unix))]
impl CrashNote {
    pub(crate) fn new(_: std::path::PathBuf, _: Vec<u8>) -> Option<Self> {
        None
    }
}

#[cfg(unix)]
mod unix {
    use std::ffi::{CString, c_int, c_void};
    use std::os::unix::ffi::OsStrExt;
    use std::path::PathBuf;
    use std::ptr::{null, null_mut};
    use std::sync::atomic::AtomicPtr;
    use std::sync::atomic::Ordering::SeqCst;
    use std::sync::{Once, OnceLock};

    use libc::{SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGSEGV, SIGTRAP};

    const SIGNALS: [c_int; 6] = [SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGSEGV, SIGTRAP];

    /// Whoever takes a pointer out owns its contents.
    static PENDING: [AtomicPtr<Contents>; 64] = [const { AtomicPtr::new(null_mut()) }; 64];
    static EARLIER_ACTIONS: OnceLock<[libc::sigaction; SIGNALS.len()]> = OnceLock::new();

    struct Contents {
        path: CString,
        bytes: Vec<u8>,
    }

    /// Dropping it withdraws the note.
    pub(crate) struct CrashNote {
        slot: &'static AtomicPtr<Contents>,
        contents: *mut Contents,
        path: PathBuf,
    }

    impl CrashNote {
        /// `None` if too many are pending.
        pub(crate) fn new(path: PathBuf, bytes: Vec<u8>) -> Option<Self> {
            install_handler();
            let contents =
                Contents { path: CString::new(path.as_os_str().as_bytes()).ok()?, bytes };
            let contents = Box::into_raw(Box::new(contents));
            let claims = |slot: &&AtomicPtr<_>| {
                slot.compare_exchange(null_mut(), contents, SeqCst, SeqCst).is_ok()
            };
            let Some(slot) = PENDING.iter().find(claims) else {
                // SAFETY: it came from a box, and was not shared.
                drop(unsafe { Box::from_raw(contents) });
                return None;
            };
            Some(Self { slot, contents, path })
        }
    }

    impl Drop for CrashNote {
        fn drop(&mut self) {
            match self.slot.compare_exchange(self.contents, null_mut(), SeqCst, SeqCst) {
                // SAFETY: it came from a box, and the handler can no longer take it.
                Ok(contents) => drop(unsafe { Box::from_raw(contents) }),
                // The process has outlived the signal, as a Java runtime's does.
                Err(_) => _ = std::fs::remove_file(&self.path),
            }
        }
    }

    /// Only once: a compiler may put its own handler on top, and two must not restore each other.
    fn install_handler() {
        static INSTALLED: Once = Once::new();
        // SAFETY: zeros are a valid action, and the handler makes only async-signal-safe calls.
        INSTALLED.call_once(|| unsafe {
            let earlier = SIGNALS.map(|signal| {
                let mut action = std::mem::zeroed();
                libc::sigaction(signal, null(), &mut action);
                action
            });
            _ = EARLIER_ACTIONS.set(earlier);
            let mut action: libc::sigaction = std::mem::zeroed();
            action.sa_sigaction = write_notes as *const () as usize;
            // A compiler that recurses without end has no stack left.
            action.sa_flags = libc::SA_SIGINFO | libc::SA_ONSTACK;
            SIGNALS.iter().for_each(|&signal| _ = libc::sigaction(signal, &action, null_mut()));
        });
    }

    /// Then hands the signal, for good, to whatever had it before.
    extern "C" fn write_notes(signal: c_int, info: *mut libc::siginfo_t, _: *mut c_void) {
        for slot in &PENDING {
            // SAFETY: what is taken out of a slot is a live box, which nothing frees from now on.
            let Some(note) = (unsafe { slot.swap(null_mut(), SeqCst).as_ref() }) else { continue };
            // SAFETY: the path ends in NUL, and the bytes are live. A failed open fails the rest.
            unsafe {
                let flags = libc::O_WRONLY | libc::O_CREAT | libc::O_TRUNC | libc::O_NOFOLLOW;
                let file = libc::open(note.path.as_ptr(), flags, 0o600);
                libc::write(file, note.bytes.as_ptr().cast(), note.bytes.len());
                libc::close(file);
            }
        }
        let index = SIGNALS.iter().position(|&own| own == signal);
        let Some((actions, index)) = EARLIER_ACTIONS.get().zip(index) else { return };
        // SAFETY: the system gave both the action and the information.
        unsafe {
            libc::sigaction(signal, &actions[index], null_mut());
            // A faulting instruction runs again, and faults again. Any other signal must be repeated.
            if (*info).si_code <= 0 || signal == SIGTRAP {
                libc::raise(signal);
            }
        }
    }
}
