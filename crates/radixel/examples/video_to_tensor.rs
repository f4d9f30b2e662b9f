//! Video frames made ready for a neural network: NV12 to RGB, resized, normalised, as planes of f16.
//!
//! On a device that is one kernel, which decodes only the pixels that the resize reads.

use radixel::{
    ColorCode, ColorMatrix, Context, Convert, CvtColor, Depth, Desc, Device, Error, Graph, Planar,
    Resize, f16,
};

const FRAME: (usize, usize) = (3840, 2160);
const TENSOR: (usize, usize) = (640, 360);
/// ImageNet's, for red, green and blue from 0 to 1.
const MEAN: [f64; 3] = [0.485, 0.456, 0.406];
const DEVIATION: [f64; 3] = [0.229, 0.224, 0.225];

fn to_tensor() -> Graph {
    let scales = DEVIATION.map(|deviation| 1.0 / (255.0 * deviation));
    let offsets = [0, 1, 2].map(|channel| -MEAN[channel] / DEVIATION[channel]);
    Graph::from(CvtColor::new(ColorCode::Yuv2RgbNv12).matrix(ColorMatrix::Bt709))
        .then(Resize::to(TENSOR.0, TENSOR.1))
        .then(Convert::to(Depth::F16).scale(scales).offset(offsets))
        .then(Planar::new())
}

/// Stands in for a decoder: grey frames, each lighter than the last.
fn decode(number: usize, nv12: &mut [u8]) {
    let (luma, chroma) = nv12.split_at_mut(FRAME.0 * FRAME.1);
    luma.fill(16 + 20 * number as u8);
    chroma.fill(128);
}

fn main() -> Result<(), Error> {
    let cx = Device::best().map_or(Ok(Context::native()), Context::open)?;
    let compiled = cx.compile(to_tensor(), [Desc::new(FRAME.0, FRAME.1 * 3 / 2, 1, Depth::U8)])?;
    print!("On {}: {}", cx.name(), compiled.explain());

    let (mut stream, frames, mut submitted) = (compiled.stream()?, 10, 0);
    for number in 0..frames {
        while submitted < frames && !stream.is_full() {
            decode(submitted, stream.input(0)?);
            stream.submit()?;
            submitted += 1;
        }
        let tensor: &[f16] = stream.receive()?.expect("a frame is on its way").output(0)?;
        let blue = tensor[2 * TENSOR.0 * TENSOR.1].to_f64();
        assert!((blue - (20.0 * number as f64 / 219.0 - MEAN[2]) / DEVIATION[2]).abs() < 0.02);
        println!("frame {number}: blue is {blue:.2}");
    }
    Ok(())
}

#[test]
fn it_runs() -> Result<(), Error> {
    main()
}
