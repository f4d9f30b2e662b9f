//! Choosing a few combinations that still meet every pair of choices.

use std::collections::HashSet;

/// Every way to pick one of `counts[i]` choices for each `i`.
pub fn all_combinations<const N: usize>(counts: [usize; N]) -> Vec<[usize; N]> {
    let combination = |mut number: usize| {
        let mut picks = [0; N];
        for (pick, count) in picks.iter_mut().zip(counts).rev() {
            (*pick, number) = (number % count, number / count);
        }
        picks
    };
    (0..counts.iter().product()).map(combination).collect()
}

/// Some of `combinations`, holding every pair of picks that any of them holds.
pub fn covering<const N: usize>(combinations: &[[usize; N]]) -> Vec<[usize; N]> {
    let pairs = |picks: [usize; N]| {
        (0..N).flat_map(move |i| (0..i).map(move |j| (i, picks[i], j, picks[j])))
    };
    let mut unmet: HashSet<_> = combinations.iter().copied().flat_map(pairs).collect();
    let mut shuffled = combinations.to_vec();
    let mut random = fastrand::Rng::with_seed(1);
    let mut chosen = Vec::new();
    while !unmet.is_empty() {
        // Ties go by chance, or the last pairs would all be met with the same other picks.
        random.shuffle(&mut shuffled);
        let gain = |picks: &&[usize; N]| pairs(**picks).filter(|pair| unmet.contains(pair)).count();
        let best = *shuffled.iter().max_by_key(gain).expect("unmet pairs come from combinations");
        pairs(best).for_each(|pair| _ = unmet.remove(&pair));
        chosen.push(best);
    }
    chosen
}
