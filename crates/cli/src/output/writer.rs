//! One output: its buffer, its compression and its end.

use std::io::{self, BufWriter, Seek, Write};

use dungeon_engine::internal::Packer;
use same_file::Handle;

use super::commit::{Existing, Pending, commit};
use super::error::name_error;
use super::target::Target;

const BUFFER_BYTES: usize = 64 << 10;

pub(super) const STDOUT: &str = "standard output";

/// A buffered writer whose errors name it. If it is dropped before it is finished, what was
/// written to standard output is flushed, and a file keeps its old contents.
pub(crate) struct Output {
    writer: BufWriter<Encoder>,
    name: String,
}

impl Output {
    pub(crate) fn stdout() -> Self {
        Self::new(Encoder::Plain(Target::stdout()), STDOUT.into())
    }

    pub(super) fn new(encoder: Encoder, name: String) -> Self {
        Self { writer: BufWriter::with_capacity(BUFFER_BYTES, encoder), name }
    }

    pub(crate) fn is_terminal(&self) -> bool {
        matches!(self.writer.get_ref(), Encoder::Plain(Target::Terminal))
    }

    /// Whether finishing it puts a new file in the place of any old one.
    pub(crate) fn replaces_file(&self) -> bool {
        let target = match self.writer.get_ref() {
            Encoder::Plain(target) => target,
            Encoder::Archive(packer) => packer.get_ref(),
        };
        matches!(target, Target::Replace { .. })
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

    /// Writes what is left of each, and then replaces all their files or none. From then on,
    /// Ctrl-C waits for the end of the command.
    pub(crate) fn finish_all(outputs: impl IntoIterator<Item = Self>) -> io::Result<()> {
        Self::finish_as(outputs, Existing::Replace)
    }

    pub(super) fn finish_as(
        outputs: impl IntoIterator<Item = Self>,
        existing: Existing,
    ) -> io::Result<()> {
        let mut complete = Vec::new();
        for Self { writer, name } in outputs {
            let encoder = writer.into_inner().map_err(io::IntoInnerError::into_error);
            let target = encoder.and_then(Encoder::finish).map_err(|it| name_error(&name, it))?;
            if let Target::Replace { file, path } = target {
                complete.push(Pending { file, path, name });
            }
        }
        commit(complete, existing)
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

pub(super) enum Encoder {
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
