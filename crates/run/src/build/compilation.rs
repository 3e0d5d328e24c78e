//! The build of one source. It is three searches, one inside the other:
//!
//! ```text
//! with the language's toolchain, and then with that of another version, if the errors call for it:
//!     with each standard:
//!         compile the main file alone
//!         while names are missing: add the helpers that define them, and compile again
//! ```
//!
//! The first build that succeeds is taken. If none does, the source is blamed only after the
//! compiler has built an empty program.

use std::cell::LazyCell;
use std::fs;
use std::sync::Arc;

use super::compiler::{CompileErrors, Compiler, Outcome};
use super::recipe::{Recipe, no_entry_point};
use super::{Build, BuildFailure};
use crate::files::name_of;
use crate::neighbours::{Neighbours, Solver};
use crate::process::{Program, Runner};
use crate::source::{SourceFile, words};

/// How often one standard is tried with other helpers. A crowded folder may offer any number.
const MOST_ROUNDS: usize = 16;

pub(super) struct Compilation<'a> {
    /// With no helpers.
    pub(super) solver: &'a Solver,
    /// Where its helpers are, unless it is a program by itself.
    pub(super) neighbours: Option<&'a Neighbours>,
    /// It is changed for each attempt, and is left as it was in the last.
    pub(super) recipe: &'a mut Recipe,
    pub(super) runner: &'a mut Runner,
}

impl Compilation<'_> {
    pub(super) fn run(mut self) -> Build {
        let main = &self.solver.main;
        if !self.solver.has_entry_point() && main.language.is_entry_point_plain {
            return Err(no_entry_point(main));
        }
        let errors = match self.with_each_standard()? {
            Ok(program) => return Ok(program),
            Err(errors) => errors,
        };

        if let Some(other) = self.recipe.compiler.toolchain.other_version
            && (errors.contain(other.in_errors) || other.in_code.is_some_and(|it| main.matches(it)))
        {
            let needs =
                |why| BuildFailure::Error(format!("it seems to need {}: {why}", other.needs));
            let toolchain = other.toolchain.ok_or_else(|| needs(errors.first()))?;
            self.recipe.compiler = Compiler::installed(toolchain).map_err(needs)?;
            self.check().map_err(|failure| needs(failure.to_string()))?;
            self.recipe.fallback = Some(format!("{}, which a judge may not have", other.needs));
            return self.with_each_standard()?.map_err(|errors| self.blame(&errors));
        }
        self.check()?;
        Err(self.blame(&errors))
    }

    fn blame(&self, errors: &CompileErrors) -> BuildFailure {
        let main = &self.solver.main;
        if self.solver.has_entry_point() {
            BuildFailure::Source(errors.excerpt())
        } else if errors.blames(&main.path) {
            BuildFailure::Source(format!("{}\n{}", no_entry_point(main), errors.excerpt()))
        } else {
            no_entry_point(main)
        }
    }

    /// Gives the errors of the standard that suits the source best.
    fn with_each_standard(&mut self) -> Outcome<Program> {
        let mut best: Option<CompileErrors> = None;
        for (index, standard) in self.recipe.compiler.attempts().into_iter().enumerate() {
            if index > 0 {
                let flags = standard.join(" ");
                self.recipe.fallback = Some(format!("{flags}, which a judge may not allow"));
            }
            self.recipe.flags = standard;
            let errors = match self.with_helpers()? {
                Ok(program) => return Ok(Ok(program)),
                Err(errors) => errors,
            };
            let is_hopeless = errors.is_over_a_limit || !self.solver.has_entry_point();
            let is_newest_standard = index == 1;
            if best.as_ref().is_none_or(|best| errors.fit_better_than(best, is_newest_standard)) {
                best = Some(errors);
            }
            if is_hopeless {
                break;
            }
        }
        Ok(Err(best.expect("a toolchain has an attempt")))
    }

    /// A helper that has errors may be someone else's broken solver, so another gets its place. If
    /// there is no other, its errors are the solver's.
    fn with_helpers(&mut self) -> Outcome<Program> {
        let Some(neighbours) = self.neighbours.filter(|_| self.solver.has_entry_point()) else {
            return self.recipe.compile(self.solver.clone(), self.runner);
        };
        let main = &self.solver.main;
        let mut unlinked = LazyCell::new(|| neighbours.helpers(self.solver));
        let mut linked = Vec::new();
        let mut errors_of_helper = None;
        let mut rounds_left = MOST_ROUNDS;
        loop {
            let solver = neighbours.solver(main.clone(), linked.clone());
            let errors = match self.recipe.compile(solver, self.runner)? {
                Ok(program) => return Ok(Ok(program)),
                Err(errors) => errors,
            };
            rounds_left -= 1;
            if rounds_left == 0 || errors.is_over_a_limit {
                return Ok(Err(errors_of_helper.unwrap_or(errors)));
            }

            let missing = errors.missing_names(main.language);
            if !missing.is_empty()
                && let wanted = take_definers(&missing, &mut unlinked, main)
                && !wanted.is_empty()
            {
                linked.extend(wanted);
            } else if linked.iter().any(|helper| errors.blames(&helper.path)) {
                linked.retain(|helper| !errors.blames(&helper.path));
                errors_of_helper.get_or_insert(errors);
            } else {
                return Ok(Err(errors_of_helper.unwrap_or(errors)));
            }
        }
    }

    /// Fails unless the compiler, with the user's flags, can build an empty program.
    fn check(&mut self) -> Result<(), BuildFailure> {
        let language = self.solver.main.language;
        // It lies apart, since `dotnet` takes every source in the build folder.
        let folder = self.recipe.folder.with_extension("empty");
        let path = folder.join("empty").with_extension(language.usual_extension());
        fs::create_dir_all(&folder)?;
        fs::write(&path, language.empty_program)?;
        self.recipe.sandbox.iter_mut().for_each(|sandbox| sandbox.allow(&folder));
        let main = SourceFile::read(&path, language)?.into();
        let empty = Solver { main, helpers: Vec::new(), modules: Vec::new() };
        self.recipe.flags = self.recipe.compiler.attempts().remove(0);
        let Err(errors) = self.recipe.compile(empty, self.runner)? else { return Ok(()) };
        let (name, errors) = (name_of(&self.recipe.compiler.file), errors.excerpt());
        Err(BuildFailure::Error(format!("`{name}` fails even on an empty program: {errors}")))
    }
}

/// Takes out of `helpers` the one that defines each name. A name may have several words, as
/// `Grid::search` has, and the helper that declares the most of them is taken. Of equals, it is one
/// that the main file mentions, as by its header, and then the nearest.
fn take_definers(
    names: &[String],
    helpers: &mut Vec<Arc<SourceFile>>,
    main: &SourceFile,
) -> Vec<Arc<SourceFile>> {
    let declared: Vec<_> = helpers.iter().map(|helper| helper.declared_words()).collect();
    let mut chosen = Vec::new();
    for name in names {
        let shared = |index: usize| words(name).filter(|it| declared[index].contains(it)).count();
        let rank = |&index: &usize| {
            (shared(index), chosen.contains(&index), main.text.contains(helpers[index].stem()))
        };
        let best = (0..helpers.len()).rev().filter(|&index| shared(index) > 0).max_by_key(rank);
        chosen.extend(best.filter(|index| !chosen.contains(index)));
    }
    chosen.sort_unstable();
    chosen.iter().enumerate().map(|(taken, index)| helpers.remove(index - taken)).collect()
}
