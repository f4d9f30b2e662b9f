//! Each metric against its definition, and against what its authors' programs give.

use approx::assert_abs_diff_eq;
use radixel::diff::{BuiltIn, Differ, Measurement, Pair, Workspace};
use radixel::{Context, Depth, Desc, Rect};
use radixel_ops::compare::{Strip, Tally};
use radixel_tests::diff::{Scene, perceptual, similarity};
use radixel_tests::layouts::Placed;
use radixel_tests::on_both_back_ends;
use serde::Deserialize;

on_both_back_ends!(
    metrics_follow_their_definitions,
    deep_values_are_not_cut_to_bytes,
    storage_changes_no_result,
    peers_agree,
    strips_at_any_layout,
    yee_in_several_bands_is_yee_in_one,
);

const RGBA: [(usize, Depth); 2] = [(4, Depth::U8); 2];

pub(crate) fn measure(cx: &Context, metric: BuiltIn, pair: &Pair<'_>) -> Measurement {
    Differ::new(cx)
        .metric(metric)
        .compare(pair)
        .unwrap()
        .measurement(metric.name())
        .unwrap()
        .clone()
}

/// The count, the bounds and the largest differences must be those of the mask, which is returned.
#[track_caller]
fn counted(found: &Measurement, scene: &Scene, units: f64) -> Vec<bool> {
    let ([baseline, test], mask) = (&scene.images, found.mask.as_ref().unwrap());
    assert!(mask.len() == scene.ignored.len() && mask.iter().all(|byte| [0, 255].contains(byte)));
    let places = || (0..mask.len()).filter(|&i| mask[i] != 0);
    assert_eq!(found.different_pixels, places().count() as u64);
    assert_eq!(found.compared_pixels, scene.ignored.iter().filter(|&&i| !i).count() as u64);
    let rects = places().map(|i| Rect::new(i % baseline.width, i / baseline.width, 1, 1));
    assert_eq!(found.bounds, rects.reduce(Rect::union));
    for c in 0..4 {
        let largest =
            places().map(|i| (baseline.pixels[i][c] - test.pixels[i][c]).abs()).fold(0.0, f64::max);
        assert_abs_diff_eq!(
            f64::from(found.largest_difference[c]) / units,
            largest,
            epsilon = 1e-4
        );
    }
    mask.iter().map(|&byte| byte != 0).collect()
}

#[track_caller]
fn check_definitions(cx: &Context, scene: &Scene, storage: [(usize, Depth); 2], units: f64) {
    let (pair, changed) = (scene.pair(cx, storage), scene.changed());
    let [exact, psnr, ssim, yee] =
        [BuiltIn::EXACT, BuiltIn::PSNR, BuiltIn::SSIM, BuiltIn::PERCEPTUAL]
            .map(|metric| measure(cx, metric, &pair));
    for found in [&exact, &psnr, &ssim] {
        assert!(counted(found, scene, units) == changed);
    }
    assert_eq!(exact.score, 1.0 - exact.different_pixels as f64 / exact.compared_pixels as f64);
    assert_abs_diff_eq!(psnr.score, similarity::psnr(scene), epsilon = 1e-5);
    assert_abs_diff_eq!(ssim.score, similarity::ssim(scene), epsilon = 1e-6);
    // f32 may decide a pixel at its very threshold either way.
    for (i, (fails, visibility)) in
        counted(&yee, scene, units).into_iter().zip(perceptual::visibility(scene)).enumerate()
    {
        assert!(
            fails == (visibility > 1.0) || (visibility - 1.0).abs() < 2e-3,
            "{i}: {visibility}"
        );
    }
}

fn metrics_follow_their_definitions(cx: &Context) {
    let sizes =
        [(1, 1), (1, 40), (40, 1), (5, 5), (4, 7), (10, 11), (11, 11), (67, 33), (301, 263)];
    for (width, height) in sizes {
        for channels in [3, 4] {
            check_definitions(cx, &Scene::new(width, height, channels), RGBA, 1.0);
        }
    }
    check_definitions(cx, &Scene::new(270, 140, 4).ignoring_some(), RGBA, 1.0);

    let scene = Scene::new(301, 263, 3);
    let decided_by_masking =
        perceptual::visibility(&scene).into_iter().filter(|v| (0.5..2.0).contains(v));
    assert!(decided_by_masking.count() > 1000, "the scene does not try the metric");
}

fn deep_values_are_not_cut_to_bytes(cx: &Context) {
    let mut scene = Scene::new(70, 40, 3);
    for (i, pixel) in scene.images[1].pixels.iter_mut().enumerate() {
        pixel[i % 3] = (pixel[i % 3] - (i % 100) as f64 / 257.0).abs();
    }
    check_definitions(cx, &scene, [(3, Depth::U8), (3, Depth::U16)], 257.0);
}

fn storage_changes_no_result(cx: &Context) {
    use Depth::{F32, U8, U16};
    let storages = [
        (3, [(3, U8), (3, U16)], 257.0),
        (1, [(1, U8), (1, U8)], 1.0),
        (2, [(2, U16), (4, F32)], 1.0 / 255.0),
    ];
    for (channels, storage, units) in storages {
        let scene = Scene::new(45, 37, channels);
        for &metric in BuiltIn::ALL {
            let [plain, other] =
                [RGBA, storage].map(|storage| measure(cx, metric, &scene.pair(cx, storage)));
            assert!(
                counted(&other, &scene, units) == counted(&plain, &scene, 1.0),
                "{metric} {storage:?}"
            );
            assert_abs_diff_eq!(other.score, plain.score, epsilon = 1e-5);
        }
    }
}

