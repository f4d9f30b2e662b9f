//! Separable filters in three dimensions.

mod frames;

use radixel_graph::kernel::needs_f64;
use radixel_graph::{Error, Graph, Number, exactly};
use radixel_plan::{Depth, Desc};

use self::frames::FrameFilter;
use crate::border::Border;
use crate::compound::compound;
use crate::convert::Convert;
use crate::filter::{Filter, taps};

const NAME: &str = "volume_filter";
const MAX_RADIUS: usize = 1 << 19;

/// A separable filter on a batch that is a volume. It correlates, each channel by itself.
///
/// Integers are rounded once, at the end. As for a [`Filter`], a cropped view reads its parent.
///
/// ```
/// # use radixel::{Context, Depth, Desc, VolumeFilter};
/// # let cx = Context::auto();
/// let spot = cx.upload(&[0_u8, 0, 200, 0, 0], Desc::new(1, 1, 1, Depth::U8).with_batch(5))?;
/// let soft = spot.apply(VolumeFilter::gaussian([2.0, 2.0, 0.5]))?;
/// assert_eq!(soft.download::<u8>()?, [0, 21, 157, 21, 0]);
/// # Ok::<(), radixel::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[must_use]
pub struct VolumeFilter {
    kind: Kind,
    border: Border,
    border_value: Number,
    depth: Option<Depth>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Kind {
    Taps([Vec<Number>; 3]),
    Gaussian([Number; 3]),
    Shift([Number; 3]),
}

impl VolumeFilter {
    fn of(kind: Kind) -> Self {
        Self { kind, border: Border::Reflect, border_value: 0.0.into(), depth: None }
    }

    /// scipy's `gaussian_filter`, with a sigma across, down and through the frames. It reaches 4 sigmas, and a sigma
    /// of 0 leaves its axis alone.
    pub fn gaussian(sigmas: [f64; 3]) -> Self {
        Self::of(Kind::Gaussian(sigmas.map(Number::from)))
    }

    /// With taps across, down and through the frames. The one at half their number lies over the result.
    pub fn separable(taps: [&[f64]; 3]) -> Self {
        Self::of(Kind::Taps(taps.map(Number::all)))
    }

    /// Moves the volume right, down and to later frames, as [`Filter::shift`] moves an image.
    pub fn shift(by: [f64; 3]) -> Self {
        Self::of(Kind::Shift(by.map(Number::from)))
    }

    /// The default is [`Border::Reflect`], as in scipy.
    pub fn border(self, border: Border) -> Self {
        Self { border, ..self }
    }

    /// A constant border of this value.
    pub fn border_value(self, value: f64) -> Self {
        Self { border: Border::Constant, border_value: value.into(), ..self }
    }

    /// The output's depth. The default is the input's.
    pub fn depth(self, depth: Depth) -> Self {
        Self { depth: Some(depth), ..self }
    }

    fn title(&self) -> &'static str {
        NAME
    }

    fn taps(&self) -> Result<[Vec<f64>; 3], Error> {
        let refuse = |problem: String| Err(Error::Parameter { operation: NAME, problem });
        match &self.kind {
            Kind::Gaussian(sigmas) => {
                let most = MAX_RADIUS as f64 / 4.0;
                if !sigmas.iter().all(|sigma| (0.0..most).contains(&sigma.get())) {
                    return refuse(format!("a sigma must be at least 0, and below {most}"));
                }
                Ok(sigmas.map(|sigma| gaussian(sigma.get())))
            }
            Kind::Shift(by) if by.iter().all(|by| by.get().abs() <= MAX_RADIUS as f64) => {
                Ok(by.map(|by| taps::shift(by.get()).0))
            }
            Kind::Shift(_) => refuse(format!("a shift must be a number within ±{MAX_RADIUS}")),
            Kind::Taps(taps) => {
                let is_sound = |own: &Vec<Number>| {
                    (1..2 * MAX_RADIUS).contains(&own.len())
                        && own.iter().all(|tap| tap.get().is_finite())
                };
                if !taps.iter().all(is_sound) {
                    let most = 2 * MAX_RADIUS - 1;
                    return refuse(format!("each axis needs from 1 to {most} finite taps"));
                }
                Ok(taps.each_ref().map(|own| own.iter().map(|tap| tap.get()).collect()))
            }
        }
    }

    fn graph(&self, inputs: &[Desc]) -> Result<Graph, Error> {
        let ([input], [across, down, deep]) = (exactly(NAME, inputs)?, self.taps()?);
        let depth = self.depth.unwrap_or(input.depth);
        let real = if needs_f64(input.depth) || needs_f64(depth) { Depth::F64 } else { Depth::F32 };
        let (value, gain) = (self.border_value.get(), across.iter().sum::<f64>());
        let fill = Number::from(value * gain * down.iter().sum::<f64>());
        let mut stages: Vec<Graph> = Vec::new();
        // A filter takes its border's value at the depth of its input, and lacks some depths.
        if input.depth != real && (value != 0.0 || !matches!(input.depth, Depth::U8 | Depth::U16)) {
            stages.push(Convert::to(real).into());
        }
        let (within, anchor) = match self.kind {
            Kind::Shift([dx, dy, dz]) => {
                (Some(Filter::shift(dx.get(), dy.get())), taps::shift(dz.get()).1)
            }
            _ => {
                let changes = across != [1.0] || down != [1.0];
                (changes.then(|| Filter::sep_filter2d_f64(&across, &down)), deep.len() as isize / 2)
            }
        };
        stages.extend(
            within.map(|own| own.border_value(value).border(self.border).depth(real).into()),
        );
        if deep != [1.0] || anchor != 0 {
            let (taps, border) = (Number::all(&deep), self.border);
            stages.push(FrameFilter { taps, anchor, border, fill, depth }.into());
        } else if depth != real || stages.is_empty() {
            stages.push(Convert::to(depth).into());
        }
        Ok(stages.into_iter().reduce(Graph::then).expect("it has a stage"))
    }
}

compound!(VolumeFilter);

fn gaussian(sigma: f64) -> Vec<f64> {
    let radius = (4.0 * sigma + 0.5) as i32;
    let height =
        |at: i32| if at == 0 { 1.0 } else { (-0.5 * (f64::from(at) / sigma).powi(2)).exp() };
    let total: f64 = (-radius..=radius).map(height).sum();
    (-radius..=radius).map(|at| height(at) / total).collect()
}
