//! Exchanging rows with columns.

#[cfg(feature = "native")]
pub(crate) mod native;

use radixel_graph::kernel::{Bound, KernelSpec, Lowering, PlanBuilder, arguments_of, int4};
use radixel_graph::{Error, Operation, Tolerance, exactly};
use radixel_plan::{Depth, Desc, Target};
use serde::Serialize;

pub(crate) const NAME: &str = "transpose";

const GROUP_SIZE: usize = 256;
const TILE_BYTES: usize = 16 << 10;
const WORD_BYTES: usize = 4;

/// Exchanges rows with columns, at any depth and channels. A square image can run in place.
///
/// ```
/// # use radixel::{Context, Depth, Desc};
/// # let cx = Context::auto();
/// let image = cx.upload(&[1_u8, 2, 3, 4, 5, 6], Desc::new(3, 2, 1, Depth::U8))?;
/// assert_eq!(image.transpose()?.download::<u8>()?, [1, 4, 2, 5, 3, 6]);
/// # Ok::<(), radixel::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[must_use]
#[non_exhaustive]
pub struct Transpose;

impl Transpose {
    /// The operation.
    pub fn new() -> Self {
        Self
    }
}

#[derive(Serialize)]
struct Context {
    tile: [usize; 2],
    tile_words: usize,
    pixel_bytes: usize,
    /// What a pixel is made of, and what it is sure to be aligned to.
    unit: &'static str,
    unit_bytes: usize,
    value: &'static str,
    value_bytes: usize,
    /// Every `skew_rows` rows of a tile lie `skew_bytes` further on.
    skew_rows: usize,
    skew_bytes: usize,
    /// Whether a whole tile is loaded, and stored, as `rounds` words for each work-item.
    moves_words: [bool; 2],
    rounds: usize,
}

pub(crate) fn launch(
    builder: &mut PlanBuilder,
    from: Bound,
    to: Bound,
    target: &Target,
) -> Result<(), Error> {
    let Desc { width, height, depth, batch, .. } = from.desc;
    let (pixel_bytes, pairs) = (from.desc.pixel_bytes(), width == height);
    let group_size = GROUP_SIZE.min(target.max_group_size);
    let skew_bytes = pixel_bytes.next_multiple_of(WORD_BYTES);
    let unit_bytes = (1 << pixel_bytes.trailing_zeros()).min(WORD_BYTES);
    let skew_rows = WORD_BYTES / unit_bytes;
    let bytes_of = |[w, h]: [usize; 2]| {
        (w * h * pixel_bytes + h.div_ceil(skew_rows) * skew_bytes).next_multiple_of(WORD_BYTES)
    };

    let tiles = 1 + usize::from(pairs);
    let fits = |&side: &usize| {
        side * side * pixel_bytes <= TILE_BYTES
            && tiles * bytes_of([side; 2]) <= target.local_memory
    };
    let side = [128, 64, 32, 16].into_iter().find(fits).unwrap_or(8);
    // A thin image gets tiles of its own shape, of half the area to leave room for their skew.
    let thin = |length: usize| length.next_power_of_two();
    let tile = match (width, height) {
        _ if thin(width) < side && height > side => [thin(width), side * side / 2 / thin(width)],
        _ if thin(height) < side && width > side => [side * side / 2 / thin(height), thin(height)],
        _ => [side; 2],
    };
    let words = tile[0] * tile[1] * pixel_bytes / WORD_BYTES;
    let c_type = |bytes| ["uchar", "ushort", "uint"][bytes / 2];
    let value_bytes = depth.bytes().min(WORD_BYTES);
    let [across, down] = [width.div_ceil(tile[0]), height.div_ceil(tile[1])];
    // Only bytes move, so depths of one size share a program, and f64 needs no arithmetic.
    let as_bits = [Depth::U8, Depth::U16, Depth::I32, Depth::I64][depth.bytes().ilog2() as usize];
    let spec = KernelSpec {
        name: NAME,
        label: format!("by {} of {}x{}", if pairs { "pairs" } else { "tiles" }, tile[0], tile[1]),
        template: "transpose/kernel.cl",
        context: Context {
            tile,
            tile_words: bytes_of(tile) / WORD_BYTES,
            pixel_bytes,
            unit: c_type(unit_bytes),
            unit_bytes,
            value: c_type(value_bytes),
            value_bytes,
            skew_rows,
            skew_bytes,
            moves_words: tile.map(|side| {
                side * pixel_bytes % WORD_BYTES == 0 && words.is_multiple_of(group_size)
            }),
            rounds: words / group_size,
        },
        variants: &[("PAIRS", pairs)],
        images: [from.desc.with_depth(as_bits); 2],
        local_memory: tiles * bytes_of(tile),
        groups: [down, if pairs { across / 2 + 1 } else { across }, batch],
        group_size: [group_size, 1, 1],
    };
    builder.launch(
        spec.render()?,
        [arguments_of([from, to]), vec![int4([width, height, 0, 0])]].concat(),
    );
    Ok(())
}

// SAFETY: tiles are cut at the image's edges, and in place a tile and its mirror image have one owner.
unsafe impl Operation for Transpose {
    fn name(&self) -> &str {
        NAME
    }

    fn outputs(&self, inputs: &[Desc]) -> Result<Vec<Desc>, Error> {
        let [input] = exactly(NAME, inputs)?;
        Error::check_shapes(NAME, [input])?;
        Ok(vec![input.with_size(input.height, input.width)])
    }

    fn launch(&self, _inputs: &[Desc], lowering: Lowering<'_>) -> Result<(), Error> {
        let (from, to) = (lowering.builder.inputs[0], lowering.builder.outputs[0]);
        launch(lowering.builder, from, to, lowering.target)
    }

    #[cfg(feature = "native")]
    fn native(&self, inputs: &[Desc]) -> radixel_graph::native::Compilation {
        native::compile(inputs[0])
    }

    fn runs_in_place(&self, _input: Desc) -> bool {
        true
    }

    fn tolerance(&self, _has_floats: bool) -> Tolerance {
        Tolerance::Exact
    }
}
