//! Handing the text of an input to a task that reads it by itself.
//!
//! The text is only unpacked and cut before headers. A cut in a wrong place would leave a case
//! unfinished, which any reader notices. So nothing here can change what a case is read as.

use std::io;
use std::ops::ControlFlow::{self, Continue};
use std::sync::Arc;

use dungeon_core::Size;

use crate::batch::Chunk;
use crate::pipeline::{WORTH_THREADS, Workers};
use crate::shard::Span;
use crate::source::Source;
use crate::{Error, Input, Options};

const CHUNK_BYTES: usize = 256 << 10;

/// A case may have so much white space on each of its lines, and so much more in all.
const LINE_PADDING: u64 = 256;
const CASE_PADDING: u64 = 16 << 20;

/// Calls `task` in parallel with stretches of whole cases, and with whether the input ends there.
/// `sink` gets the results in order, each with the bytes done and the bytes in all, if known.
pub fn map_text<T: Send, B>(
    input: Input,
    options: &Options,
    task: impl Fn(&[u8], bool) -> T + Sync,
    mut sink: impl FnMut(T, u64, Option<u64>) -> ControlFlow<B>,
) -> Result<ControlFlow<B>, Error> {
    let workers = Arc::new(Workers::new(options.threads, WORTH_THREADS));
    let opened = input.start(options, &workers).map_err(Error::Read)?;
    let Some(span) = Span::of(&opened, options)? else { return Ok(Continue(())) };
    let total = opened.seekable().ok().map(|text| span.bytes_of(text.len()));
    let mut source = opened.into_source(span.from).map_err(Error::Read)?;

    let (mut next, mut error) = (Some(span.from), None);
    let chunks = std::iter::from_fn(|| {
        let chunk = cut(&mut source, next?, span, options).map_err(|it| error = Some(it)).ok()?;
        next = chunk.until.filter(|_| chunk.until != span.until);
        let bytes = (chunk.end() - chunk.from) as usize;
        Some((chunk, bytes))
    });
    let work = |(): &mut (), chunk: Chunk| {
        let result = task(chunk.piece.text(chunk.from..chunk.end()), chunk.until.is_none());
        chunk.piece.release(chunk.from..chunk.end());
        (result, chunk.end() - span.from)
    };
    let flow = workers.run(chunks, &mut (), work, |(result, done)| sink(result, done, total));
    match error {
        Some(error) if flow.is_continue() => Err(Error::Read(error)),
        // What stopped the sink may come of damage that only the end of a stream shows.
        _ if total.is_none() => source.verify(error, u64::MAX).map(|()| flow).map_err(Error::Read),
        _ => Ok(flow),
    }
}

/// The text from the header at `from` up to a later one, however long its first case is.
fn cut(source: &mut Source, from: u64, span: Span, options: &Options) -> io::Result<Chunk> {
    let mut at_hand = 0;
    loop {
        let piece = source.piece(from, CHUNK_BYTES.max(2 * at_hand as usize))?;
        let (window, end) = (piece.window(), piece.end_offset());
        let shard_end = span.until.filter(|&until| until < end);
        if window.is_last || shard_end.is_some() {
            return Ok(Chunk { piece, from, until: shard_end });
        }
        // Text that is longer than its header allows is handed over as it is, to be refused.
        at_hand = end - from;
        let size = Size::in_header(piece.text(from..end));
        let size = size.filter(|size| size.cells() <= options.max_cells);
        let is_too_long = at_hand.saturating_sub(CASE_PADDING) > size.map_or(0, most_bytes);
        if let Some(until) = window.last_header_after(from).or(is_too_long.then_some(end)) {
            return Ok(Chunk { piece, from, until: Some(until) });
        }
    }
}

fn most_bytes(size: Size) -> u64 {
    let [levels, rows, columns] = size.sides().map(|side| side as u64);
    let lines = levels.saturating_mul(rows.saturating_add(1));
    lines.saturating_mul(columns.saturating_add(LINE_PADDING))
}
