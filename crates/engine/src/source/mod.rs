//! Where text comes from, and the pieces in which it is handed out.

mod decode;
mod input;
mod mapping;
mod readiness;
mod stream;

use std::io;
use std::ops::Range;
use std::sync::Arc;

pub use decode::unpack;
use dungeon_core::internal::Window;
pub use input::Input;
pub(crate) use input::{Opened, Seekable};
use mapping::Mapping;
use readiness::Readiness;
use stream::Stream;

/// Bytes that several threads can hold.
#[derive(Clone)]
pub(crate) enum Bytes {
    Mapped(Arc<Mapping>),
    Owned(Arc<Vec<u8>>),
}

impl Bytes {
    fn as_slice(&self) -> &[u8] {
        match self {
            Self::Mapped(mapping) => mapping.bytes(),
            Self::Owned(bytes) => bytes,
        }
    }

    fn release(&self, range: Range<u64>) {
        if let Self::Mapped(mapping) = self {
            mapping.release(range.start as usize..range.end as usize);
        }
    }
}

/// Some of the text, with the margins that a reader needs.
#[derive(Clone)]
pub(crate) struct Piece {
    bytes: Bytes,
    /// How many of the bytes hold text.
    len: usize,
    base: u64,
    end: usize,
    is_last: bool,
    /// Whether this is all that a slow input has given for now.
    pub(crate) is_stalled: bool,
}

impl Piece {
    pub(crate) fn window(&self) -> Window<'_> {
        Window {
            text: &self.bytes.as_slice()[..self.len],
            base: self.base,
            end: self.end,
            is_last: self.is_last,
        }
    }

    pub(crate) fn text(&self, range: Range<u64>) -> &[u8] {
        &self.bytes.as_slice()[self.index(range.start)..self.index(range.end)]
    }

    fn index(&self, offset: u64) -> usize {
        (offset - self.base) as usize
    }

    pub(crate) fn end_offset(&self) -> u64 {
        self.base + self.end as u64
    }

    /// Ends the piece just after the first byte of the header at `offset`, if it goes further.
    pub(crate) fn end_at_header(&mut self, offset: u64) {
        if offset < self.end_offset() {
            (self.end, self.is_last) = (self.index(offset) + 1, false);
        }
    }

    /// Has the pages of this text mapped before it is read, since a prefetch cannot do that.
    pub(crate) fn prefault(&self, range: Range<u64>) {
        /// Linux maps this much around each page that faults.
        const FAULT_AROUND: usize = 64 << 10;
        for offset in range.step_by(FAULT_AROUND) {
            std::hint::black_box(self.bytes.as_slice()[self.index(offset)]);
        }
    }

    /// Lets the system take back the pages of text that has been read.
    pub(crate) fn release(&self, range: Range<u64>) {
        self.bytes.release(range);
    }
}

/// A text that is read from front to back.
pub(crate) enum Source {
    Whole { bytes: Bytes, released: u64 },
    Stream(Stream),
}

impl Source {
    /// The text from `offset` on: about `len` bytes, or what there is. The offset must lie in the
    /// piece before.
    pub(crate) fn piece(&mut self, offset: u64, len: usize) -> io::Result<Piece> {
        match self {
            Self::Whole { bytes, .. } => {
                let all = bytes.as_slice().len();
                let end = all.min(offset as usize + len);
                Ok(Piece {
                    bytes: bytes.clone(),
                    len: all,
                    base: 0,
                    end,
                    is_last: end == all,
                    is_stalled: false,
                })
            }
            Self::Stream(stream) => stream.piece(offset, len),
        }
    }

    /// Whether the text is all at hand, so that a long piece of it costs no copy.
    pub(crate) fn is_whole(&self) -> bool {
        matches!(self, Self::Whole { .. })
    }

    pub(crate) fn is_terminal(&self) -> bool {
        matches!(self, Self::Stream(stream) if matches!(stream.readiness, Readiness::Terminal))
    }

    /// Now and then, releases all the pages before `offset`. Those at the edges of chunks are
    /// missed by the threads that read them, and would add up.
    pub(crate) fn release_before(&mut self, offset: u64) {
        const STRIDE: u64 = 16 << 20;
        if let Self::Whole { bytes, released } = self
            && offset >= *released + STRIDE
        {
            bytes.release(released.saturating_sub(STRIDE)..offset);
            *released = offset;
        }
    }

    /// Reads what is left of an archive, up to the offset `until`, since only its end shows that it
    /// is sound. `ahead` is an error that was met while reading ahead, and matters to no other kind
    /// of source.
    pub(crate) fn verify(&mut self, ahead: Option<io::Error>, until: u64) -> io::Result<()> {
        match self {
            Self::Whole { .. } => Ok(()),
            Self::Stream(stream) => stream.verify(ahead, until),
        }
    }
}
