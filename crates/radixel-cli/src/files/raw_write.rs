//! Writing raw frames: packed, plane after plane.

use std::io::Write;

use anyhow::{Result, ensure};

use crate::frame::Frame;

pub(super) fn write(
    out: &mut dyn Write,
    first: Frame,
    rest: impl Iterator<Item = Frame>,
) -> Result<()> {
    let descs = first.descs();
    for (number, frame) in (1..).zip([first].into_iter().chain(rest)) {
        ensure!(
            frame.descs() == descs,
            "frame {number} is {} and the first is {}; a .tif holds unlike frames",
            frame.desc,
            descs[0]
        );
        frame.planes().try_for_each(|(_, values)| out.write_all(values.bytes()))?;
        out.flush()?;
    }
    Ok(())
}
