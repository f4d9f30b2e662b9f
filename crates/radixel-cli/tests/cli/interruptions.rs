//! Files that lie about their size, too little memory, a full disk, a closed pipe, Ctrl-C and a kill.
#![cfg(unix)]

use std::io::{Read, Write};
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};

use crate::sandbox::{Sandbox, expect_status, npy};

/// A write past a limit on a file's size then fails, as on a full disk.
fn limited(mut command: Command, resource: i32, bytes: u64) -> Command {
    let limit = libc::rlimit { rlim_cur: bytes, rlim_max: bytes };
    // SAFETY: both calls are safe between `fork` and `exec`.
    unsafe {
        command.pre_exec(move || {
            libc::signal(libc::SIGXFSZ, libc::SIG_IGN);
            if libc::setrlimit(resource as _, &limit) == 0 {
                Ok(())
            } else {
                Err(std::io::Error::last_os_error())
            }
        })
    };
    command
}

fn png_that_claims(side: u32) -> Vec<u8> {
    let chunk = |body: &[u8]| {
        [&(body.len() as u32 - 4).to_be_bytes()[..], body, &crc32fast::hash(body).to_be_bytes()]
            .concat()
    };
    let header =
        [&b"IHDR"[..], &side.to_be_bytes(), &side.to_be_bytes(), &[8, 2, 0, 0, 0]].concat();
    [
        b"\x89PNG\r\n\x1a\n".to_vec(),
        chunk(&header),
        chunk(&[&b"IDAT\x78\x9c"[..], &[0; 41]].concat()),
        chunk(b"IEND"),
    ]
    .concat()
}

#[test]
fn a_tiny_file_that_claims_ten_billion_pixels_is_refused_in_little_memory() {
    let sandbox = Sandbox::new();
    sandbox.write("huge.png", png_that_claims(100_000));
    sandbox.write("huge.npy", npy("<f4", false, &[100_000, 100_000], &[0; 16]));
    assert_eq!(sandbox.read("huge.png").len(), 100);
    for (file, reason) in [("huge.png", "cannot hold"), ("huge.npy", "cut short")] {
        for words in [format!("dft {file} -o out.npy"), format!("diff {file} {file} -o out.png")] {
            let mut command = limited(sandbox.command(&words), libc::RLIMIT_DATA as _, 100 << 20);
            let output = command.env("RAYON_NUM_THREADS", "2").output().unwrap();
            let said =
                String::from_utf8_lossy(&output.stdout).into_owned() + &expect_status(output, 2);
            assert!(said.contains(reason), "{words}: {said}");
        }
    }
    assert_eq!(sandbox.list("."), ["huge.npy", "huge.png"]);
}

#[test]
fn a_full_disk_leaves_no_part_of_an_output() {
    let sandbox = Sandbox::new();
    sandbox.run("filter PHOTO --box 9 -o soft.png");
    for output in
        ["out.png", "out.jpg", "out.tif", "out.npy", "out.raw", "out.bmp", "out.webp", "out.ppm"]
    {
        sandbox.write(output, "precious");
        let mut jobs = vec![format!("transpose PHOTO -o {output}")];
        jobs.extend((output == "out.png").then(|| "diff PHOTO soft.png -o out.png".into()));
        for job in jobs {
            let before = sandbox.list(".");
            let output_of =
                limited(sandbox.command(&job), libc::RLIMIT_FSIZE as _, 3000).output().unwrap();
            let said = String::from_utf8_lossy(&output_of.stdout).into_owned()
                + &expect_status(output_of, 2);
            assert!(said.contains(output) && said.contains("too large"), "{job}: {said}");
            assert_eq!((sandbox.list("."), sandbox.read(output)), (before, b"precious".into()));
        }
    }
}

