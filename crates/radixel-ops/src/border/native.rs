//! Reading a row of pixels that may reach beyond its image.

use radixel_graph::native::{RawImage, WorkType};

use super::Border;

/// Fills `line` with the pixels from `left` on in row `y` of the first frame.
///
/// # Safety
/// Nothing writes `image` meanwhile.
#[inline(always)]
pub(crate) unsafe fn read<W: WorkType>(
    image: RawImage<'_>,
    [left, y]: [isize; 2],
    (border, border_value): (Border, [f64; 4]),
    line: &mut [W],
) {
    let desc = image.desc();
    let (pixels, channels) = (line.len() / desc.channels, desc.channels);
    let y = border.locate(y, desc.height);
    // SAFETY: the caller rules out writers.
    let row = y.map(|y| unsafe { image.values::<u8>(y, 0..desc.row_bytes()) });
    let bytes = |x: usize, pixels: usize| x * desc.pixel_bytes()..(x + pixels) * desc.pixel_bytes();

    let place = |x: isize| (x - left).clamp(0, pixels as isize) as usize;
    let inside = if row.is_some() { place(0)..place(desc.width as isize) } else { 0..0 };
    if let Some((y, row)) = y.zip(row).filter(|_| !inside.is_empty()) {
        let bytes = bytes(left.max(0) as usize, inside.len());
        image.prefetch(y + 2, bytes.clone());
        let values = &mut line[inside.start * channels..inside.end * channels];
        W::load(desc.depth, &row[bytes], values);
    }
    for outside in [0..inside.start, inside.end..pixels] {
        let Some(row) = row.filter(|_| border != Border::Constant) else {
            for pixel in
                line[outside.start * channels..outside.end * channels].chunks_exact_mut(channels)
            {
                pixel.iter_mut().zip(border_value).for_each(|(to, fill)| *to = W::narrowed(fill));
            }
            continue;
        };
        for i in outside {
            let x = border.locate(left + i as isize, desc.width).unwrap_or_default();
            // Most of a border repeats pixels that have just been loaded.
            match x.wrapping_add_signed(-left) {
                own if inside.contains(&own) && channels == 1 => line[i] = line[own],
                own if inside.contains(&own) => {
                    (0..channels).for_each(|c| line[i * channels + c] = line[own * channels + c])
                }
                _ => W::load(desc.depth, &row[bytes(x, 1)], &mut line[i * channels..][..channels]),
            }
        }
    }
}
