//! Many threads on one context, and many contexts at once.

use std::sync::Barrier;
use std::thread;

use radixel::{ColorCode, Context, Depth, Desc, Filter, Graph};
use radixel_tests::back_ends::fresh_opencl;
use radixel_tests::dft::{Case, Type};
use radixel_tests::on_both_back_ends;
use radixel_tests::values::{noise, run, upload};

on_both_back_ends!(sixteen_threads_share_a_context);

/// Each thread has sizes of its own, and all share programs, compiled operations and scratch memory.
fn work_at_once(contexts: &[Context]) {
    let (start, native) = (Barrier::new(contexts.len()), Context::native());
    let graph = Graph::from(ColorCode::Rgb2Gray).then(Filter::sobel(1, 0, 3));
    let work = |number: usize, cx: &Context| {
        let kind = [Type::Forward, Type::RealToCcs, Type::CcsToReal][number % 3];
        let transform = Case { batch: number / 2 + 1, ..Case::new(kind, 30, 20) };
        // The last thread's transfers are large enough to be staged.
        let desc = Desc::new(if number == 15 { 20_000 } else { 40 + number }, 40, 3, Depth::U8);
        let pixels = noise(desc);
        let expected = run(&native, graph.clone(), &[upload(&native, &pixels, desc).view()]);
        start.wait();
        for _ in 0..10 {
            transform.check(cx);
            assert!(run(cx, graph.clone(), &[upload(cx, &pixels, desc).view()]) == expected);
        }
    };
    thread::scope(|scope| {
        for (number, cx) in contexts.iter().enumerate() {
            scope.spawn(move || work(number, cx));
        }
    });
}

fn sixteen_threads_share_a_context(cx: &Context) {
    work_at_once(&vec![cx.clone(); 16]);
}

#[test]
fn four_contexts_and_the_native_one_work_at_once() {
    let Some(mut contexts) = (0..4).map(|_| fresh_opencl()).collect::<Option<Vec<_>>>() else {
        return;
    };
    contexts.push(Context::native());
    work_at_once(&[contexts.clone(), contexts].concat());
}
