//! Bad requests get clear errors, and leave the context usable.

use std::fmt::Debug;

use radixel::diff::BuiltIn;
use radixel::{
    Context, Convolve, ConvolveMode, Dct, Depth, Desc, Dft, DivSpectrums, Error, Filter, Graph,
    Layout, MulSpectrums, PhaseCorrelate, Rect, Split, View,
};
use radixel_plan::Target;
use radixel_tests::back_ends::{fresh_opencl, opencl, opencl_as};
use radixel_tests::dft::{Case, Type};
use radixel_tests::on_both_back_ends;

on_both_back_ends!(bad_inputs, bad_pairs, bad_slices, mismatched_images, failed_allocation);

const REAL: Desc = Desc::new(4, 4, 1, Depth::F32);

#[track_caller]
pub(crate) fn assert_says<T: Debug>(result: Result<T, Error>, words: &str) {
    let message = result.unwrap_err().to_string();
    assert!(message.contains(words), "`{message}` does not say `{words}`");
}

#[test]
fn a_call_for_one_image_refuses_a_graph_of_several() {
    let image = Context::native().zeros(REAL.with_channels(3)).unwrap();
    assert_says(image.apply(Split::new()), "has 3 outputs");
}

fn bad_inputs(cx: &Context) {
    let refuses = |dft: Dft, desc: Desc, words| assert_says(cx.compile(dft, [desc]), words);
    let (forward, half_inverse) = (Dft::forward(), Dft::inverse().half_spectrum());
    refuses(forward, REAL.with_size(0, 4), "dft: the image is empty");
    refuses(forward, REAL.with_size(usize::MAX, 4), "too large");
    refuses(forward, REAL.with_size(1 << 30, 1), "length 1073741824 is above the limit");
    refuses(forward, REAL.with_depth(Depth::U8), "dft got 4x4 u8, but needs f16, f32 or f64");
    refuses(forward, REAL.with_channels(3), "1 channel (real) or 2 (complex)");
    refuses(forward.half_spectrum(), REAL.with_channels(2), "1 channel (real)");
    refuses(forward.half_spectrum().complex_output(), REAL, "choose one");
    refuses(forward.width(4), REAL, "a width is only for");
    refuses(half_inverse, REAL, "2 channels");
    refuses(half_inverse.width(9), REAL.with_channels(2), "5 bins in a row for a width of 9");
    refuses(half_inverse, REAL.with_size(1, 4).with_channels(2), "a width of at least 1");
    refuses(forward.rows().columns(), REAL, "choose one");
    refuses(forward.columns().nonzero_rows(1), REAL, "do not go with columns");
    refuses(half_inverse.columns().height(9), REAL.with_channels(2), "5 bins in a column");
    assert_says(cx.compile(Dct::forward(), [REAL.with_channels(2)]), "needs 1 channel");
    assert_says(cx.compile(Filter::shift(f64::NAN, 0.0), [REAL]), "a shift must be a number");
    assert_says(cx.compile(forward, [REAL, REAL]), "takes 1 input(s), but got 2");
    assert_says(cx.compile(BuiltIn::EXACT.threshold(0.5), [REAL; 2]), "neither a threshold nor");
    assert_says(cx.compile(BuiltIn::SSIM.include_aa(), [REAL; 2]), "neither a threshold nor");
}

fn bad_pairs(cx: &Context) {
    let refuses =
        |graph: Graph, second: Desc, words| assert_says(cx.compile(graph, [REAL, second]), words);
    let (convolve, wide) = (Convolve::new(), REAL.with_size(8, 2));
    refuses(convolve.into(), REAL.with_channels(3), "with 1 channel or as many as 4x4 f32");
    refuses(convolve.into(), REAL.with_size(1 << 30, 1), "above the limit");
    refuses(convolve.mode(ConvolveMode::Valid).into(), wide, "fits inside 4x4 f32 or around it");
    refuses(convolve.by_spectrum(REAL).into(), REAL, "needs the kernel's spectrum");
    refuses(MulSpectrums::new().into(), wide, "a second spectrum like the first");
    refuses(DivSpectrums::new().wiener(-1.0).into(), REAL, "not negative");
    refuses(PhaseCorrelate::new().into(), wide, "the size of the first image");
}

