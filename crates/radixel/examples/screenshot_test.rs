//! A screenshot test inside `cargo test`: a picture against its baseline, with a diff image on failure.
//!
//!     cargo test -p radixel --example screenshot_test

use std::error::Error;
use std::path::Path;

use image::{ColorType, RgbaImage};
use radixel::diff::{BuiltIn, Differ, Pair};
use radixel::{Context, Depth, Desc, Rect, View};

/// Fails unless `screenshot` looks like the PNG at `baseline`, but for the `ignored` area. The changed
/// pixels are then shown in a file beside that. With `bless`, the screenshot becomes the baseline.
pub fn check_screenshot(
    screenshot: &RgbaImage,
    baseline: &Path,
    ignored: Rect,
    bless: bool,
) -> Result<(), Box<dyn Error>> {
    if bless {
        return Ok(screenshot.save(baseline)?);
    }
    let expected = image::open(baseline)?.to_rgba8();
    let pair = Pair::new(view(&expected)?, view(screenshot)?).ignore(ignored).with_masks();
    // One small pair does not repay starting a GPU.
    let comparison = Differ::new(&Context::native()).metric(BuiltIn::PIXELMATCH).compare(&pair)?;
    let found = comparison.measurement("pixelmatch").ok_or("the screenshot has another size")?;
    let Some(mask) = found.mask.as_ref().filter(|_| found.different_pixels > 0) else {
        return Ok(());
    };
    let (diff, (width, height)) = (baseline.with_extension("diff.png"), expected.dimensions());
    image::save_buffer(&diff, &pair.highlight(mask)?, width, height, ColorType::Rgb8)?;
    Err(format!("{found}; see {}", diff.display()).into())
}

fn view(picture: &RgbaImage) -> Result<View<'_>, radixel::Error> {
    View::packed(
        picture,
        Desc::new(picture.width() as usize, picture.height() as usize, 4, Depth::U8),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    const CLOCK: Rect = Rect::new(120, 0, 40, 10);

    /// Stands in for a user interface: a button, and a clock that is never the same twice.
    fn render(button_width: u32, time: u8) -> RgbaImage {
        RgbaImage::from_fn(160, 80, |x, y| match (x, y) {
            (120.., ..10) => [time, time, time, 255].into(),
            (20.., 30..50) if x < 20 + button_width => [0, 90, 200, 255].into(),
            _ => [255; 4].into(),
        })
    }

    #[test]
    fn the_clock_may_change_but_the_button_may_not() -> Result<(), Box<dyn Error>> {
        let folder = tempfile::tempdir()?;
        let baseline = folder.path().join("button.png");
        check_screenshot(&render(70, 0), &baseline, CLOCK, true)?;
        check_screenshot(&render(70, 200), &baseline, CLOCK, false)?;

        let error =
            check_screenshot(&render(80, 0), &baseline, CLOCK, false).unwrap_err().to_string();
        assert!(
            error.starts_with("200 of 12400 pixels differ, within 10x20 at (90, 30);"),
            "{error}"
        );
        let diff = image::open(folder.path().join("button.diff.png"))?.to_rgb8();
        assert_eq!(diff.pixels().filter(|pixel| pixel.0 == [255, 0, 0]).count(), 200);
        assert_eq!((diff[(95, 40)].0, diff[(0, 0)].0), ([255, 0, 0], [255; 3]));
        Ok(())
    }
}
