//! The tables behind OpenCV's Lab and Luv in bytes.

use std::sync::LazyLock;

/// One, in the fixed point of the inverses.
const ONE: f64 = 16384.0;

/// 256 entries from a byte to light in 2040ths, then 2,041 from that to Lab's root in 32768ths.
pub(super) fn to_lab(is_srgb: bool) -> &'static [u16] {
    fn build(is_srgb: bool) -> Vec<u16> {
        let light = |unit| if is_srgb { decode_srgb(unit) } else { unit };
        let lights = (0..=255).map(|byte| 2040.0 * light(f64::from(byte) / 255.0));
        let roots = (0..=2040).map(|light| match light {
            // OpenCV's own cube root falls on the other side of a tie for these.
            49 => 9454.0,
            628 => 22126.0,
            _ => 32768.0 * compress(f64::from(light) / 2040.0),
        });
        lights.chain(roots).map(rounded).collect()
    }
    static TABLES: [LazyLock<Vec<u16>>; 2] =
        [LazyLock::new(|| build(false)), LazyLock::new(|| build(true))];
    &TABLES[usize::from(is_srgb)]
}

/// 256 entries from a byte of lightness to Y, 256 from it to Y's root, then 4,096 from light to a
/// byte of colour.
pub(super) fn from_lightness(is_srgb: bool) -> &'static [u16] {
    fn build(is_srgb: bool) -> Vec<u16> {
        let lightnesses = || (0..=255).map(|byte| f64::from(byte) * 100.0 / 255.0);
        let root = |lightness| (lightness + 16.0) / 116.0;
        let y = |l: f64| if l <= 8.0 { l * 27.0 / 24389.0 } else { f64::powi(root(l), 3) };
        let colours = (0..4096).map(|light| f64::from(light) / 4096.0).map(|light| match is_srgb {
            true => 255.0 * encode_srgb(light),
            false => (255.0 * light).floor(),
        });
        let units = lightnesses().map(y).chain(lightnesses().map(root));
        units.map(|unit| unit * ONE).chain(colours).map(rounded).collect()
    }
    static TABLES: [LazyLock<Vec<u16>>; 2] =
        [LazyLock::new(|| build(false)), LazyLock::new(|| build(true))];
    &TABLES[usize::from(is_srgb)]
}

/// The square root of the light, in 65535ths, at each of 33 nodes along an sRGB channel.
pub(super) fn to_luv() -> &'static [u16] {
    static TABLE: LazyLock<[u16; 33]> = LazyLock::new(|| {
        std::array::from_fn(|node| rounded(65535.0 * decode_srgb(node as f64 / 32.0).sqrt()))
    });
    &*TABLE
}

fn rounded(value: f64) -> u16 {
    value.round_ties_even() as u16
}

fn compress(light: f64) -> f64 {
    if light < 216.0 / 24389.0 { light * 841.0 / 108.0 + 16.0 / 116.0 } else { light.cbrt() }
}

pub(crate) fn decode_srgb(unit: f64) -> f64 {
    if unit <= 0.04045 { unit / 12.92 } else { ((unit + 0.055) / 1.055).powf(2.4) }
}

fn encode_srgb(light: f64) -> f64 {
    if light <= 0.0031308 { light * 12.92 } else { 1.055 * light.powf(1.0 / 2.4) - 0.055 }
}
