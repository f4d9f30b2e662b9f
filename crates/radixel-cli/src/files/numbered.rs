//! Output names with a place for a frame's number, such as `f%03d.png`.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

/// What the `-o` of a command that writes frames stands for.
pub(crate) struct Numbered {
    folder: PathBuf,
    before: String,
    digits: usize,
    after: String,
}

impl Numbered {
    /// `Err` holds the path itself if it has no place for a number. Only `%d` and `%0Nd` are places, so that
    /// `a%20dog.png` is a name. `%%d` is the text `%d`.
    pub(crate) fn parse(path: &Path) -> Result<Result<Self, PathBuf>> {
        let Some(name) = path.file_name().and_then(|name| name.to_str()) else {
            return Ok(Err(path.into()));
        };
        let (mut pieces, mut widths, mut rest) = (vec![String::new()], Vec::new(), name);
        while let Some(letter) = rest.chars().next() {
            let (text, len) = match (place_at(rest), rest.strip_prefix('%').and_then(place_at)) {
                (Some((digits, len)), _) => {
                    widths.push(digits);
                    pieces.push(String::new());
                    ("", len)
                }
                (_, Some((_, len))) => (&rest[1..=len], len + 1),
                _ => (&rest[..letter.len_utf8()], letter.len_utf8()),
            };
            pieces[widths.len()] += text;
            rest = &rest[len..];
        }
        ensure!(
            widths.len() <= 1,
            "{}: it has more than one place for a frame's number",
            path.display()
        );
        Ok(match widths[..] {
            [digits] => Ok(Self {
                folder: path.with_file_name(""),
                after: pieces.remove(1),
                digits,
                before: pieces.remove(0),
            }),
            _ => Err(path.with_file_name(&pieces[0])),
        })
    }

    pub(super) fn path(&self, number: usize) -> PathBuf {
        let Self { folder, before, digits, after } = self;
        folder.join(format!("{before}{number:0digits$}{after}"))
    }
}

/// The digits and the length of a place at the start of `text`.
fn place_at(text: &str) -> Option<(usize, usize)> {
    match text.as_bytes() {
        [b'%', b'd', ..] => Some((1, 2)),
        [b'%', b'0', digits @ b'1'..=b'9', b'd', ..] => Some((usize::from(digits - b'0'), 4)),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_place_for_a_number_is_filled_in() {
        let cases = [
            ("out/f%03d.png", "out/f007.png"),
            ("%d.npy", "7.npy"),
            ("é 50% %02d.tif", "é 50% 07.tif"),
            ("a%20dog.png", "a%20dog.png"),
            ("100%%done.png", "100%done.png"),
            ("%d/100%%.png", "%d/100%%.png"),
        ];
        for (given, expected) in cases {
            let path = Numbered::parse(given.as_ref())
                .unwrap()
                .map_or_else(|plain| plain, |own| own.path(7));
            assert_eq!(path, Path::new(expected));
        }
        assert!(Numbered::parse("%d-%d.png".as_ref()).is_err());
    }
}
