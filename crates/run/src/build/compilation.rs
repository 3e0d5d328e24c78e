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
use std::path::PathBuf;
use std::sync::Arc;

use super::compiler::{CompileErrors, Compiler, Outcome};
use super::recipe::{Recipe, SANITIZER_FLAGS, no_entry_point, place};
use super::{BuildFailure, Builder};
use crate::files::name_of;
use crate::find::Finder;
use crate::process::{Limits, Program, Runner, Sandbox};
use crate::source::{Solver, SourceFile, words};

/// How often one standard is tried with other helpers. A crowded folder may offer any number.
const MOST_ROUNDS: usize = 16;

pub(super) struct Compilation<'a> {
    pub(super) builder: &'a Builder,
    pub(super) solver: &'a Solver,
    /// Where to find the sources around it, unless it is a program by itself.
    pub(super) finder: Option<&'a Finder>,
    pub(super) sandbox: Option<Sandbox>,
    /// Where the results go.
    pub(super) folder: PathBuf,
    pub(super) runner: &'a mut Runner,
}

/// A build that succeeded.
pub(super) struct Success {
    pub(super) program: Program,
    pub(super) recipe: Recipe,
    pub(super) notes: Vec<String>,
}

impl Success {
    fn new(program: Program, recipe: Recipe, solver: &Solver) -> Self {
        let mut notes = Vec::new();
        let helpers: Vec<_> = recipe.linked().skip(1).map(|it| name_of(&it.source.path)).collect();
        if !helpers.is_empty() {
            notes.push(format!("built with {}", helpers.join(", ")));
        }
        if solver.main.language.is_interpreted() && !solver.has_entry_point() {
            notes.push("seems to have no entry point, such as a call of `main()`".into());
        }
        Self { program, recipe, notes }
    }
}

impl Compilation<'_> {
    pub(super) fn run(mut self) -> Result<Success, BuildFailure> {
        let main = &self.solver.main;
        if !self.solver.has_entry_point() && main.language.is_entry_point_plain {
            return Err(no_entry_point(main));
        }
        let compiler = Compiler::find(main).map_err(BuildFailure::Error)?;
        let mut errors = match self.with_each_standard(&compiler)? {
            Ok(success) => return Ok(success),
            Err(errors) => errors,
        };

        if let Some(other) = &compiler.toolchain.other_version
            && (errors.contain(other.in_errors) || other.in_code.is_some_and(|it| main.matches(it)))
        {
            let needs =
                |why| BuildFailure::Error(format!("it seems to need {}: {why}", other.needs));
            let toolchain = other.toolchain.ok_or_else(|| needs(errors.first()))?;
            let compiler = Compiler::installed(toolchain).map_err(needs)?;
            self.check(&compiler).map_err(|failure| needs(failure.to_string()))?;
            errors = match self.with_each_standard(&compiler)? {
                Ok(mut success) => {
                    let note = format!("needs {}, which a judge may not have", other.needs);
                    success.notes.push(note);
                    return Ok(success);
                }
                Err(errors) => errors,
            };
        }

        self.check(&compiler)?;
        if self.solver.has_entry_point() {
            Err(BuildFailure::Source(errors.excerpt()))
        } else if errors.blames(&main.path) {
            Err(BuildFailure::Source(format!("{}\n{}", no_entry_point(main), errors.excerpt())))
        } else {
            Err(no_entry_point(main))
        }
    }

    /// Gives the errors of the standard that suits the source best.
    fn with_each_standard(&mut self, compiler: &Compiler) -> Outcome<Success> {
        let mut best: Option<CompileErrors> = None;
        for (index, standard) in compiler.attempts(&self.builder.flags).iter().enumerate() {
            let errors = match self.with_helpers(compiler, standard)? {
                Ok(mut success) => {
                    let note = format!("needs {}, which a judge may not allow", standard.join(" "));
                    success.notes.extend((index > 0).then_some(note));
                    return Ok(Ok(success));
                }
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
    fn with_helpers(&mut self, compiler: &Compiler, standard: &[&'static str]) -> Outcome<Success> {
        let (solver, finder) = (self.solver, self.finder.filter(|_| self.solver.has_entry_point()));
        let mut unlinked = LazyCell::new(|| finder.map_or(Vec::new(), |it| it.helpers(solver)));
        let mut linked = Vec::new();
        let mut errors_of_helper = None;
        let mut rounds_left = MOST_ROUNDS;
        loop {
            let recipe = self.recipe(compiler, standard, solver, &linked)?;
            let errors = match recipe.compile(self.runner)? {
                Ok(program) => return Ok(Ok(Success::new(program, recipe, solver))),
                Err(errors) => errors,
            };
            rounds_left -= 1;
            if rounds_left == 0 || errors.is_over_a_limit {
                return Ok(Err(errors_of_helper.unwrap_or(errors)));
            }

            let missing = errors.missing_names(solver.main.language);
            if !missing.is_empty()
                && let wanted = take_definers(&missing, &mut unlinked, &solver.main)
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
    fn check(&mut self, compiler: &Compiler) -> Result<(), BuildFailure> {
        let language = self.solver.main.language;
        let path = self.folder.join("empty").with_extension(language.usual_extension());
        fs::create_dir_all(&self.folder)?;
        fs::write(&path, language.empty_program)?;
        let empty = Solver { main: SourceFile::read(&path, language)?.into(), modules: Vec::new() };
        let standard = compiler.attempts(&self.builder.flags).remove(0);
        match self.recipe(compiler, &standard, &empty, &[])?.compile(self.runner)? {
            Ok(_) => Ok(()),
            Err(errors) => Err(BuildFailure::Error(format!(
                "`{}` fails even on an empty program: {}",
                name_of(&compiler.file),
                errors.excerpt()
            ))),
        }
    }

    fn recipe(
        &self,
        compiler: &Compiler,
        standard: &[&'static str],
        solver: &Solver,
        helpers: &[Arc<SourceFile>],
    ) -> Result<Recipe, BuildFailure> {
        let Builder { sanitize, memory, stack, .. } = *self.builder;
        let sanitize = sanitize && compiler.toolchain.has_sanitizers;
        let folder = self.folder.join("solver");
        // Only a solver that imports something can care who else is in its folder.
        let asks = compiler.toolchain.is_interpreter && !solver.modules.is_empty();
        Ok(Recipe {
            compiler: compiler.clone(),
            files: place(solver, helpers, &folder.join("sources"))?,
            flags: [standard, if sanitize { &SANITIZER_FLAGS } else { &[] }].concat(),
            user_flags: self.builder.flags.clone(),
            folder,
            memory,
            stack: Limits::stack_size(stack, memory),
            is_alone: asks && self.finder.is_some_and(|it| it.is_alone(&solver.main)),
            sandbox: self.sandbox.clone(),
        })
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
