//! Between planes of shared chroma and pixels that have their own. There and back changes no value.

use bytemuck::{Pod, cast_slice, cast_slice_mut};
use radixel_plan::{Depth, Desc};

use crate::{Color, Frame, Header, Result, Sampling, Values};

/// Where luma, Cb, Cr and alpha go in a pixel of YCrCb.
const CHANNEL_OF_PLANE: [usize; 4] = [0, 2, 1, 3];

impl Frame {
    /// Makes I420 into [`Color::YCrCb`], by repeating its chroma. Any other frame is returned as it is.
    pub fn into_ycrcb(self) -> Result<Self> {
        if self.header.channels.color != Color::I420 {
            return Ok(self);
        }
        self.validate()?;
        let ((width, height), depth) = (self.header.size(), self.values.depth());
        let mut header = Header {
            desc: Desc::new(width, height, 3, depth),
            chroma: Vec::new(),
            ..self.header.clone()
        };
        header.channels.color = Color::YCrCb;
        let (luma, stacked) = self.values.bytes().split_at(width * height * depth.bytes());
        let (blue, red) = match &self.chroma[..] {
            [blue, red] => (blue.bytes(), red.bytes()),
            _ => stacked.split_at(stacked.len() / 2),
        };
        let mut frame = Self::zeros(header)?;
        interleave(&[luma, blue, red], Sampling::C420, &mut frame);
        Ok(frame)
    }
}

/// The columns and rows that share a value of this plane.
fn block_of(plane: usize, sampling: Sampling) -> (usize, usize) {
    if matches!(plane, 1 | 2) { sampling.block() } else { (1, 1) }
}

pub(super) fn interleave(planes: &[&[u8]], sampling: Sampling, frame: &mut Frame) {
    fn repeat<T: Pod>(
        plane: &[u8],
        (across, down): (usize, usize),
        pixels: &mut [u8],
        desc: Desc,
        channel: usize,
    ) {
        let rows = cast_slice_mut::<_, T>(pixels).chunks_exact_mut(desc.width * desc.channels);
        let shared_rows = cast_slice::<_, T>(plane).chunks_exact(desc.width.div_ceil(across));
        for (row, shared) in rows.zip(shared_rows.flat_map(|row| std::iter::repeat_n(row, down))) {
            for (block, &value) in row.chunks_mut(across * desc.channels).zip(shared) {
                block.chunks_exact_mut(desc.channels).for_each(|pixel| pixel[channel] = value);
            }
        }
    }
    let desc = frame.header.desc;
    let repeat = if desc.depth == Depth::U8 { repeat::<u8> } else { repeat::<u16> };
    for (index, plane) in planes.iter().enumerate() {
        repeat(
            plane,
            block_of(index, sampling),
            frame.values.bytes_mut(),
            desc,
            CHANNEL_OF_PLANE[index],
        );
    }
}

/// Shared chroma is the mean of its pixels'.
pub(super) fn separate(frame: &Frame, sampling: Sampling, planes: &[Desc]) -> Result<Vec<Values>> {
    fn average<T: Pod + Into<u32> + TryFrom<u32>>(
        pixels: &[u8],
        desc: Desc,
        channel: usize,
        (across, down): (usize, usize),
        plane: &mut [u8],
    ) {
        let row_len = desc.width * desc.channels;
        let mut sums = vec![0; desc.width.div_ceil(across)];
        let shared_rows = cast_slice_mut::<_, T>(plane).chunks_exact_mut(sums.len());
        for (rows, shared) in cast_slice::<_, T>(pixels).chunks(down * row_len).zip(shared_rows) {
            sums.fill(0);
            // A block that the edge cuts repeats its last pixel, so that every mean is a shift.
            for row in rows.chunks(row_len).cycle().take(down) {
                for (block, sum) in sums.iter_mut().enumerate() {
                    let value =
                        |x: usize| row[x.min(desc.width - 1) * desc.channels + channel].into();
                    *sum += (block * across..(block + 1) * across).map(value).sum::<u32>();
                }
            }
            let shift = (across * down).ilog2();
            for (value, sum) in shared.iter_mut().zip(&sums) {
                *value = T::try_from((sum + (1 << shift >> 1)) >> shift).unwrap_or(T::zeroed());
            }
        }
    }
    let desc = frame.header.desc;
    let average = if desc.depth == Depth::U8 { average::<u8> } else { average::<u16> };
    let plane = |(index, &plane): (usize, &Desc)| {
        let mut values = Values::zeros(plane)?;
        average(
            frame.values.bytes(),
            desc,
            CHANNEL_OF_PLANE[index],
            block_of(index, sampling),
            values.bytes_mut(),
        );
        Ok(values)
    };
    planes.iter().enumerate().map(plane).collect()
}
