//! Taking one part of a file, so that several machines can share it.

use std::fmt;
use std::io;
use std::str::FromStr;

use dungeon_core::internal::{ReadEvent, Reader};

use crate::source::{Opened, Seekable};
use crate::{Error, Options};

/// Part K of a text that is cut into N equal parts. It parses from and displays as `K/N`, with K from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    index: u64,
    count: u64,
}

/// The text is not a [`Shard`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("expected K/N with K from 1 to N, such as 3/7")]
#[non_exhaustive]
pub struct ParseShardError;

impl Shard {
    /// Part `index` of `count`, if `index` is from 1 to `count`.
    pub fn new(index: u64, count: u64) -> Option<Self> {
        (1..=count).contains(&index).then_some(Self { index, count })
    }

    /// K, from 1.
    pub fn index(self) -> u64 {
        self.index
    }

    /// N.
    pub fn count(self) -> u64 {
        self.count
    }

    /// This shard's part of `0..total`. The parts of all shards, in order, make up the whole.
    #[doc(hidden)]
    pub fn part_of(self, total: u64) -> std::ops::Range<u64> {
        let edge =
            |index| (u128::from(total) * u128::from(index)).div_ceil(u128::from(self.count)) as u64;
        edge(self.index - 1)..edge(self.index)
    }

    /// The cases whose headers start in this shard, if any do. The first also takes any title.
    fn locate(self, text: &Seekable, options: &Options) -> io::Result<Option<Span>> {
        let part = self.part_of(text.len());
        let first = very_first_header(text, options)?;
        let header_from = |offset| match first {
            Some(first) if offset > first => next_header(text, offset, options),
            _ => Ok(first),
        };
        let begin = if self.index == 1 { Some(0) } else { header_from(part.start)? };
        let Some(begin) = begin.filter(|&begin| self.index == 1 || begin < part.end) else {
            return Ok(None);
        };
        let until = if self.index == self.count { None } else { header_from(part.end)? };
        Ok(Some(Span { from: begin, until }))
    }
}

/// The text from an offset up to the header at another, or to the end.
#[derive(Clone, Copy)]
pub(crate) struct Span {
    pub(crate) from: u64,
    pub(crate) until: Option<u64>,
}

impl Span {
    /// The text of the shard that the options name, or else all. It is `None` for an empty shard.
    pub(crate) fn of(text: &Opened, options: &Options) -> Result<Option<Self>, Error> {
        let Some(shard) = options.shard else { return Ok(Some(Self { from: 0, until: None })) };
        shard.locate(text.seekable().map_err(Error::Unshardable)?, options).map_err(Error::Read)
    }

    /// Its length, in a text of `len` bytes.
    pub(crate) fn bytes_of(self, len: u64) -> u64 {
        self.until.unwrap_or(len).saturating_sub(self.from)
    }
}

/// A title may hold what looks like a header from afar, so the first is found by reading.
fn very_first_header(text: &Seekable, options: &Options) -> io::Result<Option<u64>> {
    let mut source = text.source_at(0)?;
    let mut reader = Reader::new(options.rules());
    let mut piece = source.piece(0, SEARCH_BYTES)?;
    while !reader.is_at_header() {
        match reader.next(&piece.window()) {
            ReadEvent::NeedInput => piece = source.piece(reader.offset(), SEARCH_BYTES)?,
            ReadEvent::Done => return Ok(None),
            _ => {}
        }
    }
    Ok(Some(reader.offset()).filter(|&offset| offset < text.len()))
}

const SEARCH_BYTES: usize = 64 << 10;

fn next_header(text: &Seekable, mut offset: u64, options: &Options) -> io::Result<Option<u64>> {
    let mut source = text.source_at(offset)?;
    loop {
        let piece = source.piece(offset, SEARCH_BYTES.min(options.tuning.chunk_bytes))?;
        let window = piece.window();
        let found = window.first_header(offset);
        if found.is_some() || window.is_last {
            return Ok(found);
        }
        // A huge case may lie between here and the header.
        source.release_before(offset);
        offset = piece.end_offset();
    }
}

impl FromStr for Shard {
    type Err = ParseShardError;

    fn from_str(text: &str) -> Result<Self, ParseShardError> {
        let parse =
            |(index, count): (&str, &str)| Self::new(index.parse().ok()?, count.parse().ok()?);
        text.split_once('/').and_then(parse).ok_or(ParseShardError)
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}
