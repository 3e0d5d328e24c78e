//! Finds the submissions among the files and folders that a user names.
//!
//! The rule is in the manual: every source with an entry point gets a row, and so does whatever
//! else may be a submission and is no part of one. What a folder is called decides nothing, except
//! for a folder in which no source was found.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap, HashSet, VecDeque};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::files::{
    Kind, absolute, entries, files_below, is_executable, is_for_tools, is_generated, is_test_data,
    name_of, real_path, shebang,
};
use crate::language::{LANGUAGES, Language};
use crate::process::Sandbox;
use crate::source::{Solver, SourceCache, SourceFile};

/// How many entries are looked at for helpers. A named source may lie in a folder of anything.
const MOST_NEIGHBOURS: usize = 10_000;

/// Something that gets a row in a report, unless it turns out to be part of another.
#[derive(Debug)]
pub(crate) struct Candidate {
    pub(crate) path: PathBuf,
    pub(crate) standing: Standing,
    pub(crate) content: Content,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Standing {
    /// The user named it.
    Named,
    /// The same, and it is a whole program: the files beside it are not its own.
    NamedAlone,
    /// It was found in a folder.
    Found,
    /// The same, but it may be part of a solver: a source with no entry point, a text or a folder.
    Spare,
}

#[derive(Debug)]
pub(crate) enum Content {
    Source(Solver),
    Executable,
    /// A script in a language that has no row, with the words of its `#!` line.
    Script(Vec<String>),
    /// A folder with a `build` or a `run` script.
    Scripts,
    /// Why there is nothing to run.
    Nothing(String),
}

impl Candidate {
    fn new(path: &Path, standing: Standing, content: Content) -> Self {
        Self { path: path.into(), standing, content }
    }

    pub(crate) fn solver(&self) -> Option<&Solver> {
        if let Content::Source(solver) = &self.content { Some(solver) } else { None }
    }

    pub(crate) fn is_compiled(&self) -> bool {
        self.solver().is_some_and(|it| !it.main.language.is_interpreted())
    }

    /// The files that it imports, by their absolute paths.
    pub(crate) fn modules(&self) -> impl Iterator<Item = &Path> {
        self.solver().into_iter().flat_map(|it| &it.modules).map(|module| &*module.absolute)
    }
}

#[derive(Default)]
pub(crate) struct Finder {
    sources: SourceCache,
    /// What is no submission, and what no solver may see, by its real paths.
    hidden: BTreeSet<PathBuf>,
    /// The folders that were named or lie directly in one, and hold a solver, by their real paths.
    solver_folders: BTreeSet<PathBuf>,
    /// The folders that are being searched, outermost first, by their real paths.
    open: Vec<PathBuf>,
}

impl Finder {
    /// Of a hidden folder in which something was named, only the tests and answers are hidden.
    pub(crate) fn new(named: &[PathBuf], hidden: &[PathBuf]) -> Self {
        let named: Vec<_> = named.iter().map(|path| real_path(path)).collect();
        let mut finder = Self::default();
        for path in hidden.iter().map(|path| real_path(path)) {
            if named.iter().any(|it| it.starts_with(&path)) {
                finder.hidden.extend(files_below(&path).filter(|file| is_test_data(file)));
            } else {
                finder.hidden.insert(path);
            }
        }
        finder
    }

    /// In the order of the paths, and below a folder in natural order. Each file comes once.
    pub(crate) fn find(&mut self, paths: &[PathBuf]) -> Vec<Candidate> {
        let mut found = Vec::new();
        for path in paths {
            if path.is_dir() {
                found.extend(self.folder(path));
            } else {
                found.push(Candidate::new(path, Standing::Named, self.named_file(path)));
                self.solver_folders.extend(path.parent().map(real_path));
            }
        }
        let mut seen = HashSet::new();
        found.retain(|candidate| seen.insert(absolute(&candidate.path)));

        // A loop that fills a table does not make a solver of a module.
        let imported: HashSet<_> =
            found.iter().flat_map(Candidate::modules).map(absolute).collect();
        found.retain(|it| {
            let is_module =
                it.standing == Standing::Found && imported.contains(&absolute(&it.path));
            !(is_module && it.solver().is_some_and(Solver::cannot_print))
        });
        found
    }

