//! Users' own operations, packages of them, streams, and what a graph refuses.

use radixel::KernelArgument::{Input, Int, Output, OutputSize};
use radixel::*;
use radixel_tests::back_ends::{fresh_opencl, opencl};
use radixel_tests::on_both_back_ends;

use crate::errors::assert_says;

on_both_back_ends!(
    a_node_in_rust_runs_anywhere,
    packages_override_and_combine,
    a_stream_keeps_its_order,
    faults_name_their_node
);

const ROW: Desc = Desc::new(4, 1, 1, Depth::U8);
const ADD: &str = "__kernel void add(INPUT(src), OUTPUT(dst), int4 size, int amount)
{
    const int x = get_global_id(0), y = get_global_id(1);
    if (x < size.x && y < size.y)
        ROW(OUTPUT0_T, dst, y)[x] = FACTOR * ROW(const INPUT0_T, src, y)[x] + amount;
}";

fn declared(name: &str) -> Custom {
    Custom::new(name, |inputs| {
        if inputs[0].depth == Depth::U8 {
            Ok(vec![inputs[0]])
        } else {
            Err("it takes bytes".into())
        }
    })
}

fn adding_in_rust(amount: u8) -> Custom {
    declared("add").native(move |inputs, outputs| {
        for (frame, y, row) in outputs[0].rows::<u8>()? {
            for (to, from) in row.iter_mut().zip(inputs[0].row::<u8>(frame, y)?) {
                *to = from.checked_add(amount).ok_or("it overflowed")?;
            }
        }
        Ok(())
    })
}

fn with_kernel(kernel: CustomKernel) -> Custom {
    // SAFETY: every kernel here is `ADD`, which stays inside its images, or is refused.
    unsafe { declared("add").kernel(kernel) }
}

fn adding() -> CustomKernel {
    CustomKernel::new(ADD, "add").define("FACTOR", 2).arguments([
        Input(0),
        Output(0),
        OutputSize(0),
        Int(1),
    ])
}

fn through(cx: &Context, graph: impl Into<Graph>) -> Result<Vec<u8>, Error> {
    cx.upload(&[1_u8, 2, 3, 4], ROW)?.apply(graph)?.download()
}

#[test]
fn a_kernel_is_text_a_file_or_a_template() {
    let Some(cx) = fresh_opencl() else { return };
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, ADD).unwrap();
    let arguments = [Input(0), Output(0), OutputSize(0), Int(1)];
    let from_file = CustomKernel::from_file(&file, "add")
        .unwrap()
        .define("FACTOR", 2)
        .arguments(arguments.clone());
    drop(file);
    assert_eq!(through(&cx, with_kernel(adding())).unwrap(), [3, 5, 7, 9]);
    let builds = cx.opencl().unwrap().builds();
    assert_eq!(through(&cx, with_kernel(from_file)).unwrap(), [3, 5, 7, 9]);
    assert_eq!(cx.opencl().unwrap().builds(), builds);

    let template =
        CustomKernel::new(ADD.replace("FACTOR", "{{ inputs[0].width + defines.MORE }}"), "add")
            .template();
    assert_eq!(
        through(&cx, with_kernel(template.define("MORE", 6).arguments(arguments))).unwrap(),
        [11, 21, 31, 41]
    );
}

#[test]
fn a_faulty_kernel_is_refused_before_launch() {
    let Some(cx) = opencl() else { return };
    let refuses = |kernel, words| assert_says(cx.compile(with_kernel(kernel), [ROW]), words);
    refuses(CustomKernel::new(ADD, "add"), "add.cl:5 |         ROW(OUTPUT0_T, dst, y)[x] = FACTOR");
    refuses(CustomKernel::new(ADD, "sum").define("FACTOR", 2), "has no kernel of that name");
    refuses(
        adding().arguments([Input(0), Output(0), OutputSize(0)]),
        "it has 6 parameters, but is given 5",
    );
    refuses(
        adding().arguments([Input(0), Output(0), OutputSize(0), KernelArgument::float(1.0)]),
        "`amount` is int, but is given float",
    );
    refuses(
        adding().arguments([Output(0), Input(0), OutputSize(0), Int(1)]),
        "`dst_buffer` is uchar*, but is given an input",
    );
    refuses(adding().arguments([Input(1)]), "input 1, but there are only 1");
    refuses(CustomKernel::new("{{ typo }}", "add").template(), "its template fails");
    assert_says(Context::native().compile(with_kernel(adding()), [ROW]), "no native form");
}

