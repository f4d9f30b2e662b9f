//! Letting images share memory where they are not needed at the same time.

use std::ops::RangeInclusive;

/// Places each image, given its bytes and the steps from its first use to its last. Returns their
/// offsets, which are sums of those sizes, and the bytes that all take.
pub(crate) fn share_memory(images: &[(usize, RangeInclusive<usize>)]) -> (Vec<usize>, usize) {
    let mut order: Vec<_> = (0..images.len()).collect();
    // Small ones fit into the gaps that large ones leave.
    order.sort_by_key(|&image| std::cmp::Reverse(images[image].0));
    let (mut offsets, mut total) = (vec![0; images.len()], 0);
    for (placed, &image) in order.iter().enumerate() {
        let (bytes, life) = &images[image];
        let meets = |&&other: &&usize| {
            life.start() <= images[other].1.end() && images[other].1.start() <= life.end()
        };
        let mut taken: Vec<_> = order[..placed]
            .iter()
            .filter(meets)
            .map(|&other| (offsets[other], images[other].0))
            .collect();
        taken.sort_unstable();
        let mut offset = 0_usize;
        for (start, size) in taken {
            if offset.saturating_add(*bytes) > start {
                offset = offset.max(start.saturating_add(size));
            }
        }
        (offsets[image], total) = (offset, total.max(offset.saturating_add(*bytes)));
    }
    (offsets, total)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn images_overlap_only_if_their_lives_do_not() {
        let chain: Vec<_> = (0..6).map(|step| (100, step..=step + 1)).collect();
        assert_eq!(share_memory(&chain), (vec![0, 100, 0, 100, 0, 100], 200));
        assert_eq!(
            share_memory(&[(10, 0..=2), (50, 0..=0), (20, 1..=2), (25, 2..=2)]),
            (vec![50, 0, 25, 0], 60)
        );
    }
}
