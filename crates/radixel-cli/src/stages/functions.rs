//! The stages that make each pixel from itself alone: tables, ranges, roots and matrices.

use std::path::PathBuf;

use anyhow::{Context, Result, anyhow, ensure};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use radixel::{
    CartToPolar, ColorMap, Convert, Depth, Desc, Graph, InRange, Lut, Math, Merge, MixChannels,
    PolarToCart, Split, Transform,
};
use radixel_graph::Literal;
use radixel_io::{Format, Values};

use super::other::{OtherFile, for_each_channel};
use super::values::number;
use crate::chain::Chain;
use crate::channels::{Alpha, Channels};
use crate::frame::{FileKind, Frame, Origin};
use crate::job::{IntoJob, Job};
use crate::{files, kernel_text};

impl Chain {
    /// Adds `graph`, whose channels mean no more than those of such a file would.
    fn push_new_channels(&mut self, graph: impl Into<Graph>) -> Result<()> {
        self.push(self.light_work(graph))?;
        self.shape.forget_levels();
        self.shape.channels = if self.shape.origin.is_picture() {
            Channels::of_picture(self.shape.desc)
        } else {
            Channels::default()
        };
        Ok(())
    }
}

#[derive(clap::Args)]
pub(crate) struct LutArguments {
    /// An array or a text table with a row for each value, of one entry or of one for each colour
    table: PathBuf,
}

struct Table {
    path: PathBuf,
    entries: Frame,
    /// Text has no depth of its own.
    is_text: bool,
}

impl IntoJob for LutArguments {
    fn into_job(self) -> Result<Box<dyn Job>> {
        let name = || files::name_of(&self.table, "standard input");
        let bytes = files::read_bytes(&self.table).with_context(name)?;
        let is_text = Format::detect(&bytes).is_none();
        let mut entries = if is_text {
            let (values, width) = kernel_text::parse(&bytes).with_context(name)?;
            Frame::new(
                Desc::new(width, values.len() / width, 1, Depth::F64),
                Values::F64(values),
                Origin::of(FileKind::Array),
            )
        } else {
            OtherFile::decode(&self.table, &bytes)?.frame
        };
        let Desc { width, height, channels, depth, .. } = entries.desc;
        let channels = if channels == 1 && width <= 4 { width } else { channels };
        entries.desc =
            Desc::new(width * height * entries.desc.channels / channels, 1, channels, depth);
        Ok(Box::new(Table { path: self.table, entries, is_text }))
    }
}

impl Job for Table {
    fn extend(&self, chain: &mut Chain) -> Result<()> {
        let (input, own, given) = (chain.shape.desc, chain.shape.channels, self.entries.desc);
        let is_whole = |value: &f64| value.fract() == 0.0;
        let depth = match &self.entries.values {
            Values::F64(values) if self.is_text => {
                if values.iter().all(is_whole) {
                    input.depth
                } else {
                    Depth::F32
                }
            }
            // numpy's default for whole numbers.
            Values::I64(_) => input.depth,
            _ => given.depth,
        };
        let mut order: Vec<_> = (0..given.channels).collect();
        if given.channels >= 3 && own.is_blue_first() {
            order.swap(0, 2);
        }
        // Alpha's entries are of no use.
        order.extend(
            (own.alpha != Alpha::None
                && given.channels > 1
                && given.channels + 1 == input.channels)
                .then_some(0),
        );
        let entries =
            self.entries.apply(Graph::from(MixChannels::of(order)).then(Convert::to(depth)))?;
        let lut =
            Literal::bind([Literal::new(entries.values.bytes(), entries.desc)], Lut::of_input(), 1);
        if given.channels > input.channels
            || (given.channels == input.channels && own.alpha != Alpha::None)
        {
            return chain.push_new_channels(lut);
        }
        chain.shape.channels.maximum = None;
        chain.push_keeping_alpha(chain.light_work(lut))
    }

    fn other_inputs(&self) -> &[PathBuf] {
        std::slice::from_ref(&self.path)
    }
}

