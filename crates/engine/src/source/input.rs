//! The kinds of input, and the choice between mapping and streaming.

use std::fmt;
use std::fs::File;
use std::io::{self, Cursor, Read, Seek, SeekFrom};
use std::path::Path;
use std::sync::Arc;

use dungeon_core::internal::{Form, Window};

use super::decode::{Encoding, decode, sniff};
use super::readiness::{Readiness, is_on_disk, standard_input};
use super::{Bytes, Mapping, Source, Stream};
use crate::Options;
use crate::archive::SeekableArchive;
use crate::pipeline::Workers;

/// A file this small is read sooner than it is mapped.
const WORTH_MAPPING: u64 = 256 << 10;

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

    pub(crate) fn start(self, options: &Options, workers: &Arc<Workers>) -> io::Result<Opened> {
        match self.0 {
            Kind::Reader(reader) => Opened::stream(reader, Readiness::Unknown, options),
            Kind::Bytes(bytes) => match Encoding::of(&bytes) {
                Encoding::Plain => {
                    Ok(Opened::Seekable(Seekable::Whole(Bytes::Owned(Arc::new(bytes)))))
                }
                encoding => {
                    let bytes = Cursor::new(Arc::<[u8]>::from(bytes));
                    Opened::encoded([bytes.clone(), bytes], 0, encoding, options, workers)
                }
            },
            Kind::File(file) => Opened::file(file, options, workers),
        }
    }
}

impl fmt::Debug for Input {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Input").finish_non_exhaustive()
    }
}

pub(crate) enum Opened {
    Seekable(Seekable),
    Stream(Stream, Encoding),
}

impl Opened {
    fn file(mut file: File, options: &Options, workers: &Arc<Workers>) -> io::Result<Self> {
        // On Windows, a device has no metadata.
        let Some(metadata) = file.metadata().ok().filter(|it| it.is_file() && is_on_disk(&file))
        else {
            let readiness = Readiness::of(&file);
            return Self::stream(Box::new(file), readiness, options);
        };
        let skip = file.stream_position()?;
        let mut head = Vec::new();
        (&file).take(Encoding::MAGIC_BYTES).read_to_end(&mut head)?;
        // The files of /proc say that they are empty.
        if metadata.len() < head.len() as u64 {
            return Self::stream(
                Box::new(Cursor::new(head).chain(file)),
                Readiness::Always,
                options,
            );
        }
        let encoding = Encoding::of(&head);
        if encoding != Encoding::Plain {
            return Self::encoded([file.try_clone()?, file], skip, encoding, options, workers);
        }
        let len = metadata.len().saturating_sub(skip);
        if len < WORTH_MAPPING.min(options.tuning.chunk_bytes as u64) {
            file.read_to_end(&mut head)?;
            return Ok(Self::Seekable(Seekable::Whole(Bytes::Owned(Arc::new(head)))));
        }
        Ok(Self::Seekable(match options.map_files.then(|| Mapping::new(&file, skip)) {
            Some(Ok(mapping)) => Seekable::Whole(Bytes::Mapped(Arc::new(mapping))),
            _ => Seekable::File { file, skip, len },
        }))
    }

    /// An archive or UTF-16 that begins at `skip`. One of the two handles is used for seeking, and
    /// the other if it turns out to be a stream.
    fn encoded(
        [seeker, mut reader]: [impl Read + Seek + Send + 'static; 2],
        skip: u64,
        encoding: Encoding,
        options: &Options,
        workers: &Arc<Workers>,
    ) -> io::Result<Self> {
        if encoding == Encoding::Zstd
            && skip == 0
            && options.tuning.unpacks
            && let Some(archive) = SeekableArchive::open(seeker, workers)?
        {
            let mut head = Vec::new();
            archive.text_from(0).take(Encoding::MAGIC_BYTES).read_to_end(&mut head)?;
            if Encoding::of(&head) == Encoding::Plain {
                return Ok(Self::Seekable(Seekable::Archive(archive)));
            }
        }
        reader.seek(SeekFrom::Start(skip))?;
        Self::stream(Box::new(reader), Readiness::Always, options)
    }

    fn stream(
        reader: Box<dyn Read + Send>,
        readiness: Readiness,
        options: &Options,
    ) -> io::Result<Self> {
        let (reader, encoding) = if options.tuning.unpacks {
            // The canonical form is not UTF-16, so that is left for the reader to refuse.
            decode(reader, options.tuning.form == Form::Tolerant)?
        } else {
            sniff(reader)?
        };
        Ok(Self::Stream(Stream::new(reader, readiness, 0, encoding), encoding))
    }

    pub(crate) fn is_packed_stream(&self) -> bool {
        matches!(self, Self::Stream(_, encoding) if encoding.is_archive())
    }

    /// The text, if it can be read from any offset, or else why not.
    pub(crate) fn seekable(&self) -> Result<&Seekable, &'static str> {
        match self {
            Self::Seekable(text) => Ok(text),
            Self::Stream(_, Encoding::Plain) => {
                Err("a pipe cannot be read from the middle; name a file")
            }
            Self::Stream(_, Encoding::Utf16) => Err("UTF-16 cannot be read from the middle; \
                convert it with 'dungeon fmt FILE -o NEW.in'"),
            Self::Stream(..) => Err("only a zstd file with a seek table can be read from the \
                middle; make one with 'dungeon fmt FILE -o NEW.in.zst', and name that"),
        }
    }

    /// Only a seekable text may be read from an offset other than 0.
    pub(crate) fn into_source(self, offset: u64) -> io::Result<Source> {
        match self {
            Self::Seekable(text) => text.source_at(offset),
            Self::Stream(stream, _) => Ok(Source::Stream(stream)),
        }
    }
}

/// A text of known length that can be read from any offset.
pub(crate) enum Seekable {
    Whole(Bytes),
    File { file: File, skip: u64, len: u64 },
    Archive(Arc<SeekableArchive>),
}

impl Seekable {
    pub(crate) fn len(&self) -> u64 {
        match self {
            Self::Whole(bytes) => bytes.as_slice().len() as u64,
            Self::File { len, .. } => *len,
            Self::Archive(archive) => archive.len(),
        }
    }

    /// A source whose first piece may begin at `offset`. Only the latest one may be used.
    pub(crate) fn source_at(&self, offset: u64) -> io::Result<Source> {
        let base = offset.saturating_sub(Window::MARGIN as u64);
        let (reader, encoding): (Box<dyn Read + Send>, _) = match self {
            Self::Whole(bytes) => {
                return Ok(Source::Whole { bytes: bytes.clone(), released: offset });
            }
            Self::File { file, skip, .. } => {
                let mut file = file.try_clone()?;
                file.seek(SeekFrom::Start(skip + base))?;
                (Box::new(file), Encoding::Plain)
            }
            Self::Archive(archive) => (Box::new(archive.text_from(base)), Encoding::Zstd),
        };
        Ok(Source::Stream(Stream::new(reader, Readiness::Always, base, encoding)))
    }
}
