//! The registry of stages. An entry gives `run` and `gen-kernels` the stage, and the program its command. Its
//! examples go into the help, and the random graphs of the tests are made of them.

mod bins;
mod color;
mod combine;
mod contrast;
pub(crate) mod convolve;
mod dct;
mod dft;
pub(crate) mod features;
pub(crate) mod filter;
mod functions;
mod geometry;
pub(crate) mod histogram;
pub(crate) mod objects;
mod other;
mod pad;
mod pipeline;
mod planes;
mod ranks;
mod resize;
mod spectrum;
pub(crate) mod statistics;
mod sums;
mod transpose;
pub(crate) mod values;
pub(crate) mod volumes;
mod warp;
mod words;

use anyhow::{Result, anyhow};
use clap::{ArgMatches, Args, FromArgMatches, Parser, Subcommand};

pub(crate) use self::pipeline::Pipeline;
use crate::batch::{self, Files};
use crate::engine;
use crate::job::{IntoJob, Job};

macro_rules! stages {
    ($($(#[$help:meta])* $name:ident($arguments:ty) [$($example:literal),+],)*) => {
        pub(crate) const EXAMPLES: &[&str] = &[$($($example,)+)*];

        #[derive(Parser)]
        #[command(name = "", no_binary_name = true, disable_help_subcommand = true, subcommand_value_name = "STAGE", subcommand_help_heading = "Stages", about = None, long_about = None)]
        enum Stage {
            $(
                $(#[$help])*
                #[command(after_help = concat!("Examples, without the files:", $("\n  ", $example),+))]
                $name($arguments),
            )*
        }

        impl IntoJob for Stage {
            fn into_job(self) -> Result<Box<dyn Job>> {
                match self {
                    $(Self::$name(arguments) => arguments.into_job(),)*
                }
            }
        }
    };
}

stages! {
    /// 255 where the brightness is above the mean around it, as OpenCV's adaptiveThreshold
    AdaptiveThreshold(ranks::AdaptiveArguments) ["adaptive-threshold 15 --offset 10"],
    /// input * alpha + other * beta + gamma, as OpenCV's addWeighted
    AddWeighted(combine::WeightedArguments) ["add-weighted other.png --alpha 0.7"],
    /// Each pixel's count in a histogram, as OpenCV's calcBackProject
    BackProject(histogram::BackProjectArguments) ["back-project skin.npy --channels 0,1"],
    /// A blur that keeps edges, as OpenCV's bilateralFilter
    Bilateral(ranks::BilateralArguments) ["bilateral 40 2"],
    /// And, or, or exclusive or, with a second image or a value
    Bitwise(combine::BitwiseArguments) ["bitwise and 240", "bitwise xor other.png"],
    /// Invert every bit
    BitwiseNot(combine::NotArguments) ["bitwise-not"],
    /// Draw a picture over the input, by its alpha
    Blend(combine::BlendArguments) ["blend logo.png --opacity 0.5"],
    /// 255 on the edges of the brightness, as OpenCV's Canny
    Canny(objects::CannyArguments) ["canny 50 150", "canny 400 900 --aperture 5 --euclidean"],
    /// Two channels of x and y as the length and the angle
    CartToPolar(functions::PolarArguments<true>) ["cart-to-polar --degrees"],
    /// Equalise the brightness of each tile, as OpenCV's CLAHE
    Clahe(contrast::ClaheArguments) ["clahe --clip 3 --tiles 3x2"],
    /// Convert colours, as OpenCV's cvtColor
    Color(color::Arguments) ["color RGB2GRAY", "color RGB2Lab", "color YUV2RGB_NV12 --matrix bt709"],
    /// The brightness in false colours, as OpenCV's applyColorMap
    Colormap(functions::ColormapArguments) ["colormap turbo"],
    /// Running sums down each column
    ColumnSum(sums::ColumnSumArguments) ["column-sum"],
    /// 255 where a comparison with a second image or a value holds, and otherwise 0
    Compare(combine::CompareArguments) ["compare gt 100", "compare ne other.png"],
    /// How alike two histograms are, as OpenCV's compareHist
    CompareHist(histogram::CompareArguments) ["compare-hist other.npy --method bhattacharyya"],
    /// value * alpha + beta at another depth, rounded and saturated
    Convert(values::ConvertArguments) ["convert f32 --alpha 1/255", "convert u8 --abs"],
    /// Convolve with a kernel by FFT
    Convolve(convolve::StageArguments) ["convolve kernel.npy"],
    /// The input where a mask is set, as OpenCV's copyTo
    CopyTo(combine::CopyToArguments) ["copy-to mask.png --ground 255"],
    /// How much like a corner each pixel is, as OpenCV's cornerMinEigenVal and cornerHarris
    CornerResponse(features::CornerArguments) ["corner-response", "corner-response --block 2 --harris 0.04"],
    /// A rectangle
    Crop(geometry::CropArguments) ["crop 1,2,12,4"],
    /// The discrete cosine transform, as OpenCV's dct
    Dct(dct::Arguments<false>) ["dct", "dct --inverse --rows"],
    /// The discrete Fourier transform, as OpenCV's dft
    Dft(dft::Arguments) ["dft --scale", "dft --half-spectrum --rows", "dft --volume"],
    /// The greatest value under an element
    Dilate(ranks::ErodeArguments<true>) ["dilate 3", "dilate 21x19 --shape ellipse"],
    /// Each pixel's distance to the nearest black one, as OpenCV's distanceTransform
    Distance(objects::DistanceArguments) ["distance", "distance --metric chessboard"],
    /// The discrete sine transform, as scipy's dstn with the norm "ortho"
    Dst(dct::Arguments<true>) ["dst --type 4 --rows"],
    /// Spread the brightness evenly over the levels, as OpenCV's equalizeHist
    Equalize(contrast::EqualizeArguments) ["equalize"],
    /// The least value under an element
    Erode(ranks::ErodeArguments<false>) ["erode 5x2 --border reflect", "erode element.npy"],
    /// e to the power of each value
    Exp(functions::ExpArguments) ["exp"],
    /// Move the zero frequency to the centre
    Fftshift(bins::ShiftArguments) ["fftshift", "fftshift --inverse --rows"],
    /// Make a mask white wherever its objects enclose black
    FillHoles(objects::FillHolesArguments) ["fill-holes"],
    /// A linear filter, as OpenCV's filter2D and its kin
    Filter(filter::Arguments) ["filter --gaussian 1.5", "filter --sobel x --border reflect"],
    /// A mirror image
    Flip(geometry::FlipArguments) ["flip horizontal", "flip vertical"],
    /// A Gaussian blur of the frames as a volume, as scipy's gaussian_filter
    Gaussian3d(volumes::GaussianArguments) ["gaussian3d 1,1,0.5"],
    /// Put a second image to the right
    Hconcat(combine::ConcatArguments<false>) ["hconcat other.png"],
    /// The counts of each colour's values, a row for each
    Histogram(histogram::Arguments) ["histogram", "histogram --channels 0,1 --bins 30,32 --range 0,180 --range 0,256"],
    /// 255 where every channel lies within bounds, as OpenCV's inRange
    InRange(functions::InRangeArguments) ["in-range 20 200"],
    /// The integral image, as OpenCV's integral
    Integral(sums::IntegralArguments) ["integral"],
    /// Planes as channels, of the shape (H, W, C)
    Interleave(planes::InterleaveArguments) ["interleave"],
    /// Number a mask's objects from 1, as OpenCV's connectedComponents
    Label(objects::LabelArguments) ["label", "label --connectivity 4"],
    /// The natural logarithm
    Log(functions::LogArguments) ["log"],
    /// Each value's entry in a table, as OpenCV's LUT
    Lut(functions::LutArguments) ["lut table.npy"],
    /// The length of each complex value
    Magnitude(bins::MagnitudeArguments) ["magnitude"],
    /// A template's score at each place, as OpenCV's matchTemplate
    Match(features::MatchArguments) ["match template.png --method sqdiff"],
    /// The greater of each value and a second image's, or a given one
    Max(combine::ExtremeArguments<true>) ["max 16"],
    /// The median of a square, as OpenCV's medianBlur
    Median(ranks::MedianArguments) ["median 3", "median 11"],
    /// The lesser of each value and a second image's, or a given one
    Min(combine::ExtremeArguments<false>) ["min 235"],
    /// Choose and reorder channels
    MixChannels(functions::MixArguments) ["mix-channels 2,1,0", "mix-channels 0,z"],
    /// The 24 moments of the brightness, in OpenCV's order
    Moments(statistics::MomentsArguments) ["moments --binary"],
    /// An opening, a closing or their kin, as OpenCV's morphologyEx
    Morphology(ranks::MorphologyArguments) ["morphology open 3 --shape cross", "morphology top-hat 25"],
    /// Stretch the values over a range, as OpenCV's normalize
    Normalize(contrast::NormalizeArguments) ["normalize", "normalize --percentiles 1,99 --depth u8"],
    /// Add a border, as OpenCV's copyMakeBorder
    Pad(pad::Arguments) ["pad 4,4,8,8", "pad 0,2,0,6 --border wrap"],
    /// Only the strong local maxima, as in OpenCV's goodFeaturesToTrack
    Peaks(features::PeaksArguments) ["peaks 0.01"],
    /// A row with the value at each percentage
    Percentiles(statistics::PercentilesArguments) ["percentiles 5,50,95"],
    /// The angle of each complex value
    Phase(bins::PhaseArguments) ["phase"],
    /// Channels as planes, of the shape (C, H, W)
    Planar(planes::PlanarArguments) ["planar"],
    /// Two channels of the length and the angle as x and y
    PolarToCart(functions::PolarArguments<false>) ["polar-to-cart"],
    /// Each value to a power
    Pow(functions::PowArguments) ["pow 2"],
    /// A neural network's input: resized, normalised, and of the shape (C, H, W)
    Preprocess(resize::PreprocessArguments) ["preprocess 64x64 --fit letterbox"],
    /// One frame with a statistic of each pixel over a volume, such as its maximum
    Project(volumes::ProjectArguments) ["project max", "project mean"],
    /// Half the size through a Gaussian, as OpenCV's pyrDown
    PyrDown(resize::PyramidArguments<false>) ["pyr-down"],
    /// Twice the size through a Gaussian, as OpenCV's pyrUp
    PyrUp(resize::PyramidArguments<true>) ["pyr-up"],
    /// A statistic of each frame, row or column
    Reduce(statistics::ReduceArguments) ["reduce mean --columns", "reduce max --rows"],
    /// The pixels at the coordinates in a map, as OpenCV's remap
    Remap(warp::RemapArguments) ["remap map.npy"],
    /// Keep only a mask's large objects
    RemoveSmall(objects::RemoveSmallArguments) ["remove-small 20"],
    /// Another size, as OpenCV's resize or Pillow's
    Resize(resize::ResizeArguments) ["resize 64x36", "resize 16x9 --interp area", "resize 24x --interp pillow-bicubic", "resize 90x90 --fit --interp cubic"],
    /// Quarter turns, as OpenCV's rotate
    Rotate(geometry::RotateArguments) ["rotate 90", "rotate 180"],
    /// The centred log-magnitude spectrum of a picture, as a picture
    Spectrum(spectrum::Arguments) ["spectrum"],
    /// The square root
    Sqrt(functions::SqrtArguments) ["sqrt"],
    /// OpenCV's threshold: a value passes if it is above the level
    Threshold(values::ThresholdArguments) ["threshold 127", "threshold 0.5 --type tozero", "threshold otsu"],
    /// A matrix times each pixel, as OpenCV's transform
    Transform(functions::TransformArguments) ["transform 0.3,0.6,0.1"],
    /// Exchange rows with columns
    Transpose(transpose::Arguments) ["transpose"],
    /// Undo a lens's distortion, as OpenCV's undistort
    Undistort(warp::UndistortArguments) ["undistort --camera 50,50,16,9 --distortion -0.2,0.05,0,0"],
    /// Put a second image below
    Vconcat(combine::ConcatArguments<true>) ["vconcat other.png"],
    /// Move by a matrix or turn by an angle, as OpenCV's warpAffine and warpPerspective
    Warp(warp::WarpArguments) ["warp --rotate 10", "warp --matrix 1,0.2,0,0,1,3,0.001,0,1 --interp cubic --border reflect"],
    /// To polar coordinates or back, as OpenCV's warpPolar
    WarpPolar(warp::PolarArguments) ["warp-polar --to 32x48"],
}

/// A stage as a command.
pub(crate) struct OnFiles {
    stage: Stage,
    files: Files,
}

impl OnFiles {
    pub(crate) fn run(self, engine: &engine::Options) -> Result<()> {
        batch::run(&*self.stage.into_job()?, &self.files, engine)
    }
}

impl Subcommand for OnFiles {
    fn augment_subcommands(program: clap::Command) -> clap::Command {
        let with_files = |stage: &clap::Command| {
            // Files follow, so nothing before them can be left out.
            let own = stage.clone().mut_args(|argument| match argument.is_positional() {
                true => argument.default_value(None).required(true),
                false => argument,
            });
            Files::augment_args(own)
        };
        let is_plain = |stage: &&clap::Command| Self::has_subcommand(stage.get_name());
        let commands: Vec<_> =
            grammar().get_subcommands().filter(is_plain).map(with_files).collect();
        // With one rank for all, the help lists them by name.
        program.subcommands(commands).mut_subcommands(|command| command.display_order(0))
    }

    fn augment_subcommands_for_update(program: clap::Command) -> clap::Command {
        Self::augment_subcommands(program)
    }

    fn has_subcommand(name: &str) -> bool {
        // These have commands of their own, with other arguments.
        Stage::has_subcommand(name) && !["convolve", "histogram", "match"].contains(&name)
    }
}

impl FromArgMatches for OnFiles {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let stage = Stage::from_arg_matches(matches)?;
        let (_, own) = matches.subcommand().expect("it has just been read as a stage");
        Ok(Self { stage, files: Files::from_arg_matches(own)? })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|parsed| *self = parsed)
    }
}

pub(crate) fn grammar() -> clap::Command {
    <Stage as clap::CommandFactory>::command()
}

/// The list of stages, for `--help`.
pub(crate) fn help() -> String {
    let stages = grammar().help_template("Stages:\n{subcommands}").render_help();
    format!("{stages}\nEach is also a command, which tells of its options: radixel resize --help")
}

pub(crate) fn parse(words: &[String]) -> Result<Box<dyn Job>> {
    let stage = Stage::try_parse_from(words).map_err(|error| match error.kind() {
        clap::error::ErrorKind::DisplayHelp => error.exit(),
        clap::error::ErrorKind::InvalidSubcommand => {
            anyhow!("there is no such stage; `radixel run --help` lists them")
        }
        _ => anyhow!(
            "{}",
            error
                .to_string()
                .trim_start_matches("error: ")
                .split("\n\nFor more")
                .next()
                .unwrap_or_default()
        ),
    })?;
    stage.into_job()
}
