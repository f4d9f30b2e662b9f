//! Rows of 8-bit taps on bytes, as dot products of words.
//!
//! The taps are packed to suit each output's place in its word, so the bytes are never moved or unpacked. Wider taps
//! would go two to an instruction, which is no quicker than floats.

use radixel_graph::kernel::intern;
use serde::Serialize;

use super::{Product, Stencil};

const LANES: usize = 4;
/// Each takes a register.
const MAX_TAP_WORDS: usize = 64;

/// A word of taps, by its index in the table, times a word in a row of the window.
#[derive(Serialize)]
struct Dot {
    taps: usize,
    word: usize,
}

/// Where a kernel's taps fall on a row of bytes.
#[derive(Clone, Copy)]
pub(super) struct Spacing {
    /// Bytes before the first output's first tap.
    pub(super) skew: usize,
    pub(super) channels: usize,
}

/// The tap in each lane of a word, by its place in its row.
type Held = [Option<usize>; LANES];

/// For a kernel small enough to unroll. Its sums are then exact in f32, in any order.
#[derive(Serialize)]
pub(super) struct DotProducts {
    is_signed: bool,
    /// For each distinct row of the kernel, and each of a quad's outputs.
    terms: Vec<[Vec<Dot>; LANES]>,
    /// Only its rows, which weigh those terms.
    #[serde(skip)]
    pub(super) stencil: Stencil,
    /// A float for each row of the kernel, and then the words of taps.
    #[serde(skip)]
    pub(super) table: Vec<[u8; LANES]>,
}

impl DotProducts {
    pub(super) fn separable(row: &[f64], column: &[f64], spacing: Spacing) -> Option<Self> {
        Self::new(&vec![row; column.len()], column, spacing)
    }

    pub(super) fn full(taps: &[f64], width: usize, spacing: Spacing) -> Option<Self> {
        let rows: Vec<_> = taps.chunks(width).collect();
        Self::new(&rows, &vec![1.0; rows.len()], spacing)
    }

    /// Equal rows share a term, which each then multiplies by its factor.
    fn new(rows: &[&[f64]], factors: &[f64], spacing: Spacing) -> Option<Self> {
        let taps = || rows.iter().copied().flatten();
        let is_signed = taps().any(|&tap| tap < 0.0);
        let range = if is_signed { -128.0..=127.0 } else { 0.0..=255.0 };
        taps().all(|tap| tap.fract() == 0.0 && range.contains(tap)).then_some(())?;

        let mut distinct = Vec::new();
        let products = rows.iter().zip(factors).enumerate().map(|(tap, (&row, &factor))| {
            let counts = factor != 0.0 && row.iter().any(|&tap| tap != 0.0);
            Vec::from_iter(counts.then(|| Product { tap, of: intern(&mut distinct, row) }))
        });
        let stencil = Stencil { terms: Vec::new(), rows: products.collect() };

        // Words are told apart by which taps they hold, so that the program does not depend on their values.
        let mut words = Vec::new();
        let mut dots = |term: usize, output: usize| {
            let dot =
                |(word, held)| Dot { taps: factors.len() + intern(&mut words, (term, held)), word };
            spacing.words_of(distinct[term], output).into_iter().map(dot).collect()
        };
        let terms = (0..distinct.len())
            .map(|term| std::array::from_fn(|output| dots(term, output)))
            .collect();
        let packed = |&(term, held): &(usize, Held)| {
            held.map(|x| x.map_or(0, |x| distinct[term][x] as i16 as u8))
        };
        let factors = factors.iter().map(|&factor| (factor as f32).to_le_bytes());
        let table = factors.chain(words.iter().map(packed)).collect();
        (words.len() <= MAX_TAP_WORDS).then_some(Self { is_signed, terms, stencil, table })
    }
}

impl Spacing {
    /// The words of the window that one of a quad's outputs needs, and the taps that fall on each.
    fn words_of(self, row: &[f64], output: usize) -> Vec<(usize, Held)> {
        let mut words = std::collections::BTreeMap::<_, Held>::new();
        for x in (0..row.len()).filter(|&x| row[x] != 0.0) {
            let byte = self.skew + output + x * self.channels;
            words.entry(byte / LANES).or_default()[byte % LANES] = Some(x);
        }
        words.into_iter().collect()
    }
}