#[derive(clap::Args)]
pub(crate) struct ColormapArguments {
    #[arg(ignore_case = true, value_parser = color_maps())]
    map: ColorMap,
}

fn color_maps() -> impl TypedValueParser<Value = ColorMap> {
    PossibleValuesParser::new(ColorMap::NAMES).try_map(|name| {
        let number = ColorMap::NAMES.iter().position(|own| own.eq_ignore_ascii_case(&name));
        number.map(|number| ColorMap::ALL[number]).context("there is no such map")
    })
}

impl Job for ColormapArguments {
    fn extend(&self, chain: &mut Chain) -> Result<()> {
        let (image @ (_, input), own) = (chain.image(), chain.shape.channels);
        let alpha = (own.alpha != Alpha::None)
            .then(|| chain.split(image))
            .transpose()?
            .and_then(|parts| parts.last().copied());
        chain.make_grey()?;
        let (scale, offset) =
            (255.0 / own.white(input.depth), f64::from(own.white_is_zero) * 255.0);
        chain.step(
            Convert::to(Depth::U8)
                .scale(if own.white_is_zero { -scale } else { scale })
                .offset(offset),
        )?;
        chain.push(chain.light_work(self.map))?;
        if let Some(alpha) = alpha {
            let bytes = chain.node(Convert::to(Depth::U8).scale(255.0 / own.opaque), &[alpha])?;
            let merged = chain.node(Merge::new(), &[chain.image(), bytes])?;
            chain.continue_from(&[merged]);
        }
        chain.shape.forget_levels();
        chain.shape.channels = Channels::of_picture(chain.shape.desc);
        Ok(())
    }
}

#[derive(clap::Args)]
pub(crate) struct InRangeArguments {
    /// One for all colours, or one for each channel
    #[arg(value_name = "LOW,…", allow_hyphen_values = true, value_parser = numbers)]
    lower: Numbers,
    #[arg(value_name = "HIGH,…", allow_hyphen_values = true, value_parser = numbers)]
    upper: Numbers,
}

/// One word. Under its own name, clap would take it for many.
type Numbers = Vec<f64>;

fn numbers(text: &str) -> Result<Numbers> {
    text.split(',').map(number).collect()
}

impl Job for InRangeArguments {
    fn extend(&self, chain: &mut Chain) -> Result<()> {
        let lower = for_each_channel(&self.lower, &chain.shape, f64::NEG_INFINITY)?;
        let upper = for_each_channel(&self.upper, &chain.shape, f64::INFINITY)?;
        chain.push_new_channels(InRange::between(&lower, &upper))
    }
}

#[derive(clap::Args)]
pub(crate) struct PowArguments {
    #[arg(allow_hyphen_values = true, value_parser = number)]
    power: f64,
}

/// A function of each colour, and whether it takes integers to integers.
struct Function(Math, bool);

impl IntoJob for PowArguments {
    fn into_job(self) -> Result<Box<dyn Job>> {
        Ok(Box::new(Function(
            Math::pow(self.power),
            self.power >= 0.0 && self.power.fract() == 0.0,
        )))
    }
}

macro_rules! functions {
    ($($arguments:ident: $function:ident),*) => {$(
        #[derive(clap::Args)]
        pub(crate) struct $arguments {}

        impl IntoJob for $arguments {
            fn into_job(self) -> Result<Box<dyn Job>> {
                Ok(Box::new(Function(Math::$function(), false)))
            }
        }
    )*};
}

functions!(SqrtArguments: sqrt, ExpArguments: exp, LogArguments: log);

impl Job for Function {
    fn extend(&self, chain: &mut Chain) -> Result<()> {
        let Self(function, keeps_integers) = *self;
        ensure!(
            !chain.shape.channels.is_complex,
            "it takes real values: put `magnitude` before it"
        );
        if !keeps_integers && !chain.shape.desc.depth.is_float() {
            chain.make_float()?;
        }
        chain.shape.channels.maximum = None;
        chain.push_keeping_alpha(chain.light_work(function))
    }
}

