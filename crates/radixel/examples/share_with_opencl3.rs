//! radixel between two steps of a program that uses the `opencl3` crate, with no copy.

use std::error::Error;
use std::ptr::null_mut;

use opencl3::command_queue::CommandQueue;
use opencl3::device::{CL_DEVICE_TYPE_ALL, Device, get_all_devices};
use opencl3::kernel::{ExecuteKernel, Kernel};
use opencl3::memory::{Buffer, CL_MEM_READ_WRITE};
use opencl3::program::Program;
use opencl3::types::CL_BLOCKING;
use radixel::{Context, ContextOptions, Depth, Desc, Dft};

const LENGTH: usize = 64;
const SOURCE: &str = "
    __kernel void tone(__global float *signal) {
        signal[get_global_id(0)] = cospi(2.0f * 5 * get_global_id(0) / get_global_size(0));
    }
    __kernel void power(__global const float2 *bins, __global float *power) {
        power[get_global_id(0)] = dot(bins[get_global_id(0)], bins[get_global_id(0)]);
    }";

/// The power in each bin of a tone of 5 cycles.
fn power_of_a_tone() -> Result<Vec<f32>, Box<dyn Error>> {
    let devices = get_all_devices(CL_DEVICE_TYPE_ALL)?;
    let device = Device::new(*devices.first().ok_or("there is no OpenCL device")?);
    let theirs = opencl3::context::Context::from_device(&device)?;
    let queue = CommandQueue::create_default(&theirs, 0)?;
    let program = Program::create_and_build_from_source(&theirs, SOURCE, "")?;
    let [tone, power] = ["tone", "power"].map(|name| Kernel::create(&program, name));
    let mut values = vec![0.0; LENGTH / 2 + 1];

    // SAFETY: the kernels get the buffers that they declare, with a work-item for each value. Every
    // handle is live, the signal is written before it is read, and all work is on one in-order queue.
    unsafe {
        let floats = Buffer::<f32>::create(&theirs, CL_MEM_READ_WRITE, LENGTH, null_mut())?;
        ExecuteKernel::new(&tone?)
            .set_arg(&floats)
            .set_global_work_size(LENGTH)
            .enqueue_nd_range(&queue)?;

        // Their queue and their buffer come in, and our buffer goes out.
        let cx = Context::from_raw_queue(queue.get(), ContextOptions::default())?;
        let signal =
            cx.adopt(opencl3::memory::ClMem::get(&floats), Desc::new(LENGTH, 1, 1, Depth::F32))?;
        let spectrum = signal.dft(Dft::forward().half_spectrum())?;
        let bins = spectrum.as_raw().ok_or("the spectrum is not on a device")?;

        ExecuteKernel::new(&power?)
            .set_arg(&bins)
            .set_arg(&floats)
            .set_global_work_size(values.len())
            .enqueue_nd_range(&queue)?;
        queue.enqueue_read_buffer(&floats, CL_BLOCKING, 0, &mut values, &[])?;
    }
    Ok(values)
}

fn main() -> Result<(), Box<dyn Error>> {
    println!("{:.1?}", power_of_a_tone()?);
    Ok(())
}

#[test]
fn all_the_power_is_in_the_tones_bin() {
    if radixel::Device::all().is_empty() {
        assert!(std::env::var_os("RADIXEL_REQUIRE_OPENCL").is_none(), "no OpenCL device");
        return std::io::Write::write_all(&mut std::io::stderr(), b"skipped: no OpenCL device\n")
            .unwrap();
    }
    for (bin, power) in power_of_a_tone().unwrap().into_iter().enumerate() {
        assert!((power - if bin == 5 { 1024.0 } else { 0.0 }).abs() < 0.01, "{bin}: {power}");
    }
}
