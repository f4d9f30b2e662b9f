//! Checking that an operation does not depend on where its pixels lie.

use radixel::{Context, Depth, Desc, Graph, Image, Layout};

const GUARD: u8 = 0xA5;

/// An image's description, and its bytes with no padding.
pub type Packed = (Desc, Vec<u8>);

/// Every width to 67, and one that takes several work-groups.
pub fn widths() -> impl Iterator<Item = usize> {
    (1..=67).chain([530])
}

/// Runs `graph` on noise, in rows of every alignment. The outputs must be what `expected` makes of
/// the inputs, and no other byte may change. The inputs' depth must be an integer one.
pub fn check_layouts(
    cx: &Context,
    graph: &Graph,
    inputs: &[Desc],
    expected: impl Fn(&[Packed]) -> Vec<Vec<u8>>,
) {
    let mut random = fastrand::Rng::with_seed(inputs[0].width as u64);
    let compiled = cx.compile(graph.clone(), inputs).unwrap();
    let mut noise = |desc: &Desc| (*desc, (0..desc.bytes()).map(|_| random.u8(..)).collect());
    let values: Vec<Packed> = inputs.iter().map(&mut noise).collect();
    let results = expected(&values);

    // An input ends with its last pixel, so that reading past it is out of bounds.
    let mut sources: Vec<_> =
        values.iter().map(|(desc, bytes)| Placed::new(cx, *desc, bytes, 0, &mut random)).collect();
    let mut targets: Vec<_> = compiled
        .outputs()
        .iter()
        .map(|desc| Placed::new(cx, *desc, &[], 32, &mut random))
        .collect();
    compiled
        .run(sources.iter().map(Placed::view), targets.iter_mut().map(Placed::view_mut))
        .unwrap();
    targets.iter().zip(&results).for_each(|(target, result)| target.assert_holds(result, inputs));

    if inputs == compiled.outputs() {
        match compiled.run_in_place(sources[0].view_mut()) {
            Err(radixel::Error::ReadsNeighbours) => sources[0].assert_holds(&values[0].1, inputs),
            outcome => outcome.map(|()| sources[0].assert_holds(&results[0], inputs)).unwrap(),
        }
    }
}

/// For `check_layouts`: the outputs, given what becomes of each pixel's bytes.
pub fn each_pixel(function: impl Fn(&[u8]) -> Vec<u8>) -> impl Fn(&[Packed]) -> Vec<Vec<u8>> {
    move |inputs| vec![inputs[0].1.chunks(inputs[0].0.pixel_bytes()).flat_map(&function).collect()]
}

/// The outputs of `graph` with no padding anywhere.
pub fn run_packed(cx: &Context, graph: impl Into<Graph>, inputs: &[Packed]) -> Vec<Packed> {
    let descs: Vec<_> = inputs.iter().map(|(desc, _)| *desc).collect();
    let compiled = cx.compile(graph, &descs).unwrap();
    let sources: Vec<_> = inputs.iter().map(|(_, bytes)| upload(cx, bytes)).collect();
    let outputs = compiled.outputs();
    let mut targets: Vec<_> =
        outputs.iter().map(|desc| upload(cx, &vec![GUARD; desc.bytes()])).collect();
    let from = sources
        .iter()
        .zip(descs)
        .map(|(image, desc)| image.view_as(desc, Layout::packed(desc)).unwrap());
    let to = targets
        .iter_mut()
        .zip(outputs)
        .map(|(image, &desc)| image.view_mut_as(desc, Layout::packed(desc)).unwrap());
    compiled.run(from, to).unwrap();
    outputs.iter().zip(targets).map(|(desc, image)| (*desc, image.download().unwrap())).collect()
}

fn upload(cx: &Context, bytes: &[u8]) -> Image {
    cx.upload(bytes, Desc::new(bytes.len(), 1, 1, Depth::U8)).unwrap()
}

/// An image among guard bytes, in rows of every alignment.
pub struct Placed {
    desc: Desc,
    layout: Layout,
    memory: Image,
}

impl Placed {
    /// `spare` bytes follow the last pixel.
    pub fn new(
        cx: &Context,
        desc: Desc,
        bytes: &[u8],
        spare: usize,
        random: &mut fastrand::Rng,
    ) -> Self {
        // Odd numbers of values between the rows bring each row to another alignment.
        let mut values = |most| random.usize(..most) * desc.depth.bytes();
        let pitch = (desc.row_bytes() + 2 * values(8)) | desc.depth.bytes();
        let layout = Layout::strided(desc, pitch).with_offset(values(16));
        let memory = upload(cx, &painted(desc, layout, bytes, layout.end(desc) + spare));
        Self { desc, layout, memory }
    }

    /// The image.
    pub fn view(&self) -> radixel::View<'_> {
        self.memory.view_as(self.desc, self.layout).unwrap()
    }

    fn view_mut(&mut self) -> radixel::ViewMut<'_> {
        self.memory.view_mut_as(self.desc, self.layout).unwrap()
    }

    fn assert_holds(&self, bytes: &[u8], inputs: &[Desc]) {
        let Self { desc, layout, .. } = *self;
        let found = self.memory.download::<u8>().unwrap();
        let expected = painted(desc, layout, bytes, found.len());
        let wrong = found.iter().zip(expected).position(|(found, expected)| *found != expected);
        assert_eq!(wrong, None, "the first wrong byte of {desc} at {layout}, from {inputs:?}");
    }
}

fn painted(desc: Desc, layout: Layout, bytes: &[u8], len: usize) -> Vec<u8> {
    let mut canvas = vec![GUARD; len];
    for (index, row) in bytes.chunks(desc.row_bytes()).enumerate() {
        canvas[layout.offset + index * layout.row_pitch..][..row.len()].copy_from_slice(row);
    }
    canvas
}
