//! Reading a small case in one go, without a loop over its rows.
//!
//! A template is the text of a case of some size in which every cell is open. A case that differs
//! from it only by `#` in the places of cells, and by one start and one exit, is sound. The mask of
//! its open cells is then its grid, in the compact layout.
//!
//! Making a template costs more than reading a case, so the latest for each size is kept.

use fearless_simd::{Simd, prelude::*, u8x64};

use super::{Gap, Spacing};
use crate::layout::{COMPACT_WORDS, Layout, SLACK};
use crate::text::{Form, Window};
use crate::{Dungeon, Position, Size, bits};

/// The most bytes in a header with its gap, and in the rest of a case.
const HEAD_BYTES: usize = 16;
const BODY_BYTES: usize = 64 * COMPACT_WORDS;

/// The text that must be at hand: any case that fits, and the first digit of the next.
type CaseText = [u8; HEAD_BYTES + BODY_BYTES + 1];

/// The latest template for each size.
#[derive(Debug, Default)]
pub(in crate::text) struct Templates(Vec<Option<Box<Template>>>);

/// The extent of a case in its text, from its header to the next.
#[derive(Clone, Copy, Debug)]
pub(in crate::text) struct CaseExtent {
    pub(in crate::text) bytes: usize,
    pub(in crate::text) lines: usize,
    /// The bytes after the last line end.
    pub(in crate::text) indent: usize,
}

#[derive(Debug)]
#[repr(C, align(64))]
struct Template {
    /// The header with its gap, and a mask of their bytes.
    head: u128,
    head_mask: u128,
    head_len: usize,
    /// The blocks that the body and the grid need.
    block_count: usize,
    extent: CaseExtent,
    layout: Layout,
    /// The body, up to the next header.
    blocks: [TemplateBlock; COMPACT_WORDS],
}

#[derive(Clone, Copy, Debug)]
struct TemplateBlock {
    text: [u8; 64],
    /// A bit for each byte of white space, and for each cell.
    spaces: u64,
    cells: u64,
}

impl Templates {
    /// Reads the case that `text` begins with into `dungeon`, if it is small and sound, and a
    /// header follows. `header_len` is the length of its own header up to the last digit.
    #[inline(always)]
    pub(in crate::text) fn read<S: Simd>(
        &mut self,
        simd: S,
        text: &[u8],
        (size, header_len): (Size, usize),
        form: Form,
        dungeon: &mut Dungeon,
    ) -> Option<CaseExtent> {
        if size.levels * size.rows * (size.columns + 1) > BODY_BYTES {
            return None;
        }
        let text = text.first_chunk()?;
        // Sizes with sides up to 16 have a slot each.
        let slot = (size.levels * 256 + size.rows * 16 + size.columns) % 4096;
        let mut is_fresh = false;
        loop {
            if let Some(Some(template)) = self.0.get(slot)
                && template.read(simd, text, form, dungeon).is_some()
            {
                dungeon.grid.size = size;
                return Some(template.extent);
            }
            if is_fresh {
                return None;
            }
            self.renew(slot, text, size, header_len, form)?;
            is_fresh = true;
        }
    }

    #[cold]
    fn renew(
        &mut self,
        slot: usize,
        text: &CaseText,
        size: Size,
        header_len: usize,
        form: Form,
    ) -> Option<()> {
        let template = Template::new(text, size, header_len, form)?;
        if self.0.len() <= slot {
            self.0.resize_with(slot + 1, || None);
        }
        self.0[slot] = Some(Box::new(template));
        Some(())
    }
}

