//! Reading a small case in one go, without looking at its spacing again.
//!
//! A template is the text of a case of some size in which every cell is open. A case that differs
//! from it only by `#` in the places of cells, and by one start and one exit, is sound. The mask of
//! its open cells is then its grid in the compact layout, or is copied to the padded one.
//! [`Templates`] keeps one for each size that recurs.

use std::hint::select_unpredictable;

use fearless_simd::{Simd, prelude::*, u8x64};

use super::{Gap, PREFETCH_BYTES, Spacing, open_cells, read_header};
use crate::layout::{COMPACT_WORDS, Layout, SLACK, TEXT_COLUMNS};
use crate::prefetch::prefetch;
use crate::text::{Form, Rules, Window};
use crate::{Dungeon, Position, Size, bits};

/// The most bytes in a header with its gap, and in the rest of a case.
const HEAD_BYTES: usize = 16;
const BODY_BYTES: usize = 2048;

/// The least text that must be at hand: any compact case, and the first digit of the next.
type CaseText = [u8; HEAD_BYTES + 64 * COMPACT_WORDS + 1];

/// The extent of a case in its text, from its header to the next.
#[derive(Clone, Copy, Debug)]
pub(in crate::text) struct CaseExtent {
    pub(in crate::text) bytes: usize,
    pub(in crate::text) lines: usize,
    /// The bytes after the last line end.
    pub(in crate::text) indent: usize,
}

#[derive(Debug)]
struct Template {
    /// The header with its gap, and a mask of their bytes.
    head: u128,
    head_mask: u128,
    head_len: usize,
    extent: CaseExtent,
    size: Size,
    /// That of the text.
    layout: Layout,
    /// The bit that makes a letter lower case, if `s` and `e` are ends too.
    case_bit: u8,
    /// The body, up to the next header. A compact case has 2, 4 or [`COMPACT_WORDS`].
    blocks: Vec<TemplateBlock>,
}

#[derive(Clone, Copy, Debug)]
struct TemplateBlock {
    text: [u8; 64],
    /// A bit for each byte of white space, and for each cell.
    spaces: u64,
    cells: u64,
}

impl Template {
    /// The template with the spacing that `text` begins with, if such a case is small enough.
    #[inline(always)]
    fn new<S: Simd>(
        simd: S,
        text: &[u8],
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
        let layout = Layout::of_text(size, spacing.row_step, spacing.level_step);
        if head_len > HEAD_BYTES
            || body_len > BODY_BYTES
            || size.columns > TEXT_COLUMNS
            || spacing.cell_step != 1
        {
            return None;
        }

        // Write the first level, copy it to the others, and end with the last gap.
        let mut body = vec![b'.'; body_len.max(size.levels * spacing.level_step)];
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

        let block_count = match body.len().div_ceil(64) {
            count @ ..=COMPACT_WORDS if layout.is_compact => count.next_power_of_two().max(2),
            count => count,
        };
        let mut blocks = vec![TemplateBlock { text: [0; 64], spaces: 0, cells: 0 }; block_count];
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
            extent: CaseExtent { bytes: head_len + body_len, lines, indent: last_gap.indent },
            size,
            layout,
            case_bit: if form == Form::Tolerant { 0x20 } else { 0 },
            blocks,
        })
    }

    /// Sets `dungeon`, if `text` fits this template.
    #[inline(always)]
    fn read<S: Simd>(&self, simd: S, text: &[u8], dungeon: &mut Dungeon) -> Option<CaseExtent> {
        let head = u128::from_le_bytes(*text.first_chunk()?);
        if head & self.head_mask != self.head || !text.get(self.extent.bytes)?.is_ascii_digit() {
            return None;
        }
        let body = text.get(self.head_len..)?;
        // A loop of fixed length has no branch to mispredict.
        if self.layout.is_compact & (self.blocks.len() == 2) {
            self.read_compact::<S, 2>(simd, body, dungeon)?;
        } else {
            // A function of its own, so that the smallest cases do not pay for its stack frame.
            simd.vectorize(
                #[inline(always)]
                || match (self.layout.is_compact, self.blocks.len()) {
                    (true, 4) => self.read_compact::<S, 4>(simd, body, dungeon),
                    (true, COMPACT_WORDS) => {
                        self.read_compact::<S, COMPACT_WORDS>(simd, body, dungeon)
                    }
                    _ => self.read_padded(simd, body, dungeon),
                },
            )?;
        }
        Some(self.extent)
    }

    #[inline(always)]
    fn read_compact<S: Simd, const BLOCKS: usize>(
        &self,
        simd: S,
        body: &[u8],
        dungeon: &mut Dungeon,
    ) -> Option<()> {
        if !dungeon.grid.layout.is_compact {
            dungeon.grid.bits.reset(8 * COMPACT_WORDS + SLACK).ok()?;
        }
        dungeon.grid.size = self.size;
        dungeon.grid.layout = self.layout;
        let grid = dungeon.grid.bits.first_chunk_mut::<{ 8 * COMPACT_WORDS }>()?;
        grid[8 * BLOCKS..].fill(0);
        [dungeon.start, dungeon.exit] = self.compare(simd, BLOCKS, body, grid)?;
        Some(())
    }

    #[inline(always)]
    fn read_padded<S: Simd>(&self, simd: S, body: &[u8], dungeon: &mut Dungeon) -> Option<()> {
        let mut open = [0; BODY_BYTES / 8 + SLACK];
        let ends = self.compare(simd, self.blocks.len(), body, &mut open)?;
        dungeon.set_from_text_layout(self.size, self.layout, &open, ends).ok()
    }

    /// Holds `body` against the blocks, which are `count`, and sets a bit in `open` for each open
    /// cell. If it fits, returns the offsets of the start and the exit.
    #[inline(always)]
    fn compare<S: Simd>(
        &self,
        simd: S,
        count: usize,
        body: &[u8],
        open: &mut [u8],
    ) -> Option<[usize; 2]> {
        let (blocks, body) = (self.blocks.get(..count)?, body.get(..64 * count)?);
        let words = open.as_chunks_mut().0.get_mut(..count)?;

        // A letter is a cell that is neither `#` nor `.`. There must be two, the first and the last.
        let mut letter_count = 0;
        let mut first = usize::MAX;
        let mut last = 0;
        let mut wrong_spaces = 0;
        for (index, (block, text)) in blocks.iter().zip(body.as_chunks::<64>().0).enumerate() {
            prefetch(text, PREFETCH_BYTES);
            let text = u8x64::from_slice(simd, text);
            let differs = !text.simd_eq(u8x64::from_slice(simd, &block.text)).to_bitmask();
            let open = block.cells & !text.simd_eq(b'#').to_bitmask();
            words[index] = open.to_le_bytes();
            wrong_spaces |= block.spaces & differs;

            let letters = open & differs;
            letter_count += letters.count_ones();
            let lowest = 64 * index + letters.trailing_zeros() as usize;
            let highest = (64 * index + 63).wrapping_sub(letters.leading_zeros() as usize);
            first = first.min(select_unpredictable(letters == 0, usize::MAX, lowest));
            last = select_unpredictable(letters == 0, last, highest);
        }
        let letters = [body.get(first)? & !self.case_bit, body.get(last)? & !self.case_bit];
        let start = select_unpredictable(letters[0] == b'S', first, last);
        let are_ends = (letters == *b"SE") | (letters == *b"ES");
        ((wrong_spaces == 0) & (letter_count == 2) & are_ends)
            .then_some([start, first ^ last ^ start])
    }
}