    /// The one program that a file or a folder is, as in a Kattis package.
    pub(crate) fn program(&mut self, path: &Path) -> Candidate {
        if !path.is_dir() {
            return Candidate::new(path, Standing::NamedAlone, self.named_file(path));
        }
        if path.join("build").is_file() || path.join("run").is_file() {
            return Candidate::new(path, Standing::Named, Content::Scripts);
        }
        let found = self.folder(path);
        self.solver_folders.clear();
        let mut counts = HashMap::new();
        for solver in found.iter().filter_map(Candidate::solver) {
            *counts.entry(solver.main.language.name).or_insert(0) += 1;
        }
        // The format starts the file called `main`. Its tools take the language that has the most
        // files, and else the first file by name.
        let rank = |candidate: &Candidate| {
            let Some(Solver { main, .. }) = candidate.solver() else {
                return (matches!(candidate.content, Content::Script(_)), 0, false);
            };
            let is_main = main.is_called_main();
            let can_start = main.has_entry_point || is_main && main.language.missing_name.is_none();
            (can_start, counts[main.language.name], is_main)
        };
        let best = found.into_iter().min_by_key(|candidate| Reverse(rank(candidate)));
        Candidate { standing: Standing::Named, ..best.expect("a named folder gives a candidate") }
    }

    fn is_hidden(&self, path: &Path) -> bool {
        !self.hidden.is_empty() && real_path(path).ancestors().any(|it| self.hidden.contains(it))
    }

    fn named_file(&self, path: &Path) -> Content {
        let name = path.display();
        match Kind::of(path) {
            kind @ Kind::Source(_) if path.exists() => self.content(path, kind),
            Kind::OtherLanguage if let Some(words) = shebang(path) => Content::Script(words),
            _ if is_executable(path) => Content::Executable,
            _ if !path.exists() => Content::Nothing(format!(
                "there is no file {name}; a command and its arguments go after `--`"
            )),
            _ if let Some(words) = shebang(path) => Content::Script(words),
            kind => self.content(path, kind),
        }
    }

    fn content(&self, path: &Path, kind: Kind) -> Content {
        let obstacle = match kind {
            Kind::Source(language) => match self.sources.solver(path, language) {
                Ok(solver) => return Content::Source(solver),
                Err(error) => error.to_string(),
            },
            Kind::OtherLanguage if let Some(words) = shebang(path) => {
                return Content::Script(words);
            }
            Kind::OtherLanguage => format!(
                "its language is none of {}; give it a `#!` line, or run it as a command",
                LANGUAGES.map(|language| language.name).join(", ")
            ),
            Kind::ShellScript => "a script is run only if it is named, and has a `#!` line".into(),
            Kind::Renamed | Kind::LikeASource => {
                "it seems to be a source; save it as plain text, with its language's extension"
                    .into()
            }
            Kind::Archive => "it is an archive; unpack it".into(),
            Kind::NoProgram => format!(
                "it is neither an executable nor a source file (.{})",
                LANGUAGES.map(|language| language.usual_extension()).join(", .")
            ),
        };
        Content::Nothing(format!("cannot run {}: {obstacle}", path.display()))
    }

