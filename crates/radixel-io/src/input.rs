//! An open file or pipe.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, Read, Seek, SeekFrom};
use std::path::Path;

use crate::Format;

/// A pipe's bytes beyond these wait in a temporary file, where a decoder has to seek.
const SPOOLED_IN_MEMORY: usize = 64 << 20;

pub(crate) trait Seekable: BufRead + Seek + Send {}
impl<T: BufRead + Seek + Send> Seekable for T {}

pub(crate) enum Input<'a> {
    /// With its length.
    File(Box<dyn Seekable + 'a>, u64),
    Pipe(Box<dyn BufRead + Send + 'a>),
}

impl<'a> Input<'a> {
    pub(crate) fn open(path: &Path) -> io::Result<Self> {
        let file = File::open(path)?;
        Ok(match file.metadata()? {
            metadata if metadata.is_file() => {
                Self::File(Box::new(BufReader::new(file)), metadata.len())
            }
            _ => Self::pipe(file),
        })
    }

    pub(crate) fn bytes(bytes: &'a [u8]) -> Self {
        Self::File(Box::new(Cursor::new(bytes)), bytes.len() as u64)
    }

    pub(crate) fn pipe(stream: impl Read + Send + 'a) -> Self {
        Self::Pipe(Box::new(BufReader::new(stream)))
    }

    pub(crate) fn len(&self) -> Option<u64> {
        match self {
            Self::File(_, len) => Some(*len),
            Self::Pipe(_) => None,
        }
    }

    /// The bytes that tell its format, and the input with them still to be read.
    pub(crate) fn peek_signature(mut self) -> io::Result<(Vec<u8>, Self)> {
        let start = self.read_up_to(Format::SIGNATURE_BYTES)?;
        let whole = match self {
            Self::File(mut file, len) => file.rewind().map(|()| Self::File(file, len))?,
            Self::Pipe(rest) => Self::Pipe(Box::new(Cursor::new(start.clone()).chain(rest))),
        };
        Ok((start, whole))
    }

    /// Fewer only at the end.
    pub(crate) fn read_up_to(&mut self, count: u64) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.take(count).read_to_end(&mut bytes).map(|_| bytes)
    }

    pub(crate) fn is_at_end(&mut self) -> io::Result<bool> {
        Ok(self.fill_buf()?.is_empty())
    }

    /// Returns how many bytes there were to skip.
    pub(crate) fn skip(&mut self, count: u64) -> io::Result<u64> {
        // A seek costs more than reading past a row's padding.
        const WORTH_A_SEEK: u64 = 16 << 10;
        match self {
            Self::File(file, len) if count >= WORTH_A_SEEK => {
                let position = file.stream_position()?;
                let count = count.min(len.saturating_sub(position));
                file.seek(SeekFrom::Start(position + count)).map(|_| count)
            }
            _ => io::copy(&mut self.take(count), &mut io::sink()),
        }
    }

    /// With its length. Nothing may have been read.
    pub(crate) fn into_seekable(self) -> io::Result<(Box<dyn Seekable + 'a>, u64)> {
        match self {
            Self::File(file, len) => Ok((file, len)),
            Self::Pipe(mut pipe) => {
                let mut copy = tempfile::spooled_tempfile(SPOOLED_IN_MEMORY);
                let len = io::copy(&mut pipe, &mut copy)?;
                copy.rewind()?;
                Ok((Box::new(BufReader::new(copy)), len))
            }
        }
    }

    fn stream(&mut self) -> &mut dyn BufRead {
        match self {
            Self::File(file, _) => file,
            Self::Pipe(pipe) => pipe,
        }
    }
}

impl Read for Input<'_> {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        self.stream().read(bytes)
    }
}

impl BufRead for Input<'_> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        self.stream().fill_buf()
    }

    fn consume(&mut self, count: usize) {
        self.stream().consume(count);
    }
}
