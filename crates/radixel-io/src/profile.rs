//! Colour profiles, and whether two of them show the same values alike.

use std::borrow::Cow;
use std::fmt;
use std::sync::Arc;

use moxcms::{
    Chromaticity, CicpProfile, ColorPrimaries, ColorProfile as Parsed, DataColorSpace, Layout,
    MatrixCoefficients, ProfileText, TransformF32Executor, TransformOptions, XyY, curve_from_gamma,
};

/// How far a value may move, of the whole range, and still look the same. The many profiles that call
/// themselves sRGB differ by less.
const TOLERANCE: f32 = 2.0 / 255.0;

/// How a picture's values are to be shown: an ICC profile, or what a PNG has in its place.
#[derive(Clone, PartialEq)]
pub struct ColorProfile(pub(crate) Source);

#[derive(Clone, PartialEq)]
pub(crate) enum Source {
    Icc(Arc<[u8]>),
    /// PNG's gAMA and cHRM. The points are white, red, green and blue.
    Gamma {
        gamma: Option<f32>,
        points: Option<[[f32; 2]; 4]>,
    },
    /// PNG's cICP, by the numbers of ITU-T H.273, and any ICC profile beside it for older viewers.
    CodePoints {
        primaries: u8,
        transfer: u8,
        icc: Option<Arc<[u8]>>,
    },
}

impl ColorProfile {
    /// From the bytes of an ICC profile.
    pub fn from_icc(bytes: &[u8]) -> Self {
        Self(Source::Icc(bytes.into()))
    }

    /// A file's own bytes, unless they describe values that the frame no longer has, such as CMYK.
    pub(crate) fn embedded(icc: &[u8]) -> Option<Self> {
        matches!(icc.get(16..20), Some(b"RGB " | b"GRAY")).then(|| Self::from_icc(icc))
    }

    /// As an ICC profile for a grey or an RGB picture. It is the file's own if that is of this kind.
    /// `None` if it is damaged, or has no such form.
    pub fn to_icc(&self, is_gray: bool) -> Option<Cow<'_, [u8]>> {
        let space: &[u8] = if is_gray { b"GRAY" } else { b"RGB " };
        if let Source::Icc(icc) | Source::CodePoints { icc: Some(icc), .. } = &self.0
            && icc.get(16..20) == Some(space)
        {
            return Some(Cow::Borrowed(icc));
        }
        let mut parsed = self.to_rgb()?;
        if is_gray {
            let curve = parsed.green_trc?;
            parsed = Parsed::new_gray_with_gamma(1.0);
            parsed.gray_trc = Some(curve);
        }
        parsed.encode().ok().map(Cow::Owned)
    }

    /// A grey profile becomes an RGB one with its curve in each channel.
    fn to_rgb(&self) -> Option<Parsed> {
        let mut rgb = Parsed::new_srgb();
        (rgb.cicp, rgb.description) = (None, None);
        let curve = match &self.0 {
            Source::Icc(icc) => match Parsed::new_from_slice(icc).ok()? {
                parsed if parsed.color_space == DataColorSpace::Rgb => return Some(parsed),
                parsed => Some(parsed.gray_trc?),
            },
            &Source::CodePoints { primaries, transfer, .. } => {
                return Some(Parsed::new_from_cicp(CicpProfile {
                    color_primaries: primaries.try_into().ok()?,
                    transfer_characteristics: transfer.try_into().ok()?,
                    matrix_coefficients: MatrixCoefficients::Identity,
                    full_range: true,
                }));
            }
            &Source::Gamma { gamma, points } => {
                if let Some(points) = points {
                    let [white, red, green, blue] = points.map(|[x, y]| Chromaticity::new(x, y));
                    let white = XyY::new(white.x.into(), white.y.into(), 1.0);
                    rgb.update_rgb_colorimetry(white, ColorPrimaries { red, green, blue });
                }
                gamma.map(|gamma| curve_from_gamma(gamma.recip()))
            }
        };
        if curve.is_some() {
            (rgb.red_trc, rgb.green_trc, rgb.blue_trc) = (curve.clone(), curve.clone(), curve);
        }
        Some(rgb)
    }
}

/// Its name, such as `Display P3`.
impl fmt::Display for ColorProfile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name_in = |icc| match Parsed::new_from_slice(icc).ok()?.description? {
            ProfileText::PlainString(name) => Some(name),
            ProfileText::Localizable(names) => Some(names.into_iter().next()?.value),
            ProfileText::Description(name) => Some(name.ascii_string),
        };
        match &self.0 {
            Source::Icc(icc) => f.write_str(
                name_in(icc).as_deref().unwrap_or("an ICC profile").trim_matches(['\0', ' ']),
            ),
            Source::Gamma { gamma: Some(gamma), points } => {
                let primaries = if points.is_some() { " and given primaries" } else { "" };
                write!(f, "gamma {:.2}{primaries}", gamma.recip())
            }
            Source::Gamma { .. } => f.write_str("given primaries"),
            Source::CodePoints { primaries, transfer, .. } => {
                write!(f, "cICP {primaries}/{transfer}")
            }
        }
    }
}

impl fmt::Debug for ColorProfile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "ColorProfile({self})")
    }
}

/// Two profiles that show some colours differently.
pub struct ProfileDifference {
    /// Both ways, since the narrower gamut clips a colour at its edge back to the same values.
    transforms: Vec<Arc<TransformF32Executor>>,
}

impl ProfileDifference {
    /// `None` if they show all colours alike. A missing profile is sRGB, and so is a damaged one, as in browsers.
    pub fn between(first: Option<&ColorProfile>, second: Option<&ColorProfile>) -> Option<Self> {
        if first == second {
            return None;
        }
        let [first, second] = [first, second]
            .map(|profile| profile.and_then(ColorProfile::to_rgb).unwrap_or_else(Parsed::new_srgb));
        let options = TransformOptions { prefer_fixed_point: false, ..TransformOptions::default() };
        let transform = |(from, to): (&Parsed, &Parsed)| {
            from.create_transform_f32(Layout::Rgb, to, Layout::Rgb, options).ok()
        };
        let transforms = [(&first, &second), (&second, &first)].into_iter().filter_map(transform);
        let difference = Self { transforms: transforms.collect() };
        let level = |step: usize| (step % 16) as f32 / 15.0;
        let grid: Vec<_> = (0..16 * 16 * 16).map(|i| [i, i / 16, i / 256].map(level)).collect();
        difference.is_visible_in(&grid).then_some(difference)
    }

    /// Whether any of these colours, in RGB from 0 to 1, is one that they show differently.
    pub fn is_visible_in(&self, colors: &[[f32; 3]]) -> bool {
        let values = colors.as_flattened();
        let mut converted = vec![0.0; values.len()];
        // Profiles that cannot be converted either way cannot be shown to agree.
        self.transforms.is_empty()
            || self.transforms.iter().any(|transform| {
                transform.transform(values, &mut converted).is_err()
                    || values.iter().zip(&converted).any(|(a, b)| (a - b).abs() > TOLERANCE)
            })
    }
}
