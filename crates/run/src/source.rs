//! A source file, what its text tells without a compiler, and the other files of a solver.
//!
//! A solver's other files are of two kinds. The compiler or interpreter finds its *modules* by
//! itself, since the source imports them. We follow the imports only to know whose they are. Its
//! *helpers* must be given to the compiler, which is done when it misses a name that one defines.

use std::collections::{HashMap, HashSet};
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use regex_lite::Regex;

use crate::files::absolute;
use crate::language::{Language, Syntax};

const MOST_BYTES: u64 = 64 << 20;

#[derive(Debug)]
pub(crate) struct SourceFile {
    /// As the user would name it.
    pub(crate) path: PathBuf,
    /// Its absolute path, without `..`, by which files are told apart.
    pub(crate) absolute: PathBuf,
    pub(crate) language: &'static Language,
    /// Bytes that are not UTF-8, which comments often have, are replaced.
    pub(crate) text: String,
    /// Whether the file holds exactly `text`.
    pub(crate) is_plain_utf8: bool,
    /// The text with no comments, and nothing in its literals.
    pub(crate) code: String,
    pub(crate) has_entry_point: bool,
    /// The modules that it may mean, with slashes, and perhaps without their extensions.
    imports: Vec<String>,
}

impl SourceFile {
    pub(crate) fn read(path: &Path, language: &'static Language) -> io::Result<Self> {
        // Opening a named pipe would wait for a writer.
        if !fs::metadata(path)?.is_file() {
            return Err(io::Error::other("it is not a regular file"));
        }
        let mut bytes = Vec::new();
        File::open(path)?.take(MOST_BYTES + 1).read_to_end(&mut bytes)?;
        if bytes.len() as u64 > MOST_BYTES {
            return Err(io::Error::other(format!("it is over {} MiB", MOST_BYTES >> 20)));
        }
        Ok(Self::new(path, language, &bytes))
    }

    fn new(path: &Path, language: &'static Language, bytes: &[u8]) -> Self {
        let text = encoding_rs::UTF_8.decode(bytes).0.into_owned();
        let (uncommented, code) = strip(&text, &language.syntax);
        let entry_point = regex(language.entry_point);
        let has_entry_point = entry_point.captures_iter(&code).any(|it| it.name("not").is_none());
        Self {
            path: path.into(),
            absolute: absolute(path),
            language,
            is_plain_utf8: text.as_bytes() == bytes,
            has_entry_point,
            imports: language.import.map_or(Vec::new(), |pattern| imports(&uncommented, pattern)),
            text,
            code,
        }
    }

    #[cfg(test)]
    pub(crate) fn of_text(name: &str, text: &str) -> Self {
        Self::new(name.as_ref(), Language::of(name.as_ref()).unwrap(), text.as_bytes())
    }

    /// The folder that it is in, which is empty for the working folder.
    pub(crate) fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(&self.path)
    }

    pub(crate) fn stem(&self) -> &str {
        self.path.file_stem().and_then(|stem| stem.to_str()).unwrap_or_default()
    }

    pub(crate) fn is_called_main(&self) -> bool {
        self.stem().trim_matches('_').eq_ignore_ascii_case("main")
    }

    pub(crate) fn matches(&self, pattern: &str) -> bool {
        regex(pattern).is_match(&self.code)
    }

    pub(crate) fn mentions(&self, name: &str) -> bool {
        words(&self.code).any(|word| word == name)
    }

    /// The words of its outermost declarations, among which are all the names that it offers to
    /// other sources. What is only used, inside a function or a class, is not. A solver offers only
    /// the class that it is named after.
    pub(crate) fn declared_words(&self) -> HashSet<&str> {
        if self.has_entry_point {
            return [self.stem()].into();
        }
        let is_open = regex(r"\b(?:namespace|extern|extension|partial|static class)\b");
        let is_import = regex(r"\A\s*(?:import|using)\s+[\w.* ]+;");
        let mut declared = HashSet::new();
        let mut depth = 0_usize;
        for statement in self.code.split_inclusive(['{', '}', ';']) {
            if depth == 0 && !is_import.is_match(statement) {
                declared.extend(words(statement));
            }
            if statement.ends_with('}') {
                depth = depth.saturating_sub(1);
            } else if statement.ends_with('{') && (depth > 0 || !is_open.is_match(statement)) {
                depth += 1;
            }
        }
        declared
    }

    /// The folder from which its package is named: `src` for `src/a/b/Main.java` in `a.b`.
    pub(crate) fn package_root(&self) -> PathBuf {
        let package = regex(r"\bpackage\s+([\w.]+)").captures(&self.code);
        let package: PathBuf = package.iter().flat_map(|it| words(&it[1])).collect();
        let mut root = self.folder().to_owned();
        if absolute(&root).ends_with(&package) {
            for _ in &package {
                if root.file_name().is_some() { _ = root.pop() } else { root.push("..") }
            }
        }
        root
    }
}

/// A solver's main file, and all that it imports.
#[derive(Clone, Debug)]
pub(crate) struct Solver {
    pub(crate) main: Arc<SourceFile>,
    pub(crate) modules: Vec<Arc<SourceFile>>,
}

