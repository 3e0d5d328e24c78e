//! Reading whole levels of short rows, several rows to a vector.
//!
//! A block of text is compared with a pattern: the same rows with nothing but rock. It may differ
//! only by open cells, and by ends not met before.

use fearless_simd::{Simd, prelude::*, u8x64};

use super::plain::RowCursor;
use super::{Ends, Gap, PREFETCH_BYTES, RowReader, Spacing};
use crate::bits::{self, Spread};
use crate::layout::Layout;
use crate::prefetch::prefetch;

/// So many small levels are worth a pattern that holds several.
const SHAFT_LEVELS: usize = 200;

/// Bytes in the text, and in the grid.
#[derive(Clone, Copy)]
struct Offsets {
    text: usize,
    grid: usize,
}

impl Offsets {
    #[inline(always)]
    fn after(self, step: Self) -> Self {
        Self { text: self.text + step.text, grid: self.grid + step.grid }
    }
}

/// The text of some rows of rock, with their gaps.
#[derive(Clone, Copy)]
struct Pattern<S: Simd> {
    text: u8x64<S>,
    /// A bit for each byte that is a cell, and for each that is past the end.
    cells: u64,
    surplus: u64,
    /// From these rows to the next.
    step: Offsets,
}

impl<S: Simd> Pattern<S> {
    #[inline(always)]
    fn new(simd: S, spacing: &Spacing<'_>, rows: usize, last_gap: Gap<'_>, grid: usize) -> Self {
        let mut text = [b'#'; 64 + Gap::SHORT];
        let (mut len, mut cells) = (0, 0);
        for row in 1..rows + 1 {
            let gap = if row == rows { last_gap } else { spacing.row_gap };
            cells |= bits::low(spacing.row_len) << len;
            len += spacing.row_len;
            text[len..][..Gap::SHORT].copy_from_slice(&gap.padded_with(b'#'));
            len += gap.bytes.len();
        }
        let text = u8x64::from_slice(simd, &text[..64]);
        Self { text, cells, surplus: !bits::low(len), step: Offsets { text: len, grid } }
    }

    /// This pattern, `times` over.
    #[inline(always)]
    fn repeated(&self, times: usize) -> Self {
        let (once, len) = (<[u8; 64]>::from(self.text), self.step.text);
        let text: [u8; 64] = std::array::from_fn(|at| once[at % len]);
        Self {
            text: u8x64::from_slice(self.text.simd, &text),
            cells: (0..times).fold(0, |cells, copy| cells | self.cells << (copy * len)),
            surplus: !bits::low(times * len),
            step: Offsets { text: times * len, grid: times * self.step.grid },
        }
    }

    /// A bit for each open cell of a block, and for each other byte that differs from the pattern.
    #[inline(always)]
    fn compare(&self, block: &[u8]) -> (u64, u64) {
        prefetch(block, PREFETCH_BYTES);
        let bytes = u8x64::from_slice(self.text.simd, &block[..64]);
        let open = bytes.simd_eq(b'.').to_bitmask() & self.cells;
        (open, !(bytes.simd_eq(self.text).to_bitmask() | open | self.surplus))
    }
}

/// A level is some blocks of `ROWS` rows, and a last one with the level's gap.
#[derive(Clone, Copy)]
struct Level<S: Simd, const ROWS: usize> {
    inner: Pattern<S>,
    last: Pattern<S>,
    /// The bytes of text in the inner blocks.
    inner_len: usize,
    spread: Spread,
}

/// The next block, and where the text of the last one in its level begins.
#[derive(Clone, Copy)]
struct BlockCursor {
    at: Offsets,
    last_block: usize,
}

impl<S: Simd, const ROWS: usize> Level<S, ROWS> {
    #[inline(always)]
    fn new(simd: S, spacing: &Spacing<'_>, layout: Layout) -> Self {
        let (row_bytes, rows) = (layout.row / 8, spacing.size.rows);
        let inner_rows = (rows - 1) / ROWS * ROWS;
        let last_step = layout.level / 8 - inner_rows * row_bytes;
        Self {
            inner: Pattern::new(simd, spacing, ROWS, spacing.row_gap, ROWS * row_bytes),
            last: Pattern::new(simd, spacing, rows - inner_rows, spacing.level_gap, last_step),
            inner_len: inner_rows * spacing.row_step,
            spread: Spread::new(spacing.size.columns, spacing.row_step, layout.row),
        }
    }

    /// The word's surplus is zeros, and falls on rows that are still to come.
    #[inline(always)]
    fn store(&self, open: u64, room: &mut [u8]) {
        room[..8].copy_from_slice(&self.spread.rows::<ROWS>(open).to_le_bytes());
    }

    /// Reads the block at `at`, if it fits `pattern` and has room. Returns where the next begins.
    #[inline(always)]
    fn read_block(
        &self,
        pattern: &Pattern<S>,
        (text, grid): (&[u8], &mut [u8]),
        at: Offsets,
    ) -> Option<Offsets> {
        // Comparing with values that do not change is all the checking of bounds that is left.
        if at.text > text.len().checked_sub(64)? || at.grid > grid.len().checked_sub(8)? {
            return None;
        }
        let (open, 0) = pattern.compare(&text[at.text..][..64]) else { return None };
        self.store(open, &mut grid[at.grid..][..8]);
        Some(at.after(pattern.step))
    }

