//! A source file, and what its text tells without a compiler.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use regex_lite::Regex;

use crate::files::absolute;
use crate::language::{Language, Placement};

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
    /// Whether its compiler cannot take the file as it is.
    pub(crate) needs_copy: bool,
    /// The text with no comments, and nothing in its literals.
    pub(crate) code: String,
    pub(crate) has_entry_point: bool,
    /// The modules that it may mean, with slashes, and perhaps without their extensions.
    pub(crate) imports: Vec<String>,
    /// The steps of its package's name, in Java and Kotlin.
    pub(crate) package: Vec<String>,
    /// The folder from which its package is named, or else its own.
    pub(crate) package_root: PathBuf,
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
        let (text, encoding, has_stray_bytes) = encoding_rs::UTF_8.decode(bytes);
        let is_utf16 = encoding != encoding_rs::UTF_8;
        let needs_copy = match language.placement {
            Placement::InPlace => is_utf16,
            Placement::InPlaceIfUtf8 => is_utf16 || has_stray_bytes,
            _ => true,
        };

        // One search finds both, so that a literal starts no comment, and a comment no literal.
        let Language { comment, literal, .. } = language;
        let either = regex(&format!("{comment}|(?<literal>{literal})"));
        let uncommented = either.replace_all(&text, " $literal");
        let code = regex(literal).replace_all(&uncommented, "\"\"").into_owned();
        let entry_point = regex(language.entry_point);
        let has_entry_point = entry_point.captures_iter(&code).any(|it| it.name("not").is_none());
        let package = regex(r"\bpackage\s+([^\s.;]+(?:\s*\.\s*[^\s.;]+)*)").captures(&code);
        let package: Vec<_> =
            package.iter().flat_map(|it| words(&it[1])).map(String::from).collect();
        let absolute = absolute(path);
        Self {
            path: path.into(),
            language,
            needs_copy: needs_copy || absolute.to_str().is_none(),
            has_entry_point,
            imports: language.import.map_or(Vec::new(), |pattern| imports(&uncommented, pattern)),
            package_root: package_root(path, &package),
            package,
            absolute,
            text: text.into_owned(),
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

    pub(crate) fn matches(&self, pattern: &str) -> bool {
        regex(pattern).is_match(&self.code)
    }

    /// Whether it has both the name and the framework of a test.
    pub(crate) fn is_unit_test(&self) -> bool {
        let is_named_so = self.stem().starts_with("test_") || self.stem().ends_with("_test");
        is_named_so && self.matches(r"\b(?:unittest|pytest)\b")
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
}

/// It is `src` for `src/a/b/Main.java` in the package `a.b`.
fn package_root(path: &Path, package: &[String]) -> PathBuf {
    let mut root = path.parent().unwrap_or(path).to_owned();
    if absolute(&root).ends_with(PathBuf::from_iter(package)) {
        for _ in package {
            if root.file_name().is_some() { _ = root.pop() } else { root.push("..") }
        }
    }
    root
}

pub(crate) fn words(code: &str) -> impl Iterator<Item = &str> {
    code.split(|it: char| !it.is_alphanumeric() && it != '_').filter(|word| !word.is_empty())
}

/// Compiles a pattern of ours.
pub(crate) fn regex(pattern: &str) -> Regex {
    Regex::new(pattern).expect("our patterns are valid")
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
            ("a.c", "int main(void);\n#if 0\nint main() {}\n#endif\nvoid A::main() {}", false),
            ("a.c", "#ifdef A\n#include <a.h>\n#endif\nmain(n) int n; {} /* open", true),
            ("a.js", "process.stdin\n  .on('end', f)", true),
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
