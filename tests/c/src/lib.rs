//! Tests of what the build script compiled from C.
#![cfg(test)]

#[cfg(has_headers)]
mod abi;
#[cfg(has_headers)]
mod exported;
#[cfg(has_headers)]
mod faults;
#[cfg(has_headers)]
mod harness;
#[cfg(has_headers)]
#[path = "../jobs.rs"]
mod jobs;
#[cfg(has_headers)]
mod odd_driver;

#[test]
#[cfg(not(has_headers))]
fn the_c_export_and_the_headers() {
    let reason = "there are no OpenCL headers, or no libOpenCL.so.1";
    radixel_tests::back_ends::skip(reason, Some("RADIXEL_REQUIRE_HEADERS"));
}