/// Making a template costs as much as reading several cases without one, which is lost where sizes
/// seldom recur. So after the first few, one is made only for a size that has lacked it so often.
const FREE_TEMPLATES: usize = 64;
const MISSES_PER_TEMPLATE: u8 = 4;

/// The latest template for each size.
#[derive(Debug, Default)]
pub(in crate::text) struct Templates {
    slots: Vec<Option<Box<Template>>>,
    /// For each slot, the cells of the last case that found no template there, and how many such
    /// cases have come running.
    misses: Vec<(u16, u8)>,
    /// The tries to make one.
    made: usize,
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
        let template = self.slots.get(slot(guess_small_size(text)?))?.as_ref()?;
        template.read(simd, text, dungeon)
    }

    /// Makes a template from the case that `text` begins with, if it is small and that is worth it.
    #[inline(always)]
    pub(in crate::text) fn learn<S: Simd>(
        &mut self,
        simd: S,
        text: &[u8],
        rules: &Rules,
    ) -> Option<()> {
        let guess = guess_small_size(text)?;
        let (slot, cells) = (slot(guess), (guess.cells() & 0xffff) as u16);
        if self.slots.len() <= slot {
            self.slots.resize_with(slot + 1, || None);
            self.misses.resize(slot + 1, (0, 0));
        }
        let (missed, times) = &mut self.misses[slot];
        *times = if std::mem::replace(missed, cells) == cells { *times + 1 } else { 1 };
        if *times < MISSES_PER_TEMPLATE && self.made >= FREE_TEMPLATES {
            return None;
        }
        *times = 0;
        self.made += 1;
        let (size, header_len) =
            read_header(text, rules.form).filter(|&(size, _)| rules.allow(size))?;
        self.slots[slot] = Some(Box::new(Template::new(simd, text, size, header_len, rules.form)?));
        Some(())
    }
}

/// Where the template of a size is kept. Sizes with sides up to 16 have a slot each.
#[inline(always)]
fn slot(size: Size) -> usize {
    (size.levels * 256 + size.rows * 16 + size.columns) % 4096
}

/// The size in a header whose sides have one or two digits, unless it is too large for a template.
/// A wrong guess is safe, because the header is checked against the template.
#[inline(always)]
fn guess_small_size(text: &[u8]) -> Option<Size> {
    let text: &CaseText = text.first_chunk()?;
    let [levels, rows, columns] = match *text {
        [levels, b' ', rows, b' ', columns, 0..=b' ', ..] => {
            [levels, rows, columns].map(|digit| usize::from(digit & 0x0f))
        }
        _ => {
            let mut header = bits::word(text, 0);
            [(); 3].map(|()| take_side(&mut header))
        }
    };
    (levels * rows * (columns + 1) <= BODY_BYTES).then_some(Size::new(levels, rows, columns))
}

/// Takes one or two digits and a space off the low end of a word of text, without a branch.
#[inline(always)]
fn take_side(text: &mut u64) -> usize {
    let [first, second] = [*text & 0x0f, *text >> 8 & 0x0f];
    // Digits have this bit, and white space does not.
    let is_long = *text & 0x1000 != 0;
    *text = select_unpredictable(is_long, *text >> 24, *text >> 16);
    bits::to_usize(select_unpredictable(is_long, 10 * first + second, first))
}
