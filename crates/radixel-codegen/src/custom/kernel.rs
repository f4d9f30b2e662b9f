//! A user's OpenCL kernel, and its launch.

use std::collections::BTreeMap;
use std::path::Path;
use std::{fmt, fs, io};

use radixel_plan::{Argument, Constant, Depth, Desc, Element, Program, Requirements, Target};
use serde::Serialize;

use super::Custom;
use crate::Error;
use crate::plan_builder::{self, Bound, PlanBuilder, image_arguments, int4};
use crate::render::{ValueType, render};

/// OpenCL C for a [`Custom`] operation, and how to launch it.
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
/// # use radixel_codegen::{Kernel, KernelArgument::{Input, Output, OutputSize}};
/// let source = "__kernel void invert(INPUT(src), OUTPUT(dst), int4 size) {
///     const int x = get_global_id(0), y = get_global_id(1);
///     if (x < size.x && y < size.y)
///         ROW(uchar, dst, y)[x] = WHITE - ROW(const uchar, src, y)[x];
/// }";
/// let invert = Kernel::new(source, "invert").define("WHITE", 255).arguments([Input(0), Output(0), OutputSize(0)]);
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[must_use]
pub struct Kernel {
    source: String,
    entry: String,
    is_template: bool,
    defines: Vec<(String, String)>,
    arguments: Option<Vec<KernelArgument>>,
    block: [usize; 2],
    group: Option<[usize; 2]>,
}

/// What one of a [`Kernel`]'s parameters is given. Each is checked against the parameter's type.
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

#[derive(Serialize)]
struct Image {
    width: usize,
    height: usize,
    channels: usize,
    batch: usize,
    depth: Depth,
    r#type: &'static str,
}

#[derive(Serialize)]
struct TemplateContext<'a> {
    inputs: &'a [Image],
    outputs: &'a [Image],
    defines: BTreeMap<&'a str, serde_json::Value>,
}

#[derive(Serialize)]
struct Context {
    name: String,
    fp64: bool,
    defines: Vec<(String, String)>,
    source: String,
}

impl Kernel {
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

    pub(super) fn launch(
        &self,
        custom: &Custom,
        builder: &mut PlanBuilder,
        target: &Target,
    ) -> Result<(), Error> {
        let items = target.max_group_size.min(256);
        let group = self.group.unwrap_or([items.min(32), items / items.min(32)]);
        if group.contains(&0) || self.block.contains(&0) || group.iter().any(|&side| side > 1 << 15)
        {
            return Err(custom.failure(
                "a work-item needs pixels, and a group from 1 to 32768 work-items each way",
            ));
        }
        let (inputs, outputs) = (builder.inputs.clone(), builder.outputs.clone());
        let usual = || {
            let images = (0..inputs.len())
                .map(KernelArgument::Input)
                .chain((0..outputs.len()).map(KernelArgument::Output));
            images.chain([KernelArgument::OutputSize(0)]).collect()
        };
        let image = |images: &[Bound], role, index: usize| {
            images.get(index).copied().ok_or_else(|| {
                custom.failure(format!(
                    "an argument is {role} {index}, but there are only {}",
                    images.len()
                ))
            })
        };
        let size = |Bound { desc, .. }| int4([desc.width, desc.height, desc.channels, desc.batch]);
        let mut arguments = Vec::new();
        for argument in self.arguments.clone().unwrap_or_else(usual) {
            match argument {
                KernelArgument::Input(index) => {
                    arguments.extend(image_arguments(image(&inputs, "input", index)?.slot))
                }
                KernelArgument::Output(index) => {
                    arguments.extend(image_arguments(image(&outputs, "output", index)?.slot))
                }
                KernelArgument::InputSize(index) => {
                    arguments.push(size(image(&inputs, "input", index)?))
                }
                KernelArgument::OutputSize(index) => {
                    arguments.push(size(image(&outputs, "output", index)?))
                }
                KernelArgument::Int(value) => {
                    arguments.push(Argument::Constant(Constant::I32(value)))
                }
                KernelArgument::Float { bits } => {
                    arguments.push(Argument::Constant(Constant::F32(f32::from_bits(bits))))
                }
                KernelArgument::Table { bytes } if bytes.is_empty() => {
                    return Err(custom.failure("a table is empty"));
                }
                KernelArgument::Table { bytes } => arguments.push(builder.table(bytes)),
            }
        }
        if let Some(index) =
            outputs.iter().position(|output| !arguments.contains(&Argument::Buffer(output.slot)))
        {
            return Err(custom.failure(format!("no argument is output {index}")));
        }

        let fp64 = inputs.iter().chain(&outputs).any(|image| image.desc.depth == Depth::F64);
        let Desc { width, height, batch, .. } = outputs[0].desc;
        let kernel = plan_builder::Kernel {
            program: Program {
                name: custom.file_name().trim_end_matches(".cl").into(),
                source: self.whole_source(custom, [&inputs, &outputs], fp64)?,
                options: format!("-cl-std=CL1.2 {}", Program::CHECKS_ARGUMENTS),
            },
            name: self.entry.clone(),
            requirements: Requirements {
                group_size: group[0] * group[1],
                fp64,
                ..Requirements::default()
            },
            groups: [
                width.div_ceil(self.block[0]).div_ceil(group[0]),
                height.div_ceil(self.block[1]).div_ceil(group[1]),
                batch,
            ],
            group_size: [group[0], group[1], 1],
            trailing: Vec::new(),
        };
        builder.launch(kernel, arguments);
        Ok(())
    }

    fn whole_source(
        &self,
        custom: &Custom,
        images: [&[Bound]; 2],
        fp64: bool,
    ) -> Result<String, Error> {
        let described =
            |&Bound { desc: Desc { width, height, channels, batch, depth, .. }, .. }: &Bound| {
                let r#type =
                    if depth == Depth::F16 { "half" } else { ValueType::of(depth).storage };
                Image { width, height, channels, batch, depth, r#type }
            };
        let [inputs, outputs] =
            images.map(|images| images.iter().map(described).collect::<Vec<_>>());
        let mut defines = Vec::new();
        for (role, images) in [("INPUT", &inputs), ("OUTPUT", &outputs)] {
            for (index, image) in images.iter().enumerate() {
                defines.push((format!("{role}{index}_T"), image.r#type.into()));
                defines.push((format!("{role}{index}_CHANNELS"), image.channels.to_string()));
            }
        }
        defines.extend(
            self.defines.iter().map(|(name, value)| (name.clone(), value.replace('\n', " \\\n"))),
        );
        let mut source = self.source.clone();
        if self.is_template {
            let typed = |value: &String| {
                value.parse().unwrap_or_else(|_| serde_json::Value::from(value.as_str()))
            };
            let own =
                self.defines.iter().map(|(name, value)| (name.as_str(), typed(value))).collect();
            let context = tera::Context::from_serialize(&TemplateContext {
                inputs: &inputs,
                outputs: &outputs,
                defines: own,
            });
            let rendered = context.and_then(|context| {
                tera::Tera::default().render_str(&self.source, &context, false)
            });
            source =
                rendered.map_err(|error| custom.failure(format!("its template fails: {error}")))?;
        }
        render(
            "custom/kernel.cl",
            &Context { name: custom.file_name(), fp64, defines, source },
            &[],
        )
    }
}
