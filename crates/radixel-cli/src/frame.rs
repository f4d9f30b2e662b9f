//! One image in host memory, at any depth.

use anyhow::{Result, anyhow, bail};
use radixel::{Context, Depth, Desc, Graph, View, ViewMut, f16};

use crate::channels::Channels;

#[derive(Clone)]
pub(crate) struct Frame {
    pub(crate) desc: Desc,
    pub(crate) values: Values,
    pub(crate) channels: Channels,
    pub(crate) origin: Origin,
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
}

impl Shape {
    /// With these planes, of which there is at least one.
    pub(crate) fn new(planes: &[Desc], channels: Channels, origin: Origin) -> Self {
        Self { desc: planes[0], chroma: planes[1..].to_vec(), channels, origin }
    }

    pub(crate) fn descs(&self) -> Vec<Desc> {
        [&[self.desc], &self.chroma[..]].concat()
    }

    /// Becomes an operation's outputs, of which there is at least one.
    pub(crate) fn follow(&mut self, outputs: &[Desc]) {
        (self.desc, self.chroma) = (outputs[0], outputs[1..].to_vec());
        self.channels.is_complex &= self.desc.channels == 2;
    }
}

/// What an input file said about a frame. Outputs mirror it.
#[derive(Clone, Copy)]
pub(crate) struct Origin {
    pub(crate) kind: FileKind,
    /// Whether it was an array of one axis.
    pub(crate) is_row: bool,
    /// Whether the file is a series of frames, if only of one.
    pub(crate) is_stacked: bool,
    /// Whether its channels have become planes, which are a batch.
    pub(crate) has_planes: bool,
    /// Frames in the file, as far as is known before reading them.
    pub(crate) frames: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum FileKind {
    Picture,
    /// Raw frames whose format names their channels, such as `bgra`.
    Video,
    /// Its channels are all alike.
    Array,
}

impl Origin {
    pub(crate) fn is_picture(self) -> bool {
        self.kind == FileKind::Picture
    }

    pub(crate) fn picture(frames: usize) -> Self {
        Self {
            kind: FileKind::Picture,
            is_row: false,
            is_stacked: frames > 1,
            has_planes: false,
            frames,
        }
    }
}

#[derive(Clone)]
pub(crate) enum Values {
    U8(Vec<u8>),
    I8(Vec<i8>),
    U16(Vec<u16>),
    I16(Vec<i16>),
    I32(Vec<i32>),
    I64(Vec<i64>),
    F16(Vec<f16>),
    F32(Vec<f32>),
    F64(Vec<f64>),
}

/// Evaluates an expression with a name bound to the vector inside a [`Values`], whatever its type.
macro_rules! with_values {
    ($values:expr, $name:ident => $body:expr) => {
        match $values {
            $crate::frame::Values::U8($name) => $body,
            $crate::frame::Values::I8($name) => $body,
            $crate::frame::Values::U16($name) => $body,
            $crate::frame::Values::I16($name) => $body,
            $crate::frame::Values::I32($name) => $body,
            $crate::frame::Values::I64($name) => $body,
            $crate::frame::Values::F16($name) => $body,
            $crate::frame::Values::F32($name) => $body,
            $crate::frame::Values::F64($name) => $body,
        }
    };
}
pub(crate) use with_values;

impl Values {
    pub(crate) fn zeros(desc: Desc) -> Result<Self> {
        desc.validate()?;
        let len = desc.bytes() / desc.depth.bytes();
        Ok(match desc.depth {
            Depth::U8 => Self::U8(zeros(len)?),
            Depth::I8 => Self::I8(zeros(len)?),
            Depth::U16 => Self::U16(zeros(len)?),
            Depth::I16 => Self::I16(zeros(len)?),
            Depth::I32 => Self::I32(zeros(len)?),
            Depth::I64 => Self::I64(zeros(len)?),
            Depth::F16 => Self::F16(zeros(len)?),
            Depth::F32 => Self::F32(zeros(len)?),
            Depth::F64 => Self::F64(zeros(len)?),
            depth => bail!("{depth} values are not supported"),
        })
    }

    pub(crate) fn bytes(&self) -> &[u8] {
        with_values!(self, values => bytemuck::cast_slice(values))
    }

    pub(crate) fn bytes_mut(&mut self) -> &mut [u8] {
        with_values!(self, values => bytemuck::cast_slice_mut(values))
    }
}

/// Zeros, or an error where `vec!` would abort.
pub(crate) fn zeros<T: bytemuck::Zeroable>(len: usize) -> Result<Vec<T>> {
    bytemuck::allocation::try_zeroed_vec(len)
        .map_err(|()| anyhow!("cannot allocate {} bytes", len.saturating_mul(size_of::<T>())))
}

impl Frame {
    pub(crate) fn new(desc: Desc, values: Values, origin: Origin) -> Self {
        let channels =
            if origin.is_picture() { Channels::of_picture(desc) } else { Channels::default() };
        Self { desc, values, channels, origin, chroma: Vec::new() }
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
        Shape::new(&self.descs(), self.channels, self.origin)
    }

    /// Each frame of its batch by itself.
    pub(crate) fn into_singles(self) -> Vec<Result<Self>> {
        if self.desc.batch == 1 {
            return vec![Ok(self)];
        }
        let single = |bytes: &[u8]| {
            let mut frame = Self::zeros(self.desc.with_batch(1), self.origin)?;
            frame.values.bytes_mut().copy_from_slice(bytes);
            Ok(Self { channels: self.channels, ..frame })
        };
        self.values.bytes().chunks(self.desc.with_batch(1).bytes()).map(single).collect()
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
