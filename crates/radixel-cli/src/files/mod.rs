//! Between the command line's paths and frames, and `radixel-io`.

mod collisions;
mod input;
mod numbered;
mod output;
mod raw_format;

use std::path::Path;

pub(crate) use self::collisions::{check_collisions, real};
pub(crate) use self::input::{
    Frames, ReadOptions, Reading, frames_of, only_frame, parse_size, read_bytes,
};
pub(crate) use self::numbered::Numbered;
pub(crate) use self::output::{Output, OutputFile, WriteOptions, format_of};
pub(crate) use self::raw_format::RawFormat;

pub(crate) fn is_standard_stream(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// Whether an output is to be a folder.
pub(crate) fn names_folder(path: &Path) -> bool {
    path.to_string_lossy().ends_with(std::path::is_separator) || path.is_dir()
}

/// The path as messages show it.
pub(crate) fn name_of(path: &Path, standard_stream: &str) -> String {
    if is_standard_stream(path) { standard_stream.into() } else { path.display().to_string() }
}
