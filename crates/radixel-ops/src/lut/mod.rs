//! Looking values up in a table.

mod color_map;

pub use color_map::ColorMap;
use radixel_graph::kernel::Step;
use radixel_graph::{Access, Error, Graph, Literal, Operation, Tolerance, exactly};
use radixel_plan::{Depth, Desc, Element};
use serde_json::json;

const NAME: &str = "lut";

/// Each value's entry in a table, as OpenCV's `LUT`. The result has the table's depth.
///
/// The table is a row of 256 pixels for an image of 8 bits, or of 65,536 for one of 16. A signed value's bits are its
/// index. A table of one channel serves for all, and an image of one channel gets all of the table's.
///
/// ```
/// # use radixel::{Context, Depth, Desc, Lut};
/// # let cx = Context::auto();
/// let squares: Vec<u16> = (0..256).map(|value| value * value).collect();
/// let row = cx.upload(&[3_u8, 255], Desc::new(2, 1, 1, Depth::U8))?;
/// assert_eq!(row.apply(Lut::of(&squares, 1)?)?.download::<u16>()?, [9, 65025]);
/// # Ok::<(), radixel::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[must_use]
pub struct Lut(Option<Literal>);

impl Lut {
    /// By a table of `values`, with so many `channels` in each entry.
    pub fn of<T: Element>(values: &[T], channels: usize) -> Result<Self, Error> {
        let table = Desc::new(values.len() / channels.max(1), 1, channels, T::DEPTH);
        table.check_slice(values).map_err(|problem| Error::Shape { operation: NAME, problem })?;
        Ok(Self(Some(Literal::new(values, table))))
    }

    /// By the second input, which can change between runs. It has one frame, or one for each of the image's.
    pub fn of_input() -> Self {
        Self(None)
    }

    fn output(&self, inputs: &[Desc]) -> Result<Desc, Error> {
        let [image, table] = match &self.0 {
            Some(table) => [exactly::<1>(NAME, inputs)?[0], table.desc()],
            None => exactly(NAME, inputs)?,
        };
        Error::check_shapes(NAME, [image, table])?;
        if !matches!(image.depth, Depth::U8 | Depth::I8 | Depth::U16 | Depth::I16) {
            return Err(Error::Input {
                operation: NAME,
                got: image,
                needs: "integers of 8 or 16 bits".into(),
            });
        }
        let entries = 1 << (8 * image.depth.bytes());
        if (table.width, table.height) != (entries, 1)
            || ![1, image.batch].contains(&table.batch)
            || (image.channels > 1 && ![1, image.channels].contains(&table.channels))
        {
            let needs =
                format!("a table of {entries}x1 pixels for {image}, with its channels or with one");
            return Err(Error::Input { operation: NAME, got: table, needs });
        }
        let output =
            image.with_channels(image.channels.max(table.channels)).with_depth(table.depth);
        Error::check_shapes(NAME, [output]).map(|()| output)
    }
}

// SAFETY: `outputs` makes sure that the table has an entry for every value of the image's depth.
unsafe impl Operation for Lut {
    fn name(&self) -> &str {
        NAME
    }

    fn outputs(&self, inputs: &[Desc]) -> Result<Vec<Desc>, Error> {
        Ok(vec![self.output(inputs)?])
    }

    fn expand(&self, _inputs: &[Desc]) -> Result<Option<Graph>, Error> {
        Ok(self.0.clone().map(|table| Literal::bind([table], Self::of_input(), 1)))
    }

    fn step(&self, inputs: &[Desc]) -> Result<Option<Step>, Error> {
        let index = if inputs[0].depth.bytes() == 1 { "uchar" } else { "ushort" };
        Ok(Some(Step::new(NAME, "lut/step.cl", json!({ "index": index }))))
    }

    fn access(&self, _inputs: &[Desc], index: usize) -> Result<Access, Error> {
        Ok(if index == 0 { Access::Pixel } else { Access::Whole })
    }

    #[cfg(feature = "native")]
    fn native(&self, inputs: &[Desc]) -> radixel_graph::native::Compilation {
        native::compile(inputs[0], inputs[1], self.output(inputs)?)
    }

    fn tolerance(&self, _has_floats: bool) -> Tolerance {
        Tolerance::Exact
    }
}

#[cfg(feature = "native")]
mod native {
    use bytemuck::{Pod, cast_slice};
    use radixel_graph::native::{Compilation, by_pixels};
    use radixel_plan::Desc;

    use crate::simd::with_size;

    pub(super) fn compile(image: Desc, table: Desc, output: Desc) -> Compilation {
        if image.depth.bytes() == 1 {
            indexed_by::<u8, 256>(image, table, output)
        } else {
            indexed_by::<u16, 65536>(image, table, output)
        }
    }

    /// With the number of `ENTRIES` known, no index needs a check.
    fn indexed_by<I: Pod + Into<usize>, const ENTRIES: usize>(
        image: Desc,
        table: Desc,
        output: Desc,
    ) -> Compilation {
        by_pixels(output, move |segment, results: &mut [u8]| {
            let (indices, entries): (&[I], &[u8]) = (
                cast_slice(segment.pixels(0, segment.y, segment.columns.clone())),
                segment.row(1, 0),
            );
            if image.channels == 1 || table.channels == 1 {
                return with_size!(table.pixel_bytes(), {
                    let entries = &entries.as_chunks::<SIZE>().0[..ENTRIES];
                    results
                        .as_chunks_mut()
                        .0
                        .iter_mut()
                        .zip(indices)
                        .for_each(|(result, &index)| *result = entries[index.into()]);
                });
            }
            with_size!(table.depth.bytes(), [1, 2, 4, 8], {
                const BYTES: usize = SIZE;
                let (entries, results) =
                    (entries.as_chunks::<BYTES>().0, results.as_chunks_mut::<BYTES>().0);
                with_size!(image.channels, [2, 3, 4], {
                    let entries = &entries.as_chunks::<SIZE>().0[..ENTRIES];
                    for (result, pixel) in results
                        .as_chunks_mut::<SIZE>()
                        .0
                        .iter_mut()
                        .zip(indices.as_chunks::<SIZE>().0)
                    {
                        (0..SIZE).for_each(|c| result[c] = entries[pixel[c].into()][c]);
                    }
                });
            });
        })
    }
}
