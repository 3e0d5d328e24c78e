//! Cutting what a reader gives into pieces, without waiting long for a slow one.

use std::io::{self, Read};
use std::sync::Arc;
use std::time::{Duration, Instant};

use dungeon_core::internal::Window;

use super::decode::Encoding;
use super::readiness::Readiness;
use super::{Bytes, Piece};

/// How long a piece may take to fill before the cases in it are answered anyway.
const PATIENCE: Duration = Duration::from_millis(20);

pub(crate) struct Stream {
    reader: Box<dyn Read + Send>,
    pub(super) readiness: Readiness,
    is_archive: bool,
    /// The bytes of the latest piece, how many they are, and the offset of the first.
    latest: Arc<Vec<u8>>,
    len: usize,
    base: u64,
    /// Earlier buffers, to be used again once their jobs let go of them.
    earlier: Vec<Arc<Vec<u8>>>,
    state: State,
    after_short_read: bool,
}

enum State {
    Flowing,
    /// Everything so far has been handed out, so the next read may wait as long as it must.
    Stalled,
    /// The text before the error has been handed out, and the error comes next.
    Failed(io::Error),
    Ended,
}

impl Stream {
    pub(super) fn new(
        reader: Box<dyn Read + Send>,
        readiness: Readiness,
        base: u64,
        encoding: Encoding,
    ) -> Self {
        Self {
            reader,
            readiness,
            is_archive: encoding.is_archive(),
            latest: Arc::default(),
            len: 0,
            base,
            earlier: Vec::new(),
            state: State::Stalled,
            after_short_read: false,
        }
    }

    pub(super) fn piece(&mut self, offset: u64, len: usize) -> io::Result<Piece> {
        self.check()?;
        let base = offset.saturating_sub(Window::MARGIN as u64);
        let kept = (base - self.base) as usize..self.len;
        let wanted = kept.len().max(len + 2 * Window::MARGIN);
        let mut buffer = self.spare_buffer(wanted)?;
        buffer[..kept.len()].copy_from_slice(&self.latest[kept.clone()]);
        self.base = base;
        self.len = kept.len();
        self.fill(&mut buffer[..wanted]);

        let text = &buffer[..self.len];
        let is_last = matches!(self.state, State::Ended);
        let whole_lines = || text.iter().rev().take(Window::MARGIN).position(|&byte| byte == b'\n');
        let held_back = if is_last { 0 } else { whole_lines().unwrap_or(Window::MARGIN) };
        let end = self.len.saturating_sub(held_back);
        self.earlier.push(std::mem::replace(&mut self.latest, Arc::new(buffer)));
        let is_stalled = matches!(self.state, State::Stalled | State::Failed(_));
        Ok(Piece {
            bytes: Bytes::Owned(self.latest.clone()),
            len: self.len,
            base,
            end,
            is_last,
            is_stalled,
        })
    }

    fn check(&mut self) -> io::Result<()> {
        match std::mem::replace(&mut self.state, State::Ended) {
            State::Failed(error) => return Err(error),
            state => self.state = state,
        }
        Ok(())
    }

    fn spare_buffer(&mut self, len: usize) -> io::Result<Vec<u8>> {
        // The latest to come back is the likeliest to be in a cache.
        let free = self.earlier.iter().rposition(|buffer| Arc::strong_count(buffer) == 1);
        match free.and_then(|free| Arc::into_inner(self.earlier.remove(free))) {
            Some(buffer) if buffer.len() >= len => Ok(buffer),
            _ => bytemuck::try_zeroed_vec(len).map_err(|()| io::ErrorKind::OutOfMemory.into()),
        }
    }

    fn fill(&mut self, buffer: &mut [u8]) {
        let mut deadline = Instant::now() + PATIENCE;
        while self.len < buffer.len() {
            match self.state {
                State::Flowing if !self.readiness.has_more(self.after_short_read, deadline) => {
                    self.state = State::Stalled;
                    return;
                }
                State::Flowing | State::Stalled => {}
                State::Failed(_) | State::Ended => return,
            }
            match self.reader.read(&mut buffer[self.len..]) {
                Ok(0) => self.state = State::Ended,
                Ok(count) => {
                    if matches!(std::mem::replace(&mut self.state, State::Flowing), State::Stalled)
                    {
                        deadline = Instant::now() + PATIENCE;
                    }
                    self.len += count;
                    self.after_short_read = self.len < buffer.len();
                }
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => self.state = State::Failed(error),
            }
        }
    }

    pub(super) fn verify(&mut self, ahead: Option<io::Error>, until: u64) -> io::Result<()> {
        if self.is_archive {
            ahead.map_or(Ok(()), Err)?;
            self.check()?;
            let rest = until.saturating_sub(self.base + self.len as u64);
            io::copy(&mut self.reader.by_ref().take(rest), &mut io::sink())?;
        }
        Ok(())
    }
}
