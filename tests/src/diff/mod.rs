//! Pairs of images to compare, and the metrics as their definitions have them, in f64.

pub mod perceptual;
mod scene;
pub mod similarity;

pub use scene::{Rgba, Scene};
