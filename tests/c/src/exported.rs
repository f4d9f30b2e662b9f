//! Exported plans, run as a C program runs them.

use std::ptr::null_mut;

use opencl3::command_queue::CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE as OUT_OF_ORDER;
use opencl3::event::{CL_COMPLETE, Event, create_user_event, set_user_event_status};
use opencl3::memory::{Buffer, CL_MEM_READ_ONLY, CL_MEM_READ_WRITE, CL_MEM_WRITE_ONLY, ClMem};
use radixel::{Context, Depth, Desc, Graph};
use radixel_codegen::Target;
use radixel_tests::back_ends::{opencl, opencl_as};
use radixel_tests::values::{noise, run, upload};

use crate::harness::{BLEND, BROKEN, Caller, Exported, FFT, HUGE, Image, LONG_ROW};
use crate::jobs;

const GUARD: u8 = 0xAB;

fn packed(buffer: &Buffer<u8>) -> Image {
    Image { buffer: buffer.get(), offset: 0, row_pitch: 0, frame_pitch: 0 }
}

/// `values` among guard bytes, with `gap` values before them, and after each row and frame.
fn spread(values: &[f64], desc: Desc, gap: usize) -> (Vec<u8>, Image) {
    let bytes: Vec<u8> = match desc.depth {
        Depth::U8 => values.iter().map(|&value| value as u8).collect(),
        _ => values.iter().flat_map(|&value| (value as f32).to_ne_bytes()).collect(),
    };
    let offset = gap * desc.depth.bytes();
    let row_pitch = desc.row_bytes() + offset;
    let frame_pitch = row_pitch * desc.height + offset;
    let mut all = vec![GUARD; offset + frame_pitch * desc.batch];
    for (index, row) in bytes.chunks(desc.row_bytes()).enumerate() {
        let start = offset + index / desc.height * frame_pitch + index % desc.height * row_pitch;
        all[start..][..row.len()].copy_from_slice(row);
    }
    (all, Image { buffer: null_mut(), offset, row_pitch, frame_pitch })
}

/// The Rust library, planning for the target whose plan C should take.
fn library() -> (Context, String) {
    let own = Target::named(&opencl().unwrap().opencl().unwrap().target().architecture);
    let target = own.unwrap_or_else(Target::portable);
    (opencl_as(target.clone()).unwrap(), target.architecture)
}

/// The run waits for its inputs, which arrive only after it has been enqueued.
fn gives_the_rust_result(
    exported: &'static Exported,
    (graph, descs): (Graph, Vec<Desc>),
    in_place: bool,
) {
    for (queue_properties, gap) in [(0, 0), (OUT_OF_ORDER, 3)] {
        let Some(caller) = Caller::new(queue_properties) else { return };
        let (plan, (cx, architecture)) = (caller.create(exported).unwrap(), library());
        assert_eq!(plan.architecture(), architecture);
        let mut values: Vec<_> = descs.iter().map(|&desc| noise(desc)).collect();
        values[0].reverse();
        let uploaded: Vec<_> =
            values.iter().zip(&descs).map(|(v, &desc)| upload(&cx, v, desc)).collect();
        let result =
            run(&cx, graph.clone(), &uploaded.iter().map(radixel::Image::view).collect::<Vec<_>>());
        let (expected, output) = spread(&result, graph.outputs(&descs).unwrap()[0], gap);

        let inputs: Vec<_> =
            values.iter().zip(&descs).map(|(v, &desc)| spread(v, desc, gap)).collect();
        let gate = Event::new(create_user_event(caller.context.get()).unwrap());
        let (mut buffers, mut images, mut arrivals) = (Vec::new(), Vec::new(), Vec::new());
        for (bytes, image) in &inputs {
            let mut buffer = caller.buffer(CL_MEM_READ_WRITE, &vec![0; bytes.len()]);
            // SAFETY: the bytes live until the result has been read.
            arrivals.push(
                unsafe {
                    caller.queue.enqueue_write_buffer(&mut buffer, 0, 0, bytes, &[gate.get()])
                }
                .unwrap(),
            );
            images.push(Image { buffer: buffer.get(), ..*image });
            buffers.push(buffer);
        }
        if !in_place {
            buffers.push(caller.buffer(CL_MEM_READ_WRITE, &vec![GUARD; expected.len()]));
        }
        let last = buffers.last().unwrap();
        images.push(if gap == 0 { packed(last) } else { Image { buffer: last.get(), ..output } });
        let done = plan.enqueue(
            &caller.queue,
            &images,
            &arrivals.iter().map(Event::get).collect::<Vec<_>>(),
        );
        drop(plan);
        set_user_event_status(gate.get(), CL_COMPLETE).unwrap();
        assert!(caller.read(last, expected.len(), &done.unwrap()) == expected, "gap {gap}");
    }
}

