//! Images whose bytes, and even whose values, are too many to count in 32 bits.

use radixel::diff::BuiltIn;
use radixel::*;
use radixel_tests::back_ends::{opencl, skip};
use rayon::prelude::*;

/// Noise with no period, so that a wrapped index reads other values. Floats are from 0 to 1.
fn noise(desc: Desc, seed: u64) -> Vec<u32> {
    let mut words = vec![0; desc.bytes() / 4];
    words.par_chunks_mut(1 << 20).enumerate().for_each(|(index, chunk)| {
        let mut random = fastrand::Rng::with_seed(seed << 32 | index as u64);
        chunk.fill_with(|| {
            if desc.depth == Depth::F32 { random.f32().to_bits() } else { random.u32(..) }
        });
    });
    words
}

/// The first output's bytes, as words.
fn result(cx: &Context, graph: &Graph, inputs: &[(Desc, Vec<u32>)]) -> Vec<i32> {
    let upload = |(desc, words): &(Desc, Vec<u32>)| match desc.depth {
        Depth::F32 => cx.upload::<f32>(bytemuck::cast_slice(words), *desc).unwrap(),
        _ => cx.upload::<u8>(bytemuck::cast_slice(words), *desc).unwrap(),
    };
    let images: Vec<_> = inputs.iter().map(upload).collect();
    let compiled =
        cx.compile(graph.clone(), images.iter().map(Image::desc).collect::<Vec<_>>()).unwrap();
    let to = compiled.outputs()[0];
    let mut output = cx.zeros(to).unwrap();
    compiled.run(images.iter().map(Image::view), [output.view_mut()]).unwrap();
    let words =
        Desc::new(to.bytes() / to.height / to.batch / 4, to.height * to.batch, 1, Depth::I32);
    output.view_as(words, Layout::packed(words)).unwrap().download().unwrap()
}

#[test]
#[ignore = "exhaustive: cargo xtask test --exhaustive"]
fn a_device_agrees_with_the_host_past_four_gigabytes() {
    let Some(cx) = opencl() else { return };
    if !cx.device().is_some_and(|device| device.kind().is_gpu() && device.memory() > 64 << 30) {
        return skip("it needs about 60 GB on the host, and is left to large GPUs' machines", None);
    }
    let (grey, rgb) =
        (Desc::new(65_544, 65_544, 1, Depth::U8), Desc::new(38_000, 38_004, 3, Depth::U8));
    let floats = Desc::new(32_768, 32_805, 1, Depth::F32);
    let frames = Desc::new(1920, 1080, 1, Depth::F32).with_batch(520);
    let cases: [(Graph, Vec<Desc>); 16] = [
        (ColorCode::Rgb2Gray.into(), vec![rgb]),
        (ColorCode::Yuv2RgbNv12.into(), vec![grey.with_size(54_000, 81_000)]),
        (ColorCode::BayerRggb2Gray.into(), vec![grey]),
        (Convert::to(Depth::I8).offset(-128.0).into(), vec![grey]),
        (Arithmetic::absdiff().into(), vec![grey; 2]),
        (Graph::from(Flip::both()).then(Planar::new()), vec![rgb]),
        (Resize::to(5000, 4000).interpolation(Interpolation::Nearest).into(), vec![grey]),
        (Filter::gaussian_blur(5, 5, 0.0, 0.0).into(), vec![grey]),
        (Filter::box_filter(41, 41).into(), vec![floats]),
        (Transpose::new().into(), vec![grey.with_size(65_548, 65_544)]),
        (ColumnSum::new().into(), vec![floats]),
        (Integral::new().depth(Depth::I64).into(), vec![grey.with_size(46_400, 46_400)]),
        (Dft::forward().into(), vec![floats]),
        (Dft::forward().half_spectrum().into(), vec![frames]),
        (Convolve::new().into(), vec![floats, floats.with_size(31, 31)]),
        (BuiltIn::EXACT.into(), vec![rgb; 2]),
    ];
    for (graph, descs) in cases {
        assert!(descs[0].bytes() > 1 << 31);
        let inputs: Vec<_> =
            (0..).zip(&descs).map(|(seed, &desc)| (desc, noise(desc, seed))).collect();
        let [found, expected] = [&cx, &Context::native()].map(|cx| result(cx, &graph, &inputs));
        if graph.outputs(&descs).unwrap()[0].depth != Depth::F32 {
            assert!(found == expected, "{graph:?} of {descs:?}");
            continue;
        }
        // Piece by piece, so that no stretch of wrong values is lost among the right ones.
        let [found, expected] = [&found, &expected]
            .map(|words| bytemuck::cast_slice::<i32, f32>(words).par_chunks(1 << 16));
        let worst = found.zip(expected).map(|(found, expected)| {
            let widened =
                |values: &[f32]| values.iter().map(|&value| f64::from(value)).collect::<Vec<_>>();
            radixel_tests::dft::relative_error(&widened(found), &widened(expected))
        });
        assert!(worst.all(|error| error < 1e-4), "{graph:?} of {descs:?}");
    }
}
