//! Numbers as a kernel's table.

use radixel_graph::Number;

/// The bytes of `numbers` as f64 or as f32.
pub(crate) fn real_table(numbers: &[Number], is_f64: bool) -> Vec<u8> {
    let values = numbers.iter().map(|number| number.get());
    if is_f64 {
        values.flat_map(f64::to_ne_bytes).collect()
    } else {
        values.flat_map(|value| (value as f32).to_ne_bytes()).collect()
    }
}
