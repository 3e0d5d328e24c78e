//! What a solver has of the files around it.
//!
//! Its other sources are of two kinds. The compiler or interpreter finds its *modules* by itself,
//! since the source imports them. We follow the imports only to know whose they are. Its *helpers*
//! must be given to the compiler, which is done when it misses a name that one defines.
//!
//! Thousands of solvers may share a folder, so each file and each folder is read only once.

use std::collections::{BTreeSet, HashMap, HashSet, VecDeque};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use crate::files::{absolute, entries, is_generated, real_path};
use crate::language::Language;
use crate::source::SourceFile;

/// How many sources and folders are looked at for helpers. A named source may lie anywhere.
const MOST_NEIGHBOURS: usize = 10_000;

/// The sources of one program.
#[derive(Clone, Debug)]
pub(crate) struct Solver {
    pub(crate) main: Arc<SourceFile>,
    pub(crate) helpers: Vec<Arc<SourceFile>>,
    /// All that the others import.
    pub(crate) modules: Vec<Arc<SourceFile>>,
}

impl Solver {
    /// Those that the compiler is given, the main one first.
    pub(crate) fn linked(&self) -> impl Iterator<Item = &Arc<SourceFile>> {
        [&self.main].into_iter().chain(&self.helpers)
    }

    pub(crate) fn sources(&self) -> impl Iterator<Item = &Arc<SourceFile>> {
        self.linked().chain(&self.modules)
    }

    pub(crate) fn mentions(&self, text: &str) -> bool {
        self.sources().any(|source| source.code.contains(text))
    }

    /// Whether it is a script that has no means to print an answer.
    pub(crate) fn cannot_print(&self) -> bool {
        self.main.language.is_interpreted()
            && self.modules.is_empty()
            && !self.main.matches("print|write|console|stdout|__name__")
    }

    /// In C, a file that includes a `main` has it too.
    pub(crate) fn has_entry_point(&self) -> bool {
        let includes_text = self.main.language.missing_name.is_some();
        self.main.has_entry_point || includes_text && self.sources().any(|it| it.has_entry_point)
    }
}

pub(crate) type Cache<T> = Mutex<HashMap<PathBuf, T>>;

/// The value for a path, which is made by the first call.
pub(crate) fn cached<T: Clone>(cache: &Cache<T>, path: &Path, make: impl FnOnce() -> T) -> T {
    let mut values = cache.lock().unwrap_or_else(PoisonError::into_inner);
    values.entry(path.into()).or_insert_with(make).clone()
}

/// What lies directly in a folder, and may be part of a solver.
struct Listing {
    sources: Vec<Arc<SourceFile>>,
    folders: Vec<PathBuf>,
}

#[derive(Default)]
pub(crate) struct Neighbours {
    /// What is no submission, and what no solver may see, by its real paths.
    pub(crate) hidden: BTreeSet<PathBuf>,
    files: Cache<Result<Arc<SourceFile>, String>>,
    listings: Cache<Arc<Listing>>,
}

impl Neighbours {
    pub(crate) fn is_hidden(&self, path: &Path) -> bool {
        real_path(path).ancestors().any(|it| self.hidden.contains(it))
    }

    pub(crate) fn read(
        &self,
        path: &Path,
        language: &'static Language,
    ) -> Result<Arc<SourceFile>, String> {
        let read = || SourceFile::read(path, language).map_err(|error| error.to_string());
        cached(&self.files, path, || read().map(Arc::new))
    }

    /// The solver that is made of these sources, and of all that they import.
    pub(crate) fn solver(&self, main: Arc<SourceFile>, helpers: Vec<Arc<SourceFile>>) -> Solver {
        let language = main.language;
        let mut solver = Solver { main, helpers, modules: Vec::new() };
        let mut pending: Vec<_> = solver.linked().cloned().collect();
        let mut seen: HashSet<_> = pending.iter().map(|it| it.absolute.clone()).collect();
        while let Some(importer) = pending.pop() {
            for name in &importer.imports {
                if let Some(file) = module_file(name, &importer, &solver.main)
                    && let Ok(module) = self.read(&file, Language::of(&file).unwrap_or(language))
                    && seen.insert(module.absolute.clone())
                {
                    solver.modules.push(module.clone());
                    pending.push(module);
                }
            }
        }
        solver
    }

