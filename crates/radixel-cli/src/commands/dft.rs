//! `radixel dft`.

use anyhow::{Result, ensure};
use radixel::{ColorCode, Convert, Depth, Desc, Dft, Graph};

use crate::console;
use crate::engine::Work;
use crate::files::Format;
use crate::frame::{Frame, Shape};
use crate::pipeline::Job;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// The inverse transform. One channel is then a CCS-packed spectrum
    #[arg(long)]
    inverse: bool,
    /// Divide by the number of values in one transform
    #[arg(long)]
    scale: bool,
    /// Transform each row by itself
    #[arg(long)]
    rows: bool,
    /// Transform each column by itself
    #[arg(long, conflicts_with_all = ["rows", "width", "nonzero_rows"])]
    columns: bool,
    /// Give a real input's whole spectrum, not the CCS-packed one
    #[arg(long, conflicts_with = "half_spectrum")]
    complex_output: bool,
    /// Make the inverse of a complex input real
    #[arg(long)]
    real_output: bool,
    /// Use numpy's rfft2 layout: width / 2 + 1 complex bins in a row
    #[arg(long)]
    half_spectrum: bool,
    /// The width of a half spectrum's inverse [default: 2 * (bins - 1)]
    #[arg(long, value_name = "N", requires_all = ["inverse", "half_spectrum"])]
    width: Option<usize>,
    /// The same for the height, with --columns
    #[arg(long, value_name = "N", requires_all = ["inverse", "half_spectrum", "columns"])]
    height: Option<usize>,
    /// Take input rows from N on as zero; an inverse to real computes only N output rows. 0 means all
    #[arg(long, value_name = "N", default_value_t = 0, hide_default_value = true)]
    nonzero_rows: usize,
}

impl Job for Arguments {
    fn prepare(&self, frame: Frame) -> Result<Frame> {
        let frame = as_signal(frame)?;
        ensure!(
            frame.desc.channels <= 2,
            "dft takes 1 channel (real) or 2 (complex), not {}; if the first axis is frames, add --stack",
            frame.desc.channels
        );
        Ok(frame)
    }

    fn work(&self, &Shape { desc: input, .. }: &Shape) -> Work {
        let flags = [
            (self.scale, Dft::scaled as fn(Dft) -> Dft),
            (self.rows, Dft::rows),
            (self.columns, Dft::columns),
            (self.complex_output, Dft::complex_output),
            (self.real_output, Dft::real_output),
            (self.half_spectrum, Dft::half_spectrum),
        ];
        let plain = if self.inverse { Dft::inverse() } else { Dft::forward() };
        let dft =
            flags.into_iter().fold(plain, |dft, (is_set, set)| if is_set { set(dft) } else { dft });
        let dft = self.height.into_iter().fold(dft, Dft::height);
        work(
            self.width.map_or(dft, |width| dft.width(width)).nonzero_rows(self.nonzero_rows),
            input,
        )
    }

    fn adaptations(&self, input: &Shape) -> Vec<Graph> {
        to_signal(input, input.origin.is_picture)
    }

    fn reshape(&self, result: &mut Shape) {
        result.is_complex = result.desc.channels == 2;
    }

    fn finish(&self, _: &Shape, result: Frame, _: Format) -> Result<Frame> {
        Ok(Frame { is_complex: result.desc.channels == 2, ..result })
    }
}

/// Floats, and a picture's brightness.
pub(super) fn as_signal(mut frame: Frame) -> Result<Frame> {
    if frame.origin.is_picture && frame.desc.channels > 1 && !frame.is_complex {
        console::notice("the picture is taken as grey");
        frame = frame.into_grey()?;
    }
    let depth = frame.desc.depth;
    let frame = frame.into_float()?;
    if frame.desc.depth != depth {
        console::notice(&format!("{depth} values are taken as f32"));
    }
    Ok(frame)
}

/// The same as steps of a graph.
pub(super) fn to_signal(&Shape { desc, last_code, .. }: &Shape, takes_colours: bool) -> Vec<Graph> {
    let is_blue_first = last_code.is_some_and(|code| code.spaces().1.storage().blue_first);
    let grey = if is_blue_first { ColorCode::Bgr2Gray } else { ColorCode::Rgb2Gray };
    let grey = (takes_colours && desc.channels > 2).then(|| {
        console::notice("the picture is taken as grey");
        grey.into()
    });
    let floats =
        (!matches!(desc.depth, Depth::F32 | Depth::F64)).then(|| Convert::to(Depth::F32).into());
    let in_order =
        if matches!(desc.depth, Depth::U8 | Depth::U16) { [grey, floats] } else { [floats, grey] };
    in_order.into_iter().flatten().collect()
}

fn work(dft: Dft, input: Desc) -> Work {
    Work::new(dft, input.pixel_bytes() as f64)
}