impl Solver {
    pub(crate) fn sources(&self) -> impl Iterator<Item = &Arc<SourceFile>> {
        [&self.main].into_iter().chain(&self.modules)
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

/// Reads each source once, however many solvers lie beside it.
#[derive(Default)]
pub(crate) struct SourceCache(Mutex<HashMap<PathBuf, Arc<SourceFile>>>);

impl SourceCache {
    pub(crate) fn read(
        &self,
        path: &Path,
        language: &'static Language,
    ) -> io::Result<Arc<SourceFile>> {
        let mut files = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if !files.contains_key(path) {
            files.insert(path.into(), Arc::new(SourceFile::read(path, language)?));
        }
        Ok(files[path].clone())
    }

    pub(crate) fn solver(&self, path: &Path, language: &'static Language) -> io::Result<Solver> {
        let main = self.read(path, language)?;
        let mut seen = HashSet::from([main.absolute.clone()]);
        let mut solver = Solver { main: main.clone(), modules: Vec::new() };
        let mut pending = vec![main];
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
        Ok(solver)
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

pub(crate) fn words(code: &str) -> impl Iterator<Item = &str> {
    code.split(|it: char| !it.is_alphanumeric() && it != '_').filter(|word| !word.is_empty())
}

/// Compiles a pattern of ours.
pub(crate) fn regex(pattern: &str) -> Regex {
    Regex::new(pattern).expect("our patterns are valid")
}

/// The text without comments and long literals, and that again with its other literals emptied.
fn strip(mut text: &str, syntax: &Syntax) -> (String, String) {
    let (mut uncommented, mut code) = (String::new(), String::new());
    while let Some(first) = text.chars().next() {
        let long_quotes = syntax.long_quotes.iter().map(|&quote| (quote, quote));
        let mut skipped = syntax.comments.iter().copied().chain(long_quotes);
        let (length, kept, emptied) =
            if let Some((open, close)) = skipped.find(|(open, _)| text.starts_with(open)) {
                let end = text[open.len()..].find(close).map(|at| open.len() + at + close.len());
                let space = if close == "\n" { "\n" } else { " " };
                (end.unwrap_or(text.len()), space, space)
            } else if let Some(length) = literal_length(text, syntax.has_escapes) {
                (length, &text[..length], "\"\"")
            } else {
                let character = &text[..first.len_utf8()];
                (character.len(), character, character)
            };
        uncommented.push_str(kept);
        code.push_str(emptied);
        text = &text[length..];
    }
    (uncommented, code)
}

/// The length of the literal that starts the text, if one does and ends on the same line.
fn literal_length(text: &str, has_escapes: bool) -> Option<usize> {
    let mut bytes = text.bytes().enumerate();
    let quote = bytes.next().map(|(_, byte)| byte).filter(|byte| b"\"'".contains(byte))?;
    loop {
        match bytes.next()? {
            (_, b'\n') => return None,
            (_, b'\\') if has_escapes => _ = bytes.next(),
            (at, byte) if byte == quote => return Some(at + 1),
            _ => {}
        }
    }
}

/// `from a.b import c` may need any of `a`, `a/b` and `a/b/c`.
fn imports(text: &str, statement: &str) -> Vec<String> {
    let mut imports = Vec::new();
    for found in regex(statement).captures_iter(text) {
        let group = |name| found.name(name).map_or("", |it| it.as_str());
        imports.extend(found.name("path").map(|path| path.as_str().into()));
        for name in group("names").split(',') {
            let name = name.split(" as ").next().unwrap_or_default();
            let steps: Vec<_> = words(group("from")).chain(words(name)).collect();
            imports.extend((1..=steps.len()).map(|count| steps[..count].join("/")));
        }
    }
    imports
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_entry_point_counts_only_in_code() {
        for (name, text, expected) in [
            ("a.c", "char q = '\"'; main\n() {}", true),
            ("a.c", "// main()\n/* main() */ void f() { puts(\"in \\\" main()\"); }", false),
            ("a.rs", "struct A<'a>(&'a u8);\nfn main() {}", true),
            ("a.py", "'''\nprint(1)\n'''\nN = int(3)\ndef f():\n    print(N)\n", false),
            ("a.py", "def f(): pass # it's\nf()\n", true),
            ("a.py", "sys.setrecursionlimit(9)\ntry:\n  import a\nexcept E: pass\n", false),
            ("a.py", "sys.setrecursionlimit(9)\nsys.exit(main())\n", true),
            ("a.py", "import sys; sys.setrecursionlimit(9)", false),
            ("a.py", "import a; sys.setrecursionlimit(9); a.main()", true),
            ("a.js", "const a = require('a'); console.log(a)", true),
            ("a.js", "function f() { g(); h() }\nconst a = 1;", false),
            ("a.pas", "{ program }\nunit a; interface implementation begin end.", false),
            ("a.pas", "(* unit *) BEGIN writeln('\\') END.", true),
            ("a.cs", "class A { static async Task<int> Main() {} }", true),
            ("a.swift", "func f() {\n    print(1)\n}\n", false),
        ] {
            assert_eq!(SourceFile::of_text(name, text).has_entry_point, expected, "{text}");
        }
    }

    #[test]
    fn imports_name_each_module_on_their_way() {
        for (name, text, expected) in [
            (
                "a.py",
                "import a, b.c as d # import e\nfrom f import (g,\n h)",
                "a b b/c f f/g f f/h",
            ),
            ("a.py", "from . import a; from b import *\nimport c, \\\n  d", "a b c d"),
            ("a.js", "require('fs'); require('./a'); import b from \"../b.js\"", "./a ../b.js"),
            ("a.c", "#include <a.h>\n # include \"b/c.h\"\n// #include \"d.h\"", "b/c.h"),
        ] {
            assert_eq!(SourceFile::of_text(name, text).imports.join(" "), expected);
        }
    }

    #[test]
    fn a_source_declares_what_is_outside_its_functions() {
        let text = "namespace n { int count; void f() { if (1) { g(); } } } int A::h() { k(); }";
        let source = SourceFile::of_text("a.cpp", text);
        let declared = source.declared_words();
        let found = ["count", "f", "h", "g", "k"].map(|name| declared.contains(name));
        assert_eq!(found, [true, true, true, false, false]);
    }
}
