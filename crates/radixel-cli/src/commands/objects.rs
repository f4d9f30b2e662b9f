//! `radixel objects`.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use bytemuck::cast_slice;
use radixel::{Depth, Label, MeasureLabels, RemoveSmall};
use radixel_io::Values;
use radixel_shapes::{Canvas, Font, Style};
use serde::Serialize;

use crate::chain::Chain;
use crate::engine::{self, Engine};
use crate::files::{self, Output, OutputFile, ReadOptions, WriteOptions};
use crate::frame::{FileKind, Frame, Origin};
use crate::stages::objects::Touching;
use crate::workload::Workload;

/// Dark enough for white numbers to show on.
const INKS: [[u8; 3]; 6] =
    [[190, 60, 50], [50, 130, 60], [50, 100, 190], [170, 120, 20], [140, 70, 170], [20, 135, 145]];
const FONT_SIZE: f32 = 13.0;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// A mask, or a stack of them, whose objects are neither black nor transparent; - is standard input
    #[arg(value_name = "IN")]
    input: PathBuf,
    /// Leave out the objects that have fewer pixels
    #[arg(long, value_name = "N", default_value_t = 1)]
    min_area: usize,
    #[command(flatten)]
    touching: Touching,
    /// Give a line of JSON for each object, and not CSV
    #[arg(long)]
    json: bool,
    /// The table's file [default: print it]
    #[arg(short, long, value_name = "TABLE", default_value = "-", hide_default_value = true)]
    output: PathBuf,
    /// A picture of the objects in colours, with their boxes and labels
    #[arg(long, value_name = "OUT")]
    overlay: Option<PathBuf>,
    #[command(flatten)]
    read: ReadOptions,
}

#[derive(Serialize)]
struct Object {
    frame: usize,
    label: usize,
    area: i64,
    x: i64,
    y: i64,
    width: i64,
    height: i64,
    centroid_x: f64,
    centroid_y: f64,
}

pub(crate) fn run(arguments: &Arguments, options: &engine::Options) -> Result<()> {
    let Arguments { input, output, overlay, .. } = arguments;
    let is_same =
        |a: &Path, b: &Path| !files::is_standard_stream(a) && files::real(a) == files::real(b);
    for path in overlay.iter().chain([output]) {
        ensure!(!is_same(path, input), "{} is an input, and would be overwritten", path.display());
    }
    ensure!(
        overlay.as_ref().is_none_or(|own| !is_same(own, output)),
        "the table and the overlay need files of their own"
    );
    let (reading, engine) = (arguments.read.settle(None)?, Engine::new(options, 1)?);
    let open = |path: &PathBuf| {
        Output::named(
            path,
            files::format_of(path)?,
            &WriteOptions::default(),
            reading.first_frame(),
            [input],
        )
    };
    let (table, overlay) = (OutputFile::new(output)?, overlay.as_ref().map(open).transpose()?);

    let (name, mut objects) = (|| files::name_of(input, "standard input"), Vec::new());
    let draws = overlay.is_some();
    let mut measure = |index, frame: Frame| {
        let labels = arguments.label(&frame.into_measurable()?, &engine)?;
        let own = objects_of(index, &labels, &engine)?;
        let picture = draws.then(|| draw(&labels, &own)).transpose();
        objects.extend(own);
        picture
    };
    let frames = (reading.first_frame()..).zip(reading.frames(input).with_context(name)?);
    let mut pictures = frames.filter_map(|(index, frame)| {
        frame.and_then(|own| measure(index, own)).with_context(name).transpose()
    });
    let drawn = match overlay {
        Some(overlay) => overlay.write(pictures)?,
        None => pictures.try_for_each(|own| own.map(drop)).map(|()| None)?,
    };
    table.commit_bytes(text_of(&objects, arguments.json)?)?;
    drawn.map_or(Ok(()), OutputFile::commit)
}

impl Arguments {
    /// The labels, and as a second plane the last of them.
    fn label(&self, frame: &Frame, engine: &Engine<'_>) -> Result<Frame> {
        ensure!(frame.desc.batch == 1, "it has {} planes, where a mask has one", frame.desc.batch);
        let (mut chain, connectivity) = (Chain::new(&frame.shape()), self.touching.get());
        chain.fill_padding()?;
        chain.make_mask()?;
        if self.min_area > 1 {
            chain.push(Workload::new(RemoveSmall::below(self.min_area, connectivity), 2.0))?;
        }
        chain.push(Workload::new(Label::new(connectivity).in_raster_order(), 2.0))?;
        engine.run(chain.finish()?.0, frame, &mut None)
    }
}

fn objects_of(frame: usize, labels: &Frame, engine: &Engine<'_>) -> Result<Vec<Object>> {
    let last = cast_slice::<_, i32>(labels.chroma[0].values.bytes())[0] as usize;
    let labels = Frame::new(labels.desc, labels.values.clone(), labels.origin);
    // So that another frame's count seldom costs another plan.
    let table = engine.run(
        Workload::new(MeasureLabels::up_to(last.next_power_of_two()), 1.0),
        &labels,
        &mut None,
    )?;
    let rows = cast_slice::<_, i64>(table.values.bytes()).as_chunks().0;
    let object = |label: usize| {
        let [area, x, right, sum_x, y, bottom, sum_y] = rows[label];
        let [centroid_x, centroid_y] = [sum_x, sum_y].map(|sum| sum as f64 / area as f64);
        Object {
            frame,
            label,
            area,
            x,
            y,
            width: right + 1 - x,
            height: bottom + 1 - y,
            centroid_x,
            centroid_y,
        }
    };
    Ok((1..=last).map(object).collect())
}

fn text_of(objects: &[Object], is_json: bool) -> Result<String> {
    let mut text = String::from(if is_json {
        ""
    } else {
        "frame,label,area,x,y,width,height,centroid_x,centroid_y\n"
    });
    for own @ Object { frame, label, area, x, y, width, height, centroid_x, centroid_y } in objects
    {
        match is_json {
            true => writeln!(text, "{}", serde_json::to_string(own)?)?,
            false => writeln!(
                text,
                "{frame},{label},{area},{x},{y},{width},{height},{centroid_x},{centroid_y}"
            )?,
        }
    }
    Ok(text)
}

fn draw(labels: &Frame, objects: &[Object]) -> Result<Frame> {
    let ink_of = |label: usize| if label == 0 { [0; 3] } else { INKS[label % INKS.len()] };
    let mut values: Vec<_> = cast_slice::<_, i32>(labels.values.bytes())
        .iter()
        .flat_map(|&label| ink_of(label as usize))
        .collect();
    let (mut canvas, font) =
        (Canvas::new(&mut values, labels.desc.width, 3)?, Font::new(FONT_SIZE)?.bold());
    for own in objects {
        let [x, y, width, height] =
            [own.x, own.y, own.width, own.height].map(|figure| figure as i32);
        canvas
            .pen(&ink_of(own.label), Style::default())?
            .rectangle([x - 1, y - 1], [x + width, y + height]);
        // A speck would be hidden by its number.
        if width.min(height) >= FONT_SIZE as i32 {
            canvas.pen(&[u8::MAX; 3], Style::default())?.text(
                &own.label.to_string(),
                [x + 1, y + FONT_SIZE as i32 - 2],
                font,
            );
        }
    }
    let origin = Origin { kind: FileKind::Picture, ..labels.origin };
    Ok(Frame::new(labels.desc.with_channels(3).with_depth(Depth::U8), Values::U8(values), origin))
}
