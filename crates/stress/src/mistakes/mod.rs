//! Mistakes that people make, each with a model that answers as such a solver would.

mod backtrack;
mod bfs;
mod catalogue;
mod hint;
mod model;
mod stale_grid;

use bfs::{Behaviour, Bfs};
pub(crate) use catalogue::MISTAKES;
use dungeon_core::Dungeon;
use dungeon_judge::internal::{Cases, Error};
pub(crate) use hint::{hints, probe};
use model::{Breakdown, Model, Printed};
pub(crate) use model::{ModelCase, Setup, longest};
use serde::{Serialize, Serializer};

/// A known way to get the problem wrong. It serialises as its name.
#[derive(Debug)]
pub struct Mistake {
    /// A few words joined by hyphens.
    pub name: &'static str,
    /// What the solver does wrong.
    pub description: &'static str,
    /// Whether an observation shows it directly, so that its model serves only the audit.
    pub(crate) is_observed: bool,
    /// Whether its model needs the earlier cases of the file.
    pub(crate) spans_cases: bool,
    /// With a lower limit on the sides, the suite has no room to show it.
    pub(crate) needs_side: usize,
    cause: Cause,
    /// False where the model is sure to be right, for a solver with this setup. It saves time.
    can_show: fn(&ModelCase, Setup) -> bool,
    /// Makes a case within the longest side that every solver with this mistake gets wrong, where
    /// a milder mistake would match the model on the usual cases.
    witness: fn(usize) -> Option<Dungeon>,
}

impl Serialize for Mistake {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name)
    }
}

#[derive(Clone, Copy, Debug)]
enum Cause {
    /// A change to the usual search.
    Search(fn(&mut Behaviour)),
    /// The search is right, and this is what gets printed.
    Output(fn(&ModelCase) -> Printed),
    /// A solver of another kind.
    OwnModel(fn(Setup) -> Box<dyn Model>),
}

impl Model for fn(&ModelCase) -> Printed {
    fn answer(&mut self, case: &ModelCase) -> Result<Printed, Breakdown> {
        Ok(self(case))
    }
}

impl Mistake {
    /// No model runs on a larger case.
    pub(crate) const MOST_MODELLED_CELLS: u64 = 1 << 23;

    /// The one in the catalogue with this name.
    pub(crate) fn named(name: &str) -> &'static Self {
        MISTAKES.iter().find(|mistake| mistake.name == name).expect("a name from the catalogue")
    }

    /// Starts a solver with this mistake on a file.
    pub(crate) fn start(&self, setup: Setup) -> MistakenSolver {
        let model: Box<dyn Model> = match self.cause {
            Cause::Search(spoil) => Box::new(Bfs::new(setup, spoil)),
            Cause::Output(print) => Box::new(print),
            Cause::OwnModel(new) => new(setup),
        };
        MistakenSolver { model, can_show: self.can_show, setup }
    }

    /// Whether a solver with this mistake fails on a file of just this case.
    pub(crate) fn shows_on(&self, case: &ModelCase, setup: Setup) -> bool {
        match self.cause {
            _ if !(self.can_show)(case, setup) => false,
            Cause::Output(print) => print(case) != Printed::Answer(case.minutes),
            _ => !self.start(setup).is_right_on(case),
        }
    }

    pub(crate) fn witness(&self, max_side: usize) -> Option<Dungeon> {
        (self.witness)(max_side)
    }

    /// Whether a solver with this mistake would run out of time or memory on these cases.
    pub(crate) fn explodes_on(&self, cases: &Cases, max_side: usize) -> Result<bool, Error> {
        Ok(self.predict(Setup::quick(max_side), &model_cases(cases)?) == Err(Breakdown::Explosion))
    }

    /// The lines that a solver with this mistake prints for a file.
    fn predict(&self, setup: Setup, cases: &[ModelCase]) -> Result<Vec<String>, Breakdown> {
        let mut solver = self.start(setup);
        let mut lines = Vec::new();
        for case in cases {
            lines.extend(solver.answer(case)?.into_line());
        }
        Ok(lines)
    }

    fn depends_on_move_order(&self) -> bool {
        self.start(Setup::new(2)).model.depends_on_move_order()
    }

    /// Whether every solver with this mistake errs where the model does.
    fn is_exact(&self) -> bool {
        let model = self.start(Setup::new(2)).model;
        !model.depends_on_move_order() && !model.keeps_state()
    }
}

pub(crate) struct MistakenSolver {
    model: Box<dyn Model>,
    can_show: fn(&ModelCase, Setup) -> bool,
    setup: Setup,
}

impl MistakenSolver {
    /// Takes the next case of its file.
    pub(crate) fn is_right_on(&mut self, case: &ModelCase) -> bool {
        self.answer(case) == Ok(Printed::Answer(case.minutes))
    }

    fn answer(&mut self, case: &ModelCase) -> Result<Printed, Breakdown> {
        if (self.can_show)(case, self.setup) {
            return self.model.answer(case);
        }
        self.model.pass_over(case);
        Ok(Printed::Answer(case.minutes))
    }
}

fn model_cases(file: &Cases) -> Result<Vec<ModelCase>, Error> {
    let mut cases = Vec::new();
    let mut earlier_sides = [0; 3];
    for (dungeon, minutes) in file.dungeons()?.iter().zip(file.answers()?) {
        cases.push(ModelCase { earlier_sides, ..ModelCase::new(dungeon, minutes)? });
        earlier_sides = longest(earlier_sides, dungeon.size());
    }
    Ok(cases)
}

#[cfg(test)]
mod tests;
