//! The differ's queue: asynchronous, bounded, and with each failure kept to its pair.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Barrier, Mutex, mpsc};
use std::thread;

use radixel::diff::{BuiltIn, Differ, Measurement, Metric, Operands, Pair, Picture};
use radixel::{Context, Depth, Desc, Layout};
use radixel_tests::back_ends::opencl;
use radixel_tests::on_both_back_ends;

use crate::diff_cases::flat;

on_both_back_ends!(
    submitting_does_not_wait_for_the_work,
    pairs_run_side_by_side,
    memory_is_bounded,
    one_failure_spoils_no_other_pair,
    a_dropped_ticket_cancels_and_a_dropped_differ_finishes,
);

type Outcome = Result<Measurement, Box<dyn std::error::Error + Send + Sync>>;

/// `exact`, after a function of the test's first value.
struct After<F>(F);

impl<F: Fn(u8) -> Result<(), String> + Send + Sync> Metric for After<F> {
    fn name(&self) -> &str {
        "after"
    }

    fn measure(&self, pair: &Operands<'_>) -> Outcome {
        self.0((pair.to_rgba()?[1][0][0] * 255.0).round() as u8)?;
        BuiltIn::EXACT.measure(pair)
    }
}

fn numbered(number: u8) -> Pair<'static> {
    Pair::new(flat(40, 30, &[0_u8]), flat(40, 30, &[number])).with_masks()
}

fn submitting_does_not_wait_for_the_work(cx: &Context) {
    let (open, gate) = mpsc::channel::<()>();
    let gate = Mutex::new(gate);
    let differ = Differ::new(cx).metric(After(move |_| gate.lock().unwrap().recv().or(Ok(()))));
    let tickets: Vec<_> = (0..20).map(|number| differ.submit(numbered(number))).collect();
    assert!(!tickets.iter().any(|ticket| ticket.is_finished()));
    drop(open);
    while !tickets[19].is_finished() {
        thread::yield_now();
    }
    for (number, ticket) in tickets.into_iter().enumerate().rev() {
        let comparison = ticket.wait().unwrap();
        assert_eq!(comparison.measurement("after").unwrap().largest_difference[0], number as f32);
    }
}

/// The second pair must be uploaded while the first is being measured, or neither would finish.
fn pairs_run_side_by_side(cx: &Context) {
    let both = Barrier::new(2);
    let differ = Differ::new(cx).metric(After(move |_| {
        both.wait();
        Ok(())
    }));
    let tickets = [0, 1].map(|number| differ.submit(numbered(number)));
    let scores = tickets.map(|ticket| ticket.wait().unwrap().measurement("after").unwrap().score);
    assert_eq!(scores, [1.0, 0.0]);
}

fn memory_is_bounded(cx: &Context) {
    let (desc, pixels) = (Desc::new(100, 100, 1, Depth::U8), Arc::<[u8]>::from([0; 10_000]));
    let picture = || Picture::from_host(Arc::clone(&pixels), desc, Layout::packed(desc)).unwrap();
    for (limit, most_pairs) in [(100_000, 5), (1, 1)] {
        let differ = Differ::new(cx).metric(BuiltIn::SSIM).memory_limit(limit);
        let mut tickets = Vec::new();
        for _ in 0..100 {
            tickets.push(differ.submit(Pair::new(picture(), picture()).with_masks()));
            assert!(Arc::strong_count(&pixels) <= 1 + 2 * most_pairs);
        }
        tickets.into_iter().for_each(|ticket| _ = ticket.wait().unwrap());
        assert_eq!(Arc::strong_count(&pixels), 1);
    }
}

fn one_failure_spoils_no_other_pair(cx: &Context) {
    let differ = Differ::new(cx).metric(BuiltIn::EXACT).metric(After(|number| match number % 3 {
        0 => Ok(()),
        1 => Err("it is odd".into()),
        _ => panic!("this panic is part of the test"),
    }));
    let unfit = differ.submit(Pair::new(flat(1, 1, &[0_i64]), flat(1, 1, &[0_u8])));
    let tickets: Vec<_> = (0..12).map(|number| differ.submit(numbered(number))).collect();
    assert!(unfit.wait().unwrap_err().to_string().contains("1x1 i64"));
    for (number, ticket) in tickets.into_iter().enumerate() {
        let failure = ticket.wait().err().map(|error| error.to_string());
        let expected = [None, Some("it is odd"), Some("it panicked")][number % 3];
        assert_eq!(failure, expected.map(|cause| format!("the metric `after` failed: {cause}")));
    }
}

fn a_dropped_ticket_cancels_and_a_dropped_differ_finishes(cx: &Context) {
    let (gate, measured) = (Arc::new(Mutex::new(())), Arc::new(AtomicUsize::new(0)));
    let (closed, shared) = (gate.lock().unwrap(), (Arc::clone(&gate), Arc::clone(&measured)));
    let differ = Differ::new(cx).metric(After(move |_| {
        drop(shared.0.lock());
        shared.1.fetch_add(1, Ordering::Relaxed);
        Ok(())
    }));
    let mut tickets: Vec<_> = (0..30).map(|number| differ.submit(numbered(number))).collect();
    tickets.truncate(10);
    drop((closed, differ));
    assert!(tickets.iter().all(|ticket| ticket.is_finished()));
    assert_eq!(measured.load(Ordering::Relaxed), 10);
}

#[test]
fn an_image_on_another_device_is_refused() {
    let Some(cx) = opencl() else { return };
    let foreign = cx.zeros(Desc::new(2, 2, 1, Depth::U8)).unwrap();
    let result =
        Differ::new(&Context::native()).compare(&Pair::new(foreign.view(), foreign.view()));
    assert!(matches!(result, Err(radixel::Error::ForeignImage)), "{result:?}");
}
