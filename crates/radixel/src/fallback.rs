//! Running natively what the GPU of [`Context::auto`](crate::Context::auto) cannot do.

use std::collections::BTreeSet;
use std::io::Write;
use std::sync::Mutex;

use radixel_graph::native::{Aligned, Few};

use crate::image::Storage;
use crate::{Compiled, Context, Error, Image, Rect, View, ViewMut, lock};

/// Says on standard error why the GPU is not used, once for each reason.
pub(crate) fn announce(reason: &Error) {
    // Reasons hold sizes, so there may be no end of them.
    const MOST_REASONS: usize = 16;
    static SAID: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());
    let (line, mut said) =
        (format!("radixel: falling back on native code: {reason}\n"), lock(&SAID));
    if said.len() < MOST_REASONS && said.insert(line.clone()) {
        _ = std::io::stderr().write_all(line.as_bytes());
    }
}

/// Runs a `native` operation on images of which any may be on a device.
pub(crate) fn run(
    native: &Compiled,
    inputs: Few<View<'_>>,
    mut outputs: Few<ViewMut<'_>>,
) -> Result<(), Error> {
    // A filter reads around a cropped view, so its parent comes too.
    let download = |view: &View<'_>| {
        let (desc, layout) = view.layout.parent(view.desc);
        (!view.is_on_host()).then(|| host_copy(View { desc, layout, ..*view })).transpose()
    };
    let parents = inputs.iter().map(download).collect::<Result<Few<_>, _>>()?;
    let sources = inputs.iter().zip(&parents).map(|(view, parent)| {
        let [x, y, ..] = view.layout.margins();
        let rect = Rect::new(x, y, view.desc.width, view.desc.height);
        parent.as_ref().map_or(Ok(*view), |parent| parent.view().crop(rect))
    });
    let stand_in = |view: &ViewMut<'_>| {
        (!view.is_on_host()).then(|| Context::native().zeros(view.desc)).transpose()
    };
    let mut results = outputs.iter().map(stand_in).collect::<Result<Few<_>, _>>()?;
    let sinks = outputs.iter_mut().zip(&mut results);
    native.run(
        sources.collect::<Result<Few<_>, _>>()?,
        sinks.map(|(view, result)| result.as_mut().map_or(view.reborrow(), Image::view_mut)),
    )?;
    outputs.iter_mut().zip(&results).try_for_each(|(view, result)| {
        result.iter().try_for_each(|result| view.write_bytes(&result.view().packed_bytes()?))
    })
}

/// The same over one image.
pub(crate) fn run_in_place(native: &Compiled, mut image: ViewMut<'_>) -> Result<(), Error> {
    if image.is_on_host() {
        return native.run_in_place(image);
    }
    let mut copy = host_copy(image.reborrow().into_view())?;
    native.run_in_place(copy.view_mut())?;
    image.write_bytes(&copy.view().packed_bytes()?)
}

fn host_copy(view: View<'_>) -> Result<Image, Error> {
    let mut bytes = Aligned::zeros(view.desc.bytes())?;
    view.read_bytes(&mut bytes)?;
    Ok(Image { storage: Storage::Host(bytes), desc: view.desc, context: Context::native() })
}