#[derive(clap::Args)]
pub(crate) struct PolarArguments<const TO_POLAR: bool> {
    /// Angles are in degrees, and not in radians
    #[arg(long)]
    degrees: bool,
}

impl<const TO_POLAR: bool> Job for PolarArguments<TO_POLAR> {
    fn extend(&self, chain: &mut Chain) -> Result<()> {
        ensure!(
            chain.shape.desc.channels == 2,
            "it takes 2 channels, and got {}",
            chain.shape.desc
        );
        chain.make_float()?;
        let parts = Graph::from(Split::new());
        let changed = match (TO_POLAR, self.degrees) {
            (true, true) => parts.then(CartToPolar::Degrees),
            (true, false) => parts.then(CartToPolar::Radians),
            (false, true) => parts.then(PolarToCart::Degrees),
            (false, false) => parts.then(PolarToCart::Radians),
        };
        chain.push(chain.light_work(changed.then(Merge::new())))?;
        chain.shape.forget_levels();
        chain.shape.channels = Channels::default();
        Ok(())
    }
}

#[derive(clap::Args)]
pub(crate) struct TransformArguments {
    /// A row for each channel of the result, such as 0.3,0.6,0.1:0,0,1. A further number in each row is added
    #[arg(value_name = "ROW:…", allow_hyphen_values = true, value_parser = rows)]
    matrix: Rows,
    /// The last row divides the others, as in OpenCV's perspectiveTransform
    #[arg(long)]
    perspective: bool,
}

type Rows = Vec<Numbers>;

fn rows(text: &str) -> Result<Rows> {
    text.split([':', ';']).map(numbers).collect()
}

impl Job for TransformArguments {
    fn extend(&self, chain: &mut Chain) -> Result<()> {
        let (image @ (_, input), own) = (chain.image(), chain.shape.channels);
        let transform = if self.perspective {
            Transform::perspective(&self.matrix)
        } else {
            Transform::by(&self.matrix)
        };
        if own.alpha == Alpha::None {
            let keeps_colours = Graph::from(transform.clone()).outputs(&[input])?[0] == input;
            return if keeps_colours {
                chain
                    .push(chain.light_work(transform))
                    .map(|()| chain.shape.channels.maximum = None)
            } else {
                chain.push_new_channels(transform)
            };
        }
        let parts = chain.split(image)?;
        let colours =
            chain.node(Graph::from(Merge::new()).then(transform), &parts[..input.channels - 1])?;
        ensure!(colours.1.channels % 2 == 1, "beside its alpha, a picture has 1 or 3 colours");
        let merged = chain.node(Merge::new(), &[colours, parts[input.channels - 1]])?;
        chain.continue_from(&[merged]);
        chain.shape.channels.maximum = None;
        if merged.1 != input {
            chain.shape.forget_levels();
            chain.shape.channels =
                Channels { alpha: own.alpha, opaque: own.opaque, ..Channels::of_picture(merged.1) };
        }
        Ok(())
    }
}

#[derive(clap::Args)]
pub(crate) struct MixArguments {
    /// The input's channel for each of the result's, counted from 0, such as 2,1,0. A z gives zeros
    #[arg(value_name = "C,…", value_parser = channels)]
    sources: Sources,
}

type Sources = Vec<Option<usize>>;

fn channels(text: &str) -> Result<Sources> {
    let channel = |word: &str| match word.trim() {
        "z" | "Z" => Ok(None),
        word => word
            .parse()
            .map(Some)
            .map_err(|_| anyhow!("`{word}` is neither a channel's number nor z")),
    };
    text.split(',').map(channel).collect()
}

impl Job for MixArguments {
    fn extend(&self, chain: &mut Chain) -> Result<()> {
        let Channels { maximum, white_is_zero, opaque, .. } = chain.shape.channels;
        chain.push_new_channels(MixChannels::of(self.sources.iter().copied()))?;
        let own = &mut chain.shape.channels;
        (own.maximum, own.white_is_zero, own.opaque) =
            (maximum, white_is_zero, if opaque > 0.0 { opaque } else { own.opaque });
        Ok(())
    }
}