#[test]
fn an_expression_fuses_as_a_built_in_does() {
    let Some(cx) = opencl() else { return };
    // SAFETY: neither expression touches memory.
    let expression = |text: &str| unsafe {
        Custom::new("ratio", |inputs| Ok(vec![inputs[0].with_channels(1)])).expression(text)
    };
    let graph = Graph::from(ColorCode::Gray2Rgb)
        .then(expression("(a.x + a.y + a.z) * 30 - 0.5f"))
        .then(Flip::horizontal());
    assert_eq!(cx.compile(graph.clone(), [ROW]).unwrap().explain().launches(), 1);
    assert_eq!(through(&cx, graph).unwrap(), [255, 255, 180, 90]);
    assert_says(through(&cx, expression("a +\n typo")), "ratio.cl:2 |  typo");
    // Of a vector this is a vector of integers.
    let wrong_type = Graph::from(ColorCode::Gray2Rgb).then(expression("a > 100 ? 255 : 0"));
    assert_says(through(&cx, wrong_type), "ratio.cl:1 | a > 100 ? 255 : 0");
}

fn a_node_in_rust_runs_anywhere(cx: &Context) {
    let mut builder = GraphBuilder::new();
    let image = builder.input();
    let mirror = builder.add(Flip::horizontal(), [image]);
    let more = builder.add(Graph::from(adding_in_rust(10)).then(adding_in_rust(20)), [mirror]);
    let sum = builder.add(Arithmetic::add(), [more, mirror]);
    let compiled = cx.compile(builder.finish([sum, mirror, more, image]), [ROW]).unwrap();
    assert_eq!(
        compiled.explain().transfers(),
        if cx.device().is_some() { 2 } else { 0 },
        "{}",
        compiled.explain()
    );
    let mut outputs = [ROW; 4].map(|desc| cx.zeros(desc).unwrap());
    compiled
        .run(
            [cx.upload(&[1_u8, 2, 3, 4], ROW).unwrap().view()],
            outputs.iter_mut().map(Image::view_mut),
        )
        .unwrap();
    assert_eq!(
        outputs.map(|image| image.download::<u8>().unwrap()),
        [[38, 36, 34, 32], [4, 3, 2, 1], [34, 33, 32, 31], [1, 2, 3, 4]]
    );
    assert_says(
        through(cx, Graph::from(Flip::horizontal()).then(adding_in_rust(254))),
        "stage 2: add: it overflowed",
    );
}

fn packages_override_and_combine(cx: &Context) {
    let (flip, wanted) = (Flip::horizontal(), declared("wanted"));
    let first = Package::new().implement(flip, adding_in_rust(10)).implement(wanted.clone(), flip);
    let both = first.clone().with(&Package::new().implement(flip, adding_in_rust(20)));
    assert_eq!(through(cx, Graph::from(flip).using(&first)).unwrap(), [11, 12, 13, 14]);
    assert_eq!(
        through(cx, Graph::from(flip).then(wanted.clone()).using(&both)).unwrap(),
        [24, 23, 22, 21]
    );
    // What refuses the inputs is passed over.
    let words = cx.compile(Graph::from(flip).using(&both), [ROW.with_depth(Depth::U16)]).unwrap();
    assert!(words.explain().to_string().contains("flip"));
    assert_says(through(cx, wanted), "nothing implements it");
    assert_says(
        through(cx, Graph::from(flip).using(&Package::new().implement(flip, Transpose::new()))),
        "must make 4x1 u8",
    );
}

fn a_stream_keeps_its_order(cx: &Context) {
    let flip = Graph::from(Flip::horizontal());
    for (graph, added) in [(flip.clone(), 0), (flip.then(adding_in_rust(100)), 100)] {
        let (mut stream, mut results) =
            (cx.compile(graph, [ROW]).unwrap().stream().unwrap(), Vec::new());
        for number in 0..50_u8 {
            while stream.is_full() || (number % 7 == 0 && results.len() < number.into()) {
                results.push(stream.receive().unwrap().unwrap().output::<u8>(0).unwrap()[3]);
            }
            stream.input(0).unwrap().copy_from_slice(&[number, 0, 0, 0]);
            stream.submit().unwrap();
        }
        assert_eq!(results, (added..added + 49).collect::<Vec<u8>>());
        assert_says(stream.input::<f32>(0), "not made of f32");
        assert_says((0..4).try_for_each(|_| stream.submit()), "the stream is full");
    }
}

fn faults_name_their_node(cx: &Context) {
    let inner = Graph::from(Flip::vertical()).then(Graph::from(Dft::forward()).named("spectrum"));
    let build = |node: Graph, is_output| {
        let mut builder = GraphBuilder::new();
        let image = builder.input();
        let result = builder.add(node, [image]);
        builder.finish([if is_output { result } else { image }])
    };
    assert_says(
        cx.compile(build(inner, false), [ROW]),
        "node 1, stage 2 `spectrum`: dft got 4x1 u8",
    );
    assert_says(
        cx.compile(build(Split::new().into(), true), [ROW.with_channels(2)]),
        "node 1: graph: it has 2 output(s)",
    );
    assert_says(
        cx.compile(build(Split::new().into(), true), [ROW; 2]),
        "takes 1 input(s), but got 2",
    );
    assert_says(
        cx.compile(GraphBuilder::new().finish([GraphBuilder::new().input()]), []),
        "another builder",
    );
    assert_says(cx.compile(GraphBuilder::new().finish([]), []), "no outputs");
}
