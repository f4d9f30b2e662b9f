//! Every type and flag of `dft`, against the reference.

use radixel::{Context, Depth};
use radixel_tests::back_ends::has_f64;
use radixel_tests::dft::{Case, Placement, Type};
use radixel_tests::{on_both_back_ends, pairwise};

on_both_back_ends!(
    pairs_of_options,
    #[ignore = "exhaustive: cargo xtask test --exhaustive"]
    every_combination,
);

const SIZES: [(usize, usize); 9] =
    [(6, 1), (5, 8), (30, 20), (512, 1), (1920, 1), (1280, 768), (39, 35), (1, 66), (14, 9)];

/// Options that leave the reference's result alone come last, so that neighbours can share it.
fn case(
    [size, kind, rows, zero_rows, scale, batch, depth, in_place, placement]: [usize; 9],
) -> Case {
    let (width, height) = SIZES[size];
    Case {
        rows: rows == 1,
        nonzero_rows: zero_rows * height.div_ceil(3),
        scale: scale == 1,
        batch: [1, 3][batch],
        depth: [Depth::F32, Depth::F64][depth],
        in_place: in_place == 1,
        placement: Placement::ALL[placement],
        ..Case::new(Type::ALL[kind], width, height)
    }
}

fn combinations(cx: &Context) -> Vec<[usize; 9]> {
    let depths = if has_f64(cx) { 2 } else { 1 };
    let mut all =
        pairwise::all_combinations([SIZES.len(), Type::ALL.len(), 2, 2, 2, 2, depths, 2, 3]);
    all.retain(|&picks| {
        let case = case(picks);
        // The reference takes seconds for each large frame.
        let large_batch = case.batch > 1 && case.width * case.height > 100_000;
        (case.kind.runs_in_place() || !case.in_place) && !large_batch
    });
    all
}

fn pairs_of_options(cx: &Context) {
    pairwise::covering(&combinations(cx)).into_iter().for_each(|picks| case(picks).check(cx));
}

fn every_combination(cx: &Context) {
    for alike in combinations(cx).chunk_by(|a, b| a[..6] == b[..6]) {
        let input = case(alike[0]).noise();
        let expected = case(alike[0]).expected(&input);
        alike.iter().for_each(|&picks| case(picks).check_against(cx, &input, &expected));
    }
}
