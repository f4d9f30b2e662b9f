//! One image in host memory, and what the stages know of it.

use anyhow::Result;
use radixel::{Context, Desc, Graph, View, ViewMut};
use radixel_io::{ArrayAxes, Format, Header, Metadata, Values, with_values};

use crate::channels::{Alpha, Channels};

#[derive(Clone)]
pub(crate) struct Frame {
    pub(crate) desc: Desc,
    pub(crate) values: Values,
    pub(crate) channels: Channels,
    pub(crate) origin: Origin,
    pub(crate) metadata: Metadata,
    /// The planes after the first, of a 4:2:0 frame whose odd size does not let them stack.
    pub(crate) chroma: Vec<Frame>,
}

/// A frame without its values, as it passes along a pipeline.
#[derive(Clone)]
pub(crate) struct Shape {
    pub(crate) desc: Desc,
    chroma: Vec<Desc>,
    pub(crate) channels: Channels,
    pub(crate) origin: Origin,
    pub(crate) metadata: Metadata,
}

impl Shape {
    /// With these planes, of which there is at least one.
    pub(crate) fn new(planes: &[Desc], channels: Channels, origin: Origin) -> Self {
        Self {
            desc: planes[0],
            chroma: planes[1..].to_vec(),
            channels,
            origin,
            metadata: Metadata::default(),
        }
    }

    pub(crate) fn descs(&self) -> Vec<Desc> {
        [&[self.desc], &self.chroma[..]].concat()
    }

    /// The channels but alpha.
    pub(crate) fn colours(&self) -> usize {
        self.desc.channels - usize::from(self.channels.alpha != Alpha::None)
    }

    /// What figures call each channel: by its colour where that is known, and otherwise by its number.
    pub(crate) fn channel_names(&self) -> Vec<String> {
        let (own, colours) = (self.channels, self.colours());
        let names: &[&str] = match colours {
            1 if own.is_light() => &["gray"],
            3 if own.is_light() && own.is_blue_first() => &["blue", "green", "red"],
            3 if own.is_light() => &["red", "green", "blue"],
            _ if own.is_complex => &["real", "imaginary"],
            _ => &[],
        };
        let name = |channel: usize| match names.get(channel) {
            _ if channel >= colours => "alpha".into(),
            Some(&name) => name.into(),
            None => format!("{channel}"),
        };
        (0..self.desc.channels).map(name).collect()
    }

    /// Becomes an operation's outputs, of which there is at least one.
    pub(crate) fn follow(&mut self, outputs: &[Desc]) {
        (self.desc, self.chroma) = (outputs[0], outputs[1..].to_vec());
        self.channels.is_complex &= self.desc.channels == 2;
    }

    /// For when a pixel has come to cover `1 / factors` of its width and height, with the two exchanged or not.
    pub(crate) fn resample(&mut self, factors: [f64; 2], is_transposed: bool) {
        if let Some(resolution) = &mut self.metadata.resolution {
            let [x, y] = [resolution.x * factors[0], resolution.y * factors[1]];
            (resolution.x, resolution.y) = if is_transposed { (y, x) } else { (x, y) };
        }
        self.move_rows();
    }

    /// For when the fields of interlaced video may have changed places, or been mixed.
    pub(crate) fn move_rows(&mut self) {
        if let Some(video) = &mut self.metadata.video {
            video.interlacing = video.interlacing.and(Some('?'));
        }
    }

    /// For when its values are no longer levels of light.
    pub(crate) fn forget_levels(&mut self) {
        (self.channels.maximum, self.channels.white_is_zero) = (None, false);
        self.metadata.color_profile = None;
    }

    /// For when its rows and columns have become frequencies, or have stopped being them.
    pub(crate) fn change_domain(&mut self) {
        self.forget_levels();
        self.metadata.resolution = None;
    }
}

/// What an input file said about a frame. Outputs mirror it.
#[derive(Clone, Copy)]
pub(crate) struct Origin {
    pub(crate) kind: FileKind,
    pub(crate) axes: ArrayAxes,
    /// Frames in the file, as far as is known before reading them.
    pub(crate) frames: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum FileKind {
    Picture,
    /// Y4M, or raw frames whose format names their channels, such as `bgra`.
    Video,
    /// Its channels are all alike.
    Array,
}

impl Origin {
    pub(crate) fn is_picture(self) -> bool {
        self.kind == FileKind::Picture
    }

    /// Of an only frame.
    pub(crate) fn of(kind: FileKind) -> Self {
        Self { kind, axes: ArrayAxes::default(), frames: 1 }
    }
}

impl FileKind {
    pub(crate) fn of(format: Format) -> Self {
        match format {
            Format::Y4m => Self::Video,
            _ if format.is_picture() => Self::Picture,
            _ => Self::Array,
        }
    }
}

impl Frame {
    pub(crate) fn new(desc: Desc, values: Values, origin: Origin) -> Self {
        let channels =
            if origin.is_picture() { Channels::of_picture(desc) } else { Channels::default() };
        Self { desc, values, channels, origin, metadata: Metadata::default(), chroma: Vec::new() }
    }

