//! Images that run in bands, against the same run whole.

use radixel::*;
use radixel_tests::graphs::random_operation;
use radixel_tests::on_both_back_ends;
use radixel_tests::values::{download, noise, upload};

use crate::errors::assert_says;

on_both_back_ends!(a_pipeline_in_bands_equals_the_whole);

/// Every output's values, from inputs on the host.
fn run_tiled(tiled: &Tiled, inputs: &[Image]) -> Vec<f64> {
    let zeros = |&desc| Context::native().zeros(desc).unwrap();
    let mut outputs: Vec<_> = tiled.outputs().iter().map(zeros).collect();
    tiled.run(inputs.iter().map(Image::view), outputs.iter_mut().map(Image::view_mut)).unwrap();
    outputs.iter().flat_map(download).collect()
}

fn run_whole(graph: &Graph, inputs: &[Image]) -> Vec<f64> {
    Context::native().apply(graph.clone(), inputs).unwrap().iter().flat_map(download).collect()
}

fn noisy(desc: Desc) -> Image {
    upload(&Context::native(), &noise(desc), desc)
}

fn a_pipeline_in_bands_equals_the_whole(cx: &Context) {
    let mosaic = Desc::new(300, 1201, 1, Depth::U8).with_batch(2);
    let mut builder = GraphBuilder::new();
    let [raw, dark, gain] = [(); 3].map(|()| builder.input());
    let lit = builder.add(Arithmetic::absdiff(), [raw, dark]);
    let lit = builder.add(Arithmetic::add(), [lit, gain]);
    let colours = builder.add(ColorCode::BayerBggr2Bgr, [lit]);
    let eroded = builder.add(Morphology::erode(StructuringElement::rect(3, 3)), [colours]);
    let graph = builder.finish([eroded, lit]);

    let descs = [mosaic, mosaic.with_batch(1), Desc::new(1, 1, 1, Depth::U8)];
    assert_eq!(graph.halo(&descs).unwrap(), Halo { radius: [3, 3], frames: 0, alignment: [2, 2] });
    let tiled = cx.compile_tiled_within(graph.clone(), descs, 1 << 20).unwrap();
    assert!(tiled.bands() > 4, "{}", tiled.bands());
    let inputs = descs.map(noisy);
    assert!(run_tiled(&tiled, &inputs) == run_whole(&graph, &inputs));
}

#[test]
fn a_volume_in_bands_equals_the_whole() {
    let volume = Desc::new(100, 900, 1, Depth::U16).with_batch(5);
    let soft = Graph::from(VolumeFilter::gaussian([1.0, 0.5, 2.0]));
    assert_eq!(soft.halo(&[volume]).unwrap(), Halo { frames: 8, ..Halo::of([4, 2]) });
    let (graph, inputs) = (soft.then(Project::max()), [noisy(volume)]);
    let tiled = Context::native().compile_tiled_within(graph.clone(), [volume], 1 << 20).unwrap();
    assert!(tiled.bands() > 1 && run_tiled(&tiled, &inputs) == run_whole(&graph, &inputs));
}

/// The tile is an image of its own, so whatever a halo leaves out shows, and so does any use of a pixel's place.
#[test]
fn every_halo_is_enough() {
    let (random, mut checked) = (&mut fastrand::Rng::with_seed(0), 0);
    let kinds = [(1, Depth::U8), (3, Depth::U8), (2, Depth::U8), (1, Depth::F32), (4, Depth::U16)];
    for (channels, depth) in kinds.into_iter().cycle().take(4000) {
        let desc = Desc::new(46, 40, channels, depth);
        let (graph, is_binary) = random_operation(random, desc, true);
        let descs = vec![desc; 1 + usize::from(is_binary)];
        let Ok(Halo { radius, alignment, .. }) = graph.halo(&descs) else { continue };
        let starts = [0, 1].map(|axis| random.usize(..4) * alignment[axis]);
        let [width, height] =
            [0, 1].map(|axis| (2 * radius[axis] + 3).next_multiple_of(alignment[axis]));
        if starts[0] + width > desc.width || starts[1] + height > desc.height {
            continue;
        }
        let (cx, tile) = (Context::native(), Rect::new(starts[0], starts[1], width, height));
        if graph.halo(&vec![desc.with_size(width, height); descs.len()]).is_err() {
            continue;
        }
        let whole = noisy(desc);
        let flipped = whole.apply(Flip::vertical()).unwrap();
        let inputs = &[whole, flipped][..descs.len()];
        let tiles: Vec<_> = inputs.iter().map(|own| own.apply(Crop::to(tile)).unwrap()).collect();
        // At the image's edge a tile needs no halo.
        let [left, top] = [0, 1].map(|axis| if starts[axis] == 0 { 0 } else { radius[axis] });
        let inner = |[x, y]: [usize; 2], images: &[Image]| -> Vec<f64> {
            let rect =
                Rect::new(x + left, y + top, width - left - radius[0], height - top - radius[1]);
            let outputs = cx.apply(graph.clone(), images).unwrap();
            outputs.iter().flat_map(|own| download(&own.apply(Crop::to(rect)).unwrap())).collect()
        };
        let (got, expected) = (inner([0, 0], &tiles), inner(starts, inputs));
        let is_float = graph.outputs(&descs).unwrap()[0].depth.is_float();
        let largest = expected
            .iter()
            .filter(|own| own.is_finite())
            .fold(0.0, |most, own| own.abs().max(most));
        let bound = if is_float { 1e-5 * largest } else { 0.0 };
        for (got, expected) in got.into_iter().zip(expected) {
            let agrees = got.total_cmp(&expected).is_eq() || (got - expected).abs() <= bound;
            assert!(agrees, "{got}, not {expected}, in {tile:?} of {desc} by {graph:?}");
        }
        checked += 1;
    }
    assert!(checked > 500, "{checked}");
}

#[test]
fn a_node_with_no_halo_is_named() {
    let (cx, desc) = (Context::native(), Desc::new(256, 256, 1, Depth::U8));
    let blur = || Graph::from(Filter::box_filter(3, 3));
    let tiled = |graph: Graph| cx.compile_tiled_within(graph, [desc], 100_000);
    assert_says(tiled(blur().then(Transpose::new())), "stage 2: transpose cannot run by tiles");
    assert_says(tiled(blur().then(Equalize::new())), "room for 100000; stage 2");
    assert_says(tiled(Resize::to(256, 256).into()), "cannot run by tiles");
    assert_says(tiled(Filter::box_filter(3, 3).border(Border::Wrap).into()), "not neighbours");
    assert_says(cx.compile_tiled_within(blur(), [desc], 100), "there is room for 100");

    let whole = cx.compile_tiled(Transpose::new(), [desc.with_size(3, 7)]).unwrap();
    let inputs = [noisy(whole.inputs()[0])];
    assert_eq!(run_tiled(&whole, &inputs), run_whole(&Transpose::new().into(), &inputs));
}
