//! A spectrogram or a spectrum as a picture with axes. Each signal has a panel.

use anyhow::{Result, ensure};
use radixel::{ColorMap, Depth, Desc};
use radixel_io::Values;
use radixel_shapes::{Canvas, Font, Style};

use super::{Axes, decibels};
use crate::frame::{FileKind, Frame, Origin};

/// Of the area within a panel's axes.
const WIDTH: usize = 1024;
const HEIGHT: usize = 384;
/// Left of that, above, right and below.
const MARGINS: [usize; 4] = [96, 28, 96, 48];
const ROW: usize = MARGINS[0] + WIDTH + MARGINS[2];
const PANEL: usize = MARGINS[1] + HEIGHT + MARGINS[3];
/// The column of the colour bar, and its width.
const BAR: [usize; 2] = [MARGINS[0] + WIDTH + 16, 16];
const MAX_PANELS: usize = 64;
const FONT_SIZE: i32 = 14;
const INK: [u8; 3] = [30; 3];
const CURVE: [u8; 3] = [40, 80, 220];

/// Where along its axis, from 0 to 1, and its label.
type Tick = (f64, String);

/// The highest power among those of `powers` that fall on `place` of so many `places`, so that no peak is lost.
fn highest<T>(powers: &[T], place: usize, places: usize, power: impl Fn(&T) -> f32) -> f32 {
    let own = &powers[place * powers.len() / places..((place + 1) * powers.len()).div_ceil(places)];
    own.iter().map(power).fold(0.0, f32::max)
}

/// The times so far, in a bounded number of columns.
struct Columns {
    columns: Vec<Vec<f32>>,
    /// In each.
    span: usize,
    times: usize,
}

impl Columns {
    fn push(&mut self, column: Vec<f32>) {
        let merge = |into: &mut Vec<f32>, other: &[f32]| {
            into.iter_mut().zip(other).for_each(|(own, &other)| *own = own.max(other))
        };
        if self.times == 4 * WIDTH * self.span {
            let mut halved = Vec::new();
            while let (Some(later), Some(mut earlier)) = (self.columns.pop(), self.columns.pop()) {
                merge(&mut earlier, &later);
                halved.push(earlier);
            }
            halved.reverse();
            (self.columns, self.span) = (halved, 2 * self.span);
        }
        match self.columns.get_mut(self.times / self.span) {
            Some(last) => merge(last, &column),
            None => self.columns.push(column),
        }
        self.times += 1;
    }
}

pub(super) fn draw(
    axes: &Axes,
    rows: impl Iterator<Item = Result<Vec<f32>>>,
    is_average: bool,
    range: f32,
) -> Result<Frame> {
    ensure!(
        axes.signals <= MAX_PANELS,
        "a picture shows at most {MAX_PANELS} channels: write an array"
    );
    let places = if is_average { WIDTH } else { HEIGHT };
    let mut all = Columns { columns: Vec::new(), span: 1, times: 0 };
    for row in rows {
        let reduced =
            |powers| (0..places).map(move |place| highest(powers, place, places, |&own| own));
        all.push(row?.chunks(axes.frequencies.len()).flat_map(reduced).collect());
    }
    let loudest =
        all.columns.iter().flatten().copied().filter(|own| own.is_finite()).fold(0.0, f32::max);
    let top = (decibels(loudest) / 10.0 - 0.01).ceil() * 10.0;
    let share = |power| ((decibels(power) - top) / range + 1.0).clamp(0.0, 1.0);
    let levels = ("dB".to_owned(), round_ticks((top - range).into(), top.into(), 1.0));
    let (frequencies, times) = (frequency_axis(axes), time_axis(axes, all.times));

    let mut pixels = vec![[u8::MAX; 3]; ROW * PANEL * axes.signals];
    for (signal, panel) in pixels.chunks_mut(ROW * PANEL).enumerate() {
        let colour = |share: f32| ColorMap::Magma.colors()[(255.0 * share) as usize];
        for (y, row) in panel
            .chunks_mut(ROW)
            .skip(MARGINS[1])
            .take(HEIGHT)
            .rev()
            .enumerate()
            .filter(|_| !is_average)
        {
            for (x, pixel) in row[MARGINS[0]..][..WIDTH].iter_mut().enumerate() {
                *pixel = colour(share(highest(&all.columns, x, WIDTH, |column| {
                    column[signal * HEIGHT + y]
                })));
            }
            row[BAR[0]..][..BAR[1]].fill(colour(y as f32 / (HEIGHT - 1) as f32));
        }
        let mut canvas = Canvas::new(panel.as_flattened_mut(), ROW, 3)?;
        let title = if axes.signals > 1 { format!("channel {signal}") } else { String::new() };
        if is_average {
            let point = |(x, &power)| [(MARGINS[0] + x) as i32, height_of(share(power).into())];
            let curve: Vec<_> =
                all.columns[0][signal * WIDTH..][..WIDTH].iter().enumerate().map(point).collect();
            canvas.pen(&CURVE, Style::default())?.polyline(&curve);
            label(&mut canvas, &title, [&frequencies, &levels], None)?;
        } else {
            label(&mut canvas, &title, [&times, &frequencies], Some(&levels))?;
        }
    }
    let desc = Desc::new(ROW, PANEL * axes.signals, 3, Depth::U8);
    Ok(Frame::new(desc, Values::U8(pixels.into_flattened()), Origin::of(FileKind::Picture)))
}

