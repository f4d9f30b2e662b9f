//! `cargo xtask chart`: the README's chart, from the tables of `docs/performance.md`.

use std::fmt::Write;
use std::fs;

use anyhow::{Context, Result};
use xtask::workspace_root;

use crate::generated;

const FFTS: &[&str] = &["cuFFT", "VkFFT"];
const IMAGING: &[&str] = &["NPP", "OpenCV on OpenCL"];

/// A label, and then its row in the tables, our column there and the peers' columns.
const BARS: [(&str, &str, &str, &[&str]); 10] = [
    ("complex FFT, 512×512", "512×512", "radixel", FFTS),
    ("complex FFT, 4096×4096", "4096×4096", "radixel", FFTS),
    ("real FFT, 3840×2160", "3840×2160", "half spectrum", FFTS),
    ("FFTs of the prime 1009", "1009", "radixel", FFTS),
    ("convolution, 3840×2160", "3840×2160", "circular", &["cuFFT"]),
    ("NV12 to RGB, 8K", "YUV2RGB_NV12", "radixel", IMAGING),
    ("RGB to YCrCb, 8K", "RGB2YCrCb", "radixel", IMAGING),
    ("7×7 filter, 8K", "general 7×7", "radixel", IMAGING),
    ("4K NV12 to a tensor", "NV12 → RGB → 640×360 → normalised → planar f16", "fused", &["NPP"]),
    ("integral, 4K", "integral, 3840×2160", "radixel", IMAGING),
];

const LEFT: f64 = 185.0;
const TOP: usize = 40;
const BAR_PITCH: usize = 24;
const LONGEST_BAR: f64 = 380.0;

pub(crate) fn run(check: bool) -> Result<()> {
    let page = fs::read_to_string(workspace_root().join("docs/performance.md"))?;
    let bars = BARS.iter().map(|&(label, row, ours, peers)| {
        let (ratio, peer) = speed_up(&page, row, ours, peers)
            .with_context(|| format!("no table has the figures for `{label}`"))?;
        Ok((label, ratio, peer))
    });
    generated::keep("docs/speed.svg", &draw(&bars.collect::<Result<Vec<_>>>()?)?, check)
}

/// Over the fastest peer, and its name, in the first table that has that row and those columns.
fn speed_up<'a>(page: &str, row: &str, ours: &str, peers: &[&'a str]) -> Option<(f64, &'a str)> {
    page.split("\n\n").find_map(|table| {
        let mut lines =
            table.lines().map(|line| line.split('|').map(str::trim).collect::<Vec<_>>());
        let (header, cells) = (lines.next()?, lines.find(|cells| cells.get(1) == Some(&row))?);
        let time = |column: &str| {
            let cell = cells.get(header.iter().position(|&own| own == column)?)?;
            cell.split(' ').next()?.parse::<f64>().ok()
        };
        let ratios = peers.iter().map(|&peer| Some((time(peer)? / time(ours)?, peer)));
        ratios.collect::<Option<Vec<_>>>()?.into_iter().min_by(|a, b| a.0.total_cmp(&b.0))
    })
}

fn draw(bars: &[(&str, f64, &str)]) -> Result<String> {
    let unit = LONGEST_BAR / bars.iter().map(|bar| bar.1).fold(1.0, f64::max);
    let (bottom, parity) = (TOP + bars.len() * BAR_PITCH, LEFT + unit);
    let mut svg = format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" width="700" height="{}" font-family="sans-serif" font-size="13" fill="#222">
<rect width="100%" height="100%" fill="#fff"/>
<text x="12" y="24" font-size="15" font-weight="bold">Speed on an NVIDIA H100, against the fastest peer</text>
<text x="{parity:.0}" y="{}" text-anchor="middle">1×</text>
"##,
        bottom + 26,
        bottom + 16
    );
    for (&(label, ratio, peer), y) in bars.iter().zip((TOP..).step_by(BAR_PITCH)) {
        let (width, baseline, colour) =
            (ratio * unit, y + 14, if ratio < 1.0 { "#c4603c" } else { "#2f6fb5" });
        writeln!(
            svg,
            r#"<text x="{}" y="{baseline}" text-anchor="end">{label}</text>"#,
            LEFT - 8.0
        )?;
        writeln!(
            svg,
            r#"<rect x="{LEFT}" y="{y}" width="{width:.0}" height="18" fill="{colour}"/>"#
        )?;
        writeln!(
            svg,
            r#"<text x="{:.0}" y="{baseline}">{ratio:.2}× {peer}</text>"#,
            parity.max(LEFT + width) + 6.0
        )?;
    }
    writeln!(
        svg,
        r##"<path d="M{parity:.0} {}V{bottom}" stroke="#222" stroke-dasharray="3"/></svg>"##,
        TOP - 4
    )?;
    Ok(svg)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_speed_up_is_over_the_fastest_peer_in_the_table_that_has_them_all() {
        let page = "| | ours | a |\n|--|--|--|\n| x | 1 | 9 |\n\n| | ours | a | b |\n|--|--|--|--|\n| x | 2 / 7 | 8 | 5 / 1 |";
        assert_eq!(speed_up(page, "x", "ours", &["a", "b"]), Some((2.5, "b")));
        assert_eq!(speed_up(page, "y", "ours", &["a"]), None);
    }
}
