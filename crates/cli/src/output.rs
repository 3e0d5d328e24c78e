//! Where results go: standard output, or a file that is replaced only once it is complete.

use std::fmt;
use std::fs::{self, File};
use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::Path;

use anyhow::{Context, bail};
use atomic_write_file::AtomicWriteFile;
use flate2::write::GzEncoder;
use same_file::Handle;

use crate::source::Source;

const BUFFER_BYTES: usize = 64 << 10;

/// A buffered writer whose errors name it. If it is dropped before [`Output::finish`], what was
/// written to standard output is flushed, and a file keeps its old contents.
pub(crate) struct Output {
    writer: BufWriter<Encoder>,
    name: String,
    is_terminal: bool,
}

impl Output {
    pub(crate) fn stdout() -> Self {
        let is_terminal = io::stdout().is_terminal();
        Self::new(
            Encoder::Plain(Target::Stdout(io::stdout())),
            "standard output".into(),
            is_terminal,
        )
    }

    /// The file at `path`, compressed if it ends in `.gz` or `.zst`. No path, or `-`, means
    /// standard output. It must not be one of the inputs.
    pub(crate) fn create(path: Option<&Path>, inputs: &[Source]) -> anyhow::Result<Self> {
        let Some(path) = path.filter(|&path| path != "-") else { return Ok(Self::stdout()) };
        let name = path.display().to_string();
        if let Some(file) = regular_file(path) {
            let handle =
                |input: &Source| input.path().map_or_else(|| Handle::stdin().ok(), regular_file);
            if inputs.iter().filter_map(handle).any(|input| input == file) {
                bail!("refusing to overwrite {name}, which is also an input");
            }
            // Replacing what /dev/stdout leads to would undo the shell's redirection.
            if path.starts_with("/dev") && Handle::stdout().is_ok_and(|stdout| stdout == file) {
                return Ok(Self::stdout());
            }
        }
        let encoder = Target::open(path).and_then(|target| Encoder::for_path(path, target));
        Ok(Self::new(encoder.with_context(|| format!("cannot write to {name}"))?, name, false))
    }

    fn new(encoder: Encoder, name: String, is_terminal: bool) -> Self {
        Self { writer: BufWriter::with_capacity(BUFFER_BYTES, encoder), name, is_terminal }
    }

    pub(crate) fn is_terminal(&self) -> bool {
        self.is_terminal
    }

    /// Writes what is left, and puts a file in its place.
    pub(crate) fn finish(self) -> io::Result<()> {
        let encoder = self.writer.into_inner().map_err(io::IntoInnerError::into_error);
        encoder.and_then(Encoder::finish).map_err(|error| name_error(&self.name, error))
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.write_all(bytes).map(|()| bytes.len())
    }

    #[inline]
    fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.writer.write_all(bytes).map_err(|error| name_error(&self.name, error))
    }

    /// An archive is not flushed, so that its bytes do not depend on timing.
    fn flush(&mut self) -> io::Result<()> {
        match self.writer.get_ref() {
            Encoder::Plain(_) => self.writer.flush().map_err(|error| name_error(&self.name, error)),
            Encoder::Gzip(_) | Encoder::Zstd(_) => Ok(()),
        }
    }
}

fn regular_file(path: &Path) -> Option<Handle> {
    path.is_file().then(|| Handle::from_path(path).ok())?
}

#[derive(Debug)]
struct WriteError(String);

impl fmt::Display for WriteError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for WriteError {}

#[cold]
fn name_error(name: &str, error: io::Error) -> io::Error {
    io::Error::new(error.kind(), WriteError(format!("cannot write to {name}: {error}")))
}

/// Whether the reader of an [`Output`] has gone away, which is no fault of ours or theirs.
pub(crate) fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.chain().filter_map(|cause| cause.downcast_ref::<io::Error>()).any(|error| {
        error.kind() == io::ErrorKind::BrokenPipe
            && error.get_ref().is_some_and(|inner| inner.is::<WriteError>())
    })
}

enum Target {
    Stdout(io::Stdout),
    /// A device or a named pipe, which cannot be replaced.
    Direct(File),
    Replace(AtomicWriteFile),
}

impl Target {
    fn open(path: &Path) -> io::Result<Self> {
        match fs::metadata(path) {
            Ok(metadata) if !metadata.is_file() => {
                File::options().write(true).open(path).map(Self::Direct)
            }
            // A symbolic link stays, and what it points to is replaced.
            Ok(_) => AtomicWriteFile::open(fs::canonicalize(path)?).map(Self::Replace),
            Err(error) if error.kind() != io::ErrorKind::NotFound => Err(error),
            Err(_) => match fs::read_link(path) {
                Ok(link) => Self::open(&path.with_file_name(link)),
                Err(_) => AtomicWriteFile::open(path).map(Self::Replace),
            },
        }
    }

    fn writer(&mut self) -> &mut dyn Write {
        match self {
            Self::Stdout(stdout) => stdout,
            Self::Direct(file) => file,
            Self::Replace(file) => file,
        }
    }
}

impl Write for Target {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer().flush()
    }
}

enum Encoder {
    Plain(Target),
    Gzip(GzEncoder<Target>),
    Zstd(zstd::Encoder<'static, Target>),
}

impl Encoder {
    fn for_path(path: &Path, target: Target) -> io::Result<Self> {
        Ok(match path.extension().and_then(|extension| extension.to_str()) {
            Some("gz") => Self::Gzip(GzEncoder::new(target, flate2::Compression::new(2))),
            Some("zst") => {
                let mut encoder = zstd::Encoder::new(target, zstd::DEFAULT_COMPRESSION_LEVEL)?;
                encoder.include_checksum(true)?;
                Self::Zstd(encoder)
            }
            _ => Self::Plain(target),
        })
    }

    fn writer(&mut self) -> &mut dyn Write {
        match self {
            Self::Plain(target) => target,
            Self::Gzip(encoder) => encoder,
            Self::Zstd(encoder) => encoder,
        }
    }

    fn finish(self) -> io::Result<()> {
        let target = match self {
            Self::Plain(target) => target,
            Self::Gzip(encoder) => encoder.finish()?,
            Self::Zstd(encoder) => encoder.finish()?,
        };
        match target {
            Target::Replace(file) => file.commit(),
            mut stream => stream.flush(),
        }
    }
}

impl Write for Encoder {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer().flush()
    }
}
