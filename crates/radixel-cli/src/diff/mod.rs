//! What `radixel diff` and `radixel skpdiff` are made of.

mod aligned;
mod alignment;
mod appearance;
pub(crate) mod comparer;
pub(crate) mod entry;
pub(crate) mod gates;
pub(crate) mod highlight;
pub(crate) mod ignoring;
pub(crate) mod json;
pub(crate) mod junit;
pub(crate) mod markdown;
mod masks;
pub(crate) mod pairing;
pub(crate) mod patterns;
mod regions;
pub(crate) mod report;
pub(crate) mod row_writer;
pub(crate) mod run;
pub(crate) mod settings;
pub(crate) mod source;
pub(crate) mod summary;
pub(crate) mod text;
pub(crate) mod update;
