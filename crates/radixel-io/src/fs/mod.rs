//! Files that appear whole or not at all, and temporary ones that do not pile up.

mod atomic;
mod temporary;
mod unnamed;

pub use self::atomic::AtomicFile;
#[doc(hidden)]
pub use self::temporary::{Temporary, exit_without_leftovers};