#[derive(Deserialize)]
struct Recorded {
    width: usize,
    height: usize,
    channels: usize,
    ssim: f64,
    psnr: f64,
    /// The metric, the threshold, whether anti-aliasing is included, and the count.
    counts: Vec<(String, f64, bool, u64)>,
}

fn peers_agree(cx: &Context) {
    let recorded: Vec<Recorded> =
        serde_json::from_str(include_str!("../data/diff-peers.json")).unwrap();
    assert!(!recorded.is_empty());
    for Recorded { width, height, channels, ssim, psnr, counts } in recorded {
        let pair = Scene::new(width, height, channels).pair(cx, RGBA);
        assert_abs_diff_eq!(measure(cx, BuiltIn::SSIM, &pair).score, ssim, epsilon = 1e-6);
        assert_abs_diff_eq!(measure(cx, BuiltIn::PSNR, &pair).score, psnr, epsilon = 1e-5);
        for (name, threshold, includes_aa, count) in counts {
            let metric = name.parse::<BuiltIn>().unwrap().threshold(threshold);
            let metric = if includes_aa { metric.include_aa() } else { metric };
            assert_eq!(measure(cx, metric, &pair).different_pixels, count, "{metric:?}");
        }
    }
}

/// What `metric` finds in `scene` when it is given `rows` at a time, among guard bytes.
fn in_strips(cx: &Context, metric: BuiltIn, scene: &Scene, rows: usize) -> (Tally, Vec<u8>) {
    let (width, height) = (scene.images[0].width, scene.images[0].height);
    let (mut total, mut mask, mut random) =
        (Tally::default(), Vec::new(), fastrand::Rng::with_seed(1));
    for strip in Strip::all(height, rows, metric.reach(width, height)) {
        let held = strip.held.start * width..strip.held.end * width;
        let mut place = |channels, bytes: Vec<u8>| {
            Placed::new(
                cx,
                Desc::new(width, strip.held.len(), channels, Depth::U8),
                &bytes,
                0,
                &mut random,
            )
        };
        let [baseline, test] = scene.images.each_ref().map(|image| {
            place(
                4,
                image.pixels[held.clone()]
                    .as_flattened()
                    .iter()
                    .map(|&value| value as u8)
                    .collect(),
            )
        });
        let ignored = place(1, scene.ignored[held].iter().map(|&i| i.into()).collect());
        let pair = Pair::new(baseline.view(), test.view()).ignore_mask(ignored.view()).strip(strip);
        let found = Workspace::default().with(cx, &pair, |pair| pair.tally(metric, true)).unwrap();
        total = total.merge(found.0);
        mask.extend(found.1.unwrap());
    }
    (total, mask)
}

pub(crate) fn strips_at_any_layout(cx: &Context) {
    for (width, height, rows) in [(3, 2, 1), (21, 30, 16)] {
        let scene = Scene::new(width, height, 4).ignoring_some();
        for &metric in BuiltIn::ALL {
            let whole = measure(&Context::native(), metric, &scene.pair(&Context::native(), RGBA));
            let (tally, mask) = in_strips(cx, metric, &scene, rows);
            assert_eq!((Some(mask), tally.bounds), (whole.mask, whole.bounds), "{metric}");
            assert_eq!(
                (tally.different, tally.largest),
                (whole.different_pixels, whole.largest_difference)
            );
            assert_abs_diff_eq!(tally.score(metric), whole.score, epsilon = 1e-5);
        }
    }
}

/// On OpenCL this size has more levels than are made at once.
fn yee_in_several_bands_is_yee_in_one(cx: &Context) {
    let (width, height) = (40_000, 150);
    let mut scene = Scene::new(400, height, 3).ignoring_some();
    for image in &mut scene.images {
        image.pixels = image.pixels.chunks(400).flat_map(|row| row.repeat(100)).collect();
        image.width = width;
    }
    scene.ignored = scene.ignored.repeat(100);
    let [one, several] = [50, height].map(|rows| in_strips(cx, BuiltIn::PERCEPTUAL, &scene, rows));
    assert!(one.0.different > 0 && one == several);
}

/// For `tests/peers/record_diff.py`.
#[test]
#[ignore = "it writes the scenes for the peers to measure"]
fn write_scenes() {
    let folder = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("scenes");
    std::fs::create_dir_all(&folder).unwrap();
    for (width, height, channels) in [(150, 130, 3), (131, 97, 4), (64, 80, 1)] {
        let images = Scene::new(width, height, channels).images;
        let values = images.iter().flat_map(|image| image.pixels.as_flattened());
        let file = folder.join(format!("{width}-{height}-{channels}.rgba"));
        std::fs::write(&file, values.map(|&value| value as u8).collect::<Vec<_>>()).unwrap();
        assert_eq!(file.metadata().unwrap().len() as usize, 8 * width * height);
    }
}
