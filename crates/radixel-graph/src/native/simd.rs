//! Choosing the processor's widest instructions at run time.

/// Runs `work`, compiled once for each instruction set. That reaches only what is inlined into it,
/// so the closure and whatever it calls must be `#[inline(always)]`, or small.
///
/// AVX-512 is used where it comes with VBMI, since earlier processors slow their clocks for it. Debug builds leave it
/// out, to build sooner.
#[cfg_attr(debug_assertions, multiversion::multiversion(targets("x86_64+avx2+fma+f16c")))]
#[cfg_attr(
    not(debug_assertions),
    multiversion::multiversion(targets(
        "x86_64+avx512f+avx512bw+avx512dq+avx512vl+avx512vbmi+avx2+fma+f16c",
        "x86_64+avx2+fma+f16c"
    ))
)]
pub fn vectorised<R, F: FnOnce() -> R>(work: F) -> R {
    work()
}

/// The nearest integer, for a value below 2^22. Rust's own saturating cast does not vectorise.
#[inline(always)]
pub fn nearest(value: f32) -> i32 {
    // The sum keeps the integer in its low bits.
    const ROUNDER: f32 = (3 << 22) as f32;
    (value + ROUNDER).to_bits().wrapping_sub(ROUNDER.to_bits()) as i32
}
