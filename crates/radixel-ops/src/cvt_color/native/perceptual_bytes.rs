//! Lab and Luv in OpenCV's fixed point. `tables.rs` builds the tables, and describes them.
//!
//! Looking up has passes of its own, since a loop that does it does not vectorise.

use super::channel::{Number, descale, each};
use super::perceptual::lightness_of;
use super::staged::{ChannelRows, map};
use crate::cvt_color::LUV_WHITE;

type Rows = [[i32; 3]; 3];

pub(super) fn to_lab(stage: &mut ChannelRows<'_, i32>, rows: Rows, table: &[u16]) {
    look_up(&mut stage[..3], table);
    map(
        stage,
        #[inline(always)]
        move |[r, g, b, _]| mix(rows, [r, g, b], 12),
    );
    look_up(&mut stage[..3], &table[256..]);
    map(stage, |[fx, fy, fz, _]| {
        [
            descale(296 * fy - 1336934, 15),
            descale(500 * (fx - fy), 15) + 128,
            descale(200 * (fy - fz), 15) + 128,
        ]
    });
}

pub(super) fn from_lab(stage: &mut ChannelRows<'_, i32>, rows: Rows, table: &[u16]) {
    look_up_lightness(stage, table);
    look_up(&mut stage[..1], &table[256..]);
    map(
        stage,
        #[inline(always)]
        move |[fy, a, b, y]| {
            let roots =
                [fy + ((268435 * a + 128) >> 13) - 4194, fy - ((41943 * b + 16) >> 9) + 10484];
            clipped_light(rows, [expand(roots[0]), y, expand(roots[1])])
        },
    );
    look_up_colours(stage, table);
}

/// Interpolates between the eight nodes of OpenCV's grid around each colour.
pub(super) fn to_luv(
    stage: &mut ChannelRows<'_, i32>,
    rows: [[f32; 3]; 3],
    to_bytes: [[f32; 3]; 3],
    table: &[u16],
) {
    // Each channel becomes its two nodes' entries, and alpha the three bytes.
    let [red, green, blue, bytes] = stage;
    for (((r, g), b), bytes) in red.iter_mut().zip(&mut **green).zip(&mut **blue).zip(&mut **bytes)
    {
        *bytes = *r | *g << 8 | *b << 16;
        for channel in [r, g, b] {
            let nodes = &table[usize::from(*channel as u8 / 8)..][..2];
            *channel = i32::from(nodes[0]) | i32::from(nodes[1]) << 16;
        }
    }
    map(
        stage,
        #[inline(always)]
        move |[r, g, b, bytes]| {
            let [reds, greens, blues] = each!([(r, 0), (g, 8), (b, 16)], |(nodes, shift)| {
                let upper = (bytes >> shift & 7) as f32 * 0.125;
                [node(nodes, 1.0 - upper), node(nodes >> 16, upper)]
            });
            let mut sums = [0.0; 3];
            // A loop this long is not unrolled, and then nothing vectorises.
            macro_rules! corners {
                ($($corner:literal)*) => {$(
                    let node = [reds[$corner >> 2], greens[$corner >> 1 & 1], blues[$corner & 1]];
                    add_luv_node(&mut sums, rows, node);
                )*};
            }
            corners!(0 1 2 3 4 5 6 7);
            each!([0, 1, 2], |i| {
                let [of_lightness, of_own, constant] = to_bytes[i];
                i32::from_float(of_lightness * sums[0] + (of_own * sums[i] + constant))
            })
        },
    );
}

/// A node's light along one channel, and its weight.
#[inline(always)]
fn node(entry: i32, weight: f32) -> (f32, f32) {
    let root = (entry & 0xFFFF) as f32 * (1.0 / 65535.0);
    (root * root, weight)
}

#[inline(always)]
fn add_luv_node(sums: &mut [f32; 3], rows: [[f32; 3]; 3], [r, g, b]: [(f32, f32); 3]) {
    let [x, y, total] = each!(rows, |row| row[0] * r.0 + row[1] * g.0 + row[2] * b.0);
    let lightness = r.1 * g.1 * b.1 * lightness_of(y);
    let share = lightness / total.max(f32::EPSILON);
    *sums = [sums[0] + lightness, sums[1] + share * x, sums[2] + share * y];
}

pub(super) fn from_luv(stage: &mut ChannelRows<'_, i32>, rows: Rows, table: &[u16]) {
    const ONE: i64 = 16384;
    look_up_lightness(stage, table);
    map(
        stage,
        #[inline(always)]
        |[l, u, v, _]| {
            let lightness = l as f32 * 100.0 / 255.0;
            let u = 144.0 * (u as f32 * 354.0 / 255.0 - 134.0 + lightness * LUV_WHITE[0]);
            let v = v as f32 * 262.0 / 255.0 - 140.0 + lightness * LUV_WHITE[1];
            [l, i32::from_float(u), i32::from_float(16_777_216.0 * (0.25 / v).clamp(-0.25, 0.25))]
        },
    );
    map(
        stage,
        #[inline(always)]
        |[l, u, per_v, y]| {
            let [l, per_v, y] = each!([l, per_v, y], |value| i64::from(value));
            let ratio = i64::from(u) * per_v;
            let wide_z = y * ((249600 * per_v * l - 85 * ratio) / ONE - 1275 * ONE) / ONE;
            let light = [y * (ratio / ONE) / ONE, y, wide_z / 256 + wide_z / 65536];
            each!(light, |light| light.clamp(0, 2 * ONE) as i32)
        },
    );
    map(
        stage,
        #[inline(always)]
        move |[x, y, z, _]| clipped_light(rows, [x, y, z]),
    );
    look_up_colours(stage, table);
}

/// Puts Y where alpha was.
fn look_up_lightness(stage: &mut ChannelRows<'_, i32>, table: &[u16]) {
    let [lightness, .., y] = stage;
    y.copy_from_slice(lightness);
    look_up(&mut stage[3..], table);
}

fn look_up_colours(stage: &mut ChannelRows<'_, i32>, table: &[u16]) {
    look_up(&mut stage[..3], &table[512..]);
    stage[3].fill(255);
}

fn look_up(channels: &mut [&mut [i32]], table: &[u16]) {
    for channel in channels {
        let (blocks, rest) = channel.as_chunks_mut::<8>();
        let entry = |index: &mut i32| *index = table[*index as usize].into();
        blocks.iter_mut().for_each(|block| block.iter_mut().for_each(entry));
        rest.iter_mut().for_each(entry);
    }
}

#[inline(always)]
fn expand(root: i32) -> i32 {
    if root <= 3390 { root * 108 / 841 - 290 } else { (((root * root) >> 14) * root) >> 14 }
}

#[inline(always)]
fn clipped_light(rows: Rows, xyz: [i32; 3]) -> [i32; 3] {
    each!(mix(rows, xyz, 14), |light| light.clamp(0, 4095))
}

#[inline(always)]
fn mix(rows: Rows, [x, y, z]: [i32; 3], shift: u32) -> [i32; 3] {
    each!(rows, |[a, b, c]| descale(a * x + b * y + c * z, shift))
}
