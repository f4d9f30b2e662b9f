//! `radixel resize`, `pyr-down`, `pyr-up` and `preprocess`.

use anyhow::{Result, anyhow, ensure};
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use radixel::{
    Blend, Depth, Desc, Fit, Graph, Interpolation, Preprocess, Pyramid, Resize, Threshold,
};
use radixel_graph::Literal;

use super::filter::sides;
use super::values::number;
use crate::alpha::Average;
use crate::chain::Chain;
use crate::channels::{Alpha, Channels};
use crate::frame::{FileKind, Frame, Origin};
use crate::job::{Job, Takes};
use crate::workload::Workload;

/// Of the first `count` of [`Interpolation::NAMED`].
pub(super) fn interpolations(count: usize) -> impl TypedValueParser<Value = Interpolation> {
    let value = |&(name, _): &(&'static str, _)| {
        PossibleValue::new(name).aliases((name == "bilinear").then_some("linear"))
    };
    let known = PossibleValuesParser::new(Interpolation::NAMED.iter().take(count).map(value));
    known.map(|name| name.to_lowercase().parse().unwrap_or(Interpolation::Bilinear))
}

pub(super) fn is_nearest(interpolation: Interpolation) -> bool {
    matches!(interpolation, Interpolation::Nearest | Interpolation::NearestExact)
}

impl Chain {
    /// Adds a resampling that costs so many `nanoseconds` for each value. `graph` gives it for colours as they are, or
    /// if it is told so, for colours times their alpha.
    pub(super) fn push_resampling(
        &mut self,
        is_nearest: bool,
        nanoseconds: f64,
        graph: impl Fn(bool) -> Graph,
    ) -> Result<()> {
        let (input, own) = (self.shape.desc, self.shape.channels);
        let work =
            |is_weighted| Workload::new(graph(is_weighted), nanoseconds * input.channels as f64);
        match own.alpha == Alpha::Straight && !is_nearest {
            true => self.push_weighted(Average::plain(input.depth), |_| work(true))?,
            false => self.push(work(false))?,
        }
        // Negative taps may overshoot a white that lies below the depth's largest value.
        match own.maximum.filter(|_| !is_nearest && !input.depth.is_float()) {
            Some(white) => self.step(Threshold::trunc(white.into())),
            None => Ok(()),
        }
    }

    /// Notes that `graph` gives the picture other pixels.
    fn rescale(&mut self, graph: impl Into<Graph>) -> Result<()> {
        let (input, output) = (self.shape.desc, graph.into().outputs(&[self.shape.desc])?[0]);
        self.shape.resample(
            [output.width as f64 / input.width as f64, output.height as f64 / input.height as f64],
            false,
        );
        Ok(())
    }
}

#[derive(clap::Args)]
pub(crate) struct ResizeArguments {
    /// The new width and height. With one left out, as in 640x or x360, the aspect is kept
    #[arg(value_name = "WxH", value_parser = open_sides)]
    to: [Option<usize>; 2],
    /// Keep the aspect, at the largest size that fits
    #[arg(long)]
    fit: bool,
    #[arg(long, ignore_case = true, default_value = "bilinear", value_parser = interpolations(usize::MAX))]
    interp: Interpolation,
}

fn open_sides(text: &str) -> Result<[Option<usize>; 2]> {
    let side = |text: &str| {
        text.trim().parse().map_err(|_| anyhow!("it takes a size such as 640x360, 640x or x360"))
    };
    match text.split_once(['x', 'X', '×']) {
        Some(("", height)) => Ok([None, Some(side(height)?)]),
        Some((width, "")) => Ok([Some(side(width)?), None]),
        _ => Ok(sides(text)?.map(Some)),
    }
}

impl Job for ResizeArguments {
    fn extend(&self, chain: &mut Chain) -> Result<()> {
        let [width, height] = self.to.map(|side| side.unwrap_or(usize::MAX));
        let resize = if self.fit || self.to.contains(&None) { Resize::to_fit } else { Resize::to };
        let resize = resize(width, height).interpolation(self.interp);
        chain.rescale(resize)?;
        let is_pillows = Interpolation::NAMED
            .iter()
            .any(|&(name, own)| own == self.interp && name.starts_with("pillow"));
        let Channels { alpha, opaque, .. } = chain.shape.channels;
        if is_pillows
            && (alpha, opaque, chain.shape.desc.depth) == (Alpha::Straight, 255.0, Depth::U8)
        {
            return chain.push(chain.light_work(resize.weigh_by_alpha()));
        }
        chain.push_resampling(is_nearest(self.interp), 0.4, |_| resize.into())
    }

