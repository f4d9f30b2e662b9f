//! Pictures for the comparisons.

use std::io::Cursor;

use image::{DynamicImage, ImageFormat, Rgb, RgbImage};

use crate::sandbox::{PHOTO, Sandbox};

pub(crate) fn encoded(picture: impl Into<DynamicImage>, format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    picture.into().write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

pub(crate) fn png(picture: impl Into<DynamicImage>) -> Vec<u8> {
    encoded(picture, ImageFormat::Png)
}

/// Light grey, with the first `dots` pixels dark blue.
pub(crate) fn dotted(width: u32, height: u32, dots: u32) -> Vec<u8> {
    png(RgbImage::from_fn(width, height, |x, y| {
        Rgb(if y * width + x < dots { [10, 20, 130] } else { [200; 3] })
    }))
}

pub(crate) fn photo() -> RgbImage {
    image::open(PHOTO).unwrap().into_rgb8()
}

/// The photograph with a patch of it moved, and another a little brighter.
pub(crate) fn retouched_photo() -> RgbImage {
    let photo = photo();
    RgbImage::from_fn(photo.width(), photo.height(), |x, y| match (x, y) {
        (100..300, 50..390) => photo[(x + 1, y)],
        (400.., 280..320) => Rgb(photo[(x, y)].0.map(|value| value.saturating_add(3))),
        _ => photo[(x, y)],
    })
}

impl Sandbox {
    pub(crate) fn read_picture(&self, name: &str) -> DynamicImage {
        image::load_from_memory(&self.read(name)).unwrap()
    }

    /// `old/` and `new/`, with a pair of every status but `error`.
    pub(crate) fn write_trees(&self) {
        let sides = [
            ("same.png", Some((8, 0)), Some((8, 0))),
            ("deep/er/slight.png", Some((8, 0)), Some((8, 1))),
            ("worst.png", Some((8, 0)), Some((8, 30))),
            ("wider.png", Some((8, 0)), Some((9, 0))),
            ("gone.png", Some((8, 0)), None),
            ("added/fresh.png", None, Some((8, 0))),
        ];
        for (name, old, new) in sides {
            for (folder, side) in [("old", old), ("new", new)] {
                side.inspect(|&(width, dots)| {
                    self.write(format!("{folder}/{name}"), dotted(width, 6, dots))
                });
            }
        }
    }
}

/// Names that mean something to HTML, JSON, XML, a spreadsheet or a terminal, and how each is shown.
#[cfg(target_os = "linux")]
pub(crate) fn awkward_names() -> Vec<(&'static std::ffi::OsStr, &'static str)> {
    use std::os::unix::ffi::OsStrExt;
    let plain = [
        "\"it's\" & more.png",
        "<script>document.title='run'<\\script><!--.png",
        "=SUM(1,2).png",
        "café #1?%41.png",
        "two\nlines\u{1b}.png",
    ];
    let invalid = [(&b"z\xfe.png"[..], "z\\xfe.png"), (b"z\xff.png", "z\\xff.png")];
    let all = plain.map(|name| (name.as_bytes(), name)).into_iter().chain(invalid);
    all.map(|(bytes, shown)| (OsStrExt::from_bytes(bytes), shown)).collect()
}
