//! Memory whose size a case decides. A refusal is an error, never an abort.

use std::collections::TryReserveError;
use std::ops::{Deref, DerefMut, Range};

use memmap2::MmapMut;

/// The system refused the memory that a case needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("there is not enough memory for this case")]
#[non_exhaustive]
pub struct OutOfMemory;

impl From<TryReserveError> for OutOfMemory {
    fn from(_: TryReserveError) -> Self {
        Self
    }
}

/// Makes `items` at least `len` long, and leaves what it holds alone.
#[inline(always)]
pub(crate) fn lengthen<T: Clone + Default>(
    items: &mut Vec<T>,
    len: usize,
) -> Result<(), OutOfMemory> {
    #[cold]
    fn grow<T: Clone + Default>(items: &mut Vec<T>, len: usize) -> Result<(), OutOfMemory> {
        items.try_reserve(len - items.len())?;
        items.resize(len, T::default());
        Ok(())
    }
    if items.len() < len { grow(items, len) } else { Ok(()) }
}

/// A list that can be written past its end, so that a loop appends to it without a branch.
#[derive(Debug, Default)]
pub(crate) struct List<T> {
    items: Vec<T>,
    len: usize,
}

impl<T: Copy + Default> List<T> {
    #[inline(always)]
    pub(crate) fn clear(&mut self) {
        self.len = 0;
    }

    /// Its items, and room for `count` more.
    #[inline(always)]
    pub(crate) fn and_room(&mut self, count: usize) -> Result<(&[T], &mut [T]), OutOfMemory> {
        lengthen(&mut self.items, self.len + count)?;
        let (items, room) = self.items.split_at_mut(self.len);
        Ok((items, room))
    }

    #[inline(always)]
    pub(crate) fn room(&mut self, count: usize) -> Result<&mut [T], OutOfMemory> {
        Ok(self.and_room(count)?.1)
    }

    /// Takes in the first `count` items of its room.
    #[inline(always)]
    pub(crate) fn advance(&mut self, count: usize) {
        self.len += count;
    }

    #[inline(always)]
    pub(crate) fn extend(&mut self, items: &[T]) -> Result<(), OutOfMemory> {
        self.room(items.len())?[..items.len()].copy_from_slice(items);
        self.advance(items.len());
        Ok(())
    }

    #[inline(always)]
    pub(crate) fn push(&mut self, item: T) -> Result<(), OutOfMemory> {
        self.extend(&[item])
    }
}

impl List<usize> {
    /// From the item before `index`, or from 0, to the item at it. It is empty if there is none.
    #[inline(always)]
    pub(crate) fn span(&self, index: usize) -> Range<usize> {
        let start = self.get(index.wrapping_sub(1)).copied().unwrap_or(0);
        start..self.get(index).copied().unwrap_or(start)
    }
}

impl<T> Deref for List<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        &self.items[..self.len]
    }
}

impl<T> DerefMut for List<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.items[..self.len]
    }
}

const CACHE_LINE: usize = 64;
const HUGE_PAGE: usize = 2 << 20;

/// Reusable bytes that start as zeros, aligned to a cache line.
#[derive(Debug, Default)]
pub(crate) struct Buffer {
    store: Store,
    len: usize,
    /// Bytes from here on have never been handed out, so they are still zero.
    used: usize,
}

impl Buffer {
    /// Makes the buffer `len` zeros.
    #[inline]
    pub(crate) fn reset(&mut self, len: usize) -> Result<(), OutOfMemory> {
        self.clear();
        self.extend(len, len)
    }

    /// Makes the buffer `len` bytes of any value, for a caller that overwrites them all.
    #[inline]
    pub(crate) fn reuse(&mut self, len: usize) -> Result<(), OutOfMemory> {
        self.len = if len <= self.store.bytes().len() { self.used.min(len) } else { 0 };
        // Spare room costs only addresses, and lets the next kernel have the same pages.
        self.extend(len, len + len / 4)
    }

    #[inline]
    pub(crate) fn clear(&mut self) {
        self.len = 0;
    }

    /// Appends zeros until the buffer is at least `len` long. `promised` is the length that it
    /// should reach in the end, which is believed only once a fair part of it has come.
    #[inline]
    pub(crate) fn extend(&mut self, len: usize, promised: usize) -> Result<(), OutOfMemory> {
        if len <= self.len {
            return Ok(());
        }
        if len > self.store.bytes().len() {
            self.move_to(if promised / 32 <= len { promised.max(len) } else { 4 * len })?;
        }
        let stale = self.len..self.used.clamp(self.len, len);
        self.store.bytes_mut()[stale].fill(0);
        self.len = len;
        self.used = self.used.max(len);
        Ok(())
    }

    pub(crate) fn try_clone(&self) -> Result<Self, OutOfMemory> {
        let mut copy = Self::default();
        copy.reuse(self.len)?;
        copy.copy_from_slice(self);
        Ok(copy)
    }

    #[cold]
    fn move_to(&mut self, capacity: usize) -> Result<(), OutOfMemory> {
        if self.len == 0 {
            *self = Self::default();
        }
        let mut store = Store::zeroed(capacity)?;
        store.bytes_mut()[..self.len].copy_from_slice(self);
        self.store = store;
        self.used = self.len;
        Ok(())
    }
}

impl Deref for Buffer {
    type Target = [u8];

    #[inline(always)]
    fn deref(&self) -> &[u8] {
        &self.store.bytes()[..self.len]
    }
}

impl DerefMut for Buffer {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [u8] {
        &mut self.store.bytes_mut()[..self.len]
    }
}

#[derive(Debug)]
enum Store {
    /// The bytes from the first aligned one on.
    Heap { bytes: Vec<u8>, skip: usize },
    /// Pages cost nothing until they are touched, and huge ones spare a search most TLB misses.
    Pages(MmapMut),
}

impl Default for Store {
    fn default() -> Self {
        Self::Heap { bytes: Vec::new(), skip: 0 }
    }
}

impl Store {
    fn zeroed(capacity: usize) -> Result<Self, OutOfMemory> {
        if capacity < HUGE_PAGE / 2 {
            // Asking for zeroed memory would pass by the allocator's cache of small blocks.
            let mut bytes = Vec::<u8>::new();
            lengthen(&mut bytes, capacity + CACHE_LINE)?;
            return Ok(Self::Heap {
                skip: bytes.as_ptr().addr().wrapping_neg() % CACHE_LINE,
                bytes,
            });
        }
        let capacity = capacity.checked_next_multiple_of(HUGE_PAGE).ok_or(OutOfMemory)?;
        let pages = MmapMut::map_anon(capacity).map_err(|_| OutOfMemory)?;
        // Only a hint: small pages work too.
        #[cfg(target_os = "linux")]
        let _ = pages.advise(memmap2::Advice::HugePage);
        Ok(Self::Pages(pages))
    }

    #[inline(always)]
    fn bytes(&self) -> &[u8] {
        match self {
            Self::Heap { bytes, skip } => &bytes[*skip..],
            Self::Pages(pages) => pages,
        }
    }

    #[inline(always)]
    fn bytes_mut(&mut self) -> &mut [u8] {
        match self {
            Self::Heap { bytes, skip } => &mut bytes[*skip..],
            Self::Pages(pages) => pages,
        }
    }
}
