//! Which metrics are taken, and what each must show for a pair to match.

use anyhow::{Context, Result, bail, ensure};
use radixel::diff::BuiltIn;
use radixel_ops::compare::Tally;

use crate::console;

#[derive(Clone, Default, clap::Args)]
#[group(skip)]
pub(crate) struct Options {
    /// exact (the default), pixelmatch, pixelmatch-yiq, perceptual, ssim or psnr. May be given several times
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    pub(super) metric: Vec<BuiltIn>,
    /// The distance in colour, 0 to 1, that the pixelmatch metrics let pass [default: 0.1]
    #[arg(long, value_name = "T", value_parser = threshold)]
    pub(super) threshold: Option<f64>,
    /// Make the pixelmatch metrics count anti-aliased pixels too
    #[arg(long, num_args = 0, default_missing_value = "true")]
    pub(super) include_aa: Option<bool>,
    /// The pixels that a counting metric may find, as a number or a percentage [default: 0]
    #[arg(long, value_name = "N|P%", value_parser = budget)]
    pub(super) max_diff: Option<Budget>,
    /// The least score that matches, such as ssim=0.99. May be given several times
    #[arg(long, value_name = "METRIC=S", value_parser = least_score)]
    pub(super) min_score: Vec<(BuiltIn, f64)>,
}

#[derive(Clone, Copy)]
pub(super) enum Budget {
    Pixels(u64),
    Percent(f64),
}

pub(crate) struct Gate {
    pub(crate) metric: BuiltIn,
    budget: Option<Budget>,
    least_score: Option<f64>,
}

impl Options {
    /// A metric that only `--min-score` names is taken too.
    pub(crate) fn gates(&self) -> Vec<Gate> {
        let is_default =
            self.metric.is_empty() && (self.min_score.is_empty() || self.max_diff.is_some());
        let named = self.metric.iter().chain(self.min_score.iter().map(|(metric, _)| metric));
        let mut metrics = Vec::from_iter(is_default.then_some(BuiltIn::EXACT));
        for metric in named {
            if !metrics.contains(metric) {
                metrics.push(*metric);
            }
        }
        metrics.into_iter().map(|metric| self.gate(metric)).collect()
    }

    /// With whatever `later` sets. Least scores are kept for the metrics that it gives none.
    pub(super) fn overridden_by(self, later: &Self) -> Self {
        Self {
            metric: if later.metric.is_empty() { self.metric } else { later.metric.clone() },
            threshold: later.threshold.or(self.threshold),
            include_aa: later.include_aa.or(self.include_aa),
            max_diff: later.max_diff.or(self.max_diff),
            min_score: [self.min_score, later.min_score.clone()].concat(),
        }
    }

    /// Says what `given` sets that none of these metrics takes.
    pub(crate) fn note_idle(&self, given: &Self) {
        let metrics: Vec<_> = self.gates().iter().map(|gate| gate.metric).collect();
        if (given.threshold.is_some() || given.include_aa == Some(true))
            && !metrics.iter().any(BuiltIn::takes_options)
        {
            console::notice(
                "--threshold and --include-aa do nothing without --metric pixelmatch or pixelmatch-yiq",
            );
        }
        if given.max_diff.is_some() && !metrics.iter().any(BuiltIn::is_counting) {
            console::notice("--max-diff does nothing for ssim and psnr: give them --min-score");
        }
    }

    fn gate(&self, metric: BuiltIn) -> Gate {
        let least_score =
            self.min_score.iter().rev().find_map(|&(own, score)| (own == metric).then_some(score));
        let budget = self.max_diff.filter(|_| metric.is_counting());
        let set = self.threshold.map_or(metric, |threshold| metric.threshold(threshold));
        let set = if self.include_aa == Some(true) { set.include_aa() } else { set };
        Gate { metric: if metric.takes_options() { set } else { metric }, budget, least_score }
    }
}

impl Gate {
    pub(crate) fn holds(&self, tally: &Tally) -> bool {
        // 0.29% of 10,000 is 29, though not in binary.
        const SLACK: f64 = 1.0 + 4.0 * f64::EPSILON;
        let is_within_budget = match self.budget {
            Some(Budget::Pixels(most)) => tally.different <= most,
            Some(Budget::Percent(most)) => {
                100.0 * tally.different as f64 <= most * tally.compared as f64 * SLACK
            }
            None => tally.different == 0 || self.least_score.is_some(),
        };
        is_within_budget && self.least_score.is_none_or(|least| tally.score(self.metric) >= least)
    }
}

pub(super) fn threshold(text: &str) -> Result<f64> {
    text.parse()
        .ok()
        .filter(|value| (0.0..=1.0).contains(value))
        .context("give a number from 0 to 1")
}

pub(super) fn budget(text: &str) -> Result<Budget> {
    let budget = match text.trim().strip_suffix('%') {
        Some(share) => share
            .trim()
            .parse()
            .ok()
            .filter(|share| (0.0..=100.0).contains(share))
            .map(Budget::Percent),
        None => text.trim().parse().ok().map(Budget::Pixels),
    };
    budget.context("give a whole number of pixels, or a percentage up to 100 such as 0.01%")
}

pub(super) fn least_score(text: &str) -> Result<(BuiltIn, f64)> {
    let Some((name, score)) = text.split_once('=') else {
        bail!("give a metric and a score, such as ssim=0.99")
    };
    let metric: BuiltIn = name.parse()?;
    let score: f64 = score
        .trim()
        .parse()
        .ok()
        .filter(|score: &f64| !score.is_nan())
        .context("the score is not a number")?;
    ensure!(score <= 1.0 || metric == BuiltIn::PSNR, "no {metric} score is above 1");
    Ok((metric, score))
}
