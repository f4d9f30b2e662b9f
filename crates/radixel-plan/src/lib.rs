//! The plain data that radixel's other crates exchange. Nothing here needs OpenCL.
//!
//! | type | says |
//! |---|---|
//! | [`Desc`] | what an image is: size, channels, [`Depth`] and batch |
//! | [`Layout`] | where its pixels lie in memory |
//! | [`Target`] | what a device can do |
//! | [`Plan`] | the sources, tables and launches that carry out an operation |
//! | [`PlanFile`] | plans for several targets, as bytes to store or embed |
//!
//! ```
//! use radixel_plan::{Depth, Desc, Layout, Rect};
//!
//! let frame = Desc::new(1920, 1080, 3, Depth::U8);
//! let (tile, layout) = Layout::packed(frame).crop(frame, Rect::new(8, 2, 64, 64))?;
//! assert_eq!((tile.width, layout.offset), (64, 2 * 5760 + 8 * 3));
//! # Ok::<(), radixel_plan::ShapeError>(())
//! ```

mod depth;
mod desc;
#[doc(hidden)]
pub mod envelope;
mod error;
mod file;
mod format1;
mod layout;
mod plan;
#[doc(hidden)]
pub mod probe;
mod scratch;
mod soundness;
mod target;

pub use depth::{Depth, Element};
pub use desc::Desc;
pub use error::ShapeError;
pub use file::{FileError, PlanFile};
pub use layout::{Layout, Rect};
pub use plan::Plan;
#[doc(hidden)]
pub use plan::{Argument, Binaries, Constant, Launch, Program, Requirements, Slot};
#[doc(hidden)]
pub use scratch::ScratchBuffers;
pub use target::Target;
