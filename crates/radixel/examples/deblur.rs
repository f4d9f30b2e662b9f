//! Shakes a photograph, and restores it with a Wiener filter.
//!
//!     cargo run --release -p radixel --example deblur -- samples/coffee.png deblurred.png
//!
//! The output has the shaken picture beside the restored one.

use std::error::Error;

use image::{RgbImage, imageops};
use radixel::diff::{BuiltIn, Differ, Pair};
use radixel::{
    Context, Convert, Convolve, ConvolveMode, Depth, Desc, Dft, DivSpectrums, Graph, GraphBuilder,
    Image, Merge, Split,
};

/// The pixels along the camera's path, which is a diagonal.
const SHAKE: usize = 15;
/// The power of the noise against the picture's. Here the noise is only the rounding to bytes.
const NOISE: f64 = 1e-3;

/// From a blurred RGB picture, and what the same blur makes of a point at the origin.
fn wiener_filter(width: usize) -> Graph {
    let spectrum = Graph::from(Convert::to(Depth::F32)).then(Dft::forward().half_spectrum());
    // A half spectrum does not say whether its picture's width was odd.
    let picture = Graph::from(Dft::inverse().half_spectrum().width(width).scaled())
        .then(Convert::to(Depth::U8));

    let mut builder = GraphBuilder::new();
    let (blurred, point) = (builder.input(), builder.input());
    let blur = builder.add(spectrum.clone(), [point]);
    let channels: [_; 3] = builder.add_many(Split::new(), [blurred]);
    let restored = channels.map(|channel| {
        let bins = builder.add(spectrum.clone(), [channel]);
        let sharp = builder.add(DivSpectrums::new().wiener(NOISE), [bins, blur]);
        builder.add(picture.clone(), [sharp])
    });
    let rgb = builder.add(Merge::new(), restored);
    builder.finish([rgb])
}

/// The shaken picture and the restored one, each with its PSNR against the photograph.
fn shake_and_restore(photograph: &RgbImage) -> Result<[(RgbImage, f64); 2], Box<dyn Error>> {
    let cx = Context::auto();
    let (width, height) = (photograph.width() as usize, photograph.height() as usize);
    let sharp = cx.upload(photograph, Desc::new(width, height, 3, Depth::U8))?;

    let mut path = [0.0_f32; SHAKE * SHAKE];
    path.iter_mut().step_by(SHAKE + 1).for_each(|tap| *tap = 1.0 / SHAKE as f32);
    let path = cx.upload(&path, Desc::new(SHAKE, SHAKE, 1, Depth::F32))?;
    let shake = Convolve::new().mode(ConvolveMode::Circular);
    let shaken = sharp.convolve(&path, shake.depth(Depth::U8))?;

    let mut point = vec![0.0_f32; width * height];
    point[0] = 1.0;
    let point = cx.upload(&point, Desc::new(width, height, 1, Depth::F32))?;
    let restored = cx.apply(wiener_filter(width), [&shaken, &point.convolve(&path, shake)?])?;

    let differ = Differ::new(&cx).metric(BuiltIn::PSNR);
    let judged = |image: &Image| -> Result<_, Box<dyn Error>> {
        let comparison = differ.compare(&Pair::new(&sharp, image))?;
        let mut picture = photograph.clone();
        image.download_into(&mut picture)?;
        Ok((picture, comparison.measurement("psnr").ok_or("the sizes differ")?.score))
    };
    Ok([judged(&shaken)?, judged(&restored[0])?])
}

fn main() -> Result<(), Box<dyn Error>> {
    let [_, input, output] = &std::env::args_os().collect::<Vec<_>>()[..] else {
        return Err("usage: deblur PHOTOGRAPH.png OUTPUT.png".into());
    };
    let [(shaken, before), (restored, after)] = shake_and_restore(&image::open(input)?.to_rgb8())?;
    println!("shaken: {before:.2} dB; restored: {after:.2} dB");

    let mut both = RgbImage::new(2 * shaken.width(), shaken.height());
    imageops::replace(&mut both, &shaken, 0, 0);
    imageops::replace(&mut both, &restored, shaken.width().into(), 0);
    Ok(both.save(output)?)
}

#[test]
fn a_photograph_of_odd_width_gains_8_decibels() -> Result<(), Box<dyn Error>> {
    let photograph = image::open("../../samples/coffee.png")?.crop_imm(0, 0, 599, 400).to_rgb8();
    let [(_, before), (_, after)] = shake_and_restore(&photograph)?;
    assert!(after > before + 8.0, "from {before} to {after}");
    Ok(())
}
