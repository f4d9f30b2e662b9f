//! Finding where a JPEG's picture ends, which its end marker does not always tell.

use std::io::{BufRead, Read};

use crate::input::Input;
use crate::{Error, Result};

pub(super) const START: [u8; 3] = [0xFF, 0xD8, 0xFF];
const END_OF_IMAGE: u8 = 0xD9;
const START_OF_SCAN: u8 = 0xDA;
const NUMBER_OF_LINES: u8 = 0xDC;

/// One picture, with an end marker whether its file had one or not.
#[derive(Default)]
pub(super) struct Picture {
    pub(super) bytes: Vec<u8>,
    /// Height and width, as the frame's header has them.
    pub(super) size: Vec<u8>,
    /// Whether it lists the pictures that follow, as cameras list their previews.
    pub(super) lists_others: bool,
    is_progressive: bool,
    /// Such a scan decodes whatever its length, so only the end marker shows that it is whole.
    is_arithmetic: bool,
    /// Each component's identifier, and a bit for each coefficient that still lacks its last scan.
    lacking: Vec<(u8, u64)>,
}

impl Picture {
    /// Reads from after [`START`]. Once every coefficient has had its last scan, whatever ends that scan ends
    /// the picture, and the decoder will tell if the scan is short.
    pub(super) fn read(input: &mut Input<'_>) -> Result<Self> {
        let mut picture = Self { bytes: START.into(), ..Self::default() };
        loop {
            let is_whole =
                !picture.lacking.is_empty() && picture.lacking.iter().all(|&(_, bits)| bits == 0);
            match input.read_up_to(1)?.first().copied() {
                // Padding.
                Some(0xFF) => continue,
                // An escaped byte, or a marker that has no segment.
                Some(marker @ (0 | 1 | 0xD0..=0xD7)) => picture.bytes.push(marker),
                Some(END_OF_IMAGE) => break,
                Some(marker) if !is_whole || picture.is_arithmetic || marker == NUMBER_OF_LINES => {
                    picture.read_segment(marker, input)?
                }
                _ if is_whole && !picture.is_arithmetic => break,
                _ => return Err(Error::Truncated),
            }
            input.read_until(0xFF, &mut picture.bytes)?;
        }
        picture.bytes.pop_if(|byte| *byte == 0xFF);
        picture.bytes.extend([0xFF, END_OF_IMAGE]);
        Ok(picture)
    }

    fn read_segment(&mut self, marker: u8, input: &mut Input<'_>) -> Result<()> {
        let mut len = [0; 2];
        input.read_exact(&mut len)?;
        let mut segment = vec![0; u16::from_be_bytes(len).saturating_sub(2).into()];
        input.read_exact(&mut segment)?;
        match (marker, &segment[..]) {
            (0xC0..=0xC3 | 0xC9..=0xCB, [_, _, _, _, _, _, components @ ..]) => {
                (self.is_progressive, self.is_arithmetic) = (marker & 3 == 2, marker & 8 != 0);
                self.size = segment[1..5].into();
                self.lacking =
                    components.chunks(3).map(|component| (component[0], u64::MAX)).collect();
            }
            (START_OF_SCAN, &[_, ref components @ .., first, last, precision]) => {
                let completed = match self.is_progressive {
                    false => u64::MAX,
                    true if precision & 15 > 0 => 0,
                    true => (first..=last.min(63)).fold(0, |bits, k| bits | 1 << k),
                };
                for (id, lacking) in &mut self.lacking {
                    if components.iter().step_by(2).any(|scanned| scanned == id) {
                        *lacking &= !completed;
                    }
                }
            }
            (0xE2, [b'M', b'P', b'F', 0, ..]) => self.lists_others = true,
            _ => {}
        }
        self.bytes.extend([marker].iter().chain(&len).chain(&segment));
        Ok(())
    }
}

/// Whether a picture starts anywhere in the rest of `input`, of which `read` has been taken.
pub(super) fn has_further_picture(read: &[u8], input: &mut Input<'_>) -> Result<bool> {
    let mut window = [0; 3];
    for byte in std::io::BufReader::new(read.chain(input)).bytes() {
        window = [window[1], window[2], byte?];
        if window == START {
            return Ok(true);
        }
    }
    Ok(false)
}
