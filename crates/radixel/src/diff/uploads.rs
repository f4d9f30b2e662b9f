//! Bringing a pair into a context's memory.

use radixel_codegen::compare::Side;

use super::{Operands, Pair, Picture};
use crate::view::Memory;
use crate::{Context, Error, Image, Layout, View};

/// Memory for a baseline, a test and a mask, kept from one pair to the next: allocating on a GPU
/// stalls its other work. Unstable.
#[derive(Debug, Default)]
pub struct Uploads([Option<Image>; 3]);

impl Uploads {
    /// Calls `work` with `pair` as `context` can read it. The two images must be of one size.
    pub fn with<R>(
        &mut self,
        context: &Context,
        pair: &Pair<'_>,
        work: impl FnOnce(&Operands<'_>) -> Result<R, Error>,
    ) -> Result<R, Error> {
        let ([baseline, test], ignored) = (&pair.pictures, pair.ignored()?);
        let sides =
            [Side::new(baseline.desc(), baseline.format)?, Side::new(test.desc(), test.format)?];
        let [first, second, third] = &mut self.0;
        work(&Operands {
            views: [resident(context, baseline, first)?, resident(context, test, second)?],
            sides,
            ignored: ignored.as_ref().map(|mask| resident(context, mask, third)).transpose()?,
            wants_mask: pair.wants_masks,
            strip: pair.strip.clone(),
            context,
        })
    }
}

fn resident<'a>(
    context: &Context,
    picture: &'a Picture<'_>,
    kept: &'a mut Option<Image>,
) -> Result<View<'a>, Error> {
    let (view, desc) = (picture.view()?, picture.desc());
    match (view.memory, context.opencl()) {
        (Memory::Host(_), None) => return Ok(view),
        (Memory::Device(_), _) => return view.on_device(context).map(|_| view),
        (Memory::Host(_), Some(_)) => {}
    }
    let image = match kept.take().filter(|image| image.desc().bytes() >= desc.bytes()) {
        Some(image) => kept.insert(image),
        None => kept.insert(context.zeros(desc)?),
    };
    image.view_mut_as(desc, Layout::packed(desc))?.write_bytes(&view.packed_bytes()?)?;
    image.view_as(desc, Layout::packed(desc))
}
