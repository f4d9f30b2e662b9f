//! Clearing temporary files away when the program is told to stop.

/// What shells report for a program that Ctrl-C stopped.
const EXIT_INTERRUPTED: i32 = 130;

pub(crate) fn remove_temporary_files_on_it() {
    keeping_ignored_signals(|| {
        // Without the handler the outputs are still safe, and only a hidden file may be left.
        let _ = ctrlc::set_handler(|| radixel_io::fs::exit_without_leftovers(EXIT_INTERRUPTED));
    });
}

/// `ctrlc` takes over all its signals or none, but one that `nohup` ignores must stay ignored.
#[cfg(unix)]
fn keeping_ignored_signals(install_handler: impl FnOnce()) {
    // SAFETY: ignoring a signal runs no code of ours.
    let ignore = |signal| unsafe { libc::signal(signal, libc::SIG_IGN) };
    let mut ignored = vec![libc::SIGHUP, libc::SIGINT, libc::SIGTERM];
    ignored.retain(|&signal| ignore(signal) == libc::SIG_IGN);
    install_handler();
    ignored.into_iter().for_each(|signal| _ = ignore(signal));
}

#[cfg(not(unix))]
fn keeping_ignored_signals(install_handler: impl FnOnce()) {
    install_handler();
}
