//! The reference solver's answers to one stretch of a file. No code of the fast reader runs here.

use dungeon_core::Size;

use crate::reference;

/// What the reference solver makes of some cases.
#[derive(Default)]
pub struct SecondOpinion {
    /// The size and the minutes of each case.
    pub answers: Vec<(Size, Option<u64>)>,
    /// Why the next case has no answer.
    pub problem: Option<String>,
}

impl SecondOpinion {
    /// Answers whole cases. If they are the last of a file, `0 0 0` must follow, and nothing else.
    pub fn on(text: &[u8], is_last: bool, max_cells: u64) -> Self {
        let mut opinion = Self::default();
        opinion.problem = opinion.answer(text, is_last, max_cells).err();
        opinion
    }

    fn answer(&mut self, mut text: &[u8], is_last: bool, max_cells: u64) -> Result<(), String> {
        let ending: &[&[u8]] = if is_last { &[b"0", b"0", b"0"] } else { &[] };
        while !words(text).eq(ending.iter().copied()) {
            // The reference does not tell the size. It refuses a header that this cannot read.
            let size = Size::in_header(text).unwrap_or(Size::new(0, 0, 0));
            if size.cells() > max_cells {
                return Err(format!("{size} is more than {max_cells} cells (see --max-cells)"));
            }
            let has_ended = words(text).next().is_none();
            match reference::answers(&mut text).next() {
                Some(Ok(minutes)) => self.answers.push((size, minutes)),
                Some(Err(reference::Error::Io(error))) => return Err(error.to_string()),
                Some(Err(reference::Error::Invalid { problem, .. })) => return Err(problem),
                None if has_ended => return Err("the input ends without '0 0 0'".into()),
                None => return Err("there is text after '0 0 0'".into()),
            }
        }
        Ok(())
    }
}

fn words(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty())
}
