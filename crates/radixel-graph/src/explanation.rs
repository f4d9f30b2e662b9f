//! Saying what a compiled graph does.

use std::fmt::{self, Write};

use radixel_plan::Desc;

use crate::{Flat, Node};

/// The launches and transfers of a graph, what is fused into each, and the bytes that they move.
///
/// It prints as text, whose wording may change. Bytes are those of whole images, read plus written.
#[derive(Clone, Debug)]
pub struct Explanation {
    images: Vec<Desc>,
    inputs: Vec<usize>,
    outputs: Vec<usize>,
    entries: Vec<Entry>,
}

#[derive(Clone, Debug)]
struct Entry {
    action: Action,
    nodes: Vec<String>,
    reads: Vec<usize>,
    writes: Vec<usize>,
    bytes: u64,
}

#[derive(Clone, Debug)]
enum Action {
    Launch(Vec<String>),
    #[cfg(feature = "native")]
    Native,
    Upload,
    Download,
}

impl Explanation {
    /// With nothing in it yet.
    #[doc(hidden)]
    pub fn of(flat: &Flat) -> Self {
        let Flat { images, inputs, outputs, .. } = flat.clone();
        Self { images, inputs, outputs, entries: Vec::new() }
    }

    /// `scratch_bytes` are those that pass between the kernels.
    pub(crate) fn launched<'a>(
        &mut self,
        nodes: impl Iterator<Item = &'a Node>,
        images: [Vec<usize>; 2],
        (kernels, scratch_bytes): (Vec<String>, usize),
    ) {
        self.push(
            Action::Launch(kernels),
            nodes.map(|node| node.name.clone()).collect(),
            images,
            scratch_bytes,
        );
    }

    #[cfg(feature = "native")]
    pub(crate) fn ran_natively(&mut self, nodes: &[&Node], images: [Vec<usize>; 2]) {
        self.push(Action::Native, nodes.iter().map(|node| node.name.clone()).collect(), images, 0);
    }

    /// Adds the transfer of an image to the device.
    #[doc(hidden)]
    pub fn uploaded(&mut self, image: usize) {
        self.push(Action::Upload, Vec::new(), [vec![image], Vec::new()], 0);
    }

    /// Adds the transfer of an image to the host.
    #[doc(hidden)]
    pub fn downloaded(&mut self, image: usize) {
        self.push(Action::Download, Vec::new(), [vec![image], Vec::new()], 0);
    }

    fn push(
        &mut self,
        action: Action,
        nodes: Vec<String>,
        [reads, writes]: [Vec<usize>; 2],
        more: usize,
    ) {
        let bytes =
            reads.iter().chain(&writes).map(|&image| self.images[image].bytes()).chain([more]);
        let bytes = bytes.fold(0, |sum: u64, bytes| sum.saturating_add(bytes as u64));
        self.entries.push(Entry { action, nodes, reads, writes, bytes });
    }

    /// How many kernels a run launches.
    pub fn launches(&self) -> usize {
        let count = |entry: &Entry| {
            if let Action::Launch(kernels) = &entry.action { kernels.len() } else { 0 }
        };
        self.entries.iter().map(count).sum()
    }

    /// How many images a run passes between a device and the host.
    pub fn transfers(&self) -> usize {
        self.entries.iter().filter(|entry| entry.nodes.is_empty()).count()
    }

    /// The bytes that a run reads, writes and transfers.
    pub fn bytes_moved(&self) -> u64 {
        self.entries.iter().map(|entry| entry.bytes).fold(0, u64::saturating_add)
    }

    /// The same as a graph in Graphviz's language.
    pub fn to_graphviz(&self) -> String {
        let quoted = |text: String| {
            format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n"))
        };
        let mut dot = String::from("digraph radixel {\n");
        let mut drawn = Vec::new();
        for (number, entry) in self.entries.iter().enumerate() {
            let label = format!("{}\n{}, {}", entry.title(), entry.action, Bytes(entry.bytes));
            let style = if matches!(entry.action, Action::Launch(_)) { "solid" } else { "dashed" };
            _ = writeln!(
                dot,
                "  stage{number} [shape=box, style={style}, label={}];",
                quoted(label)
            );
            for &image in entry.reads.iter().chain(&entry.writes) {
                if !drawn.contains(&image) {
                    drawn.push(image);
                    _ = writeln!(dot, "  image{image} [label={}];", quoted(self.image(image)));
                }
            }
            entry
                .reads
                .iter()
                .for_each(|image| _ = writeln!(dot, "  image{image} -> stage{number};"));
            entry
                .writes
                .iter()
                .for_each(|image| _ = writeln!(dot, "  stage{number} -> image{image};"));
        }
        dot + "}\n"
    }

    fn image(&self, image: usize) -> String {
        let position = |images: &[usize]| images.iter().position(|&own| own == image);
        let desc = self.images[image];
        match (position(&self.inputs), position(&self.outputs)) {
            (Some(index), _) => format!("input {index} ({desc})"),
            (_, Some(index)) => format!("output {index} ({desc})"),
            _ => format!("image {image} ({desc})"),
        }
    }
}

impl Entry {
    fn title(&self) -> String {
        match &self.nodes[..] {
            [] => "transfer".into(),
            [node] => node.clone(),
            nodes => format!("{} (fused)", nodes.join(" + ")),
        }
    }
}

impl fmt::Display for Action {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Launch(kernels) => write!(f, "launch {}", kernels.join(", launch ")),
            #[cfg(feature = "native")]
            Self::Native => f.write_str("native"),
            Self::Upload => f.write_str("upload"),
            Self::Download => f.write_str("download"),
        }
    }
}

struct Bytes(u64);

impl fmt::Display for Bytes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            ..10_000 => write!(f, "{} bytes", self.0),
            10_000..1_000_000 => write!(f, "{:.1} kB", self.0 as f64 / 1e3),
            _ => write!(f, "{:.1} MB", self.0 as f64 / 1e6),
        }
    }
}

impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(
            f,
            "launches: {}, transfers: {}, moved: {}",
            self.launches(),
            self.transfers(),
            Bytes(self.bytes_moved())
        )?;
        for (number, entry) in (1..).zip(&self.entries) {
            writeln!(f, "{number}. {}: {}; {}", entry.title(), entry.action, Bytes(entry.bytes))?;
            for (verb, images) in [("reads", &entry.reads), ("writes", &entry.writes)] {
                images
                    .iter()
                    .try_for_each(|&image| writeln!(f, "     {verb} {}", self.image(image)))?;
            }
        }
        Ok(())
    }
}
