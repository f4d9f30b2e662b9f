//! Many pictures, or boxes in them, as one batch for a neural network.

mod cutout;
mod loaded;

use std::sync::Mutex;

pub use cutout::Cutout;
pub(crate) use loaded::Batchers;
use radixel_graph::native::Workers;

use self::cutout::refusal;
use crate::memory::{Memory, MemoryMut, Region, Sink};
use crate::{
    Context, Crop, Depth, Desc, Error, Graph, Image, OperationError, Preprocess, Rect, View,
    ViewMut, lock,
};

impl Context {
    /// One batch of all `cutouts`, with a frame for each channel of each. Packed, that is NCHW.
    ///
    /// They may have any sizes, but one type. On a device, bytes take one launch for every 96 buffers that they lie in,
    /// and new sizes, boxes and counts cost no build and no plan. Other depths go one by one.
    ///
    /// ```
    /// # use radixel::{Context, Cutout, Depth, Desc, Fit, Preprocess};
    /// let cx = Context::auto();
    /// let frame = cx.zeros(Desc::new(1920, 1080, 3, Depth::U8))?;
    /// let found = [[100.0, 50.0, 380.5, 700.0], [1800.0, -20.0, 2000.0, 90.0]];
    /// let cutouts = found.map(|corners| Cutout::from(&frame).between(corners)).into_iter().collect::<Result<Vec<_>, _>>()?;
    /// let batch = cx.preprocess(&Preprocess::to(224, 224).fit(Fit::Letterbox), &cutouts)?;
    /// assert_eq!(batch.desc(), Desc::new(224, 224, 1, Depth::F32).with_batch(2 * 3));
    /// # Ok::<(), radixel::Error>(())
    /// ```
    pub fn preprocess(
        &self,
        preprocess: &Preprocess,
        cutouts: &[Cutout<'_>],
    ) -> Result<Image, Error> {
        let mut batch = self.zeros(batch_of(preprocess, cutouts)?)?;
        self.preprocess_into(preprocess, cutouts, batch.view_mut()).map(|()| batch)
    }

    /// The same into a `batch` of the description that [`Preprocess::batch`] gives.
    pub fn preprocess_into(
        &self,
        preprocess: &Preprocess,
        cutouts: &[Cutout<'_>],
        mut batch: ViewMut<'_>,
    ) -> Result<(), Error> {
        let needed = batch_of(preprocess, cutouts)?;
        if batch.desc() != needed {
            return Err(Error::ImageMismatch {
                role: "output",
                index: 0,
                got: batch.desc(),
                needed,
            });
        }
        let is_on_device = cutouts
            .iter()
            .flat_map(Cutout::views)
            .all(|view| matches!(view.region.memory, Memory::Device(_)))
            && matches!(batch.region.memory, MemoryMut::Device(_));
        if is_on_device && cutouts[0].kind().depth == Depth::U8 {
            let launch =
                |_: &_| self.batchers().run(self, preprocess, cutouts, batch.region.reborrow());
            if self.on_device(launch)?.is_some() {
                return Ok(());
            }
        }
        let channels = cutouts[0].kind().channels;
        if let (MemoryMut::Host(bytes), None) = (&batch.region.memory, self.device()) {
            let (bytes, failure) = (*bytes, Mutex::new(Ok(())));
            let workers = Workers::<u8>::new(cutouts.len(), needed.bytes(), 0)?;
            workers.run(|index, _| {
                // Each job narrows this to frames of its own before it writes.
                let all = Region {
                    memory: MemoryMut::Host(bytes),
                    desc: needed,
                    layout: batch.region.layout,
                };
                if let failed @ Err(_) =
                    self.preprocess_one(preprocess, cutouts[index], frames(all, index, channels))
                {
                    *lock(&failure) = failed;
                }
            })?;
            return lock(&failure).clone();
        }
        cutouts.iter().enumerate().try_for_each(|(index, &cutout)| {
            self.preprocess_one(
                preprocess,
                cutout,
                frames(batch.region.reborrow(), index, channels),
            )
        })
    }

    fn preprocess_one(
        &self,
        preprocess: &Preprocess,
        cutout: Cutout<'_>,
        region: Sink<'_>,
    ) -> Result<(), Error> {
        let (graph, inputs) = graph_for(preprocess, cutout)?;
        let descs: Vec<_> = inputs.iter().map(View::desc).collect();
        // Natively, compiling takes little, and many boxes would push all else out of the cache.
        let compiled = if self.device().is_some() {
            self.compile(graph, descs)
        } else {
            self.compile_uncached(&graph, &descs)
        };
        compiled?.run(inputs, [ViewMut { region, context: self }])
    }
}

fn batch_of(preprocess: &Preprocess, cutouts: &[Cutout<'_>]) -> Result<Desc, Error> {
    let Some(first) = cutouts.first() else {
        return Err(OperationError::Options {
            operation: "preprocess",
            conflict: "a batch needs at least one picture",
        }
        .into());
    };
    if let Some(several) = cutouts.iter().find(|cutout| cutout.kind().batch > 1) {
        return Err(refusal(several.pixels.desc(), "one frame for each picture"));
    }
    let is_unlike = |cutout: &&Cutout<'_>| {
        (cutout.kind(), cutout.chroma.is_some()) != (first.kind(), first.chroma.is_some())
    };
    match cutouts.iter().find(is_unlike) {
        Some(other) => Err(refusal(
            other.pixels.desc(),
            format!("the type and the format of the first picture, {}", first.pixels.desc()),
        )),
        None => Ok(preprocess.batch(first.kind(), cutouts.len())?),
    }
}

/// The `count` frames of item `index`.
fn frames(batch: Sink<'_>, index: usize, count: usize) -> Sink<'_> {
    let layout =
        batch.layout.with_offset(batch.layout.offset + index * count * batch.layout.batch_pitch);
    Region { desc: batch.desc.with_batch(count), layout, ..batch }
}

/// With just the pixels that it needs as its inputs.
fn graph_for<'a>(
    preprocess: &Preprocess,
    cutout: Cutout<'a>,
) -> Result<(Graph, Vec<View<'a>>), Error> {
    let is_empty = cutout.bounds().width == 0 || cutout.bounds().height == 0;
    let (area, fitted) = match is_empty {
        true => (Rect::new(0, 0, 1, 1), preprocess.blank(cutout.kind())?),
        false => (cutout.bounds(), preprocess.clone().into()),
    };
    let Some(chroma) = cutout.chroma else { return Ok((fitted, vec![cutout.pixels.crop(area)?])) };
    // A pair of pixels shares its chroma, so decoding starts on an even row and column.
    let inner = Rect::new(area.x % 2, area.y % 2, area.width, area.height);
    let outer =
        Rect::new(area.x - inner.x, area.y - inner.y, area.width + inner.x, area.height + inner.y);
    let halved =
        Rect::new(outer.x / 2, outer.y / 2, outer.width.div_ceil(2), outer.height.div_ceil(2));
    let graph = Graph::from(preprocess.decoding()).then(Crop::to(inner)).then(fitted);
    Ok((graph, vec![cutout.pixels.crop(outer)?, chroma.crop(halved)?]))
}
