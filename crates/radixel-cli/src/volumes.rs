//! A file's frames as volumes, and back. Each channel and each time of a microscope's stack is a volume of its own.

use std::iter;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use radixel_io::{ArrayShape, Format, ReadOptions, Stack, Values};

use crate::console;
use crate::files::{self, Frames};
use crate::frame::{FileKind, Frame};

/// tifffile calls the first of three axes channels unless it is told otherwise, so more than these are slices.
const MOST_CHANNELS: usize = 4;

/// Among a stack's axes: `Z`, or else the last that is not of channels, or else the only one.
fn depth_axis(stack: &Stack) -> Option<usize> {
    let last = |holds: fn(char) -> bool| stack.axes.iter().rposition(|&(axis, _)| holds(axis));
    last(|axis| axis == 'Z').or(last(|axis| axis != 'C')).or(last(|_| true))
}

impl Frame {
    fn axes(&self) -> &[(char, usize)] {
        self.metadata.stack.as_ref().map_or(&[], |stack| &stack.axes)
    }

    /// Whether its file holds only the channels of a flat picture.
    fn is_one_of_channels(&self) -> bool {
        let has_names =
            self.metadata.stack.as_ref().is_some_and(|own| !own.channel_names.is_empty());
        matches!(self.axes(), &[('C', count)] if count <= MOST_CHANNELS || has_names)
    }

    /// The frames in each of its file's volumes, and how many volumes take turns. Without axes, all are one volume.
    pub(crate) fn volume_order(&self) -> Option<[usize; 2]> {
        let stack = self.metadata.stack.as_ref()?;
        let axis = depth_axis(stack)?;
        Some([stack.axes[axis].1, stack.axes[axis + 1..].iter().map(|(_, len)| len).product()])
    }

    /// The channel of its file's volume or, if it is none, frame of that `index`, and how many channels there are.
    pub(crate) fn channel_of_volume(&self, index: usize) -> [usize; 2] {
        let Some(stack) = &self.metadata.stack else { return [0, 1] };
        let mut axes = stack.axes.clone();
        if let Some(axis) = depth_axis(stack).filter(|_| self.desc.batch > 1) {
            axes.remove(axis);
        }
        let Some(own) = axes.iter().position(|&(axis, _)| axis == 'C') else { return [0, 1] };
        let faster: usize = axes[own + 1..].iter().map(|(_, len)| len).product();
        [index / faster % axes[own].1, axes[own].1]
    }

    /// At least one frame, all alike, as a batch.
    pub(crate) fn stacked(frames: Vec<Self>) -> Result<Self> {
        let desc = frames[0].desc;
        if let Some(other) = frames.iter().find(|own| own.desc != desc) {
            anyhow::bail!("its frames must be alike, but are {desc} and {}", other.desc);
        }
        let whole = desc.with_batch(desc.batch * frames.len());
        let (mut values, mut first) = (Values::zeros(whole)?, None);
        for (bytes, frame) in values.bytes_mut().chunks_mut(desc.bytes()).zip(frames) {
            bytes.copy_from_slice(frame.values.bytes());
            first.get_or_insert(frame);
        }
        Ok(Self { desc: whole, values, ..first.context("it holds no frames")? })
    }

    fn slice(&self, index: usize) -> Result<Self> {
        let desc = self.desc.with_batch(1);
        let mut values = Values::zeros(desc)?;
        values
            .bytes_mut()
            .copy_from_slice(&self.values.bytes()[index * desc.bytes()..][..desc.bytes()]);
        let chroma = self.chroma.iter().map(|plane| plane.slice(index)).collect::<Result<_>>()?;
        Ok(Self { desc, values, chroma, metadata: self.metadata.clone(), ..*self })
    }
}

/// Calls `next` for more whenever the items that it gave have been taken.
pub(crate) fn by_groups<'a, T: 'a, Group: Iterator<Item = Result<T>> + 'a>(
    mut next: impl FnMut() -> Result<Option<Group>> + 'a,
) -> impl Iterator<Item = Result<T>> + 'a {
    let groups = iter::from_fn(move || next().transpose());
    groups.flat_map(|group| {
        let (frames, failure) =
            group.map_or_else(|error| (None, Some(Err(error))), |own| (Some(own), None));
        frames.into_iter().flatten().chain(failure)
    })
}

