//! The kinds of input, and the choice between mapping and streaming.

use std::fmt;
use std::fs::File;
use std::io::{self, Cursor, Read, Seek, SeekFrom};
use std::path::Path;
use std::sync::Arc;

use dungeon_core::internal::{Form, Window};

use super::decode::{Encoding, decode};
use super::readiness::{Readiness, standard_input};
use super::{Bytes, Mapping, Source, Stream};
use crate::Options;

/// A file this small is read sooner than it is mapped.
const WORTH_MAPPING: u64 = 64 << 10;

/// A text of cases, plain or compressed.
pub struct Input(Kind);

enum Kind {
    File(File),
    Bytes(Vec<u8>),
    Reader(Box<dyn Read + Send>),
}

impl Input {
    /// A file, a device or a named pipe.
    pub fn open(path: impl AsRef<Path>) -> io::Result<Self> {
        File::open(path).map(|file| Self(Kind::File(file)))
    }

    /// Standard input, from where it stands. If it is redirected from a file, that is mapped.
    pub fn stdin() -> Self {
        standard_input()
            .map_or_else(|| Self::from_reader(io::stdin()), |file| Self(Kind::File(file)))
    }

    /// Bytes in memory.
    pub fn from_bytes(bytes: Vec<u8>) -> Self {
        Self(Kind::Bytes(bytes))
    }

    /// Any reader. Whenever it returns less than was asked for, the cases so far are answered
    /// before it is called again.
    pub fn from_reader(reader: impl Read + Send + 'static) -> Self {
        Self(Kind::Reader(Box::new(reader)))
    }

    pub(crate) fn start(self, options: &Options) -> io::Result<Opened> {
        let stream = |reader: Box<dyn Read + Send>, readiness| {
            // The canonical form is not UTF-16, so that is left for the reader to refuse.
            let (reader, encoding) = decode(reader, options.tuning.form == Form::Tolerant)?;
            Ok(Opened::Stream(Stream::new(reader, readiness, 0, encoding), encoding))
        };
        match self.0 {
            Kind::Bytes(bytes) => match Encoding::of(&bytes) {
                Encoding::Plain => Ok(Opened::Plain(Plain::Whole(Bytes::Owned(Arc::new(bytes))))),
                _ => stream(Box::new(Cursor::new(bytes)), Readiness::Always),
            },
            Kind::Reader(reader) => stream(reader, Readiness::Unknown),
            Kind::File(mut file) => {
                let metadata = file.metadata()?;
                if !metadata.is_file() {
                    let readiness = Readiness::of(&file);
                    return stream(Box::new(file), readiness);
                }
                let skip = file.stream_position()?;
                let mut head = Vec::new();
                (&file).take(Encoding::MAGIC_BYTES).read_to_end(&mut head)?;
                // The files of /proc say that they are empty.
                if Encoding::of(&head) != Encoding::Plain || metadata.len() < head.len() as u64 {
                    return stream(Box::new(Cursor::new(head).chain(file)), Readiness::Always);
                }
                let len = metadata.len().saturating_sub(skip);
                let worth_it = options.map_files
                    && len >= WORTH_MAPPING.min(options.tuning.chunk_bytes as u64);
                Ok(Opened::Plain(match worth_it.then(|| Mapping::new(&file, skip)) {
                    Some(Ok(mapping)) => Plain::Whole(Bytes::Mapped(Arc::new(mapping))),
                    _ => Plain::File { file, skip, len },
                }))
            }
        }
    }
}

impl fmt::Debug for Input {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Input").finish_non_exhaustive()
    }
}

pub(crate) enum Opened {
    Plain(Plain),
    Stream(Stream, Encoding),
}

impl Opened {
    /// The text, if it can be read from any offset, or else why not.
    pub(crate) fn seekable(&self) -> Result<&Plain, &'static str> {
        match self {
            Self::Plain(plain) => Ok(plain),
            Self::Stream(_, Encoding::Plain) => {
                Err("a pipe cannot be read from the middle; name a file")
            }
            Self::Stream(_, Encoding::Utf16) => {
                Err("UTF-16 cannot be read from the middle; convert it first")
            }
            Self::Stream(..) => Err("an archive cannot be read from the middle; unpack it first"),
        }
    }

    /// Only a seekable text may be read from an offset other than 0.
    pub(crate) fn into_source(self, offset: u64) -> io::Result<Source> {
        match self {
            Self::Plain(plain) => plain.source_at(offset),
            Self::Stream(stream, _) => Ok(Source::Stream(stream)),
        }
    }
}

/// A text of known length that can be read from any offset.
pub(crate) enum Plain {
    Whole(Bytes),
    File { file: File, skip: u64, len: u64 },
}

impl Plain {
    pub(crate) fn len(&self) -> u64 {
        match self {
            Self::Whole(bytes) => bytes.as_slice().len() as u64,
            Self::File { len, .. } => *len,
        }
    }

    /// A source whose first piece may begin at `offset`. Only the latest one may be used.
    pub(crate) fn source_at(&self, offset: u64) -> io::Result<Source> {
        match self {
            Self::Whole(bytes) => Ok(Source::Whole { bytes: bytes.clone(), released: offset }),
            Self::File { file, skip, .. } => {
                let (mut file, base) =
                    (file.try_clone()?, offset.saturating_sub(Window::MARGIN as u64));
                file.seek(SeekFrom::Start(skip + base))?;
                Ok(Source::Stream(Stream::new(
                    Box::new(file),
                    Readiness::Always,
                    base,
                    Encoding::Plain,
                )))
            }
        }
    }
}
