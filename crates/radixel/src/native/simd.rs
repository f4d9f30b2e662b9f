//! Choosing the processor's widest instructions at run time.

/// Runs `work`, compiled once for each instruction set. That reaches only what is inlined into it,
/// so the closure and whatever it calls must be `#[inline(always)]`, or small.
#[multiversion::multiversion(targets("x86_64+avx2+fma+f16c"))]
pub(super) fn vectorised<R, F: FnOnce() -> R>(work: F) -> R {
    work()
}
