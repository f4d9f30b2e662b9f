//! Files that lie about their size, a full disk, a closed pipe and Ctrl-C.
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
fn ctrl_c_leaves_no_part_of_an_output() {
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
    assert_eq!(sandbox.list(".").len(), 2);
    // SAFETY: the child has not been waited for, so the id is still its own.
    assert_eq!(unsafe { libc::kill(child.id() as i32, libc::SIGINT) }, 0);
    expect_status(child.wait_with_output().unwrap(), 130);
    assert_eq!(
        (sandbox.list("."), sandbox.read("out.npy")),
        (vec!["out.npy".into()], b"precious".into())
    );
}
