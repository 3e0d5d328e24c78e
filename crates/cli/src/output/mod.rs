//! Where results go: standard output, or files that are replaced only once all are complete.

mod places;
mod target;

use std::io::{self, BufWriter, IsTerminal, Seek, Write};
use std::path::Path;

use anstream::AutoStream;
use dungeon_engine::internal::Packer;
pub(crate) use places::Outputs;
use same_file::Handle;
use target::Target;

use crate::progress::without_bars;
use crate::source::Source;

const BUFFER_BYTES: usize = 64 << 10;

const STDOUT: &str = "standard output";

/// A buffered writer whose errors name it. If it is dropped before it is finished, what was
/// written to standard output is flushed, and a file keeps its old contents.
pub(crate) struct Output {
    writer: BufWriter<Encoder>,
    name: String,
}

impl Output {
    pub(crate) fn stdout() -> Self {
        let target = if io::stdout().is_terminal() { Target::Terminal } else { Target::Stdout };
        Self::new(Encoder::Plain(target), STDOUT.into())
    }

    /// The only output of a command, packed on every core. See [`Outputs::create`].
    pub(crate) fn create(path: Option<&Path>, inputs: &[Source]) -> anyhow::Result<Self> {
        Outputs::new(inputs, 0).create(path)
    }

    fn new(encoder: Encoder, name: String) -> Self {
        Self { writer: BufWriter::with_capacity(BUFFER_BYTES, encoder), name }
    }

    pub(crate) fn is_terminal(&self) -> bool {
        matches!(self.writer.get_ref(), Encoder::Plain(Target::Terminal))
    }

    /// Whether a progress bar could collide with what is written, or with the bar of a program
    /// that reads it.
    pub(crate) fn is_watched(&self) -> bool {
        let is_pipe =
            || Handle::stdout().is_ok_and(|stdout| stdout.as_file().stream_position().is_err());
        self.is_terminal()
            || matches!(self.writer.get_ref(), Encoder::Plain(Target::Stdout)) && is_pipe()
    }

    /// Writes what is left, and puts a file in its place.
    pub(crate) fn finish(self) -> io::Result<()> {
        Self::finish_all([self])
    }

    /// Writes what is left of each. Only when all are complete does any replace its file.
    pub(crate) fn finish_all(outputs: impl IntoIterator<Item = Self>) -> io::Result<()> {
        let mut complete = Vec::new();
        for Self { writer, name } in outputs {
            let encoder = writer.into_inner().map_err(io::IntoInnerError::into_error);
            let target = encoder.and_then(Encoder::finish).map_err(|it| name_error(&name, it))?;
            complete.push((target, name));
        }
        for (target, name) in complete {
            target.commit().map_err(|error| name_error(&name, error))?;
        }
        Ok(())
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

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush().map_err(|error| name_error(&self.name, error))
    }
}

enum Encoder {
    Plain(Target),
    Archive(Packer<Target>),
}

impl Encoder {
    fn writer(&mut self) -> &mut dyn Write {
        match self {
            Self::Plain(target) => target,
            Self::Archive(packer) => packer,
        }
    }

    fn finish(self) -> io::Result<Target> {
        let mut target = match self {
            Self::Plain(target) => target,
            Self::Archive(packer) => packer.finish()?,
        };
        target.complete().map(|()| target)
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

/// Like [`print()`], but the report gives way to an export that has taken standard output.
pub(crate) fn print_report(report: &str, is_stdout_taken: bool) -> anyhow::Result<()> {
    if !is_stdout_taken {
        return print(report);
    }
    crate::terminal::note(report.trim_end());
    Ok(())
}

/// Writes a report to standard output, with its styles where they are wanted. A closed pipe is
/// not an error here, since the exit status must still tell of a finding.
pub(crate) fn print(report: &str) -> anyhow::Result<()> {
    let mut stdout = AutoStream::auto(io::stdout());
    match without_bars(|| stdout.write_all(report.as_bytes()).and_then(|()| stdout.flush())) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(name_error(STDOUT, error).into())
        }
        _ => Ok(()),
    }
}