    fn listing(&self, folder: &Path) -> Arc<Listing> {
        cached(&self.listings, folder, || {
            let mut paths = entries(folder).unwrap_or_default();
            paths.retain(|path| !self.is_hidden(path));
            let sources = paths.iter().filter_map(|path| self.read(path, Language::of(path)?).ok());
            let sources = sources.collect();
            paths.retain(|path| path.is_dir() && !path.is_symlink() && !is_generated(path));
            Arc::new(Listing { sources, folders: paths })
        })
    }

    /// Whether its folder has no solver but those that it imports.
    pub(crate) fn is_alone(&self, solver: &Solver) -> bool {
        let is_own =
            |source: &SourceFile| solver.sources().any(|it| it.absolute == source.absolute);
        let listing = self.listing(solver.main.folder());
        listing.sources.iter().all(|it| !it.has_entry_point || is_own(it) || it.is_unit_test())
    }

    /// The sources that could be linked with a solver, the nearest first. They are in and below
    /// the folders of its sources and of its top package. A folder below those is someone else's if
    /// it has a solver, unless that is in one of the same packages.
    pub(crate) fn helpers(&self, solver: &Solver) -> Vec<Arc<SourceFile>> {
        let main = &solver.main;
        let mut own: Vec<_> = solver.sources().map(|it| it.folder().to_owned()).collect();
        own.push(main.package_root.clone());
        let is_anothers =
            |it: &Arc<SourceFile>| it.has_entry_point && it.package_root != main.package_root;

        let mut pending = VecDeque::from(own.clone());
        let mut seen = HashSet::new();
        let mut found = Vec::new();
        while let Some(folder) = pending.pop_front()
            && seen.len() + found.len() < MOST_NEIGHBOURS
        {
            let listing = self.listing(&folder);
            let is_in_reach = own.contains(&folder) || !listing.sources.iter().any(is_anothers);
            if seen.insert(absolute(&folder)) && is_in_reach {
                found.extend(listing.sources.iter().cloned());
                pending.extend(listing.folders.iter().cloned());
            }
        }
        found.retain(|source| {
            // A Java class that it uses may have a `main` to test it, which is never started.
            let can_help = !source.has_entry_point || source.language.name == "Java";
            let is_new = solver.sources().all(|it| it.absolute != source.absolute);
            can_help && is_new && main.language.links(source.language)
        });
        found
    }
}

/// The file that an import means, if it is one of the user's.
fn module_file(name: &str, importer: &SourceFile, main: &SourceFile) -> Option<PathBuf> {
    // The modules of Rust's `a.rs` are in `a/`, and Pascal ignores the case of a name.
    let folders = [importer.folder().into(), importer.path.with_extension("")];
    let others = ["", "include", "../include", "lib", "src"].map(|it| main.folder().join(it));
    let name = name.trim_start_matches("./");
    let spelt = if main.language.name == "Pascal" { &name.to_lowercase() } else { name };
    let mut files = vec![];
    for extension in main.language.extensions.split(' ') {
        files.extend([name, spelt].map(|name| format!("{name}.{extension}")));
        files.extend(["__init__", "index", "mod"].map(|stem| format!("{name}/{stem}.{extension}")));
    }
    // A header has its extension in the import.
    if name.contains('.') {
        files.insert(0, name.into());
    }
    let folders = folders.into_iter().chain(others).filter(|it| Path::new(".").join(it).is_dir());
    let mut paths = folders.flat_map(|folder| files.iter().map(move |file| folder.join(file)));
    paths.find(|path| path.is_file())
}
