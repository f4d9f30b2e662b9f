//! A convolution's passes on a device.

use radixel_graph::Error;
use radixel_graph::kernel::{Bound, arguments_of, int4, real4, signed_int4};
use radixel_plan::{Argument, Constant, Desc, Slot};

use super::{Convolution, Form, Tiling, as_rows};
use crate::border::Border;
use crate::dft::{Dft, Edge, Launcher, Load, Pass, Place, Store, Wiring};

pub(crate) fn launch(convolution: &Convolution, launcher: &mut Launcher<'_>) -> Result<(), Error> {
    let (builder, desc) = (&mut launcher.builder, convolution.spectrum());
    let (first, last) = (builder.inputs[0], builder.inputs[builder.inputs.len() - 1]);
    let image = (convolution.work != Form::KernelSpectrum).then_some(first);
    let (kernel, spectrum) = match &convolution.work {
        Form::Whole => (Some(last), builder.scratch(desc)),
        Form::KernelSpectrum => (Some(last), builder.outputs[0]),
        Form::BySpectrum => (None, last),
        Form::ByTaps(taps) => {
            (None, Bound::new(builder.slot(Slot::Table(convolution.spectrum_of(taps)?)), desc))
        }
    };
    let mut product = arguments_of([spectrum]);
    if let Form::ByTaps(_) = convolution.work {
        // A table has no layout of its own.
        product[1] = Argument::Constant(Constant::Ulong4([0, desc.row_bytes() as u64, 0, 0]));
    }
    product.push(int4([desc.width, 0, 0, 0]));

    let mut passes = Passes { convolution, launcher };
    if let Some(kernel) = kernel {
        passes.transform_kernel(kernel, spectrum)?;
    }
    if let Some(image) = image {
        match convolution.deep {
            Some(deep) => passes.convolve_volume(deep, image, product)?,
            None => passes.convolve(image, product)?,
        }
    }
    Ok(())
}

struct Passes<'a, 'b> {
    convolution: &'a Convolution,
    launcher: &'a mut Launcher<'b>,
}

impl Passes<'_, '_> {
    fn transform_kernel(&mut self, kernel: Bound, spectrum: Bound) -> Result<(), Error> {
        let Convolution { across, down, deep, turns_kernel, .. } = *self.convolution;
        let Desc { width, height, channels, batch, .. } = kernel.desc;
        let (builder, planes) = (&mut self.launcher.builder, self.convolution.planes(batch));
        let strips = builder.scratch(planes.with_size(across.pitch(), height * channels));
        let planes = if deep.is_some() { builder.scratch(planes) } else { spectrum };

        let mut rows = self.along_rows(Dft::forward(), strips.desc)?;
        (rows.load, rows.edge) = (Load::Tile, Edge::Rolled);
        let (start, direction) = across.kernel_walk(turns_kernel);
        let load = vec![
            int4([0; 4]),
            int4([width, height, 0, 0]),
            signed_int4([1, direction, start, 0]),
            real4([0.0; 4], self.convolution.depth),
        ];
        self.launcher.pass(rows, Wiring { load, ..Wiring::new(kernel, strips) })?;

        self.transform_taps(rows, down, height, [strips, planes])?;
        let Some(deep) = deep else { return Ok(()) };
        rows.frames = 1;
        let frames = Bound::new(planes.slot, as_rows(planes.desc));
        self.transform_taps(rows, deep, batch, [frames, spectrum])
    }

    /// Down columns that hold so many `taps`.
    fn transform_taps(
        &mut self,
        like: Pass,
        tiling: Tiling,
        taps: usize,
        [from, to]: [Bound; 2],
    ) -> Result<(), Error> {
        let mut columns = like.down_bands(tiling.period, [to.desc.width, taps], 1, Store::Complex);
        (columns.edge, columns.to) = (Edge::Rolled, Place::Output);
        let (start, direction) = tiling.kernel_walk(self.convolution.turns_kernel);
        let load = vec![self.bands(direction, start)];
        self.launcher.pass(columns, Wiring { load, ..Wiring::new(from, to) })
    }

    /// Every pass between the first and the last works in place.
    fn convolve_volume(
        &mut self,
        deep: Tiling,
        image: Bound,
        product: Vec<Argument>,
    ) -> Result<(), Error> {
        let convolution @ &Convolution { across, input, output, .. } = self.convolution;
        let builder = &mut self.launcher.builder;
        let result = builder.outputs[0];
        let planes = builder.scratch(convolution.planes(input.batch.max(output.batch)));
        let mut first = self.transform_rows(image, planes)?;
        let bins =
            |frames| planes.desc.with_size(across.bins(), planes.desc.height).with_batch(frames);
        self.down_columns(Dft::forward().nonzero_rows(input.height), bins(input.batch), planes)?;

        first.frames = 1;
        let stored = [as_rows(planes.desc).width, input.batch];
        let wiring = Wiring {
            load: vec![self.bands(0, 0)],
            product,
            store: vec![int4([1, deep.step, output.batch, 0])],
            ..Wiring::new(planes, planes)
        };
        self.launcher.pass(first.down_bands(deep.period, stored, 1, Store::Band), wiring)?;

        self.down_columns(Dft::inverse(), bins(output.batch), planes)?;
        self.restore_rows(planes, result)
    }

