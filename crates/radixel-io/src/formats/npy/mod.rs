//! numpy's `.npy`.

mod read;
mod shape;
mod write;

pub(super) use self::read::NpyDecoder;
pub(super) use self::write::NpyEncoder;
