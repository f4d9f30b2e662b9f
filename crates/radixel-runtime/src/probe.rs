//! Finding out whether a device has more local memory than it reports.
//!
//! NVIDIA's driver reports 48 KB, yet runs kernels that declare more. That is undocumented, so it
//! is relied on only after a kernel has filled the larger size and read it back.

use radixel_plan::{Program, Target};
use radixel_sys::Region;

use crate::{Context, Error, lock};

const GROUP_SIZE: usize = 256;

/// The device's own report, raised to its named profile's local memory if that proves usable.
pub(crate) fn verified_target(context: &Context) -> Target {
    let mut target = context.device().reported_target();
    if let Some(profile) = Target::named(&target.architecture)
        && profile.local_memory > target.local_memory
        && local_memory_works(context, profile.local_memory).unwrap_or(false)
    {
        target.local_memory = profile.local_memory;
    }
    target
}

fn local_memory_works(context: &Context, bytes: usize) -> Result<bool, Error> {
    let words = bytes / size_of::<u32>();
    let program = Program {
        name: "local_memory_probe".into(),
        source: include_str!("probe.cl").into(),
        options: format!("-DWORDS={words} -DGROUP_SIZE={GROUP_SIZE}"),
    };
    let mut kernel = context.kernel(&program, "local_memory_probe")?;
    let mut sums = [0_u32; GROUP_SIZE];
    let buffer = context.zeros(size_of_val(&sums))?;
    // SAFETY: the kernel's one parameter is a global pointer.
    unsafe { kernel.set_memory(0, &buffer.memory) }?;
    {
        let mut submission = lock(&context.0.submission);
        buffer.mark_used(submission.begin());
        let size = [GROUP_SIZE, 1, 1];
        // SAFETY: the one argument is set and alive, and each work-item writes its own word of it.
        unsafe { context.0.compute.launch(&kernel, size, size, false) }?;
    }
    buffer.wait_until_idle()?;
    let whole = [Region::contiguous(0, buffer.bytes())];
    // SAFETY: the only kernel that uses the buffer has finished.
    unsafe {
        context.read(&buffer.memory, whole.into_iter(), bytemuck::cast_slice_mut(&mut sums))
    }?;

    let expected = |item| {
        let read = (item..words).step_by(GROUP_SIZE).map(|i| (words - 1 - i) as u32);
        read.fold(0, |sum: u32, word| sum.wrapping_mul(31).wrapping_add(word))
    };
    Ok(sums.into_iter().eq((0..GROUP_SIZE).map(expected)))
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;
    use crate::Device;

    #[test]
    fn the_probe_accepts_memory_that_every_device_has() {
        let Some(device) = Device::best() else {
            assert!(std::env::var_os("RADIXEL_REQUIRE_OPENCL").is_none(), "no OpenCL device");
            return std::io::stderr().write_all(b"skipped the probe: no OpenCL device\n").unwrap();
        };
        assert!(local_memory_works(&Context::new(device).unwrap(), 16 << 10).unwrap());
    }
}
