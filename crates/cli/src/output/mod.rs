//! Where results go: standard output, or a file that is replaced only once it is complete.

mod target;

use std::io::{self, BufWriter, IsTerminal, Seek, Write};
use std::path::Path;

use anstream::{AutoStream, ColorChoice};
use anyhow::{Context, bail};
use same_file::Handle;
use target::{Encoder, Target};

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

    /// Whether a progress bar could collide with what is written, or with the bar of a program
    /// that reads it.
    pub(crate) fn is_watched(&self) -> bool {
        let is_pipe =
            || Handle::stdout().is_ok_and(|stdout| stdout.as_file().stream_position().is_err());
        matches!(self.writer.get_ref(), Encoder::Plain(Target::Stdout(_)))
            && (self.is_terminal || is_pipe())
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

#[derive(Debug, thiserror::Error)]
#[error("cannot write to {name}: {error}")]
struct WriteError {
    name: String,
    error: io::Error,
}

#[cold]
fn name_error(name: &str, error: io::Error) -> io::Error {
    io::Error::new(error.kind(), WriteError { name: name.into(), error })
}

fn write_error(error: &anyhow::Error) -> Option<&WriteError> {
    error.chain().find_map(|cause| cause.downcast_ref::<io::Error>()?.get_ref()?.downcast_ref())
}

/// Whether an [`Output`] has failed.
pub(crate) fn is_write_error(error: &anyhow::Error) -> bool {
    write_error(error).is_some()
}

/// Whether the reader of an [`Output`] has gone away, which is no fault of ours or theirs.
pub(crate) fn is_closed_pipe(error: &anyhow::Error) -> bool {
    write_error(error).is_some_and(|write| write.error.kind() == io::ErrorKind::BrokenPipe)
}

/// Writes a report to standard output, with its styles where they are wanted. A closed pipe is
/// not an error here, since the exit status must still tell of a finding.
pub(crate) fn print(report: &str) -> anyhow::Result<()> {
    let mut output = Output::stdout();
    let written = match AutoStream::choice(&io::stdout()) {
        ColorChoice::Never => write!(output, "{}", anstream::adapter::strip_str(report)),
        _ => output.write_all(report.as_bytes()),
    };
    match written.and_then(|()| output.finish()).map_err(anyhow::Error::from) {
        Err(error) if is_closed_pipe(&error) => Ok(()),
        other => other,
    }
}

/// Whether two outputs, which need not exist yet, would replace or garble each other.
pub(crate) fn is_same_place(one: &Path, other: &Path) -> bool {
    let resolved = |path: &Path| {
        path.canonicalize().ok().or_else(|| {
            let path = std::path::absolute(path).ok()?;
            Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?))
        })
    };
    let is_device = one.exists() && !one.is_file();
    !is_device && resolved(one).is_some_and(|one| Some(one) == resolved(other))
}
