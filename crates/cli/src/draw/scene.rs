//! What there is to see in a window: the ends, the route, and how far each cell is from an end.

use dungeon_core::{Dungeon, Move, Position, Route, Size};

use super::window::Window;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum End {
    Start,
    Exit,
}

impl End {
    pub(super) fn letter(self) -> char {
        match self {
            Self::Start => 'S',
            Self::Exit => 'E',
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Ground {
    Rock,
    /// No flood has come here.
    Open,
    /// This end is so many minutes away.
    Reached(End, u32),
}

/// Positions are those inside the window.
pub(super) struct Scene<'a> {
    dungeon: &'a Dungeon,
    route: Option<&'a Route>,
    window: Window,
    ground: Vec<Ground>,
}

impl<'a> Scene<'a> {
    pub(super) fn new(dungeon: &'a Dungeon, route: Option<&'a Route>, window: Window) -> Self {
        let ground = positions(window.size())
            .map(|at| dungeon.is_open(window.to_dungeon(at)))
            .map(|is_open| if is_open { Ground::Open } else { Ground::Rock })
            .collect();
        Self { dungeon, route, window, ground }
    }

    pub(super) fn size(&self) -> Size {
        self.window.size()
    }

    pub(super) fn ground(&self, at: Position) -> Ground {
        self.ground[index(self.size(), at)]
    }

    /// `level N`, as the user counts them.
    pub(super) fn label(&self, level: usize) -> String {
        format!("level {}", self.window.to_dungeon(Position::new(level, 0, 0)).level + 1)
    }

    /// The ends that lie in the window.
    pub(super) fn ends(&self) -> impl Iterator<Item = (Position, End)> {
        [End::Start, End::Exit]
            .into_iter()
            .filter_map(|end| Some((self.window.locate(self.position_of(end))?, end)))
    }

    /// The route's cells in the window, each with the move that leaves it.
    pub(super) fn steps(&self) -> impl Iterator<Item = (Position, Move)> {
        let moves = self.route.map_or(&[][..], Route::moves);
        let walk = moves.iter().scan(self.dungeon.start(), |here, &step| {
            let next = here.step(step, self.dungeon.size())?;
            Some((std::mem::replace(here, next), step))
        });
        walk.filter_map(|(at, step)| Some((self.window.locate(at)?, step)))
    }

    /// Marks the cells that `end` reaches, and returns the minutes to the farthest in the window.
    ///
    /// Ways may leave the window, so this searches the whole dungeon, with a bit for each cell.
    pub(super) fn flood(&mut self, end: End) -> u32 {
        let (whole, size) = (self.dungeon.size(), self.size());
        let mut seen = vec![0u64; whole.cells().div_ceil(64) as usize];
        let mut is_new = |at: Position| {
            let index = index(whole, at);
            let (word, bit) = (&mut seen[index / 64], 1 << (index % 64));
            std::mem::replace(word, *word | bit) & bit == 0
        };
        let (mut front, mut next) = (vec![self.position_of(end)], Vec::new());
        is_new(front[0]);
        let (mut minutes, mut farthest) = (0u32, 0);
        while !front.is_empty() {
            for here in front.drain(..) {
                if let Some(at) = self.window.locate(here) {
                    self.ground[index(size, at)] = Ground::Reached(end, minutes);
                    farthest = minutes;
                }
                let around = Move::ALL.into_iter().filter_map(|step| here.step(step, whole));
                next.extend(around.filter(|&at| self.dungeon.is_open(at) && is_new(at)));
            }
            std::mem::swap(&mut front, &mut next);
            minutes = minutes.saturating_add(1);
        }
        farthest
    }

    fn position_of(&self, end: End) -> Position {
        match end {
            End::Start => self.dungeon.start(),
            End::Exit => self.dungeon.exit(),
        }
    }
}

/// Every position, in the order of the text.
pub(super) fn positions(size: Size) -> impl Iterator<Item = Position> {
    let lines = 0..size.levels * size.rows;
    lines.flat_map(move |line| {
        (0..size.columns).map(move |at| Position::new(line / size.rows, line % size.rows, at))
    })
}

/// The place of a position in that order.
pub(super) fn index(size: Size, at: Position) -> usize {
    (at.level * size.rows + at.row) * size.columns + at.column
}
