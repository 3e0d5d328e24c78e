//! Reading a small case in one go, without a loop over its rows.
//!
//! A template is the text of a case of some size in which every cell is open. A case that differs
//! from it only by `#` in the places of cells, and by one start and one exit, is sound. The mask of
//! its open cells is then its grid, in the compact layout.

use std::hint::select_unpredictable;

use fearless_simd::{Simd, prelude::*, u8x64};

use super::{Gap, PREFETCH_BYTES, Spacing, open_cells, read_header};
use crate::layout::{COMPACT_WORDS, Layout, SLACK};
use crate::prefetch::prefetch;
use crate::text::{Form, Rules, Window};
use crate::{Dungeon, Position, Size};

/// The most bytes in a header with its gap, and in the rest of a case.
const HEAD_BYTES: usize = 16;
const BODY_BYTES: usize = 64 * COMPACT_WORDS;

/// The text that must be at hand: any case that fits, and the first digit of the next.
type CaseText = [u8; HEAD_BYTES + BODY_BYTES + 1];

/// Making a template costs as much as reading several cases without one, which is lost where sizes
/// seldom recur. So after the first few, one is made only for every so many cases that lack theirs.
const FREE_TEMPLATES: u64 = 128;
const MISSES_PER_TEMPLATE: u64 = 8;

/// The latest template for each size.
#[derive(Debug, Default)]
pub(in crate::text) struct Templates {
    slots: Vec<Option<Box<Template>>>,
    /// The small cases that found no template, and the tries to make one.
    misses: u64,
    made: u64,
}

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
    size: Size,
    layout: Layout,
    /// The bit that makes a letter lower case, if `s` and `e` are ends too.
    case_bit: u8,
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
    /// Reads the case that `text` begins with into `dungeon`, if it fits the template for its size
    /// and a header follows.
    #[inline(always)]
    pub(in crate::text) fn read<S: Simd>(
        &self,
        simd: S,
        text: &[u8],
        dungeon: &mut Dungeon,
    ) -> Option<CaseExtent> {
        let text: &CaseText = text.first_chunk()?;
        // The header is checked against the template, so any guess at the size is safe.
        let size = match *text {
            [levels, b' ', rows, b' ', columns, ..=b' ', ..] => {
                Size::from_sides([levels, rows, columns].map(|digit| usize::from(digit & 0x0f)))
            }
            _ => read_header(text, Form::Tolerant)?.0,
        };
        let template = self.slots.get(slot(size)?)?.as_ref()?;
        template.read(simd, text, dungeon)?;
        Some(template.extent)
    }

    /// Makes a template from the case that `text` begins with, if it is small and that is worth it.
    #[inline(always)]
    pub(in crate::text) fn learn<S: Simd>(
        &mut self,
        simd: S,
        text: &[u8],
        rules: &Rules,
    ) -> Option<()> {
        let (size, header_len) = read_header(text, rules.form)?;
        let slot = slot(size).filter(|_| rules.allow(size))?;
        self.misses += 1;
        if self.made > FREE_TEMPLATES + self.misses / MISSES_PER_TEMPLATE {
            return None;
        }
        self.made += 1;
        let template = Template::new(simd, text.first_chunk()?, size, header_len, rules.form)?;
        if self.slots.len() <= slot {
            self.slots.resize_with(slot + 1, || None);
        }
        self.slots[slot] = Some(Box::new(template));
        Some(())
    }
}

/// Where the template of a size is kept, unless it is too large for one. Sizes with sides up to 16
/// have a slot each.
#[inline(always)]
fn slot(size: Size) -> Option<usize> {
    let Size { levels, rows, columns } = size;
    (levels * rows * (columns + 1) <= BODY_BYTES)
        .then_some((levels * 256 + rows * 16 + columns) % 4096)
}

impl Template {
    /// The template with the spacing that `text` begins with, if such a case is small enough.
    #[inline(always)]
    fn new<S: Simd>(
        simd: S,
        text: &CaseText,
        size: Size,
        header_len: usize,
        form: Form,
    ) -> Option<Self> {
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

        // Write the first level, copy it to the others, and end with the last gap.
        let mut body = [b'.'; BODY_BYTES];
        let mut put = |gap: Gap<'_>, row| {
            body[spacing.offset(row) + size.columns..][..gap.bytes.len()]
                .copy_from_slice(gap.bytes);
        };
        (0..last_row.row).for_each(|row| put(spacing.row_gap, Position::new(0, row, 0)));
        put(spacing.level_gap, Position { level: 0, ..last_row });
        for level in 1..size.levels {
            body.copy_within(..spacing.level_step, level * spacing.level_step);
        }
        body[body_len - last_gap.bytes.len()..body_len].copy_from_slice(last_gap.bytes);