    fn folder(&mut self, folder: &Path) -> Vec<Candidate> {
        let row = |standing, why| vec![Candidate::new(folder, standing, Content::Nothing(why))];
        let real = real_path(folder);
        let paths = match entries(folder) {
            // A link leads back to where we came from.
            Ok(_) if self.open.iter().any(|open| open.starts_with(&real)) => return Vec::new(),
            Ok(paths) => paths,
            Err(error) => {
                return row(Standing::Found, format!("cannot read {}: {error}", folder.display()));
            }
        };
        let depth = self.open.len();
        let originals = paths.iter().filter(|it| it.is_dir() || Language::of(it).is_some());
        let originals = originals.flat_map(|it| [it.with_extension(""), it.clone()]).collect();
        self.open.push(real.clone());
        let mut found = Vec::new();
        for path in &paths {
            if self.is_hidden(path) {
                continue;
            } else if !path.is_dir() {
                found.extend(self.file(path, &originals));
            } else if !is_generated(path) {
                found.extend(self.folder(path));
            }
        }
        self.open.pop();

        if found.iter().all(|it| it.standing == Standing::Spare && it.path.is_dir()) {
            let files: Vec<_> = files_below(folder).collect();
            let is_nobodys = depth > 0 && is_for_tools(folder, &files);
            return if is_nobodys {
                vec![]
            } else {
                row(Standing::Spare, holdings(folder, &files))
            };
        }
        if depth <= 1 && found.iter().any(|it| it.standing == Standing::Found) {
            self.solver_folders.insert(real);
        }
        drop_the_rest_of_a_submission(folder, depth == 0, &mut found);
        found
    }

    /// `originals` are the sources and folders beside it, with and without their extensions.
    fn file(&self, path: &Path, originals: &HashSet<PathBuf>) -> Option<Candidate> {
        let kind = Kind::of(path);
        // `a.zip` of `a`, `a.c.txt` of `a.c`, and the compiler's `a.s` and `a.d` of `a.c`.
        let may_be_derived = matches!(kind, Kind::Archive)
            || path.extension().is_some_and(|it| it == "s" || it == "d")
            || matches!(kind, Kind::Renamed) && Language::of(&path.with_extension("")).is_some();
        let is_derived = may_be_derived && originals.contains(&path.with_extension(""));
        if is_derived || matches!(kind, Kind::NoProgram) {
            return None;
        }
        let content = self.content(path, kind);
        let is_spare = match &content {
            Content::Source(solver) if is_unit_test(solver) => return None,
            Content::Source(solver) => !solver.has_entry_point(),
            _ => matches!(kind, Kind::LikeASource),
        };
        Some(Candidate::new(
            path,
            if is_spare { Standing::Spare } else { Standing::Found },
            content,
        ))
    }
}

/// What a solver has of the files around it.
impl Finder {
    /// What a confined candidate may read of the user's files. A compiled one needs none.
    pub(crate) fn sandbox(&self, candidate: &Candidate) -> Sandbox {
        let mut sandbox = Sandbox::hiding(&self.hidden);
        if candidate.is_compiled() || matches!(candidate.content, Content::Scripts) {
            return sandbox;
        }
        let folder = real_path(candidate.path.parent().unwrap_or(&candidate.path));
        sandbox.allow(&candidate.path);
        if candidate.standing != Standing::NamedAlone {
            sandbox.allow(&folder);
        }
        // Names such as `.git` and `.env` are seldom data, and often secrets.
        let entries = fs::read_dir(&folder).into_iter().flatten().flatten().map(|it| it.path());
        entries.filter(|it| name_of(it).starts_with('.')).for_each(|it| sandbox.hide(&it));
        let below =
            self.solver_folders.range(folder.clone()..).take_while(|it| it.starts_with(&folder));
        below.filter(|it| **it != folder).for_each(|other| sandbox.hide(other));

        // Beyond that, it may read the sources that it imports, unless they are solvers elsewhere.
        for module in candidate.solver().into_iter().flat_map(|it| &it.modules) {
            let real = real_path(&module.absolute);
            let is_own = !module.has_entry_point || real.starts_with(&folder);
            if is_own && Language::of(&real).is_some() && !self.is_hidden(&real) {
                sandbox.allow(real);
            }
        }
        sandbox
    }

    /// The sources among these paths that can be read.
    fn sources_among(&self, paths: &[PathBuf]) -> impl Iterator<Item = Arc<SourceFile>> {
        paths.iter().filter_map(|path| self.sources.read(path, Language::of(path)?).ok())
    }

