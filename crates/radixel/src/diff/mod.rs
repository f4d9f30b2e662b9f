//! Comparing images with their baselines.
//!
//! | type | is |
//! |---|---|
//! | [`Picture`] | pixels to compare: on the host or the device, at any stride |
//! | [`Pair`] | a baseline, a test, and what to ignore in them |
//! | [`Metric`] | a way to compare: a [`BuiltIn`] or your own |
//! | [`Differ`] | some metrics, and a queue of pairs for them |
//! | [`Ticket`] | a pair's place in that queue |
//! | [`Comparison`] | the result: a [`Measurement`] by each metric, or two sizes that differ |
//!
//! ```
//! use radixel::diff::{BuiltIn, Differ, Pair, Picture};
//! use radixel::{Context, Depth, Desc, Layout, Rect};
//!
//! let desc = Desc::new(2, 2, 1, Depth::U8);
//! let picture = |values: Vec<u8>| Picture::from_host(values, desc, Layout::packed(desc));
//! let differ = Differ::new(&Context::auto()).metric(BuiltIn::EXACT).metric(BuiltIn::PSNR);
//!
//! let ticket = differ.submit(Pair::new(picture(vec![0, 1, 2, 3])?, picture(vec![0, 1, 9, 3])?));
//! // Submit more, or ask `ticket.is_finished()`.
//! let comparison = ticket.wait()?;
//! let exact = comparison.measurement("exact").unwrap();
//! assert_eq!((exact.different_pixels, exact.score), (1, 0.75));
//! assert_eq!(exact.bounds, Some(Rect::new(0, 1, 1, 1)));
//! # Ok::<(), radixel::Error>(())
//! ```

mod differ;
mod metric;
mod operands;
mod pair;
mod picture;
mod queue;
mod workspace;

pub use differ::{Comparison, Differ};
pub use metric::{Measurement, Metric};
pub use operands::Operands;
pub use pair::Pair;
pub use picture::Picture;
pub use queue::Ticket;
#[doc(inline)]
pub use radixel_ops::compare::{BuiltIn, PixelFormat};
#[doc(hidden)]
pub use workspace::Workspace;
