//! The comparisons that are timed.

use std::fmt;

use anyhow::{Result, ensure};
use radixel::diff::BuiltIn;
use radixel::{Context, Depth, Desc, Graph, View, ViewMut};
use radixel_ops::compare::{Compare, Tally};

use super::{Data, Expected};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct DiffProblem {
    pub(crate) metric: BuiltIn,
    pub(crate) image: Desc,
    /// Otherwise one block in a hundred is. Every metric skips work where nothing has changed.
    is_all_changed: bool,
}

impl DiffProblem {
    pub(super) fn all() -> Vec<Self> {
        let mut all = Vec::new();
        let mut add = |metric, image| {
            all.extend([false, true].map(|is_all_changed| Self { metric, image, is_all_changed }));
        };
        for (width, height) in [(1920, 1080), (7680, 4320)] {
            BuiltIn::ALL
                .iter()
                .for_each(|&metric| add(metric, Desc::new(width, height, 4, Depth::U8)));
            add(BuiltIn::EXACT, Desc::new(width, height, 3, Depth::U8));
        }
        all
    }

    pub(super) fn graph(self) -> Graph {
        Compare::new(self.metric).into()
    }

    /// The baseline and then the test: noisy slopes, changed by amounts that are neither plainly
    /// seen nor plainly unseen, which is the most work.
    pub(crate) fn pixels(self) -> Vec<u8> {
        const BLOCK: usize = 60;
        let (Desc { width, channels, .. }, bytes) = (self.image, self.image.bytes());
        let mut values = vec![0; 2 * bytes];
        fastrand::Rng::with_seed(1).fill(&mut values);
        let (baseline, test) = values.split_at_mut(bytes);
        for (i, (a, b)) in baseline.iter_mut().zip(test).enumerate() {
            let (x, y) = (i / channels % width, i / channels / width);
            let is_changed =
                self.is_all_changed || (x / BLOCK + 37 * (y / BLOCK)).is_multiple_of(100);
            *a = (20 + (x + 2 * y) / 8 % 180) as u8 + *a % 32;
            let change = if i % 64 < channels { 1 + *b % 24 } else { 1 + *b % 6 };
            *b = if is_changed { *a - change.min(*a) } else { *a };
            if i % channels == 3 {
                (*a, *b) = (u8::MAX, u8::MAX);
            }
        }
        values
    }

    pub(super) fn data(self) -> Result<Data> {
        let (input, image, mut words) = (self.pixels(), self.image, [0; 16]);
        let views = input.chunks(image.bytes()).map(|side| View::packed(side, image));
        let output = ViewMut::packed(&mut words, Tally::DESC)?;
        let compiled = Context::native().compile(self.graph(), [image; 2])?;
        compiled.run(views.collect::<Result<Vec<_>, _>>()?, [output])?;
        Ok(Data {
            input,
            peers_input: None,
            expected: Expected::Score(self.metric, Tally::from_words(words).score(self.metric)),
        })
    }
}

/// How far the score of the tally in `bytes` is from `expected`.
pub(super) fn error_in_score(bytes: &[u8], metric: BuiltIn, expected: f64) -> Result<f64> {
    ensure!(bytes.len() == Tally::DESC.bytes(), "the result has the wrong size");
    Ok((Tally::from_words(bytemuck::pod_read_unaligned(bytes)).score(metric) - expected).abs())
}

/// Such as `diff 7680x4320 ssim u8x4 all-changed`.
impl fmt::Display for DiffProblem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Desc { width, height, channels, depth, .. } = self.image;
        let changed = if self.is_all_changed { "all" } else { "1%" };
        write!(f, "diff {width}x{height} {} {depth}x{channels} {changed}-changed", self.metric)
    }
}
