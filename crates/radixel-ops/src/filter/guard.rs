//! Keeping each pixel of a filter that goes by FFT to its own window.
//!
//! An FFT's rounding errors follow the largest value in the image, and a NaN spreads over all of it.
//! So its result is trusted only where the window holds a value near that largest one. Elsewhere the
//! sum is made again directly, unless the window is all zeros.
//!
//! Both tests use the peaks of small cells, which tile the image with its border. A peak is the
//! high 32 bits of a float's magnitude: those order as the floats do, with NaN above infinity.

use radixel_graph::Error;
use radixel_graph::kernel::{Bound, KernelSpec, PlanBuilder, arguments_of, work_type};
use radixel_plan::{Argument, Depth, Desc, Target};
use serde::Serialize;

use super::{FftUse, Filtering, Pass};

const LARGEST_CELL: usize = 16;
const GROUP_SIZE: usize = 256;

/// How the windows of a filter lie on its cells. Pairs are across, then down.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Guard {
    /// In pixels. The outputs are cut into cells of the same size.
    pub cell: [usize; 2],
    /// How far below its frame's peak a window's may be, for the FFT to be trusted there.
    pub trusted_range: u32,
    /// Above this peak the FFT could overflow.
    pub largest_peak: u32,
    /// The image of the cells' peaks, for each channel.
    #[serde(skip)]
    pub cells: Desc,
}

/// The images that `filter/peaks.cl` has written.
#[derive(Clone, Copy)]
pub(super) struct Peaks {
    pub(super) guard: Guard,
    cells: Bound,
    frames: Bound,
}

#[derive(Serialize)]
struct Context {
    real: &'static str,
    guard: Guard,
}

impl Filtering {
    /// If it goes by FFT, and the user has not asked for that throughout.
    pub fn guard(&self) -> Option<Guard> {
        self.by_fft().filter(|_| self.fft == FftUse::Guarded)?;
        // At half a window, some cell lies inside every window of a cell of outputs.
        let cell = self.size.map(|taps| 1 << (taps / 2).clamp(1, LARGEST_CELL).ilog2());
        let count = |axis: usize, side: usize| (side + self.size[axis] - 1).div_ceil(cell[axis]);
        let cells = self.input.with_size(count(0, self.input.width), count(1, self.input.height));
        // Ranges are powers of two, in the exponent's bits.
        let (trusted_range, largest_peak) = match self.arithmetic.float() {
            Depth::F64 => (16 << 20, (1e280_f64.to_bits() >> 32) as u32),
            _ => (8 << 23, 1e20_f32.to_bits()),
        };
        Some(Guard { cell, trusted_range, largest_peak, cells: cells.with_depth(Depth::I32) })
    }
}

impl Guard {
    /// Finds the peaks of what `pass` reads.
    pub(super) fn launch(
        self,
        builder: &mut PlanBuilder,
        pass: Pass<'_>,
        target: &Target,
    ) -> Result<Peaks, Error> {
        let [cells, frames] =
            [self.cells, self.cells.with_size(1, 1)].map(|desc| builder.scratch(desc));
        let (items, Desc { width, height, channels, batch, .. }) =
            (target.group_size_up_to(GROUP_SIZE).max(LARGEST_CELL), self.cells);
        let is_f64 = pass.filtering.arithmetic.float() == Depth::F64;
        let kernel = KernelSpec {
            name: "filter_peaks",
            label: format!("of {}x{}", self.cell[0], self.cell[1]),
            template: "filter/peaks.cl",
            context: Context { real: work_type(is_f64), guard: self },
            variants: &[],
            images: [pass.from.desc, self.cells],
            local_memory: (items + 1) * channels * size_of::<u32>(),
            groups: [(width * self.cell[0]).div_ceil(items), height, batch],
            group_size: [items, 1, 1],
        }
        .render_with_f64(is_f64)?;
        let mut clear = kernel.clone();
        (clear.name, clear.groups, clear.group_size) =
            ("filter_clear_peaks".into(), [1, 1, batch], [1; 3]);
        builder.launch(clear, arguments_of([frames]));
        let own = pass.arguments(pass.from.desc.height, pass.filtering.size);
        builder.launch(kernel, [arguments_of([pass.from, cells, frames]), own.into()].concat());
        Ok(Peaks { guard: self, cells, frames })
    }
}

impl Peaks {
    pub(super) fn arguments(self) -> Vec<Argument> {
        arguments_of([self.cells, self.frames])
    }
}
