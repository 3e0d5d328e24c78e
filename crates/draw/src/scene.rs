//! What there is to see in a window: the ends, the route, and how far each cell is from an end.

use dungeon_core::{Dungeon, Move, Position, Route, Size, Solver};

use crate::error::DrawError;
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

/// A dungeon and its route, seen through a window.
#[derive(Clone)]
pub(crate) struct View<'a> {
    pub(crate) dungeon: &'a Dungeon,
    pub(crate) route: Option<&'a Route>,
    pub(crate) window: Window,
}

/// Positions are those inside the window.
pub(crate) struct Scene<'a> {
    view: View<'a>,
    ground: Vec<Ground>,
}

impl<'a> Scene<'a> {
    pub(crate) fn new(view: &View<'a>) -> Self {
        let View { dungeon, window, .. } = view;
        let is_open = |at| dungeon.is_open(window.to_dungeon(at));
        let ground = |at| if is_open(at) { Ground::Open } else { Ground::Rock };
        Self { view: view.clone(), ground: window.size().positions().map(ground).collect() }
    }

    pub(crate) fn size(&self) -> Size {
        self.view.window.size()
    }

    pub(crate) fn ground(&self, at: Position) -> Ground {
        self.ground[self.size().index(at)]
    }

    /// `level N`, as the user counts them.
    pub(crate) fn label(&self, level: usize) -> String {
        format!("level {}", self.view.window.to_dungeon(Position::new(level, 0, 0)).level + 1)
    }

    /// The ends that lie in the window.
    pub(crate) fn ends(&self) -> impl Iterator<Item = (Position, End)> {
        [End::Start, End::Exit]
            .into_iter()
            .filter_map(|end| Some((self.view.window.locate(self.position_of(end))?, end)))
    }

    /// The route's cells in the window, each with the move that leaves it.
    pub(crate) fn steps(&self) -> impl Iterator<Item = (Position, Move)> {
        let View { dungeon, route, .. } = &self.view;
        let moves = route.map_or(&[][..], Route::moves);
        let walk = moves.iter().scan(dungeon.start(), |here, &step| {
            let next = here.step(step, dungeon.size())?;
            Some((std::mem::replace(here, next), step))
        });
        walk.filter_map(|(at, step)| Some((self.view.window.locate(at)?, step)))
    }

    /// Marks the cells that `end` reaches, and returns the minutes to the farthest in the window.
    ///
    /// Routes may leave the window, so this searches the whole dungeon, with two bits for each cell.
    pub(crate) fn flood(&mut self, end: End) -> Result<u32, DrawError> {
        let size = self.size();
        let mut farthest = 0;
        let (View { dungeon, window, .. }, from) = (&self.view, self.position_of(end));
        Solver::new().flood(dungeon.grid(), &[from], &window.ranges, |cell, minutes| {
            if let Some(at) = window.locate(cell) {
                farthest = minutes.try_into().unwrap_or(u32::MAX);
                self.ground[size.index(at)] = Ground::Reached(end, farthest);
            }
        })?;
        Ok(farthest)
    }

    fn position_of(&self, end: End) -> Position {
        match end {
            End::Start => self.view.dungeon.start(),
            End::Exit => self.view.dungeon.exit(),
        }
    }
}
