//! What `radixel-sys` takes from `opencl-sys`, against the Khronos headers.

use opencl_sys as cl;

unsafe extern "C" {
    fn abi_value(row: usize) -> i64;
}

#[test]
#[allow(clippy::unnecessary_cast, reason = "the table casts constants of every type")]
fn constants_sizes_and_alignments_are_those_of_the_headers() {
    let in_rust: &[(&str, i64)] = &include!(concat!(env!("OUT_DIR"), "/abi.rs"));
    for expected in ["CL_MEM_USE_HOST_PTR", "CL_INVALID_BINARY", "sizeof(cl_mem_flags)"] {
        assert!(in_rust.iter().any(|&(name, _)| name == expected), "the scan missed {expected}");
    }
    for (row, &(name, value)) in in_rust.iter().enumerate() {
        // SAFETY: both tables have the same rows.
        assert_eq!(unsafe { abi_value(row) }, value, "{name}");
    }
}
