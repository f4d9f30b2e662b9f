//! Richardson-Lucy deconvolution.

mod ratio;

use radixel_graph::kernel::needs_f64;
use radixel_graph::{Error, Graph, GraphBuilder, GraphValue, Number, exactly};
use radixel_plan::{Depth, Desc};

use self::ratio::Ratio;
use crate::arithmetic::Arithmetic;
use crate::compound::compound;
use crate::convert::Convert;
use crate::convolve::Convolve;

const NAME: &str = "richardson_lucy";
/// Each is some launches of one plan.
const MAX_ITERATIONS: usize = 200;

/// scikit-image's `richardson_lucy`, without its clipping to ±1.
///
/// The inputs are an image and its point spread function, as for a [`Convolve`]: the image has zeros around it, and
/// the function is centred on its middle. The function's scale does not matter. The result is f32, or f64 for an image
/// of i32, i64 or f64.
///
/// ```
/// # use radixel::{Context, Depth, Desc, RichardsonLucy};
/// # let cx = Context::auto();
/// let blurred = cx.upload(&[0_u8, 0, 25, 50, 25, 0, 0], Desc::new(7, 1, 1, Depth::U8))?;
/// let psf = cx.upload(&[1_u8, 2, 1], Desc::new(3, 1, 1, Depth::U8))?;
/// let sharp: Vec<f32> = cx.apply(RichardsonLucy::new(10), [&blurred, &psf])?[0].download()?;
/// assert!((sharp[3] - 92.84).abs() < 0.01 && (sharp[2] - 3.58).abs() < 0.01);
/// # Ok::<(), radixel::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[must_use]
pub struct RichardsonLucy {
    iterations: usize,
    is_volume: bool,
    floor: Option<Number>,
}

impl RichardsonLucy {
    /// With up to 200 iterations. For more, or to show progress, run [`refine`](Self::refine) in a loop.
    pub fn new(iterations: usize) -> Self {
        Self { iterations, is_volume: false, floor: None }
    }

    /// Takes the batch for a volume. The function is then a volume too, of one channel.
    pub fn volume(self) -> Self {
        Self { is_volume: true, ..self }
    }

    /// Where the blurred estimate is below `floor`, the image's ratio to it counts as 0.
    pub fn filter_epsilon(self, floor: f64) -> Self {
        Self { floor: Some(floor.into()), ..self }
    }

    /// The work before the first iteration. From the image and the function, it makes the first estimate and two
    /// [spectra](Convolve::kernel_spectrum).
    pub fn prepare(self, image: Desc) -> Graph {
        let (mut builder, depth) = (GraphBuilder::new(), depth_for(image));
        let [given, psf] = [(); 2].map(|()| builder.input());
        let estimate = builder.add(Convert::to(depth).scale(0.0).offset(0.5), [given]);
        let psf = builder.add(Convert::to(depth), [psf]);
        let [blur, mirrored] = self
            .convolutions()
            .map(|own| builder.add(own.kernel_spectrum(image.with_depth(depth)), [psf]));
        builder.finish([estimate, blur, mirrored])
    }

    /// The iterations. From the image and the outputs of [`prepare`](Self::prepare), it makes the next estimate.
    pub fn refine(self, image: Desc, psf: Desc) -> Result<Graph, Error> {
        if self.iterations > MAX_ITERATIONS {
            let problem = format!(
                "one graph holds at most {MAX_ITERATIONS} iterations: run `refine` in a loop"
            );
            return Err(Error::Parameter { operation: NAME, problem });
        }
        let mut builder = GraphBuilder::new();
        let [given, first, blur, mirrored] = [(); 4].map(|()| builder.input());
        let [forward, backward] =
            self.convolutions().map(|own| own.by_spectrum(psf.with_depth(depth_for(image))));
        let iterate = |estimate: GraphValue, _| {
            let blurred = builder.add(forward, [estimate, blur]);
            let ratio = builder.add(Ratio { floor: self.floor }, [blurred, given]);
            let correction = builder.add(backward, [ratio, mirrored]);
            builder.add(Arithmetic::multiply(), [correction, estimate])
        };
        let last = (0..self.iterations).fold(first, iterate);
        Ok(builder.finish([last]))
    }

    /// With the function, and with its mirror image.
    fn convolutions(self) -> [Convolve; 2] {
        [Convolve::new(), Convolve::correlate()]
            .map(|own| if self.is_volume { own.volume() } else { own })
    }

    fn title(&self) -> &'static str {
        NAME
    }

    fn graph(&self, inputs: &[Desc]) -> Result<Graph, Error> {
        let [image, psf] = exactly(NAME, inputs)?;
        let mut builder = GraphBuilder::new();
        let given = [(); 2].map(|()| builder.input());
        let [estimate, blur, mirrored] = builder.add_many(self.prepare(image), given);
        let last = builder.add(self.refine(image, psf)?, [given[0], estimate, blur, mirrored]);
        Ok(builder.finish([last]))
    }
}

compound!(RichardsonLucy);

fn depth_for(image: Desc) -> Depth {
    if needs_f64(image.depth) { Depth::F64 } else { Depth::F32 }
}
