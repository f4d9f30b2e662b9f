//! Hysteresis on a device. Most ridges are short, so two floods within tiles decide nearly all of them, and leave the
//! forest only the rest.

use radixel_graph::Error;
use radixel_graph::kernel::{KernelSpec, Lowering, arguments_of, int4};
use radixel_plan::{Depth, Desc};
use serde_json::json;

use super::forest::WORD_PIXELS;

const TILE_ROWS: usize = 32;
const GROUP_SIZE: usize = 128;
const TILES_IN_A_GROUP: usize = 64;

pub(super) fn launch(
    image: Desc,
    Lowering { builder, target, .. }: Lowering<'_>,
) -> Result<(), Error> {
    let (Desc { width, height, batch, .. }, source, result) =
        (image, builder.inputs[0], builder.outputs[0]);
    let (words, columns) = (width.div_ceil(WORD_PIXELS), width.div_ceil(2));
    let mut list =
        |len, channels| builder.scratch(Desc::new(len, 1, channels, Depth::I32).with_batch(batch));
    let ([bits, kept, settled], nodes) =
        ([(); 3].map(|()| list(words * height, 1)), list(columns * height, 2));
    let forest =
        |bits| [arguments_of([bits, nodes]), vec![int4([width, height, words, columns])]].concat();
    let with = |bits, others: &[_]| {
        [forest(bits), arguments_of([settled]), arguments_of(others.iter().copied())].concat()
    };
    let kernel = |name, template, items: usize, most| {
        let group = target.group_size_up_to(most);
        let spec = KernelSpec {
            name,
            label: String::new(),
            template,
            context: json!({ "strip": 1, "rows": TILE_ROWS }),
            variants: &[("HAS_DIAGONALS", true)],
            images: [image; 2],
            local_memory: 0,
            groups: [items.div_ceil(group), 1, batch],
            group_size: [group, 1, 1],
        };
        spec.render()
    };
    let each_word = |name, template| kernel(name, template, words * height, GROUP_SIZE);

    builder.launch(each_word("pack_ridges", "hysteresis/pack.cl")?, with(bits, &[source]));
    for (second, [from, to]) in [[bits, kept], [kept, bits]].into_iter().enumerate() {
        let tiles = (words + second) * (height.div_ceil(TILE_ROWS) + second);
        let flood = kernel("flood_tiles", "hysteresis/flood.cl", tiles, TILES_IN_A_GROUP)?;
        builder.launch(flood, [with(to, &[from]), vec![int4([second, 0, 0, 0])]].concat());
    }
    builder.launch(each_word("plant_undecided", "hysteresis/plant.cl")?, with(bits, &[]));
    builder.launch(each_word("join_undecided", "regions/join.cl")?, forest(bits));
    builder.launch(each_word("paint_edges", "hysteresis/paint.cl")?, with(bits, &[result]));
    Ok(())
}
