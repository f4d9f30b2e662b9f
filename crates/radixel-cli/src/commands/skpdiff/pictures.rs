//! skpdiff's three pictures of a pair that differs.

use std::path::PathBuf;

use anyhow::Result;
use radixel::diff::Workspace;
use radixel_io::{Format, RowColors};

use super::Named;
use crate::diff::comparer::{Comparer, Marks, Painter};
use crate::diff::highlight::each_pixel;
use crate::diff::ignoring::Ignored;
use crate::diff::row_writer::RowWriter;

#[derive(clap::Args)]
pub(super) struct Folders {
    /// Write masks here that are opaque where the pictures are equal
    #[arg(long = "alphaDir", value_name = "FOLDER")]
    alpha: Option<PathBuf>,
    /// Write each channel's absolute difference here
    #[arg(long = "rgbDiffDir", value_name = "FOLDER")]
    rgb: Option<PathBuf>,
    /// Write the changed pixels here, white on black
    #[arg(long = "whiteDiffDir", value_name = "FOLDER")]
    white: Option<PathBuf>,
}

type Brush = fn(&Marks<'_>) -> Vec<u8>;

/// In the order of [`Folders::all`].
const KINDS: [(RowColors<'static>, Brush); 3] = [
    (RowColors::Rgba, alpha_mask),
    (RowColors::Rgb, rgb_difference),
    (RowColors::Rgb, white_on_black),
];

impl Folders {
    fn all(&self) -> [Option<&PathBuf>; 3] {
        [&self.alpha, &self.rgb, &self.white].map(Option::as_ref)
    }

    /// Every picture that may be written.
    pub(super) fn paths_for(&self, pairs: &[Named]) -> Vec<PathBuf> {
        let folders = self.all().into_iter().flatten();
        folders.flat_map(|folder| pairs.iter().map(|pair| folder.join(&pair.common_name))).collect()
    }

    /// Returns the path of each kind that was asked for.
    pub(super) fn draw(
        &self,
        comparer: &Comparer<'_>,
        pair: &Named,
        frame: usize,
        workspace: &mut Workspace,
    ) -> Result<[Option<PathBuf>; 3]> {
        let paths = self.all().map(|folder| Some(folder?.join(&pair.common_name)));
        let mut writers = Vec::new();
        for (path, (colors, brush)) in paths.iter().zip(KINDS) {
            if let Some(path) = path {
                writers.push((RowWriter::new(path, Format::Png, colors)?, brush));
            }
        }
        if !writers.is_empty() {
            let paint = &mut |marks: &Marks<'_>| {
                writers.iter_mut().for_each(|(writer, brush)| {
                    writer.write((marks.width, marks.height), brush(marks))
                });
            };
            comparer.compare(
                pair.paths(),
                &Ignored::default(),
                workspace,
                Some(Painter { frame, needs_equal_pairs: true, paint }),
            )?;
        }
        writers.into_iter().try_for_each(|(writer, _)| writer.publish()).map(|()| paths)
    }
}

fn alpha_mask(marks: &Marks<'_>) -> Vec<u8> {
    marks.counted.iter().flat_map(|&counted| [0, 0, 0, !counted]).collect()
}

fn white_on_black(marks: &Marks<'_>) -> Vec<u8> {
    marks.counted.iter().flat_map(|&counted| [counted; 3]).collect()
}

fn rgb_difference(marks: &Marks<'_>) -> Vec<u8> {
    let [baseline, test] = marks.sides.map(|(desc, bytes)| {
        let mut pixels = vec![[0; 3]; marks.counted.len()];
        each_pixel(desc, bytes, &mut pixels, |[red, green, blue, _]| [red, green, blue]);
        pixels.into_flattened()
    });
    baseline.into_iter().zip(test).map(|(a, b)| a.abs_diff(b)).collect()
}
