//! Any text is refused, or is tuning data with which its lengths can be planned.
#![no_main]

use radixel_codegen::{Desc, Dft, Graph, Target, Tuning};

libfuzzer_sys::fuzz_target!(|json: &str| {
    let Ok(tuning) = Tuning::from_json(json) else { return };
    assert_eq!(Tuning::from_json(&tuning.to_json()).unwrap(), tuning);
    for pass in tuning.passes().iter().filter(|pass| pass.length <= 256).take(1) {
        let square = Desc::new(pass.length, pass.length, 2, pass.depth);
        Graph::from(Dft::forward()).plan_tuned(&[square], &Target::nvidia_sm90(), &tuning).unwrap();
    }
});
