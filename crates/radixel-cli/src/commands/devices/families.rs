//! One job of each family of kernels.

use radixel::diff::BuiltIn;
use radixel::{
    AddWeighted, Arithmetic, AutoLevel, Bilateral, Bins, Bitwise, Canny, Clahe, ColorCode,
    ColorMap, ColumnSum, Concat, Connectivity, Convert, Convolve, CornerResponse, Dct, Depth, Desc,
    Dft, Distance, DivSpectrums, FftShift, Filter, Flip, Graph, Histogram, Integral, Interleave,
    Interpolation, Label, Magnitude, MatchTemplate, Math, Median, Mel, Morphology, MulSpectrums,
    NonZero, Normalize, Pad, Peaks, PhaseCorrelate, Planar, Project, Pyramid, Reduce, Resize,
    Select, Spectrum, Stft, Strided, StructuringElement, Threshold, Transpose, VolumeFilter, Warp,
};

pub(super) struct Family {
    pub(super) name: &'static str,
    pub(super) graph: Graph,
    pub(super) inputs: Vec<Desc>,
}

pub(super) fn names() -> Vec<&'static str> {
    all().iter().map(|family| family.name).collect()
}

pub(super) fn all() -> Vec<Family> {
    let family =
        |name, graph: Graph, inputs: &[Desc]| Family { name, graph, inputs: inputs.into() };
    let bytes = |channels| Desc::new(120, 64, channels, Depth::U8);
    let floats = |channels| bytes(channels).with_depth(Depth::F32);
    let row = |length| floats(2).with_size(length, 2);
    let taps: Vec<_> = (0..21 * 21).map(|i| (i % 13) as f32 / 2600.0).collect();
    let to_tensor = Graph::from(ColorCode::Yuv2RgbNv12)
        .then(Resize::to(50, 30))
        .then(Convert::to(Depth::F16).scale(1.0 / 255.0))
        .then(Planar::new());
    let centred_magnitude = Graph::from(FftShift::forward()).then(Magnitude::new());
    let mut families = vec![
        family(
            "arithmetic",
            Graph::from(Arithmetic::absdiff()).then(Threshold::to_zero(9.0)),
            &[bytes(3); 2],
        ),
        family("color", ColorCode::Rgb2YCrCb.into(), &[bytes(3)]),
        family("color-hue", ColorCode::Rgb2Hsv.into(), &[bytes(3)]),
        family("color-lab", ColorCode::Rgb2Lab.into(), &[floats(3)]),
        family("bayer", ColorCode::BayerRggb2Rgb.into(), &[bytes(1)]),
        family("bayer-vng", ColorCode::BayerRggb2RgbVng.into(), &[bytes(1)]),
        family("video-encode", ColorCode::Rgb2YuvI420.into(), &[bytes(3)]),
        family("video-to-tensor", to_tensor, &[bytes(1).with_size(120, 96)]),
        family(
            "resize",
            Graph::from(Flip::both()).then(Resize::to(50, 30).interpolation(Interpolation::Area)),
            &[bytes(4)],
        ),
        family("resize-shrink", Pyramid::down().into(), &[bytes(3)]),
        family(
            "resize-enlarge",
            Resize::to(300, 100).interpolation(Interpolation::Cubic).into(),
            &[bytes(3)],
        ),
        family("warp", Warp::affine([[0.9, 0.2, 3.0], [-0.2, 0.9, 11.0]]).into(), &[bytes(3)]),
        family(
            "warp-lanczos",
            Warp::of_input().interpolation(Interpolation::Lanczos).into(),
            &[bytes(1), floats(1).with_size(3, 3)],
        ),
        family(
            "tables",
            Graph::from(AddWeighted::new(0.3, 0.7, 0.0)).then(ColorMap::Turbo).then(Bitwise::not()),
            &[bytes(3); 2],
        ),
        family(
            "math",
            Graph::from(Concat::Vertical).then(Math::pow(2.2)).then(Math::exp()),
            &[floats(1); 2],
        ),
        family(
            "pad",
            Graph::from(Interleave::channels(3)).then(Pad::by(2, 3, 20, 5).border_value(9.0)),
            &[bytes(1).with_batch(3)],
        ),
        family("select", Select::new().into(), &[bytes(3), bytes(3), bytes(1)]),
        family("strided", Strided::new(0, [(120, 1), (64, 120)], bytes(1)).into(), &[bytes(1)]),
        family("transpose", Transpose::new().into(), &[bytes(3)]),
        family("filter", Filter::gaussian_blur(5, 5, 0.0, 0.0).into(), &[bytes(3)]),
        family("filter-f64", Filter::sobel(1, 0, 3).into(), &[bytes(1).with_depth(Depth::F64)]),
        family("filter-box", Filter::box_filter(70, 25).into(), &[bytes(3)]),
        family("filter-by-fft", Filter::filter2d(&taps, 21).into(), &[floats(1)]),
        family("column-sum", ColumnSum::new().into(), &[floats(1)]),
        family("reduce", Reduce::sum().into(), &[bytes(3).with_size(120, 90)]),
        family("normalize", Normalize::to_range(0.0..=1.0).into(), &[floats(1)]),
        family(
            "morphology",
            Morphology::erode(StructuringElement::ellipse(19, 19)).into(),
            &[bytes(3)],
        ),
        family("median", Graph::from(Median::of(3)).then(Median::of(11)), &[bytes(1)]),
        family("bilateral", Bilateral::new(50.0, 2.0).into(), &[bytes(3)]),
        family("histogram", Histogram::of([Bins::new(1000, 0.0..1.0)]).into(), &[floats(1)]),
        family("clahe", Graph::from(Clahe::new(2.0)).then(AutoLevel::Otsu), &[bytes(1)]),
        family("canny", Canny::new(300.0, 700.0).into(), &[bytes(1)]),
        family("components", Label::new(Connectivity::Eight).into(), &[bytes(1)]),
        family("distance", Distance::Euclidean.into(), &[bytes(1)]),
        family(
            "match-template",
            MatchTemplate::coefficient().normalized().into(),
            &[bytes(1), bytes(1).with_size(9, 9)],
        ),
        family("corners", CornerResponse::min_eigenvalue(3).into(), &[bytes(1)]),
        family("peaks", Graph::from(Peaks::above(0.1)).then(NonZero::up_to(999)), &[floats(1)]),
        family("integral", Integral::new().into(), &[bytes(1)]),
        family("dft", Dft::forward().into(), &[floats(1)]),
        family("dft-long", Dft::forward().rows().into(), &[row(1 << 16)]),
        family("dft-prime", Dft::inverse().rows().into(), &[row(67)]),
        family("dft-volume", Dft::forward().volume().into(), &[floats(2).with_batch(6)]),
        family(
            "spectrogram",
            Stft::new(64).spectrogram().mel(Mel::new(8e3, 9)).into(),
            &[row(500).with_channels(1)],
        ),
        family(
            "volume-filter",
            Graph::from(VolumeFilter::gaussian([0.0, 0.0, 1.0])).then(Project::mean()),
            &[bytes(1).with_batch(6)],
        ),
        family("dct", Dct::forward().rows().into(), &[floats(1)]),
        family("spectrum", centred_magnitude, &[floats(2)]),
        family("spectrum-picture", Spectrum::new().into(), &[bytes(1)]),
        family("mul-spectrums", MulSpectrums::new().into(), &[floats(1); 2]),
        family("div-spectrums", DivSpectrums::new().into(), &[floats(2); 2]),
        family("convolve", Convolve::new().into(), &[bytes(1), floats(1).with_size(9, 9)]),
        family("register", PhaseCorrelate::new().into(), &[bytes(1); 2]),
    ];
    families.extend(
        BuiltIn::ALL.iter().map(|&metric| family(metric.name(), metric.into(), &[bytes(4); 2])),
    );
    families
}
