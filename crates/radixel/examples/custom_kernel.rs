//! symm7x7 as a user's own kernel with a fallback in Rust, in a package that overrides the built-in.

use radixel::KernelArgument::{Input, Output, OutputSize};
use radixel::{
    Context, Custom, CustomKernel, Depth, Desc, Device, Filter, Graph, KernelArgument, Package,
    Pixels, PixelsMut,
};

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

const COEFFICIENTS: [i32; 10] = [1140, -118, 526, 290, -236, 64, -128, -5, -87, -7];
const SHIFT: u32 = 10;

/// The tap at (|dy|, |dx|), in rows of four.
fn taps() -> [i32; 16] {
    [0, 1, 3, 6, 1, 2, 4, 7, 3, 4, 5, 8, 6, 7, 8, 9].map(|index| COEFFICIENTS[index])
}

fn own_symm7x7() -> Custom {
    let rule = |inputs: &[Desc]| match inputs {
        [image] if (image.depth, image.channels) == (Depth::U8, 1) => Ok(vec![*image]),
        _ => Err("it takes one grey image of bytes".into()),
    };
    let kernel = CustomKernel::new(include_str!("symm7x7.cl"), "symm7x7").define("SHIFT", SHIFT);
    let kernel =
        kernel.arguments([Input(0), Output(0), OutputSize(0), KernelArgument::table(&taps())]);
    // SAFETY: the rule admits only grey bytes. The kernel clamps what it reads, and each work-item
    // inside the image writes its own pixel.
    unsafe { Custom::new("my_symm7x7", rule).kernel(kernel) }.native(in_rust)
}

fn in_rust(inputs: &[Pixels<'_>], outputs: &mut [PixelsMut<'_>]) -> Result {
    let (taps, Desc { width, height, .. }) = (taps(), inputs[0].desc());
    let near = |at: usize, tap: usize, side: usize| (at + tap).saturating_sub(3).min(side - 1);
    for (frame, y, results) in outputs[0].rows::<u8>()? {
        let rows = (0..7).map(|v| inputs[0].row::<u8>(frame, near(y, v, height)));
        let rows = rows.collect::<std::result::Result<Vec<_>, _>>()?;
        for (x, result) in results.iter_mut().enumerate() {
            let product = |(v, u): (usize, usize)| {
                taps[v.abs_diff(3) * 4 + u.abs_diff(3)] * i32::from(rows[v][near(x, u, width)])
            };
            let sum: i32 = (0..49).map(|tap| product((tap / 7, tap % 7))).sum();
            *result = (f64::from(sum) / f64::from(1 << SHIFT)).round_ties_even() as u8;
        }
    }
    Ok(())
}

fn main() -> Result {
    let built_in = Filter::symm7x7(COEFFICIENTS, SHIFT);
    let package = Package::new().implement(built_in.clone(), own_symm7x7());
    let desc = Desc::new(1280, 720, 1, Depth::U8);
    let pixels: Vec<_> = (0..1280 * 720_u32).map(|i| (i.wrapping_mul(i) % 251) as u8).collect();

    for cx in [Ok(Context::native())].into_iter().chain(Device::best().map(Context::open)) {
        let cx = cx?;
        let image = cx.upload(&pixels, desc)?;
        let own = cx.compile(Graph::from(built_in.clone()).using(&package), [desc])?;
        let mut result = cx.zeros(desc)?;
        own.run([image.view()], [result.view_mut()])?;

        assert!(own.explain().to_string().contains("my_symm7x7"));
        assert!(result.download::<u8>()? == image.filter(built_in.clone())?.download::<u8>()?);
        println!("On {}, every pixel is the built-in's.\n{}", cx.name(), own.explain());
    }
    Ok(())
}

#[test]
fn it_runs() -> Result {
    main()
}
