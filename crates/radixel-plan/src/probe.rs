//! A kernel that finds out whether a device has more local memory than it reports.
//!
//! NVIDIA's driver reports 48 KB, yet runs kernels that declare more. That is undocumented, so it
//! is relied on only after a kernel has filled the larger size and read it back.

use crate::Program;

/// It runs as one group, over a buffer of as many zero bytes. If all is well, each becomes 1.
pub const GROUP_SIZE: usize = 256;

/// The kernel has the program's name.
pub fn program(local_bytes: usize) -> Program {
    Program {
        name: "local_memory_probe".into(),
        source: include_str!("probe.cl").into(),
        options: format!(
            "-DWORDS={} -DGROUP_SIZE={GROUP_SIZE}",
            local_bytes.div_ceil(size_of::<u32>())
        ),
    }
}
