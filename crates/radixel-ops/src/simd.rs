//! Ways to write a loop so that the compiler vectorises it, and to run `fearless_simd`'s vectors where it cannot.

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, i32x8, u8x16, u8x32};
use radixel_graph::native::prefetch;

const PREFETCH_BYTES: usize = 4096;

/// The `N`th root of a value that is not negative. Unlike `cbrt` and `powf`, it vectorises.
#[inline(always)]
pub(crate) fn root<const N: i32>(value: f32) -> f32 {
    // A float's bits are nearly its logarithm, which gives the root to 6%.
    const ONE: i32 = 1.0_f32.to_bits() as i32;
    let logarithm = (value.to_bits() as i32).wrapping_sub(ONE) / N;
    let mut root = f32::from_bits((logarithm + ONE - 250_000) as u32);
    // Each step of Halley's method triples the digits.
    for _ in 0..2 {
        let (power, less, more) = (root.powi(N), (N - 1) as f32, (N + 1) as f32);
        root *= (less * power + more * value) / (more * power + less * value);
    }
    if value < f32::MIN_POSITIVE { 0.0 } else { root }
}

/// Starts reading the cache line that lies a little past the start of `values`. Alone, the processor starts too late
/// for a loop that does much with each line.
#[inline(always)]
pub(crate) fn prefetch_ahead<T>(values: &[T]) {
    prefetch(std::ptr::slice_from_raw_parts(
        values.as_ptr().cast::<u8>().wrapping_add(PREFETCH_BYTES),
        1,
    ));
}

/// The same for as many bytes as there are.
#[inline(always)]
pub(crate) fn prefetch_as_many(bytes: &[u8]) {
    prefetch(std::ptr::slice_from_raw_parts(
        bytes.as_ptr().wrapping_add(PREFETCH_BYTES),
        bytes.len(),
    ));
}

/// `map` for three values. A closure may not be inlined, and then its loop does not vectorise.
macro_rules! each {
    ($three:expr, |$item:pat_param| $result:expr) => {{
        let [first, second, third] = $three;
        [
            {
                let $item = first;
                $result
            },
            {
                let $item = second;
                $result
            },
            {
                let $item = third;
                $result
            },
        ]
    }};
}
pub(crate) use each;

/// Evaluates an expression with the constant `SIZE` as one of those listed: by default, the bytes that a pixel can have.
macro_rules! with_size {
    ($wanted:expr, [$($size:literal),*], $call:expr) => {
        match $wanted {
            $($size => {
                const SIZE: usize = $size;
                $call
            })*
            size => unreachable!("{size} is not among the sizes"),
        }
    };
    ($wanted:expr, $call:expr) => {
        $crate::simd::with_size!($wanted, [1, 2, 3, 4, 6, 8, 12, 16, 24, 32], $call)
    };
}
pub(crate) use with_size;

/// Evaluates `$work` with the token of an instruction set that shuffles bytes, or is `None` if there is none.
///
/// It is for vectors of 256 bits, which gain nothing from AVX-512. Debug builds leave SSE4.2 out, to build sooner.
macro_rules! with_shuffles {
    (|$simd:ident| $work:expr) => {
        'found: {
            let level = fearless_simd::Level::new();
            #[cfg(target_arch = "x86_64")]
            $crate::simd::with_shuffles!('found, level.as_avx2(), $simd, $work);
            #[cfg(all(target_arch = "x86_64", not(debug_assertions)))]
            $crate::simd::with_shuffles!('found, level.as_sse4_2(), $simd, $work);
            #[cfg(target_arch = "aarch64")]
            $crate::simd::with_shuffles!('found, level.as_neon(), $simd, $work);
            #[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
            $crate::simd::with_shuffles!('found, None::<fearless_simd::Fallback>, $simd, $work);
            None
        }
    };
    ($found:lifetime, $token:expr, $simd:ident, $work:expr) => {
        if let Some($simd) = $token {
            break $found Some(fearless_simd::Simd::vectorize(
                $simd,
                #[inline(always)]
                || $work,
            ));
        }
    };
}
pub(crate) use with_shuffles;

/// The vectors that every processor of this architecture has, so that their code inlines anywhere.
#[inline(always)]
pub(crate) fn baseline() -> Option<impl Simd> {
    #[cfg(target_arch = "x86_64")]
    return fearless_simd::Level::baseline().as_sse2();
    #[cfg(target_arch = "aarch64")]
    return fearless_simd::Level::baseline().as_neon();
    #[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
    None::<fearless_simd::Fallback>
}

/// Sixteen bytes from each of two places.
#[inline(always)]
pub(crate) fn halves<S: Simd>(simd: S, low: &[u8], high: &[u8]) -> u8x32<S> {
    u8x16::from_slice(simd, &low[..16]).combine(u8x16::from_slice(simd, &high[..16]))
}

/// The nearest integers, for values below 2^22.
#[inline(always)]
pub(crate) fn rounded<S: Simd>(values: f32x8<S>) -> i32x8<S> {
    const ROUNDER: f32 = (3 << 22) as f32;
    (values + ROUNDER).bitcast::<i32x8<S>>() - ROUNDER.to_bits() as i32
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn roots_are_right_to_a_float() {
        for value in (-3000..3000).map(|step| 1.01_f32.powi(step)) {
            for (root, n) in [(root::<3>(value), 3.0), (root::<5>(value), 5.0)] {
                let error = f64::from(root) / f64::from(value).powf(1.0 / n) - 1.0;
                assert!(error.abs() < 4e-7, "root {n} of {value} is off by {error}");
            }
        }
    }
}
