//! Makes the plans. It needs no OpenCL.

use std::error::Error;
use std::path::PathBuf;
use std::{env, fs};

use radixel_codegen::{ColorCode, Convert, Depth, Desc, Dft, Graph, Resize, Target, export};

fn main() -> Result<(), Box<dyn Error>> {
    let fft = Graph::from(Dft::forward().half_spectrum());
    let thumbnail = Graph::from(ColorCode::Rgb2Gray)
        .then(Resize::to(4, 2))
        .then(Convert::to(Depth::F32).scale(0.5));
    let jobs = [
        ("fft.rs", fft, Desc::new(64, 1, 1, Depth::F32)),
        ("thumbnail.rs", thumbnail, Desc::new(64, 48, 3, Depth::U8)),
    ];
    for (name, graph, input) in jobs {
        let plans = graph.precompile(&[input], &[Target::portable(), Target::nvidia_sm90()])?;
        fs::write(PathBuf::from(env::var("OUT_DIR")?).join(name), export::rust(&plans)?)?;
    }
    println!("cargo::rerun-if-changed=build.rs");
    Ok(())
}
