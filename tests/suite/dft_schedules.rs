//! Other devices' schedules, run on the device at hand.

use radixel::{Context, Depth, Layout};
use radixel_codegen::dft::{self, Schedule, Tuned};
use radixel_plan::Target;
use radixel_tests::back_ends::{opencl, opencl_as};
use radixel_tests::dft::{Case, Type};

#[test]
fn the_portable_target_takes_the_longest_power_of_each_prime() {
    let Some(cx) = opencl_as(Target::portable()) else { return };
    for length in [4096, 2187, 3125, 2401, 1331, 2197, 4095] {
        Case::new(Type::Forward, length, 1).check(&cx);
        Case::new(Type::Forward, 3, length).check(&cx);
    }
}

#[test]
fn the_portable_target_takes_real_transforms_of_4096() {
    let Some(cx) = opencl_as(Target::portable()) else { return };
    for kind in [Type::RealToCcs, Type::CcsToReal] {
        for (width, height) in [(4096, 1), (4096, 3), (3, 4096)] {
            Case::new(kind, width, height).check(&cx);
        }
    }
}

#[test]
fn f64_of_4096_fits_the_portable_local_memory() {
    let mut target = Target::portable();
    target.fp64 = true;
    let Some(cx) = opencl_as(target) else { return };
    if !cx.device().unwrap().has_fp64() {
        return radixel_tests::back_ends::skip("the device has no f64", None);
    }
    for kind in [Type::Forward, Type::RealToHalf] {
        Case { depth: Depth::F64, ..Case::new(kind, 4096, 1) }.check(&cx);
    }
}

#[test]
fn the_h100s_schedules_are_right() {
    let mut target = Target::nvidia_sm90();
    let Some(cx) = opencl_as(target.clone()) else { return };
    target.inline_ptx = cx.opencl().unwrap().target().inline_ptx;
    assert!(!Tuned::table(&target).is_empty());
    for tuned in Tuned::table(&target) {
        let (case, schedules) = small_case_for(tuned, &target);
        check_schedules(&cx, &case, &target, &schedules);
    }
}

#[test]
fn a_split_exchange_untangles_real_rows() {
    let Some(cx) = opencl() else { return };
    let case = Case { rows: true, ..Case::new(Type::RealToHalf, 120, 5) };
    let schedule = r#"{"radices": [10, 6], "items": 4, "lines": 2, "split_exchange": true, "derive_twiddles": true}"#;
    check_schedules(&cx, &case, &Target::portable(), &[serde_json::from_str(schedule).unwrap()]);
}

#[test]
#[ignore = "exhaustive: cargo xtask test --exhaustive"]
fn the_portable_target_takes_every_short_smooth_length() {
    let Some(cx) = opencl_as(Target::portable()) else { return };
    let is_smooth = |&length: &usize| dft::prime_factors(length).iter().all(|&prime| prime <= 13);
    for length in (1..=4096).filter(is_smooth) {
        Case::new(Type::Forward, length, 1).check(&cx);
        Case::new(Type::RealToCcs, 3, length).check(&cx);
    }
}

/// A thin image whose transform has the pass that `tuned` is for, and the schedules to run it with.
fn small_case_for(tuned: &Tuned, target: &Target) -> (Case, Vec<Schedule>) {
    let (length, breadth) = (tuned.length, 18);
    let shapes = [
        (length, breadth, true),
        (2 * length, breadth, true),
        (length, breadth, false),
        (breadth, length, false),
    ];
    let cases = Type::ALL.into_iter().flat_map(|kind| {
        shapes.map(|(width, height, rows)| Case {
            rows,
            depth: tuned.depth,
            ..Case::new(kind, width, height)
        })
    });
    for case in cases {
        let transform = case.dft().resolve(case.input()).unwrap();
        let is_it = |pass: &dft::Pass| {
            (pass.axis, pass.length, pass.load, pass.store)
                == (tuned.axis, length, tuned.load, tuned.store)
        };
        if let Some(index) = transform.passes(target).iter().position(is_it)
            && let Ok(mut schedules) = dft::schedules(&transform, target)
        {
            schedules[index] = tuned.schedule.clone();
            return (case, schedules);
        }
    }
    panic!("no transform has the pass of {tuned:?}");
}

fn check_schedules(cx: &Context, case: &Case, target: &Target, schedules: &[Schedule]) {
    assert_eq!(case.depth, Depth::F32);
    let opencl = cx.opencl().unwrap();
    let transform = case.dft().resolve(case.input()).unwrap();
    let plan = dft::plan_with(&transform, target, schedules).unwrap();
    // SAFETY: the plan comes unaltered from `radixel-codegen`.
    let plan = unsafe { opencl.load(&plan) }.unwrap();

    let (noise, from, to) = (case.noise(), transform.input, transform.output);
    let narrowed: Vec<_> = noise.iter().map(|&value| value as f32).collect();
    let input = opencl.upload(bytemuck::cast_slice(&narrowed)).unwrap();
    let mut output = opencl.zeros(to.bytes()).unwrap();
    let input = input.view(from, Layout::packed(from)).unwrap();
    plan.run(&[input], &mut [output.view_mut(to, Layout::packed(to)).unwrap()]).unwrap();

    let mut result = vec![0.0_f32; to.len_of::<f32>().unwrap()];
    output
        .view(to, Layout::packed(to))
        .unwrap()
        .read(bytemuck::cast_slice_mut(&mut result))
        .unwrap();
    case.assert_close(
        &result.into_iter().map(f64::from).collect::<Vec<_>>(),
        &case.expected(&noise),
    );
}
