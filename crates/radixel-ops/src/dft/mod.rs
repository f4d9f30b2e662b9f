//! The discrete Fourier transform.
//!
//! [`Dft`] resolves to a [`Transform`], which is a list of [`Pass`]es. Each pass gets a
//! [`Schedule`], and the two together fix a kernel.

mod butterfly;
mod chirp;
mod exchange;
mod folded;
mod kernel;
mod launcher;
mod leg;
#[cfg(feature = "native")]
pub(crate) mod native;
mod operation;
mod pass;
mod schedule;
mod search;
mod size;
pub(crate) mod tuned;
mod tuning;
mod twiddles;
mod variants;
pub mod variations;

pub(crate) use launcher::{Launcher, Wiring};
pub(crate) use leg::Leg;
pub use operation::{Dft, Kind, Spectrum, Transform};
pub use pass::{Axis, Load, Pass, Store};
pub(crate) use pass::{Edge, Place};
pub use schedule::{Hints, ReadHint, Schedule};
pub use search::{candidates, is_slow_to_build};
pub use size::optimal_dft_size;
pub use tuned::Tuned;
pub use tuning::{Tuning, plan_with};
pub(crate) use twiddles::bytes_of;
pub(crate) use twiddles::root_of_unity;

use radixel_graph::Error;

const NAME: &str = "dft";
/// Along one axis, on either back end.
const MAX_LENGTH: usize = 1 << 27;

pub(crate) fn check_length(operation: &'static str, length: usize) -> Result<(), Error> {
    let problem = || format!("length {length} is above the limit of {MAX_LENGTH}");
    (length <= MAX_LENGTH)
        .then_some(())
        .ok_or_else(|| Error::Parameter { operation, problem: problem() })
}

fn unsupported(reason: String) -> Error {
    Error::Unsupported { operation: NAME.into(), reason }
}

/// rustfft aborts if its tables do not fit in memory, so as much is asked for beforehand.
pub(crate) fn host_has_room(bytes: usize) -> bool {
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
    use radixel_plan::{Depth, Desc, Target};

    use super::*;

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
                    let mut passes = transform.passes(target).into_iter();
                    assert!(passes.all(|pass| search::has_candidate(&pass, target)), "{length}");
                }
            }
        }
    }

    #[test]
    fn a_line_too_long_for_local_memory_is_exchanged_in_parts() {
        let split = |length| {
            let transform = Dft::forward().resolve(Desc::new(length, 1, 2, Depth::F32)).unwrap();
            let target = Target::portable();
            search::best(&transform.passes(&target)[0], &target).unwrap().split_exchange
        };
        assert_eq!((split(2048), split(4096)), (false, true));
    }
}
