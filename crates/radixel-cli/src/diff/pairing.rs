//! Finding the pairs in two files or two folder trees.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use radixel_io::Format;
use radixel_io::fs::Temporary;
use walkdir::WalkDir;

use super::{report, text};
use crate::console;
use crate::files;

/// Some of these cannot be read. That must be an error, and not a picture that nobody compared.
const EXTENSIONS: [&str; 27] = [
    "apng", "avif", "bmp", "exr", "gif", "hdr", "heic", "ico", "jfif", "jpe", "jpeg", "jpg", "jxl",
    "npy", "pam", "pbm", "pfm", "pgm", "png", "pnm", "ppm", "qoi", "svg", "tif", "tiff", "webp",
    "y4m",
];

/// A name, and the files that have it: at least one.
#[derive(Default)]
pub(crate) struct Paired {
    /// Within the folders.
    pub(crate) name: PathBuf,
    pub(crate) baseline: Option<PathBuf>,
    pub(crate) test: Option<PathBuf>,
    spooled: Vec<Spooled>,
}

pub(crate) struct Pairing {
    pub(crate) pairs: Vec<Paired>,
    pub(crate) is_of_folders: bool,
}

/// A copy of a pipe, which could be read only once.
struct Spooled {
    copy: Temporary,
    name: String,
}

impl Paired {
    pub(crate) fn files(&self) -> impl Iterator<Item = &Path> {
        [&self.baseline, &self.test].into_iter().filter_map(Option::as_deref)
    }

    /// `message`, with pipes called what the user called them.
    pub(crate) fn in_given_names(&self, message: String) -> String {
        self.spooled
            .iter()
            .fold(message, |message, pipe| message.replace(&text::of(pipe.copy.path()), &pipe.name))
    }

    /// The test or else the baseline, unless it is the copy of a pipe.
    pub(crate) fn lasting_file(&self) -> Option<&Path> {
        self.files().filter(|&path| self.spooled.iter().all(|pipe| pipe.copy.path() != path)).last()
    }

    pub(crate) fn both(&self) -> Option<[&Path; 2]> {
        Some([self.baseline.as_ref()?, self.test.as_ref()?])
    }
}

/// `outputs` are left out of the trees. With `may_be_new`, the baseline need not exist.
pub(crate) fn find(
    baseline: &Path,
    test: &Path,
    outputs: &[&Path],
    may_be_new: bool,
) -> Result<Pairing> {
    let is_folder = |path: &Path| match files::is_standard_stream(path) {
        true => Ok(false),
        false => fs::metadata(path).map(|metadata| metadata.is_dir()),
    };
    let is_of_folders = is_folder(test).with_context(|| text::of(test))?;
    let baseline = match is_folder(baseline) {
        Err(error) if may_be_new && error.kind() == io::ErrorKind::NotFound => {
            console::notice(&format!(
                "{} does not exist, so nothing is compared",
                text::of(baseline)
            ));
            None
        }
        Ok(is_folder) if is_folder != is_of_folders => {
            bail!("{} and {} must be two files or two folders", text::of(baseline), text::of(test))
        }
        found => found.map(|_| Some(baseline)).with_context(|| text::of(baseline))?,
    };
    let pairs = if is_of_folders {
        let list = |folder, other: Option<&Path>| {
            pictures_in(folder, usize::MAX, &[outputs, other.as_slice()].concat())
        };
        // What both trees have is a part of them, and no earlier run's output.
        for (tree, other) in
            baseline.into_iter().flat_map(|baseline| [(baseline, test), (test, baseline)])
        {
            let is_shared = |output: &&&Path| {
                name_within(tree, output).is_some_and(|name| other.join(name).exists())
            };
            if let Some(output) = outputs.iter().find(is_shared) {
                bail!("{} is an input, and would be overwritten", text::of(output));
            }
        }
        let baselines = baseline.map(|folder| list(folder, Some(test))).transpose()?;
        pair_up(baselines.unwrap_or_default(), list(test, baseline)?)
    } else {
        let is_input = |path: Option<&Path>| path.is_some_and(files::is_standard_stream);
        ensure!(
            !(is_input(baseline) && is_input(Some(test))),
            "standard input can be only one of the two"
        );
        let mut spooled = Vec::new();
        let mut readable = |path| rereadable(path, &mut spooled).with_context(|| text::of(path));
        let name = baseline
            .filter(|path| path.is_file())
            .unwrap_or(test)
            .file_name()
            .unwrap_or_default()
            .into();
        let (baseline, test) = (baseline.map(&mut readable).transpose()?, Some(readable(test)?));
        vec![Paired { name, baseline, test, spooled }]
    };
    Ok(Pairing { pairs, is_of_folders })
}

