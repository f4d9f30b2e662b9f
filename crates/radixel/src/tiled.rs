//! Images that are too large for a device, run there in bands of rows.

use crate::program::check_images;
use crate::{
    Compiled, Context, Desc, DeviceError, Error, Explanation, Graph, Halo, Image, Rect, View,
    ViewMut,
};

/// A graph's working memory is seldom more than so many times its images.
const USUAL_GROWTH: usize = 8;

/// A graph made ready for images that stay on the host. They pass through the device in bands of rows.
///
/// Its results are those of the whole image, but that floats may round otherwise.
///
/// ```
/// # use radixel::{Context, Depth, Desc, Median, View, ViewMut};
/// # let cx = Context::auto();
/// let desc = Desc::new(100, 300, 1, Depth::U8);
/// let (input, mut output) = (vec![7_u8; desc.bytes()], vec![0_u8; desc.bytes()]);
/// let tiled = cx.compile_tiled(Median::of(3), [desc])?;
/// tiled.run([View::packed(&input, desc)?], [ViewMut::packed(&mut output, desc)?])?;
/// assert_eq!(output, input);
/// # Ok::<(), radixel::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Tiled {
    /// For one band. All are equally high, so the last overlaps more than it needs to.
    band: Compiled,
    inputs: Vec<Desc>,
    outputs: Vec<Desc>,
    /// There is none if the whole image fits.
    halo: Option<Halo>,
}

impl Context {
    /// Whether a graph with these inputs and outputs may be too large for the device. It plans nothing.
    #[doc(hidden)]
    pub fn may_need_tiles(&self, images: &[Desc]) -> bool {
        let bytes = total_bytes(images).saturating_mul(USUAL_GROWTH);
        self.device().is_some_and(|device| bytes > device.largest_buffer())
    }

    /// Makes a graph ready for images of any size: whole if the device can hold them, and otherwise in bands.
    ///
    /// Bands need a [`Graph::halo`], and the error names the node that has none.
    pub fn compile_tiled(
        &self,
        graph: impl Into<Graph>,
        inputs: impl AsRef<[Desc]>,
    ) -> Result<Tiled, Error> {
        let memory = self.device().and_then(|device| device.memory().try_into().ok());
        let memory = memory.unwrap_or(usize::MAX);
        // Bands leave room for the driver, and for other work.
        Tiled::new(self, &graph.into(), inputs.as_ref(), [memory, memory / 2])
    }

    /// The same, with at most `bytes` of this context's memory.
    pub fn compile_tiled_within(
        &self,
        graph: impl Into<Graph>,
        inputs: impl AsRef<[Desc]>,
        bytes: usize,
    ) -> Result<Tiled, Error> {
        Tiled::new(self, &graph.into(), inputs.as_ref(), [bytes; 2])
    }

    fn compile_within(
        &self,
        graph: &Graph,
        inputs: &[Desc],
        limit: usize,
    ) -> Result<Compiled, Error> {
        let images = [inputs, &graph.outputs(inputs)?].concat();
        let check = |what, bytes, limit| match bytes <= limit {
            true => Ok(()),
            false => Err(Error::TooLarge { what, bytes, limit }),
        };
        let largest = self.device().map_or(usize::MAX, |device| device.largest_buffer());
        images.iter().try_for_each(|image| check("an image", image.bytes(), largest))?;
        check("the graph", total_bytes(&images), limit)?;
        let scratch = self.scratch_bytes(graph.clone(), inputs)?;
        check("the graph", total_bytes(&images).saturating_add(scratch), limit)?;
        self.compile_uncached(graph, inputs)
    }
}

impl Tiled {
    fn new(
        context: &Context,
        graph: &Graph,
        inputs: &[Desc],
        [whole_limit, band_limit]: [usize; 2],
    ) -> Result<Self, Error> {
        let outputs = graph.outputs(inputs)?;
        let size = outputs[0];
        let tiled = |band, halo| Self { band, inputs: inputs.to_vec(), outputs, halo };
        let mut failure = match context.compile_within(graph, inputs, whole_limit) {
            Err(error) if is_for_lack_of_memory(&error) => error,
            whole => return Ok(tiled(whole?, None)),
        };
        let cause = Box::new(failure.clone());
        let untileable = |node| Error::Untileable { cause: cause.clone(), node: Box::new(node) };
        let halo = graph.halo(inputs).map_err(untileable)?;
        let (margins, alignment) = (halo.radius[1].saturating_mul(2), halo.alignment[1]);
        // A band's rows between its two halos. Aligning its start can cost some, so it keeps two alignments at least.
        let mut kept = size.height.saturating_sub(margins);
        while kept >= 4 * alignment {
            kept /= 2;
            // The last band then starts at a multiple too.
            let rows = size.height - (size.height - margins - kept) / alignment * alignment;
            let cut = |&input: &Desc| match Halo::cuts(input, size) {
                true => input.with_size(size.width, rows),
                false => input,
            };
            let band: Vec<_> = inputs.iter().map(cut).collect();
            // A resize to the image's own size is a copy of the whole, but not of a band.
            graph.halo(&band).map_err(untileable)?;
            match context.compile_within(graph, &band, band_limit) {
                Err(error) if is_for_lack_of_memory(&error) => failure = error,
                band => return Ok(tiled(band?, Some(halo))),
            }
        }
        Err(failure)
    }

