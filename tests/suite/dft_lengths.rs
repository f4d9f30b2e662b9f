//! Lengths with large prime factors, and those that take several launches.

use radixel::{Context, Depth};
use radixel_plan::Target;
use radixel_tests::back_ends::{opencl, opencl_as, skip};
use radixel_tests::dft::{Case, Placement, Type};
use radixel_tests::on_both_back_ends;
use radixel_tests::spread::on_every_core;

on_both_back_ends!(large_prime_factors, threads_plan_and_run_long_rows);

fn large_prime_factors(cx: &Context) {
    Case::new(Type::Forward, 168, 134).check(cx);
    Case::new(Type::Inverse, 17 * 19, 1).check(cx);
    for kind in [Type::RealToCcs, Type::CcsToReal] {
        let in_place =
            Case { in_place: true, placement: Placement::Misaligned, ..Case::new(kind, 37, 41) };
        Case { nonzero_rows: 30, scale: true, ..in_place }.check(cx);
        Case { rows: true, width: 2 * 449, height: 3, ..in_place }.check(cx);
    }
}

fn threads_plan_and_run_long_rows(cx: &Context) {
    let case = Case { rows: true, ..Case::new(Type::Forward, 16384, 81) };
    let (input, expected) = case.noise_and_native_result();
    std::thread::scope(|scope| {
        (0..12).for_each(|_| _ = scope.spawn(|| case.check_against(cx, &input, &expected)))
    });
}

#[test]
fn the_portable_target_takes_long_lines() {
    let Some(cx) = opencl_as(Target::portable()) else { return };
    for length in [3 * 4096, 4099] {
        Case::new(Type::Forward, length, 1).check(&cx);
    }
}

/// With so little local memory, short lines take several launches.
pub(crate) fn several_launches(cx: &Context) {
    let mut cramped = Target::portable();
    cramped.local_memory = 100;
    let cx = Context::with_target(cx.opencl().unwrap().clone(), cramped);
    let awkward = |kind, width, height| Case {
        batch: 2,
        scale: true,
        placement: Placement::Misaligned,
        ..Case::new(kind, width, height)
    };
    Case { in_place: true, nonzero_rows: 20, ..awkward(Type::Inverse, 3, 37) }.check(&cx);
    Case { nonzero_rows: 20, ..awkward(Type::RealToFull, 35, 36) }.check(&cx);
    Case { in_place: true, nonzero_rows: 20, ..awkward(Type::CcsToReal, 35, 36) }.check(&cx);
    Case { rows: true, ..awkward(Type::RealToCcs, 1100, 2) }.check(&cx);
}

#[test]
fn every_load_and_store_works_across_launches() {
    opencl().inspect(several_launches);
}

#[test]
#[ignore = "exhaustive: cargo xtask test --exhaustive"]
fn every_length_to_1024() {
    let Some(cx) = opencl() else { return };
    on_every_core(1..1025, |length| Case::new(Type::Forward, length as usize, 1).check(&cx));
}

#[test]
#[ignore = "exhaustive: cargo xtask test --exhaustive"]
fn seeded_cases_of_every_size() {
    let (Some(own), Some(portable)) = (opencl(), opencl_as(Target::portable())) else { return };
    let check = |seed: u64| {
        let mut random = fastrand::Rng::with_seed(seed);
        let (kind, cx) =
            (Type::ALL[seed as usize % 8], if seed.is_multiple_of(3) { &portable } else { &own });
        let long = 2_f64.powf(1.0 + 19.0 * random.f64()) as usize;
        // Few lengths are smooth by chance.
        let long = if random.bool() {
            long >> long.ilog2().saturating_sub(3) << long.ilog2().saturating_sub(3)
        } else {
            long
        };
        let short = ((1 << 21) as f64 / long as f64).powf(random.f64()) as usize;
        let (width, height) = if random.bool() { (long, short) } else { (short, long) };
        let has_f64 = !seed.is_multiple_of(3) && own.device().unwrap().has_fp64();
        let case = Case {
            batch: random.usize(1..3),
            depth: if has_f64 && random.bool() { Depth::F64 } else { Depth::F32 },
            rows: random.u8(..3) == 0,
            scale: random.bool(),
            nonzero_rows: if random.u8(..3) == 0 { random.usize(1..=height) } else { 0 },
            in_place: kind.runs_in_place() && random.bool(),
            placement: Placement::ALL[random.usize(..3)],
            ..Case::new(kind, width, height)
        };
        let (input, expected) = case.noise_and_native_result();
        case.check_against(cx, &input, &expected);
    };
    on_every_core(0..300, check);
}

#[test]
#[ignore = "exhaustive: cargo xtask test --exhaustive"]
fn the_largest_transforms() {
    let Some(cx) = opencl() else { return };
    if !cx.device().is_some_and(|device| device.kind().is_gpu() && device.memory() > 32 << 30) {
        return skip("it needs about 30 GB on the host, and is left to large GPUs' machines", None);
    }
    for case in [Case::new(Type::Forward, 1 << 27, 1), Case::new(Type::RealToCcs, 16384, 16384)] {
        let (input, expected) = case.noise_and_native_result();
        case.check_against(&cx, &input, &expected);
    }
}
