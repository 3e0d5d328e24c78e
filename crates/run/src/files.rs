//! Paths, and what a file or a folder is.

use std::cmp::Ordering;
use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

use crate::language::Language;
use crate::source::regex;

/// The extensions of languages that have no row. People do solve problems in them.
const OTHER_LANGUAGES: &str = "adb asm awk bas cbl clj cob coffee cr d dart erl ex exs f f90 f95 \
    fs fsx groovy hs hx ipynb jl lisp lua m ml nim php pl py2 r rb rkt s sc scala scm sml st tcl \
    ts v vb zig";

const SHELLS: &str = "bash bat cmd ps1 sh zsh";

/// A shell script of such a name serves a solver, and is none.
const CHORES: &str = "build clean compile configure gradlew make mvnw run start test";

const ARCHIVES: &str = "7z bz2 gz jar rar tar tgz xz zip zst";

/// What editors and compilers append to the name of a source.
const LEFTOVERS: &str = "bak gcda gch gcno gcov map o obj orig swp";

/// Matches a text that is a program in one of the common languages, and seldom prose about one.
const LIKE_A_PROGRAM: &str = concat!(
    r#"(?mi)\bmain\s*\([^)]*\)[\w\s]*\\?\{|#\s*include\s*[<"]|console\.log\(|^\s*writeln\("#,
    r"|^\s*(?:print\(|def \w+\(.*:|(?:from \S+ )?import [\w.]+\s*$)",
);

/// The path from the root, with no `.` or `..` in it.
pub fn absolute(path: &Path) -> PathBuf {
    let path = Path::new(".").join(path);
    let path = std::path::absolute(&path).unwrap_or(path);
    let mut result = PathBuf::new();
    for component in path.components() {
        if component != Component::ParentDir {
            result.push(component);
        } else {
            // After a link, `..` leads to the parent of its target.
            result = result.read_link().and_then(|_| result.canonicalize()).unwrap_or(result);
            result.pop();
        }
    }
    result
}

/// The same with no link in it, also for a file that is yet to be made.
pub(crate) fn real_path(path: &Path) -> PathBuf {
    let path = absolute(path);
    match (path.canonicalize(), path.parent(), path.file_name()) {
        (Ok(real), ..) => real,
        (_, Some(folder), Some(name)) => real_path(folder).join(name),
        _ => path,
    }
}

/// The order of file names in which `2.in` comes before `10.in`.
pub fn natural_order(one: &OsStr, other: &OsStr) -> Ordering {
    natord::compare(&one.to_string_lossy(), &other.to_string_lossy()).then(one.cmp(other))
}

pub(crate) fn is_among(list: &str, word: &str) -> bool {
    list.split(' ').any(|it| it == word)
}

pub(crate) fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into()
}

