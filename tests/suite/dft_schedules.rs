//! Other devices' schedules, run on the device at hand.

use radixel::{Context, Convolve, ConvolveMode, Depth, Desc, Dft, Graph, Layout};
use radixel_ops::dft::{self, Load, Store, Tuned};
use radixel_plan::Target;
use radixel_tests::back_ends::{opencl, opencl_as};
use radixel_tests::dft::{Case, Type, relative_error};
use radixel_tests::spread::on_every_core;
use radixel_tests::values::{noise, run, upload};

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
fn a_sample_of_the_h100s_schedules_is_right() {
    check_the_h100s_schedules(5);
}

#[test]
#[ignore = "exhaustive: cargo xtask test --exhaustive"]
fn all_of_the_h100s_schedules_are_right() {
    check_the_h100s_schedules(1);
}

fn check_the_h100s_schedules(one_in: usize) {
    let mut target = Target::nvidia_sm90();
    let Some(cx) = opencl_as(target.clone()) else { return };
    target.inline_ptx = cx.opencl().unwrap().target().inline_ptx;
    assert!(!Tuned::table(&target).is_empty());
    for tuned in Tuned::table(&target).iter().step_by(one_in) {
        check_schedule(&cx, &target, tuned);
    }
}

#[test]
fn a_split_exchange_untangles_real_rows() {
    let Some(cx) = opencl() else { return };
    let entry = r#"{"axis": "rows", "length": 60, "depth": "f32", "load": "real", "store": "half_spectrum", "lines": 5,
        "schedule": {"radices": [10, 6], "items": 4, "lines": 2, "split_exchange": true, "derive_twiddles": true}}"#;
    check_schedule(&cx, &Target::portable(), &serde_json::from_str(entry).unwrap());
}

#[test]
#[ignore = "exhaustive: cargo xtask test --exhaustive"]
fn the_portable_target_takes_every_short_smooth_length() {
    let Some(cx) = opencl_as(Target::portable()) else { return };
    let is_smooth = |&length: &usize| dft::prime_factors(length).iter().all(|&prime| prime <= 13);
    let lengths = Vec::from_iter((1..=4096).filter(is_smooth));
    on_every_core(0..lengths.len() as u64, |index| {
        Case::new(Type::Forward, lengths[index as usize], 1).check(&cx);
        Case::new(Type::RealToCcs, 3, lengths[index as usize]).check(&cx);
    });
}

/// Thin images, one of which has the pass that `tuned` is for.
fn small_cases(tuned: &Tuned) -> Vec<(Graph, Vec<Desc>)> {
    if matches!(tuned.load, Load::Sheet | Load::Strands) {
        // These were tuned on cubes. The width has no bearing on a strand.
        let side = ((tuned.length * tuned.lines) as f64).cbrt().round() as usize;
        let width = if tuned.load == Load::Sheet { side } else { 64 };
        let volume = Desc::new(width, side, 2, Depth::F32).with_batch(side);
        return vec![(Dft::forward().volume().into(), vec![volume])];
    }
    let length = tuned.leg.map_or(tuned.length, |leg| leg.signal);
    let breadth = if length > 1 << 15 { 2 } else { 18 };
    let shapes = [
        (length, breadth, true),
        (2 * length, breadth, true),
        (length, breadth, false),
        (breadth, length, false),
    ];
    let transforms = Type::ALL.into_iter().flat_map(|kind| {
        let cases =
            shapes.map(|(width, height, rows)| Case { rows, ..Case::new(kind, width, height) });
        cases.map(|case| (case.dft().into(), vec![case.input()]))
    });
    let convolutions =
        [(breadth, length, 1), (2 * length, 2, 2)].map(|(width, height, channels)| {
            let image = Desc::new(width, height, channels, Depth::F32);
            (Convolve::new().mode(ConvolveMode::Circular).into(), vec![image; 2])
        });
    match (tuned.load, tuned.store) {
        (Load::Band | Load::Tile, _) | (_, Store::Tile) => convolutions.into(),
        _ => transforms.collect(),
    }
}

/// Holds the schedule against the native back end in f64, which other tests hold to the definition.
fn check_schedule(cx: &Context, target: &Target, tuned: &Tuned) {
    let with_the_pass = small_cases(tuned).into_iter().find_map(|(graph, inputs)| {
        let mut is_used = false;
        let plan = dft::plan_with(&graph, &inputs, target, &mut |pass, usual| {
            let is_it =
                Tuned { lines: tuned.lines, ..Tuned::new(pass, usual.clone()) }.same_pass(tuned);
            is_used |= is_it;
            if is_it { tuned.schedule.clone() } else { usual }
        });
        is_used.then(|| (plan.unwrap(), graph, inputs))
    });
    let (plan, graph, inputs) =
        with_the_pass.unwrap_or_else(|| panic!("nothing has the pass of {tuned:?}"));
    let (opencl, from, to) = (cx.opencl().unwrap(), inputs[0], plan.outputs().next().unwrap());
    // SAFETY: the plan comes unaltered from `radixel-codegen`.
    let plan = unsafe { opencl.load(&plan) }.unwrap();

    let narrowed: Vec<_> = noise(from).iter().map(|&value| value as f32).collect();
    let input = opencl.upload(bytemuck::cast_slice(&narrowed)).unwrap();
    let mut output = opencl.zeros(to.bytes()).unwrap();
    let views = vec![input.view(from, Layout::packed(from)).unwrap(); inputs.len()];
    plan.run(&views, &mut [output.view_mut(to, Layout::packed(to)).unwrap()]).unwrap();
    let mut result = vec![0.0_f32; to.len_of::<f32>().unwrap()];
    output
        .view(to, Layout::packed(to))
        .unwrap()
        .read(bytemuck::cast_slice_mut(&mut result))
        .unwrap();

    let wide = upload(&Context::native(), &noise(from), from.with_depth(Depth::F64));
    let expected = run(&Context::native(), graph, &vec![wide.view(); inputs.len()]);
    let error = relative_error(&result.into_iter().map(f64::from).collect::<Vec<_>>(), &expected);
    assert!(error <= if tuned.leg.is_some() { 8e-7 } else { 4e-7 }, "{error:e} with {tuned:?}");
}
