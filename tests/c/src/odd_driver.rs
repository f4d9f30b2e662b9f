//! `Context::auto` on a GPU with faults, which `odd_driver.c` plays.

use std::env;
use std::time::Duration;

use radixel::{
    ColorCode, Context, Convert, Depth, Desc, Dft, Filter, Graph, Rect, Threshold, Transpose,
};
use radixel_tests::back_ends::{opencl, without_cache};
use radixel_tests::spread::{assert_passed, this_test_again};
use radixel_tests::values::{download, noise, upload};

const DRIVER: &str = concat!(env!("OUT_DIR"), "/odd_driver.so");

/// Runs `test` in a child that has the driver, and returns that child's standard error.
fn with_driver(faults: &[(&str, &str)], test: impl FnOnce(Context)) -> Option<String> {
    if env::var("RADIXEL_OPENCL_LIBRARY").is_ok_and(|loaded| loaded == DRIVER) {
        let cx = Context::auto();
        assert!(!cx.device().unwrap().has_tested_driver());
        test(cx);
        return None;
    }
    opencl()?;
    let mut child = this_test_again();
    child.env("RADIXEL_OPENCL_LIBRARY", DRIVER).env_remove("RADIXEL_CHECK_KERNELS");
    let output = child
        .envs(faults.iter().map(|(name, value)| (format!("ODD_DRIVER_{name}"), value)))
        .output()
        .unwrap();
    assert_passed(&output);
    Some(String::from_utf8_lossy(&output.stderr).into())
}

#[test]
fn a_miscompiled_filter_is_refused_or_run_natively() {
    let faults =
        [("FIND", "return fma(tap, values, sum);"), ("PUT", "return fma(tap, values, -sum);")];
    let said = with_driver(&faults, |cx| {
        let (desc, blur) = (Desc::new(40, 30, 1, Depth::U8), Filter::gaussian_blur(3, 3, 0.0, 0.0));
        let named = Context::select("gpu").unwrap();
        let refusal = named.compile(blur.clone(), [desc]).unwrap_err();
        assert!(refusal.is_unsupported_on_device());
        for words in ["filter_separable_3x3", "odd", "gives wrong results"] {
            assert!(refusal.to_string().contains(words), "{refusal}");
        }
        // The view must still read its parent.
        let blurred = |cx: &Context| {
            let image = upload(cx, &noise(desc), desc);
            download(
                &image.view().crop(Rect::new(5, 6, 20, 9)).unwrap().filter(blur.clone()).unwrap(),
            )
        };
        assert_eq!(blurred(&cx), blurred(&Context::native()));

        let compiled = cx.compile(blur.clone(), [desc]).unwrap();
        assert_eq!((compiled.explain().launches(), compiled.explain().transfers()), (0, 2));
        let mut stream = compiled.stream().unwrap();
        stream.input(0).unwrap().fill(7_u8);
        stream.submit().unwrap();
        assert_eq!(stream.receive().unwrap().unwrap().output::<u8>(0).unwrap(), [7; 1200]);
        assert_eq!(cx.compile(Convert::to(Depth::F32), [desc]).unwrap().explain().launches(), 1);
    });
    said.inspect(|said| {
        assert_eq!(said.matches("falling back on native code: on ").count(), 1, "{said}")
    });
}

#[test]
fn a_fault_that_only_tiny_images_show_is_found() {
    let fold = "static long fold(long i, long length, int border)\n{";
    with_driver(&[("FIND", fold), ("PUT", &format!("{fold} if (length < 10) return 0;"))], |_| {
        let (desc, blur) = (Desc::new(40, 30, 1, Depth::U8), Filter::gaussian_blur(3, 3, 0.0, 0.0));
        let refusal = Context::select("gpu").unwrap().compile(blur, [desc]).unwrap_err();
        assert!(refusal.to_string().contains("of 6x4 u8"), "{refusal}");
    });
}