    /// Reads blocks for as long as [`Self::read_block`] can.
    #[inline(always)]
    fn read_plain(self, text: &[u8], grid: &mut [u8], mut cursor: BlockCursor) -> BlockCursor {
        if text.len() < 64 || grid.len() < 8 {
            return cursor;
        }
        loop {
            while cursor.at.text < cursor.last_block {
                let Some(at) = self.read_block(&self.inner, (text, grid), cursor.at) else {
                    return cursor;
                };
                cursor.at = at;
            }
            let Some(at) = self.read_block(&self.last, (text, grid), cursor.at) else {
                return cursor;
            };
            cursor = BlockCursor { at, last_block: at.text + self.inner_len };
        }
    }

    /// The same where a level is at most half a block, with several levels to a block.
    #[inline(always)]
    fn read_shaft(&self, text: &[u8], grid: &mut [u8], mut at: Offsets) -> BlockCursor {
        let Pattern { cells, step, .. } = self.last;
        let levels = 64 / step.text;
        let pattern = self.last.repeated(levels);
        while let Some(room) = grid.get_mut(at.grid..at.grid + pattern.step.grid + 8)
            && let Some(block) = text.get(at.text..at.text + 64)
            && let (open, 0) = pattern.compare(block)
        {
            for level in 0..levels {
                self.store(open >> (level * step.text) & cells, &mut room[level * step.grid..]);
            }
            at = at.after(pattern.step);
        }
        BlockCursor { at, last_block: at.text }
    }

    /// Reads one block if it differs from its pattern only in cells that `take_ends` accepts.
    #[inline(always)]
    fn read_with_ends(
        &self,
        text: &[u8],
        grid: &mut [u8],
        BlockCursor { at, last_block }: BlockCursor,
        take_ends: impl FnOnce(&[u8], u64) -> bool,
    ) -> Option<BlockCursor> {
        let (block, room) = (text.get(at.text..at.text + 64)?, grid.get_mut(at.grid..at.grid + 8)?);
        let is_last = at.text == last_block;
        let pattern = if is_last { &self.last } else { &self.inner };
        let (open, others) = pattern.compare(block);
        if others & !pattern.cells != 0 || !take_ends(block, others) {
            return None;
        }
        self.store(open, room);
        let at = at.after(pattern.step);
        Some(BlockCursor {
            at,
            last_block: if is_last { at.text + self.inner_len } else { last_block },
        })
    }
}

impl RowReader<'_> {
    /// If the rows are short, moves the cursor from the beginning of a level over those before
    /// `limit`, as far as they are sound.
    #[inline(always)]
    pub(super) fn read_short_rows<S: Simd>(
        &self,
        simd: S,
        (text, grid): (&[u8], &mut [u8]),
        cursor: &mut RowCursor,
        limit: usize,
        ends: &mut Ends,
    ) {
        let Spacing { size, row_gap, level_gap, row_step, .. } = self.spacing;
        if !self.spacing.is_dense() || self.layout.row == 1 {
            return;
        }
        let room = 64 - level_gap.bytes.len().saturating_sub(row_gap.bytes.len());
        let read_blocks = match (room / row_step).min(size.rows.next_power_of_two()) {
            8.. => Self::read_blocks::<S, 8>,
            4.. => Self::read_blocks::<S, 4>,
            2.. => Self::read_blocks::<S, 2>,
            1 => Self::read_blocks::<S, 1>,
            0 => return,
        };
        // No block of level `limit` has room for its word.
        let end = cursor.bit / 8 + (limit - cursor.next.level) * self.layout.level / 8 + 7;
        let end = end.min(grid.len());
        read_blocks(self, simd, text, &mut grid[..end], cursor, ends);
        // Whoever goes on will meet the ends in the last block again.
        *ends = ends.map(|end| end.filter(|&cell| cell < cursor.next));
    }

    fn read_blocks<S: Simd, const ROWS: usize>(
        &self,
        simd: S,
        text: &[u8],
        grid: &mut [u8],
        rows: &mut RowCursor,
        ends: &mut Ends,
    ) {
        let Self { spacing, layout, .. } = self;
        let origin = layout.index(rows.next) - rows.bit;
        let position = |at: Offsets| layout.position(origin + 8 * at.grid);
        let at = Offsets { text: rows.offset, grid: rows.bit / 8 };
        let at = simd.vectorize(
            #[inline(always)]
            move || {
                let level = Level::<S, ROWS>::new(simd, spacing, *layout);
                let is_shaft = level.inner_len == 0
                    && spacing.level_step <= 32
                    && spacing.size.levels >= SHAFT_LEVELS;
                let mut cursor = BlockCursor { at, last_block: at.text + level.inner_len };
                loop {
                    if is_shaft {
                        cursor = simd.vectorize(
                            #[inline(always)]
                            || level.read_shaft(text, grid, cursor.at),
                        );
                    }
                    // A function of its own keeps its few values in registers.
                    cursor = simd.vectorize(
                        #[inline(always)]
                        || level.read_plain(text, grid, cursor),
                    );
                    let take_ends = |block: &_, others| {
                        self.take_ends(block, others, position(cursor.at), ends)
                    };
                    match level.read_with_ends(text, grid, cursor, take_ends) {
                        Some(next) => cursor = next,
                        None => return cursor.at,
                    }
                }
            },
        );
        *rows = RowCursor { next: position(at), offset: at.text, bit: 8 * at.grid };
    }
}
