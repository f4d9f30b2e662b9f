//! Runs the plans that `build.rs` made, and checks their results.

use std::error::Error;

use radixel_runtime::{Context, Device, Layout, LoadedPlan};

mod fft {
    include!(concat!(env!("OUT_DIR"), "/fft.rs"));
}
mod thumbnail {
    include!(concat!(env!("OUT_DIR"), "/thumbnail.rs"));
}

fn run(cx: &Context, plan: &LoadedPlan, input: &[u8]) -> Result<Vec<f32>, radixel_runtime::Error> {
    let (from, to) = (plan.inputs()[0], plan.outputs()[0]);
    let (input, mut output) = (cx.upload(input)?, cx.zeros(to.bytes())?);
    plan.run(
        &[input.view(from, Layout::packed(from))?],
        &mut [output.view_mut(to, Layout::packed(to))?],
    )?;
    let mut values = vec![0.0; to.len_of::<f32>()?];
    output.view(to, Layout::packed(to))?.read(bytemuck::cast_slice_mut(&mut values))?;
    Ok(values)
}

fn main() -> Result<(), Box<dyn Error>> {
    let cx = Context::new(Device::best().ok_or("there is no OpenCL device")?)?;

    // Five cycles of a cosine fall into bin 5.
    let turn = std::f32::consts::TAU / fft::INPUTS[0].width as f32;
    let tone: Vec<_> = (0..fft::INPUTS[0].width).map(|i| (5.0 * turn * i as f32).cos()).collect();
    let bins = run(&cx, &fft::load(&cx)?, bytemuck::cast_slice(&tone))?;
    for (index, value) in bins.into_iter().enumerate() {
        assert!((value - if index == 2 * 5 { 32.0 } else { 0.0 }).abs() < 1e-3, "{index}: {value}");
    }

    // Red over blue: their greys are 76 and 29.
    let picture = [[255, 0, 0].repeat(64 * 24), [0, 0, 255].repeat(64 * 24)].concat();
    assert_eq!(run(&cx, &thumbnail::load(&cx)?, &picture)?, [[38.0; 4], [14.5; 4]].concat());

    println!("Both plans are right on {}.", cx.device().name());
    Ok(())
}