#[test]
fn a_transform_gives_the_rust_result() {
    gives_the_rust_result(&FFT, jobs::fft(), false);
    gives_the_rust_result(&FFT, jobs::fft(), true);
    gives_the_rust_result(&LONG_ROW, jobs::long_row(), false);
}

#[test]
fn a_fused_graph_gives_the_rust_result() {
    gives_the_rust_result(&BLEND, jobs::blend(), false);
}

#[test]
fn the_wrong_buffers_are_refused() {
    let Some((caller, stranger)) = Caller::new(0).zip(Caller::new(0)) else { return };
    let (plan, bytes) = (caller.create(&FFT).unwrap(), [0; 4096]);
    let [input, output, read_only, write_only] =
        [CL_MEM_READ_WRITE, CL_MEM_READ_WRITE, CL_MEM_READ_ONLY, CL_MEM_WRITE_ONLY]
            .map(|flags| caller.buffer(flags, &bytes));
    let foreign = stranger.buffer(CL_MEM_READ_WRITE, &bytes);
    // SAFETY: the region lies in the buffer.
    let part = unsafe { input.create_sub_buffer(0, 2048, 2048) }.unwrap();
    let right = packed(&output);
    for (output, words) in [
        (Image { buffer: null_mut(), ..right }, "NULL"),
        (Image { offset: 2180, ..right }, "does not fit"),
        (Image { offset: usize::MAX - 3, ..right }, "does not fit"),
        (Image { row_pitch: 1 << 63, ..right }, "does not fit"),
        (Image { row_pitch: 76, ..right }, "rows or frames overlap"),
        (Image { frame_pitch: 956, ..right }, "rows or frames overlap"),
        (Image { offset: 2, ..right }, "whole values"),
        (Image { offset: 4, ..packed(&input) }, "overlaps another"),
        (packed(&part), "overlaps another"),
        (packed(&read_only), "access"),
        (packed(&write_only), "access"),
        (packed(&foreign), "another context"),
    ] {
        let refusal = plan.enqueue(&caller.queue, &[packed(&input), output], &[]).unwrap_err();
        assert!(refusal.contains(words), "{refusal}");
    }
    let refusal = plan.enqueue(&stranger.queue, &[packed(&input), right], &[]).unwrap_err();
    assert!(refusal.contains("the queue is of another"), "{refusal}");
    for images in [
        [packed(&read_only), Image { offset: 2176, ..right }],
        [right, Image { offset: 1920, ..right }],
    ] {
        plan.enqueue(&caller.queue, &images, &[]).unwrap().wait().unwrap();
    }
}

#[test]
fn a_plan_that_cannot_be_made_says_why() {
    unsafe extern "C" {
        safe fn create_nothing_from_cpp() -> i32;
    }
    assert_eq!(create_nothing_from_cpp(), 1);
    let Some(caller) = Caller::new(0) else { return };
    let log = caller.create(&BROKEN).err().unwrap();
    assert!(
        ["does not build", "fft_multi_radix", "no_such_name"]
            .iter()
            .all(|words| log.contains(words)),
        "{log}"
    );
    assert_eq!(
        caller.create(&HUGE).err().unwrap(),
        "the device can run none of the plans, which are for portable"
    );
}
