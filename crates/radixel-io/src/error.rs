//! Why a file cannot be read or written.

use std::fmt::Display;
use std::io;

use radixel_plan::ShapeError;

/// A result whose error is this crate's.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a file cannot be read or written. No message names the file: the caller knows it.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The system failed to read or write.
    #[error(transparent)]
    Io(io::Error),
    /// The input has no bytes.
    #[error("it is empty")]
    Empty,
    /// The input starts as no format that can be read.
    #[error("it is not PNG, JPEG, TIFF, GIF, BMP, WebP, PNM, PFM, HDR, QOI, Y4M or .npy")]
    UnknownFormat,
    /// The input ends before its pixels do.
    #[error("it is truncated: its pixels are cut short")]
    Truncated,
    /// The input breaks the rules of its format.
    #[error("it is damaged: {0}")]
    Damaged(String),
    /// The input uses what cannot be read, or the output's format cannot hold the frames.
    #[error("{0}")]
    Unsupported(String),
    /// An option is wrong for this input, or is needed to tell two readings apart.
    #[error("{problem} (`{option}`)")]
    Option {
        /// What is wrong.
        problem: String,
        /// A field of [`RawLayout`](crate::RawLayout) or [`ReadOptions`](crate::ReadOptions).
        option: &'static str,
    },
    /// A frame is empty or too large, or its values do not fit its description.
    #[error(transparent)]
    Shape(#[from] ShapeError),
    /// So many bytes could not be allocated.
    #[error("cannot allocate {0} bytes")]
    OutOfMemory(usize),
}

impl Error {
    pub(crate) fn damaged(fault: impl Display) -> Self {
        Self::Damaged(fault.to_string())
    }

    pub(crate) fn unsupported(problem: impl Display) -> Self {
        Self::Unsupported(problem.to_string())
    }
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::UnexpectedEof => Self::Truncated,
            _ => Self::Io(error),
        }
    }
}

/// Returns the error `$variant` with a formatted message, unless `$condition` holds.
macro_rules! ensure {
    ($condition:expr, $variant:ident, $($message:tt)+) => {
        if !$condition {
            return Err($crate::Error::$variant(format!($($message)+)));
        }
    };
}
pub(crate) use ensure;
