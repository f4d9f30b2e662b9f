//! Checking that an operation on pixels does not depend on where they lie.

use radixel::{Context, Depth, Desc, Graph, Layout};

const GUARD: u8 = 0xA5;

/// Runs `graph` on noise of every width to 67, in rows of every alignment. Each pixel must be what
/// `expected` makes of its input's bytes, and no other byte may change. `pixel` gives the input's
/// channels and depth, which must be an integer one.
pub fn check_layouts(
    cx: &Context,
    graph: &Graph,
    pixel: Desc,
    expected: impl Fn(&[u8]) -> Vec<u8>,
) {
    let mut random = fastrand::Rng::with_seed(3);
    for width in 1..=67 {
        let from = pixel.with_size(width, 5).with_batch(1 + width % 2);
        let compiled = cx.compile(graph.clone(), [from]).unwrap();
        let to = compiled.outputs()[0];
        // Odd numbers of values between the rows bring each row to another alignment.
        let mut scatter = |desc: Desc| {
            let mut values = |most| random.usize(..most) * desc.depth.bytes();
            let pitch = (desc.row_bytes() + 2 * values(8)) | desc.depth.bytes();
            Layout::strided(desc, pitch).with_offset(values(16))
        };
        let (from_layout, to_layout) = (scatter(from), scatter(to));
        // The input ends with its last pixel, so that reading past it is out of bounds.
        let source: Vec<u8> = (0..from_layout.end(from)).map(|_| random.u8(..)).collect();
        let upload =
            |bytes: &[u8]| cx.upload(bytes, Desc::new(bytes.len(), 1, 1, Depth::U8)).unwrap();
        let painted = |mut canvas: Vec<u8>, layout| {
            for (read, write) in pixel_starts(from, from_layout).zip(pixel_starts(to, layout)) {
                canvas[write..][..to.pixel_bytes()]
                    .copy_from_slice(&expected(&source[read..][..from.pixel_bytes()]));
            }
            canvas
        };

        let guards = vec![GUARD; to_layout.end(to) + 32];
        let (mut input, mut output) = (upload(&source), upload(&guards));
        compiled
            .run(
                [input.view_as(from, from_layout).unwrap()],
                [output.view_mut_as(to, to_layout).unwrap()],
            )
            .unwrap();
        let result = output.download::<u8>().unwrap();
        assert!(
            result == painted(guards, to_layout),
            "{from} at {from_layout}, to {to} at {to_layout}"
        );

        if from == to {
            compiled.run_in_place(input.view_mut_as(from, from_layout).unwrap()).unwrap();
            let result = input.download::<u8>().unwrap();
            assert!(
                result == painted(source.clone(), from_layout),
                "{from} in place at {from_layout}"
            );
        }
    }
}

fn pixel_starts(desc: Desc, layout: Layout) -> impl Iterator<Item = usize> {
    let rows = (0..desc.height * desc.batch).map(move |row| layout.offset + row * layout.row_pitch);
    rows.flat_map(move |row| (0..desc.width).map(move |x| row + x * desc.pixel_bytes()))
}
