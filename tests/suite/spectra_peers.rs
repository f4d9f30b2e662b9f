//! Convolutions and operations on spectra, against results recorded by `peers/record_spectra.py`.

use radixel::{
    Context, Convolve, ConvolveMode, Dct, Depth, Desc, DivSpectrums, FftShift, Filter, Graph,
    Image, Magnitude, MulSpectrums, Phase,
};
use radixel_tests::dft::relative_error;
use radixel_tests::on_both_back_ends;
use radixel_tests::values::{run, upload};
use serde::Deserialize;

on_both_back_ends!(results_are_the_peers);

#[derive(Deserialize)]
struct Recording {
    cases: Vec<Recorded>,
}

#[derive(Deserialize)]
struct Recorded {
    name: String,
    inputs: Vec<Array>,
    output: Array,
}

#[derive(Deserialize)]
struct Array {
    shape: [usize; 3],
    values: Vec<f64>,
}

impl Array {
    fn desc(&self) -> Desc {
        Desc::new(self.shape[1], self.shape[0], self.shape[2], Depth::F32)
    }
}

fn operation(name: &str) -> Graph {
    macro_rules! with {
        ($operation:expr, $($option:ident),*) => {{
            let operation = $operation;
            $(let operation = if name.contains(stringify!($option)) { operation.$option() } else { operation };)*
            operation.into()
        }};
    }
    let (first, last) = name.split_once(' ').unwrap_or((name, ""));
    let mode = match last {
        "full" => ConvolveMode::Full,
        "valid" => ConvolveMode::Valid,
        "circular" => ConvolveMode::Circular,
        _ => ConvolveMode::Same,
    };
    match (first, name.contains("inverse")) {
        ("convolve", _) => Convolve::new().mode(mode).into(),
        ("correlate", _) => Convolve::correlate().mode(mode).into(),
        ("mul", _) => with!(MulSpectrums::new(), rows, conjugate),
        ("div", _) => with!(DivSpectrums::new(), rows, conjugate),
        ("dct", false) => with!(Dct::forward(), rows),
        ("dct", true) => with!(Dct::inverse(), rows),
        ("fftshift", false) => with!(FftShift::forward(), rows, columns),
        ("fftshift", true) => FftShift::inverse().into(),
        ("magnitude", _) => Magnitude::new().into(),
        ("phase", _) => Phase::new().into(),
        ("shift", _) => Filter::shift(2.25, -1.5).into(),
        _ => panic!("no operation is named {name}"),
    }
}

pub(crate) fn results_are_the_peers(cx: &Context) {
    let recording: Recording =
        serde_json::from_str(include_str!("../data/spectra-peers.json")).unwrap();
    assert!(!recording.cases.is_empty());
    for Recorded { name, inputs, output } in recording.cases {
        let descs: Vec<_> = inputs.iter().map(Array::desc).collect();
        assert_eq!(operation(&name).outputs(&descs).unwrap(), [output.desc()], "{name}");
        let images: Vec<_> =
            inputs.iter().map(|input| upload(cx, &input.values, input.desc())).collect();
        let result = run(cx, operation(&name), &images.iter().map(Image::view).collect::<Vec<_>>());
        let error = relative_error(&result, &output.values);
        assert!(error < 4e-7, "{name} of {descs:?}: {error:e}\n{result:?}\n{:?}", output.values);
    }
}
