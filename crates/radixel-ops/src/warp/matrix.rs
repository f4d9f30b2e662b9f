//! Affine and perspective warps.

use radixel_graph::kernel::Step;
use radixel_graph::{Access, Error, Graph, GraphBuilder, Literal, Number, Operation, TrialInput};
use radixel_plan::{Depth, Desc};
use serde_json::json;

use super::inverse;
use super::sampler::{Sampler, sampler_options};
use super::sampling::{Guide, Sampling};

const NAME: &str = "warp";
/// A small turn and a tilt.
pub(super) const TRIAL_MATRIX: [f64; 9] = [0.93, 0.11, -6.3, -0.07, 1.04, 5.7, 2e-4, -1e-4, 1.0];

/// OpenCV's `warpAffine` and `warpPerspective`, at any depth.
///
/// The matrix takes a source's (x, y, 1) to the result. NaN and huge coordinates lie outside the source.
///
/// ```
/// # use radixel::{Context, Depth, Desc, Warp};
/// # let cx = Context::auto();
/// let row = cx.upload(&[10_u8, 20, 30], Desc::new(3, 1, 1, Depth::U8))?;
/// let moved = row.warp(Warp::affine([[1.0, 0.0, 0.5], [0.0, 1.0, 0.0]]).size(4, 1))?;
/// assert_eq!(moved.download::<u8>()?, [5, 15, 25, 15]);
///
/// // A matrix that is an input can change from run to run, and from frame to frame.
/// let mirror = cx.upload(&[-1.0_f32, 0.0, 2.0, 0.0, 1.0, 0.0], Desc::new(3, 2, 1, Depth::F32))?;
/// assert_eq!(cx.apply(Warp::of_input(), [&row, &mirror])?[0].download::<u8>()?, [30, 20, 10]);
/// # Ok::<(), radixel::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[must_use]
pub struct Warp {
    /// Row by row, unless it is an input.
    matrix: Option<Vec<Number>>,
    size: Option<[usize; 2]>,
    inverts: bool,
    sampler: Sampler,
}

impl Warp {
    /// By a 2×3 matrix.
    pub fn affine(matrix: [[f64; 3]; 2]) -> Self {
        Self { matrix: Some(Number::all(matrix.as_flattened())), ..Self::of_input() }
    }

    /// By a 3×3 matrix.
    pub fn perspective(matrix: [[f64; 3]; 3]) -> Self {
        Self { matrix: Some(Number::all(matrix.as_flattened())), ..Self::of_input() }
    }

    /// By the second input: one channel of f32 or f64, with 3 columns and 2 or 3 rows, or the
    /// [`coefficients`](Self::coefficients) of one. Either input may have one frame where the other has many.
    pub fn of_input() -> Self {
        Self { matrix: None, size: None, inverts: true, sampler: Sampler::default() }
    }

    /// The result's size. The default is the source's.
    pub fn size(self, width: usize, height: usize) -> Self {
        Self { size: Some([width, height]), ..self }
    }

    /// The matrix takes the result to the source instead, as with `WARP_INVERSE_MAP`.
    pub fn inverse_map(self) -> Self {
        Self { inverts: false, ..self }
    }

    sampler_options!();

    /// What this warp makes of the 2 or 3 `rows` of a matrix: for each entry, a pixel of three f32 that add up to
    /// the entry of the inverse map. As an input they spare a device one launch, and any need of f64.
    pub fn coefficients(&self, rows: &[[f64; 3]]) -> Vec<f32> {
        let parts = coefficients(rows, self.inverts);
        parts[..rows.len().min(3)].as_flattened().as_flattened().to_vec()
    }

    fn sampling(&self) -> Sampling {
        Sampling { name: NAME, guide: Guide::Matrix(self.size), sampler: self.sampler.clone() }
    }

    /// Whether the second input is a matrix that has yet to become coefficients.
    fn takes_matrix(&self, inputs: &[Desc]) -> bool {
        let is_matrix = |given: &Desc| {
            matches!(
                (given.width, given.height, given.channels, given.depth),
                (3, 2 | 3, 1, Depth::F32 | Depth::F64)
            )
        };
        self.matrix.is_none() && inputs.get(1).is_some_and(is_matrix)
    }

    fn literal(&self) -> Option<Literal> {
        let entries: Vec<_> = self.matrix.as_ref()?.iter().map(|entry| entry.get()).collect();
        let rows = entries.as_chunks().0;
        Some(Literal::new(&self.coefficients(rows), Desc::new(3, rows.len(), 3, Depth::F32)))
    }
}

