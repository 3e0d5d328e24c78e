//! The text format: `docs/format.md` is its specification.
//!
//! [`Reader`] is a state machine that takes one symbol at a time and defines what every input
//! means. Wherever the text is spaced regularly it skips ahead with the vectorised code in
//! [`fast`], which accepts only what the machine would, and leaves every fault to it.

mod answer;
mod fast;
mod fault;
mod partial;
mod place;
mod reader;
mod split;
mod symbol;
#[cfg(any(test, feature = "testing"))]
mod testing;
#[cfg(test)]
mod tests;
mod write;

use std::str::FromStr;

pub use answer::AnswerLine;
pub(crate) use fast::open_cells;
pub use fault::{Fault, Warning};
pub use place::{Origin, Place};
pub use reader::{ReadEvent, Reader};

use crate::vectors::Machine;
use crate::{Dungeon, Size, bits};
use fault::Problem;

/// Which inputs are accepted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// Everything that can only mean one thing.
    Tolerant,
    /// The canonical form and nothing else.
    Canonical {
        /// The longest side allowed.
        max_side: u64,
    },
}

/// What a reader accepts, and by what means.
#[derive(Clone, Copy, Debug)]
pub struct Rules {
    /// Which inputs are accepted.
    pub form: Form,
    /// The most cells in a case.
    pub max_cells: u64,
    /// Whether reading goes on where the cases have ended, to find out if another follows.
    pub reads_past_end: bool,
    /// What to read with.
    pub machine: Machine,
    /// The least text worth giving to another thread, or `None` to use no fast path at all.
    pub band_bytes: Option<usize>,
}

impl Rules {
    /// The most cells in a case, unless the user says otherwise.
    pub const DEFAULT_MAX_CELLS: u64 = 1 << 34;

    /// The longest side allowed.
    #[inline]
    fn max_side(&self) -> u64 {
        match self.form {
            Form::Tolerant => u64::MAX,
            Form::Canonical { max_side } => max_side,
        }
    }

    /// Whether a size is within the limits.
    #[inline]
    fn allow(&self, size: Size) -> bool {
        let longest = size.levels.max(size.rows).max(size.columns) as u64;
        longest <= self.max_side() && size.cells() <= self.max_cells
    }
}

impl Default for Rules {
    fn default() -> Self {
        Self {
            form: Form::Tolerant,
            max_cells: Self::DEFAULT_MAX_CELLS,
            reads_past_end: false,
            machine: Machine::default(),
            band_bytes: Some(1 << 20),
        }
    }
}

/// The part of an input that is at hand.
///
/// Unless the input begins or ends there, `text` must hold [`Self::MARGIN`] bytes before the reader, and
/// after `end` either [`Self::MARGIN`] bytes or the rest of the line. So nothing that the reader does or
/// quotes depends on where windows begin and end.
#[derive(Clone, Copy, Debug)]
pub struct Window<'a> {
    /// The bytes.
    pub text: &'a [u8],
    /// The offset of the first byte in the input.
    pub base: u64,
    /// The index in `text` at which to stop.
    pub end: usize,
    /// Whether the input ends at `end`.
    pub is_last: bool,
}

impl<'a> Window<'a> {
    /// How far a reader may look behind and ahead of where it is.
    pub const MARGIN: usize = 1024;

    /// A window on all of an input.
    pub fn whole(text: &'a [u8]) -> Self {
        Self { text, base: 0, end: text.len(), is_last: true }
    }

    /// Where an offset in the input lies in `text`.
    #[inline]
    fn index(&self, offset: u64) -> usize {
        bits::to_usize(offset - self.base)
    }
}

/// Reads every case of a text, in any form that `dungeon solve` reads. Warnings are dropped.
///
/// It takes time linear in the text, and checks every byte.
///
/// ```
/// let cases = dungeon_core::parse("1 1 2\nSE\n\n1 1 3\nS#E\n\n0 0 0\n")?;
/// assert_eq!(cases.len(), 2);
///
/// let fault = dungeon_core::parse("1 1 3\nS?E\n").unwrap_err();
/// assert_eq!((fault.place().line(), fault.place().column()), (Some(2), Some(2)));
/// # Ok::<(), dungeon_core::Fault>(())
/// ```
pub fn parse(text: &str) -> Result<Vec<Dungeon>, Fault> {
    let window = Window::whole(text.as_bytes());
    let mut reader = Reader::new(Rules::default());
    std::iter::from_fn(|| next_case(&mut reader, &window).transpose()).collect()
}

fn next_case(reader: &mut Reader, window: &Window<'_>) -> Result<Option<Dungeon>, Fault> {
    loop {
        match reader.next(window) {
            ReadEvent::Case => return Ok(Some(reader.take_dungeon(None))),
            ReadEvent::Fault(fault) => return Err(fault),
            ReadEvent::Done | ReadEvent::NeedInput => return Ok(None),
            ReadEvent::Header | ReadEvent::Warning(_) => {}
        }
    }
}

/// Reads a text that holds exactly one case. The closing `0 0 0` is optional.
impl FromStr for Dungeon {
    type Err = Fault;

    fn from_str(text: &str) -> Result<Self, Fault> {
        let window = Window::whole(text.as_bytes());
        let mut reader = Reader::new(Rules::default());
        let first = next_case(&mut reader, &window)?;
        let not_one = reader.fault_here(&window, Problem::NotOneCase);
        match (first, next_case(&mut reader, &window)?) {
            (Some(dungeon), None) => Ok(dungeon),
            _ => Err(not_one),
        }
    }
}
