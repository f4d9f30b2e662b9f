//! Graphs of volumes and of signals.

use pyo3::prelude::*;
use radixel::{Dct, Dst, Mel, RichardsonLucy, SignalWindow, Stft, VolumeFilter};

use crate::graph::{Graph, border_of, graph, when};
use crate::interpreter::failure;
use crate::layout::{PyDesc, depth_of, desc_of};

/// The transform's length, its hop, its window, and OpenCV's number for its border if it is centred.
type Framing = (usize, usize, Vec<f64>, Option<usize>);

fn stft_of((length, hop, window, border): Framing) -> PyResult<Stft> {
    let stft = Stft::new(length).hop(hop).window(&window);
    Ok(match border {
        Some(border) => stft.border(border_of(border)?),
        None => stft.uncentered(),
    })
}

/// Of the type `number`, along the rows.
#[pyfunction]
pub(crate) fn cosines_or_sines(is_sine: bool, number: usize) -> PyResult<Graph> {
    match is_sine {
        true => graph(Dst::forward().of_type(number).rows()),
        false => graph(Dct::forward().of_type(number).rows()),
    }
}

#[pyfunction]
pub(crate) fn volume_filter(
    taps: [Vec<f64>; 3],
    border: usize,
    value: f64,
    depth: &str,
) -> PyResult<Graph> {
    let filter = VolumeFilter::separable(taps.each_ref().map(Vec::as_slice)).border_value(value);
    graph(filter.border(border_of(border)?).depth(depth_of(depth)?))
}

/// The preparation, and one iteration.
#[pyfunction]
pub(crate) fn richardson_lucy(
    image: PyDesc,
    psf: PyDesc,
    floor: Option<f64>,
) -> PyResult<(Graph, Graph)> {
    let once =
        floor.into_iter().fold(RichardsonLucy::new(1).volume(), RichardsonLucy::filter_epsilon);
    let (image, psf) = (desc_of(image)?, desc_of(psf)?);
    Ok((Graph(once.prepare(image)), Graph(once.refine(image, psf).map_err(failure)?)))
}

/// The window that scipy calls `name`, if it is one of ours.
#[pyfunction]
pub(crate) fn signal_window(name: &str, length: usize) -> Option<Vec<f64>> {
    let window = match name {
        "boxcar" | "ones" => SignalWindow::Rectangular,
        "hann" => SignalWindow::Hann,
        "hamming" => SignalWindow::Hamming,
        "blackman" => SignalWindow::Blackman,
        "blackmanharris" => SignalWindow::BlackmanHarris,
        "flattop" => SignalWindow::FlatTop,
        _ => return None,
    };
    Some(window.weights(length))
}

#[pyfunction]
pub(crate) fn stft(framing: Framing) -> PyResult<Graph> {
    graph(stft_of(framing)?)
}

#[pyfunction]
pub(crate) fn istft(framing: Framing, samples: Option<usize>) -> PyResult<Graph> {
    graph(samples.into_iter().fold(stft_of(framing)?.inverse(), radixel::Istft::samples))
}

/// `mel` holds the sample rate, the bands, their range, and whether the scale is HTK's.
#[pyfunction]
pub(crate) fn spectrogram(
    framing: Framing,
    exponent: f64,
    mel: Option<(f64, usize, f64, f64, bool)>,
) -> PyResult<Graph> {
    let mel = mel.map(|(rate, bands, low, high, is_htk)| {
        when(is_htk, Mel::new(rate, bands).range(low, high), Mel::htk)
    });
    graph(
        mel.into_iter()
            .fold(stft_of(framing)?.spectrogram().power(exponent), radixel::Spectrogram::mel),
    )
}