/// An affine matrix's third row is of no use.
fn coefficients(rows: &[[f64; 3]], inverts: bool) -> [[[f32; 3]; 3]; 3] {
    let given = [0, 1, 2].map(|row| rows.get(row).copied().unwrap_or([0.0, 0.0, 1.0]));
    let mut matrix = if inverts { inverse(given) } else { given };
    if inverts && rows.len() == 2 {
        // OpenCV's offsets come from the entries that it has just rounded.
        matrix.iter_mut().for_each(|row| row[2] = -row[0] * given[0][2] - row[1] * given[1][2]);
    }
    let parts = |mut entry: f64| {
        [(); 3].map(|()| {
            let part = entry as f32;
            entry -= f64::from(part);
            part
        })
    };
    matrix.map(|row| row.map(parts))
}

// SAFETY: it has no code of its own.
unsafe impl Operation for Warp {
    fn name(&self) -> &str {
        NAME
    }

    fn outputs(&self, inputs: &[Desc]) -> Result<Vec<Desc>, Error> {
        let needs =
            1 + usize::from(self.matrix.is_none()) + usize::from(self.sampler.is_transparent);
        if inputs.len() != needs {
            return Err(Error::InputCount { operation: NAME, got: inputs.len(), needs });
        }
        let mut sampled = inputs.to_vec();
        if self.takes_matrix(inputs) {
            sampled[1] = Coefficients::output(inputs[1]);
        }
        sampled.splice(1..1, self.literal().map(|literal| literal.desc()));
        self.sampling().outputs(&sampled)
    }

    fn expand(&self, inputs: &[Desc]) -> Result<Option<Graph>, Error> {
        if !self.takes_matrix(inputs) {
            return Ok(Some(Literal::bind(self.literal(), self.sampling(), inputs.len())));
        }
        let mut builder = GraphBuilder::new();
        let mut values: Vec<_> = inputs.iter().map(|_| builder.input()).collect();
        values[1] = builder.add(Coefficients { inverts: self.inverts }, [values[1]]);
        let output = builder.add(self.sampling(), values);
        Ok(Some(builder.finish([output])))
    }
}

/// [`Warp::coefficients`] of each frame of an image.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Coefficients {
    inverts: bool,
}

impl Coefficients {
    fn output(matrix: Desc) -> Desc {
        matrix.with_channels(3).with_depth(Depth::F32)
    }
}

// SAFETY: `outputs` makes sure of the three columns and the two or three rows that both forms read.
unsafe impl Operation for Coefficients {
    fn name(&self) -> &str {
        "warp_matrix"
    }

    fn outputs(&self, inputs: &[Desc]) -> Result<Vec<Desc>, Error> {
        match inputs[0] {
            matrix @ Desc { width: 3, height: 2 | 3, .. } => Ok(vec![Self::output(matrix)]),
            got => Err(Error::Input { operation: NAME, got, needs: "a matrix".into() }),
        }
    }

    fn step(&self, inputs: &[Desc]) -> Result<Option<Step>, Error> {
        let context = json!({ "rows": inputs[0].height, "inverts": self.inverts });
        let labels = [format!("{}x3", inputs[0].height)]
            .into_iter()
            .chain(self.inverts.then(|| "inverted".into()));
        Ok(Some(Step {
            labels: labels.collect(),
            ..Step::new("warp_matrix", "warp/matrix.cl", context)
        }))
    }

    fn access(&self, _inputs: &[Desc], _index: usize) -> Result<Access, Error> {
        Ok(Access::Whole)
    }

    #[cfg(feature = "native")]
    fn native(&self, inputs: &[Desc]) -> radixel_graph::native::Compilation {
        use radixel_graph::native::{by_pixels, load_values};
        let (matrix, inverts) = (inputs[0], self.inverts);
        by_pixels(Self::output(matrix), move |segment, row: &mut [f32]| {
            let rows = &mut [[0.0; 3]; 3][..matrix.height];
            for (y, values) in rows.iter_mut().enumerate() {
                load_values(matrix.depth, segment.row(0, y), values);
            }
            row.copy_from_slice(coefficients(rows, inverts)[segment.y].as_flattened());
        })
    }

    fn trial_input(&self, _index: usize) -> TrialInput {
        TrialInput::Values(&TRIAL_MATRIX)
    }
}
