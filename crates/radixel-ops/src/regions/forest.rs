//! Union-find over a mask's segments, which `regions/forest.cl` describes.

use radixel_graph::kernel::{FusionPoints, KernelSpec, Lowering, arguments_of, int4};
use radixel_graph::{Error, Operation, Tolerance, TrialInput};
use radixel_plan::{Depth, Desc};
use serde_json::json;

use super::Connectivity;
use crate::mask;

const GROUP_SIZE: usize = 256;
pub(super) const WORD_PIXELS: usize = 32;
const MAX_PIXELS: usize = 1 << 30;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Purpose {
    Labels {
        by_blocks: bool,
    },
    /// Of values up to 2, it keeps the regions that hold a 2. They have eight neighbours.
    Hysteresis,
    RemovesSmall {
        least_area: i32,
    },
    /// The regions are of zeros, and those at the image's edge stay.
    FillsHoles,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Forest {
    pub(crate) purpose: Purpose,
    pub(crate) connectivity: Connectivity,
}

impl Forest {
    pub(super) fn title(self) -> &'static str {
        match self.purpose {
            Purpose::Labels { .. } => "components",
            Purpose::Hysteresis => "hysteresis",
            Purpose::RemovesSmall { .. } => "remove_small",
            Purpose::FillsHoles => "fill_holes",
        }
    }

    /// The rows that share their nodes.
    pub(super) fn strip(self) -> usize {
        1 + usize::from(self.purpose == Purpose::Labels { by_blocks: true })
    }
}

// SAFETY: `outputs` bounds the nodes. Only planted ones are read, a parent is one of those, and parents change by atomics.
unsafe impl Operation for Forest {
    fn name(&self) -> &str {
        self.title()
    }

    fn outputs(&self, inputs: &[Desc]) -> Result<Vec<Desc>, Error> {
        let image = mask::alone(self.title(), inputs)?;
        if image.width.next_multiple_of(WORD_PIXELS).saturating_mul(image.height) > MAX_PIXELS {
            let needs =
                format!("at most {MAX_PIXELS} pixels, in rows of a multiple of {WORD_PIXELS}");
            return Err(Error::Input { operation: self.title(), got: image, needs });
        }
        let labels = image.with_depth(Depth::I32);
        Ok(match self.purpose {
            Purpose::Labels { .. } => vec![labels, labels.with_size(1, 1)],
            _ => vec![image],
        })
    }

    fn fusion_points(&self, _inputs: &[Desc]) -> Result<FusionPoints, Error> {
        // Canny's ridges read a window, which suits a work-item with one pixel and not one with a word of them.
        Ok(FusionPoints { loads: (self.purpose != Purpose::Hysteresis).into(), stores: false })
    }

    fn launch(&self, inputs: &[Desc], lowering: Lowering<'_>) -> Result<(), Error> {
        if self.purpose == Purpose::Hysteresis {
            return super::hysteresis::launch(inputs[0], lowering);
        }
        let Lowering { builder, target, .. } = lowering;
        let (image @ Desc { width, height, batch, .. }, group) =
            (inputs[0], target.group_size_up_to(GROUP_SIZE));
        let (words, columns, strips) =
            (width.div_ceil(WORD_PIXELS), width.div_ceil(2), height.div_ceil(self.strip()));
        let (source, result, groups) =
            (builder.inputs[0], builder.outputs[0], (words * strips).div_ceil(group));
        let mut list = |len, channels| {
            builder.scratch(Desc::new(len, 1, channels, Depth::I32).with_batch(batch))
        };
        let forest = [
            arguments_of([list(words * height, 1), list(columns * strips, 2)]),
            vec![int4([width, height, words, columns])],
        ]
        .concat();
        let totals = matches!(self.purpose, Purpose::Labels { .. }).then(|| list(groups, 1));
        let of_roots = match (totals, self.purpose) {
            (Some(totals), _) => arguments_of([totals]),
            (_, Purpose::RemovesSmall { least_area }) => vec![int4([least_area as usize, 0, 0, 0])],
            _ => vec![int4([0; 4])],
        };
        let variants = [
            ("LABELS", totals.is_some()),
            ("REMOVES_SMALL", matches!(self.purpose, Purpose::RemovesSmall { .. })),
            ("FILLS_HOLES", self.purpose == Purpose::FillsHoles),
        ];
        let joining = [("HAS_DIAGONALS", self.connectivity == Connectivity::Eight)];
        let spec = |name, template, items: usize| KernelSpec {
            name,
            label: format!("{} {}", self.title(), self.strip()),
            template,
            context: json!({ "strip": self.strip(), "run": mask::run_of(source) }),
            variants: &variants,
            images: [image, result.desc],
            local_memory: group * size_of::<i32>(),
            groups: [items.div_ceil(group), 1, batch],
            group_size: [group, 1, 1],
        };

        let plant = spec("plant_segments", "regions/plant.cl", words * strips)
            .render_fusing(builder.fusing_inputs())?;
        builder.launch(plant, [arguments_of([source]), forest.clone()].concat());
        let join = KernelSpec {
            label: format!("{:?} {}", self.connectivity, self.strip()),
            variants: &joining,
            images: [image; 2],
            ..spec("join_segments", "regions/join.cl", words * height)
        };
        builder.launch(join.render()?, forest.clone());
        let rooted = [forest, of_roots].concat();
        builder.launch(
            spec("flatten_forest", "regions/flatten.cl", words * strips).render()?,
            rooted.clone(),
        );
        if let Some(totals) = totals {
            let arguments =
                [arguments_of([totals, builder.outputs[1]]), vec![int4([groups, 0, 0, 0])]]
                    .concat();
            let count = KernelSpec {
                label: String::new(),
                ..spec("count_roots", "common/counts_before.cl", 1)
            };
            builder.launch(count.render()?, arguments);
        }
        let paint =
            spec("paint_regions", "regions/paint.cl", width.div_ceil(4) * height).render()?;
        builder.launch(paint, [rooted, arguments_of([result])].concat());
        Ok(())
    }

    #[cfg(feature = "native")]
    fn native(&self, inputs: &[Desc]) -> radixel_graph::native::Compilation {
        super::native::regions(*self, inputs[0])
    }

    fn tolerance(&self, _has_floats: bool) -> Tolerance {
        Tolerance::Exact
    }

    fn trial_input(&self, _index: usize) -> TrialInput {
        // Plain noise would be one region.
        TrialInput::Values(&[
            0., 1., 1., 0., 0., 1., 0., 1., 1., 1., 0., 0., 0., 1., 0., 2., 1., 1., 1., 0., 1., 0.,
            0.,
        ])
    }
}
