//! What the build script exports as C, and the tests run in Rust too.

use radixel_codegen::{Arithmetic, Convert, Depth, Desc, Dft, Filter, Graph};

/// Several launches, with tables and scratch memory. It runs in place.
pub(crate) fn fft() -> (Graph, Vec<Desc>) {
    (Dft::forward().into(), vec![Desc::new(20, 12, 1, Depth::F32).with_batch(2)])
}

/// Two inputs, fused steps, and a filter, which asks for margins.
pub(crate) fn blend() -> (Graph, Vec<Desc>) {
    let graph = Graph::from(Arithmetic::add()).then(Filter::box_filter(3, 3));
    (graph.then(Convert::to(Depth::F32).scale(0.5)), vec![Desc::new(37, 9, 3, Depth::U8); 2])
}

/// On an H100 it takes more local memory than the driver reports.
pub(crate) fn long_row() -> (Graph, Vec<Desc>) {
    (Dft::forward().into(), vec![Desc::new(16384, 1, 2, Depth::F32)])
}
