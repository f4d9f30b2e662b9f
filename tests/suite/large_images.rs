//! Images whose bytes, and even whose values, are too many to count in 32 bits.

use std::sync::Mutex;

use radixel::diff::BuiltIn;
use radixel::*;
use radixel_tests::back_ends::{opencl, skip};
use rayon::prelude::*;

const GREY: Desc = Desc::new(65_544, 65_544, 1, Depth::U8);
const RGB: Desc = Desc::new(38_000, 38_004, 3, Depth::U8);
const FLOATS: Desc = Desc::new(32_768, 32_805, 1, Depth::F32);

static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());

macro_rules! cases {
    ($($name:ident: $graph:expr, $inputs:expr;)*) => {$(
        #[test]
        #[ignore = "exhaustive: cargo xtask test --exhaustive"]
        fn $name() {
            assert_the_device_agrees_with_the_host($graph.into(), &$inputs);
        }
    )*};
}

cases! {
    grey: ColorCode::Rgb2Gray, [RGB];
    nv12: ColorCode::Yuv2RgbNv12, [GREY.with_size(54_000, 81_000)];
    bayer: ColorCode::BayerRggb2Gray, [GREY];
    convert: Convert::to(Depth::I8).offset(-128.0), [GREY];
    absdiff: Arithmetic::absdiff(), [GREY; 2];
    flip_to_planes: Graph::from(Flip::both()).then(Planar::new()), [RGB];
    resize: Resize::to(5000, 4000).interpolation(Interpolation::Nearest), [GREY];
    gaussian: Filter::gaussian_blur(5, 5, 0.0, 0.0), [GREY];
    large_box: Filter::box_filter(41, 41), [FLOATS];
    transpose: Transpose::new(), [GREY.with_size(65_548, 65_544)];
    column_sum: ColumnSum::new(), [FLOATS];
    integral: Integral::new().depth(Depth::I64), [GREY.with_size(46_400, 46_400)];
    one_transform: Dft::forward(), [FLOATS];
    many_transforms: Dft::forward().half_spectrum(), [FLOATS.with_size(1920, 1080).with_batch(520)];
    convolution: Convolve::new(), [FLOATS, FLOATS.with_size(31, 31)];
    comparison: BuiltIn::EXACT, [RGB; 2];
}

#[test]
#[ignore = "exhaustive: cargo xtask test --exhaustive"]
fn buffers_are_copied_and_zeroed_to_their_ends() {
    let Some(cx) = opencl() else { return };
    let (opencl, _turn) = (cx.opencl().unwrap(), ONE_AT_A_TIME.lock());
    // Past 2^31 bytes, 2^31 words and 2^32 words.
    for (width, height) in [(46_341, 46_343), (93_000, 93_000), (132_000, 132_000)] {
        let desc = Desc::new(width, height, 1, Depth::U8);
        if desc.bytes() as u64 > cx.device().unwrap().memory() / 4 {
            return skip(&format!("the device is too small for {desc}"), None);
        }
        let mut host = vec![7; desc.bytes()];
        let sevens = opencl.upload(&host).unwrap();
        let mut holds_only = |buffer: &radixel_runtime::Buffer, value: u8| {
            host.fill(1);
            buffer.view(desc, Layout::packed(desc)).unwrap().read(&mut host).unwrap();
            host.par_iter().all(|&byte| byte == value)
        };
        let mut copy = opencl.zeros(desc.bytes()).unwrap();
        copy.copy_from(&sevens).unwrap();
        assert!(holds_only(&copy, 7), "a copy of {desc}");
        // A new buffer is likely to get this memory.
        drop(copy);
        assert!(holds_only(&opencl.zeros(desc.bytes()).unwrap(), 0), "zeros of {desc}");
    }
}

#[test]
#[ignore = "exhaustive: cargo xtask test --exhaustive"]
fn a_stream_carries_whole_frames() {
    let Some(cx) = large_gpu() else { return };
    let (desc, _turn) = (GREY.with_size(46_400, 46_400), ONE_AT_A_TIME.lock());
    let mut stream = cx.compile(Flip::both(), [desc]).unwrap().stream().unwrap();
    let frames = [0, 1].map(|seed| noise(desc, seed));
    let frames = frames.each_ref().map(|words| bytemuck::cast_slice::<u32, u8>(words));
    for frame in frames {
        stream.input(0).unwrap().copy_from_slice(frame);
        stream.submit().unwrap();
    }
    for frame in frames {
        let found = stream.receive().unwrap().unwrap().output::<u8>(0).unwrap();
        let reversed = frame.par_iter().rev();
        assert_eq!(found.par_iter().zip_eq(reversed).position_first(|(a, b)| a != b), None);
    }
}

fn large_gpu() -> Option<Context> {
    let cx = opencl()?;
    if !cx.device().is_some_and(|device| device.kind().is_gpu() && device.memory() > 64 << 30) {
        skip("it needs about 60 GB on the host, and is left to large GPUs' machines", None);
        return None;
    }
    Some(cx)
}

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

fn assert_the_device_agrees_with_the_host(graph: Graph, descs: &[Desc]) {
    let Some(cx) = large_gpu() else { return };
    let _turn = ONE_AT_A_TIME.lock();
    assert!(descs[0].bytes() > 1 << 31);
    let inputs: Vec<_> = (0..).zip(descs).map(|(seed, &desc)| (desc, noise(desc, seed))).collect();
    let [found, expected] = [&cx, &Context::native()].map(|cx| result(cx, &graph, &inputs));
    if graph.outputs(descs).unwrap()[0].depth != Depth::F32 {
        let first_wrong_word = found.par_iter().zip(&expected).position_first(|(a, b)| a != b);
        return assert_eq!(first_wrong_word, None);
    }
    // Piece by piece, so that no stretch of wrong values is lost among the right ones.
    let [found, expected] = [&found, &expected]
        .map(|words| bytemuck::cast_slice::<i32, f32>(words).par_chunks(1 << 16));
    let widened = |values: &[f32]| values.iter().map(|&value| f64::from(value)).collect::<Vec<_>>();
    let errors = found.zip(expected).map(|(found, expected)| {
        radixel_tests::dft::relative_error(&widened(found), &widened(expected))
    });
    assert_eq!(errors.enumerate().find_first(|(_, error)| error.is_nan() || *error >= 1e-4), None);
}
