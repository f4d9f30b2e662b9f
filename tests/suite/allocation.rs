//! A compiled operation allocates nothing and builds nothing when it runs.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::sync::Arc;

use radixel::{ColorCode, Context, Convert, Custom, Depth, Desc, Dft, Graph};
use radixel_tests::back_ends::fresh_opencl;
use radixel_tests::dft::{Case, Type};
use radixel_tests::on_both_back_ends;
use radixel_tests::spread::{assert_passed, this_test_again};

on_both_back_ends!(running_allocates_nothing, nor_does_a_graph_or_its_stream);

thread_local!(static ALLOCATIONS: Cell<usize> = const { Cell::new(0) });

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

// SAFETY: every call goes to the system's allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        // SAFETY: the caller's promises are the ones that `System` needs.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: the pointer came from `System`, with this layout.
        unsafe { System.dealloc(pointer, layout) }
    }
}

fn running_allocates_nothing(cx: &Context) {
    for kind in [Type::Forward, Type::RealToCcs, Type::CcsToReal] {
        // No other test has this batch, so none competes for the native workspaces.
        let case = Case { batch: 17, ..Case::new(kind, 30, 20) };
        let dft = cx.compile(case.dft(), [case.input()]).unwrap();
        let (input, mut output) =
            (cx.zeros(case.input()).unwrap(), cx.zeros(case.input()).unwrap());
        let before = ALLOCATIONS.get();
        dft.run([input.view()], [output.view_mut()]).unwrap();
        dft.run_in_place(output.view_mut()).unwrap();
        assert_eq!(ALLOCATIONS.get(), before, "{kind:?}");
    }
}

fn nor_does_a_graph_or_its_stream(cx: &Context) {
    let desc = Desc::new(30, 20, 3, Depth::U8).with_batch(3);
    let graph = Graph::from(ColorCode::Rgb2Gray).then(Convert::to(Depth::F32)).then(Dft::forward());
    let compiled = cx.compile(graph, [desc]).unwrap();
    let (input, mut output) = (cx.zeros(desc).unwrap(), cx.zeros(compiled.outputs()[0]).unwrap());
    let (mut stream, before) = (compiled.stream().unwrap(), ALLOCATIONS.get());
    for _ in 0..100 {
        compiled.run([input.view()], [output.view_mut()]).unwrap();
        stream.submit().unwrap();
        stream.receive().unwrap();
    }
    assert_eq!(ALLOCATIONS.get(), before);
}

#[test]
fn a_program_is_built_once() {
    let Some(cx) = fresh_opencl() else { return };
    let builds = || cx.opencl().unwrap().builds();
    let case = Case { rows: true, ..Case::new(Type::Forward, 8, 2) };
    case.check(&cx);
    let after_first = builds();
    assert!(after_first > 0);
    case.check(&cx);
    Case { height: 5, batch: 2, scale: true, ..case }.check(&cx);
    assert_eq!(builds(), after_first);
}

#[test]
fn the_cache_lets_go_of_large_native_operations() {
    // Every test of a process shares the native cache.
    const CHILD: &str = "RADIXEL_TEST_ALONE";
    if std::env::var_os(CHILD).is_none() {
        return assert_passed(&this_test_again().env(CHILD, "1").output().unwrap());
    }
    let compile = |graph: Graph, width| {
        drop(Context::native().compile(graph, [Desc::new(width, 1, 1, Depth::U8)]).unwrap())
    };
    let witness = Arc::new(());
    let held = Arc::clone(&witness);
    compile(
        Custom::new("holder", |inputs| Ok(inputs.into()))
            .native(move |_, _| Ok(_ = Arc::strong_count(&held)))
            .into(),
        8,
    );
    compile(Convert::to(Depth::F32).into(), 9);
    assert_eq!(Arc::strong_count(&witness), 2);
    compile(Convert::to(Depth::F32).into(), 1 << 27);
    assert_eq!(Arc::strong_count(&witness), 1);
}
