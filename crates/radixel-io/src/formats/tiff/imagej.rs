//! ImageJ's description: lines of `key=value`.

use super::series::Series;
use crate::{Convention, Quantity, Resolution, Stack};

/// Slowest first.
const AXES: [(char, &str); 3] = [('T', "frames"), ('Z', "slices"), ('C', "channels")];
const DISPLAY_SETTINGS: [&str; 3] = ["mode=", "fps=", "loop="];

/// `density` is the tags' pixels for each of the description's units.
pub(super) fn parse(description: &str, density: Option<[f64; 2]>) -> Option<Series> {
    if !description.starts_with("ImageJ=") && !description.starts_with("SCIFIO=") {
        return None;
    }
    let field = |key: &str| {
        description
            .lines()
            .find_map(|line| line.strip_prefix(key)?.strip_prefix('='))
            .map(str::trim)
    };
    let count = |key| field(key)?.parse::<usize>().ok();
    let unit_of = |key| {
        field(key).map(unescape).filter(|unit| !["", "pixel", "pixels"].contains(&unit.as_str()))
    };
    let unit = unit_of("unit");

    let mut axes: Vec<_> = AXES
        .iter()
        .filter_map(|&(axis, key)| Some((axis, count(key).filter(|&len| len > 1)?)))
        .collect();
    // This names the fastest first.
    let order = field("order").unwrap_or("czt").to_uppercase();
    axes.sort_by_key(|(axis, _)| std::cmp::Reverse(order.find(*axis)));
    let is_setting = |line: &&str| DISPLAY_SETTINGS.iter().any(|key| line.starts_with(key));
    let stack = Stack {
        convention: Convention::ImageJ,
        axes,
        slice_spacing: Quantity::parse(
            field("spacing"),
            unit_of("zunit").or(unit.clone()).as_deref().unwrap_or("pixel"),
        ),
        interval: Quantity::parse(field("finterval"), unit_of("tunit").as_deref().unwrap_or("sec")),
        channel_names: Vec::new(),
        display_settings: description.lines().filter(is_setting).map(Into::into).collect(),
    };
    let resolution = unit.as_deref().zip(density).and_then(|(unit, [x, y])| {
        let own = Resolution::new(x, y, Some(unit_of("yunit").as_deref().unwrap_or(unit)))?;
        Resolution::new(x, own.per(unit).map_or(y, |[_, y]| y), Some(unit))
    });
    let unread = field("cf").map(|_| "ImageJ's calibrated values").into_iter().collect();
    Some(Series { images: count("images"), may_lack_pages: true, stack, resolution, unread })
}

/// Also gives the resolution for the tags, which have no unit where the description has it.
pub(super) fn describe(
    stack: &Stack,
    mut resolution: Option<Resolution>,
    frames: usize,
) -> (Option<String>, Option<Resolution>) {
    let mut lines = vec!["ImageJ=1.11a".to_owned(), format!("images={frames}")];
    let mut add = |key: &str, value: &dyn std::fmt::Display| {
        lines.push(format!("{key}={}", escape(&value.to_string())))
    };
    for (axis, key) in AXES.into_iter().rev().filter(|&(axis, _)| stack.len_of(axis) > 1) {
        add(key, &stack.len_of(axis));
    }
    if stack.axes.len() > 1 {
        add("hyperstack", &true);
    }
    let order: String =
        stack.axes.iter().rev().map(|(axis, _)| axis.to_ascii_lowercase()).collect();
    let missing: String = "czt".chars().filter(|axis| !order.contains(*axis)).collect();
    if order != "czt".replace(|axis| missing.contains(axis), "") {
        add("order", &(order + &missing));
    }
    let unit = resolution.as_mut().and_then(|resolution| resolution.unit.clone());
    unit.iter().for_each(|unit| add("unit", unit));
    if let Some(spacing) = &stack.slice_spacing {
        add("spacing", &spacing.value);
        if spacing.unit != unit.as_deref().unwrap_or("pixel") {
            add("zunit", &spacing.unit);
        }
    }
    if let Some(interval) = &stack.interval {
        add("finterval", &interval.value);
        if interval.unit != "sec" {
            add("tunit", &interval.unit);
        }
    }
    lines.extend(stack.display_settings.iter().cloned());
    if let Some(resolution) = &mut resolution {
        resolution.unit.take_if(|unit| !["inch", "cm"].contains(&unit.as_str()));
    }
    (Some(lines.join("\n") + "\n"), resolution)
}

/// ImageJ spells `µ` as `\u00B5`.
fn unescape(text: &str) -> String {
    let mut pieces = text.split("\\u");
    let start = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(start, |text, piece| {
        match piece.get(..4).and_then(|code| char::from_u32(u32::from_str_radix(code, 16).ok()?)) {
            Some(letter) => format!("{text}{letter}{}", &piece[4..]),
            None => format!("{text}\\u{piece}"),
        }
    })
}

fn escape(text: &str) -> String {
    let spell = |letter: char| match letter {
        ' '..='~' => letter.into(),
        _ => format!("\\u{:04X}", u32::from(letter)),
    };
    text.chars().map(spell).collect()
}
