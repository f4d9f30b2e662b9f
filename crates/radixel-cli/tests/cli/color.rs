//! `radixel color`.

use image::RgbImage;

use crate::sandbox::{Sandbox, has_opencl};

const ORANGE: [u8; 3] = [255, 128, 0];

fn with_an_orange_picture() -> Sandbox {
    let sandbox = Sandbox::new();
    RgbImage::from_pixel(2, 2, ORANGE.into()).save(sandbox.path("orange.png")).unwrap();
    sandbox
}

fn first_pixel(sandbox: &Sandbox, name: &str) -> [u8; 3] {
    image::open(sandbox.path(name)).unwrap().into_rgb8().get_pixel(0, 0).0
}

#[test]
fn pictures_keep_true_colours_whichever_order_the_code_names() {
    let sandbox = with_an_orange_picture();
    for order in ["RGB", "BGR"] {
        sandbox.run(&format!("color {order}2HSV orange.png -o hsv.npy"));
        assert_eq!(sandbox.read_npy::<u8>("hsv.npy"), (vec![2, 2, 3], [15, 255, 255].repeat(4)));
        sandbox.run(&format!("color color_hsv2{order} hsv.npy -o back.png"));
        assert_eq!(first_pixel(&sandbox, "back.png"), ORANGE);
    }
    sandbox.run("color BGR2RGBA orange.png -o alpha.png");
    assert_eq!(first_pixel(&sandbox, "alpha.png"), ORANGE);
}

#[test]
fn arrays_are_as_they_are_and_a_bare_swap_swaps() {
    let sandbox = with_an_orange_picture();
    for code in ["BGR2RGB", "RGB2BGR"] {
        sandbox.run(&format!("color {code} orange.png -o swapped.png"));
        assert_eq!(first_pixel(&sandbox, "swapped.png"), [0, 128, 255]);
    }
    sandbox.run("color RGB2BGR orange.png -o bgr.npy");
    assert_eq!(sandbox.read_npy::<u8>("bgr.npy").1[..3], [0, 128, 255]);
    sandbox.run("color BGR2GRAY bgr.npy -o grey.npy");
    assert_eq!(sandbox.read_npy::<u8>("grey.npy"), (vec![2, 2], vec![151; 4]));
}

#[test]
fn grey_stays_grey_through_bmp_and_a_row_stays_a_row() {
    let sandbox = with_an_orange_picture();
    sandbox.run("color RGB2GRAY orange.png -o grey.bmp");
    sandbox.run("color GRAY2RGB grey.bmp -o rgb.png");
    assert_eq!(first_pixel(&sandbox, "rgb.png"), [151; 3]);
    sandbox.write_npy("row.npy", "|u1", &[2], &[7_u8, 9]);
    sandbox.run("color GRAY2RGB row.npy -o rgb.npy");
    assert_eq!(sandbox.read_npy::<u8>("rgb.npy"), (vec![1, 2, 3], vec![7, 7, 7, 9, 9, 9]));
}

#[test]
fn a_matrix_and_a_range_reach_the_conversion() {
    let sandbox = with_an_orange_picture();
    for (options, [y, u, v]) in
        [("", [146, 53, 193]), ("--matrix BT709 --range full", [146, 49, 197])]
    {
        sandbox.run(&format!("color RGB2YUV_NV12 orange.png -o frame.yuv {options}"));
        assert_eq!(sandbox.read("frame.yuv"), [y, y, y, y, u, v]);
    }
}

#[test]
fn odd_sizes_pass_through_planes() {
    let sandbox = Sandbox::new();
    sandbox.write("rgb.raw", ORANGE.repeat(2 * 5 * 3));
    for device in
        ["native", "opencl"].into_iter().filter(|&device| device == "native" || has_opencl())
    {
        sandbox.run(&format!("color RGB2YUV_YV12 rgb.raw --size 5x3 -o odd.yuv --device {device}"));
        assert_eq!(
            sandbox.read("odd.yuv"),
            [&[146; 15][..], &[193; 6], &[53; 6]].concat().repeat(2)
        );
        sandbox
            .run(&format!("color YUV2RGB_YV12 odd.yuv --size 5x3 -o back.npy --device {device}"));
        assert_eq!(sandbox.read_npy::<u8>("back.npy"), (vec![2, 3, 5, 3], ORANGE.repeat(30)));
    }
    sandbox.fails("color RGB2YUV_YV12 rgb.raw --size 5x3 -o odd.npy", &["odd.npy", ".yuv", "odd"]);
}

#[test]
fn refusals_say_what_the_code_needs() {
    let sandbox = with_an_orange_picture();
    sandbox.run("color RGB2GRAY orange.png -o grey.png");
    sandbox.fails("color RGB2GREY orange.png -o out.png", &["RGB2GRAY"]);
    sandbox
        .fails("color BGR2Lab grey.png -o out.png", &["grey.png", "3 or 4 channel(s) for BGR2Lab"]);
    sandbox.fails("color YUV2RGB_NV12 grey.png -o out.png", &["a multiple of 3 rows"]);
    sandbox.fails("color RGB2HSV orange.png -o out.png --matrix bt709", &["a matrix or a range"]);
}
