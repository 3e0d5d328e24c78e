//! What there is to see in a window: the ends, the route, and how far each cell is from an end.

use dungeon_core::{Move, Position, Route, Size};

use crate::drawing::{DrawError, Drawing};
use crate::window::Window;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum End {
    Start,
    Exit,
}

impl End {
    pub(crate) fn letter(self) -> char {
        match self {
            Self::Start => 'S',
            Self::Exit => 'E',
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ground {
    Rock,
    /// No flood has come here.
    Open,
    /// This end is so many minutes away.
    Reached(End, u32),
}

/// Positions are those inside the window.
pub(crate) struct Scene<'a> {
    drawing: &'a Drawing<'a>,
    window: Window,
    ground: Vec<Ground>,
}

impl<'a> Scene<'a> {
    pub(crate) fn new(drawing: &'a Drawing<'a>, window: Window) -> Self {
        let is_open = |at| drawing.dungeon.is_open(window.to_dungeon(at));
        let ground = |at| if is_open(at) { Ground::Open } else { Ground::Rock };
        Self { drawing, ground: window.size().positions().map(ground).collect(), window }
    }

    pub(crate) fn size(&self) -> Size {
        self.window.size()
    }

    pub(crate) fn ground(&self, at: Position) -> Ground {
        self.ground[self.size().index(at)]
    }

    /// `level N`, as the user counts them.
    pub(crate) fn label(&self, level: usize) -> String {
        format!("level {}", self.window.to_dungeon(Position::new(level, 0, 0)).level + 1)
    }

    /// The ends that lie in the window.
    pub(crate) fn ends(&self) -> impl Iterator<Item = (Position, End)> {
        [End::Start, End::Exit]
            .into_iter()
            .filter_map(|end| Some((self.window.locate(self.position_of(end))?, end)))
    }

    /// The route's cells in the window, each with the move that leaves it.
    pub(crate) fn steps(&self) -> impl Iterator<Item = (Position, Move)> {
        let Drawing { dungeon, route, .. } = self.drawing;
        let moves = route.map_or(&[][..], Route::moves);
        let walk = moves.iter().scan(dungeon.start(), |here, &step| {
            let next = here.step(step, dungeon.size())?;
            Some((std::mem::replace(here, next), step))
        });
        walk.filter_map(|(at, step)| Some((self.window.locate(at)?, step)))
    }

    /// Marks the cells that `end` reaches, and returns the minutes to the farthest in the window.
    ///
    /// Routes may leave the window, so this searches the whole dungeon, with a bit for each cell.
    pub(crate) fn flood(&mut self, end: End) -> Result<u32, DrawError> {
        let size = self.size();
        let mut farthest = 0;
        self.drawing.dungeon.grid().flood(&[self.position_of(end)], |cell, minutes| {
            if let Some(at) = self.window.locate(cell) {
                farthest = minutes.try_into().unwrap_or(u32::MAX);
                self.ground[size.index(at)] = Ground::Reached(end, farthest);
            }
        })?;
        Ok(farthest)
    }

    fn position_of(&self, end: End) -> Position {
        match end {
            End::Start => self.drawing.dungeon.start(),
            End::Exit => self.drawing.dungeon.exit(),
        }
    }
}
