//! `radixel-runtime` by itself.

use radixel_codegen::{Dft, Graph};
use radixel_plan::{Depth, Desc, Layout, Plan};
use radixel_runtime::{Context, ContextOptions, Error};
use radixel_tests::back_ends::{opencl, without_cache};

const LINE: Desc = Desc::new(8, 1, 2, Depth::F32);

fn open(options: ContextOptions) -> Option<Context> {
    Some(Context::with_options(opencl()?.device()?, options).unwrap())
}

fn plan(cx: &Context) -> Plan {
    Graph::from(Dft::forward()).plan(&[LINE], cx.target()).unwrap()
}

#[test]
fn strided_transfers_move_the_view_and_nothing_else() {
    for staging in [false, true] {
        let Some(cx) = open(without_cache().staging(staging)) else { return };
        // Contiguous; many short rows; rows longer than a staging chunk; unevenly spaced frames;
        // a last row whose padding would lie beyond the buffer.
        let shapes = [
            (5_000_001, 1, 1, 0, 0),
            (1001, 2500, 2, 23, 0),
            (2_500_000, 2, 1, 7, 0),
            (999, 900, 3, 2, 11),
            (4, 3, 1, 2000, 0),
        ];
        for (width, height, batch, row_gap, frame_gap) in shapes {
            let desc = Desc::new(width, height, 1, Depth::U8).with_batch(batch);
            let rows = Layout::strided(desc, width + row_gap).with_offset(1234);
            let layout = rows.with_batch_pitch(rows.batch_pitch + frame_gap);
            let pixels: Vec<_> = (0..desc.bytes()).map(|i| (i % 251) as u8 + 1).collect();
            let mut expected = vec![0; layout.end(desc)];
            for (i, row) in pixels.chunks(width).enumerate() {
                let start =
                    layout.offset + i / height * layout.batch_pitch + i % height * layout.row_pitch;
                expected[start..][..width].copy_from_slice(row);
            }

            let mut buffer = cx.zeros(expected.len()).unwrap();
            buffer.view_mut(desc, layout).unwrap().write(&pixels).unwrap();
            let read = |desc: Desc, layout| {
                let mut bytes = vec![0; desc.bytes()];
                buffer.view(desc, layout).unwrap().read(&mut bytes).unwrap();
                bytes
            };
            let whole = Desc::new(expected.len(), 1, 1, Depth::U8);
            assert!(
                read(whole, Layout::packed(whole)) == expected,
                "writing {desc}, staging {staging}"
            );
            assert!(read(desc, layout) == pixels, "reading {desc}, staging {staging}");
        }
    }
}

#[test]
fn a_copy_is_finished_before_a_read() {
    let Some(cx) = open(without_cache()) else { return };
    let desc = Desc::new(3, 1, 1, Depth::U8);
    let (mut copy, mut bytes) = (cx.zeros(3).unwrap(), [0; 3]);
    copy.copy_from(&cx.upload(&[1, 2, 3]).unwrap()).unwrap();
    copy.view(desc, Layout::packed(desc)).unwrap().read(&mut bytes).unwrap();
    assert_eq!(bytes, [1, 2, 3]);
    assert!(copy.copy_from(&cx.zeros(4).unwrap()).is_err());
}

#[test]
fn events_have_times_only_when_profiling() {
    for profiling in [true, false] {
        let Some(cx) = open(without_cache().profiling(profiling)) else { return };
        // SAFETY: the plan comes unaltered from `radixel-codegen`.
        let plan = unsafe { cx.load(&plan(&cx)) }.unwrap();
        let (input, mut output) =
            (cx.zeros(LINE.bytes()).unwrap(), cx.zeros(LINE.bytes()).unwrap());
        let input = input.view(LINE, Layout::packed(LINE)).unwrap();
        let output = output.view_mut(LINE, Layout::packed(LINE)).unwrap();
        let events = plan.run_with_events(&[input], &mut [output]).unwrap();
        assert_eq!(
            events.iter().map(|event| event.kernel()).collect::<Vec<_>>(),
            ["fft_multi_radix_rows"]
        );
        match events[0].duration() {
            Ok(_) => assert!(profiling),
            Err(error) => assert!(!profiling && matches!(error, Error::NotProfiling)),
        }
    }
}

#[test]
fn a_failed_build_carries_the_compilers_log() {
    let Some(cx) = open(without_cache()) else { return };
    let mut plan = plan(&cx);
    plan.programs[0].source.push_str("int broken(void) { return no_such_name; }\n");
    // SAFETY: the plan does not build, so it never runs.
    let message = unsafe { cx.load(&plan) }.unwrap_err().to_string();
    assert!(
        message.contains("no_such_name") && message.contains("fft_multi_radix_rows"),
        "{message}"
    );
}

#[test]
fn a_plan_for_a_larger_device_is_refused() {
    let Some(cx) = open(without_cache()) else { return };
    let mut plan = plan(&cx);
    plan.requirements.local_memory = 1 << 40;
    // SAFETY: only the requirements were altered.
    let message = unsafe { cx.load(&plan) }.unwrap_err().to_string();
    assert!(message.contains("bytes of local memory"), "{message}");
}
