//! The figures of each label.

use radixel_graph::kernel::{KernelSpec, Lowering, arguments_of, int4};
use radixel_graph::{Error, Operation, Tolerance, TrialInput, exactly};
use radixel_plan::{Depth, Desc};
use serde_json::json;

use crate::pointwise::check_input;

const NAME: &str = "measure_labels";
const GROUP_SIZE: usize = 128;
const TILE_ROWS: usize = 64;

/// A row of i64 for each label from 0: its area, and then the least, the greatest and the sum of its pixels' x, and of their y.
///
/// That is what OpenCV's `connectedComponentsWithStats` is made from. A label with no pixels has `i32::MAX` for each least, and
/// otherwise zeros.
///
/// ```
/// # use radixel::{Label, Connectivity, Context, Depth, Desc, MeasureLabels};
/// # let cx = Context::auto();
/// let mask = cx.upload(&[0_u8, 1, 1, 0, 0, 1], Desc::new(3, 2, 1, Depth::U8))?;
/// let found = cx.apply(Label::new(Connectivity::Eight), [&mask])?;
/// let last = found[1].download::<i32>()?[0] as usize;
/// let table = found[0].apply(MeasureLabels::up_to(last))?.download::<i64>()?;
/// assert_eq!(table[7..], [3, 1, 2, 5, 0, 1, 1]);
/// # Ok::<(), radixel::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[must_use]
pub struct MeasureLabels {
    last: usize,
    has_values: bool,
}

impl MeasureLabels {
    /// Other labels are left out, so hold `last` against the second output of [`Label`](super::Label).
    pub fn up_to(last: usize) -> Self {
        Self { last, has_values: false }
    }

    /// Three more figures: the least, the greatest and the sum of a second input, which is one channel of u8 or u16.
    pub fn with_values(self) -> Self {
        Self { has_values: true, ..self }
    }
}

// SAFETY: `outputs` checks the sizes, both forms check each label against the table, and groups add by atomics.
unsafe impl Operation for MeasureLabels {
    fn name(&self) -> &str {
        NAME
    }

    fn outputs(&self, inputs: &[Desc]) -> Result<Vec<Desc>, Error> {
        let [labels, values] = if self.has_values {
            exactly(NAME, inputs)?
        } else {
            [exactly::<1>(NAME, inputs)?[0]; 2]
        };
        let plane = labels.with_channels(1);
        check_input(NAME, labels, plane.with_depth(Depth::I32))?;
        if self.has_values
            && ![Depth::U8, Depth::U16].map(|depth| plane.with_depth(depth)).contains(&values)
        {
            return Err(Error::Input {
                operation: NAME,
                got: values,
                needs: "one channel of u8 or u16, as large as the labels".into(),
            });
        }
        if labels.width.saturating_mul(labels.height) > i32::MAX as usize {
            return Err(Error::Input {
                operation: NAME,
                got: labels,
                needs: format!("at most {} pixels", i32::MAX),
            });
        }
        let table = Desc::new(4 + 3 * inputs.len(), self.last.saturating_add(1), 1, Depth::I64)
            .with_batch(labels.batch);
        Error::check_shapes(NAME, [labels, table]).map(|()| vec![table])
    }

    fn launch(&self, inputs: &[Desc], lowering: Lowering<'_>) -> Result<(), Error> {
        let Lowering { builder, target, .. } = lowering;
        let (labels, table, group) =
            (inputs[0], builder.outputs[0].desc, target.group_size_up_to(GROUP_SIZE));
        let across = labels.width.div_ceil(group);
        let spec = |name, template, source, groups| KernelSpec {
            name,
            label: String::new(),
            template,
            context: json!({ "rows": TILE_ROWS, "figures": table.width }),
            variants: &[],
            images: [source, table],
            local_memory: group * (table.width + 1) * size_of::<i32>(),
            groups: [groups, 1, table.batch],
            group_size: [group, 1, 1],
        };
        let clear = spec(
            "clear_figures",
            "regions/clear.cl",
            table,
            (table.width * table.height).div_ceil(group),
        );
        let arguments =
            [arguments_of([builder.outputs[0]]), vec![int4([table.width, table.height, 0, 0])]];
        builder.launch(clear.render()?, arguments.concat());
        let measure = spec(
            NAME,
            "regions/measure.cl",
            inputs[inputs.len() - 1],
            across * labels.height.div_ceil(TILE_ROWS),
        );
        let measure =
            KernelSpec { variants: &[("HAS_VALUES", self.has_values)], ..measure }.render()?;
        let size = int4([labels.width, labels.height, across, table.height]);
        builder.launch(measure, [builder.image_arguments(), vec![size]].concat());
        Ok(())
    }

    #[cfg(feature = "native")]
    fn native(&self, inputs: &[Desc]) -> radixel_graph::native::Compilation {
        super::native::measure(inputs[0])
    }

    fn tolerance(&self, _has_floats: bool) -> Tolerance {
        Tolerance::Exact
    }

    fn trial_input(&self, index: usize) -> TrialInput {
        if index == 0 { TrialInput::Between(-1.0, 300.0) } else { TrialInput::Noise }
    }
}
