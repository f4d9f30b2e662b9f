//! Messages on standard error, kept clear of the progress bar.

use std::collections::BTreeSet;
use std::fmt;
use std::io::Write;
use std::sync::{Mutex, OnceLock};

use indicatif::{ProgressBar, ProgressStyle};

pub(crate) const NO_THREAD: &str =
    "cannot start a thread: the system is out of memory or of threads";

static PROGRESS: OnceLock<ProgressBar> = OnceLock::new();

/// A bar over so many `things`. It shows only on a terminal.
pub(crate) fn progress_bar(count: usize, things: &str) -> &'static ProgressBar {
    PROGRESS.get_or_init(|| {
        let style = ProgressStyle::with_template(&format!(
            "{{bar:40}} {{pos}}/{{len}} {things}, {{eta}} left"
        ));
        ProgressBar::new(count as u64).with_style(style.expect("the template is well formed"))
    })
}

/// Writes a command's result to standard output.
pub(crate) fn print(text: &str) -> anyhow::Result<()> {
    anyhow::Context::context(std::io::stdout().write_all(text.as_bytes()), "standard output")
}

pub(crate) fn say(line: &str) {
    // A closed standard error is no reason to stop, or to panic as `eprintln!` would.
    let print = || _ = std::io::stderr().write_all(format!("{line}\n").as_bytes());
    match PROGRESS.get() {
        Some(bar) => bar.suspend(print),
        None => print(),
    }
}

/// Fails a command whose one error has been reported.
#[derive(Debug)]
pub(crate) struct AlreadySaid;

impl fmt::Display for AlreadySaid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("see above")
    }
}

pub(crate) fn error(error: &anyhow::Error) {
    if !error.is::<AlreadySaid>() {
        say(&format!("error: {}", message_of(error)));
    }
}

pub(crate) fn message_of(error: &anyhow::Error) -> String {
    let mut causes: Vec<String> = error.chain().map(ToString::to_string).collect();
    // Some decoders put their cause in their own message too.
    causes.dedup_by(|cause, outer| outer.contains(cause.as_str()));
    causes.join(": ")
}

/// Says `text` once, however many files and frames it applies to.
pub(crate) fn notice(text: &str) {
    if is_news(text) {
        say(&format!("note: {text}"));
    }
}

/// The same, with the name of the first file that it applies to. Both may hold a file's own text.
pub(crate) fn notice_about(name: &str, text: &str) {
    if is_news(text) {
        say(&printable(&format!("note: {name}: {text}")));
    }
}

fn is_news(text: &str) -> bool {
    static SAID: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());
    SAID.lock().is_ok_and(|mut said| said.insert(text.into()))
}

/// Spells out the characters that a terminal would obey, and those that XML cannot hold.
pub(crate) fn printable(text: &str) -> String {
    let is_unfit = |c: char| c.is_control() || matches!(c, '\u{FFFE}' | '\u{FFFF}');
    text.chars()
        .map(|c| if is_unfit(c) { c.escape_default().to_string() } else { c.into() })
        .collect()
}
