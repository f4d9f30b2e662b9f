//! `radixel dft`.

use anyhow::{Result, ensure};
use radixel::{Depth, Dft};

use crate::chain::Chain;
use crate::channels::Channels;
use crate::console;
use crate::frame::FileKind;
use crate::job::Job;
use crate::workload::Workload;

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
    /// Take the frames for a volume, and transform through them too. A real one gives its whole or its half spectrum
    #[arg(long)]
    volume: bool,
    /// Transform only through the frames
    #[arg(long, conflicts_with_all = ["rows", "columns", "volume", "width", "nonzero_rows"])]
    depthwise: bool,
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
    /// The same for the number of frames, with --depthwise
    #[arg(long, value_name = "N", requires_all = ["inverse", "half_spectrum", "depthwise"])]
    slices: Option<usize>,
    /// Take input rows from N on as zero; an inverse to real computes only N output rows. 0 means all
    #[arg(long, value_name = "N", default_value_t = 0, hide_default_value = true)]
    nonzero_rows: usize,
}

impl Job for Arguments {
    fn extend(&self, chain: &mut Chain) -> Result<()> {
        make_signal(chain)?;
        let input = chain.shape.desc;
        ensure!(
            input.channels <= 2,
            "dft takes 1 channel (real) or 2 (complex), not {}; if the first axis is frames, add --stack",
            input.channels
        );
        let flags = [
            (self.scale, Dft::scaled as fn(Dft) -> Dft),
            (self.rows, Dft::rows),
            (self.columns, Dft::columns),
            (self.volume, Dft::volume),
            (self.depthwise, Dft::depthwise),
            (self.complex_output, Dft::complex_output),
            (self.real_output, Dft::real_output),
            (self.half_spectrum, Dft::half_spectrum),
        ];
        let plain = if self.inverse { Dft::inverse() } else { Dft::forward() };
        let dft =
            flags.into_iter().fold(plain, |dft, (is_set, set)| if is_set { set(dft) } else { dft });
        let dft = self.height.into_iter().fold(dft, Dft::height);
        let dft = self.slices.into_iter().fold(dft, Dft::batch);
        let dft = self.width.map_or(dft, |width| dft.width(width)).nonzero_rows(self.nonzero_rows);
        chain.push(Workload::new(dft, input.pixel_bytes() as f64))?;
        chain.shape.channels = Channels::of_array(chain.shape.desc.channels == 2);
        Ok(())
    }

    fn takes_volume(&self) -> bool {
        self.volume || self.depthwise
    }
}

/// Floats, and a picture's brightness.
pub(super) fn make_signal(chain: &mut Chain) -> Result<()> {
    chain.shape.change_domain();
    let shape = &chain.shape;
    if shape.origin.kind != FileKind::Array && shape.desc.channels > 1 && !shape.channels.is_complex
    {
        console::notice("the picture is taken as grey");
        chain.make_grey()?;
    }
    let depth = chain.shape.desc.depth;
    if !matches!(depth, Depth::F32 | Depth::F64) {
        console::notice(&format!("{depth} values are taken as f32"));
    }
    chain.make_float()
}