fn bad_slices(cx: &Context) {
    assert_says(cx.upload(&[0.0_f32; 15], REAL), "16 values, but the slice holds 15");
    assert_says(cx.upload(&[0_i32; 16], REAL), "not made of i32 values");
    let image = cx.zeros(REAL).unwrap();
    assert_says(image.download::<f64>(), "not made of f64 values");
    assert_says(image.view().crop(Rect::new(2, 2, 3, 1)), "not inside");
    assert_says(image.view().frame(1), "no frame 1");
    assert_says(image.view_as(REAL, Layout::strided(REAL, 20)), "does not fit in 64 bytes");
}

fn mismatched_images(cx: &Context) {
    let (image, mut wide) = (cx.zeros(REAL).unwrap(), cx.zeros(REAL.with_size(8, 4)).unwrap());
    let dft = cx.compile(Dft::forward(), [REAL]).unwrap();
    assert_says(dft.run([image.view()], [wide.view_mut()]), "output 0 is 8x4 f32");
    assert_says(dft.run([image.view()], []), "takes 1 output(s), but got 0");
    assert_says(dft.run_in_place(wide.view_mut()), "compiled for 4x4 f32");
    let half = cx.compile(Dft::forward().half_spectrum(), [REAL]).unwrap();
    assert_says(half.run_in_place(cx.zeros(REAL).unwrap().view_mut()), "cannot run in place");
}

fn failed_allocation(cx: &Context) {
    assert_says(cx.zeros(Desc::new(1 << 30, 1 << 28, 1, Depth::F32)), "cannot allocate");
    Case::new(Type::RealToCcs, 4, 4).check(cx);
}

#[test]
fn a_device_refuses_what_it_cannot_do_by_name() {
    let Some(cx) = opencl_as(Target::portable()) else { return };
    let result = cx.compile(Dft::forward(), [REAL.with_depth(Depth::F64)]);
    assert!(result.as_ref().is_err_and(Error::is_unsupported_on_device));
    assert_says(result, "no f64");
}

#[test]
fn a_transform_too_large_for_the_device_says_by_how_much() {
    let Some(cx) = opencl() else { return };
    // Lines this short fit any device's local memory, so the scratch is one image.
    let frames = REAL.with_size(1024, 1024).with_batch(1 << 20);
    let scratch = cx.scratch_bytes(Dft::forward(), [frames]).unwrap();
    assert!((frames.bytes()..frames.bytes() + (1 << 20)).contains(&scratch));
    let (needed, memory) = (frames.bytes() + scratch, cx.device().unwrap().memory());
    let result = cx.compile(Dft::forward(), [frames]);
    assert_says(
        result,
        &format!("needs {needed} bytes with its images, but {} has {memory}", cx.name()),
    );
}

#[test]
fn images_of_another_context_are_refused() {
    let Some(cx) = opencl() else { return };
    let other = fresh_opencl().unwrap();
    let refuses = |runner: &Context, input: View<'_>| {
        let dft = runner.compile(Dft::forward(), [REAL]).unwrap();
        assert_says(
            dft.run([input], [runner.zeros(REAL).unwrap().view_mut()]),
            "not in this context",
        );
    };
    refuses(&cx, other.zeros(REAL).unwrap().view());
    refuses(&cx, View::from_slice(&[0.0_f32; 16], REAL, Layout::packed(REAL)).unwrap());
    refuses(&Context::native(), cx.zeros(REAL).unwrap().view());
}

#[test]
fn a_missing_device_does_not_fall_back() {
    assert_says(Context::select("no such card"), "no device matches `no such card`");
    assert_says(Context::select(""), "the choices are");
    assert_eq!(Context::select("Native").unwrap().name(), "native");
}