impl Template {
    /// The template with the spacing that `text` begins with, if such a case is small enough.
    fn new(text: &CaseText, size: Size, header_len: usize, form: Form) -> Option<Self> {
        let gap_at = |offset: usize, canonical| match form {
            Form::Tolerant => Gap::measure(text.get(offset..)?, Window::MARGIN),
            Form::Canonical { .. } => Some(canonical),
        };
        let header_gap = gap_at(header_len, Gap::LINE_END)?;
        let head_len = header_len + header_gap.bytes.len();
        let spacing = Spacing::measure(&text[head_len..], size, 0, form)?;
        let last_row = Position::new(size.levels - 1, size.rows - 1, 0);
        let last_gap = gap_at(head_len + spacing.offset(last_row) + size.columns, Gap::EMPTY_LINE)?;
        let body_len = spacing.offset(last_row) + size.columns + last_gap.bytes.len();
        let layout = Layout::compact(size, spacing.row_step, spacing.level_step)?;
        if head_len > HEAD_BYTES || body_len > BODY_BYTES || spacing.cell_step != 1 {
            return None;
        }

        let mut body = [0; BODY_BYTES];
        for row in size.row_starts() {
            let gap = if row == last_row {
                last_gap
            } else if row.row == last_row.row {
                spacing.level_gap
            } else {
                spacing.row_gap
            };
            let (cells, after) = body[spacing.offset(row)..].split_at_mut(size.columns);
            cells.fill(b'.');
            after[..gap.bytes.len()].copy_from_slice(gap.bytes);
        }
        let blocks = std::array::from_fn(|index| {
            let text = body.as_chunks::<64>().0[index];
            let used = body_len.saturating_sub(64 * index).min(64);
            let mark_cell = |cells, &byte| cells << 1 | u64::from(byte == b'.');
            let cells = text[..used].iter().rfold(0, mark_cell);
            TemplateBlock { text, spaces: bits::low(used) & !cells, cells }
        });
        let head_mask = u128::MAX >> (8 * (HEAD_BYTES - head_len));
        let lines = header_gap.lines + spacing.lines_before(last_row) + last_gap.lines;
        // The next header's column is known only if the last gap holds the last line end.
        (last_gap.lines > 0 || lines == 0).then_some(Self {
            head: u128::from_le_bytes(*text.first_chunk()?) & head_mask,
            head_mask,
            head_len,
            block_count: body_len.div_ceil(64).max(layout.compact_words(size)),
            extent: CaseExtent { bytes: head_len + body_len, lines, indent: last_gap.indent },
            layout,
            blocks,
        })
    }

    /// Sets all of `dungeon` but its size, if `text` fits this template.
    #[inline(always)]
    fn read<S: Simd>(
        &self,
        simd: S,
        text: &CaseText,
        form: Form,
        dungeon: &mut Dungeon,
    ) -> Option<()> {
        let head = u128::from_le_bytes(*text.first_chunk()?);
        if head & self.head_mask != self.head || !text[self.extent.bytes].is_ascii_digit() {
            return None;
        }
        let body = text[self.head_len..].first_chunk()?;
        // A loop of fixed length has no branch to mispredict.
        let (open, [first, last]) = match self.block_count {
            ..=2 => self.compare::<S, 2>(simd, body),
            3..=4 => self.compare::<S, 4>(simd, body),
            _ => self.compare::<S, COMPACT_WORDS>(simd, body),
        }?;

        let case_bit = if form == Form::Tolerant { 0x20 } else { 0 };
        let letter = |at: usize| body[at % BODY_BYTES] & !case_bit;
        let is_start_first = letter(first) == b'S';
        let start = std::hint::select_unpredictable(is_start_first, first, last);
        let exit = first + last - start;
        if [letter(start), letter(exit)] != *b"SE" {
            return None;
        }
        if !dungeon.grid.layout.is_compact {
            dungeon.grid.bits.reset(8 * COMPACT_WORDS + SLACK).ok()?;
        }
        dungeon.grid.bits[..8 * COMPACT_WORDS].copy_from_slice(bytemuck::bytes_of(&open));
        dungeon.grid.layout = self.layout;
        dungeon.start = start;
        dungeon.exit = exit;
        Some(())
    }

    /// Returns a bit for each cell that is not rock, and the offsets of the two that are not `.`
    /// either. It fails unless there are just two such, and all the white space is as expected.
    #[inline(always)]
    fn compare<S: Simd, const BLOCKS: usize>(
        &self,
        simd: S,
        body: &[u8; BODY_BYTES],
    ) -> Option<([u64; COMPACT_WORDS], [usize; 2])> {
        let mut open = [0; COMPACT_WORDS];
        let mut wrong_space = 0;
        let mut count = 0;
        let mut first = usize::MAX;
        let mut last = 0;
        for (index, block) in self.blocks[..BLOCKS].iter().enumerate() {
            let text = u8x64::from_slice(simd, &body[64 * index..][..64]);
            let same = text.simd_eq(u8x64::from_slice(simd, &block.text)).to_bitmask();
            open[index] = block.cells & !text.simd_eq(b'#').to_bitmask();
            wrong_space |= block.spaces & !same;

            let letters = open[index] & !same;
            count += letters.count_ones();
            let lowest = 64 * index + letters.trailing_zeros() as usize;
            let highest = (64 * index + 63).wrapping_sub(letters.leading_zeros() as usize);
            first = first.min(std::hint::select_unpredictable(letters == 0, usize::MAX, lowest));
            last = std::hint::select_unpredictable(letters == 0, last, highest);
        }
        (wrong_space == 0 && count == 2).then_some((open, [first, last]))
    }
}
