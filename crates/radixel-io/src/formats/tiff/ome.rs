//! OME-XML, as far as it gives one image's axes and spacing.

use std::collections::HashMap;
use std::fmt::Write;

use quick_xml::XmlVersion;
use quick_xml::escape::escape;
use quick_xml::events::Event;
use radixel_plan::{Depth, Desc};

use super::series::Series;
use crate::metadata::metres_in;
use crate::{Convention, Header, Quantity, Resolution, Stack};

type Attributes = HashMap<String, String>;

const MICROMETRE: &str = "\u{b5}m";

pub(super) fn parse(description: &str, samples_per_pixel: usize) -> Option<Series> {
    description.trim_end().ends_with("OME>").then_some(())?;
    let mut elements = elements_of(description)?;
    let mut take = |name: &str| elements.remove(name).unwrap_or_default();
    let (images, channels, planes) = (take("Pixels"), take("Channel"), take("TiffData"));
    let [pixels] = &images[..] else {
        let unread = vec!["the axes and sizes of several OME images"];
        return (images.len() > 1).then(|| Series { unread, ..Series::default() });
    };
    let text = |key: &str| pixels.get(key).map(String::as_str);
    let quantity =
        |key: &str, usual| Quantity::parse(text(key), text(&format!("{key}Unit")).unwrap_or(usual));
    let len_of = |axis: char| {
        let len: usize = text(&format!("Size{axis}"))?.parse().ok()?;
        // The three samples of RGB count as channels, but share a page.
        Some((axis, if axis == 'C' { len / samples_per_pixel } else { len }))
    };
    let order = text("DimensionOrder")?.chars().rev().filter(|axis| "TZC".contains(*axis));
    let mut stack = Stack {
        convention: Convention::Ome,
        axes: order.filter_map(len_of).filter(|&(_, len)| len > 1).collect(),
        slice_spacing: quantity("PhysicalSizeZ", MICROMETRE),
        interval: quantity("TimeIncrement", "s"),
        ..Stack::default()
    };
    if channels.len() == stack.len_of('C')
        && channels.iter().any(|channel| channel.contains_key("Name"))
    {
        stack.channel_names = channels
            .iter()
            .map(|channel| channel.get("Name").cloned().unwrap_or_default())
            .collect();
    }
    // Each run of pages says where it belongs, and that need not follow the order.
    let is_in_place = |run: &Attributes| {
        let number =
            |key: &str| run.get(key).and_then(|value| value.parse().ok()).unwrap_or(0_usize);
        let step = |index: usize, &(axis, len): &(char, usize)| {
            index.saturating_mul(len).saturating_add(number(&format!("First{axis}")))
        };
        stack.axes.iter().fold(0, step) == number("IFD")
    };
    let mut unread = Vec::new();
    if stack.interval.is_none() && stack.len_of('T') > 1 && description.contains(" DeltaT=") {
        unread.push("the times of single OME planes");
    }
    if !planes.iter().all(is_in_place) {
        stack.forget_axes();
        unread.push("the axes of an OME stack that is out of order, or in several files,");
    }
    let resolution = quantity("PhysicalSizeX", MICROMETRE).and_then(|width| {
        let height = quantity("PhysicalSizeY", MICROMETRE).unwrap_or(width.clone());
        let factor = metres_in(&height.unit)
            .zip(metres_in(&width.unit))
            .map_or(1.0, |(own, wanted)| own / wanted);
        Resolution::new(width.value.recip(), (height.value * factor).recip(), Some(&width.unit))
    });
    Some(Series { stack, resolution, unread, ..Series::default() })
}

/// The attributes of each element that matters, by its name.
fn elements_of(xml: &str) -> Option<HashMap<String, Vec<Attributes>>> {
    let (mut reader, mut elements) =
        (quick_xml::Reader::from_str(xml), HashMap::<_, Vec<_>>::new());
    loop {
        let element = match reader.read_event().ok()? {
            Event::Start(element) | Event::Empty(element) => element,
            Event::Eof => return Some(elements),
            _ => continue,
        };
        let name = element.local_name().as_ref().to_owned();
        if ["Pixels", "Channel", "TiffData"].contains(&name.as_str()) {
            let attributes = element.attributes().flatten().filter_map(|attribute| {
                let value = attribute.normalized_value(XmlVersion::Implicit1_0).ok()?;
                Some((attribute.key.local_name().as_ref().to_owned(), value.into_owned()))
            });
            elements.entry(name).or_default().push(attributes.collect());
        }
    }
}

/// `None` for a depth that OME has no name for.
pub(super) fn describe(stack: &Stack, first: &Header) -> Option<String> {
    let Desc { width, height, channels: samples, depth, .. } = first.desc;
    let kind = match depth {
        Depth::U8 => "uint8",
        Depth::I8 => "int8",
        Depth::U16 => "uint16",
        Depth::I16 => "int16",
        Depth::I32 => "int32",
        Depth::F32 => "float",
        Depth::F64 => "double",
        _ => return None,
    };
    let mut order: String = stack.axes.iter().rev().map(|(axis, _)| axis).collect();
    order += &"CZT".replace(|axis| order.contains(axis), "");
    let [times, slices, channels] = ['T', 'Z', 'C'].map(|axis| stack.len_of(axis));
    let mut pixels = format!(
        r#"DimensionOrder="XY{order}" Type="{kind}" SizeX="{width}" SizeY="{height}" SizeZ="{slices}" SizeC="{}" SizeT="{times}" Interleaved="{}""#,
        channels * samples,
        samples > 1
    );
    let pixel_size = |density: fn(&Resolution) -> f64| {
        let resolution = first.metadata.resolution.as_ref()?;
        // This undoes the rounding of two reciprocals.
        let value = format!("{:.12e}", density(resolution).recip());
        Quantity::parse(Some(&value), resolution.unit.as_deref()?)
    };
    let quantities = [
        ("PhysicalSizeX", pixel_size(|resolution| resolution.x)),
        ("PhysicalSizeY", pixel_size(|resolution| resolution.y)),
        ("PhysicalSizeZ", stack.slice_spacing.clone()),
        ("TimeIncrement", stack.interval.clone()),
    ];
    for (key, quantity) in quantities {
        if let Some(Quantity { value, unit }) = quantity {
            let unit = if unit == "inch" { "in" } else { &unit };
            write!(pixels, r#" {key}="{value}" {key}Unit="{}""#, escape(unit)).ok()?;
        }
    }
    let channel = |index: usize| {
        let name = stack
            .channel_names
            .get(index)
            .map(|name| format!(r#" Name="{}""#, escape(name.as_str())));
        format!(
            r#"<Channel ID="Channel:0:{index}" SamplesPerPixel="{samples}"{}/>"#,
            name.unwrap_or_default()
        )
    };
    Some(format!(
        concat!(
            r#"<?xml version="1.0" encoding="UTF-8"?><OME xmlns="http://www.openmicroscopy.org/Schemas/OME/2016-06">"#,
            r#"<Image ID="Image:0"><Pixels ID="Pixels:0" {}>{}<TiffData IFD="0" PlaneCount="{}"/></Pixels></Image></OME>"#
        ),
        pixels,
        (0..channels).map(channel).collect::<String>(),
        stack.frame_count()
    ))
}
