//! Lengths that transform quickly.

/// The least length of at least `length` whose only prime factors are 2, 3 and 5, as OpenCV's
/// `getOptimalDFTSize`. It is `None` if that is too large for a `usize`.
///
/// ```
/// # use radixel::optimal_dft_size;
/// assert_eq!(optimal_dft_size(1081), Some(1125));
/// ```
pub fn optimal_dft_size(length: usize) -> Option<usize> {
    let multiples =
        |first: usize, by: usize| std::iter::successors(Some(first), move |n| n.checked_mul(by));
    let odd_parts = multiples(1, 5).flat_map(|fives| multiples(fives, 3));
    odd_parts
        .filter_map(|odd| odd.checked_mul(length.div_ceil(odd).checked_next_power_of_two()?))
        .min()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::dft::prime_factors;

    #[test]
    fn it_is_the_next_length_with_small_factors() {
        let is_quick = |length: &usize| prime_factors(*length).iter().all(|&prime| prime <= 5);
        for length in 0..3000 {
            assert_eq!(optimal_dft_size(length), (length.max(1)..).find(is_quick));
        }
        assert_eq!(optimal_dft_size(usize::MAX), None);
    }
}
