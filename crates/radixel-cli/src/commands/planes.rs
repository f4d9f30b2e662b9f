//! `radixel planar`.

use std::sync::Arc;

use anyhow::Result;
use radixel::Planar;

use crate::chain::Chain;
use crate::channels::Channels;
use crate::pipeline::Job;

#[derive(clap::Args)]
pub(crate) struct PlanarArguments {}

impl Job for PlanarArguments {
    fn extend(&self, chain: &mut Chain) -> Result<()> {
        let (input, own) = (chain.shape.desc, chain.shape.channels);
        let Channels { maximum, white_is_zero, .. } =
            if own.is_light() { own } else { Channels::default() };
        chain.shape.channels = Channels { maximum, white_is_zero, ..Channels::default() };
        chain.shape.origin.axes.planes = true;
        if let Some(stack) = &mut chain.shape.metadata.stack {
            Arc::make_mut(stack).split_channels(input.channels);
        }
        chain.push(chain.light_work(Planar::new()))
    }
}
