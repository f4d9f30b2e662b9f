//! The verdict on one pair, as `--json` prints it.

use std::fmt;
use std::path::PathBuf;

use radixel::Rect;
use radixel::diff::BuiltIn;
use radixel_ops::compare::Tally;
use serde::{Serialize, Serializer};

use super::alignment::{Passage, RowChange};
use super::comparer::{Findings, Outcome};
use super::gates::Gate;
use super::regions::Region;
use super::source::Shape;

/// The gravest comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Status {
    Error,
    SizeMismatch,
    Different,
    Missing,
    New,
    Match,
}

#[derive(Serialize)]
pub(crate) struct Entry {
    pub(crate) name: String,
    pub(crate) status: Status,
    #[serde(flatten)]
    pub(crate) shape: Option<Shape>,
    #[serde(serialize_with = "by_name")]
    pub(crate) metrics: Vec<Score>,
    #[serde(skip_serializing_if = "Option::is_none")]
    bounding_box: Option<Bounds>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) regions: Vec<Region>,
    /// Of a pair of unequal sizes, those that are not equal.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) rows: Vec<Passage>,
    #[serde(skip_serializing_if = "Option::is_none")]
    ignored_pixels: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    baseline_size: Option<Shape>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) test_size: Option<Shape>,
    #[serde(skip_serializing_if = "Option::is_none")]
    color_profiles: Option<Profiles>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) error: Option<String>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub(crate) updated: bool,
    /// Whether any pixel has changed, though the pair may still match.
    #[serde(skip)]
    pub(crate) has_changes: bool,
    /// The one that pictures of the pair show.
    #[serde(skip)]
    pub(crate) frame: usize,
    /// The diff image that `-o` has written.
    #[serde(skip)]
    pub(crate) drawing: Option<PathBuf>,
}

#[derive(Serialize)]
pub(crate) struct Score {
    #[serde(skip)]
    metric: BuiltIn,
    #[serde(flatten)]
    count: Option<Count>,
    /// JSON has `null` for an infinite one.
    pub(crate) score: f64,
    passed: bool,
}

#[derive(Serialize)]
struct Count {
    different_pixels: u64,
    largest_difference: [f32; 4],
}

#[derive(Serialize)]
struct Profiles {
    baseline: String,
    test: String,
}

#[derive(Serialize)]
struct Bounds {
    x: usize,
    y: usize,
    width: usize,
    height: usize,
}

impl Entry {
    pub(crate) fn new(name: String, status: Status, shape: Option<Shape>) -> Self {
        Self {
            name,
            status,
            shape,
            metrics: Vec::new(),
            bounding_box: None,
            regions: Vec::new(),
            rows: Vec::new(),
            ignored_pixels: None,
            baseline_size: None,
            test_size: None,
            color_profiles: None,
            error: None,
            updated: false,
            has_changes: false,
            frame: 0,
            drawing: None,
        }
    }

    pub(crate) fn judged(name: String, shape: Shape, outcome: &Outcome, gates: &[Gate]) -> Self {
        let Findings { exact, tallies, telling_frame, profiles, .. } = match *outcome {
            Outcome::Measured(ref findings) => findings,
            Outcome::Mismatch([baseline, test]) => {
                let entry = Self::new(name, Status::SizeMismatch, Some(shape));
                return Self { baseline_size: Some(baseline), test_size: Some(test), ..entry };
            }
        };
        let metrics: Vec<_> =
            gates.iter().zip(tallies).map(|(gate, tally)| Score::new(gate, tally)).collect();
        let status = if profiles.is_none() && metrics.iter().all(|score| score.passed) {
            Status::Match
        } else {
            Status::Different
        };
        let bounds = tallies.iter().filter_map(|tally| tally.bounds).reduce(Rect::union);
        Self {
            metrics,
            bounding_box: bounds.map(|Rect { x, y, width, height }| Bounds { x, y, width, height }),
            ignored_pixels: shape
                .pixels()
                .checked_sub(exact.compared)
                .filter(|&ignored| ignored > 0),
            color_profiles: profiles.clone().map(|[baseline, test]| Profiles { baseline, test }),
            has_changes: exact.different > 0,
            frame: *telling_frame,
            ..Self::new(name, status, Some(shape))
        }
    }