/// The frames of an array with four axes are volumes already. Those that the user has chosen may be of any axis.
pub(crate) fn gathered(frames: Frames, is_chosen: bool) -> Frames {
    let mut frames = frames.map(|frame| frame.and_then(Frame::into_decoded));
    Box::new(by_groups(move || {
        let Some(first) = frames.next().transpose()? else { return Ok(None) };
        if first.origin.axes.planes {
            return Ok(Some(vec![Ok(first)].into_iter()));
        }
        if !is_chosen {
            ensure!(
                !first.is_one_of_channels(),
                "its frames are channels, and no volume; `--frames 0:` takes them for one all the same"
            );
            if first.axes().iter().map(|(axis, _)| axis).eq(&['C']) {
                console::notice(
                    "a stack whose only axis is of many channels is taken for a volume",
                );
            }
        }
        let order = first.volume_order();
        let [depth, turns] = order.unwrap_or([usize::MAX, 1]);
        let (mut volumes, mut count) = (Vec::new(), 0);
        for frame in iter::once(Ok(first)).chain(&mut frames).take(depth.saturating_mul(turns)) {
            volumes.resize_with(volumes.len().max(count % turns + 1), Vec::new);
            volumes[count % turns].push(frame?);
            count += 1;
        }
        ensure!(
            order.is_none() || count == depth * turns,
            "it ends within a volume of {depth} frames"
        );
        let volume = |frames| {
            let mut volume = Frame::stacked(frames)?;
            volume.origin.frames = volume.origin.frames.div_ceil(volume.desc.batch);
            Ok(volume)
        };
        Ok(Some(Vec::from_iter(volumes.into_iter().map(volume)).into_iter()))
    }))
}

/// The reverse of [`gathered`], for volumes that may now have another depth.
pub(crate) fn scattered<'a>(
    mut volumes: impl Iterator<Item = Result<Frame>> + 'a,
) -> impl Iterator<Item = Result<Frame>> + 'a {
    by_groups(move || {
        let Some(first) = volumes.next().transpose()? else { return Ok(None) };
        let (turns, stays_whole) =
            (first.volume_order().map_or(1, |[_, turns]| turns), first.origin.axes.planes);
        let depth = if stays_whole { 1 } else { first.desc.batch };
        let mut group: Vec<_> =
            iter::once(Ok(first)).chain(&mut volumes).take(turns).collect::<Result<_>>()?;
        for volume in &mut group {
            if let Some(stack) = volume.metadata.stack.as_mut().map(Arc::make_mut)
                && let Some(axis) = depth_axis(stack)
            {
                stack.axes[axis].1 = depth;
                stack.axes.retain(|&(_, len)| len > 1);
            }
        }
        let count = group.len();
        Ok(Some((0..depth * count).map(move |index| match stays_whole {
            true => group.pop().context("a volume is missing"),
            false => group[index % count].slice(index / count),
        })))
    })
}

/// All of a small file. An array of three axes is a volume, and each channel of a flat stack is one.
pub(crate) fn all_in(bytes: &[u8]) -> Result<Vec<Frame>> {
    let mut options = ReadOptions::default();
    options.array_shape = ArrayShape::Stack;
    let is_flat = |header: radixel_io::Header| !header.axes.rows;
    if Format::detect(bytes) == Some(Format::Npy)
        && options
            .from_bytes(bytes)
            .ok()
            .and_then(|mut own| own.next_header()?.ok())
            .is_none_or(is_flat)
    {
        return Ok(vec![files::only_frame(bytes)?]);
    }
    let reader = options.from_bytes(bytes)?;
    let kind = FileKind::of(reader.format());
    let frames: Vec<Result<_>> =
        reader.map(|frame| Ok(Frame::from_file(frame?, kind, 1))).collect();
    if frames.iter().flatten().any(Frame::is_one_of_channels) {
        return frames.into_iter().collect();
    }
    let volumes: Vec<_> = gathered(Box::new(frames.into_iter()), false).collect::<Result<_>>()?;
    ensure!(!volumes.is_empty(), "it holds no frames");
    Ok(volumes)
}
