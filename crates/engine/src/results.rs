//! What a worker makes of the cases of one job.

use std::borrow::Cow;
use std::io::{self, Write};

use dungeon_core::{Dungeon, OutOfMemory};

/// The results of some cases in a row. Their memory is used again, which spares page faults.
pub trait Results: Default + Send {
    /// Chunks of text are made so many times smaller, so that their results still fit in memory.
    const GROWTH: usize = 1;

    /// Forgets the cases.
    fn clear(&mut self);
}

impl<T: Send> Results for Vec<T> {
    // Results that own memory, like routes and dungeons, are many times the size of tiny cases.
    const GROWTH: usize = if std::mem::needs_drop::<T>() { 16 } else { 1 };

    fn clear(&mut self) {
        self.clear();
    }
}

/// Cases in the canonical form, spelt on one thread to be written on another.
#[derive(Default)]
pub struct CaseText {
    text: Vec<u8>,
    /// Each huge case, after the length of the text before it.
    huge: Vec<(usize, Dungeon)>,
}

impl CaseText {
    /// A case with more cells stays a grid, and is spelt as it is written.
    pub const MOST_CELLS: u64 = 4 << 20;

    /// Appends a case.
    #[inline]
    pub fn push(&mut self, case: Cow<'_, Dungeon>) -> Result<(), OutOfMemory> {
        match case {
            case if case.size().cells() <= Self::MOST_CELLS => case.append_to(&mut self.text)?,
            Cow::Owned(case) => self.huge.push((self.text.len(), case)),
            Cow::Borrowed(case) => self.huge.push((self.text.len(), case.try_clone()?)),
        }
        Ok(())
    }

    /// Writes the cases, without a `0 0 0`.
    pub fn write_to(&self, out: &mut impl Write) -> io::Result<()> {
        let mut written = 0;
        for (before, case) in &self.huge {
            out.write_all(&self.text[written..*before])?;
            case.write_to(out)?;
            written = *before;
        }
        out.write_all(&self.text[written..])
    }
}

impl Results for CaseText {
    // The text is then still in the processor's cache when it is written.
    const GROWTH: usize = 16;

    fn clear(&mut self) {
        self.text.clear();
        self.huge.clear();
    }
}