#[test]
fn a_closed_pipe_is_an_error_and_no_panic() {
    let sandbox = Sandbox::new();
    for job in [
        "transpose PHOTO -o - --ext raw",
        "dft PHOTO -o - --ext npy",
        "devices",
        "gen-kernels --size 64",
        "completions bash",
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let said = expect_status(
            sandbox.command(job).env("TMPDIR", sandbox.path(".")).stdout(writer).output().unwrap(),
            2,
        );
        assert!(said.contains("standard output") && !said.contains("panicked"), "{job}: {said}");
        assert_eq!(sandbox.list("."), [""; 0]);
    }
}

#[test]
fn too_little_memory_is_an_error_wherever_it_runs_out() {
    let sandbox = Sandbox::new();
    for (name, dots) in [("a.png", 0), ("b.png", 9)] {
        sandbox.write(name, crate::pictures::dotted(1500, 1000, dots));
    }
    // With less than this, the program cannot even be loaded.
    let starts = |&megabytes: &u64| {
        limited(sandbox.command("--version"), libc::RLIMIT_AS as _, megabytes << 20)
            .output()
            .is_ok_and(|output| output.status.success())
    };
    let program = (1..).map(|step| 4 * step).find(starts).unwrap();
    for job in [
        "register a.png b.png -o out.png",
        "spectrum a.png -o out.png",
        "diff a.png b.png -o out.webp --max-diff 100%",
    ] {
        let mut failures = 0;
        for megabytes in (0..200).step_by(7).map(|more| program + more) {
            let output = limited(sandbox.command(job), libc::RLIMIT_AS as _, megabytes << 20)
                .output()
                .unwrap();
            let said = String::from_utf8_lossy(&output.stderr);
            if output.status.success() {
                break;
            }
            failures += 1;
            let is_clear = output.status.code() == Some(2)
                && said.contains("error: ")
                && !said.contains("panicked");
            assert!(is_clear, "{job} in {megabytes} MB: {}: {said}", output.status);
            assert!(sandbox.list(".").iter().all(|name| !name.starts_with('.')));
        }
        assert!(failures > 0, "{job}");
    }
}

#[test]
fn ctrl_c_leaves_no_part_of_an_output() {
    interrupt_a_write(libc::SIGINT);
}

#[test]
fn nor_does_a_kill() {
    interrupt_a_write(libc::SIGKILL);
}

#[test]
fn the_next_report_clears_up_after_one_that_was_killed() {
    let sandbox = Sandbox::new();
    sandbox.write("report/.radixel-unfinished-a1B2c3/radixel-pictures/0-test.png", "part");
    sandbox.run("diff PHOTO PHOTO --report report");
    assert_eq!(sandbox.list("report"), ["index.html", "radixel-pictures"]);
}

fn interrupt_a_write(signal: i32) {
    let sandbox = Sandbox::new();
    sandbox.write("out.npy", "precious");
    let mut command = sandbox.command("transpose - --size 1024x1024 --format gray -o out.npy");
    // SAFETY: it is safe between `fork` and `exec`. A shell's background jobs ignore the signal.
    unsafe { command.pre_exec(|| Ok(_ = libc::signal(libc::SIGINT, libc::SIG_DFL))) };
    let mut child = command.stdin(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    // More than the pipe and the stages between hold, so that some frames have been written.
    let mut frames = child.stdin.take().unwrap();
    std::io::copy(&mut std::io::repeat(7).take(10 << 20), &mut frames).unwrap();
    frames.flush().unwrap();
    // SAFETY: the child has not been waited for, so the id is still its own.
    assert_eq!(unsafe { libc::kill(child.id() as i32, signal) }, 0);
    let output = child.wait_with_output().unwrap();
    if signal == libc::SIGINT {
        expect_status(output, 130);
    } else if !cfg!(target_os = "linux") {
        // Elsewhere a draft has a name, and it is the next run that removes it.
        sandbox.fails("transpose missing.png -o out.npy", &["missing.png"]);
    }
    assert_eq!(
        (sandbox.list("."), sandbox.read("out.npy")),
        (vec!["out.npy".into()], b"precious".into())
    );
}