        let mut blocks = [TemplateBlock { text: [0; 64], spaces: 0, cells: 0 }; COMPACT_WORDS];
        for (block, text) in blocks.iter_mut().zip(body[..body_len].chunks(64)) {
            block.text[..text.len()].copy_from_slice(text);
            (block.cells, block.spaces) = open_cells(simd, &block.text, text.len());
        }
        let head_mask = u128::MAX >> (8 * (HEAD_BYTES - head_len));
        let lines = header_gap.lines + spacing.lines_before(last_row) + last_gap.lines;
        // The next header's column is known only if the last gap holds the last line end.
        (last_gap.lines > 0 || lines == 0).then_some(Self {
            head: u128::from_le_bytes(*text.first_chunk()?) & head_mask,
            head_mask,
            head_len,
            block_count: body_len.div_ceil(64).max(layout.compact_words(size)),
            extent: CaseExtent { bytes: head_len + body_len, lines, indent: last_gap.indent },
            size,
            layout,
            case_bit: if form == Form::Tolerant { 0x20 } else { 0 },
            blocks,
        })
    }

    /// Sets `dungeon`, if `text` fits this template.
    #[inline(always)]
    fn read<S: Simd>(&self, simd: S, text: &CaseText, dungeon: &mut Dungeon) -> Option<()> {
        let head = u128::from_le_bytes(*text.first_chunk()?);
        if head & self.head_mask != self.head || !text.get(self.extent.bytes)?.is_ascii_digit() {
            return None;
        }
        let body = text.get(self.head_len..)?.first_chunk()?;
        // A loop of fixed length has no branch to mispredict.
        if self.block_count <= 2 {
            return self.read_body::<S, 2>(simd, body, dungeon);
        }
        // A function of its own, so that the smallest cases do not pay for its stack frame.
        simd.vectorize(
            #[inline(always)]
            || match self.block_count {
                ..=4 => self.read_body::<S, 4>(simd, body, dungeon),
                _ => self.read_body::<S, COMPACT_WORDS>(simd, body, dungeon),
            },
        )
    }

    #[inline(always)]
    fn read_body<S: Simd, const BLOCKS: usize>(
        &self,
        simd: S,
        body: &[u8; BODY_BYTES],
        dungeon: &mut Dungeon,
    ) -> Option<()> {
        if !dungeon.grid.layout.is_compact {
            dungeon.grid.bits.reset(8 * COMPACT_WORDS + SLACK).ok()?;
        }
        dungeon.grid.size = self.size;
        dungeon.grid.layout = self.layout;
        let grid = dungeon.grid.bits.first_chunk_mut::<{ 8 * COMPACT_WORDS }>()?;
        grid[8 * BLOCKS..].fill(0);

        // A letter is a cell that is neither `#` nor `.`. There must be two, the first and the last.
        let mut letter_count = 0;
        let mut first = usize::MAX;
        let mut last = 0;
        let mut wrong_spaces = 0;
        for (index, block) in self.blocks[..BLOCKS].iter().enumerate() {
            prefetch(body, 64 * index + PREFETCH_BYTES);
            let text = u8x64::from_slice(simd, &body[64 * index..][..64]);
            let differs = !text.simd_eq(u8x64::from_slice(simd, &block.text)).to_bitmask();
            let open = block.cells & !text.simd_eq(b'#').to_bitmask();
            grid[8 * index..][..8].copy_from_slice(&open.to_le_bytes());
            wrong_spaces |= block.spaces & differs;

            let letters = open & differs;
            letter_count += letters.count_ones();
            let lowest = 64 * index + letters.trailing_zeros() as usize;
            let highest = (64 * index + 63).wrapping_sub(letters.leading_zeros() as usize);
            first = first.min(select_unpredictable(letters == 0, usize::MAX, lowest));
            last = select_unpredictable(letters == 0, last, highest);
        }
        let letters = [first, last].map(|at| body[at % BODY_BYTES] & !self.case_bit);
        dungeon.start = select_unpredictable(letters[0] == b'S', first, last);
        dungeon.exit = first ^ last ^ dungeon.start;
        let are_ends = (letters == *b"SE") | (letters == *b"ES");
        ((wrong_spaces == 0) & (letter_count == 2) & are_ends).then_some(())
    }
}