    pub(crate) fn is_all_ignored(&self) -> bool {
        self.shape.is_some_and(|shape| self.ignored_pixels == Some(shape.pixels()))
    }

    /// What a person wants to know beyond the status.
    pub(crate) fn details(&self) -> String {
        let Some(Profiles { baseline, test }) = &self.color_profiles else {
            return self.details_of_values();
        };
        let values = if self.has_changes {
            self.details_of_values()
        } else {
            "the values are the same".into()
        };
        format!(
            "{values}, but the colour profiles show them differently: \
             {baseline} in the baseline, and {test} in the test"
        )
    }

    fn details_of_rows(&self) -> String {
        let kinds = [
            (RowChange::Inserted, "inserted"),
            (RowChange::Removed, "removed"),
            (RowChange::Changed, "changed"),
        ];
        let counted = kinds.into_iter().filter_map(|(change, word)| {
            let rows: usize = self
                .rows
                .iter()
                .filter(|passage| passage.change == change)
                .map(|passage| passage.height)
                .sum();
            (rows > 0).then(|| format!(", {rows} row{} {word}", if rows == 1 { "" } else { "s" }))
        });
        counted.collect::<String>().replacen(',', ":", 1)
    }

    /// Whether a summary lists it.
    pub(crate) fn is_of_note(&self) -> bool {
        self.status != Status::Match || self.has_changes || self.is_all_ignored()
    }

    fn details_of_values(&self) -> String {
        match (self.status, self.baseline_size.zip(self.test_size)) {
            (Status::Error, _) => self.error.clone().unwrap_or_default(),
            (Status::Missing, _) => "only the baseline exists".into(),
            (Status::New, _) => "there is no baseline".into(),
            (_, Some((baseline, test))) => {
                format!("the baseline is {baseline}, and the test {test}{}", self.details_of_rows())
            }
            _ if self.is_all_ignored() => "every pixel is ignored".into(),
            _ if !self.has_changes && self.ignored_pixels.is_some() => {
                "identical outside the ignored area".into()
            }
            _ if !self.has_changes => "identical".into(),
            _ => self.metrics.iter().map(Score::to_string).collect::<Vec<_>>().join(", "),
        }
    }
}

impl Score {
    fn new(gate: &Gate, tally: &Tally) -> Self {
        let count = Count { different_pixels: tally.different, largest_difference: tally.largest };
        let metric = gate.metric;
        Self {
            metric,
            count: metric.is_counting().then_some(count),
            score: tally.score(metric),
            passed: gate.holds(tally),
        }
    }
}

impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { metric, score, .. } = self;
        let Some(Count { different_pixels: pixels, .. }) = self.count else {
            return match metric.kind() == BuiltIn::PSNR.kind() {
                true => write!(f, "{metric} {score:.2} dB"),
                false => write!(f, "{metric} {score:.6}"),
            };
        };
        let percent = 100.0 * (1.0 - score);
        // Two digits, however small the share.
        let decimals =
            if pixels == 0 { 0 } else { (1.0 - percent.log10().floor()).max(2.0) as usize };
        write!(
            f,
            "{metric} {pixels} pixel{} ({percent:.decimals$}%)",
            if pixels == 1 { "" } else { "s" }
        )
    }
}

impl Status {
    pub(crate) const ALL: [Self; 6] =
        [Self::Error, Self::SizeMismatch, Self::Different, Self::Missing, Self::New, Self::Match];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Error => "error",
            Self::SizeMismatch => "size_mismatch",
            Self::Different => "different",
            Self::Missing => "missing",
            Self::New => "new",
            Self::Match => "match",
        }
    }
}

impl Serialize for Status {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

fn by_name<S: Serializer>(scores: &[Score], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(scores.iter().map(|score| (score.metric.name(), score)))
}
