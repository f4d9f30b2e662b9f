//! Telling the levels of a pyramid from frames, where the file does not mark them.

use radixel_plan::Desc;

use super::TiffFile;
use super::page::Page;
use crate::Frame;

/// The two levels are compared in at most so many cells a side.
const CELLS: usize = 32;
/// Fewer pixels than so many a side could be alike by chance.
const LEAST_SIDE: usize = 8;

/// Whether each page is a smaller copy of the one before. Only the last two are decoded.
pub(super) fn is_pyramid(file: &mut TiffFile<'_>, pages: impl Iterator<Item = u64>) -> bool {
    let mut levels: Vec<Page> = Vec::new();
    for offset in pages {
        match file.tags_at(offset).and_then(|mut tags| Page::new(&mut tags)) {
            Ok(page)
                if levels
                    .last()
                    .is_none_or(|larger| is_reduced(larger.header.desc, page.header.desc)) =>
            {
                levels.push(page)
            }
            _ => return false,
        }
    }
    let [.., larger, smaller] = &mut levels[..] else { return false };
    let Desc { width, height, .. } = smaller.header.desc;
    let grid = ((width / 2).min(CELLS), (height / 2).min(CELLS));
    let [Ok(larger), Ok(smaller)] = [larger, smaller].map(|page| page.read(file, 0, 0)) else {
        return false;
    };
    let [larger, smaller] = [larger, smaller].map(|frame| cell_means(&frame, grid));
    let mean = larger.iter().sum::<f64>() / larger.len() as f64;
    let contrast: f64 = larger.iter().map(|level| (level - mean).powi(2)).sum();
    let error: f64 = larger.iter().zip(smaller).map(|(a, b)| (a - b).powi(2)).sum();
    error < 0.05 * contrast
}

fn is_reduced(larger: Desc, smaller: Desc) -> bool {
    let factor = larger.width as f64 / smaller.width as f64;
    factor >= 1.5
        && (larger.height as f64 / factor - smaller.height as f64).abs() <= 1.5
        && smaller.width.min(smaller.height) >= LEAST_SIDE
        && larger.with_size(1, 1) == smaller.with_size(1, 1)
}

/// Of each channel.
fn cell_means(frame: &Frame, (across, down): (usize, usize)) -> Vec<f64> {
    let Desc { width, height, channels, .. } = frame.header.desc;
    let mut cells = vec![(0.0, 0.0); across * down * channels];
    frame.for_each_level(|index, level| {
        let (x, y) = (index / channels % width, index / channels / width);
        let (sum, count) = &mut cells
            [(y * down / height * across + x * across / width) * channels + index % channels];
        (*sum, *count) = (*sum + level, *count + 1.0);
    });
    cells.into_iter().map(|(sum, count)| sum / count).collect()
}
