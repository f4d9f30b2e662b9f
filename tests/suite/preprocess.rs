//! Batches for neural networks.

use radixel::{Context, Cutout, Depth, Desc, Fit, Image, Interpolation, Preprocess};
use radixel_tests::back_ends::{fresh_opencl, opencl, without_cache};
use radixel_tests::on_both_back_ends;
use radixel_tests::values::{download, noise, run, upload};

on_both_back_ends!(any_number_of_buffers_make_one_batch, other_depths_go_one_by_one);

/// Shrunk, enlarged, halved, tall, of one pixel and empty.
const BOXES: [[f64; 4]; 6] = [
    [0.0, 0.0, 150.0, 96.0],
    [7.0, 3.0, 20.0, 14.0],
    [1.0, 1.0, 81.0, 75.0],
    [99.0, 5.0, 110.0, 96.0],
    [149.0, 95.0, 999.0, 999.0],
    [9.0; 4],
];

fn picture(cx: &Context, desc: Desc) -> Image {
    upload(cx, &noise(desc), desc)
}

fn any_number_of_buffers_make_one_batch(cx: &Context) {
    let flat = |level: usize| {
        upload(cx, &vec![level as f64; 2 * (level + 1)], Desc::new(level + 1, 2, 1, Depth::U8))
    };
    let pictures: Vec<_> = (0..200).map(flat).collect();
    let batch = cx.preprocess(
        &Preprocess::to(2, 1).depth(Depth::U8),
        &Vec::from_iter(pictures.iter().map(Cutout::from)),
    );
    assert_eq!(
        batch.unwrap().download::<u8>().unwrap(),
        Vec::from_iter((0..200).flat_map(|level| [level; 2]))
    );
}

fn other_depths_go_one_by_one(cx: &Context) {
    let image = upload(cx, &[65535.0; 6], Desc::new(3, 2, 1, Depth::U16));
    let cutouts = [Cutout::from(&image), Cutout::from(&image).between([5.0; 4]).unwrap()];
    let batch =
        cx.preprocess(&Preprocess::to(2, 1).fill(0.0).mean(0.5).std(0.25), &cutouts).unwrap();
    assert_eq!(download(&batch), [2.0, 2.0, -2.0, -2.0]);
}

/// Natively each item is the graph of one picture, which the Python tests hold to OpenCV and Pillow.
pub(crate) fn check_kernels(cx: &Context, filters: &[Interpolation], fits: &[Fit]) {
    for (&filter, &fit) in
        filters.iter().flat_map(|filter| fits.iter().map(move |fit| (filter, fit)))
    {
        let preprocess = Preprocess::to(40, 37)
            .fit(fit)
            .interpolation(filter)
            .swap_rb()
            .fill([1.0, 2.0, 3.0])
            .mean([0.4, 0.5, 0.6]);
        let [got, expected] = [cx, &Context::native()].map(|cx| {
            let image = picture(cx, Desc::new(150, 96, 3, Depth::U8));
            download(
                &cx.preprocess(
                    &preprocess,
                    &BOXES.map(|corners| Cutout::from(&image).between(corners).unwrap()),
                )
                .unwrap(),
            )
        });
        let first = got.iter().zip(&expected).position(|(got, expected)| got != expected);
        assert_eq!(first, None, "{filter:?}, {fit:?}");
    }
}

#[test]
fn kernels_give_the_native_results() {
    let Some(cx) = opencl() else { return };
    let filters: Vec<_> = Interpolation::NAMED.iter().map(|&(_, filter)| filter).collect();
    check_kernels(&cx, &filters, &[Fit::Stretch, Fit::Letterbox, Fit::Crop, Fit::CropAsOpenCv]);
}

#[test]
fn new_sizes_boxes_and_counts_cost_no_build() {
    let Some(cx) = fresh_opencl() else { return };
    let builds = [(64, 1), (150, 6)].map(|(width, count)| {
        let frame = picture(&cx, Desc::new(width, 96, 1, Depth::U8));
        let cutouts = BOXES.map(|corners| Cutout::nv12(&frame).unwrap().between(corners).unwrap());
        cx.preprocess(&Preprocess::to(16, 16), &cutouts[..count]).unwrap();
        cx.opencl().unwrap().builds()
    });
    assert_eq!(builds[0], builds[1]);
}

#[test]
fn the_kernel_passes_its_check_on_an_untested_driver() {
    let Some(device) = opencl().and_then(|cx| cx.device()) else { return };
    let cx = Context::open_with(device, without_cache().check_kernels(true)).unwrap();
    let (preprocess, image) = (Preprocess::to(9, 5), picture(&cx, Desc::new(20, 20, 4, Depth::U8)));
    let batch = cx.preprocess(&preprocess, &[Cutout::from(&image)]).unwrap();
    let on_host = Context::native().upload_view(&image).unwrap();
    assert_eq!(download(&batch), run(&Context::native(), preprocess, &[on_host.view()]));
}

#[test]
fn an_empty_list_is_refused() {
    let message = Context::native().preprocess(&Preprocess::to(8, 8), &[]).unwrap_err().to_string();
    assert!(message.contains("at least one picture"), "{message}");
}
