//! Operations for random graphs.

use std::sync::LazyLock;

use radixel::diff::BuiltIn;
use radixel::*;
use radixel_cli::fuzzing::Example;

use crate::filter::BORDERS;

static EXAMPLES: LazyLock<Vec<Example>> = LazyLock::new(Example::all);

/// A user's operation on f32, in both forms: the pixel two to the right, less the one above on the left.
pub fn slope(border: Border) -> Custom {
    let rule = |inputs: &[Desc]| match inputs {
        [image] if image.depth == Depth::F32 => Ok(vec![*image]),
        _ => Err("it takes one image of f32".into()),
    };
    let custom = Custom::new("slope", rule).window(2, border).native(|inputs, outputs| {
        let channels = inputs[0].desc().channels;
        for (frame, y, row) in outputs[0].rows::<f32>()? {
            for (index, value) in row.iter_mut().enumerate() {
                let at = |offset| inputs[0].neighbour::<f32>(frame, (index / channels, y), offset);
                *value = at((2, 0))?[index % channels] - at((-1, -1))?[index % channels];
            }
        }
        Ok(())
    });
    // SAFETY: the expression touches no memory.
    unsafe { custom.expression("A(2, 0) - A(-1, -1)") }
}

/// An operation that may suit `image`, and whether it has a second input.
///
/// Every stage of the command line comes by its examples. The rest are operations that are no stage, and options
/// that depend on the image.
pub fn random_operation(random: &mut fastrand::Rng, image: Desc, has_f64: bool) -> (Graph, bool) {
    use ColorCode::*;
    let pick = |random: &mut fastrand::Rng, choices: &[Graph]| {
        choices[random.usize(..choices.len())].clone()
    };
    let depths = [
        Depth::U8,
        Depth::F32,
        Depth::F32,
        Depth::I16,
        Depth::U16,
        Depth::F16,
        Depth::I32,
        Depth::F64,
    ];
    let depth = depths[random.usize(..if has_f64 { 8 } else { 6 })];
    let (x, y) = (random.usize(..image.width), random.usize(..image.height));
    let methods = [Interpolation::Nearest, Interpolation::Bilinear, Interpolation::Area];
    let arithmetic = [
        Arithmetic::add(),
        Arithmetic::subtract(),
        Arithmetic::multiply().scale(0.01),
        Arithmetic::absdiff(),
    ];
    let codes = [
        Rgb2Gray,
        Gray2Rgb,
        Rgb2Hsv,
        Rgb2Bgra,
        Rgb2Lab,
        Yuv2RgbNv12,
        Yuv2BgrI420,
        Rgb2YuvI420,
        Yuv2RgbYuy2,
        BayerRggb2Rgb,
    ];
    let filters =
        [Filter::box_filter(3, 2), Filter::sobel(1, 0, 3), Filter::gaussian_blur(23, 3, 0.0, 0.0)];
    let graph = match random.usize(..29) {
        16..=22 => {
            let suiting =
                std::iter::repeat_with(|| EXAMPLES[random.usize(..EXAMPLES.len())].graph(image));
            let needs_f64 = |graph: &Graph| graph.plan(&[image], &Target::portable()).is_err();
            let mut usable = suiting.take(4).flatten().filter(|graph| has_f64 || !needs_f64(graph));
            usable.next().unwrap_or_else(|| Transpose::new().into())
        }
        23 => {
            let choices = [
                MulSpectrums::new().into(),
                DivSpectrums::new().into(),
                Convolve::new().into(),
                PhaseCorrelate::new().into(),
                AddWeighted::new(0.3, 0.6, 2.0).into(),
                Bitwise::xor().into(),
                Concat::Horizontal.into(),
                Concat::Vertical.into(),
                Arithmetic::min().into(),
                Arithmetic::greater().reversed().into(),
                Arithmetic::subtract().wrapping().into(),
                CompareHist::Intersection.into(),
                BackProject::of([Bins::new(1, 0.0..99.0)]).into(),
                Reduce::mean().masked().into(),
                Blend::over().into(),
                Remap::new().into(),
                MeasureLabels::up_to(9).with_values().into(),
                MatchTemplate::correlation().normalized().into(),
                RichardsonLucy::new(1).into(),
            ];
            return (pick(random, &choices), true);
        }
        26 => {
            let (rows, values) = (image.batch * image.height, image.width * image.channels);
            Strided::new(values - 1, [(rows, values as isize), (values, -1)], image).into()
        }
        27 => {
            let mut builder = GraphBuilder::new();
            let [first, second] = [(); 2].map(|()| builder.input());
            let mask = builder.add(Arithmetic::greater(), [first, second]);
            let greater = builder.add(Select::new(), [first, second, mask]);
            return (builder.finish([greater]), true);
        }
        28 => {
            let stft = || Stft::new(2 * image.width.clamp(2, 32) - 2).hop(5);
            pick(random, &[stft().into(), stft().inverse().into(), stft().spectrogram().into()])
        }
        24 => {
            let choices = [
                Reduce::sum(),
                Reduce::min(),
                Reduce::max().with_location(),
                Reduce::mean_std_dev(),
                Reduce::norm(Norm::L2),
            ];
            choices[random.usize(..if has_f64 { 5 } else { 3 })].into()
        }
        25 => slope(BORDERS[random.usize(..5)]).into(),
        0 | 1 => Convert::to(depth).scale([1.0, 0.37, 90.0][random.usize(..3)]).into(),
        2..=4 => codes[random.usize(..codes.len())].into(),
        5 | 6 => return (arithmetic[random.usize(..4)].clone().into(), true),
        7 => {
            return (
                pick(
                    random,
                    &[
                        Merge::new().into(),
                        Threshold::trunc(0.0).level_of_input().into(),
                        BuiltIn::PSNR.into(),
                    ],
                ),
                true,
            );
        }
        8 => pick(
            random,
            &[
                Threshold::to_zero(0.3).into(),
                Lut::of(&[0.5_f32, -3.0, 7.0, 90.0].repeat(64), 1).expect("256 entries").into(),
                Split::new().into(),
                Planar::new().into(),
                NonZero::up_to(40).into(),
                Interleave::channels(image.batch.min(4)).into(),
                Graph::from(Dft::forward().half_spectrum()).then(Magnitude::new()),
            ],
        ),
        9 => pick(
            random,
            &[
                Pad::by(y, 1, 2, x).border(BORDERS[(x + y) % 5]).into(),
                Flip::both().into(),
                Crop::to(Rect::new(x / 2, y / 2, x / 2 + 1, y / 2 + 1)).into(),
            ],
        ),
        10 => Resize::to(2 * x + 2, y + 3).interpolation(methods[random.usize(..3)]).into(),
        11 | 12 => filters[random.usize(..3)].clone().border(BORDERS[random.usize(..5)]).into(),
        13 | 14 => pick(
            random,
            &[
                Dft::forward().scaled().into(),
                Dft::forward().half_spectrum().rows().into(),
                Dct::forward().into(),
                Dft::inverse().scaled().into(),
            ],
        ),
        _ => pick(
            random,
            &[ColumnSum::new().depth(Depth::F32).into(), Integral::new().depth(Depth::F32).into()],
        ),
    };
    (graph, false)
}
