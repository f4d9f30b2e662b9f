//! What an array's axes are.

use radixel_plan::{Depth, Desc};

use crate::error::ensure;
use crate::{Alpha, ArrayAxes, ArrayShape, Channels, Color, Error, Header, Result};

/// How many frames an array holds, and what each is.
pub(super) fn frames_of(
    shape: &[usize],
    reading: ArrayShape,
    depth: Depth,
    is_complex: bool,
) -> Result<(usize, Header)> {
    ensure!(!shape.contains(&0), Unsupported, "the array is empty: its shape is {shape:?}");
    let is_frame = matches!(*shape, [_] | [_, _])
        || matches!(*shape, [_, _, ..=4]) && (shape[2] == 1 || !is_complex);
    let is_stack = match reading {
        ArrayShape::Frame => false,
        ArrayShape::Stack => true,
        ArrayShape::Planar => shape.len() == 4,
        ArrayShape::Any => !is_frame,
    };
    let (frames, frame) = match shape {
        [frames, frame @ ..] if is_stack => (*frames, frame),
        _ => (1, shape),
    };
    let wrong = |problem: &str| Error::Option {
        problem: format!("its shape is {shape:?}: {problem}"),
        option: "array_shape",
    };
    let mut axes = ArrayAxes { frames: is_stack, rows: frame.len() > 1, planes: false };
    let [planes, height, width, channels] = match *frame {
        [channels @ ..=4, height, width] if reading == ArrayShape::Planar => {
            [1, height, width, channels]
        }
        _ if reading == ArrayShape::Planar => {
            return Err(wrong("planes are (C, H, W) or (N, C, H, W), with C up to 4"));
        }
        [width] => [1, 1, width, 1],
        [height, width] => [1, height, width, 1],
        [height, width, channels @ ..=4] if channels == 1 || !is_complex => {
            [1, height, width, channels]
        }
        [planes, height, width] if is_stack => {
            axes.planes = true;
            [planes, height, width, 1]
        }
        [] => {
            return Err(Error::unsupported(format!(
                "its shape is {shape:?}: a frame needs at least one axis"
            )));
        }
        [_, _, _] if is_complex => return Err(wrong("a complex frame has no axis of channels")),
        [_, _, channels] => {
            return Err(wrong(&format!("that is {channels} channels, and the most is 4")));
        }
        _ => return Err(wrong("a frame is (W,), (H, W) or (H, W, C)")),
    };
    if is_complex && channels > 1 {
        return Err(wrong("complex planes cannot become channels"));
    }
    let desc =
        Desc::new(width, height, if is_complex { 2 } else { channels }, depth).with_batch(planes);
    desc.validate()?;
    let color = if is_complex { Color::Complex } else { Color::Unspecified };
    Ok((frames, Header { axes, ..Header::new(desc, Channels::new(color, Alpha::None)) }))
}

/// The shape of so many frames.
pub(super) fn of_frames(
    Header { desc, axes, .. }: &Header,
    frames: usize,
    is_complex: bool,
) -> Vec<usize> {
    let (has_planes, has_channels) =
        (axes.planes || desc.batch > 1, desc.channels > 1 && !is_complex);
    let all = [
        (axes.frames || frames > 1, frames),
        (has_planes, desc.batch),
        (axes.rows || desc.height > 1 || has_channels || has_planes, desc.height),
        (true, desc.width),
        (has_channels, desc.channels),
    ];
    all.into_iter().filter_map(|(is_kept, len)| is_kept.then_some(len)).collect()
}