    pub(crate) fn zeros(desc: Desc, origin: Origin) -> Result<Self> {
        Ok(Self::new(desc, Values::zeros(desc)?, origin))
    }

    /// A frame with a plane for each of `descs`, of which there is at least one.
    pub(crate) fn of_planes(descs: &[Desc], origin: Origin) -> Result<Self> {
        let chroma = descs[1..].iter().map(|&desc| Self::zeros(desc, origin));
        Ok(Self { chroma: chroma.collect::<Result<_>>()?, ..Self::zeros(descs[0], origin)? })
    }

    pub(crate) fn planes(&self) -> impl Iterator<Item = (Desc, &Values)> {
        [self].into_iter().chain(&self.chroma).map(|plane| (plane.desc, &plane.values))
    }

    pub(crate) fn planes_mut(&mut self) -> impl Iterator<Item = (Desc, &mut Values)> {
        let chroma = self.chroma.iter_mut().map(|plane| (plane.desc, &mut plane.values));
        [(self.desc, &mut self.values)].into_iter().chain(chroma)
    }

    pub(crate) fn descs(&self) -> Vec<Desc> {
        self.planes().map(|(desc, _)| desc).collect()
    }

    pub(crate) fn shape(&self) -> Shape {
        Shape {
            metadata: self.metadata.clone(),
            ..Shape::new(&self.descs(), self.channels, self.origin)
        }
    }

    /// With what `shape` knows, but its own size and depth.
    pub(crate) fn described_by(self, Shape { channels, origin, metadata, .. }: Shape) -> Self {
        Self { channels, origin, metadata, ..self }
    }

    /// One of so many `frames` of its file.
    pub(crate) fn from_file(frame: radixel_io::Frame, kind: FileKind, frames: usize) -> Self {
        let Header { desc, chroma, channels, metadata, axes, .. } = frame.header;
        let origin = Origin { kind, axes, frames };
        let chroma = chroma
            .into_iter()
            .zip(frame.chroma)
            .map(|(desc, values)| Self::new(desc, values, origin));
        let channels = Channels::from_file(channels, desc.depth);
        Self { desc, values: frame.values, channels, origin, metadata, chroma: chroma.collect() }
    }

    /// As a file of that format is to have it.
    pub(crate) fn into_file(self, format: Format) -> Result<radixel_io::Frame> {
        let frame = if format.is_picture() { self.into_picture()? } else { self };
        let mut header = Header::new(
            frame.desc,
            frame.channels.to_file(frame.desc, frame.origin.is_picture(), format),
        );
        let (chroma_descs, chroma) =
            frame.chroma.into_iter().map(|plane| (plane.desc, plane.values)).unzip();
        (header.chroma, header.metadata, header.axes) =
            (chroma_descs, frame.metadata, frame.origin.axes);
        if !frame.channels.is_light() {
            header.metadata.color_profile = None;
        }
        Ok(radixel_io::Frame { header, values: frame.values, chroma })
    }

    /// Changes how a picture's values are stored.
    pub(crate) fn change(&mut self, change: impl FnOnce(&mut radixel_io::Frame)) {
        let header = Header::new(
            self.desc,
            self.channels.to_file(self.desc, self.origin.is_picture(), Format::Tiff),
        );
        let values = std::mem::replace(&mut self.values, Values::U8(Vec::new()));
        let mut frame = radixel_io::Frame { header, values, chroma: Vec::new() };
        change(&mut frame);
        (self.values, self.channels) =
            (frame.values, Channels::from_file(frame.header.channels, self.desc.depth));
    }

    pub(crate) fn views(&self) -> Result<Vec<View<'_>>> {
        let views = self
            .planes()
            .map(|(desc, values)| with_values!(values, values => View::packed(values, desc)));
        Ok(views.collect::<Result<_, _>>()?)
    }

    pub(crate) fn views_mut(&mut self) -> Result<Vec<ViewMut<'_>>> {
        let views = self
            .planes_mut()
            .map(|(desc, values)| with_values!(values, values => ViewMut::packed(values, desc)));
        Ok(views.collect::<Result<_, _>>()?)
    }

    /// A small step before or after a command's own, which is done natively. Its channels mean
    /// what those of such a file would.
    pub(crate) fn apply(&self, operation: impl Into<Graph>) -> Result<Self> {
        let compiled = Context::native().compile(operation, self.descs())?;
        let mut result = Self::of_planes(compiled.outputs(), self.origin)?;
        compiled.run(self.views()?, result.views_mut()?)?;
        Ok(result)
    }
}
