//! Images of any depth, as f64 values.

use radixel::{Context, Convert, Depth, Desc, Graph, Image, Layout, View};

/// An image of `values` at the depth of `desc`, which must hold them.
pub fn upload(cx: &Context, values: &[f64], desc: Desc) -> Image {
    let wide = desc.with_depth(Depth::F64);
    let narrow = View::packed(values, wide).unwrap();
    let mut image = cx.zeros(desc).unwrap();
    copy(&narrow.convert(Convert::to(desc.depth)).unwrap(), &mut image);
    image
}

/// The values of an image. No kernel is built for it.
pub fn download(image: &Image) -> Vec<f64> {
    let mut on_host = Context::native().zeros(image.desc()).unwrap();
    copy(image, &mut on_host);
    on_host.convert(Convert::to(Depth::F64)).unwrap().download().unwrap()
}

/// What an operation of one output makes of `inputs`.
pub fn run(cx: &Context, graph: impl Into<Graph>, inputs: &[View<'_>]) -> Vec<f64> {
    let [output] = cx.apply(graph, inputs.iter().copied()).unwrap().try_into().unwrap();
    download(&output)
}

/// The least and the most of an integer depth. Floats are tested from −1 to 1.
pub fn range(depth: Depth) -> (f64, f64) {
    let count = 2_f64.powi(8 * depth.bytes() as i32);
    match depth {
        _ if depth.is_float() => (-1.0, 1.0),
        Depth::U8 | Depth::U16 => (0.0, count - 1.0),
        _ => (-count / 2.0, count / 2.0 - 1.0),
    }
}

/// Noise over the depth's range, which the depth holds exactly.
pub fn noise(desc: Desc) -> Vec<f64> {
    let (mut random, (least, most)) =
        (fastrand::Rng::with_seed(desc.bytes() as u64), range(desc.depth));
    let steps = if desc.depth.is_float() { 1024.0 } else { 1.0 };
    let value = |_| ((least + random.f64() * (most - least)) * steps).round() / steps;
    (0..desc.bytes() / desc.depth.bytes()).map(value).collect()
}

fn copy(from: &Image, to: &mut Image) {
    let bytes = Desc::new(from.desc().bytes(), 1, 1, Depth::U8);
    let values: Vec<u8> = from.view_as(bytes, Layout::packed(bytes)).unwrap().download().unwrap();
    to.view_mut_as(bytes, Layout::packed(bytes)).unwrap().upload(&values).unwrap();
}
