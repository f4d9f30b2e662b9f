//! The morphology, medians, histograms, statistics and objects that are timed. `peers/statistics_cases.py` has the same.

use std::collections::HashMap;

use radixel::*;

/// A family, the names of its cases, and their channels and depth.
pub(super) const CASES: [(&str, &[&str], usize, Depth); 7] = [
    (
        "rank",
        &[
            "erode3",
            "erode15",
            "erode51",
            "ellipse5",
            "ellipse15",
            "ellipse51",
            "median3",
            "median5",
            "median7",
            "median15",
            "median31",
            "bilateral9",
            "adaptive15",
            "adaptiveGaussian15",
        ],
        1,
        Depth::U8,
    ),
    ("rank", &["erode3", "median5", "bilateral9"], 3, Depth::U8),
    ("rank", &["erode15", "median5"], 1, Depth::F32),
    (
        "stats",
        &[
            "histogram",
            "histogramFlat",
            "equalize",
            "clahe",
            "otsu",
            "minMaxLoc",
            "sum",
            "meanStdDev",
            "countNonZero",
            "norm",
            "rowSums",
            "columnSums",
            "moments",
            "normalize",
        ],
        1,
        Depth::U8,
    ),
    ("stats", &["histogram2d", "sum"], 3, Depth::U8),
    ("stats", &["minMaxLoc", "sum", "meanStdDev", "normalize"], 1, Depth::F32),
    (
        "objects",
        &[
            "canny",
            "maskLabels4",
            "maskLabels8",
            "maskDistance",
            "maskChamfer3",
            "maskChamfer5",
            "match16",
            "match64",
            "harris3",
            "minEigenvalue3",
        ],
        1,
        Depth::U8,
    ),
];

pub(super) const MASKS: [&str; 6] = ["photograph", "spiral", "chessboard", "black", "white", "dot"];

/// One of the others, as a square.
pub(super) fn hard_mask(kind: &str, side: usize) -> Vec<u8> {
    let is_set = |x: usize, y: usize| match kind {
        "spiral" => {
            // Rings, each of which is cut and led on to the next.
            let ring = x.min(y).min(side - 1 - x.max(y));
            ring.is_multiple_of(2) != (x == ring && y == ring + 1)
        }
        "chessboard" => (x + y).is_multiple_of(2),
        "dot" => (x, y) != (side / 3, side / 3),
        _ => kind == "white",
    };
    (0..side * side).map(|i| 255 * u8::from(is_set(i % side, i / side))).collect()
}

pub(super) fn graph(name: &str, depth: Depth) -> Graph {
    let kind = name.trim_end_matches(|c: char| c.is_ascii_digit());
    let (side, levels) =
        (name[kind.len()..].parse().unwrap_or(0), |count| Bins::new(count, 0.0..256.0));
    match kind {
        "erode" => Morphology::erode(StructuringElement::rect(side, side)).into(),
        "ellipse" => Morphology::erode(StructuringElement::ellipse(side, side)).into(),
        "median" => Median::of(side).into(),
        "bilateral" => Bilateral::new(75.0, 75.0).diameter(side).into(),
        "adaptive" => AdaptiveThreshold::mean(side, 2.0).into(),
        "adaptiveGaussian" => AdaptiveThreshold::gaussian(side, 2.0).into(),
        "histogram" | "histogramFlat" => Histogram::of([levels(256)]).into(),
        "histogram2d" => Histogram::of([levels(30), levels(32).channel(1)]).into(),
        "equalize" => Equalize::new().into(),
        "clahe" => Clahe::new(2.0).into(),
        "otsu" => AutoLevel::Otsu.apply(Threshold::binary(0.0, 255.0)),
        "minMaxLoc" => Reduce::min_max().with_location().into(),
        "sum" if depth == Depth::F32 => Reduce::sum().into(),
        "sum" => Reduce::sum().depth(Depth::F64).into(),
        "meanStdDev" => Reduce::mean_std_dev().depth(Depth::F64).into(),
        "countNonZero" => Reduce::count_non_zero().depth(Depth::F64).into(),
        "norm" => Reduce::norm(Norm::L2).depth(Depth::F64).into(),
        "rowSums" => Reduce::sum().each_row().depth(Depth::I32).into(),
        "columnSums" => Reduce::sum().each_column().depth(Depth::I32).into(),
        "moments" => Moments::new().into(),
        "canny" => Canny::new(50.0, 150.0).into(),
        "maskLabels" if side == 4 => Label::new(Connectivity::Four).into(),
        "maskLabels" => Label::new(Connectivity::Eight).into(),
        "maskDistance" => Distance::Euclidean.into(),
        "maskChamfer" if side == 3 => Distance::Chamfer3.into(),
        "maskChamfer" => Distance::Chamfer5.into(),
        "match" => MatchTemplate::coefficient().normalized().into(),
        "harris" => CornerResponse::harris(side, 0.04).into(),
        "minEigenvalue" => CornerResponse::min_eigenvalue(side).into(),
        _ => Normalize::to_range(10.0..=200.0).into(),
    }
}

/// The share of pixels that are an edge in only one.
pub(super) fn unlike_edges(theirs: &[u8], ours: &[u8]) -> f64 {
    theirs.iter().zip(ours).filter(|(one, other)| one != other).count() as f64 / ours.len() as f64
}

/// The share of pixels whose object has another label elsewhere. NPP's labels are not consecutive.
pub(super) fn unlike_regions(theirs: &[u8], ours: &[u8]) -> f64 {
    let [theirs, ours] = [theirs, ours].map(bytemuck::pod_collect_to_vec::<_, i32>);
    let mut labels = HashMap::new();
    let objects = ours.iter().zip(theirs).filter(|(own, _)| **own != 0);
    let unlike = objects.filter(|&(own, label)| *labels.entry(own).or_insert(label) != label);
    unlike.count() as f64 / ours.len() as f64
}
