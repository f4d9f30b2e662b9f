//! How a pass is spread over a device. No schedule changes what is computed, beyond rounding.

use radixel_plan::Target;
use serde::{Deserialize, Serialize};

use super::{Axis, Pass};

/// The shape of one pass's kernel.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Schedule {
    /// The stages' radices in order. Their product is the length.
    pub radices: Vec<usize>,
    /// Work-items that share a line.
    pub items: usize,
    /// Lines in a work-group.
    pub lines: usize,
    /// Whether real and imaginary parts pass through local memory in turn, in half the space.
    #[serde(default, skip_serializing_if = "is_default")]
    pub split_exchange: bool,
    /// Whether most twiddles are products of others, and not loaded.
    #[serde(default, skip_serializing_if = "is_default")]
    pub derive_twiddles: bool,
    /// What the compiler and the caches are told.
    #[serde(default, skip_serializing_if = "is_default")]
    pub hints: Hints,
}

/// Advice to NVIDIA's compiler and caches. Targets without inline PTX ignore it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Hints {
    /// A cap on each work-item's registers, so that more groups fit a compute unit.
    #[serde(skip_serializing_if = "is_default")]
    pub max_registers: Option<usize>,
    /// How the input is read, unless plainly.
    #[serde(skip_serializing_if = "is_default")]
    pub read: Option<ReadHint>,
    /// Whether results may leave the cache first.
    #[serde(skip_serializing_if = "is_default")]
    pub stream_writes: bool,
    /// How many groups ahead a column pass prefetches.
    #[serde(skip_serializing_if = "is_default")]
    pub prefetch_groups: Option<usize>,
}

/// How a load uses the caches.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ReadHint {
    /// What is read may leave the cache first.
    Stream,
    /// A miss fetches the whole cache line, which neighbouring groups will want.
    WholeLine,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// One radix stage, as the templates see it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub(super) struct Stage {
    pub(super) radix: usize,
    /// The length of the transforms finished before this stage.
    pub(super) span: usize,
    /// Butterflies in a line.
    pub(super) butterflies: usize,
    /// Butterflies for each work-item.
    pub(super) per_item: usize,
    /// Whether some work-items have one butterfly fewer.
    pub(super) ragged: bool,
}

impl Schedule {
    /// Whether this is a schedule for `pass` that `target` can run.
    pub fn fits(&self, pass: &Pass, target: &Target) -> bool {
        !self.radices.is_empty()
            && self.radices.iter().product::<usize>() == pass.length
            && pass.takes_radices(&self.radices)
            && (1..=target.max_group_size).contains(&self.group_size())
            && self.unpadded_local_bytes(pass) <= target.local_memory
    }

    /// Work-items in a group.
    pub fn group_size(&self) -> usize {
        self.items * self.lines
    }

    /// The most complex values that a work-item holds at once.
    pub fn values(&self) -> usize {
        self.stages().map(|stage| stage.radix * stage.per_item).max().unwrap_or(0)
    }

    /// For the second FFT of a kernel that has two.
    pub(super) fn reversed(&self) -> Self {
        Self { radices: self.radices.iter().rev().copied().collect(), ..self.clone() }
    }

    pub(super) fn stages(&self) -> impl Iterator<Item = Stage> {
        let length: usize = self.radices.iter().product();
        self.radices.iter().scan(1, move |finished, &radix| {
            let span = std::mem::replace(finished, *finished * radix);
            let butterflies = length / radix;
            Some(Stage {
                radix,
                span,
                butterflies,
                per_item: butterflies.div_ceil(self.items),
                ragged: !butterflies.is_multiple_of(self.items),
            })
        })
    }

    /// Bytes in one element of local memory.
    pub(super) fn element_bytes(&self, pass: &Pass) -> usize {
        if self.split_exchange { pass.depth.bytes() } else { pass.value_bytes() }
    }

    pub(super) fn unpadded_local_bytes(&self, pass: &Pass) -> usize {
        let exchanges = self.radices.len() > 1 || pass.untangles_output();
        if exchanges { pass.length * self.lines * self.element_bytes(pass) } else { 0 }
    }

    /// The line within its group, and the work-item within that line, of the work-item `id`.
    pub(super) fn lane_and_item(&self, axis: Axis, id: usize) -> (usize, usize) {
        match axis {
            Axis::Rows => (id / self.items, id % self.items),
            Axis::Columns => (id % self.lines, id / self.lines),
        }
    }
}