#[test]
fn a_kernel_that_does_not_build_is_run_natively() {
    let said = with_driver(&[("FIND", "__kernel"), ("PUT", "no_such_type __kernel")], |cx| {
        let mut image = cx.upload(&[1_u8, 2, 3, 4], Desc::new(2, 2, 1, Depth::U8)).unwrap();
        cx.compile(Transpose::new(), [image.desc()])
            .unwrap()
            .run_in_place(image.view_mut())
            .unwrap();
        assert_eq!(image.download::<u8>().unwrap(), [1, 3, 2, 4]);
    });
    said.inspect(|said| assert!(said.contains("does not build"), "{said}"));
}

#[test]
fn images_beyond_the_largest_buffer_stay_on_the_host_and_scratch_is_split() {
    let said = with_driver(&[("MAX_ALLOC", "500000")], |cx| {
        let (desc, halve) = (Desc::new(1000, 600, 1, Depth::U8), Convert::to(Depth::U8).scale(0.5));
        let large = cx.upload(&vec![8_u8; desc.bytes()], desc).unwrap();
        assert!(
            large.convert(halve.clone()).unwrap().download::<u8>().unwrap()
                == vec![4; desc.bytes()]
        );
        let corner = large.view().crop(Rect::new(0, 0, 3, 1)).unwrap();
        assert_eq!(corner.convert(halve.clone()).unwrap().download::<u8>().unwrap(), [4; 3]);

        let named = Context::select("gpu").unwrap();
        assert!(named.zeros(desc).unwrap_err().is_unsupported_on_device());
        let (desc, thrice) = (
            desc.with_size(768, 600),
            Graph::from(halve.clone()).then(halve.clone()).then(halve).unfused(),
        );
        assert!(named.scratch_bytes(thrice.clone(), [desc]).unwrap() > 900_000);
        let result = named.upload(&vec![80_u8; desc.bytes()], desc).unwrap().apply(thrice).unwrap();
        assert!(result.download::<u8>().unwrap() == vec![10; desc.bytes()]);
    });
    said.inspect(|said| assert!(said.contains("a buffer holds 1 to 500000 bytes"), "{said}"));
}

#[test]
fn a_check_is_small_and_does_not_blame_magnified_rounding() {
    let said = with_driver(&[("LOG", "1")], |cx| {
        let compile = |graph: Graph, desc| cx.compile(graph, [desc]).unwrap().explain().launches();
        assert_eq!(compile(ColorCode::Rgb2Gray.into(), Desc::new(16384, 16384, 3, Depth::U8)), 1);
        assert_eq!(compile(Dft::forward().rows().into(), Desc::new(64, 1 << 20, 2, Depth::F32)), 1);
        // The last bit of a bin becomes several units.
        let magnified = Graph::from(Dft::forward().rows())
            .then(Convert::to(Depth::I32).scale(1e7))
            .then(Threshold::to_zero(0.0));
        assert_eq!(compile(magnified, Desc::new(64, 8, 2, Depth::F32)), 1);
    });
    let Some(said) = said else { return };
    let items =
        said.lines().filter_map(|line| line.strip_prefix("launch of ")?.parse::<usize>().ok());
    assert!(
        items.max().is_some_and(|most| most < 100_000) && !said.contains("falling back"),
        "{said}"
    );
}

#[test]
fn the_tuner_rejects_a_schedule_that_is_miscompiled() {
    let without_products = "#undef fma\n#define fma(a, b, c) (c)\n#define OFFSET s0";
    with_driver(
        &[("SPARE", "1"), ("FIND", "#define OFFSET s0"), ("PUT", without_products)],
        |cx| {
            let cx = Context::open_with(cx.device().unwrap(), without_cache()).unwrap();
            let report =
                cx.tune(Dft::forward(), [Desc::new(64, 1, 2, Depth::F32)], Duration::ZERO).unwrap();
            assert_eq!((report.tried, report.rejected), (1, 1));
        },
    );
}
