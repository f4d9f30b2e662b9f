//! Whole batches in one launch.

use std::num::NonZeroUsize;
use std::sync::{Arc, Mutex};

use lru::LruCache;
use radixel_ops::preprocess::{Batcher, Item, PlaneInBuffer};
use radixel_runtime::{Buffer, LoadedPlan, Variable};

use super::Cutout;
use crate::memory::{Memory, MemoryMut, Sink};
use crate::{Context, Depth, Desc, Error, Layout, Preprocess, View, lock};

const CAPACITY: NonZeroUsize = NonZeroUsize::new(16).unwrap();

/// A context's latest plans.
pub(crate) struct Batchers(Mutex<LruCache<Batcher, Arc<Loaded>>>);

struct Loaded {
    batcher: Batcher,
    plan: LoadedPlan,
    /// It is one run's until that has been launched.
    table: Mutex<Variable>,
}

impl Default for Batchers {
    fn default() -> Self {
        Self(Mutex::new(LruCache::new(CAPACITY)))
    }
}

impl Batchers {
    /// The `cutouts` are bytes of one kind on a device, and `batch` has room for just them.
    pub(super) fn run(
        &self,
        context: &Context,
        preprocess: &Preprocess,
        cutouts: &[Cutout<'_>],
        mut batch: Sink<'_>,
    ) -> Result<(), Error> {
        let mut done = 0;
        while done < cutouts.len() {
            let (items, buffers) = items_of(context, &cutouts[done..])?;
            let batcher = Batcher {
                preprocess: preprocess.clone(),
                channels: cutouts[0].kind().channels,
                is_nv12: cutouts[0].chroma.is_some(),
                buffers: if buffers.len() == 1 { 1 } else { Batcher::MAX_BUFFERS },
            };
            self.loaded(context, batcher)?.launch(&items, done, &buffers, batch.reborrow())?;
            done += items.len();
        }
        Ok(())
    }

    fn loaded(&self, context: &Context, batcher: Batcher) -> Result<Arc<Loaded>, Error> {
        if let Some(loaded) = lock(&self.0).get(&batcher) {
            return Ok(Arc::clone(loaded));
        }
        let planner = context.planner().ok_or(Error::ForeignImage)?;
        let (opencl, plan_for) = (planner.opencl, |target: &_| Ok(batcher.plan(target)?));
        // SAFETY: the kernel reaches beyond the plan's descriptions, but only `launch` runs it, with a table that names
        // pixels of the views it was given.
        let (_, plan, on_device) = unsafe { planner.load_fitted(plan_for, false) }?;
        let loaded = Loaded { plan: on_device, table: opencl.variable(1 << 14)?.into(), batcher };
        let unchecked = opencl.unchecked_programs(&plan);
        if !unchecked.is_empty() {
            let verdict = opencl
                .remembering_a_crash(unchecked.iter().copied(), || loaded.verdict(context))?;
            opencl.record_verdict(&unchecked, verdict)?;
        }
        Ok(Arc::clone(lock(&self.0).get_or_insert(loaded.batcher.clone(), || Arc::new(loaded))))
    }
}

impl Loaded {
    /// The `items` lie in `buffers`, and `batch` has room for them from number `first` on.
    fn launch(
        &self,
        items: &[Item],
        first: usize,
        buffers: &[&Buffer],
        batch: Sink<'_>,
    ) -> Result<(), Error> {
        let MemoryMut::Device(output) = batch.memory else { return Err(Error::ForeignImage) };
        let (words, mut table) = (self.batcher.table(items, first)?, lock(&self.table));
        table.set(bytemuck::cast_slice(&words).to_vec())?;
        let all = [table.buffer()]
            .into_iter()
            .chain(buffers.iter().copied().cycle().take(self.batcher.buffers));
        let inputs = all.map(|buffer| buffer.view(Batcher::BYTE, Layout::packed(Batcher::BYTE)));
        let mut outputs = [output.view_mut(Batcher::BYTE, batch.layout.isolated())?];
        Ok(self.plan.run(&inputs.collect::<Result<Vec<_>, _>>()?, &mut outputs)?)
    }

    /// Holds the kernel against the native code, on a driver that radixel has not been tested with.
    fn verdict(&self, context: &Context) -> Result<Result<(), String>, Error> {
        const BOXES: [[f64; 4]; 4] =
            [[0.0, 0.0, 330.0, 78.0], [7.0, 3.0, 20.0, 70.0], [101.0, 9.0, 250.0, 14.0], [0.0; 4]];
        let Batcher { preprocess, channels, is_nv12, .. } = &self.batcher;
        let desc = Desc::new(330, 78, if *is_nv12 { 1 } else { *channels }, Depth::U8);
        let mut noise = vec![0; desc.bytes()];
        fastrand::Rng::with_seed(0).fill(&mut noise);
        let cutouts = |view| -> Result<Vec<_>, Error> {
            let whole = if *is_nv12 { Cutout::nv12(view)? } else { Cutout::from(view) };
            BOXES.into_iter().map(|corners| whole.between(corners)).collect()
        };
        let (on_host, resident) = (View::packed(&noise, desc)?, context.upload(&noise, desc)?);
        let expected = Context::native().preprocess(preprocess, &cutouts(on_host)?)?;
        let (mut got, (items, buffers)) =
            (context.zeros(expected.desc())?, items_of(context, &cutouts(resident.view())?)?);
        self.launch(&items, 0, &buffers, got.view_mut().region)?;
        let is_right = **got.view().packed_bytes()? == **expected.view().packed_bytes()?;
        Ok(if is_right { Ok(()) } else { Err("gives wrong results".into()) })
    }
}

/// As many of the first `cutouts` as one launch can take, and the buffers that they lie in.
fn items_of<'a>(
    context: &Context,
    cutouts: &[Cutout<'a>],
) -> Result<(Vec<Item>, Vec<&'a Buffer>), Error> {
    let (mut items, mut buffers) = (Vec::with_capacity(cutouts.len()), Vec::<&Buffer>::new());
    for cutout in cutouts {
        let (mut planes, known) = ([PlaneInBuffer::default(); 2], buffers.len());
        for (plane, view) in planes.iter_mut().zip(cutout.views()) {
            let own = match view.region.memory {
                Memory::Device(buffer) if Some(buffer.context()) == context.opencl() => buffer,
                _ => return Err(Error::ForeignImage),
            };
            // All of other code's CUDA memory lies in one space of addresses, and its owner keeps it alive.
            let distance = |(index, &other): (usize, &&Buffer)| match own
                .adopted_address()
                .zip(other.adopted_address())
            {
                Some((own, other)) => Some((index, own.wrapping_sub(other))),
                None => std::ptr::eq(own, other).then_some((index, 0)),
            };
            let (buffer, start) =
                buffers.iter().enumerate().find_map(distance).unwrap_or((buffers.len(), 0));
            buffers.extend((buffer == buffers.len()).then_some(own));
            let Layout { offset, row_pitch, .. } = view.region.layout;
            *plane = PlaneInBuffer {
                buffer,
                offset: start.wrapping_add(offset as u64),
                pitch: row_pitch as u64,
            };
        }
        if buffers.len() > Batcher::MAX_BUFFERS {
            buffers.truncate(known);
            break;
        }
        items.push(Item { planes, area: cutout.bounds() });
    }
    Ok((items, buffers))
}
