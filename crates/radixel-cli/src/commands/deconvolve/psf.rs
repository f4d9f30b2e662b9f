//! Point spread functions, as a microscope measures them.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use radixel::{Convert, Depth, Desc};
use radixel_io::Values;

use crate::frame::Frame;
use crate::stages::convolve::{read_kernels, taps_of};
use crate::{console, files};

/// With fewer values, an even ground may well be meant.
const LEAST_MEASURED_VALUES: usize = 100;
/// Of the sizes of a voxel.
const TOLERANCE: f64 = 0.05;

#[derive(clap::Args)]
pub(super) struct Options {
    /// The point spread function, or one for each channel of a stack. If it is a volume, so is IN; otherwise each frame goes alone
    #[arg(value_name = "PSF")]
    pub(super) psf: PathBuf,
    /// The camera's offset in the PSF [default: its median, if that is an even ground under a peak]
    #[arg(long, value_name = "LEVEL", allow_negative_numbers = true, value_parser = super::level)]
    psf_offset: Option<f64>,
    /// Take the PSF's peak for its origin, and not its middle
    #[arg(long)]
    center_psf: bool,
}

/// One for all channels, or one for each. Each has a sum of 1.
pub(super) struct Psfs {
    name: String,
    each: Vec<Frame>,
}

impl Options {
    pub(super) fn read(&self) -> Result<Psfs> {
        let name = files::name_of(&self.psf, "standard input");
        let prepared = |(psf, _)| self.prepare(psf, &name);
        let each =
            read_kernels(&self.psf, true).and_then(|all| all.into_iter().map(prepared).collect());
        Ok(Psfs { each: each.with_context(|| name.clone())?, name })
    }

    fn prepare(&self, mut psf: Frame, name: &str) -> Result<Frame> {
        let found = || {
            let level = even_ground(&psf)?;
            let text = format!(
                "its even ground of {level} is taken for a camera's offset; --psf-offset gives another"
            );
            console::notice_about(name, &text);
            Some(level)
        };
        let offset = self.psf_offset.or_else(found).unwrap_or(0.0);
        if offset == 0.0 && taps_of(&psf).iter().any(|&tap| tap < 0.0) {
            console::notice(super::NEGATIVES);
        }
        let light: Vec<_> = taps_of(&psf).iter().map(|tap| (tap - offset).max(0.0)).collect();
        let total: f64 = light.iter().sum();
        ensure!(total > 0.0, "its values must have a positive sum, and none is above {offset}");
        psf.values = Values::F64(light);
        match peak_off_middle(&psf) {
            Some(shift) if self.center_psf => psf = centred(&psf, shift),
            Some([x, y, z]) => console::notice_about(
                name,
                &format!(
                    "its peak is {x},{y},{z} off its middle, so the result moves back as far; --center-psf prevents that"
                ),
            ),
            None => {}
        }
        Ok(Frame {
            metadata: psf.metadata.clone(),
            ..psf.apply(Convert::to(Depth::F64).scale(total.recip()))?
        })
    }
}

impl Psfs {
    pub(super) fn is_volume(&self) -> bool {
        self.each[0].desc.batch > 1
    }

    /// For the file's volume of that `index`. It says where the two do not seem to belong together.
    pub(super) fn for_volume(&self, index: usize, image: &Frame) -> Result<&Frame> {
        let [channel, channels] = image.channel_of_volume(index);
        ensure!(
            [1, channels].contains(&self.each.len()),
            "it has {channels} channel(s), but {} holds {} functions",
            self.name,
            self.each.len()
        );
        let psf = &self.each[channel % self.each.len()];
        if sides(psf.desc).iter().product::<usize>() > sides(image.desc).iter().product() {
            console::notice_about(&self.name, "it is larger than the image, which must come first");
        }
        let mut sizes = voxel(psf).into_iter().zip(voxel(image));
        if sizes.any(|(own, other)| {
            own.zip(other).is_some_and(|(a, b)| (a / b - 1.0).abs() > TOLERANCE)
        }) {
            console::notice_about(
                &self.name,
                "its voxels are not of the image's size, and it is not resampled",
            );
        }
        Ok(psf)
    }
}