    /// What the inputs must be.
    pub fn inputs(&self) -> &[Desc] {
        &self.inputs
    }

    /// What the outputs must be.
    pub fn outputs(&self) -> &[Desc] {
        &self.outputs
    }

    /// What each band launches.
    pub fn explain(&self) -> &Explanation {
        self.band.explain()
    }

    /// How many there are.
    pub fn bands(&self) -> usize {
        self.placements().count()
    }

    /// Roughly the host memory that it keeps. It holds images on the device only while it runs.
    #[doc(hidden)]
    pub fn host_bytes(&self) -> usize {
        self.band.host_bytes()
    }

    /// Runs the graph, and blocks. The views may be any context's, and no pixel around one is read.
    pub fn run<'i, 'o>(
        &self,
        inputs: impl IntoIterator<Item = View<'i>>,
        outputs: impl IntoIterator<Item = ViewMut<'o>>,
    ) -> Result<(), Error> {
        let (inputs, mut outputs) = (Vec::from_iter(inputs), Vec::from_iter(outputs));
        check_images("input", inputs.iter().map(View::desc), &self.inputs)?;
        check_images("output", outputs.iter().map(ViewMut::desc), &self.outputs)?;
        let images = |descs: &[Desc]| -> Result<Vec<Image>, Error> {
            descs.iter().map(|&desc| self.band.context.zeros(desc)).collect()
        };
        let (mut sources, mut results) =
            (images(self.band.inputs())?, images(self.band.outputs())?);
        for Placement { top, kept } in self.placements() {
            for (&input, source) in inputs.iter().zip(&mut sources) {
                let Desc { width, height, .. } = source.desc();
                if height < input.desc().height {
                    copy(input.crop(Rect::new(0, top, width, height))?, source.view_mut())?;
                } else if kept.start == 0 {
                    copy(input, source.view_mut())?;
                }
            }
            self.band
                .run(sources.iter().map(Image::view), results.iter_mut().map(Image::view_mut))?;
            for (result, output) in results.iter().zip(&mut outputs) {
                let Desc { width, height, .. } = result.desc();
                let rows = if self.halo.is_some() { kept.len() } else { height };
                let [from, to] =
                    [kept.start - top, kept.start].map(|y| Rect::new(0, y, width, rows));
                copy(result.view().crop(from)?, output.reborrow().crop(to)?)?;
            }
        }
        Ok(())
    }

    fn placements(&self) -> impl Iterator<Item = Placement> {
        let (height, rows) = (self.outputs[0].height, self.band.outputs()[0].height);
        let Halo { radius: [_, radius], alignment: [_, alignment], .. } =
            self.halo.unwrap_or(Halo::of([0, 0]));
        let from = move |y: usize| {
            let top = (y.saturating_sub(radius) / alignment * alignment).min(height - rows);
            let end = if top + rows == height { height } else { top + rows - radius };
            (y < height).then_some(Placement { top, kept: y..end })
        };
        std::iter::successors(from(0), move |last| from(last.kept.end))
    }
}

/// A band's first row in the image, and the rows of the image that it has right.
struct Placement {
    top: usize,
    kept: std::ops::Range<usize>,
}

fn total_bytes(images: &[Desc]) -> usize {
    images.iter().map(|image| image.bytes()).fold(0, usize::saturating_add)
}

fn is_for_lack_of_memory(error: &Error) -> bool {
    matches!(
        error,
        Error::TooLarge { .. }
            | Error::Device(DeviceError::Allocation { .. } | DeviceError::DoesNotFit { .. })
    )
}

fn copy(from: View<'_>, to: ViewMut<'_>) -> Result<(), Error> {
    to.region.write(&from.packed_bytes()?)
}
