//! What a tile needs around it, to give its part of the whole image's result.

use radixel_plan::Desc;

use crate::{BackEnd, Error, Graph};

/// How to cut an image into tiles that give the whole image's result. Each pair is across and down.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Halo {
    /// The pixels that a tile needs on each side, as far as the image goes. Its results there are of no use.
    pub radius: [usize; 2],
    /// The frames that it needs before and after its own. With `usize::MAX` it needs them all.
    pub frames: usize,
    /// A tile starts at a multiple of this, as a Bayer mosaic's must. It is a power of two.
    pub alignment: [usize; 2],
}

impl Halo {
    /// For tiles that may start anywhere.
    pub fn of(radius: [usize; 2]) -> Self {
        Self { radius, frames: 0, alignment: [1, 1] }
    }

    /// Whether tiles are cut from `input`, given the graph's first output. Each tile gets the others whole.
    #[doc(hidden)]
    pub fn cuts(input: Desc, output: Desc) -> bool {
        (input.width, input.height) == (output.width, output.height)
    }

    fn joined(self, other: Self, radii: fn(usize, usize) -> usize) -> Self {
        Self {
            radius: [0, 1].map(|axis| radii(self.radius[axis], other.radius[axis])),
            frames: radii(self.frames, other.frames),
            alignment: [0, 1].map(|axis| self.alignment[axis].max(other.alignment[axis])),
        }
    }

    fn covering(self, other: Self) -> Self {
        self.joined(other, usize::max)
    }
}

impl Graph {
    /// What tiles of these inputs need. The error names a node that no halo is enough for.
    ///
    /// ```
    /// # use radixel_codegen::{Depth, Desc, Filter, Graph, Median, Transpose};
    /// let (image, graph) = ([Desc::new(640, 480, 1, Depth::U8)], Graph::from(Median::of(5)));
    /// assert_eq!(graph.clone().then(Filter::box_filter(7, 3)).halo(&image)?.radius, [5, 3]);
    /// assert!(graph.then(Transpose::new()).halo(&image).is_err());
    /// # Ok::<(), radixel_codegen::Error>(())
    /// ```
    pub fn halo(&self, inputs: &[Desc]) -> Result<Halo, Error> {
        let flat = self.flatten(inputs, BackEnd::OpenCl)?;
        let size = flat.images[flat.outputs[0]];
        let is_full_size = |image: usize| Halo::cuts(flat.images[image], size);
        // If no input has that size, all count as cut, so that the error names the node that changes it.
        let has_cut_input = flat.inputs.iter().any(|&image| is_full_size(image));
        // Of each image that is cut, what its tiles need of the inputs.
        let mut halos = vec![None; flat.images.len()];
        for &image in &flat.inputs {
            halos[image] = (is_full_size(image) || !has_cut_input).then_some(Halo::of([0, 0]));
        }
        for node in &flat.nodes {
            let Some(&first) = node.inputs.iter().find(|&&image| halos[image].is_some()) else {
                continue;
            };
            let refuse =
                |reason| Err(Error::NoHalo { operation: node.name.clone(), reason }.at(&node.path));
            let is_as_large = |image: usize| Halo::cuts(flat.images[image], flat.images[first]);
            let (descs, mut own) = (flat.descs(&node.inputs), Halo::of([0, 0]));
            for (index, &image) in node.inputs.iter().enumerate() {
                own = match (halos[image], node.operation.halo(&descs, index)?) {
                    (Some(before), Some(halo)) => {
                        own.covering(before.joined(halo, usize::saturating_add))
                    }
                    (Some(_), None) => return refuse("it reads pixels that are not neighbours"),
                    (None, _) if is_as_large(image) => {
                        return refuse("it reads a constant that is as large as the image");
                    }
                    (None, _) => own,
                };
            }
            if !node.outputs.iter().all(|&image| is_as_large(image)) {
                return refuse("it changes the image's size");
            }
            node.outputs.iter().for_each(|&image| halos[image] = Some(own));
        }
        flat.outputs.iter().try_fold(Halo::of([0, 0]), |all, &image| {
            let reason = "an output does not come from an input of its size";
            let own = halos[image].filter(|_| has_cut_input);
            Ok(all.covering(own.ok_or(Error::NoHalo { operation: "graph".into(), reason })?))
        })
    }
}