fn sides(desc: Desc) -> [usize; 3] {
    [desc.width, desc.height, desc.batch]
}

/// Its width and its depth in micrometres, where the file says them.
fn voxel(frame: &Frame) -> [Option<f64>; 2] {
    let across = frame.metadata.resolution.as_ref().and_then(|own| own.per("um"));
    let spacing = frame.metadata.stack.as_ref().and_then(|own| own.slice_spacing.as_ref());
    let deep = spacing.filter(|own| ["um", "µm", "micron"].contains(&&*own.unit));
    [across.map(|[x, _]| x.recip()), deep.map(|own| own.value)]
}

/// The median, if the rim is as high, nothing lies far below it, a peak stands out, and it is enough of the sum to matter.
fn even_ground(psf: &Frame) -> Option<f64> {
    let (values, Desc { width, height, channels, .. }) = (taps_of(psf), psf.desc);
    let mut sorted = values.to_vec();
    sorted.sort_unstable_by(f64::total_cmp);
    let (least, median, most) = (sorted[0], sorted[values.len() / 2], sorted[values.len() - 1]);
    let is_on_rim = |i: &usize| {
        let [x, y, _] = place_of(i / channels, psf.desc);
        x == 0 || x == width - 1 || (height > 1 && (y == 0 || y == height - 1))
    };
    let rim: Vec<_> = (0..values.len()).filter(is_on_rim).map(|i| values[i]).collect();
    // A halo, unlike an offset, falls away towards the rim.
    let is_even =
        least > median / 2.0 && rim.iter().sum::<f64>() > 0.95 * median * rim.len() as f64;
    let matters = median * values.len() as f64 > 0.25 * values.iter().sum::<f64>();
    (values.len() >= LEAST_MEASURED_VALUES && is_even && most > 4.0 * median && matters)
        .then_some(median)
}

fn place_of(pixel: usize, Desc { width, height, .. }: Desc) -> [usize; 3] {
    [pixel % width, pixel / width % height, pixel / width / height]
}

/// From the middle to the centroid of all above half the greatest value, unless that is at most about half a pixel.
fn peak_off_middle(psf: &Frame) -> Option<[isize; 3]> {
    let half = taps_of(psf).iter().fold(0.0, |most, &tap| tap.max(most)) / 2.0;
    let (mut total, mut moments) = (0.0, [0.0; 3]);
    for (index, tap) in taps_of(psf).iter().enumerate() {
        let (weight, place) =
            ((tap - half).max(0.0), place_of(index / psf.desc.channels, psf.desc));
        total += weight;
        moments = [0, 1, 2].map(|axis| moments[axis] + weight * place[axis] as f64);
    }
    let shift = [0, 1, 2].map(|axis| {
        let off = moments[axis] / total - ((sides(psf.desc)[axis] - 1) / 2) as f64;
        if off.abs() < 0.75 { 0 } else { off.round() as isize }
    });
    (shift != [0; 3]).then_some(shift)
}

/// With zeros on one side, so that what lay `shift` off the middle is the middle.
fn centred(psf: &Frame, shift: [isize; 3]) -> Frame {
    let before = shift.map(|own| 2 * own.min(0).unsigned_abs());
    let [width, height, depth] =
        [0, 1, 2].map(|axis| sides(psf.desc)[axis] + 2 * shift[axis].unsigned_abs());
    let (desc, channels) = (psf.desc.with_size(width, height).with_batch(depth), psf.desc.channels);
    let mut values = vec![0.0; width * height * depth * channels];
    for (index, row) in taps_of(psf).chunks(psf.desc.width * channels).enumerate() {
        let [y, z] = [index % psf.desc.height + before[1], index / psf.desc.height + before[2]];
        values[((z * height + y) * width + before[0]) * channels..][..row.len()]
            .copy_from_slice(row);
    }
    Frame { metadata: psf.metadata.clone(), ..Frame::new(desc, Values::F64(values), psf.origin) }
}