fn extension_of(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

pub(crate) fn is_dotted(name: &OsStr) -> bool {
    name.as_encoded_bytes().starts_with(b".")
}

/// What a folder holds, in natural order, without the names that begin with a dot.
pub(crate) fn entries(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let names = fs::read_dir(Path::new(".").join(folder))?.map(|entry| Ok(entry?.file_name()));
    let mut names = names.collect::<io::Result<Vec<_>>>()?;
    names.retain(|name| !is_dotted(name));
    names.sort_by(|one, other| natural_order(one, other));
    Ok(names.iter().map(|name| folder.join(name)).collect())
}

/// The same for the files in and below it.
pub(crate) fn files_below(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let walk = walkdir::WalkDir::new(folder).min_depth(1).sort_by_file_name().into_iter();
    let entries = walk.filter_entry(|entry| !is_dotted(entry.file_name())).flatten();
    entries.filter(|entry| !entry.file_type().is_dir()).map(|entry| entry.into_path())
}

/// Whether a tool has filled this folder with files that are nobody's work. Some are sources, such
/// as installed packages and CMake's tests of the compiler.
///
/// It is never the folder that has the tool's mark, but only one inside it. So a student whose own
/// folder has the mark, or the name, is still found.
pub(crate) fn is_generated(folder: &Path) -> bool {
    let above = folder.parent().unwrap_or(folder);
    if above.join("pyvenv.cfg").exists() {
        return is_among("bin etc include lib lib64 share Include Lib Scripts", &name_of(folder));
    }
    is_among("CMakeFiles node_modules", &name_of(above))
        || ["CACHEDIR.TAG", "project.assets.json"].iter().any(|mark| above.join(mark).exists())
}

/// Whether a folder that has no source holds tests, saved failures or what a tool made.
pub(crate) fn is_for_tools(folder: &Path, files: &[PathBuf]) -> bool {
    const NAMES: &str = "CMakeFiles __MACOSX __pycache__ bin build node_modules obj out target";
    const MARKS: [&str; 3] = ["pyvenv.cfg", "CACHEDIR.TAG", "CMakeCache.txt"];
    let is_a_tools = is_among(NAMES, &name_of(folder))
        || extension_of(folder) == "dsym"
        || MARKS.iter().any(|mark| folder.join(mark).exists());

    // A student may hand in a `report.txt` too. Ours is alone, or in a folder named after a source.
    let is_ours = |file: &PathBuf| match &*name_of(file) {
        "report.txt" => file.parent().and_then(Language::of).is_some(),
        name => name == "failure.in" || extension_of(file) == "ans",
    };
    let is_data = |file: &PathBuf| is_test_data(file) || file.ends_with("report.txt");
    let is_all_data = files.iter().all(is_data) && files.iter().any(|it| !it.ends_with("a.out"));
    is_a_tools || files.iter().any(is_ours) || is_all_data
}

/// Whether it is a test, its answers or an output, compressed or not.
pub(crate) fn is_test_data(path: &Path) -> bool {
    let is_it = |path: &Path| is_among("in ans out", &extension_of(path));
    is_it(path) || is_among("gz zst", &extension_of(path)) && is_it(&path.with_extension(""))
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Kind {
    Source(&'static Language),
    /// A source in a language that has no row.
    OtherLanguage,
    /// It may do anything, so it is run only if the user names it.
    ShellScript,
    /// A source that was saved as `x.cpp.txt` or `x.c (1)`.
    Renamed,
    /// A text such as `x.txt` that reads like a source.
    LikeASource,
    Archive,
    /// Notes, data, and what editors and compilers leave.
    NoProgram,
}

impl Kind {
    pub(crate) fn of(path: &Path) -> Self {
        let (name, extension) = (name_of(path), extension_of(path));
        let stem = name_of(&path.with_extension("")).to_lowercase();
        let is_leftover = is_among(LEFTOVERS, &extension) || name.ends_with(['~', '#']);
        let has_source_extension = |part: &str| {
            let word = part.split([' ', '(', '_', '-']).next();
            word.and_then(Language::with_extension).is_some()
        };
        let is_script =
            is_among(SHELLS, &extension) || extension.is_empty() && shebang(path).is_some();
        if let Some(language) = Language::of(path) {
            Self::Source(language)
        } else if is_leftover || is_test_data(path) || is_script && is_among(CHORES, &stem) {
            Self::NoProgram
        } else if is_among(OTHER_LANGUAGES, &extension) {
            Self::OtherLanguage
        } else if is_among(ARCHIVES, &extension) {
            Self::Archive
        } else if is_script {
            Self::ShellScript
        } else if name.split('.').skip(1).any(has_source_extension) {
            Self::Renamed
        } else if (extension.is_empty() || is_among("txt text rtf", &extension))
            // Our own reports quote sources.
            && name != "report.txt"
            && regex(LIKE_A_PROGRAM).is_match(&first_text(path))
        {
            Self::LikeASource
        } else {
            Self::NoProgram
        }
    }
}

/// The start of a file's text. It is empty for a binary file, and for one that cannot be read.
fn first_text(path: &Path) -> String {
    const MOST_BYTES: u64 = 16 << 10;
    let mut bytes = Vec::new();
    // Opening a named pipe would wait for a writer.
    if path.is_file() {
        let _ = File::open(path).and_then(|file| file.take(MOST_BYTES).read_to_end(&mut bytes));
    }
    let text = encoding_rs::UTF_8.decode(&bytes).0;
    if text.contains('\0') { String::new() } else { text.into() }
}

/// The words of a file's `#!` line, without `env`.
pub(crate) fn shebang(path: &Path) -> Option<Vec<String>> {
    let text = first_text(path);
    let line = text.lines().next()?.strip_prefix("#!")?;
    // Rust's `#![...]` is an attribute.
    let mut words = line.split_whitespace().filter(|_| !line.starts_with('[')).peekable();
    if words.next_if(|word| word.ends_with("/env")).is_some() {
        while words.next_if(|word| word.starts_with('-') || word.contains('=')).is_some() {}
    }
    Some(words.map(String::from).collect::<Vec<_>>()).filter(|words| !words.is_empty())
}

/// Whether the system would run this file.
pub(crate) fn is_executable(path: &Path) -> bool {
    // On Windows, `which` takes any file that has an extension.
    let is_runnable = |found: &Path| {
        let extension = extension_of(found);
        !cfg!(windows) || extension.is_empty() || is_among("bat cmd com exe", &extension)
    };
    which::which(Path::new(".").join(path)).is_ok_and(|found| is_runnable(&found))
}
