//! One module for each command that is no stage.

pub(crate) mod deconvolve;
pub(crate) mod devices;
pub(crate) mod diff;
pub(crate) mod find_template;
pub(crate) mod gen_kernels;
pub(crate) mod histogram;
pub(crate) mod info;
pub(crate) mod objects;
pub(crate) mod points;
pub(crate) mod register;
pub(crate) mod run;
pub(crate) mod skpdiff;
pub(crate) mod spectrogram;
pub(crate) mod stats;
pub(crate) mod tune;