fn height_of(share: f64) -> i32 {
    (MARGINS[1] + HEIGHT - 1) as i32 - (share * (HEIGHT - 1) as f64).round() as i32
}

/// An axis is its unit and its ticks.
fn label(
    canvas: &mut Canvas<'_, u8>,
    title: &str,
    [across, up]: [&(String, Vec<Tick>); 2],
    bar: Option<&(String, Vec<Tick>)>,
) -> Result<()> {
    let (mut pen, font) = (canvas.pen(&INK, Style::default())?, Font::new(FONT_SIZE as f32)?);
    let [left, top, right, bottom] =
        [MARGINS[0] - 1, MARGINS[1] - 1, MARGINS[0] + WIDTH, MARGINS[1] + HEIGHT]
            .map(|own| own as i32);
    let width = |text: &str| font.measure(text).width as i32;
    pen.rectangle([left, top], [right, bottom]);
    pen.text(title, [(left + right - width(title)) / 2, top - 8], font);
    pen.text(&across.0, [(left + right - width(&across.0)) / 2, bottom + 40], font);
    pen.text(&up.0, [8, top - 12], font);
    for (share, text) in &across.1 {
        let x = left + 1 + (share * (WIDTH - 1) as f64).round() as i32;
        pen.line([x, bottom], [x, bottom + 5]);
        pen.text(text, [x - width(text) / 2, bottom + 7 + FONT_SIZE], font);
    }
    for (share, text) in &up.1 {
        let y = height_of(*share);
        pen.line([left - 5, y], [left, y]);
        pen.text(text, [left - 8 - width(text), y + FONT_SIZE / 3], font);
    }
    let Some((unit, ticks)) = bar else { return Ok(()) };
    let edge = (BAR[0] + BAR[1]) as i32;
    pen.text(unit, [BAR[0] as i32, top - 12], font);
    for (share, text) in ticks {
        pen.line([edge, height_of(*share)], [edge + 4, height_of(*share)]);
        pen.text(text, [edge + 7, height_of(*share) + FONT_SIZE / 3], font);
    }
    Ok(())
}

/// At round numbers between the ends, labelled in that `unit`.
fn round_ticks(low: f64, high: f64, unit: f64) -> Vec<Tick> {
    let (low, high) = (low / unit, high / unit);
    let power = ((high - low) / 10.0).log10().floor();
    let steps = [1.0, 2.0, 5.0, 10.0].map(|factor| factor * 10_f64.powf(power));
    let Some(step) = steps.into_iter().find(|step| (high - low) / step <= 10.0) else {
        return Vec::new();
    };
    let decimals = (-(step * 1.01).log10().floor()).max(0.0) as usize;
    let values = (0..=10).map(|index| ((low / step).ceil() + f64::from(index)) * step + 0.0);
    let tick = |value: f64| ((value - low) / (high - low), format!("{value:.decimals$}"));
    values.filter(|&value| value <= high).map(tick).collect()
}

fn frequency_axis(axes: &Axes) -> (String, Vec<Tick>) {
    let (all, last) = (&axes.frequencies, axes.frequencies.len() - 1);
    if axes.is_mel {
        let tick =
            |band: usize| ((band as f64 + 0.5) / all.len() as f64, format!("{:.0}", all[band]));
        return ("Hz".into(), (0..=last).step_by(last / 8 + 1).map(tick).collect());
    }
    let (unit, name) = match all[0].abs().max(all[last].abs()) {
        _ if !axes.has_rate => (1.0, "cycles a sample"),
        1e6.. => (1e6, "MHz"),
        1e4.. => (1e3, "kHz"),
        _ => (1.0, "Hz"),
    };
    let half_a_bin = (all[1] - all[0]) / 2.0;
    (name.into(), round_ticks(all[0] - half_a_bin, all[last] + half_a_bin, unit))
}

fn time_axis(axes: &Axes, times: usize) -> (String, Vec<Tick>) {
    let ticks = round_ticks(-0.5 * axes.interval, (times as f64 - 0.5) * axes.interval, 1.0);
    (if axes.has_rate { "seconds" } else { "samples" }.into(), ticks)
}
