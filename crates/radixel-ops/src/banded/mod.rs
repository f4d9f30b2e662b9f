//! A banded matrix times each row or each column. It reorders a line for a cosine transform, and sums mel bands.

use radixel_graph::kernel::{Parameter, Step, work_type};
use radixel_graph::{Access, Error, Number, Operation, exactly};
use radixel_plan::{Depth, Desc};
use serde_json::json;

use crate::dft::Axis;
use crate::real_table::real_table;

/// Its input is f32 or f64, and its result has one channel.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Banded {
    operation: &'static str,
    is_down: bool,
    /// The one that is read.
    channel: usize,
    /// For each result, the first value that it reads and where its weights start. One more entry ends the last.
    bands: Vec<[i32; 2]>,
    weights: Vec<Number>,
}

impl Banded {
    /// Each of `bands` is the first value that a result reads, and the weights from there on.
    pub(crate) fn new<Weights: IntoIterator<Item = f64>>(
        operation: &'static str,
        axis: Axis,
        bands: impl IntoIterator<Item = (usize, Weights)>,
    ) -> Self {
        let (mut starts, mut weights) = (Vec::new(), Vec::new());
        for (first, own) in bands {
            starts.push([first as i32, weights.len() as i32]);
            weights.extend(own.into_iter().map(Number::from));
        }
        starts.push([0, weights.len() as i32]);
        // A table cannot be empty.
        weights.push(0.0.into());
        Self { operation, is_down: axis == Axis::Columns, channel: 0, bands: starts, weights }
    }

    pub(crate) fn of_channel(self, channel: usize) -> Self {
        Self { channel, ..self }
    }

    fn len(&self) -> usize {
        self.bands.len() - 1
    }

    fn band(&self, index: usize) -> (usize, &[Number]) {
        let [[first, start], [_, end]] = [self.bands[index], self.bands[index + 1]];
        (first as usize, &self.weights[start as usize..end as usize])
    }

    fn widest(&self) -> usize {
        (0..self.len()).map(|index| self.band(index).1.len()).max().unwrap_or(0)
    }

    #[cfg(feature = "native")]
    fn compile<T: crate::dft::native::Real>(
        &self,
        input: Desc,
        output: Desc,
    ) -> radixel_graph::native::Compilation {
        let this = self.clone();
        radixel_graph::native::by_pixels(output, move |segment, results: &mut [T]| {
            let place = |x: usize| x * input.channels + this.channel;
            if this.is_down {
                let (first, weights) = this.band(segment.y);
                results.fill(T::zero());
                for (y, weight) in (first..).zip(weights) {
                    let (row, weight) = (segment.row::<T>(0, y), T::narrowed(weight.get()));
                    let own = results.iter_mut().zip(segment.columns.clone());
                    own.for_each(|(sum, x)| *sum = row[place(x)].weighed(weight, *sum));
                }
                return;
            }
            let row = segment.row::<T>(0, segment.y);
            for (result, index) in results.iter_mut().zip(segment.columns.clone()) {
                let (first, weights) = this.band(index);
                *result = (first..).zip(weights).fold(T::zero(), |sum, (x, weight)| {
                    row[place(x)].weighed(T::narrowed(weight.get()), sum)
                });
            }
        })
    }
}

// SAFETY: `outputs` refuses a band that reaches outside the input, even where it is empty.
unsafe impl Operation for Banded {
    fn name(&self) -> &str {
        self.operation
    }

    fn outputs(&self, inputs: &[Desc]) -> Result<Vec<Desc>, Error> {
        let [input @ Desc { width, height, .. }] = exactly(self.operation, inputs)?;
        let (length, output) = match self.is_down {
            true => (height, input.with_size(width, self.len())),
            false => (width, input.with_size(self.len(), height)),
        };
        let fits = |(first, weights): (usize, &[Number])| first + weights.len().max(1) <= length;
        if !matches!(input.depth, Depth::F32 | Depth::F64)
            || self.channel >= input.channels
            || !(0..self.len()).all(|index| fits(self.band(index)))
        {
            let needs = "f32 or f64 values, in lines that hold every band".into();
            return Err(Error::Input { operation: self.operation, got: input, needs });
        }
        let output = output.with_channels(1);
        Error::check_shapes(self.operation, [input, output]).map(|()| vec![output])
    }

    fn step(&self, inputs: &[Desc]) -> Result<Option<Step>, Error> {
        let is_f64 = inputs[0].depth == Depth::F64;
        Ok(Some(Step {
            labels: vec![format!(
                "{} {}",
                if self.is_down { "down" } else { "across" },
                self.channel
            )],
            variants: vec![("DOWN", self.is_down), ("SINGLE", self.widest() <= 1)],
            parameters: vec![
                ("bands", Parameter::Table("int", bytemuck::cast_slice(&self.bands).to_vec())),
                ("weights", Parameter::Table(work_type(is_f64), real_table(&self.weights, is_f64))),
            ],
            spreads: !self.is_down,
            ..Step::new("banded", "banded/step.cl", json!({ "channel": self.channel }))
        }))
    }

    fn access(&self, _inputs: &[Desc], _index: usize) -> Result<Access, Error> {
        let fetches = (self.weights.len() as f64 / self.len() as f64).floor().max(1.0);
        Ok(if self.is_down {
            Access::anywhere(fetches)
        } else {
            Access::downwards(fetches, |y| y..y + 1)
        })
    }

    #[cfg(feature = "native")]
    fn native(&self, inputs: &[Desc]) -> radixel_graph::native::Compilation {
        let (input, output) = (inputs[0], self.outputs(inputs)?[0]);
        match input.depth {
            Depth::F64 => self.compile::<f64>(input, output),
            _ => self.compile::<f32>(input, output),
        }
    }
}
