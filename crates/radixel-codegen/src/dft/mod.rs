//! The discrete Fourier transform.
//!
//! [`Dft`] resolves to a [`Transform`], which is a list of [`Pass`]es. Each pass gets a
//! [`Schedule`], and the two together fix a kernel.

mod butterfly;
mod chirp;
mod exchange;
mod kernel;
mod leg;
mod operation;
mod pass;
mod schedule;
mod search;
mod size;
mod tuned;
mod twiddles;

use std::collections::HashMap;

pub use operation::{Dft, Kind, Spectrum, Transform};
pub use pass::{Axis, Load, Pass, Store};
use radixel_plan::{Argument, Constant, Depth, Plan, Slot, Target};
pub use schedule::{Hints, ReadHint, Schedule};
pub use search::candidates;
pub use size::optimal_dft_size;
pub use tuned::Tuned;

use self::leg::Role;
use self::pass::Place;
use crate::Error;
use crate::plan_builder::{PlanBuilder, image_arguments, int4};

pub(crate) const NAME: &str = "dft";
/// Along one axis, on either back end.
pub const MAX_LENGTH: usize = 1 << 27;

/// Plans `transform` with the best schedules known for `target`.
pub fn plan(transform: &Transform, target: &Target) -> Result<Plan, Error> {
    plan_with(transform, target, &schedules(transform, target)?)
}

/// The schedule of each pass: a measured winner if there is one, else the best by estimate.
pub fn schedules(transform: &Transform, target: &Target) -> Result<Vec<Schedule>, Error> {
    check_support(transform, target)?;
    let choose = |pass: &Pass| {
        let estimated = || candidates(pass, target).into_iter().next();
        tuned::schedule(pass, target).or_else(estimated).ok_or_else(|| {
            unsupported(format!("length {} does not fit its local memory and groups", pass.length))
        })
    };
    transform.passes(target).iter().map(choose).collect()
}

/// Plans `transform` with the given schedule for each of its passes.
pub fn plan_with(
    transform: &Transform,
    target: &Target,
    schedules: &[Schedule],
) -> Result<Plan, Error> {
    check_support(transform, target)?;
    let passes = transform.passes(target);
    if passes.len() != schedules.len()
        || !passes.iter().zip(schedules).all(|(p, s)| s.fits(p, target))
    {
        return Err(unsupported("the schedules do not fit it".into()));
    }
    let mut builder = PlanBuilder::default();
    let input = builder.slot(Slot::Input(transform.input));
    let output = builder.slot(Slot::Output(transform.output));
    let scratch = transform.scratch().map_or(output, |desc| builder.scratch(desc).slot);
    // The passes along both axes share these.
    let work = [0, 1].map(|index| {
        let writers = passes.iter().filter(|pass| pass.to == Place::Work(index));
        writers
            .map(Pass::work_image)
            .max_by_key(|desc| desc.height)
            .map_or(output, |desc| builder.scratch(desc).slot)
    });
    let slot_of = |place| match place {
        Place::Input => input,
        Place::Output => output,
        Place::Scratch => scratch,
        Place::Work(index) => work[index],
    };
    let mut chirps = HashMap::new();
    for (pass, schedule) in passes.iter().zip(schedules) {
        let table = builder.slot(Slot::Table(twiddles::table(pass, schedule)));
        let ffts = pass.lines * pass.parts();
        if ffts > i32::MAX as usize {
            return Err(unsupported(format!("{} has too many values in a frame", transform.input)));
        }
        let scale = match pass.depth {
            Depth::F64 => Constant::F64(pass.scale),
            _ => Constant::F32(pass.scale as f32),
        };
        let mut arguments = [pass.from, pass.to].map(slot_of).map(image_arguments).concat();
        arguments.push(Argument::Buffer(table));
        arguments.push(int4([ffts, pass.breadth, transform.nonzero_rows, pass.lines]));
        arguments.push(Argument::Constant(scale));
        if pass.leg.role != Role::Direct {
            let slots = match chirps.get(&pass.leg.signal) {
                Some(&slots) => slots,
                None => chirp::tables(pass.leg)?
                    .map(|table| builder.slot(Slot::Table(twiddles::bytes_of(&table, pass.depth)))),
            };
            chirps.insert(pass.leg.signal, slots);
            arguments.extend(slots.map(Argument::Buffer));
        }
        if pass.leg.span > 1 {
            arguments.push(Argument::Buffer(
                builder.slot(Slot::Table(twiddles::between_launches(pass))),
            ));
        }
        builder.launch(kernel::generate(pass, schedule, target)?, arguments);
    }
    Ok(builder.finish(transform.input == transform.output))
}

