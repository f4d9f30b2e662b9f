//! A folder to run `radixel` in.

use std::fs;
use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Output};

use npyz::{Deserialize, NpyFile};
use tempfile::TempDir;

pub(crate) const PHOTO: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../samples/coffee.png");

pub(crate) struct Sandbox(TempDir);

impl Sandbox {
    pub(crate) fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_radixel"));
        let words =
            arguments.split_whitespace().map(|word| if word == "PHOTO" { PHOTO } else { word });
        command.args(words).current_dir(self.0.path()).env_remove("RADIXEL_DEVICE");
        command
    }

    /// Asserts success, and returns standard error.
    #[track_caller]
    pub(crate) fn run(&self, arguments: &str) -> String {
        expect_status(self.command(arguments).output().unwrap(), 0)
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

    pub(crate) fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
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
        assert!(std::env::var_os("RADIXEL_REQUIRE_OPENCL").is_none(), "there is no OpenCL device");
        let test = std::thread::current();
        let line = format!("skipped {}: there is no OpenCL device\n", test.name().unwrap());
        // Unlike `eprintln!`, this is not captured by the test harness.
        std::io::stderr().write_all(line.as_bytes()).unwrap();
    }
    found
}
