//! Ending with an error where Rust or a decoder would abort for want of memory.
//!
//! Images are allocated in ways that can fail, so that a batch goes on. This is for all the rest.

#[cfg(unix)]
pub(crate) fn report_as_error() {
    fn exit_with_error() -> ! {
        const MESSAGE: &[u8] = b"error: out of memory\n";
        // SAFETY: both are async-signal-safe, and the message is live.
        unsafe {
            libc::write(libc::STDERR_FILENO, MESSAGE.as_ptr().cast(), MESSAGE.len());
            libc::_exit(crate::EXIT_ERROR.into())
        }
    }
    // A new thread panics before any of our code runs, if it cannot map its signal stack.
    let (usual_hook, no_memory) =
        (std::panic::take_hook(), std::io::Error::from_raw_os_error(libc::ENOMEM).to_string());
    std::panic::set_hook(Box::new(move |panic| match panic.payload().downcast_ref::<String>() {
        Some(message) if message.ends_with(&no_memory) => exit_with_error(),
        _ => usual_hook(panic),
    }));
    extern "C" fn on_abort(_: libc::c_int) {
        if std::io::Error::last_os_error().raw_os_error() == Some(libc::ENOMEM) {
            exit_with_error();
        }
        // SAFETY: both are async-signal-safe.
        unsafe {
            libc::signal(libc::SIGABRT, libc::SIG_DFL);
            libc::raise(libc::SIGABRT);
        }
    }
    // SAFETY: the handler makes only async-signal-safe calls.
    unsafe { libc::signal(libc::SIGABRT, on_abort as *const () as libc::sighandler_t) };
}

#[cfg(not(unix))]
pub(crate) fn report_as_error() {}
