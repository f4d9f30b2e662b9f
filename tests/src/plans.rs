//! Running loaded plans, as a program with `radixel-runtime` alone would.

use radixel_runtime::{Context, Layout, LoadedPlan};

/// What a plan of one input and one output of f32 makes of the packed `input`.
pub fn run_plan(cx: &Context, plan: &LoadedPlan, input: &[u8]) -> Vec<f64> {
    let (from, to) = (plan.inputs()[0], plan.outputs()[0]);
    let (input, mut output) = (cx.upload(input).unwrap(), cx.zeros(to.bytes()).unwrap());
    let mut output = [output.view_mut(to, Layout::packed(to)).unwrap()];
    plan.run(&[input.view(from, Layout::packed(from)).unwrap()], &mut output).unwrap();
    let mut values = vec![0.0_f32; to.len_of::<f32>().unwrap()];
    output[0].reborrow().into_view().read(bytemuck::cast_slice_mut(&mut values)).unwrap();
    values.into_iter().map(f64::from).collect()
}

/// Asserts that `plan` is the forward DFT of its complex f32 input.
#[track_caller]
pub fn assert_is_dft(cx: &Context, plan: &LoadedPlan) {
    let desc = plan.inputs()[0];
    let case = crate::dft::Case::new(crate::dft::Type::Forward, desc.width, desc.height);
    let input = case.noise();
    let narrowed: Vec<_> = input.iter().map(|&value| value as f32).collect();
    case.assert_close(&run_plan(cx, plan, bytemuck::cast_slice(&narrowed)), &case.expected(&input));
}
