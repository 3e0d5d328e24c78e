//! Finds the submissions among the files and folders that a user names.
//!
//! The rule is in the manual: every source with an entry point gets a row, and so does whatever
//! else may be a submission and is no part of one. What a folder is called decides nothing, except
//! for a folder in which no source was found.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use crate::files::{
    Kind, absolute, entries, files_below, is_executable, is_for_tools, is_generated, is_test_data,
    real_path, shebang,
};
use crate::language::{LANGUAGES, Language};
use crate::neighbours::{Cache, Neighbours, Solver, cached};
use crate::process::Sandbox;

/// Something that gets a row in a report, unless it turns out to be part of another.
#[derive(Debug)]
pub(crate) struct Candidate {
    pub(crate) path: PathBuf,
    pub(crate) standing: Standing,
    pub(crate) content: Content,
    /// The folder that a script may read: its own, or one above it that is one person's.
    home: PathBuf,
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
        Self { path: path.into(), standing, content, home: path.parent().unwrap_or(path).into() }
    }

    pub(crate) fn solver(&self) -> Option<&Solver> {
        if let Content::Source(solver) = &self.content { Some(solver) } else { None }
    }

    pub(crate) fn is_compiled(&self) -> bool {
        self.solver().is_some_and(|it| !it.main.language.is_interpreted())
    }

    /// Whether it gets no row if a solver needs it. A loop that fills a table does not make a solver
    /// of a module.
    pub(crate) fn may_be_a_part(&self) -> bool {
        self.standing == Standing::Spare
            || self.standing == Standing::Found && self.solver().is_some_and(Solver::cannot_print)
    }

    /// The files that it imports, by their absolute paths.
    pub(crate) fn modules(&self) -> impl Iterator<Item = &Path> {
        self.solver().into_iter().flat_map(|it| &it.modules).map(|module| &*module.absolute)
    }
}

#[derive(Default)]
pub(crate) struct Finder {
    pub(crate) neighbours: Neighbours,
    /// The folders that were named or lie directly in one, and hold a solver, by their real paths.
    solver_folders: BTreeSet<PathBuf>,
    /// The same for the solvers' main files.
    solver_files: HashSet<PathBuf>,
    /// The folders that are being searched, outermost first, by their real paths.
    open: Vec<PathBuf>,
    /// What every confined solver may read, and what the scripts of each folder may.
    system: OnceLock<Sandbox>,
    sandboxes: Cache<Sandbox>,
}

impl Finder {
    /// Of a hidden folder in which something was named, only the tests and answers are hidden.
    pub(crate) fn new(named: &[PathBuf], hidden: &[PathBuf]) -> Self {
        let named: Vec<_> = named.iter().map(|path| real_path(path)).collect();
        let mut finder = Self::default();
        for path in hidden.iter().map(|path| real_path(path)) {
            if named.iter().any(|it| it.starts_with(&path)) {
                finder
                    .neighbours
                    .hidden
                    .extend(files_below(&path).filter(|file| is_test_data(file)));
            } else {
                finder.neighbours.hidden.insert(path);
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
                let content = self.named_file(path);
                if matches!(content, Content::Source(_) | Content::Script(_)) {
                    self.solver_folders.extend(path.parent().map(real_path));
                }
                found.push(Candidate::new(path, Standing::Named, content));
            }
        }
        let mut seen = HashSet::new();
        found.retain(|candidate| seen.insert(absolute(&candidate.path)));
        let solvers = found.iter().filter(|it| it.standing != Standing::Spare);
        self.solver_files = solvers.map(|it| real_path(&it.path)).collect();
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
        let languages: Vec<_> =
            found.iter().filter_map(Candidate::solver).map(|it| it.main.language.name).collect();
        // The format starts the file called `main`. Its tools take the language that has the most
        // files, and else the first file by name.
        let rank = |candidate: &Candidate| {
            let Some(Solver { main, .. }) = candidate.solver() else {
                return (matches!(candidate.content, Content::Script(_)), 0, false);
            };
            let is_main = main.stem().trim_matches('_').eq_ignore_ascii_case("main");
            let can_start = main.has_entry_point || is_main && main.language.missing_name.is_none();
            (can_start, languages.iter().filter(|&&it| it == main.language.name).count(), is_main)
        };
        let best = found.into_iter().min_by_key(|candidate| Reverse(rank(candidate)));
        let best = best.expect("a named folder gives a candidate");
        Candidate { standing: Standing::Named, home: path.into(), ..best }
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
            Kind::Source(language) => match self.neighbours.read(path, language) {
                Ok(main) => return Content::Source(self.neighbours.solver(main, Vec::new())),
                Err(error) => error,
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
            if self.neighbours.is_hidden(path) {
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
        if depth > 0 {
            give_to_the_only_solver(folder, &mut found);
        }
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
            Content::Source(solver) if solver.main.is_unit_test() => return None,
            Content::Source(solver) => !solver.has_entry_point(),
            _ => matches!(kind, Kind::LikeASource),
        };
        let standing = if is_spare { Standing::Spare } else { Standing::Found };
        Some(Candidate::new(path, standing, content))
    }

    /// What a confined candidate may read. A compiled one needs none of the user's files.
    pub(crate) fn sandbox(&self, candidate: &Candidate) -> Sandbox {
        let hidden = || &self.neighbours.hidden | &self.solver_folders;
        let mut sandbox = self.system.get_or_init(|| Sandbox::hiding(hidden())).clone();
        if candidate.is_compiled() || matches!(candidate.content, Content::Scripts) {
            return sandbox;
        }
        let home = real_path(&candidate.home);
        if candidate.standing != Standing::NamedAlone {
            let with_home = || sandbox.with_folder(&home, &self.solver_files);
            sandbox = cached(&self.sandboxes, &home, with_home);
        }
        sandbox.allow(&candidate.path);

        // Beyond that, it may read the sources that it imports, unless they are solvers elsewhere.
        for module in candidate.solver().into_iter().flat_map(|it| &it.modules) {
            let real = real_path(&module.absolute);
            let is_own = !module.has_entry_point || real.starts_with(&home);
            if is_own && Language::of(&real).is_some() && !self.neighbours.is_hidden(&real) {
                sandbox.allow(real);
            }
        }
        sandbox
    }
}

/// A subfolder with one solver is one person's. A module with a self-test is no second solver.
fn give_to_the_only_solver(folder: &Path, found: &mut Vec<Candidate>) {
    let modules: HashSet<_> = found.iter().flat_map(Candidate::modules).collect();
    let is_solver =
        |it: &&Candidate| it.standing == Standing::Found && !modules.contains(&*absolute(&it.path));
    let [only] = found.iter().filter(is_solver).collect::<Vec<_>>()[..] else { return };
    let language = only.solver().map(|solver| solver.main.language);

    // If it lies deeper, the folders beside its own may be those of people who have no solver.
    if only.path.parent() == Some(folder) || only.path.starts_with(folder.join("src")) {
        found.retain(|other| match other.solver() {
            _ if other.standing == Standing::Found => true,
            Some(source) => language.is_none_or(|own| !own.links(source.main.language)),
            None => false,
        });
    }
    // A link may have led out of it.
    for candidate in
        found.iter_mut().filter(|it| real_path(&it.home).starts_with(real_path(folder)))
    {
        candidate.home = folder.into();
    }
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
