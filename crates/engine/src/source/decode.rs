//! Unpacking archives and converting UTF-16, each known by its first bytes.

use std::io::{self, BufReader, Cursor, Read};

use flate2::bufread::MultiGzDecoder;
use zstd::zstd_safe::zstd_sys::ZSTD_ErrorCode::ZSTD_error_frameParameter_windowTooLarge as WINDOW_TOO_LARGE;

use crate::archive::ZstdStream;

type Reader = Box<dyn Read + Send>;

const UNVERIFIED: &str =
    "its checksum follows its text, so the cases and answers before this error may be wrong";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Encoding {
    Plain,
    Utf16,
    Gzip,
    Zstd,
}

impl Encoding {
    pub(super) const MAGIC_BYTES: u64 = 4;

    pub(super) fn of(head: &[u8]) -> Self {
        match head {
            [0x1f, 0x8b, ..] => Self::Gzip,
            // The second is a skippable frame, with which parallel compressors begin.
            [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => Self::Zstd,
            [0xff, 0xfe, ..] | [0xfe, 0xff, ..] => Self::Utf16,
            _ => Self::Plain,
        }
    }

    pub(super) fn is_archive(self) -> bool {
        matches!(self, Self::Gzip | Self::Zstd)
    }
}

/// The text within `reader`, whether it is plain, an archive or UTF-16.
pub fn unpack(reader: Reader) -> io::Result<Reader> {
    Ok(decode(reader, true)?.0)
}

/// The text within `reader`, and the outermost encoding that it had.
pub(super) fn decode(reader: Reader, convert_utf16: bool) -> io::Result<(Reader, Encoding)> {
    let (reader, outer) = sniff(reader)?;
    let packed = |reader| BufReader::with_capacity(128 << 10, Counted { reader, bytes: 0 });
    let (reader, inner) = match outer {
        Encoding::Gzip => {
            sniff(Box::new(Unpacker::Gzip(MultiGzDecoder::new(packed(reader)).into())))?
        }
        Encoding::Zstd => sniff(Box::new(Unpacker::Zstd(ZstdStream::new(packed(reader))?.into())))?,
        Encoding::Plain | Encoding::Utf16 => (reader, outer),
    };
    if inner == Encoding::Utf16 && convert_utf16 {
        return Ok((Box::new(encoding_rs_io::DecodeReaderBytes::new(reader)), outer));
    }
    Ok((reader, outer))
}

/// The same bytes, and their encoding.
pub(super) fn sniff(mut reader: Reader) -> io::Result<(Reader, Encoding)> {
    let mut head = Vec::new();
    reader.by_ref().take(Encoding::MAGIC_BYTES).read_to_end(&mut head)?;
    let encoding = Encoding::of(&head);
    // A terminal would wait again after it has reported the end.
    if (head.len() as u64) < Encoding::MAGIC_BYTES {
        reader = Box::new(io::empty());
    }
    Ok((Box::new(Cursor::new(head).chain(reader)), encoding))
}

/// A reader that counts its bytes.
struct Counted {
    reader: Reader,
    bytes: u64,
}

impl Read for Counted {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.reader.read(buffer).inspect(|&count| self.bytes += count as u64)
    }
}

/// A decoder whose errors say what they are about, and where.
enum Unpacker {
    Gzip(Box<MultiGzDecoder<BufReader<Counted>>>),
    Zstd(Box<ZstdStream<Counted>>),
}

impl Read for Unpacker {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let (name, read, packed) = match self {
            Self::Gzip(decoder) => ("gzip", decoder.read(buffer), decoder.get_ref()),
            Self::Zstd(decoder) => ("zstd", decoder.read(buffer), &decoder.packed),
        };
        read.map_err(|error| {
            if error.raw_os_error().is_some() {
                return error;
            }
            // Such a window could take gigabytes, whatever the limit on cells.
            let from_zstd = error.get_ref().and_then(|it| it.downcast_ref::<zstd::Error>());
            let message = if from_zstd.is_some_and(|it| it.is(WINDOW_TOO_LARGE)) {
                "needs a window above 128 MiB; unpack it with 'zstd -d --long=31'".to_owned()
            } else {
                let place = packed.get_ref().bytes - packed.buffer().len() as u64;
                format!("is corrupt or cut off near byte {place} ({error}); {UNVERIFIED}")
            };
            io::Error::new(error.kind(), format!("the {name} archive {message}"))
        })
    }
}
