//! Keeping a [`Template`] for each size of small case that recurs.

use std::hint::select_unpredictable;

use fearless_simd::Simd;

use super::read_header;
use super::template::{BODY_BYTES, CaseExtent, CaseText, Template};
use crate::text::Rules;
use crate::{Dungeon, Size, bits};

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
        let (slot, cells) = (slot(guess), guess.cells() as u16);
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
        [levels, b' ', rows, b' ', columns, ..=b' ', ..] => {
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
    select_unpredictable(is_long, 10 * first + second, first) as usize
}
