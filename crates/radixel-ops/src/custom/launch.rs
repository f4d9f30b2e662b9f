//! The whole source of a user's kernel, and its arguments and grid.

use std::collections::BTreeMap;

use radixel_graph::Error;
use radixel_graph::kernel::{Bound, Kernel, PlanBuilder, ValueType, image_arguments, int4, render};
use radixel_plan::{Argument, Constant, Depth, Desc, Program, Requirements, Target};
use serde::Serialize;

use super::{Custom, CustomKernel, KernelArgument};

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

impl CustomKernel {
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
        let kernel = Kernel {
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
