//! Lab and Luv in OpenCV's fixed point. `radixel-codegen` builds the tables, and describes them.

use radixel_codegen::cvt_color::LUV_WHITE;

use super::channel::{Number, each};

type Rows = [[i32; 3]; 3];

#[inline(always)]
pub(super) fn to_lab(rgb: [i32; 3], rows: Rows, table: &[u16]) -> [i32; 3] {
    let light = mix(rows, each(rgb, |byte| at(table, byte)), 12);
    let [fx, fy, fz] = each(light, |light| at(table, 256 + light));
    [
        (296 * fy - 1336934).descale(15),
        (500 * (fx - fy)).descale(15) + 128,
        (200 * (fy - fz)).descale(15) + 128,
    ]
}

#[inline(always)]
pub(super) fn from_lab([l, a, b]: [i32; 3], rows: Rows, table: &[u16]) -> [i32; 3] {
    let expand = |f: i32| if f <= 3390 { f * 108 / 841 - 290 } else { f * f / 16384 * f / 16384 };
    let fy = at(table, 256 + l);
    let x = expand(fy + ((268435 * a + 128) >> 13) - 4194);
    let z = expand(fy - ((41943 * b + 16) >> 9) + 10484);
    colours([x, at(table, l), z], rows, table)
}

#[inline(always)]
pub(super) fn to_luv(rgb: [i32; 3], table: &[u16]) -> [i32; 3] {
    let [r, g, b] = each(rgb, |byte| byte as usize / 8);
    let [for_r, for_g, for_b] = each(rgb, |byte| [16 - byte % 8 * 2, byte % 8 * 2]);
    let nodes = &table.as_chunks::<4>().0[(r * 33 + g) * 33 + b..][..33 * 33 + 33 + 2];
    let mut sums = [0; 4];
    for corner in 0..8 {
        let (r, g, b) = (corner / 4, corner / 2 % 2, corner % 2);
        for (sum, value) in sums.iter_mut().zip(nodes[(r * 33 + g) * 33 + b]) {
            *sum += for_r[r] * for_g[g] * for_b[b] * i32::from(value);
        }
    }
    each([sums[0], sums[1], sums[2]], |sum| sum.descale(12) / 64)
}

#[inline(always)]
pub(super) fn from_luv([l, u, v]: [i32; 3], rows: Rows, table: &[u16]) -> [i32; 3] {
    const ONE: i64 = 16384;
    let lightness = l as f32 * 100.0 / 255.0;
    let u = i32::from_float(144.0 * (u as f32 * 354.0 / 255.0 - 134.0 + lightness * LUV_WHITE[0]));
    let v = v as f32 * 262.0 / 255.0 - 140.0 + lightness * LUV_WHITE[1];
    let per_v = i64::from(i32::from_float(16_777_216.0 * (0.25 / v).clamp(-0.25, 0.25)));
    let (y, ratio) = (i64::from(at(table, l)), i64::from(u) * per_v);
    let wide_z = y * ((249600 * per_v * i64::from(l) - 85 * ratio) / ONE - 1275 * ONE) / ONE;
    let light = [y * (ratio / ONE) / ONE, y, wide_z / 256 + wide_z / 65536];
    colours(each(light, |light| light.clamp(0, 2 * ONE) as i32), rows, table)
}

#[inline(always)]
fn colours(xyz: [i32; 3], rows: Rows, table: &[u16]) -> [i32; 3] {
    each(mix(rows, xyz, 14), |light| at(table, 512 + light.clamp(0, 4095)))
}

#[inline(always)]
fn mix(rows: Rows, [x, y, z]: [i32; 3], shift: u32) -> [i32; 3] {
    each(rows, |[a, b, c]| (a * x + b * y + c * z).descale(shift))
}

#[inline(always)]
fn at(table: &[u16], index: i32) -> i32 {
    table[index as usize].into()
}
