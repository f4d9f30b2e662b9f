//! `radixel dct` and `radixel dst`.

use anyhow::{Result, ensure};
use radixel::{Dct, Dst, Graph};

use crate::chain::Chain;
use crate::job::Job;
use crate::workload::Workload;

#[derive(clap::Args)]
pub(crate) struct Arguments<const IS_SINE: bool> {
    /// The inverse transform
    #[arg(long)]
    inverse: bool,
    /// From 1 to 4, as in scipy
    #[arg(long = "type", value_name = "N", default_value_t = 2)]
    number: usize,
    /// Transform each row by itself
    #[arg(long)]
    rows: bool,
    /// Transform each column by itself
    #[arg(long, conflicts_with = "rows")]
    columns: bool,
    /// Take the frames for a volume, and transform through them too
    #[arg(long)]
    volume: bool,
    /// Transform only through the frames
    #[arg(long, conflicts_with_all = ["rows", "columns", "volume"])]
    depthwise: bool,
}

impl<const IS_SINE: bool> Job for Arguments<IS_SINE> {
    fn extend(&self, chain: &mut Chain) -> Result<()> {
        super::dft::make_signal(chain)?;
        let (input, name) = (chain.shape.desc, if IS_SINE { "dst" } else { "dct" });
        ensure!(!chain.shape.channels.is_complex, "{name} takes real values, not complex ones");
        ensure!(
            input.channels == 1,
            "{name} takes 1 channel, not {}; if the first axis is frames, add --stack",
            input.channels
        );
        macro_rules! transform {
            ($type:ident) => {{
                let plain = if self.inverse { $type::inverse() } else { $type::forward() };
                let flags = [
                    (self.rows, $type::rows as fn($type) -> $type),
                    (self.columns, $type::columns),
                    (self.volume, $type::volume),
                    (self.depthwise, $type::depthwise),
                ];
                let chosen = flags.into_iter().filter(|(is_set, _)| *is_set);
                Graph::from(chosen.fold(plain.of_type(self.number), |own, (_, set)| set(own)))
            }};
        }
        let transform = if IS_SINE { transform!(Dst) } else { transform!(Dct) };
        chain.push(Workload::new(transform, 2.0 * input.pixel_bytes() as f64))
    }

    fn takes_volume(&self) -> bool {
        self.volume || self.depthwise
    }
}
