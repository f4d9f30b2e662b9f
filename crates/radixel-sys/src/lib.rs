//! OpenCL 1.2, loaded at run time, with statuses as `Result`s.
//!
//! Nothing links to OpenCL, so a program that uses this crate builds with no SDK and starts with
//! no driver. The calls are thin: those whose soundness rests on the caller are `unsafe`.
//!
//! | type | is |
//! |---|---|
//! | [`Api`] | the loaded library |
//! | [`Platform`], [`Device`] | what it offers |
//! | [`Context`], [`Queue`], [`Memory`], [`Program`], [`Kernel`], [`Event`] | owned OpenCL objects, released on drop |
//! | [`Error`], [`Status`] | which call failed, and how |
//!
//! ```
//! match radixel_sys::Api::get() {
//!     Ok(api) => println!("{} platforms", api.platforms()?.len()),
//!     Err(why) => println!("no OpenCL: {why}"),
//! }
//! # Ok::<(), radixel_sys::Error>(())
//! ```

mod adopt;
mod api;
mod device;
mod error;
mod handle;
mod program;
mod query;
mod queue;

pub use adopt::{MemoryProperties, QueueProperties};
pub use api::Api;
pub use device::{Device, DeviceProperties, Platform};
pub use error::{Error, Status};
pub use handle::{Context, Event, Kernel, Memory, Program, Queue};
pub use program::Parameter;
pub use queue::Region;
