//! A memory-mapped file. This is the crate's only unsafe code.
#![allow(unsafe_code)]

use std::fs::File;
use std::io;
use std::ops::Range;

use memmap2::Mmap;

pub(crate) struct Mapping {
    map: Mmap,
    /// Standard input may have been read in part by someone else.
    skip: usize,
}

impl Mapping {
    pub(super) fn new(file: &File, skip: u64) -> io::Result<Self> {
        // SAFETY: another process can change the file under any mapping. Every access to the text
        // is bounds-checked, so that can give wrong results but not a wild access. Truncation
        // raises SIGBUS, as the documentation of `solve` warns.
        let map = unsafe { Mmap::map(file) }?;
        Ok(Self { skip: map.len().min(skip as usize), map })
    }

    pub(super) fn bytes(&self) -> &[u8] {
        &self.map[self.skip..]
    }

    /// Drops the pages of this range from the process, so that a huge file is never resident.
    #[cfg_attr(not(unix), expect(unused_variables))]
    pub(super) fn release(&self, range: Range<usize>) {
        // SAFETY: the mapping is read-only and backed by the file, so a page that is dropped comes
        // back with the same bytes if anyone still reads it.
        #[cfg(unix)]
        let _only_a_hint = unsafe {
            let advice = memmap2::UncheckedAdvice::DontNeed;
            self.map.unchecked_advise_range(advice, self.skip + range.start, range.len())
        };
    }
}