fn check_support(transform: &Transform, target: &Target) -> Result<(), Error> {
    if transform.input.depth == Depth::F64 && !target.fp64 {
        return Err(Error::no_f64(NAME));
    }
    let column_length = if transform.rows_only { 1 } else { transform.height };
    for length in [transform.width, column_length] {
        if length > MAX_LENGTH {
            return Err(unsupported(format!("length {length} is above {MAX_LENGTH}")));
        }
    }
    Ok(())
}

fn unsupported(reason: String) -> Error {
    Error::Unsupported { operation: NAME, reason }
}

/// rustfft aborts if its tables do not fit in memory, so as much is asked for beforehand.
pub fn host_has_room(bytes: usize) -> bool {
    let mut room = Vec::<u8>::new();
    let is_granted = room.try_reserve_exact(bytes).is_ok();
    std::hint::black_box(room);
    is_granted
}

/// In ascending order, with repeats.
pub fn prime_factors(mut number: usize) -> Vec<usize> {
    let mut factors = Vec::new();
    let mut prime = 2;
    while number > 1 {
        if number.is_multiple_of(prime) {
            factors.push(prime);
            number /= prime;
        } else if prime > number / prime {
            prime = number;
        } else {
            prime += 1;
        }
    }
    factors
}

#[cfg(test)]
mod tests {
    use radixel_plan::Desc;

    use super::*;

    fn refusal(width: usize, height: usize, depth: Depth) -> String {
        let transform = Dft::forward().resolve(Desc::new(width, height, 2, depth)).unwrap();
        plan(&transform, &Target::portable()).unwrap_err().to_string()
    }

    #[test]
    fn refusals_name_their_cause() {
        assert!(refusal(1, 1 << 28, Depth::F32).contains("length 268435456 is above 134217728"));
        assert!(refusal(8, 8, Depth::F64).contains("no f64"));
    }

    #[test]
    fn lengths_of_every_kind_have_a_schedule_on_the_smallest_targets() {
        let mut with_fp64 = Target::portable();
        with_fp64.fp64 = true;
        let smooth = |&length: &usize| prime_factors(length).iter().all(|&p| p <= 13);
        let short = (1..=600).chain((601..=4096).filter(smooth));
        for length in short.chain((601..40_000).step_by(397)).chain([8192, 1 << 20]) {
            for (depth, target) in [(Depth::F32, &Target::portable()), (Depth::F64, &with_fp64)] {
                for (dft, channels) in [(Dft::forward(), 2), (Dft::forward().rows(), 1)] {
                    let transform =
                        dft.resolve(Desc::new(length, length, channels, depth)).unwrap();
                    let chosen = schedules(&transform, target).unwrap();
                    assert!(
                        transform
                            .passes(target)
                            .iter()
                            .zip(&chosen)
                            .all(|(p, s)| s.fits(p, target))
                    );
                }
            }
        }
    }

    #[test]
    fn a_line_too_long_for_local_memory_is_exchanged_in_parts() {
        let split = |length| {
            let transform = Dft::forward().resolve(Desc::new(length, 1, 2, Depth::F32)).unwrap();
            schedules(&transform, &Target::portable()).unwrap()[0].split_exchange
        };
        assert_eq!((split(2048), split(4096)), (false, true));
    }
}
