//! HSV and HLS. Bytes pass through floats from 0 to 1, except on the way to HSV.

use super::channel::{Channel, Number, Pixel, descale, each, unit};

#[inline(always)]
pub(super) fn bytes_to_hsv([red, green, blue, _]: Pixel<i32>, turn: i32) -> [i32; 3] {
    let most = red.max(green).max(blue);
    let spread = most - red.min(green).min(blue);
    // No quotient is near enough to a tie for a float's error to matter.
    let times_ratio = |value: i32, a: i32, b: i32| {
        descale(value * i32::from_float(4096.0 * a as f32 / b.max(1) as f32), 12)
    };
    let sixths = match most {
        _ if most == red => green - blue,
        _ if most == green => blue - red + 2 * spread,
        _ => red - green + 4 * spread,
    };
    let hue = times_ratio(sixths, turn, 6 * spread);
    [if hue < 0 { hue + turn } else { hue }, times_ratio(spread, 255, most), most]
}

#[inline(always)]
pub(super) fn to_hsv<T: Channel>(p: Pixel<T::Number>, turn: i32) -> [T::Number; 3] {
    let (hue, least, most) = hue_and_extremes(unit::<T>(p), turn);
    each!([hue, (most - least) / (most.abs() + f32::EPSILON), most], |value| Number::from_float(
        value
    ))
}

#[inline(always)]
pub(super) fn to_hls<T: Channel>(p: Pixel<T::Number>, turn: i32) -> [T::Number; 3] {
    let (hue, least, most) = hue_and_extremes(unit::<T>(p), turn);
    let (spread, lightness, full) = (most - least, 0.5 * (most + least), T::FULL.to_float());
    let room = if lightness < 0.5 { most + least } else { 2.0 - most - least };
    let saturation = if spread > f32::EPSILON { spread / room } else { 0.0 };
    each!([hue, lightness * full, saturation * full], |value| Number::from_float(value))
}

#[inline(always)]
pub(super) fn from_hsv<T: Channel>(p: Pixel<T::Number>, turn: i32) -> [T::Number; 3] {
    let [_, saturation, value] = unit::<T>(p);
    colours::<T>(p[0].to_float(), turn, value * (1.0 - saturation), value)
}

#[inline(always)]
pub(super) fn from_hls<T: Channel>(p: Pixel<T::Number>, turn: i32) -> [T::Number; 3] {
    let [_, l, s] = unit::<T>(p);
    let most = if l <= 0.5 { l * (1.0 + s) } else { l + s - l * s };
    colours::<T>(p[0].to_float(), turn, 2.0 * l - most, most)
}

#[inline(always)]
fn hue_and_extremes([red, green, blue]: [f32; 3], turn: i32) -> (f32, f32, f32) {
    let (least, most) = (red.min(green).min(blue), red.max(green).max(blue));
    let per_spread = 60.0 / (most - least);
    let degrees = match most {
        _ if most - least <= f32::EPSILON => 0.0,
        _ if most == red => (green - blue) * per_spread,
        _ if most == green => (blue - red).mul_add(per_spread, 120.0),
        _ => (red - green).mul_add(per_spread, 240.0),
    };
    (if degrees < 0.0 { degrees + 360.0 } else { degrees } * (turn as f32 / 360.0), least, most)
}

/// Each colour falls off with its distance round the circle from its own hue.
#[inline(always)]
fn colours<T: Channel>(hue: f32, turn: i32, least: f32, most: f32) -> [T::Number; 3] {
    each!([5.0, 3.0, 1.0], |phase| {
        let sixths = hue * (6.0 / turn as f32) + phase;
        let wrapped = sixths - 6.0 * (sixths * (1.0 / 6.0)).floor();
        // A hue that is not finite gives grey, as on a device.
        let fall = wrapped.min(4.0 - wrapped);
        let fall = if fall > 0.0 { fall.min(1.0) } else { 0.0 };
        Number::from_float((most - (most - least) * fall) * T::FULL.to_float())
    })
}
