//! A user's OpenCL kernel, as they describe it.

use std::path::Path;
use std::{fmt, fs, io};

use radixel_plan::Element;

/// OpenCL C for a [`Custom`](super::Custom) operation, and how to launch it.
///
/// There is a work-item for each pixel of the first output, with frames along the third dimension.
/// The grid is rounded up to whole groups, so the kernel must test its coordinates. It is given:
///
/// | macro | is |
/// |---|---|
/// | `INPUT(name)`, `OUTPUT(name)` | the parameters of an image |
/// | `ROW(type, name, y)` | a pointer to row `y` of the work-item's frame |
/// | `INPUT0_T`, `INPUT0_CHANNELS`, `OUTPUT0_T`, … | each image's type of value and channels |
///
/// ```
/// # use radixel::{CustomKernel, KernelArgument::{Input, Output, OutputSize}};
/// let source = "__kernel void invert(INPUT(src), OUTPUT(dst), int4 size) {
///     const int x = get_global_id(0), y = get_global_id(1);
///     if (x < size.x && y < size.y)
///         ROW(uchar, dst, y)[x] = WHITE - ROW(const uchar, src, y)[x];
/// }";
/// let invert = CustomKernel::new(source, "invert").define("WHITE", 255).arguments([Input(0), Output(0), OutputSize(0)]);
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[must_use]
pub struct CustomKernel {
    pub(super) source: String,
    pub(super) entry: String,
    pub(super) is_template: bool,
    pub(super) defines: Vec<(String, String)>,
    pub(super) arguments: Option<Vec<KernelArgument>>,
    pub(super) block: [usize; 2],
    pub(super) group: Option<[usize; 2]>,
}

/// What one of a [`CustomKernel`]'s parameters is given. Each is checked against the parameter's type.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum KernelArgument {
    /// That input, for `INPUT(name)`. Values that change between runs come this way too.
    Input(usize),
    /// That output, for `OUTPUT(name)`.
    Output(usize),
    /// An `int4` of that input's width, height, channels and frames.
    InputSize(usize),
    /// The same of an output.
    OutputSize(usize),
    /// An `int`.
    Int(i32),
    /// A `float`, from [`KernelArgument::float`].
    #[non_exhaustive]
    Float {
        #[doc(hidden)]
        bits: u32,
    },
    /// A `__global const` pointer, from [`KernelArgument::table`].
    #[non_exhaustive]
    Table {
        #[doc(hidden)]
        bytes: Vec<u8>,
    },
}

impl KernelArgument {
    /// A `float`.
    pub fn float(value: f32) -> Self {
        Self::Float { bits: value.to_bits() }
    }

    /// Constant values, which are uploaded once.
    pub fn table<T: Element>(values: &[T]) -> Self {
        Self::Table { bytes: bytemuck::cast_slice(values).to_vec() }
    }
}

impl CustomKernel {
    /// The kernel named `entry` in `source`.
    pub fn new(source: impl Into<String>, entry: impl Into<String>) -> Self {
        let (source, entry) = (source.into(), entry.into());
        Self {
            source,
            entry,
            is_template: false,
            defines: Vec::new(),
            arguments: None,
            block: [1; 2],
            group: None,
        }
    }

    /// The same from a file, which is read now and never again.
    pub fn from_file(path: impl AsRef<Path>, entry: impl Into<String>) -> io::Result<Self> {
        let named = |error: io::Error| {
            io::Error::new(error.kind(), format!("{}: {error}", path.as_ref().display()))
        };
        Ok(Self::new(
            fs::read_to_string(&path).map_err(named)?.trim_start_matches('\u{feff}'),
            entry,
        ))
    }

    /// Takes the source for a [Tera](https://keats.github.io/tera/) template. It sees `defines`, and
    /// `inputs` and `outputs`, each with a `width`, `height`, `channels`, `batch`, `depth` and `type`.
    pub fn template(self) -> Self {
        Self { is_template: true, ..self }
    }

    /// Defines a macro before the source.
    pub fn define(mut self, name: impl Into<String>, value: impl fmt::Display) -> Self {
        let name = name.into();
        self.defines.retain(|(known, _)| *known != name);
        self.defines.push((name, value.to_string()));
        self
    }

    /// The arguments, in order. The default is every input, every output, and the first output's size.
    pub fn arguments(self, arguments: impl IntoIterator<Item = KernelArgument>) -> Self {
        Self { arguments: Some(arguments.into_iter().collect()), ..self }
    }

    /// Gives each work-item that many pixels across and down, in place of one.
    pub fn pixels_per_item(self, across: usize, down: usize) -> Self {
        Self { block: [across, down], ..self }
    }

    /// The work-items in a group. The default is 32 by 8, or as much of that as the device allows.
    pub fn group_size(self, across: usize, down: usize) -> Self {
        Self { group: Some([across, down]), ..self }
    }
}