    /// The column pass of `dft`, on the part of `planes` that holds `bins`.
    fn down_columns(&mut self, dft: Dft, bins: Desc, planes: Bound) -> Result<(), Error> {
        let Some(&(mut pass)) = dft.resolve(bins)?.whole_passes(self.launcher.target).get(1) else {
            return Ok(());
        };
        (pass.from, pass.to) = (Place::Scratch, Place::Scratch);
        self.launcher.pass(pass, Wiring::new(planes, planes))
    }

    fn convolve(&mut self, image: Bound, product: Vec<Argument>) -> Result<(), Error> {
        let convolution @ &Convolution { across, down, output, .. } = self.convolution;
        let rows = convolution.rows().len();
        let builder = &mut self.launcher.builder;
        let result = builder.outputs[0];
        // Bands overlap, so only a lone one can be overwritten.
        let [before, after] = match down.count {
            1 => [builder.scratch(convolution.strip_image(rows.max(output.height))); 2],
            _ => [rows, output.height].map(|rows| builder.scratch(convolution.strip_image(rows))),
        };
        let first = self.transform_rows(image, before)?;

        let stored = [convolution.strips() * across.pitch(), rows];
        let wiring = Wiring {
            load: vec![self.bands(down.step as isize, convolution.first_band())],
            product,
            store: vec![int4([down.count, down.step, output.height, 0])],
            ..Wiring::new(before, after)
        };
        self.launcher
            .pass(first.down_bands(down.period, stored, down.count, Store::Band), wiring)?;
        self.restore_rows(after, result)
    }

    fn transform_rows(&mut self, image: Bound, strips: Bound) -> Result<Pass, Error> {
        let convolution @ &Convolution { across, border, input, .. } = self.convolution;
        let rows = convolution.rows();
        let mut pass = self.along_rows(Dft::forward(), convolution.strip_image(rows.len()))?;
        let mut wiring = Wiring::new(image, strips);
        if !self.has_plain_rows(input) || rows != (0..input.height as isize) {
            let reach = across.lead.max(convolution.needed_columns().saturating_sub(input.width));
            pass.load = Load::Tile;
            pass.edge = match border {
                Border::Constant => Edge::Constant,
                _ if across.is_whole_image() => Edge::Constant,
                _ if reach < input.width => Edge::Near,
                _ => Edge::Far,
            };
            wiring.load = vec![
                if convolution.reads_parent { image.margins() } else { int4([0; 4]) },
                int4([input.width, input.height, border as usize, convolution.needed_columns()]),
                signed_int4([
                    across.count as isize,
                    across.step as isize,
                    -(across.lead as isize),
                    rows.start,
                ]),
                real4(convolution.border_value, convolution.depth),
            ];
        }
        self.launcher.pass(pass, wiring).map(|()| pass)
    }

    fn restore_rows(&mut self, strips: Bound, result: Bound) -> Result<(), Error> {
        let convolution @ &Convolution { across, output, delta, .. } = self.convolution;
        let inverse = Dft::inverse().width(across.period);
        let mut pass = self
            .along_rows(inverse, convolution.strip_image(output.height).with_batch(output.batch))?;
        pass.scale = convolution.final_scale();
        let mut wiring = Wiring::new(strips, result);
        if !self.has_plain_rows(output) || delta != 0.0 {
            pass.store = Store::Tile;
            wiring.store = vec![
                int4([across.count, across.step, output.width, 0]),
                real4([delta, 0.0, 0.0, 0.0], convolution.depth),
            ];
        }
        self.launcher.pass(pass, wiring)
    }

    /// Whether the rows of `image` are the FFT's lines as they lie.
    fn has_plain_rows(&self, image: Desc) -> bool {
        let Convolution { across, depth, .. } = *self.convolution;
        across.is_whole_image()
            && (image.width, image.channels, image.depth) == (across.period, 1, depth)
    }

    /// The pass between real lines and `strips`, in the direction of `dft`.
    fn along_rows(&self, dft: Dft, strips: Desc) -> Result<Pass, Error> {
        let (across, is_forward) = (self.convolution.across, dft == Dft::forward());
        let (width, channels) = if is_forward { (across.period, 1) } else { (across.bins(), 2) };
        let input = strips.with_size(width, strips.height).with_channels(channels);
        let transform = dft.rows().half_spectrum().resolve(input)?;
        let mut pass = transform.whole_passes(self.launcher.target)[0];
        *if is_forward { &mut pass.to } else { &mut pass.from } = Place::Scratch;
        Ok(pass)
    }

    fn bands(&self, step: isize, start: isize) -> Argument {
        let across = self.convolution.across;
        signed_int4([across.pitch() as isize, across.bins() as isize, step, start])
    }
}