    fn takes(&self) -> Takes {
        if is_nearest(self.interp) { Takes::Pixels } else { Takes::Values }
    }
}

#[derive(clap::Args)]
pub(crate) struct PyramidArguments<const ENLARGES: bool> {
    /// The result's size, which may be a pixel off
    #[arg(long, value_name = "WxH", value_parser = sides)]
    to: Option<[usize; 2]>,
}

impl<const ENLARGES: bool> Job for PyramidArguments<ENLARGES> {
    fn extend(&self, chain: &mut Chain) -> Result<()> {
        let step = if ENLARGES { Pyramid::up() } else { Pyramid::down() };
        let step = self.to.map_or(step, |[width, height]| step.size(width, height));
        chain.rescale(step)?;
        chain.push_resampling(false, 0.5, |_| step.into())
    }
}

#[derive(clap::Args)]
pub(crate) struct PreprocessArguments {
    /// The network's width and height
    #[arg(value_name = "WxH", value_parser = sides)]
    to: [usize; 2],
    #[arg(long, ignore_case = true, default_value = "stretch")]
    fit: Fitting,
    #[arg(long, ignore_case = true, default_value = "bilinear", value_parser = interpolations(usize::MAX))]
    interp: Interpolation,
    /// The grey of a letterbox's bars, and of what shows through a picture's alpha, from 0 to 255
    #[arg(long, value_name = "V", default_value = "114")]
    fill: u8,
    /// For red, green and blue, on a scale from 0 to 1
    #[arg(long, value_name = "M,…", value_delimiter = ',', default_value = "0", allow_hyphen_values = true, value_parser = number)]
    mean: Vec<f64>,
    #[arg(long, value_name = "S,…", value_delimiter = ',', default_value = "1", value_parser = number)]
    std: Vec<f64>,
    #[arg(long, value_name = "D", default_value = "f32")]
    depth: Depth,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Fitting {
    Stretch,
    Letterbox,
    Crop,
}

impl Job for PreprocessArguments {
    fn extend(&self, chain: &mut Chain) -> Result<()> {
        ensure!(self.depth.is_float(), "--depth must be f16, f32 or f64");
        if chain.shape.channels.alpha == Alpha::Premultiplied {
            chain.unpremultiply()?;
        }
        let (input, own) = (chain.shape.desc, chain.shape.channels);
        let (white, fill) = (own.white(input.depth), f64::from(self.fill) / 255.0);
        if own.alpha != Alpha::None {
            let pixel = Desc::new(1, 1, input.channels - 1, Depth::F64);
            let ground = Frame::new(
                pixel,
                vec![fill * white; pixel.channels].into(),
                Origin::of(FileKind::Array),
            );
            let ground = ground.apply(radixel::Convert::to(input.depth))?;
            chain.scale_alpha_to(radixel_io::full_scale(input.depth))?;
            chain.step(Literal::bind(
                [Literal::new(ground.values.bytes(), ground.desc)],
                Blend::over(),
                1,
            ))?;
        }
        let fit = match self.fit {
            Fitting::Stretch => Fit::Stretch,
            Fitting::Letterbox => Fit::Letterbox,
            Fitting::Crop => Fit::Crop,
        };
        let plain = Preprocess::to(self.to[0], self.to[1])
            .fit(fit)
            .interpolation(self.interp)
            .depth(self.depth);
        let preprocess =
            plain.fill(fill * white).scale(white.recip()).mean(&self.mean).std(&self.std);
        (chain.shape.channels, chain.shape.origin.axes.planes, chain.shape.metadata.stack) =
            (Channels::default(), true, None);
        chain.shape.change_domain();
        chain.push(chain.light_work(if own.is_blue_first() {
            preprocess.swap_rb()
        } else {
            preprocess
        }))
    }
}
