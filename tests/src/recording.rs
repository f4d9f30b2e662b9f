//! Inputs and checksums that `opencv/recording.py` can make too.

/// One value in eight is an extreme.
pub fn noise(index: usize) -> u16 {
    let bits = (index as u32 + 1).wrapping_mul(2654435761);
    let bits = (bits ^ bits >> 15).wrapping_mul(2246822519);
    let bits = bits ^ bits >> 13;
    (if bits % 16 < 2 { bits % 2 * 65535 } else { bits >> 16 }) as u16
}

/// The sum of each value times its place, counted from 1.
pub fn checksum(values: &[f64]) -> i64 {
    (1..).zip(values).map(|(place, &value)| place * value as i64).sum()
}