/// Each picture down to `depth`, by its name within `folder`.
pub(crate) fn pictures_in(
    folder: &Path,
    depth: usize,
    left_out: &[&Path],
) -> Result<BTreeMap<PathBuf, PathBuf>> {
    let inside = |path: &&Path| Some(folder.join(name_within(folder, path)?));
    let left_out: Vec<_> = left_out.iter().filter_map(inside).collect();
    let is_wanted = |path: &Path| {
        let is_hidden =
            path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
        !is_hidden
            && !path.ends_with(report::PICTURES)
            && !left_out.iter().any(|other| other == path)
    };
    let (mut pictures, mut others) = (BTreeMap::new(), Vec::new());
    let walk = WalkDir::new(folder).min_depth(1).max_depth(depth).follow_links(true).into_iter();
    for entry in walk.filter_entry(|entry| is_wanted(entry.path())) {
        let path = match entry {
            Ok(entry) if entry.file_type().is_dir() => continue,
            Ok(entry) => entry.into_path(),
            // A broken link may have led to pictures, so it is an error as a pair of its own.
            Err(error) => match error.path().filter(|path| path.is_symlink() && !path.exists()) {
                Some(link) if is_wanted(link) => link.into(),
                Some(_) => continue,
                None => return Err(error.into()),
            },
        };
        if is_picture(&path) {
            pictures.insert(path.strip_prefix(folder)?.into(), path);
        } else {
            others.push(path);
        }
    }
    if let Some(first) = others.iter().min() {
        let first = console::printable(&text::of(first));
        console::notice(&format!(
            "left out {} file(s) that are not pictures, such as {first}",
            others.len()
        ));
    }
    Ok(pictures)
}

fn name_within(folder: &Path, path: &Path) -> Option<PathBuf> {
    Some(path.canonicalize().ok()?.strip_prefix(folder.canonicalize().ok()?).ok()?.into())
}

fn is_picture(path: &Path) -> bool {
    let is_known =
        |own: &std::ffi::OsStr| EXTENSIONS.iter().any(|known| own.eq_ignore_ascii_case(known));
    // Opening a pipe would wait for ever.
    !path.exists()
        || path.is_file()
            && (path.extension().is_some_and(is_known)
                || Format::detect_file(path).is_some_and(|format| format != Format::Npy))
}

/// By name, and what is left by name with the extension in any letter case.
pub(crate) fn pair_up(
    baselines: BTreeMap<PathBuf, PathBuf>,
    mut tests: BTreeMap<PathBuf, PathBuf>,
) -> Vec<Paired> {
    let mut pairs: Vec<_> = baselines
        .into_iter()
        .map(|(name, baseline)| Paired {
            test: tests.remove(&name),
            baseline: Some(baseline),
            name,
            ..Paired::default()
        })
        .collect();
    let folded = |name: &Path| {
        name.with_extension(name.extension().unwrap_or_default().to_ascii_lowercase())
    };
    let mut unpaired: BTreeMap<_, _> =
        tests.keys().map(|name| (folded(name), name.clone())).collect();
    for pair in pairs.iter_mut().filter(|pair| pair.test.is_none()) {
        pair.test = unpaired.remove(&folded(&pair.name)).and_then(|name| tests.remove(&name));
    }
    pairs.extend(tests.into_iter().map(|(name, test)| Paired {
        name,
        test: Some(test),
        ..Paired::default()
    }));
    pairs.sort_by(|a, b| a.name.cmp(&b.name));
    pairs
}

fn rereadable(path: &Path, spooled: &mut Vec<Spooled>) -> io::Result<PathBuf> {
    let mut pipe: Box<dyn io::Read> = match files::is_standard_stream(path) {
        true => Box::new(io::stdin()),
        false if path.is_file() => return Ok(path.into()),
        false => Box::new(File::open(path)?),
    };
    let mut private = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut private, 0o600);
    let (copy, mut file) = Temporary::file_in(&std::env::temp_dir(), &private)?;
    io::copy(&mut pipe, &mut file)?;
    let readable = copy.path().into();
    spooled.push(Spooled { copy, name: files::name_of(path, "standard input") });
    Ok(readable)
}
