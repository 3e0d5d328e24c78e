//! The text of some cases and its index, in memory or on disk.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use dungeon_core::{Dungeon, Size};
use tempfile::TempPath;

use crate::error::Error;

const BUFFER_BYTES: usize = 64 << 10;

/// The bytes of a case's record in the index: its [`Mark`], and its minutes or 0.
const RECORD_BYTES: usize = 24;

/// Bytes that can be read from any offset, by several threads.
#[derive(Debug)]
pub enum Bytes {
    /// In memory.
    Memory(Vec<u8>),
    /// In a file that is deleted with this value.
    Temporary(TempPath),
    /// In a file of the user's, which had this stamp before it was read.
    Users(PathBuf, Stamp),
}

/// What changes when a file is written.
#[derive(Debug, PartialEq, Eq)]
pub struct Stamp {
    bytes: u64,
    modified: Option<SystemTime>,
}

impl Stamp {
    pub(super) fn of(path: &Path) -> io::Result<Self> {
        let metadata = path.metadata()?;
        Ok(Self { bytes: metadata.len(), modified: metadata.modified().ok() })
    }
}

impl Bytes {
    pub(crate) fn path(&self) -> Option<&Path> {
        match self {
            Self::Memory(_) => None,
            Self::Temporary(path) => Some(path),
            Self::Users(path, _) => Some(path),
        }
    }

    /// The range may reach beyond the end.
    pub(crate) fn read(&self, range: Range<u64>) -> io::Result<Box<dyn BufRead + '_>> {
        let path = match self {
            Self::Memory(bytes) => {
                let end = range.end.min(bytes.len() as u64);
                return Ok(Box::new(&bytes[range.start as usize..end as usize]));
            }
            Self::Temporary(path) => &**path,
            Self::Users(path, _) => path,
        };
        let mut file = File::open(path)?;
        file.seek(SeekFrom::Start(range.start))?;
        Ok(Box::new(BufReader::with_capacity(BUFFER_BYTES, file.take(range.end - range.start))))
    }

    pub(super) fn ensure_unchanged(&self) -> Result<(), Error> {
        let Self::Users(path, before) = self else { return Ok(()) };
        let problem = match Stamp::of(path) {
            Ok(now) if now == *before => return Ok(()),
            Ok(_) => "it was changed while solvers were being judged on it".into(),
            Err(error) => format!("it has gone since it was read: {error}"),
        };
        Err(Error::File(path.display().to_string(), problem))
    }
}

/// A place between two cases of a store.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Mark {
    /// The bytes of text before it.
    pub(super) offset: u64,
    /// The cells before it.
    pub(super) cells: u64,
}

/// Cases in the canonical form.
#[derive(Debug)]
pub(super) struct Store {
    pub(super) text: Bytes,
    index: Bytes,
    pub(super) len: usize,
    /// The place after the last case.
    pub(super) end: Mark,
}

impl Store {
    pub(super) fn in_memory<'a>(
        solved: impl IntoIterator<Item = (&'a Dungeon, Option<u64>)>,
    ) -> Self {
        let mut text = Vec::new();
        let mut indexer = Indexer::new(Vec::new());
        for (case, minutes) in solved {
            let written = case.write_to(&mut text).and(indexer.push(case.size(), minutes));
            written.expect("writing to memory cannot fail");
        }
        let Indexer { records, len, end } = indexer;
        Self { text: Bytes::Memory(text), index: Bytes::Memory(records), len, end }
    }

    /// The records of `indexer` have been written to the file `index`.
    pub(super) fn on_disk<W>(text: Bytes, index: TempPath, indexer: &Indexer<W>) -> Self {
        Self { text, index: Bytes::Temporary(index), len: indexer.len, end: indexer.end }
    }

    /// The place before the case with this index, or after the last.
    pub(super) fn mark(&self, index: usize) -> io::Result<Mark> {
        if index == self.len {
            return Ok(self.end);
        }
        let [offset, cells, _] = next_record(&mut self.records(index..index + 1)?)?;
        Ok(Mark { offset, cells })
    }

    pub(super) fn for_each_answer(
        &self,
        cases: Range<usize>,
        take: &mut impl FnMut(Option<u64>) -> io::Result<()>,
    ) -> io::Result<()> {
        let mut records = self.records(cases.clone())?;
        for _ in cases {
            let [_, _, minutes] = next_record(&mut records)?;
            take((minutes > 0).then_some(minutes))?;
        }
        Ok(())
    }

    /// The sides in the header of the case that has these bytes.
    pub(super) fn size_at(&self, bytes: Range<u64>) -> io::Result<Size> {
        let mut header = String::new();
        self.text.read(bytes)?.read_line(&mut header)?;
        Ok(Size::in_header(header.as_bytes()).ok_or(io::ErrorKind::InvalidData)?)
    }

    fn records(&self, cases: Range<usize>) -> io::Result<Box<dyn BufRead + '_>> {
        let offset = |index: usize| index as u64 * RECORD_BYTES as u64;
        self.index.read(offset(cases.start)..offset(cases.end))
    }
}

fn next_record(records: &mut impl Read) -> io::Result<[u64; 3]> {
    let mut fields = [[0; 8]; RECORD_BYTES / 8];
    records.read_exact(fields.as_flattened_mut())?;
    Ok(fields.map(u64::from_le_bytes))
}

/// Writes the index of a text, case by case.
pub(super) struct Indexer<W> {
    pub(super) records: W,
    len: usize,
    end: Mark,
}

impl<W: Write> Indexer<W> {
    pub(super) fn new(records: W) -> Self {
        Self { records, len: 0, end: Mark::default() }
    }

    pub(super) fn push(&mut self, size: Size, minutes: Option<u64>) -> io::Result<()> {
        // No escape takes 0 minutes.
        let fields = [self.end.offset, self.end.cells, minutes.unwrap_or(0)];
        self.records.write_all(fields.map(u64::to_le_bytes).as_flattened())?;
        self.len += 1;
        self.end.offset += size.text_len();
        self.end.cells += size.cells();
        Ok(())
    }
}
