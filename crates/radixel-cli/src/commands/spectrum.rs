//! `radixel spectrum`.

use anyhow::{Result, bail, ensure};
use radixel::{Depth, Desc, Dft};

use crate::batch::Files;
use crate::engine::Work;
use crate::files::Format;
use crate::frame::{Frame, Values};
use crate::pipeline::Job;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    #[command(flatten)]
    pub(crate) files: Files,
}

impl Job for Arguments {
    fn prepare(&self, frame: Frame) -> Result<Frame> {
        let is_complex = frame.is_complex || (!frame.origin.is_picture && frame.desc.channels == 2);
        if is_complex { frame } else { frame.into_grey()? }.into_float()
    }

    fn work(&self, &Frame { desc: input, .. }: &Frame) -> Work {
        let dft = if input.channels == 1 { Dft::forward().half_spectrum() } else { Dft::forward() };
        super::dft::work(dft, input)
    }

    /// `ln(1 + magnitude)`, stretched over 0 to 255, with the zero frequency at the centre.
    fn finish(&self, input: Desc, spectrum: Frame, _: Format) -> Result<Frame> {
        let levels = match &spectrum.values {
            Values::F32(parts) => log_magnitudes(parts),
            Values::F64(parts) => log_magnitudes(parts),
            _ => bail!("the spectrum is {}", spectrum.desc),
        };
        ensure!(
            levels.iter().all(|level| level.is_finite()),
            "it holds NaN, infinity or values too large to transform"
        );
        let least = levels.iter().copied().fold(f32::INFINITY, f32::min);
        let range = levels.iter().copied().fold(least, f32::max) - least;
        let gain = if range > 0.0 { 255.0 / range } else { 0.0 };

        let (Desc { width, height, .. }, bins) = (input, spectrum.desc.width);
        let mut picture = Frame::zeros(Desc::new(width, height, 1, Depth::U8), spectrum.origin)?;
        let uncentred = |at: usize, length: usize| {
            if at < length / 2 { at + length.div_ceil(2) } else { at - length / 2 }
        };
        for (y, row) in picture.values.bytes_mut().chunks_exact_mut(width).enumerate() {
            let r = uncentred(y, height);
            let (own, mirror) = (&levels[r * bins..], &levels[(height - r) % height * bins..]);
            for (x, pixel) in row.iter_mut().enumerate() {
                let k = uncentred(x, width);
                let level = if k < bins { own[k] } else { mirror[width - k] };
                *pixel = ((level - least) * gain + 0.5) as u8;
            }
        }
        Ok(picture)
    }
}

fn log_magnitudes<T: Copy + Into<f64>>(parts: &[T]) -> Vec<f32> {
    parts.chunks_exact(2).map(|bin| bin[0].into().hypot(bin[1].into()).ln_1p() as f32).collect()
}