    /// Whether no other source in its folder has an entry point.
    pub(crate) fn is_alone(&self, main: &SourceFile) -> bool {
        let paths = entries(main.folder()).unwrap_or_default();
        !self.sources_among(&paths).any(|it| it.has_entry_point && it.absolute != main.absolute)
    }

    /// The sources that could be linked with a solver, the nearest first: those with no entry
    /// point in and below its folder and its headers' folders. A folder with a solver of its own is
    /// someone else's.
    pub(crate) fn helpers(&self, solver: &Solver) -> Vec<Arc<SourceFile>> {
        let main = &solver.main;
        let mut folders: VecDeque<_> = solver.sources().map(|it| it.folder().into()).collect();
        folders.push_back(main.package_root());
        let mut seen: HashSet<_> = solver.sources().map(|it| it.absolute.clone()).collect();
        let mut helpers = Vec::new();
        while let Some(folder) = folders.pop_front().filter(|_| seen.len() < MOST_NEIGHBOURS) {
            let mut paths = entries(&folder).unwrap_or_default();
            paths.retain(|path| seen.insert(absolute(path)) && !self.is_hidden(path));
            // A Java class that it uses may have a `main` to test it, which is never started.
            let is_helper = |it: &Arc<SourceFile>| {
                !it.has_entry_point || it.language.name == "Java" && main.mentions(it.stem())
            };
            let (found, solvers): (Vec<_>, Vec<_>) =
                self.sources_among(&paths).partition(is_helper);
            if solvers.is_empty() || main.absolute.starts_with(absolute(&folder)) {
                helpers.extend(found.into_iter().filter(|it| main.language.links(it.language)));
                paths.retain(|it| it.is_dir() && !it.is_symlink() && !is_generated(it));
                folders.extend(paths);
            }
        }
        helpers
    }
}

/// Whether it has both the name and the framework of a test.
fn is_unit_test(Solver { main, .. }: &Solver) -> bool {
    let is_named_so = main.stem().starts_with("test_") || main.stem().ends_with("_test");
    is_named_so && (main.mentions("unittest") || main.mentions("pytest"))
}

/// A folder with one solver, in it or in its `src`, is one person's. Its notes and its unused
/// sources are not other people. A module with a self-test is no second solver.
///
/// The folder that the user named may still be a class in which only one has handed in a program.
/// It loses only the helpers of what looks like a project, which would else get rows of their own
/// whenever the main file has an error.
fn drop_the_rest_of_a_submission(folder: &Path, is_named: bool, found: &mut Vec<Candidate>) {
    let modules: HashSet<_> = found.iter().flat_map(Candidate::modules).collect();
    let is_solver =
        |it: &&Candidate| it.standing == Standing::Found && !modules.contains(&*absolute(&it.path));
    let [only] = found.iter().filter(is_solver).collect::<Vec<_>>()[..] else { return };
    let is_at_the_top =
        only.path.parent() == Some(folder) || only.path.starts_with(folder.join("src"));
    let is_project = only.is_compiled()
        && only.solver().is_some_and(|it| it.main.is_called_main() || !it.modules.is_empty());
    if !is_at_the_top || is_named && !is_project {
        return;
    }
    let language = only.solver().map(|solver| solver.main.language);
    found.retain(|other| match other.solver() {
        _ if other.standing == Standing::Found => true,
        Some(source) => language.is_none_or(|own| !own.links(source.main.language)),
        None => is_named,
    });
}

/// Says that a folder has no solver, and what it has instead.
fn holdings(folder: &Path, files: &[PathBuf]) -> String {
    const MOST: usize = 5;
    let name = |path: &PathBuf| path.strip_prefix(folder).unwrap_or(path).display().to_string();
    let names = files.iter().take(MOST).map(name).collect::<Vec<_>>().join(", ");
    let held = match files.len() {
        0 => "nothing".into(),
        1..=MOST => format!("only {names}"),
        count => format!("{names} and {} more", count - MOST),
    };
    format!("there is no source file in {}, which holds {held}", folder.display())
}
