//! A folder to run `radixel` in.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use npyz::{Deserialize, NpyFile};
use radixel_io::{Frame, Reader, Writer};
use tempfile::TempDir;

pub(crate) const PHOTO: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../samples/coffee.png");

const RECORDED: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/data/files");

pub(crate) struct Sandbox(TempDir);

impl Sandbox {
    pub(crate) fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// With copies of these files, which other programs wrote.
    pub(crate) fn with(names: &[&str]) -> Self {
        let sandbox = Self::new();
        names.iter().for_each(|name| {
            sandbox.write(name, fs::read(Path::new(RECORDED).join(name)).unwrap())
        });
        sandbox
    }

    pub(crate) fn frames(&self, name: &str) -> Vec<Frame> {
        Reader::open(self.path(name)).unwrap().map(Result::unwrap).collect()
    }

    pub(crate) fn write_frames(&self, name: &str, frames: impl IntoIterator<Item = Frame>) {
        let mut writer = Writer::create(self.path(name)).unwrap();
        frames.into_iter().for_each(|frame| _ = writer.write(frame).unwrap());
        writer.commit().unwrap();
    }

    /// What `radixel info --json` prints.
    #[track_caller]
    pub(crate) fn info(&self, arguments: &str) -> serde_json::Value {
        self.prints(&format!("info --json {arguments}"), 0).parse().unwrap()
    }

    /// Asserts that `radixel run` succeeds, and returns standard error.
    #[track_caller]
    pub(crate) fn pipeline(&self, stages: &str, rest: &str) -> String {
        expect_status(
            self.command("run").arg(stages).args(rest.split_whitespace()).output().unwrap(),
            0,
        )
    }

    pub(crate) fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_radixel"));
        let words =
            arguments.split_whitespace().map(|word| if word == "PHOTO" { PHOTO } else { word });
        command.args(words).current_dir(self.0.path()).env_remove("RADIXEL_DEVICE");
        command.env("RADIXEL_CACHE_DIR", self.path("cache")).env("RADIXEL_CACHE_MB", "0");
        command
    }

    /// Asserts success, and returns standard error.
    #[track_caller]
    pub(crate) fn run(&self, arguments: &str) -> String {
        expect_status(self.command(arguments).output().unwrap(), 0)
    }

    /// Asserts the exit status, and returns standard output.
    #[track_caller]
    pub(crate) fn prints(&self, arguments: &str, status: i32) -> String {
        let mut output = self.command(arguments).output().unwrap();
        let printed = String::from_utf8(std::mem::take(&mut output.stdout)).unwrap();
        expect_status(output, status);
        printed
    }

    /// The `pairs` of `radixel diff --json`.
    #[track_caller]
    pub(crate) fn diff(&self, arguments: &str, status: i32) -> serde_json::Value {
        let mut json: serde_json::Value =
            self.prints(&format!("diff --json {arguments}"), status).parse().unwrap();
        assert!(json["passed"] == (status == 0) || arguments.contains("--update"), "{json}");
        json["pairs"].take()
    }

    /// Asserts an error whose message holds every one of `words`, and that no file appeared.
    #[track_caller]
    pub(crate) fn fails(&self, arguments: &str, words: &[&str]) {
        let before = self.list(".");
        let message = expect_status(self.command(arguments).output().unwrap(), 2);
        assert!(words.iter().all(|word| message.contains(word)), "{message}");
        assert_eq!(self.list("."), before);
    }

    pub(crate) fn list(&self, folder: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path(folder)).unwrap();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    pub(crate) fn write(&self, name: impl AsRef<Path>, bytes: impl AsRef<[u8]>) {
        let name = name.as_ref();
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
    }

    pub(crate) fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub(crate) fn write_npy<T: bytemuck::Pod>(
        &self,
        name: &str,
        descr: &str,
        shape: &[usize],
        values: &[T],
    ) {
        self.write(name, npy(descr, false, shape, bytemuck::cast_slice(values)));
    }

    /// The shape and the values. `T` must be the file's type.
    pub(crate) fn read_npy<T: Deserialize>(&self, name: &str) -> (Vec<u64>, Vec<T>) {
        let bytes = self.read(name);
        let file = NpyFile::new(&bytes[..]).unwrap();
        (file.shape().to_vec(), file.into_vec().unwrap())
    }
}

pub(crate) fn npy(descr: &str, fortran: bool, shape: &[usize], data: &[u8]) -> Vec<u8> {
    let shape: String = shape.iter().map(|axis| format!("{axis},")).collect();
    let order = if fortran { "True" } else { "False" };
    let header = format!("{{'descr': '{descr}', 'fortran_order': {order}, 'shape': ({shape})}}\n");
    [b"\x93NUMPY\x01\x00", &(header.len() as u16).to_le_bytes()[..], header.as_bytes(), data]
        .concat()
}

#[track_caller]
pub(crate) fn expect_status(output: Output, status: i32) -> String {
    let errors = String::from_utf8_lossy(&output.stderr).into_owned();
    assert_eq!(output.status.code(), Some(status), "{errors}");
    errors
}

/// Whether there is an OpenCL device. If not, says that the test is skipped.
pub(crate) fn has_opencl() -> bool {
    let found = !radixel::Device::all().is_empty();
    if !found {
        skip("there is no OpenCL device", "RADIXEL_REQUIRE_OPENCL");
    }
    found
}

/// The same for PoCL, which variables can make small.
pub(crate) fn has_pocl() -> bool {
    let found =
        radixel::Device::all().iter().any(|device| device.platform().starts_with("Portable"));
    if !found {
        skip("only PoCL can be made small", "RADIXEL_REQUIRE_POCL");
    }
    found
}

/// A folder of outside test data. If none is named, says that the test is skipped.
pub(crate) fn test_data(name: &str) -> Option<PathBuf> {
    let Some(data) = std::env::var_os("RADIXEL_TEST_DATA").filter(|data| !data.is_empty()) else {
        skip("RADIXEL_TEST_DATA names no outside data", "RADIXEL_REQUIRE_TEST_DATA");
        return None;
    };
    let folder = PathBuf::from(data).join(name);
    Some(
        folder
            .canonicalize()
            .unwrap_or_else(|error| panic!("RADIXEL_TEST_DATA: {}: {error}", folder.display())),
    )
}

/// Reports that this test is skipped, or fails it if the variable `forbidden_by` is set.
pub(crate) fn skip(reason: &str, forbidden_by: &str) {
    assert!(std::env::var_os(forbidden_by).is_none(), "{reason}");
    let line = format!("skipped {}: {reason}\n", std::thread::current().name().unwrap());
    // Unlike `eprintln!`, this is not captured by the test harness.
    std::io::stderr().write_all(line.as_bytes()).unwrap();
}
