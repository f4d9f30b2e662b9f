//! Between planes of shared chroma and pixels that have their own. There and back changes no value.

use bytemuck::{Pod, cast_slice, cast_slice_mut};
use radixel_plan::{Depth, Desc};

use crate::error::ensure;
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
        ensure!(matches!(self.values, Values::U8(_)), Unsupported, "I420 is bytes");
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

/// Picks the instance of a function for a frame's type and channels, and for the columns that share a value.
/// With those known, its loops are several times faster.
macro_rules! instance {
    ($function:ident, $desc:expr, $across:expr) => {
        match ($desc.depth == Depth::U8, $desc.channels, $across) {
            (true, 4, _) => $function::<u8, 4, 1>,
            (true, _, 1) => $function::<u8, 3, 1>,
            (true, _, 2) => $function::<u8, 3, 2>,
            (true, _, _) => $function::<u8, 3, 4>,
            (false, _, 1) => $function::<u16, 3, 1>,
            (false, _, 2) => $function::<u16, 3, 2>,
            (false, _, _) => $function::<u16, 3, 4>,
        }
    };
}

pub(super) fn interleave(planes: &[&[u8]], sampling: Sampling, frame: &mut Frame) {
    let desc = frame.header.desc;
    for (y, row) in frame.values.bytes_mut().chunks_exact_mut(desc.row_bytes()).enumerate() {
        for (index, plane) in planes.iter().enumerate() {
            let (across, down) = block_of(index, sampling);
            let shared = &plane[y / down * desc.width.div_ceil(across) * desc.depth.bytes()..];
            instance!(repeat, desc, across)(shared, row, CHANNEL_OF_PLANE[index]);
        }
    }
}

fn repeat<T: Pod, const CHANNELS: usize, const ACROSS: usize>(
    shared: &[u8],
    row: &mut [u8],
    channel: usize,
) {
    let shared: &[T] = cast_slice(shared);
    let (blocks, cut) =
        cast_slice_mut::<_, T>(row).as_chunks_mut::<CHANNELS>().0.as_chunks_mut::<ACROSS>();
    cut.iter_mut().for_each(|pixel| pixel[channel] = shared[blocks.len()]);
    for (block, &value) in blocks.iter_mut().zip(shared) {
        block.iter_mut().for_each(|pixel| pixel[channel] = value);
    }
}

/// Shared chroma is the mean of its pixels'.
pub(super) fn separate(frame: &Frame, sampling: Sampling, planes: &[Desc]) -> Result<Vec<Values>> {
    let (desc, pixels) = (frame.header.desc, frame.values.bytes());
    let plane = |(index, &plane): (usize, &Desc)| {
        let (mut values, (across, down)) = (Values::zeros(plane)?, block_of(index, sampling));
        let shared_rows = values.bytes_mut().chunks_exact_mut(plane.row_bytes());
        for (rows, shared) in pixels.chunks(down * desc.row_bytes()).zip(shared_rows) {
            let (first, last) = (&rows[..desc.row_bytes()], &rows[rows.len() - desc.row_bytes()..]);
            instance!(average, desc, across)([first, last], shared, CHANNEL_OF_PLANE[index]);
        }
        Ok(values)
    };
    planes.iter().enumerate().map(plane).collect()
}

/// Both rows are the same one where a block has only one.
fn average<T: Pod + Into<u32> + TryFrom<u32>, const CHANNELS: usize, const ACROSS: usize>(
    rows: [&[u8]; 2],
    shared: &mut [u8],
    channel: usize,
) {
    let mean = |upper: &[[T; CHANNELS]], lower: &[[T; CHANNELS]]| {
        let sum: u32 =
            upper.iter().zip(lower).map(|(a, b)| a[channel].into() + b[channel].into()).sum();
        let count = 2 * upper.len() as u32;
        T::try_from((sum + count / 2) / count).unwrap_or(T::zeroed())
    };
    let [(upper, upper_cut), (lower, lower_cut)] =
        rows.map(|row| cast_slice::<_, T>(row).as_chunks::<CHANNELS>().0.as_chunks::<ACROSS>());
    let (whole, cut) = cast_slice_mut::<_, T>(shared).split_at_mut(upper.len());
    for ((value, upper), lower) in whole.iter_mut().zip(upper).zip(lower) {
        *value = mean(upper, lower);
    }
    cut.iter_mut().for_each(|value| *value = mean(upper_cut, lower_cut));
}
