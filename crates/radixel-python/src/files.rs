//! Pictures in files, and comparing them.

use std::io::{Seek, Write};
use std::path::PathBuf;

use numpy::{IntoPyArray, PyReadonlyArray1};
use pyo3::exceptions::PyMemoryError;
use pyo3::prelude::*;
use radixel::{Desc, f16};
use radixel_cli::embedded::{self, Picture};
use radixel_graph::native::in_pool;
use radixel_io::{Format, Frame, ReadOptions, Values, WriteOptions, Writer};

use crate::interpreter::{detached, refusal, use_driver};
use crate::layout::{PyDesc, desc_of, to_python};

/// A path, or bytes.
#[derive(FromPyObject)]
pub(crate) enum Source<'py> {
    Memory(PyReadonlyArray1<'py, u8>),
    File(PathBuf),
}

/// A path, or an image and its packed bytes.
#[derive(FromPyObject)]
pub(crate) enum Side<'py> {
    Array(PyDesc, PyReadonlyArray1<'py, u8>),
    File(PathBuf),
}

/// The values, their image, and the format, the value of white unless that is the depth's, whether zero is white,
/// the Exif orientation that was applied, and whether a BMP had a palette.
type Decoded<'py> = (Bound<'py, PyAny>, PyDesc<String>, (String, Option<u16>, bool, u8, bool));

fn file_failure(error: radixel_io::Error) -> PyErr {
    match error {
        radixel_io::Error::Io(error) => error.into(),
        radixel_io::Error::OutOfMemory(_) => PyMemoryError::new_err(error.to_string()),
        _ => refusal(error),
    }
}

fn values_of(desc: PyDesc, bytes: &PyReadonlyArray1<'_, u8>) -> PyResult<(Desc, Values)> {
    let desc = desc_of(desc)?;
    let bytes = bytes.as_slice().ok().filter(|bytes| bytes.len() == desc.bytes());
    let mut values = Values::zeros(desc).map_err(file_failure)?;
    values
        .bytes_mut()
        .copy_from_slice(bytes.ok_or_else(|| refusal(format!("the bytes are not {desc}")))?);
    Ok((desc, values))
}

/// A file's first frame. An f16 comes as its bits.
#[pyfunction]
pub(crate) fn read_picture<'py>(
    py: Python<'py>,
    source: Source<'py>,
    jpeg_luma: bool,
) -> PyResult<Decoded<'py>> {
    let mut options = ReadOptions::default();
    options.jpeg_luma = jpeg_luma;
    let source = match &source {
        Source::Memory(bytes) => Ok(bytes.as_slice()?),
        Source::File(path) => Err(path),
    };
    let read = |_| {
        let mut reader =
            source.map_or_else(|path| options.open(path), |bytes| options.from_bytes(bytes))?;
        if !reader.format().is_picture() {
            return Err(radixel_io::Error::Unsupported(format!(
                "{} is no picture",
                reader.format()
            )));
        }
        Ok((reader.format(), reader.next().ok_or(radixel_io::Error::Empty)??))
    };
    let (format, Frame { header, values, .. }) =
        detached(py, || in_pool(read)).map_err(file_failure)?;
    let values = match values {
        Values::U8(values) => values.into_pyarray(py).into_any(),
        Values::I8(values) => values.into_pyarray(py).into_any(),
        Values::U16(values) => values.into_pyarray(py).into_any(),
        Values::I16(values) => values.into_pyarray(py).into_any(),
        Values::I32(values) => values.into_pyarray(py).into_any(),
        Values::I64(values) => values.into_pyarray(py).into_any(),
        Values::F16(values) => {
            Vec::from_iter(values.into_iter().map(f16::to_bits)).into_pyarray(py).into_any()
        }
        Values::F32(values) => values.into_pyarray(py).into_any(),
        Values::F64(values) => values.into_pyarray(py).into_any(),
    };
    Ok((
        values,
        to_python(header.desc),
        (
            format.to_string(),
            header.channels.maximum,
            header.channels.white_is_zero,
            header.turned_by,
            header.had_palette,
        ),
    ))
}

/// Writes a grey or RGB picture in the format of `path`: to that file, or if it is `in_memory` to bytes.
#[pyfunction]
pub(crate) fn write_picture(
    path: PathBuf,
    in_memory: bool,
    desc: PyDesc,
    bytes: PyReadonlyArray1<'_, u8>,
    levels: (Option<u8>, Option<u8>),
    jpeg: (bool, bool, bool),
) -> PyResult<Vec<u8>> {
    fn write<W: Write + Seek>(
        writer: Writer<W>,
        options: WriteOptions,
        frame: Frame,
    ) -> radixel_io::Result<W> {
        let mut writer = writer.with_options(options);
        writer.write(frame).and_then(|_| writer.finish())
    }
    let ((desc, values), mut options) = (values_of(desc, &bytes)?, WriteOptions::default());
    (options.jpeg_quality, options.png_compression) = levels;
    (options.jpeg_halves_chroma, options.jpeg_progressive, options.jpeg_optimize) = jpeg;
    let encode = || match (Frame::new(desc, values)?, in_memory) {
        (frame, true) => {
            Ok(write(Writer::in_memory(Format::from_path(&path)?)?, options, frame)?.into_inner())
        }
        (frame, false) => {
            Ok(write(Writer::create(&path)?, options, frame)?.commit().map(|()| Vec::new())?)
        }
    };
    detached(bytes.py(), encode).map_err(file_failure)
}

/// The pair's entry in the JSON of `radixel diff`, with those `options` and on `device`.
#[pyfunction]
pub(crate) fn diff(
    py: Python<'_>,
    baseline: Side<'_>,
    test: Side<'_>,
    mask: Option<Side<'_>>,
    mut options: Vec<String>,
    device: &str,
) -> PyResult<String> {
    let picture = |side| match side {
        Side::Array(desc, bytes) => {
            values_of(desc, &bytes).map(|(desc, values)| Picture::Array(desc, values))
        }
        Side::File(path) => Ok(Picture::File(path)),
    };
    let (pair, mask) = ([picture(baseline)?, picture(test)?], mask.map(picture).transpose()?);
    if device != "native" {
        use_driver()?;
    }
    options.push(format!("--device={device}"));
    detached(py, || embedded::diff(pair, mask, &options))
        .map_err(|error| refusal(format!("{error:#}")))
}
