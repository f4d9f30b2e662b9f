//! tifffile's description: an array's shape, in JSON.

use serde_json::{Value, json};

use super::page::Page;
use super::series::Series;
use crate::{Convention, Header, Stack};

/// tifffile's letter for an axis that has no name.
const UNNAMED: char = 'Q';

pub(super) fn parse(description: &str, page: &Page) -> Option<Series> {
    description.starts_with('{').then_some(())?;
    let json: Value = serde_json::from_str(description).ok()?;
    let shape = json["shape"].as_array()?.iter().map(|len| usize::try_from(len.as_u64()?).ok());
    let letters =
        json["axes"].as_str().unwrap_or_default().chars().chain(std::iter::repeat(UNNAMED));
    let mut axes: Vec<_> = letters.zip(shape.collect::<Option<Vec<_>>>()?).collect();

    // The last axes are the page's own. A complex number is one element, though it was made two samples.
    let is_complex = page.header.channels.color == crate::Color::Complex;
    let pixels = page.info.width as usize * page.info.height as usize;
    let mut elements = 1_usize;
    while elements < pixels * usize::from(page.info.samples_per_pixel) {
        if is_complex && elements == pixels {
            break;
        }
        elements = elements.checked_mul(axes.pop()?.1)?;
    }
    axes.retain(|&(_, len)| len != 1);
    let stack = Stack { convention: Convention::Tifffile, axes, ..Stack::default() };
    Some(Series {
        images: Some(stack.frame_count()),
        may_lack_pages: json["truncated"] == true,
        stack,
        ..Series::default()
    })
}

/// `None` where the pages say as much.
pub(super) fn describe(stack: &Stack, Header { desc, .. }: &Header) -> Option<String> {
    let samples = (desc.channels > 1).then_some(('S', desc.channels));
    let axes =
        stack.axes.iter().copied().chain([('Y', desc.height), ('X', desc.width)]).chain(samples);
    let (letters, shape): (String, Vec<_>) = axes.unzip();
    (!stack.axes.is_empty()).then(|| json!({"shape": shape, "axes": letters}).to_string())
}
