//! `radixel spectrum`.

use std::sync::LazyLock;

use anyhow::Result;
use radixel::{Custom, Depth, Desc, Dft, Element, Graph, Pixels, PixelsMut};

use crate::chain::Chain;
use crate::engine::Work;
use crate::pipeline::Job;

type Failure = Box<dyn std::error::Error + Send + Sync>;

/// From a whole spectrum, and from the half of one of even and of odd width.
static DRAWINGS: LazyLock<[Custom; 3]> = LazyLock::new(|| {
    let widths: [fn(usize) -> usize; 3] = [|bins| bins, |bins| 2 * bins - 2, |bins| 2 * bins - 1];
    widths.map(|width| {
        let picture = move |bins: &[Desc]| {
            Ok(vec![
                bins[0]
                    .with_size(width(bins[0].width), bins[0].height)
                    .with_channels(1)
                    .with_depth(Depth::U8),
            ])
        };
        Custom::new("spectrum", picture).native(|bins, pictures| match bins[0].desc().depth {
            Depth::F64 => draw::<f64>(&bins[0], &mut pictures[0]),
            _ => draw::<f32>(&bins[0], &mut pictures[0]),
        })
    })
});

#[derive(clap::Args)]
pub(crate) struct Arguments {}

impl Job for Arguments {
    fn extend(&self, chain: &mut Chain) -> Result<()> {
        chain.shape.change_domain();
        let shape = &chain.shape;
        if !shape.channels.is_complex && (shape.origin.is_picture() || shape.desc.channels != 2) {
            chain.make_grey()?;
        }
        chain.make_float()?;
        let input = chain.shape.desc;
        let (dft, drawing) = match input.channels {
            1 => (Dft::forward().half_spectrum(), &DRAWINGS[1 + input.width % 2]),
            _ => (Dft::forward(), &DRAWINGS[0]),
        };
        chain.push(Work::new(Graph::from(dft).then(drawing.clone()), input.pixel_bytes() as f64))
    }
}

/// `ln(1 + magnitude)`, stretched over 0 to 255, with the zero frequency at the centre.
fn draw<T: Element + Into<f64>>(
    spectrum: &Pixels<'_>,
    picture: &mut PixelsMut<'_>,
) -> Result<(), Failure> {
    let (Desc { width, height, batch, .. }, bins) = (picture.desc(), spectrum.desc().width);
    let mut levels = Vec::new();
    levels.try_reserve_exact(bins * height * batch)?;
    for row in 0..height * batch {
        let pairs = spectrum.row::<T>(row / height, row % height)?.chunks_exact(2);
        levels.extend(pairs.map(|bin| bin[0].into().hypot(bin[1].into()).ln_1p() as f32));
    }
    if !levels.iter().all(|level| level.is_finite()) {
        return Err("it holds NaN, infinity or values too large to transform".into());
    }
    let least = levels.iter().copied().fold(f32::INFINITY, f32::min);
    let range = levels.iter().copied().fold(least, f32::max) - least;
    let gain = if range > 0.0 { 255.0 / range } else { 0.0 };

    let uncentred = |at: usize, length: usize| {
        if at < length / 2 { at + length.div_ceil(2) } else { at - length / 2 }
    };
    for (frame, y, row) in picture.rows::<u8>()? {
        let (r, levels) = (uncentred(y, height), &levels[frame * height * bins..]);
        let (own, mirror) = (&levels[r * bins..], &levels[(height - r) % height * bins..]);
        for (x, pixel) in row.iter_mut().enumerate() {
            let k = uncentred(x, width);
            let level = if k < bins { own[k] } else { mirror[width - k] };
            *pixel = ((level - least) * gain + 0.5) as u8;
        }
    }
    Ok(())
}
