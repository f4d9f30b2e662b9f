//! Short-time transforms, against their definition. The Python tests have librosa's results.

use radixel::*;
use radixel_plan::Target;
use radixel_tests::on_both_back_ends;
use radixel_tests::values::noise;
use radixel_tests::volume::{Volume, assert_near, result_of};

use crate::errors::assert_says;

on_both_back_ends!(
    each_time_has_its_window_transformed,
    the_inverse_restores_a_signal,
    mel_bands_have_unit_area
);

pub(crate) fn each_time_has_its_window_transformed(cx: &Context) {
    let window = SignalWindow::Hamming.weights(13);
    for (desc, border) in [
        (Desc::new(50, 2, 1, Depth::I16), Border::Constant),
        (Desc::new(43, 1, 2, Depth::F32).with_batch(2), Border::Reflect101),
    ] {
        let (values, last) = (noise(desc), desc.width as isize - 1);
        let signals = Volume::new(desc.with_size(desc.width, 1).with_batch(2), &values);
        let frames = Volume::of([16, desc.width / 5 + 1, 2], |[n, time, signal]| {
            let at = (5 * time + n) as isize - 8;
            let mirrored = last - (last - at.abs()).abs();
            let weight = window
                .get(n.wrapping_sub(1))
                .filter(|_| at == mirrored || border != Border::Constant);
            signals.at([mirrored as usize, 0, signal]) * weight.unwrap_or(&0.0)
        });
        let expected = frames.dft(0, if desc.channels == 1 { 9 } else { 16 });
        let stft = Stft::new(16).hop(5).window(&window).border(border);
        assert_near(
            &result_of(cx, stft.clone(), &[(desc, &values)]),
            &expected.parts(2),
            4e-7,
            desc,
        );
        let powers = Vec::from_iter(expected.values.iter().map(|bin| bin.norm_sqr()));
        assert_near(&result_of(cx, stft.spectrogram(), &[(desc, &values)]), &powers, 4e-7, desc);
    }
}

pub(crate) fn the_inverse_restores_a_signal(cx: &Context) {
    for (desc, stft) in [
        (Desc::new(9000, 1, 1, Depth::F32).with_batch(2), Stft::new(16).hop(5)),
        (Desc::new(37, 1, 2, Depth::F32), Stft::new(9).hop(7).window(&[1.0; 9]).uncentered()),
    ] {
        let (values, inverse) = (noise(desc), stft.clone().inverse().samples(desc.width));
        assert_near(
            &result_of(cx, Graph::from(stft).then(inverse), &[(desc, &values)]),
            &values,
            4e-7,
            desc,
        );
    }
}

pub(crate) fn mel_bands_have_unit_area(cx: &Context) {
    // An impulse has a power of 1 in each bin, and the bins are 31.25 Hz apart.
    let (desc, mut impulse) = (Desc::new(256, 1, 1, Depth::F32), [0.0; 256]);
    impulse[0] = 1.0;
    let flat = Stft::new(256).window(&[1.0; 256]).uncentered().spectrogram();
    let bands = result_of(cx, flat.mel(Mel::new(8000.0, 6)), &[(desc, &impulse)]);
    assert_near(&bands, &[1.0 / 31.25; 6], 2e-3, "the bands");
}

#[test]
fn a_spectrogram_is_one_kernel() {
    for stft in [Stft::new(1024), Stft::new(1024).border(Border::Reflect101)] {
        let signals = [Desc::new(48_000, 1, 1, Depth::I16).with_batch(4)];
        let plan = Graph::from(stft.spectrogram()).plan(&signals, &Target::portable()).unwrap();
        assert_eq!(plan.launches.len(), 1);
    }
}

#[test]
fn bad_inputs_are_named() {
    let (signal, stft) = (Desc::new(100, 1, 1, Depth::F32), || Stft::new(16));
    let error = |graph: Graph, input: Desc| graph.outputs(&[input]).map_err(Error::from);
    assert_says(error(Stft::new(0).into(), signal), "does not fit");
    assert_says(error(stft().window(&[1.0; 17]).into(), signal), "a window of 17");
    assert_says(error(stft().hop(0).into(), signal), "the hop");
    assert_says(error(Stft::new(128).uncentered().into(), signal), "at least 128 samples");
    assert_says(error(stft().into(), signal.with_channels(3)), "1 channel (real) or 2");
    assert_says(error(stft().inverse().into(), signal.with_channels(2)), "9 or 16");
    assert_says(error(stft().spectrogram().mel(Mel::new(8e3, 0)).into(), signal), "bands");
    assert_says(
        error(stft().spectrogram().mel(Mel::new(8e3, 4)).into(), signal.with_channels(2)),
        "real",
    );
}
