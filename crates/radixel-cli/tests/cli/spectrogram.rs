//! `radixel spectrogram`.

use std::f64::consts::TAU;

use radixel::{Context, Depth, Desc, Stft};

use crate::sandbox::Sandbox;

/// Of 16 bits at 8 kHz, whose header `claims` so many bytes of them.
fn wav(channels: u16, samples: &[i16], claims: u32) -> Vec<u8> {
    let format = [1, channels, 8000, 0, 16_000 * channels, 0, 2 * channels, 16];
    let [riff, data] = [claims.saturating_add(36), claims].map(u32::to_le_bytes);
    let (format, samples) =
        (format.map(u16::to_le_bytes), samples.iter().flat_map(|own| own.to_le_bytes()));
    let head = [b"RIFF", &riff[..], b"WAVEfmt \x10\0\0\0", format.as_flattened(), b"data", &data];
    head.concat().into_iter().chain(samples).collect()
}

/// A full-scale tone of 1 kHz on the left, and one of 3 kHz and a tenth of that on the right.
fn with_stereo() -> Sandbox {
    let tones = |n: i32| {
        [(1.0, 1.0), (0.1, 3.0)]
            .map(|(size, khz)| 32767.0 * size * (TAU * khz * f64::from(n) / 8.0).sin())
    };
    let (sandbox, samples) =
        (Sandbox::new(), Vec::from_iter((0..1001).flat_map(tones).map(|own| own.round() as i16)));
    sandbox.write("in.wav", wav(2, &samples, 4004));
    sandbox.write("piped.wav", wav(2, &samples, u32::MAX));
    sandbox.write("cut.wav", [wav(2, &samples, 8000), vec![7; 3]].concat());
    sandbox.write("unclosed.wav", wav(2, &samples, 0));
    sandbox
}

#[test]
fn stereo_is_two_signals_in_decibels_of_full_scale() {
    let sandbox = with_stereo();
    let table = sandbox.prints("spectrogram in.wav --length 16 --average -o -", 0);
    let lines: Vec<_> = table.lines().collect();
    assert_eq!((lines.len(), lines[0]), (10, "frequency,channel 0,channel 1"));
    assert!(
        lines[3].starts_with("1000,0.00,")
            && lines[7].starts_with("3000,")
            && lines[7].ends_with(",-20.00"),
        "{table}"
    );
    for same in ["piped.wav", "cut.wav"] {
        assert_eq!(
            sandbox.prints(&format!("spectrogram {same} --length 16 --average -o -"), 0),
            table
        );
    }
    assert!(sandbox.run("spectrogram cut.wav -o out.npy").contains("shorter than its header"));
    sandbox.fails("spectrogram unclosed.wav -o bad.npy", &["unclosed.wav", "never closed"]);

    sandbox.run("spectrogram in.wav --length 16 --hop 10 -o out.csv");
    let table = String::from_utf8(sandbox.read("out.csv")).unwrap();
    assert!(table.starts_with("time,channel,0,500,1000,"));
    assert!(table.lines().last().unwrap().starts_with("0.125000000,1,"));
    sandbox.run("spectrogram in.wav --length 64 --mel 5 -o out.npy");
    assert_eq!(sandbox.read_npy::<f32>("out.npy").0, [63, 2, 5]);
    for options in ["", "--average --length 64", "--mel 1", "--length 2 --hop 5000"] {
        sandbox.run(&format!("spectrogram in.wav {options} -o out.png"));
        let picture = sandbox.read_picture("out.png");
        assert_eq!((picture.width(), picture.height()), (1216, 920));
    }
}

#[test]
fn a_capture_has_negative_frequencies() {
    let sandbox = Sandbox::new();
    let values = || {
        (0..100)
            .flat_map(|n| [0.0, 0.25].map(|phase| 0.5 * (TAU * (f64::from(n) / 4.0 + phase)).cos()))
    };
    sandbox.write("in.cf32", Vec::from_iter(values().flat_map(|own| (own as f32).to_le_bytes())));
    sandbox.write(
        "in.cs16",
        Vec::from_iter(values().flat_map(|own| ((own * 32768.0).round() as i16).to_le_bytes())),
    );
    sandbox.write(
        "in.bin",
        Vec::from_iter(values().map(|own| (own * 127.5 + 127.5).round() as u8).chain([7])),
    );
    for input in ["in.cf32", "in.cs16", "in.bin --format cu8"] {
        let table = sandbox.prints(
            &format!("spectrogram {input} --length 8 --rate 8e3 --center 1e6 --average -o -"),
            0,
        );
        assert!(table.lines().nth(3).unwrap().starts_with("998000,-6.0"), "{table}");
    }
    sandbox.fails("spectrogram in.bin -o out.npy", &["in.bin", "--format"]);
    sandbox.fails("spectrogram in.cf32 --average -o out.npy", &["100 samples", "--length"]);
    sandbox.fails("spectrogram in.cf32 --mel 8 -o out.npy", &["real signal"]);
    sandbox.write("empty.cu8", []);
    sandbox.fails("spectrogram empty.cu8 -o out.npy", &["no samples"]);
    assert!(!sandbox.path("out.npy").exists());
}

#[test]
fn stretches_join_as_one_signal() {
    let (sandbox, mut random) = (Sandbox::new(), fastrand::Rng::with_seed(1));
    let samples = Vec::from_iter((0..1_100_003).map(|_| random.f32()));
    sandbox.write("in.f32", bytemuck::cast_slice(&samples));
    let signal =
        Context::native().upload(&samples, Desc::new(samples.len(), 1, 1, Depth::F32)).unwrap();
    for (length, hop) in [(4096, 3001), (16, 5000)] {
        sandbox.run(&format!("spectrogram in.f32 --length {length} --hop {hop} -o out.npy"));
        let (shape, levels) = sandbox.read_npy::<f32>("out.npy");
        assert_eq!(shape, [samples.len() / hop + 1, length / 2 + 1].map(|own| own as u64));
        let powers = signal
            .apply(Stft::new(length).hop(hop).spectrogram())
            .unwrap()
            .download::<f32>()
            .unwrap();
        for (power, level) in powers.iter().zip(levels).skip(3).step_by(length / 2 + 1) {
            let expected = 10.0 * (power * (4.0 / length as f32).powi(2)).log10();
            assert!((level - expected).abs() < 0.05, "{level} is not {expected}");
        }
    }
}
