//! Seeded cases over operation, depth, size, stride, view and back end.

use radixel::{Context, Depth, Desc, Graph, Image, Layout, Rect};
use radixel_tests::back_ends::opencl;
use radixel_tests::dft::relative_error;
use radixel_tests::graphs::random_operation;
use radixel_tests::spread::on_every_core;
use radixel_tests::values::{download, noise, range, upload};

const DEPTHS: [Depth; 9] = {
    use Depth::*;
    [U8, I8, U16, I16, F16, F32, I32, I64, F64]
};

/// An image somewhere in a buffer of noise: a crop of a parent that has an offset and padded rows.
struct Embedded {
    memory: Image,
    desc: Desc,
    layout: Layout,
}

impl Embedded {
    fn new(cx: &Context, desc: Desc, random: &mut fastrand::Rng) -> Self {
        let [left, top, right, bottom, offset, row_gap, frame_gap] =
            [0; 7].map(|_| random.usize(..4) * random.usize(..4));
        let (parent, value) = (
            desc.with_size(left + desc.width + right, top + desc.height + bottom),
            desc.depth.bytes(),
        );
        let rows = Layout::strided(parent, parent.row_bytes() + row_gap * value)
            .with_offset(offset * value);
        let whole = rows.with_batch_pitch(rows.batch_pitch + frame_gap * value);
        let layout = whole.crop(parent, Rect::new(left, top, desc.width, desc.height)).unwrap().1;
        let flat = Desc::new(whole.end(parent) / value, 1, 1, desc.depth);
        // So that a filter reads what it would of a packed copy.
        Self { memory: upload(cx, &noise(flat), flat), desc, layout: layout.isolated() }
    }

    /// Where each of the image's values is in the buffer.
    fn places(&self) -> impl Iterator<Item = usize> {
        let Self { desc, layout, .. } = *self;
        (0..desc.batch * desc.height).flat_map(move |row| {
            let start = layout.offset
                + row / desc.height * layout.batch_pitch
                + row % desc.height * layout.row_pitch;
            (start / desc.depth.bytes()..).take(desc.width * desc.channels)
        })
    }
}

/// An operation and inputs that it takes. Whatever is refused on the way must not panic.
fn case(random: &mut fastrand::Rng, has_f64: bool) -> (Graph, Vec<Desc>) {
    loop {
        let [width, height] = [70, 40].map(|most| {
            if random.u8(..4) == 0 { random.usize(1..4) } else { random.usize(1..most) }
        });
        let depth = DEPTHS[random.usize(..if has_f64 { 9 } else { 6 })];
        let desc =
            Desc::new(width, height, random.usize(1..=4), depth).with_batch(random.usize(1..3));
        let (graph, takes_two) = random_operation(random, desc, has_f64);
        let inputs = vec![desc; 1 + usize::from(takes_two)];
        if graph.outputs(&inputs).is_ok() {
            return (graph, inputs);
        }
    }
}

/// A result depends on the pixels alone, changes nothing around it, and is near the native one.
fn check(cx: &Context, seed: u64) {
    let random = &mut fastrand::Rng::with_seed(seed);
    let (graph, descs) = case(random, cx.device().is_none_or(|device| device.has_fp64()));
    let about = format!("seed {seed}: {graph:?} of {descs:?}");
    let compiled = cx.compile(graph.clone(), &descs).expect(&about);
    let inputs: Vec<_> = descs.iter().map(|&desc| Embedded::new(cx, desc, random)).collect();
    let mut outputs: Vec<_> =
        compiled.outputs().iter().map(|&desc| Embedded::new(cx, desc, random)).collect();
    let before: Vec<_> =
        inputs.iter().chain(&outputs).map(|image| download(&image.memory)).collect();
    let views = inputs.iter().map(|image| image.memory.view_as(image.desc, image.layout).unwrap());
    compiled
        .run(
            views,
            outputs
                .iter_mut()
                .map(|image| image.memory.view_mut_as(image.desc, image.layout).unwrap()),
        )
        .expect(&about);

    for (input, before) in inputs.iter().zip(&before) {
        assert!(download(&input.memory) == *before, "an input changed, {about}");
    }
    for (index, output) in outputs.iter().enumerate() {
        let packed_result = |cx: &Context| {
            let copy = |(image, all): (&Embedded, &Vec<f64>)| {
                upload(cx, &image.places().map(|at| all[at]).collect::<Vec<_>>(), image.desc)
            };
            let copies: Vec<_> = inputs.iter().zip(&before).map(copy).collect();
            download(&cx.apply(graph.clone(), &copies).unwrap()[index])
        };
        let (packed, mut expected) = (packed_result(cx), before[inputs.len() + index].clone());
        output.places().zip(&packed).for_each(|(at, &value)| expected[at] = value);
        let same = |(a, b): (&f64, &f64)| a == b || (a.is_nan() && b.is_nan());
        assert!(
            download(&output.memory).iter().zip(&expected).all(same),
            "the layout mattered, {about}"
        );
        // Those two jump where their inputs are near a tie, as noise is.
        if cx.device().is_some() && !about.contains("Compare") && !about.contains("PhaseCorrelate")
        {
            assert_near(&packed, &packed_result(&Context::native()), output.desc.depth, &about);
        }
    }
}

/// As near as the manual has them for any operation. Each one's own tests hold it closer.
fn assert_near(found: &[f64], native: &[f64], depth: Depth, about: &str) {
    if depth.is_float() {
        let is_same_special =
            |a: &f64, b: &f64| a == b && a.is_infinite() || a.is_nan() && b.is_nan();
        let finite = found.iter().zip(native).filter(|&(a, b)| !is_same_special(a, b));
        let (found, native): (Vec<f64>, Vec<f64>) = finite.unzip();
        let error = if found == native { 0.0 } else { relative_error(&found, &native) };
        assert!(error < if depth == Depth::F16 { 2e-3 } else { 1e-5 }, "off by {error}, {about}");
    } else {
        // A resize weighs in f32.
        let allowed = (range(depth).1 * 1e-6).max(1.0);
        assert!(found.iter().zip(native).all(|(a, b)| (a - b).abs() <= allowed), "{about}");
    }
}

#[test]
fn natively() {
    (0..2000).for_each(|seed| check(&Context::native(), seed));
}

#[test]
fn on_opencl() {
    let Some(cx) = opencl() else { return };
    (0..20).for_each(|seed| check(&cx, seed));
}

#[test]
#[ignore = "exhaustive: cargo xtask test --exhaustive"]
fn on_opencl_at_length() {
    let Some(cx) = opencl() else { return };
    on_every_core(20..500, |seed| check(&cx, seed));
}
